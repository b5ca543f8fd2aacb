//! Reads JSON into other crates' types with serde_json, under this crate's options and errors.

use std::borrow::Cow;
use std::ops::Range;

use memchr::memmem;
use serde::de::DeserializeOwned;

use crate::Str;
use crate::context::Context;
use crate::error::{Error, ErrorKind, Result, Segment};
use crate::string::replace_bad_bytes;
use crate::syntax::json::Entries;
use crate::syntax::json::scan::{Scanner, Token};

/// serde_json refuses this many levels.
const SERDE_JSON_DEPTH: usize = 128;

pub(crate) fn read<T: DeserializeOwned>(json: &[u8]) -> Result<T> {
    let text = replace_bad_bytes(json);
    serde_json::from_str(&text).map_err(|why| explain(&why, text.as_bytes()))
}

/// Holds `json` to the depth limit, where that is lower than serde_json's own.
pub(crate) fn check_depth(json: &[u8], cx: &Context) -> Result<()> {
    if cx.depth_left() >= SERDE_JSON_DEPTH {
        return Ok(());
    }
    Scanner::new(json).value(cx.depth_left(), &|| cx.too_deep()).map(drop)
}

/// An object or a list with spaces in place of its managedFields, so that offsets stay right.
#[inline]
pub(crate) fn without_managed_fields<'a>(input: &'a [u8], cx: &Context) -> Cow<'a, [u8]> {
    let mut text = Cow::Borrowed(input);
    if memmem::find(input, br#""managedFields""#).is_some() {
        // What does not scan is left for serde_json to refuse.
        let _ =
            find_managed_fields(&mut Scanner::new(input), Level::Payload, cx, &mut |cut, kept| {
                let place = &mut text.to_mut()[cut];
                place.fill(b' ');
                place[..kept.len()].copy_from_slice(&kept);
            });
    }
    text
}

/// A shorter object, without the managedFields of its own metadata.
#[cfg(feature = "packed")]
pub(crate) fn cut_own_managed_fields(input: &[u8], cx: &Context) -> Vec<u8> {
    let (mut cuts, mut kept, mut end_of_cut) = (Vec::new(), Vec::new(), 0);
    let _ = find_managed_fields(&mut Scanner::new(input), Level::Item, cx, &mut |cut, kept| {
        cuts.push((cut, kept))
    });
    cuts.sort_by_key(|(cut, _)| cut.start);
    for (cut, entries) in cuts {
        kept.extend_from_slice(&input[end_of_cut..cut.start]);
        kept.extend(entries);
        end_of_cut = cut.end;
    }
    kept.extend_from_slice(&input[end_of_cut..]);
    kept
}

#[derive(Clone, Copy, PartialEq)]
enum Level {
    Payload,
    Item,
    Metadata,
}

/// `found` gets each such member with one of its commas, or its value with the entries to keep.
#[inline]
fn find_managed_fields(
    scanner: &mut Scanner<'_>,
    level: Level,
    cx: &Context,
    found: &mut dyn FnMut(Range<usize>, Vec<u8>),
) -> Result<()> {
    if scanner.peek()? != Token::Object {
        return scanner.any_value().map(drop);
    }
    let (mut members, mut last_end, mut has_kept) = (Entries::default(), None, false);
    while let Some(key) = members.next_key(scanner)? {
        let mut is_dropped = false;
        match (level, &*key, scanner.peek()?) {
            (Level::Payload | Level::Item, b"metadata", _) => {
                find_managed_fields(scanner, Level::Metadata, cx, found)?;
            }
            (Level::Payload, b"items", Token::Array) => {
                let mut items = Entries::default();
                while items.next_index(scanner)?.is_some() {
                    find_managed_fields(scanner, Level::Item, cx, found)?;
                }
            }
            (Level::Metadata, b"managedFields", _) => {
                let (list, end) = (scanner.any_value()?, scanner.position());
                let kept = cx.kept_json(list);
                is_dropped = kept.is_none();
                found(
                    if is_dropped { members.start } else { end - list.len() }..end,
                    kept.unwrap_or_default(),
                );
            }
            _ => drop(scanner.any_value()?),
        }
        if let Some(end) = last_end.filter(|_| is_dropped || !has_kept) {
            found(end..members.start, Vec::new());
        }
        (last_end, has_kept) = (Some(scanner.position()), has_kept || !is_dropped);
    }
    Ok(())
}

/// serde_json's error, with a path and without the value that it quotes.
#[cold]
#[inline]
pub(crate) fn explain(error: &serde_json::Error, json: &[u8]) -> Error {
    let text = error.to_string();
    let place = format!(" at line {} column {}", error.line(), error.column());
    let text = text.strip_suffix(&place).unwrap_or(&text);
    let expected = text.rfind(", expected ").map_or("", |start| &text[start..]);
    let quoting = ["invalid type", "invalid value", "unknown variant"];
    let mut explained = match quoting.into_iter().find(|start| text.starts_with(start)) {
        Some("invalid type") => Error::new(ErrorKind::WrongType, format!("wrong type{expected}")),
        Some(start) => Error::invalid_value(format_args!("{start}{expected}")),
        None if error.is_data() => Error::invalid_value(text.escape_debug()),
        None if error.is_eof() => Error::new(ErrorKind::Truncated, format!("truncated: {text}")),
        None if text.starts_with("recursion limit") => {
            crate::error::limits::too_deep(SERDE_JSON_DEPTH - 1)
        }
        None => Error::new(ErrorKind::Syntax, text),
    };
    if error.line() == 0 {
        return explained;
    }
    let lines = json.split_inclusive(|&byte| byte == b'\n').take(error.line() - 1);
    let end = json.len().min(lines.map(<[u8]>::len).sum::<usize>() + error.column());
    let mut path = Vec::new();
    let _ends_early = descend(&mut Scanner::new(json), end, &mut path);
    for segment in path.into_iter().rev() {
        explained = explained.within(segment);
    }
    explained.at(end.saturating_sub(1))
}

/// Collects the way to the innermost value that reaches `end`.
#[inline]
fn descend(scanner: &mut Scanner<'_>, end: usize, path: &mut Vec<Segment>) -> Result<()> {
    while path.len() < SERDE_JSON_DEPTH {
        let is_object = match scanner.peek()? {
            Token::Object => true,
            Token::Array => false,
            _ => break,
        };
        let mut entries = Entries::default();
        loop {
            let segment = match is_object {
                true => entries.next_key(scanner)?.map(|key| Segment::Field(Str::from_wire(&key))),
                false => entries.next_index(scanner)?.map(Segment::Index),
            };
            let Some(segment) = segment.filter(|_| entries.start < end) else { return Ok(()) };
            let mut ahead = scanner.clone();
            if ahead.any_value().is_err() || ahead.position() >= end {
                path.push(segment);
                break;
            }
            *scanner = ahead;
        }
    }
    Ok(())
}
