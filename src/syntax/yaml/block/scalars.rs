//! Keys and scalars in block style.

use std::borrow::Cow;
use std::iter::repeat_n;

use super::Block;
use crate::syntax::json::text::write_string;
use crate::syntax::yaml::scalar::Scalar;
use crate::syntax::yaml::tree::write_scalar;

/// The parser looks 1024 characters ahead for a key's colon.
const LONGEST_KEY: usize = 1000;

impl<'a> Block<'a> {
    /// Takes a key and its colon.
    pub(super) fn key(&mut self) -> Option<Cow<'a, str>> {
        let start = self.at;
        let key = match self.rest() {
            [b'"' | b'\'', ..] => self.quoted(usize::MAX)?.into(),
            _ => match self.plain_start()? {
                "<<" => return None,
                text => match Scalar::from_plain(text) {
                    Some(other) => String::from_utf8(other.to_key()?.to_vec()).ok()?.into(),
                    None => text.into(),
                },
            },
        };
        let has_colon = matches!(self.rest(), [b':', b' ' | b'\n', ..]);
        self.at += 1;
        (has_colon && self.at - start < LONGEST_KEY).then_some(key)
    }

    /// Writes a scalar or an empty collection, and goes to the next token.
    pub(super) fn scalar(&mut self, parent: usize) -> Option<()> {
        self.nodes += 1;
        match self.rest() {
            rest @ ([b'{', b'}', ..] | [b'[', b']', ..]) if self.levels_left > 0 => {
                self.out.extend_from_slice(&rest[..2]);
                self.at += 2;
            }
            [b'"' | b'\'', ..] => {
                let text = self.quoted(parent)?;
                write_string(&mut self.out, text.as_bytes());
            }
            [b'|', ..] => {
                let text = self.literal(parent)?;
                write_string(&mut self.out, text.as_bytes());
                return self.next_line();
            }
            _ => {
                let text = self.plain(parent)?;
                match Scalar::from_plain(&text) {
                    Some(other) => write_scalar(&mut self.out, &other, 0).ok()?,
                    None => write_string(&mut self.out, text.as_bytes()),
                }
            }
        }
        self.end_line()
    }

    fn plain_start(&mut self) -> Option<&'a str> {
        match self.rest() {
            [b'-' | b'?' | b':', b' ' | b'\n', ..] => None,
            [b',' | b'[' | b']' | b'{' | b'}' | b'#' | b'&' | b'*' | b'!' | b'|' | b'>', ..] => {
                None
            }
            [b'\'' | b'"' | b'%' | b'@' | b'`', ..] => None,
            _ => self.plain_line(),
        }
    }

    /// Takes text up to the end of the line, a comment or a key's colon.
    fn plain_line(&mut self) -> Option<&'a str> {
        let rest = self.rest();
        let len = memchr::memchr3_iter(b'\n', b':', b'#', rest).find(|&at| match rest[at] {
            b':' => matches!(rest[at + 1], b' ' | b'\n'),
            b'#' => rest[..at].ends_with(b" "),
            _ => true,
        })?;
        self.at += len;
        Some(self.text[self.at - len..self.at].trim_ascii_end())
    }

    fn plain(&mut self, parent: usize) -> Option<Cow<'a, str>> {
        let mut text = Cow::from(self.plain_start()?);
        while self.rest().starts_with(b"\n") {
            let end = self.at;
            let (blank_lines, column) = self.skip_breaks();
            if column <= parent || self.rest().starts_with(b"#") {
                self.at = end;
                break;
            }
            fold(text.to_mut(), blank_lines);
            text.to_mut().push_str(self.plain_line()?);
        }
        Some(text)
    }

    /// Goes from a line feed to the next text. Gives the blank lines between, and its column.
    fn skip_breaks(&mut self) -> (usize, usize) {
        let mut blank_lines = 0;
        loop {
            self.at += 1;
            let column = self.skip_spaces();
            if !self.rest().starts_with(b"\n") {
                return (blank_lines, column);
            }
            blank_lines += 1;
        }
    }

    /// Further lines must be indented more than `parent`.
    fn quoted(&mut self, parent: usize) -> Option<String> {
        let (quote, mut text) = (self.rest()[0], String::new());
        let escape = if quote == b'"' { b'\\' } else { quote };
        self.at += 1;
        loop {
            let len = memchr::memchr3(quote, escape, b'\n', self.rest())?;
            let part = &self.text[self.at..][..len];
            self.at += len;
            text.push_str(if self.rest()[0] == b'\n' { part.trim_ascii_end() } else { part });
            match self.rest() {
                rest @ ([b'\n', ..] | [b'\\', b'\n', ..]) => {
                    self.at += usize::from(rest[0] == b'\\');
                    let (blank_lines, column) = self.skip_breaks();
                    (column > parent).then_some(())?;
                    if rest[0] == b'\n' || blank_lines > 0 {
                        fold(&mut text, blank_lines);
                    }
                }
                [b'\\', letter, ..] => text.push(self.escape(*letter)?),
                [b'\'', b'\'', ..] => {
                    text.push('\'');
                    self.at += 2;
                }
                _ => {
                    self.at += 1;
                    return Some(text);
                }
            }
        }
    }

    fn escape(&mut self, letter: u8) -> Option<char> {
        self.at += 2;
        let len = match letter {
            b'"' | b'\\' | b' ' => return Some(letter.into()),
            b'n' => return Some('\n'),
            b'r' => return Some('\r'),
            b't' => return Some('\t'),
            b'x' => 2,
            b'u' => 4,
            b'U' => 8,
            _ => return None,
        };
        let digits = self.text.get(self.at..self.at + len).filter(|it| !it.starts_with('+'))?;
        self.at += len;
        char::from_u32(u32::from_str_radix(digits, 16).ok()?)
    }

    /// Takes `|` and its lines, and stops at the start of the next.
    fn literal(&mut self, parent: usize) -> Option<String> {
        let (indent, rest) = match &self.rest()[1..] {
            [digit @ b'1'..=b'9', rest @ ..] => (Some(parent + usize::from(digit - b'0')), rest),
            rest => (None, rest),
        };
        let ([chomping @ b'\n', ..] | [chomping @ (b'-' | b'+'), b'\n', ..]) = rest else {
            return None;
        };
        self.skip_line()?;
        let first_line = self.rest().split(|&byte| byte == b'\n').find(|it| !it.is_empty())?;
        let indent = indent.or(first_line.iter().position(|&byte| byte != b' '));
        let (indent, mut text) = (indent.filter(|&it| it > parent)?, String::new());
        while let Some(len) = memchr::memchr(b'\n', self.rest()) {
            let line = &self.text[self.at..][..=len];
            let spaces = line.bytes().take(indent).take_while(|&byte| byte == b' ').count();
            if spaces < indent && spaces < len {
                break;
            }
            text.push_str(&line[spaces..]);
            self.at += line.len();
        }
        let len = Some(text.trim_end_matches('\n').len()).filter(|&len| len > 0)?;
        if *chomping != b'+' {
            text.truncate(len + usize::from(*chomping != b'-'));
        }
        Some(text)
    }
}

fn fold(text: &mut String, blank_lines: usize) {
    text.extend(repeat_n(if blank_lines == 0 { ' ' } else { '\n' }, blank_lines.max(1)));
}
