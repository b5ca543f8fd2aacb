//! What a label's key and value may look like.

use crate::Str;
use crate::error::{Error, Result, quote};

const LONGEST_NAME: usize = 63;
const LONGEST_PREFIX: usize = 253;
const NAME: &str = "up to 63 ASCII letters and digits, with `-`, `_` or `.` between them";

#[inline]
pub(super) fn key(text: &str) -> Result<Str> {
    let (prefix, name) = text.split_once('/').map_or((None, text), |(a, b)| (Some(a), b));
    if !prefix.is_none_or(is_domain) {
        Err(refusal(text, "key", "what stands before the `/` must be a lowercase DNS name"))
    } else if !is_name(name) {
        Err(refusal(text, "key", &format!("its name must be {NAME}")))
    } else {
        Ok(text.into())
    }
}

#[inline]
pub(super) fn value(text: &str) -> Result<Str> {
    if text.is_empty() || is_name(text) {
        Ok(text.into())
    } else {
        Err(refusal(text, "value", &format!("it must be {NAME}")))
    }
}

fn refusal(text: &str, part: &str, rule: &str) -> Error {
    Error::invalid_value(format_args!("{} is not a label {part}: {rule}", quote(text.as_bytes())))
}

#[inline]
fn is_name(text: &str) -> bool {
    text.len() <= LONGEST_NAME && is_word(text, |c| c.is_ascii_alphanumeric(), "-_.")
}

#[inline]
fn is_domain(text: &str) -> bool {
    let is_part = |part| is_word(part, |c| c.is_ascii_lowercase() || c.is_ascii_digit(), "-");
    text.len() <= LONGEST_PREFIX && text.split('.').all(is_part)
}

/// Whether `text` is letters, with `joiners` only between them.
#[inline]
fn is_word(text: &str, is_letter: fn(char) -> bool, joiners: &str) -> bool {
    text.starts_with(is_letter)
        && text.ends_with(is_letter)
        && text.chars().all(|c| is_letter(c) || joiners.contains(c))
}
