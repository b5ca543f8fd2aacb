//! Finds the items of a list that a set of fields names.

use std::borrow::Cow;

use serde_json::Value;

use super::field_set::FieldSet;
use super::node::{Node, Shape};
use crate::reflect::Ref;
use crate::syntax::json::members;
use crate::syntax::json::scan::Scanner;
use crate::syntax::json::text::write_int;

pub struct Keys<'a> {
    /// The names of the list's keys. A set has none.
    names: Vec<Cow<'a, [u8]>>,
    /// Sorted: one spelling of each item's keys, or of the item itself, and its place among the set's
    /// children.
    places: Vec<(Vec<u8>, usize)>,
}

impl<'a> Keys<'a> {
    /// `None` if the set is not that of a list.
    #[inline]
    pub fn of(set: &'a FieldSet<'_>) -> Option<Keys<'a>> {
        let (mut keys, mut places) = (Vec::new(), Vec::with_capacity(set.children.len()));
        for (place, (key, _)) in set.children.iter().enumerate() {
            let mut text = Vec::with_capacity(key.len() + 8);
            match key.split_at_checked(2)? {
                (b"v:", json) => write_json(&mut text, json)?,
                (b"k:", json) => {
                    for member in members(json)? {
                        keys.push((place, member.ok()?));
                    }
                }
                _ => return None,
            }
            places.push((text, place));
        }
        let mut names = Vec::from_iter(keys.iter().map(|(_, (name, _))| name.clone()));
        names.sort_unstable();
        names.dedup();
        // No list has nearly so many, and each costs every item something.
        (names.len() <= 32).then_some(())?;
        for of_one_item in keys.chunk_by(|a, b| a.0 == b.0) {
            let (text, _) = &mut places[of_one_item[0].0];
            for name in &names {
                let member = of_one_item.iter().rev().find(|(_, (other, _))| other == name);
                member.map_or(Some(()), |(_, (_, json))| write_json(text, json))?;
                text.push(b',');
            }
        }
        places
            .iter_mut()
            .filter(|it| it.0.is_empty())
            .for_each(|it| it.0.resize(names.len(), b','));
        places.sort_unstable();
        Some(Keys { names, places })
    }

    /// The place of a live item among the set's children.
    #[inline]
    pub fn find(&self, item: Node<'_>, shape: Shape) -> Option<usize> {
        let mut text = Vec::with_capacity(64);
        if self.names.is_empty() {
            write_node(&mut text, item)?;
        }
        for name in &self.names {
            let (name, start) = (str::from_utf8(name).ok()?, text.len());
            write_node(&mut text, item.member(name))?;
            let default = || shape.member(name).field?.merging.default_json;
            if let Some(default) = (text.len() == start).then(default).flatten() {
                write_json(&mut text, default.as_bytes())?;
            }
            text.push(b',');
        }
        let found = self.places.binary_search_by(|(other, _)| other.cmp(&text));
        found.ok().map(|index| self.places[index].1)
    }
}

/// Writes a value in one spelling. An empty key is left out of an item and may be stated in its
/// entry, so it is written as nothing.
#[inline]
fn write_node(out: &mut Vec<u8>, node: Node<'_>) -> Option<()> {
    match node {
        _ if node.is_absent() => {}
        Node::Typed(Ref::String(_)) | Node::Json(Value::String(_)) => {
            write_text(out, node.text().as_bytes())
        }
        Node::Typed(Ref::Int32(number)) => write_int(out, number.into()),
        _ => match &*node.json()? {
            Value::String(text) => write_text(out, text.as_bytes()),
            json => serde_json::to_writer(out, json).ok()?,
        },
    }
    Some(())
}

#[inline]
fn write_json(out: &mut Vec<u8>, json: &[u8]) -> Option<()> {
    match json {
        [b'"', ..] => write_text(out, &Scanner::new(json).string().ok()?),
        _ if json.iter().all(u8::is_ascii_digit) => out.extend_from_slice(json),
        _ => write_node(out, Node::Json(&serde_json::from_slice(json).ok()?))?,
    }
    Some(())
}

/// Its length keeps it apart from what follows, for less work than escapes.
#[inline]
fn write_text(out: &mut Vec<u8>, text: &[u8]) {
    if !text.is_empty() {
        out.push(b'"');
        out.extend_from_slice(&text.len().to_le_bytes());
        out.extend_from_slice(text);
    }
}
