//! JSON values and YAML documents.

use std::io::Read;

use kubewire::Format;
use kubewire::stream::Boundary;

use super::{Splitter, Value};
use crate::failure::{Failure, Result};

/// Files that `cat` has joined each keep theirs.
const BYTE_ORDER_MARK: &[u8] = b"\xef\xbb\xbf";

#[derive(Default)]
pub(super) struct Json {
    /// Whether the last value had a line of its own.
    has_lines: bool,
    /// The end of the first damage. From its start on, only a whole line can be a value.
    damage_end: Option<usize>,
    /// Whether the last line broke off where a nested object could start.
    is_open: bool,
}

fn is_blank(byte: u8) -> bool {
    byte == b' ' || byte == b'\t'
}

impl Splitter<'_> {
    /// Passes over blank lines and byte order marks, and counts the lines, unless nothing is left.
    pub(super) fn skip_blanks(&mut self) -> Option<usize> {
        let (first_line, source) = (self.source.place.line, &mut self.source);
        loop {
            let indent = source.span(0, is_blank);
            let len = match source.byte(indent)? {
                b'\n' | b'\r' | b' ' | b'\t' => source.line_len().min(indent + 2),
                // Only YAML gives meaning to the indentation of its first line.
                b'{' if indent > 0 => indent,
                _ if source.has(0, BYTE_ORDER_MARK) => BYTE_ORDER_MARK.len(),
                _ => return Some(source.place.line - first_line),
            };
            source.place.column -= usize::from(source.skip(len) == BYTE_ORDER_MARK);
        }
    }

    /// Takes a line, and those after it up to one at which `ends` holds.
    pub(super) fn cut_lines(
        &mut self,
        format: Format,
        ends: fn(&mut Self) -> bool,
    ) -> Result<Value> {
        let mut value = self.begin(format);
        self.take_lines(&mut value, ends).map(|()| value)
    }

    fn take_lines(&mut self, value: &mut Value, ends: fn(&mut Self) -> bool) -> Result {
        while let len @ 1.. = self.source.line_len() {
            self.take(value, len)?;
            if self.source.place.column == 1 && ends(self) {
                break;
            }
        }
        Ok(())
    }

    pub(super) fn yaml(&mut self) -> Result {
        while self.skip_blanks().is_some() {
            if self.starts_separator() {
                self.cut_lines(Format::Yaml, |_| true)?;
            } else {
                let document = self.cut_lines(Format::Yaml, Self::starts_document)?;
                let read = self.offer(&document)?;
                self.settle_text(read, &document)?;
            }
        }
        Ok(())
    }

    fn starts_separator(&mut self) -> bool {
        let len = self.source.line_len();
        let rest = self.source.peek(len)[..len].strip_prefix(b"---").map(<[u8]>::trim_ascii);
        matches!(rest, Some([] | [b'#', ..]))
    }

    fn starts_document(&mut self) -> bool {
        let at = if self.source.has(0, BYTE_ORDER_MARK) { BYTE_ORDER_MARK.len() } else { 0 };
        self.source.has(at, b"---")
            && self
                .source
                .byte(at + 3)
                .is_none_or(|byte| byte == b'#' || byte.is_ascii_whitespace())
    }

    /// Bad text may be a binary payload with a damaged start, in which lines are no boundary.
    fn settle_text(&mut self, read: Result, value: &Value) -> Result {
        let Err(failure) = read else { return self.settle(read) };
        let start = first_bytes(value)?;
        let controls = start.iter().filter(|byte| matches!(byte, 1..=8 | 0x0e..=0x1a)).count();
        let is_utf8 = str::from_utf8(&start).err().is_none_or(|error| error.valid_up_to() > 3);
        if controls < 2 && is_utf8 {
            self.settle(Err(failure))
        } else {
            self.stop(value.start, failure)
        }
    }

    /// Reads one value of JSON, or else all the rest as the YAML that it turns out to be.
    pub(super) fn json(&mut self) -> Result {
        let may_be_yaml = self.options.from.is_none() && self.json.damage_end.is_none();
        let is_first = self.source.place.index == 0 && self.source.has(0, b"{");
        let first_key = 1 + self.source.span(1, |byte| byte.is_ascii_whitespace());
        let has_bare_key =
            is_first && self.source.byte(first_key).is_some_and(|it| !b"\"}".contains(&it));
        if may_be_yaml && (has_bare_key || self.source.has(0, b"-") && self.starts_separator()) {
            return self.yaml();
        } else if self.source.has(0, b"#") {
            return self.cut_lines(Format::Json, |_| true).map(drop);
        } else if self.json.damage_end.is_some() || !self.source.has(0, b"{") {
            return self.json_line();
        }
        let (value, has_end) = self.cut_json()?;
        let damage = match self.offer(&value)? {
            Err(damage) if !has_end || matches!(damage, Failure::Malformed(_)) => damage,
            read => {
                self.json.has_lines = self.source.place.line == value.start.line + 1;
                return self.settle(read);
            }
        };
        let next = self.source.span(0, |byte| byte.is_ascii_whitespace());
        let ends_document = self.source.byte(next).is_none_or(|byte| b"-#.\xef".contains(&byte));
        if may_be_yaml && is_first && has_end && ends_document && is_flow_yaml(&value)? {
            self.source.unread(value.bytes.reader(), value.start);
            let document = self.cut_lines(Format::Yaml, Self::starts_document)?;
            let read = self.offer(&document)?;
            self.settle(if let Err(Failure::Malformed(_)) = read { Err(damage) } else { read })?;
            return self.yaml();
        }
        let damage = match may_be_yaml && is_first && has_end && ends_document {
            true => damage.reword(|words| format!("{words}; if this is YAML, use --from yaml")),
            false => damage,
        };
        let start = first_bytes(&value)?;
        let first_line = start.split(|&byte| byte == b'\n').next().unwrap_or_default();
        let is_indented =
            !self.json.has_lines && matches!(first_line.trim_ascii(), [.., b'{' | b'[']);
        if is_indented || first_line.trim_ascii() == b"{" {
            return self.stop(value.start, damage);
        }
        self.settle_text(Err(damage), &value)?;
        self.json.damage_end = Some(self.source.place.offset);
        // A line that was cut short runs into those after it.
        self.source.unread(
            value.bytes.reader(),
            kubewire::Place { index: self.source.place.index, ..value.start },
        );
        self.json.is_open = ends_open(&self.cut_lines(Format::Json, |_| true)?);
        Ok(())
    }

    /// Whether this is the end of a line of JSON Lines, as `tail -c` leaves it.
    pub(super) fn starts_inside_json_line(&mut self) -> bool {
        let len = self.source.line_len();
        self.source.peek(len)[..len].trim_ascii_end().ends_with(b"}")
            && self.source.has(len, b"{\"")
    }

    /// Takes an object and the rest of its line, and says whether its brackets close.
    fn cut_json(&mut self) -> Result<(Value, bool)> {
        let (mut value, mut boundary, mut last) =
            (self.begin_verbatim(Format::Json), Boundary::new(Format::Json), b'{');
        while let chunk @ [_, ..] = self.source.peek(1) {
            let chunk = &chunk[..chunk.len().min(4096)];
            let line = memchr::memchr(b'\n', chunk).map_or(chunk, |end| &chunk[..=end]);
            let (end, len) = (boundary.find(line)?, line.len());
            last = line.trim_ascii_end().last().copied().unwrap_or(last);
            self.take(&mut value, end.unwrap_or(len))?;
            if end.is_some() {
                // Anything else on the line shows that a stray bracket has ended the object early.
                let next = self.source.span(0, is_blank);
                if !self.source.has(next, b"{") && !self.source.has(next, BYTE_ORDER_MARK) {
                    self.take_lines(&mut value, |_| true)?;
                }
                return Ok((value, true));
            } else if self.source.place.column == 1
                && !b"[,:".contains(&last)
                && self.source.has(0, b"{")
            {
                break;
            }
        }
        Ok((value, false))
    }

    fn json_line(&mut self) -> Result {
        let has_brace = self.source.place.column == 1 && self.source.has(0, b"{");
        let line = self.cut_lines(Format::Json, |_| true)?;
        let is_nested = std::mem::replace(&mut self.json.is_open, has_brace && ends_open(&line))
            && self.source.byte(0).is_some_and(|next| b",]}".contains(&next));
        let is_object = has_brace && !is_nested;
        let is_reported = line.start.offset < *self.json.damage_end.get_or_insert(0);
        let cause =
            if is_nested { "this may go on from the line above" } else { "expected an object" };
        let stray =
            Failure::Input(format!("bad JSON: {cause} (line {}, column 1)", line.start.line));
        match line.bytes.buffer.trim_ascii() {
            b"{" => self.stop(line.start, Failure::input("indented JSON cannot follow a bad line")),
            _ if !has_brace && is_reported => Ok(()),
            _ if !is_object => self.settle_text(Err(stray), &line),
            _ => self.offer(&line).and_then(|read| self.settle_text(read, &line)),
        }
    }
}

