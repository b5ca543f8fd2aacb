//! Go's spelling of JSON.

use std::fmt::LowerExp;
use std::io::Write;
use std::str::FromStr;

use super::field_set::field_set_len;
use super::scan::{GO_DEPTH_LIMIT, Scanner};
use super::special::Special;
use crate::Str;
use crate::error::{Error, Result};
use crate::string::replace_bad_bytes;

/// Go also escapes what HTML gives a meaning to.
pub(super) struct NeedsEscape;

impl Special for NeedsEscape {
    const BYTES: &[(u8, u8)] = &[(b'&', b'&' ^ b'"'), (b'>', b'>' ^ b'<'), (b'\\', 0)];
}

/// Writes a string with its quotes. Each byte that is not UTF-8 becomes U+FFFD.
pub(crate) fn write_string(out: &mut Vec<u8>, text: &[u8]) {
    out.push(b'"');
    write_content(out, text);
    out.push(b'"');
}

/// [`write_string`], but bytes that are not UTF-8 stay as they are.
#[cfg(feature = "cbor")]
pub(crate) fn write_string_of_bytes(out: &mut Vec<u8>, text: &[u8]) {
    if crate::string::is_ascii(text) {
        return write_string(out, text);
    }
    out.push(b'"');
    for chunk in text.utf8_chunks() {
        write_content(out, chunk.valid().as_bytes());
        out.extend_from_slice(chunk.invalid());
    }
    out.push(b'"');
}

/// Writes text that starts with a special byte.
#[inline(never)]
fn write_from_special(out: &mut Vec<u8>, mut text: &[u8]) {
    while !text.is_empty() {
        text = &text[write_special(out, text)..];
        text = write_plain(out, text);
    }
}

/// Writes the start of `text` that stands for itself, and gives the rest.
#[inline(always)]
fn write_plain<'t>(out: &mut Vec<u8>, text: &'t [u8]) -> &'t [u8] {
    let (plain, rest) = text.split_at(NeedsEscape::span(text));
    out.extend_from_slice(plain);
    rest
}

#[inline(always)]
fn write_content(out: &mut Vec<u8>, text: &[u8]) {
    let rest = write_plain(out, text);
    if !rest.is_empty() {
        write_from_special(out, rest);
    }
}

/// [`write_string`], with a short way for inline text.
#[inline]
pub(crate) fn write_str(out: &mut Vec<u8>, text: &Str) {
    if let Some((word, len)) = text.as_word() {
        // The zeros after the text are special, so the first such byte is at its end or before.
        if NeedsEscape::find_in(&word.to_le_bytes()) == Some(len) {
            let (mut quoted, end) = ([b'"'; 17], out.len() + len + 2);
            quoted[1..].copy_from_slice(&word.to_le_bytes());
            out.extend_from_slice(&quoted);
            out[end - 1] = b'"';
            return out.truncate(end);
        }
    }
    write_string(out, text.wire_bytes());
}

/// Writes one or more special characters from the start of `text`, and gives their length.
fn write_special(out: &mut Vec<u8>, text: &[u8]) -> usize {
    let short = match text[0] {
        byte @ (b'"' | b'\\') => byte,
        0x08 => b'b',
        0x0c => b'f',
        b'\n' => b'n',
        b'\r' => b'r',
        b'\t' => b't',
        byte @ ..0x80 => {
            write_escape(out, byte.into());
            return 1;
        }
        _ => return write_non_ascii(out, text),
    };
    out.extend_from_slice(&[b'\\', short]);
    1
}

fn write_non_ascii(out: &mut Vec<u8>, text: &[u8]) -> usize {
    if let [0xe2, 0x80, last @ (0xa8 | 0xa9), ..] = text {
        write_escape(out, 0x2028 + u16::from(last & 1));
        return 3;
    }
    // It stops where one of those two separators could start.
    let len = 1 + text[1..].iter().take_while(|&&byte| byte >= 0x80 && byte != 0xe2).count();
    out.extend_from_slice(replace_bad_bytes(&text[..len]).as_bytes());
    len
}

fn write_escape(out: &mut Vec<u8>, unit: u16) {
    let digit = |shift: u16| b"0123456789abcdef"[usize::from(unit >> shift & 0xf)];
    out.extend_from_slice(&[b'\\', b'u', digit(12), digit(8), digit(4), digit(0)]);
}

#[inline]
pub(crate) fn write_int(out: &mut Vec<u8>, value: i64) {
    match value {
        0..10 => out.push(b'0' + value as u8),
        _ => out.extend_from_slice(itoa::Buffer::new().format(value).as_bytes()),
    }
}

/// Writes a finite number in the shortest form that reads back, with an exponent only at the
/// extremes.
pub(crate) fn write_float(out: &mut Vec<u8>, value: f64) {
    let scientific = shortest_scientific(value.abs());
    let (mantissa, exponent) = scientific.split_once('e').unwrap_or((&scientific, "0"));
    let (digits, exponent) = (mantissa.replace('.', ""), exponent.parse().unwrap_or(0_isize));
    let sign = if value.is_sign_negative() { "-" } else { "" };
    let width = exponent.unsigned_abs() + 1;
    let _cannot_fail = match exponent {
        ..-6 | 21.. => write!(out, "{sign}{mantissa}e{exponent:+}"),
        ..0 => write!(out, "{sign}0.{}{digits}", "0".repeat(width - 2)),
        _ if digits.len() <= width => write!(out, "{sign}{digits:0<width$}"),
        _ => write!(out, "{sign}{}.{}", &digits[..width], &digits[width..]),
    };
}

