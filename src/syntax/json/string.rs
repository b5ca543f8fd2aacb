//! The scanner's steps for strings, and the undoing of their escapes.

use std::borrow::Cow;

use super::scan::Scanner;
use super::special::Special;
use crate::error::Result;
use crate::string::replace_bad_bytes;

struct EndOfPlainText;

impl Special for EndOfPlainText {
    const BYTES: &[(u8, u8)] = &[(b'"', 0), (b'\\', 0)];
}

/// How many bytes of a string's content are ASCII that stands for itself.
#[inline(always)]
fn plain_len(bytes: &[u8]) -> usize {
    EndOfPlainText::span(bytes)
}

impl<'a> Scanner<'a> {
    /// The text of a string. Lone surrogates become U+FFFD, as do bad bytes unless they are kept.
    #[inline(always)]
    pub(crate) fn string(&mut self) -> Result<Cow<'a, [u8]>> {
        match self.plain_string() {
            Ok(text) => Ok(Cow::Borrowed(text)),
            Err(start) => self.other_string(start),
        }
    }

    #[inline(never)]
    fn other_string(&mut self, start: usize) -> Result<Cow<'a, [u8]>> {
        let mut room = Vec::with_capacity(64);
        Ok(self.finish_text(start, &mut room)?.map_or(Cow::Owned(room), Cow::Borrowed))
    }

    /// Takes a string of up to 15 plain bytes, if one is next and `set` accepts it. That gets the
    /// 16 bytes after the quote, and the length.
    #[inline(always)]
    pub(crate) fn short_string(&mut self, set: impl FnOnce(&[u8; 16], usize) -> bool) -> bool {
        let start = self.position + 1;
        if let Some(block) = self.input.get(start..).and_then(<[u8]>::first_chunk)
            && let Some(len) = EndOfPlainText::find_in(block)
            && block.get(len) == Some(&b'"')
            && set(block, len)
        {
            self.position = start + len + 1;
            return true;
        }
        false
    }

    /// Takes a string, if `read` accepts all up to the next quote. It must accept only plain bytes.
    pub(crate) fn string_by<T>(&mut self, read: impl FnOnce(&[u8]) -> Option<T>) -> Option<T> {
        let rest = &self.input[self.position + 1..];
        let len = memchr::memchr(b'"', rest)?;
        read(&rest[..len]).inspect(|_| self.position += len + 2)
    }

    /// Takes a string that is ASCII without escapes. Of another it takes the start that is so, and
    /// gives where the content begins, for [`Scanner::finish_text`].
    #[inline(always)]
    pub(crate) fn plain_string(&mut self) -> Result<&'a [u8], usize> {
        let start = self.position + 1;
        let rest = &self.input[start..];
        let (text, after) = rest.split_at(plain_len(rest));
        let is_whole = after.first() == Some(&b'"');
        self.position = start + text.len() + usize::from(is_whole);
        if is_whole { Ok(text) } else { Err(start) }
    }

    /// Takes the rest of a string, and gives its text if the input has that as it is. Otherwise the
    /// text is appended to `room`.
    pub(crate) fn finish_text(
        &mut self,
        start: usize,
        room: &mut Vec<u8>,
    ) -> Result<Option<&'a [u8]>> {
        let (input, mut copied) = (self.input, start);
        let is_ascii = self.finish_string(|at| {
            // The second half of a surrogate pair has come with the first.
            if let Some(plain) = input.get(copied..at) {
                room.extend_from_slice(plain);
                copied = at + push_escaped(room, &input[at..]);
            }
        })?;
        let mut unchanged = Some(&input[copied..self.position - 1]);
        if copied > start {
            room.extend_from_slice(unchanged.take().unwrap_or_default());
        }
        if !is_ascii
            && !self.keeps_bad_bytes
            && let Cow::Owned(repaired) = replace_bad_bytes(unchanged.unwrap_or(room))
        {
            (*room, unchanged) = (repaired.into_bytes(), None);
        }
        Ok(unchanged)
    }

    /// What stands between a string's quotes.
    #[inline(always)]
    pub(crate) fn quoted(&mut self) -> Result<&'a [u8]> {
        self.plain_string().or_else(|start| {
            self.finish_string(drop)?;
            Ok(&self.input[start..self.position - 1])
        })
    }

    /// Says whether the rest of the string is ASCII. `on_escape` gets the place of each escape.
    #[inline(never)]
    fn finish_string(&mut self, mut on_escape: impl FnMut(usize)) -> Result<bool> {
        let mut is_ascii = true;
        loop {
            let at = self.position;
            let len = match self.input[at..] {
                [b'"', ..] => {
                    self.position += 1;
                    return Ok(is_ascii);
                }
                [0x80..=0xff, ref rest @ ..] => {
                    is_ascii = false;
                    1 + rest.iter().take_while(|byte| !byte.is_ascii()).count()
                }
                [b'\\', b'"' | b'\\' | b'/' | b'b' | b'f' | b'n' | b'r' | b't', ..] => 2,
                [b'\\', b'u', ref rest @ ..] => {
                    let digits = rest.iter().take(4).take_while(|b| b.is_ascii_hexdigit()).count();
                    if digits < 4 {
                        self.position += 2 + digits;
                        return Err(self.expected(r"four hex digits after `\u`"));
                    }
                    6
                }
                [b'\\', ..] => {
                    self.position += 1;
                    return Err(self.expected(r"a valid escape after `\`"));
                }
                _ => return Err(self.expected("`\"`, or an escape for this control character")),
            };
            if self.input[at] == b'\\' {
                on_escape(at);
            }
            self.position = at + len + plain_len(&self.input[at + len..]);
        }
    }
}

/// Appends the character of the checked escape that starts `json`, and gives the escape's length.
#[inline]
fn push_escaped(text: &mut Vec<u8>, json: &[u8]) -> usize {
    let (character, len) = escaped_char(json);
    match character {
        ..'\u{80}' => text.push(character as u8),
        _ => text.extend_from_slice(character.encode_utf8(&mut [0; 4]).as_bytes()),
    }
    len
}

/// The character of the escape at the start of `text`, and the length of that escape.
#[inline(always)]
fn escaped_char(text: &[u8]) -> (char, usize) {
    if let Some(first) = code_unit(text) {
        if let Some(character) = char::from_u32(first.into()) {
            return (character, 6);
        }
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

#[inline(always)]
fn code_unit(text: &[u8]) -> Option<u16> {
    let digits = text.strip_prefix(br"\u")?.first_chunk::<4>()?;
    digits
        .iter()
        .try_fold(0, |unit, &digit| Some(unit << 4 | char::from(digit).to_digit(16)? as u16))
}
