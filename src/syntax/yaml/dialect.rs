//! Bridges the few places where libyaml-safer scans differently from Go's port of libyaml.
//!
//! Whether `\'` is an escape, or `!` starts a tag, is known only once the text is scanned. So
//! each such place gets a marker: a private-use character that the document does not hold. It
//! steers the scanner where the place is syntax, and is taken out again where it is content.
//!
//! A plain replacement would change the same bytes inside a block or single-quoted scalar, and any
//! fixed marker could be the user's own text. The only other way is a scanner of our own.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use super::fault::Fault;

const PRIVATE_USE: RangeInclusive<char> = '\u{f0000}'..='\u{10fffd}';

/// How a document was changed for the parser, so that values and offsets can be restored.
pub(super) struct Adaptation {
    /// Stands for nothing.
    filler: char,
    /// Stands for nothing, and takes the character before it away too.
    eraser: char,
    /// Offsets in the adapted and in the original text, just after each change.
    shifts: Vec<(usize, usize)>,
}

enum Change {
    Filler,
    BackslashAndEraser,
    Remove,
}

impl Adaptation {
    /// Returns the text to parse in place of `text`.
    pub(super) fn apply(text: &str) -> Result<(String, Self), Fault> {
        let (filler, eraser) = unused_characters(text)
            .ok_or_else(|| Fault::invalid("too many different private-use characters", 0))?;
        let mut shifts = Vec::new();
        // The parser drops one byte order mark, and refuses any other start with the byte 0xEF.
        let mut adapted = String::from('\u{feff}');
        let mark_length = adapted.len();
        let mut copied = 0;
        for (offset, change) in changes(text.as_bytes()) {
            adapted.push_str(text.get(copied..offset).unwrap_or_default());
            copied = offset;
            match change {
                Change::Filler => adapted.push(filler),
                Change::BackslashAndEraser => adapted.extend(['\\', eraser]),
                Change::Remove => copied += 1,
            }
            shifts.push((adapted.len() - mark_length, copied));
        }
        adapted.push_str(text.get(copied..).unwrap_or_default());
        // kubectl ends the last line too. Without that the parser panics in a block scalar.
        if !text.ends_with('\n') {
            adapted.push('\n');
        }
        Ok((adapted, Self { filler, eraser, shifts }))
    }

    pub(super) fn original_offset(&self, offset: usize) -> usize {
        let passed = self.shifts.partition_point(|&(adapted, _)| adapted <= offset);
        let (adapted, original) = self.shifts[..passed].last().unwrap_or(&(0, 0));
        original + (offset - adapted)
    }

    pub(super) fn original_value(&self, value: String) -> String {
        if self.shifts.is_empty() || value.is_ascii() {
            return value;
        }
        let mut original = String::with_capacity(value.len());
        for character in value.chars() {
            if character == self.eraser {
                original.pop();
            } else if character != self.filler {
                original.push(character);
            }
        }
        original
    }
}

fn unused_characters(text: &str) -> Option<(char, char)> {
    let escaped = memchr::memmem::find_iter(text.as_bytes(), "\\U")
        .filter_map(|at| char::from_u32(u32::from_str_radix(text.get(at + 2..at + 10)?, 16).ok()?));
    let written = memchr::memchr2_iter(0xf3, 0xf4, text.as_bytes());
    let written = written.filter_map(|at| text[at..].chars().next());
    let used: BTreeSet<char> = written.chain(escaped).collect();
    let mut unused = PRIVATE_USE.filter(|character| !used.contains(character));
    unused.next().zip(unused.next())
}

/// The changes that `text` needs, in order.
fn changes(text: &[u8]) -> impl Iterator<Item = (usize, Change)> {
    let mut escaped_offset = None;
    // Remembered so that a long run of `!` is walked once.
    let mut tag_end = 0;
    let may_change = |&offset: &usize| matches!(text[offset], b'\\' | b'!' | b':' | 0xef | b'\r');
    (0..text.len()).filter(may_change).filter_map(move |offset| {
        let next = offset + 1;
        match &text[offset..] {
            [b'\\', following, ..] if escaped_offset != Some(offset) => {
                escaped_offset = Some(next);
                // In double quotes Go takes `\'` and refuses `\/`; the parser does the opposite.
                match following {
                    b'\'' => Some((next, Change::BackslashAndEraser)),
                    b'/' => Some((next, Change::Filler)),
                    _ => None,
                }
            }
            // A comma right after a tag makes the parser panic. The filler makes it an error.
            [b'!', b'<', uri @ ..] => {
                let length = span(uri, |byte| is_tag_byte(byte) || b",[]".contains(&byte));
                uri[length..].starts_with(b">,").then_some((next, Change::Filler))
            }
            [b'!', rest @ ..] => {
                if tag_end <= offset {
                    tag_end = next + span(rest, is_tag_byte);
                }
                (text.get(tag_end) == Some(&b',')).then_some((next, Change::Filler))
            }
            // For Go the colon in `[host:, x]` is part of the word.
            [b':', b',' | b']' | b'}', ..] if ends_in_word(&text[..offset]) => {
                Some((next, Change::Filler))
            }
            // For Go a byte order mark at the start of a later line is text.
            [0xef, 0xbb, 0xbf, ..] if ends_line(&text[..offset]) => Some((offset, Change::Filler)),
            // kubectl takes one CR off each line, so this is one line end and not two.
            [b'\r', b'\r', b'\n', ..] => Some((offset, Change::Remove)),
            _ => None,
        }
    })
}

fn span(text: &[u8], belongs: impl Fn(u8) -> bool) -> usize {
    text.iter().take_while(|&&byte| belongs(byte)).count()
}

fn is_tag_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || b"-_;/?:@&=+$.%!~*'()".contains(&byte)
}

/// Whether a colon after `text` is within a word, and not the colon of a key.
fn ends_in_word(text: &[u8]) -> bool {
    let last = text.iter().rfind(|&&byte| byte != b':');
    last.is_some_and(|byte| !byte.is_ascii_whitespace() && !b"\"'[]{},?".contains(byte))
}

fn ends_line(text: &[u8]) -> bool {
    without_line_break(text).is_some()
}

/// `text` without the line break at its end. YAML 1.1 has five.
pub(super) fn without_line_break(text: &[u8]) -> Option<&[u8]> {
    let breaks = ["\n", "\r", "\u{85}", "\u{2028}", "\u{2029}"];
    breaks.iter().find_map(|end| text.strip_suffix(end.as_bytes()))
}
