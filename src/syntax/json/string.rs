//! Finding and undoing the escapes in JSON strings.

use std::borrow::Cow;

use super::special::Special;
use crate::string::replace_bad_bytes;

struct EndOfPlainText;

impl Special for EndOfPlainText {
    const BYTES: &[u8] = b"\"\\";
}

/// How many bytes of a string's content are ASCII that stands for itself.
#[inline(always)]
pub(super) fn plain_len(bytes: &[u8]) -> usize {
    EndOfPlainText::span(bytes)
}

/// The UTF-8 text of a string's content, whose escapes the scanner has checked.
pub(super) fn unescape(content: &[u8]) -> Cow<'_, [u8]> {
    match replace_bad_bytes(content) {
        Cow::Borrowed(_) => unescape_bytes(content),
        Cow::Owned(repaired) => Cow::Owned(unescape_bytes(repaired.as_bytes()).into_owned()),
    }
}

/// [`unescape`], but bytes that are not UTF-8 stay as they are.
pub(super) fn unescape_bytes(content: &[u8]) -> Cow<'_, [u8]> {
    if !content.contains(&b'\\') {
        return Cow::Borrowed(content);
    }
    let mut text = Vec::with_capacity(content.len());
    append_unescaped(&mut text, content);
    Cow::Owned(text)
}

/// Appends what [`unescape_bytes`] gives.
pub(crate) fn append_unescaped(text: &mut Vec<u8>, mut content: &[u8]) {
    while let Some(backslash) = memchr::memchr(b'\\', content) {
        text.extend_from_slice(&content[..backslash]);
        let (character, len) = escaped_char(&content[backslash..]);
        match character {
            ..'\u{80}' => text.push(character as u8),
            _ => text.extend_from_slice(character.encode_utf8(&mut [0; 4]).as_bytes()),
        }
        content = &content[backslash + len..];
    }
    text.extend_from_slice(content);
}

/// The character of the escape at the start of `text`, and the length of that escape.
fn escaped_char(text: &[u8]) -> (char, usize) {
    if let Some(first) = code_unit(text) {
        let units = std::iter::once(first).chain(code_unit(&text[6..]));
        let character = char::decode_utf16(units).next().and_then(Result::ok);
        let character = character.unwrap_or(char::REPLACEMENT_CHARACTER);
        return (character, 6 * character.len_utf16());
    }
    let character = match text[1] {
        b'b' => '\x08',
        b'f' => '\x0c',
        b'n' => '\n',
        b'r' => '\r',
        b't' => '\t',
        itself => itself.into(),
    };
    (character, 2)
}

fn code_unit(text: &[u8]) -> Option<u16> {
    let digits = text.strip_prefix(br"\u")?.first_chunk::<4>()?;
    digits
        .iter()
        .try_fold(0, |unit, &digit| Some(unit << 4 | char::from(digit).to_digit(16)? as u16))
}
