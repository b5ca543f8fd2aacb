//! Respells JSON for readers that take some characters for more than text.

use std::fmt::Write;

use crate::string::replace_bad_bytes;

/// The same JSON value, in a spelling that neither a terminal nor a YAML parser takes amiss.
pub(crate) fn printable(json: &[u8]) -> String {
    let json = replace_bad_bytes(json);
    let (mut out, mut rest) = (String::with_capacity(json.len()), &*json);
    while let Some(start) = rest.find(|it| it == '\\' || needs_escape(it)) {
        out.push_str(&rest[..start]);
        rest = &rest[start..];
        let taken = if let Some((character, len)) = surrogates(rest) {
            out.push(character);
            len
        } else if rest.starts_with(r"\\") {
            out.push_str(r"\\");
            2
        } else if rest.starts_with('\\') {
            out.push('\\');
            1
        } else {
            let character = rest.chars().next().expect("one has just been found");
            let _never_fails = write!(out, r"\u{:04x}", u32::from(character));
            character.len_utf8()
        };
        rest = &rest[taken..];
    }
    out + rest
}

/// YAML refuses these, or takes them for line breaks and folds the spaces around them.
fn needs_escape(character: char) -> bool {
    character.is_control() && !character.is_ascii_whitespace()
        || matches!(character, '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

/// The character and the length of escaped surrogates, which YAML refuses, at the start of `text`.
fn surrogates(text: &str) -> Option<(char, usize)> {
    let unit = |at: usize| u16::from_str_radix(text.get(at..at + 6)?.strip_prefix(r"\u")?, 16).ok();
    let first = unit(0).filter(|unit| (0xd800..0xe000).contains(unit))?;
    Some(match char::decode_utf16([first, unit(6).unwrap_or(0)]).next()? {
        Ok(character) => (character, 12),
        Err(_) => (char::REPLACEMENT_CHARACTER, 6),
    })
}
