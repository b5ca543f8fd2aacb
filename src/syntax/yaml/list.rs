//! Reads a list in parts: its own fields, and each item, as JSON.

use std::sync::Arc;

use super::anchors::Anchors;
use super::block::{self, Converted};
use super::budget::Budget;
use super::compose::{compose, compose_part};
use super::cut::{Cut, Cutter};
use super::documents::Document;
use super::fault::Fault;
use super::source::Chunk;
use super::tree::{Link, Tree, Value};
use crate::Limits;
use crate::error::{Error, ErrorKind, Result, Segment, limits};

/// Go lets text in quotes or brackets go on at any indentation. Each such line costs a parse.
const MOST_UNINDENTED_LINES: usize = 100;

pub(crate) enum Part {
    /// The fields in front of the items.
    Start(Document),
    /// An error is that item's alone.
    Item(Result<Item>),
    /// All the fields but the items.
    End(Document),
}

pub(crate) struct Item {
    pub(crate) json: Vec<u8>,
    pub(crate) line_and_column: (usize, usize),
    pub(crate) duplicate_keys: Vec<String>,
    /// What it was cut out with, and its index there.
    source: (Arc<Sequence>, usize),
}

struct Sequence {
    text: Vec<u8>,
    start: (usize, usize),
    /// The fast path makes none, and takes only text that needs no anchors.
    tree: Option<Tree>,
}

impl Item {
    /// The line and column of the field at `path`.
    pub(crate) fn locate<'a>(&self, path: impl Iterator<Item = &'a Segment>) -> (usize, usize) {
        let (Sequence { text, start, tree }, index) = (&*self.source.0, self.source.1);
        let path = Vec::from_iter([Segment::Index(index)].into_iter().chain(path.cloned()));
        let parse =
            || compose(text, &mut Budget::new(&Limits::new().with_memory(usize::MAX), 0)).ok()?;
        let offset = match tree {
            Some(tree) => Some(tree.offset_of(&path)),
            None => parse().map(|tree| tree.offset_of(&path)),
        };
        offset.map_or(self.line_and_column, |offset| Chunk { text, start: *start }.position(offset))
    }
}

/// Holds the list's own fields, its anchors, and one item.
#[derive(Default)]
pub(crate) struct List {
    cutter: Cutter,
    anchors: Anchors,
    budget: Option<Budget>,
    len: usize,
    unindented_lines: usize,
    /// The sequence that was last cut, and how many of its items have been given.
    sequence: Option<(Arc<Sequence>, usize)>,
}

impl List {
    /// Takes bytes from the front of `chunk` until it has a part.
    pub(crate) fn next(&mut self, chunk: &mut &[u8], limits: &Limits) -> Result<Option<Part>> {
        self.cutter.limit = limits.frame_size();
        loop {
            if let Some(item) = self.next_of_sequence(limits) {
                return Ok(Some(Part::Item(item)));
            }
            let before = chunk.len();
            let cut = self.cutter.next(chunk);
            self.len = self.len.saturating_add(before - chunk.len());
            if self.cutter.outline.len() > limits.frame_size() {
                return Err(too_large(limits, self.cutter.place()));
            }
            match cut {
                None => return Ok(None),
                Some(Cut::Items) => return self.outline(limits).map(|it| Some(Part::Start(it))),
                Some(Cut::End) => return self.outline(limits).map(|it| Some(Part::End(it))),
                Some(Cut::Item) if let Some(item) = self.block_item(limits) => {
                    return Ok(Some(Part::Item(Ok(item))));
                }
                Some(Cut::Item) => {
                    let Err(error) = self.parse_sequence(limits) else { continue };
                    // In flow style, nothing says that the next cut is right.
                    if error.kind() != ErrorKind::Limit && !self.cutter.is_in_block_items() {
                        return Err(error);
                    }
                    self.cutter.end_item();
                    return Ok(Some(Part::Item(Err(error))));
                }
            }
        }
    }

