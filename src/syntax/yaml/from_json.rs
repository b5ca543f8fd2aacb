//! JSON text as the values of a tree, with keys in the order that YAML is written in.
//!
//! `serde_json::Value` will not do: it stops at 128 levels, and rounds some numbers wrongly.

use super::key_order;
use super::scalar::Scalar;
use super::tree::{Entry, Link, Value};
use crate::Error;
use crate::syntax::json::Entries;
use crate::syntax::json::scan::{Scanner, Token, whole_value};

/// Returns the values of `json`, the root first.
pub(super) fn parse(json: &[u8]) -> Result<Vec<Value>, Error> {
    // This also bounds the depth, with whose square the indentation grows.
    let mut scanner = Scanner::new(whole_value(json)?);
    let mut values = Vec::new();
    let mut open: Vec<(usize, Entries)> = Vec::new();
    loop {
        let token = scanner.peek()?;
        if matches!(token, Token::Array | Token::Object) {
            open.push((values.len(), Entries::default()));
        }
        values.push(match token {
            Token::Array => Value::Sequence(Vec::new()),
            Token::Object => Value::Mapping(Vec::new()),
            Token::String => Value::Scalar(Scalar::Text(scanner.string()?.into())),
            // As in Go, a number that is too large for a float stays text.
            _ => Value::Scalar(match scanner.any_value()? {
                word if let Some(scalar) = Scalar::from_plain(text(word)) => scalar,
                word => Scalar::Text(word.into()),
            }),
        });
        let link = Link { value: values.len(), offset: scanner.position() };
        loop {
            let Some((parent, entries)) = open.last_mut() else { return Ok(values) };
            match &mut values[*parent] {
                Value::Mapping(members) => match entries.next_key(&mut scanner)? {
                    Some(key) => break members.push(Entry { key: Some(key.into()), link }),
                    None => arrange(members),
                },
                Value::Sequence(items) if entries.next_index(&mut scanner)?.is_some() => {
                    break items.push(link);
                }
                _ => {}
            }
            open.pop();
        }
    }
}

/// The scanner's strings are UTF-8.
pub(super) fn text(bytes: &[u8]) -> &str {
    str::from_utf8(bytes).unwrap_or_default()
}

pub(super) fn key_of(entry: &Entry) -> &str {
    text(entry.key.as_deref().unwrap_or_default())
}

/// Keeps the last member of each name, and puts them in Go's order.
fn arrange(members: &mut Vec<Entry>) {
    members.reverse();
    members.sort_by(|left, right| left.key.cmp(&right.key));
    members.dedup_by(|left, right| left.key == right.key);
    key_order::sort(members, key_of);
}
