//! Takes checked JSON apart in one pass, within the default [`Limits`].

use super::node::{Members, Node};
use crate::Limits;
use crate::error::{Error, Result, limits};
use crate::patch::members::check_depth;
use crate::syntax::json::Entries;
use crate::syntax::json::scan::{Scanner, Token};
use crate::syntax::json::text::write_float;

/// The first node of a B-tree, which has room for eleven members.
const OBJECT_SIZE: usize = 16 + 11 * size_of::<(String, Node<'_>)>();
/// Further nodes may be half empty, and each key is an allocation.
const MEMBER_SIZE: usize = 2 * size_of::<(String, Node<'_>)>() + 16;
/// With the copies of its key by which a list is merged.
const ITEM_SIZE: usize = 256;

/// Every level, with numbers as a server spells them, which takes `3.0` for `3`.
#[inline]
pub(super) fn fully(json: &[u8]) -> Result<Node<'_>> {
    check_depth(json)?;
    let limit = Limits::new().memory(json.len());
    let mut opener = Opener { scanner: Scanner::new(json), limit, left: limit };
    opener.value().map_err(Error::without_place)
}

/// The objects that `patch` merges into. Opening each in turn would scan the innermost once for
/// every level.
#[inline]
pub(super) fn as_far_as<'a>(
    scanner: &mut Scanner<'a>,
    patch: Option<&Node<'_>>,
) -> Result<Node<'a>> {
    let (Token::Object, Some(Node::Object(changes))) = (scanner.peek()?, patch) else {
        return scanner.any_value().map(Node::from_text);
    };
    let (mut members, mut entries) = (Members::new(), Entries::default());
    while let Some(key) = entries.next_key(scanner)? {
        let key = String::from_utf8_lossy(&key).into_owned();
        let value = as_far_as(scanner, changes.get(&key))?;
        members.insert(key, value);
    }
    Ok(Node::Object(members))
}

struct Opener<'a> {
    scanner: Scanner<'a>,
    limit: usize,
    left: usize,
}

impl<'a> Opener<'a> {
    #[inline]
    fn value(&mut self) -> Result<Node<'a>> {
        let mut entries = Entries::default();
        match self.scanner.peek()? {
            Token::Object => {
                let mut members = Members::new();
                while let Some(key) = entries.next_key(&mut self.scanner)? {
                    self.charge(
                        key.len() + if members.is_empty() { OBJECT_SIZE } else { MEMBER_SIZE },
                    )?;
                    members.insert(String::from_utf8_lossy(&key).into_owned(), self.value()?);
                }
                Ok(Node::Object(members))
            }
            Token::Array => {
                let mut items = Vec::new();
                while entries.next_index(&mut self.scanner)?.is_some() {
                    self.charge(ITEM_SIZE)?;
                    items.push(self.value()?);
                }
                Ok(Node::List(items))
            }
            _ => self
                .scanner
                .any_value()
                .map(|json| respelled(json).unwrap_or(Node::from_text(json))),
        }
    }

    #[inline]
    fn charge(&mut self, bytes: usize) -> Result<()> {
        self.left =
            self.left.checked_sub(bytes).ok_or_else(|| limits::out_of_memory(self.limit))?;
        Ok(())
    }
}

/// A number that has a fraction or an exponent.
#[inline]
fn respelled(json: &[u8]) -> Option<Node<'static>> {
    let (number, mut text) = (str::from_utf8(json).ok()?.parse::<f64>().ok()?, Vec::new());
    (number.is_finite() && json.iter().any(|byte| b".eE".contains(byte))).then(|| {
        write_float(&mut text, number);
        Node::from_text(text)
    })
}
