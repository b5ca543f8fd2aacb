//! The fields of one entry of managedFields, as a tree.

use std::borrow::Cow;

use serde_json::{Map, Value};

use crate::error::{Error, Result};
use crate::syntax::json::Entries;
use crate::syntax::json::scan::{Scanner, Token};

const MOST_LEVELS: usize = 256;

#[derive(Default)]
pub struct FieldSet<'a> {
    /// Sorted by their keys, which start with `f:` for a field, `k:` for an item that has keys, and
    /// `v:` for an item of a set.
    pub children: Vec<(Cow<'a, [u8]>, FieldSet<'a>)>,
    /// Whether the value itself is owned, and not only what is in it.
    pub is_member: bool,
}

/// Which item of a list is meant.
pub enum Item {
    Keys(Map<String, Value>),
    Value(Value),
}

impl Item {
    #[inline]
    pub fn of(key: &[u8]) -> Option<Item> {
        match key.split_at_checked(2)? {
            (b"k:", json) => serde_json::from_slice(json).ok().map(Item::Keys),
            (b"v:", json) => serde_json::from_slice(json).ok().map(Item::Value),
            _ => None,
        }
    }
}

impl<'a> FieldSet<'a> {
    #[inline]
    pub fn parse(json: &'a [u8]) -> Result<FieldSet<'a>> {
        let read = FieldSet::read(&mut Scanner::new(json), MOST_LEVELS);
        read.map_err(|error| {
            Error::invalid_value(format_args!("in managedFields: {}", error.without_place()))
        })
    }

    #[inline]
    fn read(scanner: &mut Scanner<'a>, levels_left: usize) -> Result<FieldSet<'a>> {
        match scanner.peek()? {
            _ if levels_left == 0 => return Err(Error::invalid_value("it is nested too deeply")),
            Token::Object => {}
            other => return Err(other.unexpected("an object")),
        }
        let (mut set, mut entries) = (FieldSet::default(), Entries::default());
        while let Some(key) = entries.next_key(scanner)? {
            let child = FieldSet::read(scanner, levels_left - 1)?;
            match &*key {
                b"." => set.is_member = true,
                _ => set.children.push((key, child)),
            }
        }
        set.is_member |= set.is_leaf();
        if !set.children.is_sorted_by(|a, b| a.0 <= b.0) {
            set.children.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        }
        Ok(set)
    }

    #[inline]
    pub fn is_leaf(&self) -> bool {
        self.children.is_empty()
    }

    #[inline]
    pub fn field(&self, name: &str) -> Option<&FieldSet<'a>> {
        let wanted = Some((&b"f:"[..], name.as_bytes()));
        let found = self.children.binary_search_by(|(key, _)| key.split_at_checked(2).cmp(&wanted));
        found.ok().map(|index| &self.children[index].1)
    }

    #[inline]
    pub fn child(&self, key: &[u8]) -> Option<&FieldSet<'a>> {
        let found = self.children.binary_search_by(|(other, _)| (**other).cmp(key));
        found.ok().map(|index| &self.children[index].1)
    }
}