    fn block_item(&mut self, limits: &Limits) -> Option<Item> {
        let budget =
            self.budget.as_mut().filter(|_| self.cutter.item.len() <= limits.frame_size())?;
        budget.start_part(limits.memory(self.len));
        let mut spent = budget.clone();
        let Converted { mut json, only_item, .. } = block::to_json(&self.cutter.item, &mut spent)?;
        let line_and_column = self.cutter.item_chunk().position(only_item?);
        (*budget, self.unindented_lines) = (spent, 0);
        json.pop();
        json.remove(0);
        let source = (self.cut_sequence(None), 0);
        self.cutter.end_item();
        Some(Item { json, line_and_column, duplicate_keys: Vec::new(), source })
    }

    fn cut_sequence(&self, tree: Option<Tree>) -> Arc<Sequence> {
        let Chunk { text, start } = self.cutter.item_chunk();
        Arc::new(Sequence { text: text.to_vec(), start, tree })
    }

    fn compose(&mut self, is_item: bool, limits: &Limits) -> Result<Option<Tree>, Fault> {
        let budget = self.budget.get_or_insert_with(|| Budget::new(limits, 0));
        budget.start_part(limits.memory(self.len));
        if is_item {
            return compose_part(&self.cutter.item, budget, Some(&mut self.anchors), None);
        }
        let outline = [&self.cutter.outline, self.cutter.closing()].concat();
        compose_part(&outline, budget, Some(&mut self.anchors), self.cutter.gap.map(|(len, _)| len))
    }

    fn outline(&mut self, limits: &Limits) -> Result<Document> {
        let tree = self.compose(false, limits);
        let chunk = Chunk { text: &self.cutter.outline, start: (1, 1) };
        let no_document = || Fault::new(ErrorKind::Truncated, "the input holds no document", 0);
        let document = tree.and_then(|tree| {
            Document::new(&chunk, tree.ok_or_else(no_document)?, limits.memory(self.len))
        });
        document.map_err(|mut fault| match self.cutter.gap {
            Some((len, start)) if fault.offset >= len => {
                fault.offset -= len;
                Chunk { text: &chunk.text[len..], start }.error(fault)
            }
            _ => chunk.error(fault),
        })
    }

    fn parse_sequence(&mut self, limits: &Limits) -> Result<()> {
        if self.cutter.item.len() > limits.frame_size() {
            return Err(too_large(limits, self.cutter.item_chunk().start));
        }
        match self.compose(true, limits) {
            Err(fault)
                if fault.kind == ErrorKind::Truncated
                    && self.cutter.is_in_block_items()
                    && self.unindented_lines < MOST_UNINDENTED_LINES =>
            {
                self.unindented_lines += 1;
                self.cutter.extend_item();
            }
            tree => {
                self.unindented_lines = 0;
                let tree = tree.map_err(|fault| self.cutter.item_chunk().error(fault))?;
                self.sequence = tree.map(|tree| (self.cut_sequence(Some(tree)), 0));
            }
        }
        Ok(())
    }

    fn next_of_sequence(&mut self, limits: &Limits) -> Option<Result<Item>> {
        let (sequence, given) = self.sequence.as_mut()?;
        let (tree, source) = (sequence.tree.as_ref()?, (sequence.clone(), *given));
        let link = match &tree.values[tree.root.value] {
            Value::Sequence(items) => items.get(*given).copied(),
            _ => None,
        };
        let Some(link @ Link { offset, .. }) = link else {
            self.sequence = None;
            self.cutter.end_item();
            return None;
        };
        let (chunk, prefix) = (self.cutter.item_chunk(), format!("[{given}]."));
        *given += 1;
        let keys = tree.duplicate_keys.iter().filter_map(|path| path.strip_prefix(&prefix));
        let duplicate_keys = keys.map(str::to_owned).collect();
        Some(match tree.to_json(link, limits.memory(self.len)) {
            Ok(json) => {
                Ok(Item { json, line_and_column: chunk.position(offset), duplicate_keys, source })
            }
            Err(fault) => Err(chunk.error(fault)),
        })
    }

    /// The bytes that end the list, where the input has ended.
    pub(crate) fn terminator(&self) -> &'static [u8] {
        &b"\n---\n"[usize::from(self.cutter.is_at_line_start())..]
    }
}

fn too_large(limits: &Limits, (line, column): (usize, usize)) -> Error {
    limits::frame_too_large(limits.frame_size()).at_line(line, column)
}
