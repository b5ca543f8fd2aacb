//! Builds a document's tree from its events: anchors, merge keys and duplicate keys.

use std::collections::HashMap;
use std::sync::Arc;

use super::anchors::{self, Anchors};
use super::budget::{Budget, Extent};
use super::fault::Fault;
use super::parser::{Event, Parser};
use super::scalar::{Scalar, is_merge_key};
use super::tree::{Entry, Link, Tree, VALUE_SIZE, Value};
use crate::Str;
use crate::error::{Path, Segment};

/// Returns `None` for a document of nothing but comments.
pub(super) fn compose(document: &[u8], budget: &mut Budget) -> Result<Option<Tree>, Fault> {
    budget.start_document();
    compose_part(document, budget, None, None)
}

/// As [`compose`], for a part of a document. `earlier` has the anchors of the parts so far,
/// which stand at the offset `gap` if they were cut out of this one.
pub(super) fn compose_part(
    document: &[u8],
    budget: &mut Budget,
    earlier: Option<&mut Anchors>,
    mut gap: Option<usize>,
) -> Result<Option<Tree>, Fault> {
    let mut parser = Parser::new(document)?;
    let mut composer = Composer {
        budget,
        values: Vec::new(),
        anchors: HashMap::new(),
        earlier: earlier.as_deref(),
        open: Vec::new(),
        duplicate_keys: Vec::new(),
    };
    let mut root = None;
    while let Some((event, offset)) = parser.next()? {
        if gap.take_if(|gap| offset >= *gap).is_some() {
            // `earlier` has these too, or what those parts have put in their place.
            composer.anchors.retain(|_, (_, extent)| extent.is_none());
        }
        if let Some(node) = composer.read(event, offset)? {
            root = Some(node.link);
            composer.add_to_parent(node)?;
        }
    }
    let Composer { values, anchors, duplicate_keys, .. } = composer;
    if let Some(earlier) = earlier {
        for (name, (value, extent)) in anchors {
            let (extent, mut copy) = (extent.unwrap_or_default(), Vec::new());
            budget.charge_expansion(extent.nodes.saturating_mul(VALUE_SIZE), 0)?;
            anchors::copy(&values, value, &mut copy, 0);
            earlier.insert(name, (copy, extent));
        }
    }
    Ok(root.map(|root| Tree { values, root, duplicate_keys, end: parser.end }))
}

/// A complete value, on its way into its parent.
#[derive(Clone, Copy)]
struct Node {
    link: Link,
    extent: Extent,
    is_alias: bool,
    is_merge_key: bool,
}

/// A sequence or mapping whose end has not come yet.
struct Collection {
    node: Node,
    anchor: Option<String>,
    /// The key whose value is being read.
    key: Option<Key>,
}

struct Key {
    text: Option<Arc<[u8]>>,
    offset: usize,
    is_merge: bool,
}

struct Composer<'a> {
    budget: &'a mut Budget,
    values: Vec<Value>,
    /// The value that each anchor names, with its extent once it is complete.
    anchors: HashMap<String, (usize, Option<Extent>)>,
    earlier: Option<&'a Anchors>,
    open: Vec<Collection>,
    duplicate_keys: Vec<String>,
}