/// The fewest digits that read back as `value`, as `1.5e-7`.
pub(crate) fn shortest_scientific<F: Copy + FromStr + LowerExp + PartialEq>(value: F) -> String {
    let shortest = format!("{value:e}");
    // Of two spellings that are equally near, Rust's shortest form takes the upper and Go the even.
    let digits = shortest.bytes().take_while(|&byte| byte != b'e').filter(u8::is_ascii_digit);
    let decimals = digits.count().saturating_sub(1);
    let rounded = format!("{value:.decimals$e}");
    if rounded.parse().ok() == Some(value) { rounded } else { shortest }
}

/// Checks that `json` is one value, and writes it as [`write_compact`] does.
pub(crate) fn write_checked(out: &mut Vec<u8>, json: &[u8]) -> Result<()> {
    let is_as_go_writes_it = match json {
        [b'"', text @ .., b'"'] => NeedsEscape::span(text) == text.len(),
        _ => field_set_len(json, GO_DEPTH_LIMIT) == Some(json.len()),
    };
    if is_as_go_writes_it {
        out.extend_from_slice(json);
        return Ok(());
    }
    let mut scanner = Scanner::new(json);
    scanner.any_value()?;
    scanner.end()?;
    let may_need_escape = |byte: u8| (byte | 2 == b'>') | (byte == b'&') | (byte == 0xe2);
    let found = json.iter().fold(0, |found, &byte| found | u8::from(may_need_escape(byte)));
    if scanner.saw_whitespace() || found != 0 {
        write_compact(out, json);
    } else {
        out.extend_from_slice(json);
    }
    Ok(())
}

/// Writes valid JSON without its whitespace, with Go's escapes for HTML, and otherwise as it is.
pub(crate) fn write_compact(out: &mut Vec<u8>, mut json: &[u8]) {
    let mut in_string = false;
    while let [byte, rest @ ..] = json {
        json = rest;
        match (*byte, rest) {
            (b'\\', [escaped, rest @ ..]) => {
                out.extend_from_slice(&[b'\\', *escaped]);
                json = rest;
            }
            (0xe2, [0x80, last @ (0xa8 | 0xa9), rest @ ..]) => {
                write_escape(out, 0x2028 + u16::from(last & 1));
                json = rest;
            }
            (b'<' | b'>' | b'&', _) => write_escape(out, (*byte).into()),
            (b' ' | b'\n' | b'\r' | b'\t', _) if !in_string => {}
            (byte, _) => {
                in_string ^= byte == b'"';
                out.push(byte);
            }
        }
    }
}

/// Writes a member of an object after a comma. `value` must be valid JSON.
pub(crate) fn write_member(out: &mut Vec<u8>, name: &[u8], value: &[u8]) {
    out.push(b',');
    write_string(out, name);
    out.push(b':');
    write_compact(out, value);
}

/// Writes valid compact JSON indented by two spaces, as if it stood `depth` levels deep.
pub(crate) fn write_indented(out: &mut Vec<u8>, mut json: &[u8], mut depth: usize) {
    let new_line = |out: &mut Vec<u8>, depth: usize| {
        out.push(b'\n');
        out.resize(out.len() + 2 * depth, b' ');
    };
    while !json.is_empty() {
        let len = match json {
            [b'"', ..] => Scanner::new(json).quoted().map_or(json.len(), |text| text.len() + 2),
            [b'{', b'}', ..] | [b'[', b']', ..] => 2,
            _ => 1,
        };
        let token;
        (token, json) = json.split_at(len);
        if let b"}" | b"]" = token {
            depth = depth.saturating_sub(1);
            new_line(out, depth);
        }
        out.extend_from_slice(token);
        match token {
            b"{" | b"[" => {
                depth += 1;
                new_line(out, depth);
            }
            b"," => new_line(out, depth),
            b":" => out.push(b' '),
            _ => {}
        }
    }
}

#[cold]
pub(crate) fn not_finite(value: f64) -> Error {
    Error::invalid_value(format_args!("JSON has no number {value}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_that_is_not_ascii_is_written_and_read_back() {
        for (text, json) in [
            ("é€日\u{2028}€\u{2029}\u{2027}<😀".as_bytes(), "é€日\\u2028€\\u2029\u{2027}\\u003c😀"),
            (
                b"\xc3\xa9\xff\xe2\x80\xe2\x80\xa8\xf0\x9f\n",
                "é\u{fffd}\u{fffd}\u{fffd}\\u2028\u{fffd}\u{fffd}\\n",
            ),
        ] {
            let mut out = Vec::new();
            write_string(&mut out, text);
            assert_eq!(str::from_utf8(&out).unwrap(), format!("\"{json}\""));
            assert_eq!(*Scanner::new(&out).string().unwrap(), *replace_bad_bytes(text).as_bytes());
        }
    }
}
