//! JSON text as a flat tree, with keys in the order that YAML is written in.
//!
//! `serde_json::Value` will not do: it stops at 128 levels, and rounds some numbers wrongly.

use std::borrow::Cow;

use super::key_order;
use crate::{Error, ErrorKind};

/// Go's limit. Indentation makes the output grow with the square of the depth.
const MAX_DEPTH: usize = 10_000;

pub(super) enum Json<'a> {
    /// A number, `true`, `false` or `null`.
    Literal(&'a str),
    Text(Cow<'a, str>),
    Array(Vec<usize>),
    Object(Vec<(Cow<'a, str>, usize)>),
}

/// Returns the values of `json`, the root first. Children are indexes into the same list.
pub(super) fn parse(json: &[u8]) -> Result<Vec<Json<'_>>, Error> {
    let json = validate(json)?;
    let mut values = Vec::new();
    let mut open: Vec<usize> = Vec::new();
    let mut key = None;
    let mut offset = 0;
    while let Some(token) = json.get(offset..).and_then(first_token) {
        let start = offset;
        offset += token.len();
        let value = match token {
            "," | ":" | " " | "\t" | "\r" | "\n" => continue,
            "]" | "}" => {
                if let Some(Json::Object(members)) = open.pop().map(|index| &mut values[index]) {
                    arrange(members);
                }
                continue;
            }
            "[" => Json::Array(Vec::new()),
            "{" => Json::Object(Vec::new()),
            _ if token.starts_with('"') => Json::Text(unquote(token, start)?),
            _ => Json::Literal(token),
        };
        let index = values.len();
        match open.last().map(|&parent| &mut values[parent]) {
            Some(Json::Array(items)) => items.push(index),
            Some(Json::Object(members)) => {
                let Some(name) = key.take() else {
                    if let Json::Text(name) = value {
                        key = Some(name);
                    }
                    continue;
                };
                members.push((name, index));
            }
            _ => {}
        }
        if matches!(value, Json::Array(_) | Json::Object(_)) {
            if open.len() == MAX_DEPTH {
                let message = format!("nesting exceeds YAML's depth limit of {MAX_DEPTH}");
                return Err(Error::new(ErrorKind::Limit, message).at(start));
            }
            open.push(index);
        }
        values.push(value);
    }
    Ok(values)
}

fn validate(json: &[u8]) -> Result<&str, Error> {
    let text = std::str::from_utf8(json)
        .map_err(|error| Error::new(ErrorKind::Syntax, "invalid UTF-8").at(error.valid_up_to()))?;
    serde_json::from_str::<serde::de::IgnoredAny>(text).map_err(|error| {
        let kind = if error.is_eof() {
            ErrorKind::Truncated
        } else {
            ErrorKind::Syntax
        };
        Error::new(kind, format_args!("invalid JSON: {error}"))
    })?;
    Ok(text)
}

/// Cuts one token off text that is known to be valid JSON.
fn first_token(text: &str) -> Option<&str> {
    let bytes = text.as_bytes();
    let mut length = 1;
    if *bytes.first()? == b'"' {
        while *bytes.get(length)? != b'"' {
            length += if bytes[length] == b'\\' { 2 } else { 1 };
        }
        length += 1;
    } else {
        let is_literal = |byte: &&u8| byte.is_ascii_alphanumeric() || b"+-.".contains(byte);
        length = length.max(bytes.iter().take_while(is_literal).count());
    }
    text.get(..length)
}

fn unquote(token: &str, offset: usize) -> Result<Cow<'_, str>, Error> {
    if !token.contains('\\') {
        return Ok(Cow::Borrowed(token.trim_matches('"')));
    }
    serde_json::from_str(token).map(Cow::Owned).map_err(|_| {
        Error::new(
            ErrorKind::InvalidValue,
            "a string holds half of a surrogate pair",
        )
        .at(offset)
    })
}

/// Keeps the last member of each name, and puts them in Go's order.
fn arrange(members: &mut Vec<(Cow<'_, str>, usize)>) {
    members.reverse();
    members.sort_by(|left, right| left.0.cmp(&right.0));
    members.dedup_by(|left, right| left.0 == right.0);
    key_order::sort(members, |member| &member.0);
}
