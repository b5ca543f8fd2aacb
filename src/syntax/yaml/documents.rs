//! Reads a YAML file as kubectl does, one JSON text for each document.

use std::borrow::Cow;

use super::block::{self, Converted};
use super::budget::Budget;
use super::compose::compose;
use super::encoding::whole_text;
use super::fault::Fault;
use super::source::{Chunk, Splitter};
use super::tree::Tree;
use crate::error::Segment;
use crate::{Error, ErrorKind, Limits};

#[derive(Debug)]
pub(crate) struct Document {
    /// Compact, with sorted keys and no final newline.
    pub(crate) json: Vec<u8>,
    /// The line of the file on which the content starts, from 1.
    pub(crate) line: usize,
    /// Paths of the keys that were set twice. As in Go, overriding a merged key counts.
    pub(crate) duplicate_keys: Vec<String>,
    /// The line of text after the root, which Go ignores.
    pub(crate) ignored_line: Option<usize>,
}

/// The documents of `input` that are neither blank nor null.
///
/// Reading goes on after a bad document, but not after a bad separator or an exceeded limit.
pub(crate) fn documents<'a>(input: &'a [u8], limits: &Limits) -> Documents<'a> {
    let text = limits.check_input_size(input.len()).and_then(|()| whole_text(input));
    let (text, refusal) = match text {
        Ok(text) => (text, None),
        Err(error) => (Cow::default(), Some(error)),
    };
    Documents {
        text,
        refusal,
        splitter: Splitter::default(),
        budget: Budget::new(limits, input.len()),
        before_last: None,
        has_given_up: false,
    }
}

pub(crate) struct Documents<'a> {
    text: Cow<'a, [u8]>,
    /// Why the input as a whole cannot be read.
    refusal: Option<Error>,
    splitter: Splitter,
    budget: Budget,
    before_last: Option<(Splitter, Budget)>,
    has_given_up: bool,
}

impl Documents<'_> {
    /// Whether an error has left the rest unreadable.
    pub(crate) fn has_given_up(&self) -> bool {
        self.has_given_up
    }

    /// The line and column of the field at `path` in the document that was last returned.
    ///
    /// A field that is not there gives its nearest parent. This parses the document again, so that
    /// reading keeps no positions for the sake of an error that seldom comes.
    pub(crate) fn locate(&self, paths: &[Vec<Segment>]) -> Option<Vec<(usize, usize)>> {
        let (mut splitter, mut budget) = self.before_last.clone()?;
        let chunk = splitter.next(&self.text)?.ok()?;
        let tree = compose(chunk.text, &mut budget).ok()??;
        Some(chunk.positions(&Vec::from_iter(paths.iter().map(|path| tree.offset_of(path)))))
    }
}

impl Iterator for Documents<'_> {
    type Item = Result<Document, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        if let Some(error) = self.refusal.take() {
            self.has_given_up = true;
            return Some(Err(error));
        }
        while !self.has_given_up {
            self.before_last = Some((self.splitter.clone(), self.budget.clone()));
            let chunk = match self.splitter.next(&self.text)? {
                Ok(chunk) => chunk,
                Err(error) => {
                    self.has_given_up = true;
                    return Some(Err(error));
                }
            };
            match convert(&chunk, &mut self.budget) {
                Ok(None) => {}
                Ok(Some(document)) => return Some(Ok(document)),
                Err(fault) => {
                    self.has_given_up = fault.kind == ErrorKind::Limit;
                    return Some(Err(chunk.error(fault)));
                }
            }
        }
        None
    }
}

fn convert(chunk: &Chunk<'_>, budget: &mut Budget) -> Result<Option<Document>, Fault> {
    if let Some(Converted { json, start, .. }) = block::to_json(chunk.text, budget) {
        let line = chunk.position(start).0;
        return Ok(Some(Document { json, line, duplicate_keys: Vec::new(), ignored_line: None }));
    }
    let tree = compose(chunk.text, budget)?.filter(|tree| !tree.is_null());
    tree.map(|tree| Document::new(chunk, tree, budget.memory_limit)).transpose()
}

impl Document {
    pub(super) fn new(chunk: &Chunk<'_>, tree: Tree, memory_limit: usize) -> Result<Self, Fault> {
        Ok(Document {
            json: tree.to_json(tree.root, memory_limit)?,
            line: chunk.position(tree.root.offset).0,
            ignored_line: first_content_line(chunk, tree.end),
            duplicate_keys: tree.duplicate_keys,
        })
    }
}

fn first_content_line(chunk: &Chunk<'_>, from: usize) -> Option<usize> {
    let index = chunk.text.get(from..)?.split(|&byte| byte == b'\n').position(|line| {
        let line = line.strip_prefix(b"...").unwrap_or(line);
        !matches!(line.trim_ascii_start(), [] | [b'#', ..])
    })?;
    Some(chunk.position(from).0 + index)
}
