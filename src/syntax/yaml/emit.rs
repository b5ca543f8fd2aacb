//! Writes JSON as the YAML that kubectl and the apiserver write.
//!
//! No emitter crate gives Go's bytes: they differ in what they escape and how they end a document.

use super::from_json::{key_of, parse, text};
use super::number::{self, Number};
use super::quoting::{Style, is_break, is_printable, style_of, style_of_key};
use super::scalar::Scalar;
use super::tree::Value;
use crate::Error;

const INDENT: usize = 2;
/// Text is folded at the first space past this column.
const FOLD_COLUMN: usize = 80;
/// A longer key, in bytes, goes on a line of its own after `?`.
const MAX_INLINE_KEY: usize = 128;

/// Appends `json` to `out` as one YAML document. On an error, appends nothing.
pub(crate) fn from_json(json: &[u8], out: &mut Vec<u8>) -> Result<(), Error> {
    let values = parse(json)?;
    Emitter::new(out).write_tree(&values, 0);
    Ok(())
}

/// Appends `json` as one item of a sequence under a top-level key, such as a list's `items:`.
pub(crate) fn item_from_json(json: &[u8], out: &mut Vec<u8>) -> Result<(), Error> {
    let values = parse(json)?;
    let mut emitter = Emitter::new(out);
    emitter.write_indicator('-', 0);
    emitter.write_tree(&values, INDENT);
    Ok(())
}

struct Emitter<'a> {
    out: &'a mut Vec<u8>,
    /// In characters.
    column: usize,
    /// Whether the line holds more than indentation and the indicators `-`, `?` and `:`.
    has_content: bool,
}

impl<'a> Emitter<'a> {
    fn new(out: &'a mut Vec<u8>) -> Self {
        Self { out, column: 0, has_content: false }
    }

    fn write_tree(&mut self, values: &[Value], root_indent: usize) {
        // Each unfinished value, its indentation, and the number of its children that are written.
        let mut open = vec![(0, root_indent, 0)];
        while let Some((index, indent, written)) = open.pop() {
            let Some(value) = values.get(index) else {
                break;
            };
            if let Some((child, child_indent)) = self.advance(values, value, indent, written) {
                open.extend([(index, indent, written + 1), (child, child_indent, 0)]);
            }
        }
        self.start_line(0);
    }

    /// Writes `value` up to its next child, and returns that child with its indentation.
    fn advance(
        &mut self,
        values: &[Value],
        value: &Value,
        indent: usize,
        written: usize,
    ) -> Option<(usize, usize)> {
        match value {
            Value::Scalar(scalar) => self.write_scalar(scalar, indent),
            Value::Sequence(items) if items.is_empty() => self.write_word("[]"),
            Value::Mapping(members) if members.is_empty() => self.write_word("{}"),
            Value::Sequence(items) => {
                let item = items.get(written)?.value;
                self.write_indicator('-', indent);
                return Some((item, indent + INDENT));
            }
            Value::Mapping(members) => {
                let member = members.get(written)?;
                let child = member.link.value;
                self.write_key(key_of(member), indent);
                // The dashes of a sequence stand right below its key.
                let is_flush = self.has_content && matches!(values[child], Value::Sequence(_));
                return Some((child, if is_flush { indent } else { indent + INDENT }));
            }
        }
        None
    }

    fn write_key(&mut self, key: &str, indent: usize) {
        if key.len() > MAX_INLINE_KEY || key.contains(is_break) {
            self.write_indicator('?', indent);
            self.write_text(key, style_of_key(key), Some(indent + INDENT));
            self.write_indicator(':', indent);
        } else {
            self.start_line(indent);
            self.write_text(key, style_of_key(key), None);
            self.put(':');
        }
    }

    fn write_scalar(&mut self, scalar: &Scalar, indent: usize) {
        match scalar {
            Scalar::Null => self.write_word("null"),
            Scalar::Bool(value) => self.write_word(if *value { "true" } else { "false" }),
            Scalar::Number(Number::Float(value)) => self.write_word(&number::spell_float(*value)),
            Scalar::Number(Number::Signed(it)) => self.write_word(itoa::Buffer::new().format(*it)),
            Scalar::Number(Number::Unsigned(it)) => self.write_word(&it.to_string()),
            Scalar::Text(bytes) => {
                let text = text(bytes);
                self.write_text(text, style_of(text), Some(indent.max(INDENT)));
            }
        }
    }

