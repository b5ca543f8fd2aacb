//! JSON text as a flat tree, with keys in the order that YAML is written in.
//!
//! `serde_json::Value` will not do: it stops at 128 levels, and rounds some numbers wrongly.

use std::borrow::Cow;

use super::key_order;
use crate::Error;
use crate::syntax::json::Entries;
use crate::syntax::json::scan::{Scanner, Token, whole_value};

pub(super) enum Json<'a> {
    /// A number, `true`, `false` or `null`.
    Literal(&'a str),
    Text(Cow<'a, str>),
    Array(Vec<usize>),
    Object(Vec<(Cow<'a, str>, usize)>),
}

/// Returns the values of `json`, the root first. Children are indexes into the same list.
pub(super) fn parse(json: &[u8]) -> Result<Vec<Json<'_>>, Error> {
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
            Token::Array => Json::Array(Vec::new()),
            Token::Object => Json::Object(Vec::new()),
            Token::String => Json::Text(text(scanner.string()?)),
            _ => Json::Literal(str::from_utf8(scanner.any_value()?).unwrap_or_default()),
        });
        let next = values.len();
        loop {
            let Some((parent, entries)) = open.last_mut() else { return Ok(values) };
            match &mut values[*parent] {
                Json::Object(members) => match entries.next_key(&mut scanner)? {
                    Some(key) => break members.push((text(key), next)),
                    None => arrange(members),
                },
                Json::Array(items) if entries.next_index(&mut scanner)?.is_some() => {
                    break items.push(next);
                }
                _ => {}
            }
            open.pop();
        }
    }
}

/// The scanner's strings are UTF-8 already.
fn text(bytes: Cow<'_, [u8]>) -> Cow<'_, str> {
    match bytes {
        Cow::Borrowed(bytes) => String::from_utf8_lossy(bytes),
        Cow::Owned(bytes) => String::from_utf8_lossy(&bytes).into_owned().into(),
    }
}

/// Keeps the last member of each name, and puts them in Go's order.
fn arrange(members: &mut Vec<(Cow<'_, str>, usize)>) {
    members.reverse();
    members.sort_by(|left, right| left.0.cmp(&right.0));
    members.dedup_by(|left, right| left.0 == right.0);
    key_order::sort(members, |member| &member.0);
}
