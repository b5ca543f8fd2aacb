//! Finding and undoing the escapes in JSON strings.

use std::borrow::Cow;

use crate::string::replace_bad_bytes;

const ONES: u64 = u64::from_ne_bytes([1; 8]);
const HIGH_BITS: u64 = ONES * 0x80;

/// A class of ASCII bytes to search for. Control and non-ASCII bytes always belong to it.
pub(super) trait Special {
    const BYTES: &[u8];

    #[inline(always)]
    fn contains(byte: u8) -> bool {
        Self::BYTES.iter().fold((byte as i8) < 0x20, |found, &special| found | (byte == special))
    }

    /// Sets the high bit of the first special byte. Later bytes may be marked wrongly.
    #[inline(always)]
    fn mark(word: u64) -> u64 {
        let control = word.wrapping_sub(ONES * 0x20) | word;
        let equal = |byte: u8| (word ^ (ONES * u64::from(byte))).wrapping_sub(ONES);
        Self::BYTES.iter().fold(control, |marks, &special| marks | equal(special)) & HIGH_BITS
    }

    /// How many bytes come before the first special one.
    #[inline(always)]
    fn span(bytes: &[u8]) -> usize {
        let mut len = 0;
        while let Some(word) = bytes[len..].first_chunk() {
            let marks = Self::mark(u64::from_le_bytes(*word));
            if marks != 0 {
                return len + marks.trailing_zeros() as usize / 8;
            }
            len += 8;
            if len == 64 {
                len += Self::span_of_blocks(&bytes[len..]);
            }
        }
        len + bytes[len..].iter().take_while(|&&byte| !Self::contains(byte)).count()
    }

    /// Passes over whole blocks of long text, in a way that compiles to vector instructions.
    #[inline(never)]
    fn span_of_blocks(bytes: &[u8]) -> usize {
        let is_plain = |block: &&[u8; 64]| {
            block.iter().fold(0, |found, &byte| found | u8::from(Self::contains(byte))) == 0
        };
        64 * bytes.as_chunks().0.iter().take_while(is_plain).count()
    }
}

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
    let mut rest = content;
    while let Some(backslash) = memchr::memchr(b'\\', rest) {
        text.extend_from_slice(&rest[..backslash]);
        let (character, len) = escaped_char(&rest[backslash..]);
        text.extend_from_slice(character.encode_utf8(&mut [0; 4]).as_bytes());
        rest = &rest[backslash + len..];
    }
    text.extend_from_slice(rest);
    Cow::Owned(text)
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