    /// `indent` is that of any further lines; without one, the text is not folded.
    fn write_text(&mut self, text: &str, style: Style, indent: Option<usize>) {
        if indent.is_some() {
            self.separate();
        }
        match style {
            Style::Plain => self.write_folded(text, indent),
            Style::SingleQuoted => {
                self.put('\'');
                self.write_folded(&text.replace('\'', "''"), indent);
                self.put('\'');
            }
            Style::DoubleQuoted => self.write_double_quoted(text, indent),
            Style::Literal => self.write_block(text, indent.unwrap_or(INDENT)),
        }
    }

    fn write_folded(&mut self, text: &str, indent: Option<usize>) {
        if !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_graphic()) {
            self.out.extend_from_slice(text.as_bytes());
            (self.column, self.has_content) = (self.column + text.len(), true);
            return;
        }
        for (offset, character) in text.char_indices() {
            match indent {
                Some(indent) if self.folds_at(text, offset) && !is_space(text, offset + 1) => {
                    self.start_line(indent);
                }
                Some(indent) if self.column == 0 && offset > 0 && !is_break(character) => {
                    self.start_line(indent);
                    self.put(character);
                }
                _ => self.put(character),
            }
        }
    }

    fn write_double_quoted(&mut self, text: &str, indent: Option<usize>) {
        // An accident of Go's: it tests the first character where it means the current one.
        let escapes_all = text.starts_with('\u{feff}');
        self.put('"');
        for (offset, character) in text.char_indices() {
            if escapes_all
                || !is_printable(character)
                || is_break(character)
                || matches!(character, '"' | '\\')
            {
                self.write_escape(character);
            } else if let Some(indent) = indent.filter(|_| self.folds_at(text, offset)) {
                self.start_line(indent);
                if is_space(text, offset + 1) {
                    self.put('\\');
                }
            } else {
                self.put(character);
            }
        }
        self.put('"');
    }

    /// Whether a line break takes the place of the character at `offset`.
    fn folds_at(&self, text: &str, offset: usize) -> bool {
        self.column > FOLD_COLUMN
            && is_space(text, offset)
            && (1..text.len() - 1).contains(&offset)
            && !is_space(text, offset - 1)
    }

    fn write_escape(&mut self, character: char) {
        self.put('\\');
        let letter = match character {
            '\0' => '0',
            '\u{7}' => 'a',
            '\u{8}' => 'b',
            '\t' => 't',
            '\n' => 'n',
            '\u{b}' => 'v',
            '\u{c}' => 'f',
            '\r' => 'r',
            '\u{1b}' => 'e',
            '"' | '\\' => character,
            '\u{85}' => 'N',
            '\u{a0}' => '_',
            '\u{2028}' => 'L',
            '\u{2029}' => 'P',
            _ => {
                return self.put_all(&match u32::from(character) {
                    code @ ..=0xff => format!("x{code:02X}"),
                    code @ ..=0xffff => format!("u{code:04X}"),
                    code => format!("U{code:08X}"),
                });
            }
        };
        self.put(letter);
    }

    fn write_block(&mut self, text: &str, indent: usize) {
        self.put('|');
        if text.starts_with(|first| first == ' ' || is_break(first)) {
            self.put_all(&INDENT.to_string());
        }
        match text.strip_suffix(is_break) {
            None => self.put('-'),
            Some(rest) if rest.is_empty() || rest.ends_with(is_break) => self.put('+'),
            Some(_) => {}
        }
        self.put('\n');
        for character in text.chars() {
            if self.column == 0 && !is_break(character) {
                self.start_line(indent);
            }
            self.put(character);
        }
    }

    fn write_indicator(&mut self, indicator: char, indent: usize) {
        self.start_line(indent);
        self.put(indicator);
        self.has_content = false;
    }

    fn write_word(&mut self, word: &str) {
        self.separate();
        self.put_all(word);
    }

    fn separate(&mut self) {
        if self.column > 0 {
            self.put(' ');
        }
    }

    /// Moves to column `indent`, on a new line unless this one has no content yet.
    fn start_line(&mut self, indent: usize) {
        if self.has_content || self.column > indent {
            self.put('\n');
        }
        self.out.resize(self.out.len() + indent - self.column, b' ');
        self.column = indent;
    }

    fn put_all(&mut self, text: &str) {
        text.chars().for_each(|character| self.put(character));
    }

    fn put(&mut self, character: char) {
        if character.is_ascii() {
            self.out.push(character as u8);
        } else {
            self.out.extend(character.encode_utf8(&mut [0; 4]).bytes());
        }
        self.has_content = !is_break(character);
        self.column = if self.has_content { self.column + 1 } else { 0 };
    }
}

fn is_space(text: &str, offset: usize) -> bool {
    text.as_bytes().get(offset) == Some(&b' ')
}
