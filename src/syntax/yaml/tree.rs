//! A document with its scalars resolved and its merges made, and its JSON text.

use std::sync::Arc;

use super::fault::Fault;
use super::number::Number;
use super::scalar::Scalar;
use crate::error::Segment;
use crate::syntax::json::text::{write_float, write_string};

/// What a value takes of the memory limit, besides its text.
pub(super) const VALUE_SIZE: usize = size_of::<Value>() + size_of::<Link>();

/// A use of a value. An alias is a second link to the same value, never a copy.
#[derive(Clone, Copy)]
pub(super) struct Link {
    pub(super) value: usize,
    /// Where it is written; for the value of an entry, where the key is.
    pub(super) offset: usize,
}

#[derive(Clone)]
pub(super) struct Entry {
    /// `None` if JSON has no such key. As in Go, that is an error only if it gets written.
    pub(super) key: Option<Arc<[u8]>>,
    pub(super) link: Link,
}

#[derive(Clone)]
pub(super) enum Value {
    Scalar(Scalar),
    Sequence(Vec<Link>),
    /// Each key once: sorted, or in the order of writing if they came from JSON.
    Mapping(Vec<Entry>),
}

pub(super) struct Tree {
    pub(super) values: Vec<Value>,
    pub(super) root: Link,
    pub(super) duplicate_keys: Vec<String>,
    /// The offset of what follows the root.
    pub(super) end: usize,
}

impl Tree {
    pub(super) fn is_null(&self) -> bool {
        matches!(self.values[self.root.value], Value::Scalar(Scalar::Null))
    }

    /// The offset of the field at `path`, or of its nearest parent that exists.
    pub(super) fn offset_of(&self, path: &[Segment]) -> usize {
        let mut link = self.root;
        for step in path {
            let child = match (&self.values[link.value], step) {
                (Value::Sequence(items), Segment::Index(index)) => items.get(*index).copied(),
                (Value::Mapping(entries), Segment::Field(key) | Segment::Key(key)) => {
                    let key = Some(key.as_bytes());
                    let at = entries.binary_search_by(|entry| entry.key.as_deref().cmp(&key));
                    at.ok().map(|at| entries[at].link)
                }
                _ => None,
            };
            let Some(child) = child else { break };
            link = child;
        }
        link.offset
    }

    pub(super) fn to_json(&self, root: Link, memory_limit: usize) -> Result<Vec<u8>, Fault> {
        let mut out = Vec::new();
        // Each unfinished value, with the number of its children that are written.
        let mut open = vec![(root, 0)];
        while let Some((link, written)) = open.pop() {
            let child = match &self.values[link.value] {
                Value::Scalar(scalar) => {
                    write_scalar(&mut out, scalar, link.offset)?;
                    None
                }
                Value::Sequence(items) => {
                    punctuate(&mut out, *b"[]", written, items.len());
                    items.get(written).copied()
                }
                Value::Mapping(entries) => {
                    punctuate(&mut out, *b"{}", written, entries.len());
                    entries.get(written).map(|entry| write_key(&mut out, entry)).transpose()?
                }
            };
            if out.len() > memory_limit {
                return Err(Fault::over_memory("the document", memory_limit, link.offset));
            }
            if let Some(child) = child {
                open.extend([(link, written + 1), (child, 0)]);
            }
        }
        Ok(out)
    }
}

fn punctuate(out: &mut Vec<u8>, [opening, closing]: [u8; 2], written: usize, length: usize) {
    if written == 0 {
        out.push(opening);
    }
    if written == length {
        out.push(closing);
    } else if written > 0 {
        out.push(b',');
    }
}

fn write_key(out: &mut Vec<u8>, entry: &Entry) -> Result<Link, Fault> {
    let Some(key) = &entry.key else {
        let message = "a key cannot be null or an integer this large; put it in quotes";
        return Err(Fault::invalid(message, entry.link.offset));
    };
    write_string(out, key);
    out.push(b':');
    Ok(entry.link)
}

pub(super) fn write_scalar(out: &mut Vec<u8>, scalar: &Scalar, offset: usize) -> Result<(), Fault> {
    match scalar {
        Scalar::Null => out.extend(b"null"),
        Scalar::Bool(true) => out.extend(b"true"),
        Scalar::Bool(false) => out.extend(b"false"),
        Scalar::Text(text) => write_string(out, text),
        Scalar::Number(Number::Signed(value)) => out.extend(value.to_string().bytes()),
        Scalar::Number(Number::Unsigned(value)) => out.extend(value.to_string().bytes()),
        Scalar::Number(Number::Float(value)) if value.is_finite() => write_float(out, *value),
        Scalar::Number(Number::Float(_)) => {
            return Err(Fault::invalid("a number must be finite", offset));
        }
    }
    Ok(())
}
