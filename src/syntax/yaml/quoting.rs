//! Which of YAML's styles Go picks for a string.

use super::scalar::Scalar;
use super::timestamp::is_timestamp;

#[derive(Clone, Copy)]
pub(super) enum Style {
    Plain,
    SingleQuoted,
    DoubleQuoted,
    Literal,
}

pub(super) fn style_of_key(key: &str) -> Style {
    // Go leaves this bare, and then reads it back as a merge.
    if key == "<<" { Style::DoubleQuoted } else { style_of(key) }
}

pub(super) fn style_of(text: &str) -> Style {
    if !text.chars().all(is_printable) || has_pair(text, |a, b| a == ' ' && is_break(b)) {
        Style::DoubleQuoted
    } else if text.contains('\n') {
        // After a last U+2028 or U+2029 Go writes no newline, which breaks a following `---`.
        if text.ends_with([' ', '\u{2028}', '\u{2029}']) {
            Style::DoubleQuoted
        } else {
            Style::Literal
        }
    } else if looks_like_another_type(text) || has_pair(text, |a, b| is_break(a) && b == ' ') {
        Style::DoubleQuoted
    } else if looks_like_syntax(text) {
        Style::SingleQuoted
    } else {
        Style::Plain
    }
}

/// Go escapes tabs, and everything above U+FFFF, though YAML does not ask for it.
pub(super) fn is_printable(character: char) -> bool {
    matches!(character, '\n' | ' '..='~' | '\u{a0}'..='\u{fffd}') && character != '\u{feff}'
}

pub(super) fn is_break(character: char) -> bool {
    matches!(character, '\n' | '\r' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

fn has_pair(text: &str, matches: impl Fn(char, char) -> bool) -> bool {
    text.contains(' ') && text.chars().zip(text.chars().skip(1)).any(|(a, b)| matches(a, b))
}

fn looks_like_another_type(text: &str) -> bool {
    Scalar::from_plain(text).is_some() || is_timestamp(text) || is_base_60(text)
}

/// Such as `1:30`, which is text to Go but a number to other readers of YAML 1.1.
fn is_base_60(text: &str) -> bool {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    if !unsigned.starts_with(|first: char| first.is_ascii_digit()) {
        return false;
    }
    let (whole, fraction) = unsigned.split_once('.').unwrap_or((unsigned, ""));
    let is_digits = |part: &str| part.bytes().all(|byte| byte.is_ascii_digit() || byte == b'_');
    let is_place =
        |part: &str| matches!(part.as_bytes(), [b'0'..=b'9'] | [b'0'..=b'5', b'0'..=b'9']);
    whole.split_once(':').is_some_and(|(first, places)| {
        is_digits(first) && is_digits(fraction) && places.split(':').all(is_place)
    })
}

fn looks_like_syntax(text: &str) -> bool {
    text.starts_with(|first| " #,[]{}&*!|>'\"%@`".contains(first))
        || ["---", "...", "- ", "? "].iter().any(|start| text.starts_with(start))
        || matches!(text, "-" | "?")
        || text.ends_with([' ', ':'])
        || text.contains(": ")
        || text.contains(" #")
        || text.contains(is_break)
}
