//! The fields of one entry of managedFields, as a tree.

use std::borrow::Cow;

use crate::error::{Error, Result};
use crate::syntax::json::Entries;
use crate::syntax::json::scan::{Scanner, Token};

const MOST_LEVELS: usize = 256;
/// Up to this many children are searched in turn, since their lengths alone rule out most.
const FEW: usize = 16;

#[derive(Default)]
pub struct FieldSet<'a> {
    /// Their keys start with `f:` for a field, `k:` for an item that has keys, and `v:` for an item
    /// of a set. More than a few are sorted.
    pub children: Vec<(Cow<'a, [u8]>, FieldSet<'a>)>,
    /// Whether the value itself is owned, and not only what is in it.
    pub is_member: bool,
}

impl<'a> FieldSet<'a> {
    #[inline]
    pub fn parse(json: &'a [u8]) -> Result<FieldSet<'a>> {
        let mut set = FieldSet::default();
        let read = set.read(&mut Scanner::new(json), MOST_LEVELS);
        read.map(|()| set).map_err(|error| {
            Error::invalid_value(format_args!("in managedFields: {}", error.without_place()))
        })
    }

    #[inline]
    fn read(&mut self, scanner: &mut Scanner<'a>, levels_left: usize) -> Result<()> {
        match scanner.peek()? {
            _ if levels_left == 0 => return Err(Error::invalid_value("it is nested too deeply")),
            Token::Object => {}
            other => return Err(other.unexpected("an object")),
        }
        let (mut children, mut is_member) = (Vec::with_capacity(6), false);
        let mut entries = Entries::default();
        while let Some(key) = entries.next_key(scanner)? {
            let is_itself = *key == *b".";
            let (_, child) =
                children.push_mut((key, FieldSet { children: Vec::new(), is_member: true }));
            // Most values are leaves.
            if scanner.known_key(b"", |next| (next == b"{}").then_some((2, ()))).is_none() {
                child.read(scanner, levels_left - 1)?;
            }
            if is_itself {
                is_member = children.pop().is_some();
            }
        }
        if children.len() > FEW {
            children.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        }
        *self = FieldSet { is_member: is_member || children.is_empty(), children };
        Ok(())
    }

    #[inline]
    pub fn is_leaf(&self) -> bool {
        self.children.is_empty()
    }

    #[inline]
    pub fn field(&self, name: &str) -> Option<&FieldSet<'a>> {
        self.find(b"f:", name.as_bytes())
    }

    #[inline]
    pub fn child(&self, key: &[u8]) -> Option<&FieldSet<'a>> {
        key.split_first_chunk().and_then(|(prefix, rest)| self.find(prefix, rest))
    }

    #[inline]
    fn find(&self, prefix: &[u8; 2], rest: &[u8]) -> Option<&FieldSet<'a>> {
        let (wanted, children) = (Some((prefix, rest)), &self.children);
        let index = match children.len() {
            ..=FEW => children.iter().position(|(key, _)| key.split_first_chunk() == wanted),
            _ => children.binary_search_by(|(key, _)| key.split_first_chunk().cmp(&wanted)).ok(),
        };
        index.map(|index| &children[index].1)
    }
}
