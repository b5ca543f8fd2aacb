//! The events of one document, from libyaml-safer, as Go's parser would give them.

use std::io::{BufReader, Cursor};

use libyaml_safer::{EventData, MappingStyle, ScalarStyle, SequenceStyle};

use super::dialect::Adaptation;
use super::fault::Fault;
use crate::ErrorKind;

/// The parser widens all that it is handed to four bytes a character, so hand it little.
const READ_SIZE: usize = 4096;

pub(super) enum Event {
    Scalar { anchor: Option<String>, tag: Option<String>, text: String, is_plain: bool },
    Alias(String),
    Start { anchor: Option<String>, is_mapping: bool },
    End,
}

pub(super) struct Parser {
    inner: libyaml_safer::Parser<BufReader<Cursor<String>>>,
    adaptation: Adaptation,
    /// The parser does not count the byte order mark that it drops.
    mark_len: usize,
    length: usize,
    /// How many `[` and `{` are open.
    flow_depth: usize,
    /// Where reading stopped, once it has.
    pub(super) end: usize,
}

impl Parser {
    pub(super) fn new(document: &[u8]) -> Result<Self, Fault> {
        let text = std::str::from_utf8(document)
            .map_err(|error| Fault::syntax("invalid UTF-8", error.valid_up_to()))?;
        if !is_plain_ascii(document)
            && let Some(offset) = text.find(is_forbidden)
        {
            return Err(Fault::syntax("a control character must be escaped", offset));
        }
        let (adapted, adaptation) = Adaptation::apply(text)?;
        let mut input = Cursor::new(adapted);
        let mark_len = if text.starts_with('\u{feff}') { '\u{feff}'.len_utf8() } else { 0 };
        input.set_position(mark_len as u64);
        let mut inner = libyaml_safer::Parser::new();
        inner.set_input(BufReader::with_capacity(READ_SIZE, input));
        Ok(Self { inner, adaptation, mark_len, length: text.len(), flow_depth: 0, end: 0 })
    }

    /// The next event and its offset. As in Go, nothing after the root node's end is read.
    pub(super) fn next(&mut self) -> Result<Option<(Event, usize)>, Fault> {
        loop {
            let parsed = self.inner.parse().map_err(|error| self.fault(&error))?;
            let offset = self.offset(parsed.start_mark);
            let event = match parsed.data {
                EventData::StreamStart { .. } | EventData::DocumentStart { .. } => continue,
                EventData::StreamEnd | EventData::DocumentEnd { .. } => {
                    self.end = offset;
                    return Ok(None);
                }
                EventData::Alias { anchor } => Event::Alias(anchor),
                EventData::Scalar { anchor, tag, value, style, .. } => {
                    let is_plain = style == ScalarStyle::Plain;
                    if is_plain && self.flow_depth > 0 && value.contains('?') {
                        let message = "text with a `?` needs quotes within `[]` or `{}`";
                        return Err(Fault::syntax(message, offset));
                    }
                    let text = self.adaptation.original_value(value);
                    Event::Scalar { anchor, tag, text, is_plain }
                }
                EventData::SequenceStart { anchor, style, .. } => {
                    self.flow_depth += usize::from(style == SequenceStyle::Flow);
                    Event::Start { anchor, is_mapping: false }
                }
                EventData::MappingStart { anchor, style, .. } => {
                    self.flow_depth += usize::from(style == MappingStyle::Flow);
                    Event::Start { anchor, is_mapping: true }
                }
                EventData::SequenceEnd | EventData::MappingEnd => {
                    self.flow_depth = self.flow_depth.saturating_sub(1);
                    Event::End
                }
            };
            return Ok(Some((event, offset)));
        }
    }

    fn offset(&self, mark: libyaml_safer::Mark) -> usize {
        self.adaptation.original_offset(self.mark_len + mark.index as usize)
    }

    fn fault(&self, error: &libyaml_safer::Error) -> Fault {
        let message = match error.context() {
            Some(context) => format!("{} {context}", error.problem()),
            None => error.problem().to_owned(),
        };
        let noticed = error.problem_mark().map_or(0, |mark| self.offset(mark));
        let began = error.context_mark().map_or(noticed, |mark| self.offset(mark));
        let is_at_end = noticed >= self.length;
        let is_unclosed = self.flow_depth > 0 || message.contains("end of stream");
        // A missing colon or closing quote is noticed lines after the place that needs mending.
        if is_at_end && is_unclosed {
            Fault::new(ErrorKind::Truncated, message, began)
        } else if message.contains("simple key") {
            Fault::new(ErrorKind::Syntax, message, began)
        } else {
            Fault::new(ErrorKind::Syntax, message, noticed)
        }
    }
}

/// Without an early exit, this compiles to vector instructions.
pub(super) fn is_plain_ascii(text: &[u8]) -> bool {
    text.iter().fold(true, |is_plain, byte| is_plain & matches!(byte, b' '..=b'~' | b'\n'))
}

pub(super) fn is_forbidden(character: char) -> bool {
    match character {
        '\t' | '\n' | '\r' | '\u{85}' => false,
        '\u{fffe}' | '\u{ffff}' => true,
        _ => character.is_control(),
    }
}