impl Composer<'_> {
    /// Returns the value that `event` completes, if it completes one.
    fn read(&mut self, event: Event, offset: usize) -> Result<Option<Node>, Fault> {
        match event {
            Event::Scalar { anchor, tag, text, is_plain } => {
                let scalar = Scalar::resolve(&text, tag.as_deref(), is_plain)
                    .map_err(|message| Fault::invalid(message, offset))?;
                let mut node = self.store(Value::Scalar(scalar), text.len(), offset)?;
                node.is_merge_key = is_merge_key(&text, tag.as_deref(), is_plain);
                if let Some(anchor) = anchor {
                    self.anchors.insert(anchor, (node.link.value, Some(node.extent)));
                }
                Ok(Some(node))
            }
            Event::Alias(anchor) => self.alias(&anchor, offset).map(Some),
            Event::Start { anchor, is_mapping } => {
                self.budget.check_depth(self.open.len() + 1, offset)?;
                let empty = if is_mapping {
                    Value::Mapping(Vec::new())
                } else {
                    Value::Sequence(Vec::new())
                };
                let mut node = self.store(empty, 0, offset)?;
                node.extent.depth = 1;
                if let Some(anchor) = &anchor {
                    self.anchors.insert(anchor.clone(), (node.link.value, None));
                }
                self.open.push(Collection { node, anchor, key: None });
                Ok(None)
            }
            Event::End => self.close(),
        }
    }

    fn store(&mut self, value: Value, text_bytes: usize, offset: usize) -> Result<Node, Fault> {
        self.budget.count_nodes(1);
        self.budget.charge_memory(VALUE_SIZE + text_bytes, offset)?;
        let link = Link { value: self.values.len(), offset };
        self.values.push(value);
        let extent = Extent { nodes: 1, text_bytes, depth: 0 };
        Ok(Node { link, extent, is_alias: false, is_merge_key: false })
    }

    fn alias(&mut self, anchor: &str, offset: usize) -> Result<Node, Fault> {
        // The name is not quoted: it may be a password that starts with `*`.
        let (value, mut extent) = match self.anchors.get(anchor) {
            Some(&(value, Some(extent))) => (value, extent),
            Some(_) => {
                return Err(Fault::invalid("an alias is inside the value that it names", offset));
            }
            None => {
                let earlier = self.earlier.and_then(|earlier| earlier.get(anchor));
                let (values, extent) = earlier
                    .ok_or_else(|| Fault::syntax("an alias names no earlier anchor", offset))?;
                self.budget.charge_memory(values.len() * VALUE_SIZE, offset)?;
                (anchors::copy(values, 0, &mut self.values, offset), *extent)
            }
        };
        self.budget.check_depth(self.open.len() + extent.depth, offset)?;
        self.budget.charge_memory(size_of::<Link>(), offset)?;
        self.budget.charge_alias(extent, offset)?;
        extent.nodes += 1;
        Ok(Node { link: Link { value, offset }, extent, is_alias: true, is_merge_key: false })
    }

    fn close(&mut self) -> Result<Option<Node>, Fault> {
        let Some(Collection { node, anchor, .. }) = self.open.pop() else {
            return Ok(None);
        };
        // A child may have taken the anchor's name in the meantime.
        if let Some((value, extent)) = anchor.and_then(|anchor| self.anchors.get_mut(&anchor))
            && *value == node.link.value
        {
            *extent = Some(node.extent);
        }
        if let Value::Mapping(entries) = &mut self.values[node.link.value] {
            for Entry { key, link } in keep_last_of_each_key(entries) {
                let path = self.path_to(key.as_deref().unwrap_or_default());
                self.budget.charge_memory(size_of::<String>() + path.len(), link.offset)?;
                self.duplicate_keys.push(path);
            }
        }
        Ok(Some(node))
    }

    fn add_to_parent(&mut self, node: Node) -> Result<(), Fault> {
        let Some(parent) = self.open.last_mut() else {
            return Ok(());
        };
        parent.node.extent.add_child(node.extent);
        let parent_value = parent.node.link.value;
        match (&mut self.values[parent_value], parent.key.take()) {
            (Value::Sequence(items), _) => items.push(node.link),
            (Value::Mapping(entries), Some(Key { text, offset, is_merge: false })) => {
                entries.push(Entry { key: text, link: Link { offset, ..node.link } });
            }
            (_, Some(_)) => self.merge(parent_value, node)?,
            (_, None) => {
                let offset = node.link.offset;
                let Value::Scalar(scalar) = &self.values[node.link.value] else {
                    return Err(Fault::invalid("a key cannot be a mapping or a sequence", offset));
                };
                parent.key =
                    Some(Key { text: scalar.to_key(), offset, is_merge: node.is_merge_key });
            }
        }
        Ok(())
    }

    /// Unlike the YAML specification, Go lets merged entries replace those written before `<<`.
    fn merge(&mut self, target: usize, source: Node) -> Result<(), Fault> {
        let sources = match &self.values[source.link.value] {
            Value::Sequence(items) if !source.is_alias => items.as_slice(),
            _ => std::slice::from_ref(&source.link),
        };
        let mut merged = Vec::new();
        // The first source wins, so it goes last.
        for link in sources.iter().rev() {
            let Value::Mapping(entries) = &self.values[link.value] else {
                let message = "`<<` takes a mapping or a sequence of mappings";
                return Err(Fault::invalid(message, link.offset));
            };
            self.budget.charge_memory(size_of_val(entries.as_slice()), link.offset)?;
            merged.extend_from_slice(entries);
        }
        if let Value::Mapping(entries) = &mut self.values[target] {
            entries.append(&mut merged);
        }
        Ok(())
    }

    /// The path of `key` in the mapping that has just ended.
    fn path_to(&self, key: &[u8]) -> String {
        let mut path = Path::default();
        path.prepend(Segment::Field(Str::from_wire(key)));
        for parent in self.open.iter().rev() {
            if let Value::Sequence(items) = &self.values[parent.node.link.value] {
                path.prepend(Segment::Index(items.len()));
            } else if let Some(Key { text: Some(text), .. }) = &parent.key {
                path.prepend(Segment::Field(Str::from_wire(text)));
            }
        }
        path.to_string()
    }
}

/// Sorts `entries` by key, and returns those whose key was there more than once.
fn keep_last_of_each_key(entries: &mut Vec<Entry>) -> Vec<Entry> {
    let mut repeated: Vec<Entry> = Vec::new();
    entries.sort_by(|left, right| left.key.cmp(&right.key));
    entries.dedup_by(|later, kept| {
        let is_repeat = later.key == kept.key;
        if is_repeat {
            kept.link = later.link;
            if repeated.last().is_none_or(|last| last.key != kept.key) {
                repeated.push(kept.clone());
            }
        }
        is_repeat
    });
    repeated
}
