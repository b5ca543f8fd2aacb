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

#[cfg(feature = "rules")]
pub(crate) fn is_label_key(text: &str) -> bool {
    text.split_once('/').map_or_else(|| is_name(text), |(it, name)| is_domain(it) && is_name(name))
}

#[inline]
pub(crate) fn is_name(text: &str) -> bool {
    text.len() <= LONGEST_NAME && is_word(text, u8::is_ascii_alphanumeric, b"-_.")
}

#[cfg(feature = "rules")]
pub(crate) fn is_dns_label(text: &str) -> bool {
    text.len() <= LONGEST_NAME && is_domain_part(text)
}

#[inline]
pub(crate) fn is_domain(text: &str) -> bool {
    text.len() <= LONGEST_PREFIX && text.split('.').all(is_domain_part)
}

#[inline]
fn is_domain_part(text: &str) -> bool {
    is_word(text, |byte| byte.is_ascii_lowercase() || byte.is_ascii_digit(), b"-")
}

/// Whether `text` is letters, with `joiners` only between them.
#[inline]
fn is_word(text: &str, is_letter: impl Fn(&u8) -> bool, joiners: &[u8]) -> bool {
    let bytes = text.as_bytes();
    bytes.first().is_some_and(&is_letter)
        && bytes.last().is_some_and(&is_letter)
        && bytes.iter().all(|byte| is_letter(byte) || joiners.contains(byte))
}