fn first_bytes(value: &Value) -> Result<Vec<u8>> {
    let mut start = Vec::new();
    value.bytes.reader().take(1 << 20).read_to_end(&mut start).map_err(Failure::temporary_file)?;
    Ok(start)
}

fn ends_open(line: &Value) -> bool {
    matches!(line.bytes.buffer.trim_ascii_end(), [.., b':' | b'['] | [.., b'}', b','])
}

/// Whether it has a key without quotes, or is JSON but for trailing commas and comments. YAML
/// would read any other damage as plain text, and join the parts of a broken line with a space.
fn is_flow_yaml(value: &Value) -> Result<bool> {
    let mut json = value.bytes.whole()?.into_owned();
    let (mut is_in_string, mut is_escaped, mut last) = (false, false, 0);
    for at in 0..json.len() {
        let byte = json[at];
        is_in_string ^= byte == b'"' && !is_escaped;
        is_escaped = byte == b'\\' && !is_escaped;
        match (json[last], byte) {
            (_, b'\n') if is_in_string => return Ok(false),
            _ if is_in_string || byte.is_ascii_whitespace() => continue,
            (_, b'#') if json[at - 1].is_ascii_whitespace() => {
                json[at..].iter_mut().take_while(|it| **it != b'\n').for_each(|it| *it = b' ');
                continue;
            }
            (b',', b'}' | b']') => json[last] = b' ',
            (b'{' | b',', b'a'..=b'z') => {
                let len = json[at..].iter().take_while(|it| it.is_ascii_alphanumeric()).count();
                if json[at + len..].starts_with(b": ") {
                    return Ok(true);
                }
            }
            _ => {}
        }
        last = at;
    }
    Ok(serde_json::from_slice::<serde::de::IgnoredAny>(&json).is_ok())
}
