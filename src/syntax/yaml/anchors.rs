//! The anchors that outlive one part of a document, where that is read in parts.

use std::collections::HashMap;

use super::budget::Extent;
use super::scalar::Scalar;
use super::tree::{Link, Value};

/// For each name, a copy of its value, with the root first.
pub(super) type Anchors = HashMap<String, (Vec<Value>, Extent)>;

/// Appends the value at `root` and all that is in it, as if written at `offset`. Returns its index.
pub(super) fn copy(from: &[Value], root: usize, into: &mut Vec<Value>, offset: usize) -> usize {
    let first = into.len();
    into.push(from[root].clone());
    let mut next = first;
    while let Some(slot) = into.get_mut(next) {
        let mut value = std::mem::replace(slot, Value::Scalar(Scalar::Null));
        let relink = |link: &mut Link| {
            into.push(from[link.value].clone());
            *link = Link { value: into.len() - 1, offset };
        };
        match &mut value {
            Value::Scalar(_) => {}
            Value::Sequence(items) => items.iter_mut().for_each(relink),
            Value::Mapping(entries) => entries.iter_mut().map(|it| &mut it.link).for_each(relink),
        }
        into[next] = value;
        next += 1;
    }
    first
}
