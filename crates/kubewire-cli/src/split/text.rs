//! JSON values, YAML documents, and the stray lines among them.

use kubewire::api::runtime::RawExtension;
use kubewire::stream::Boundary;
use kubewire::yaml::Documents;
use kubewire::{Error, ErrorKind, Format, Object};

use super::{BIG, BYTE_ORDER_MARK, MAGIC, Splitter};
use crate::failure::Result;
use crate::source::Source;

/// Why text is not JSON: what the user would be told, and the line and column in the text.
pub(super) struct NotJson(Result, Option<(usize, usize)>);

impl Splitter<'_> {
    /// Reads what starts with `{`. As in kubectl, it is YAML if it is not JSON, and right after a
    /// `---` or a comment.
    pub(super) fn json(&mut self) -> Result {
        let len = self.value_len(Format::Json, BIG);
        if self.etcd_reply(len.unwrap_or(BIG))? || len.is_none() && self.offer_big(Format::Json)? {
            return Ok(());
        }
        let len = len.or_else(|| self.value_len(Format::Json, usize::MAX)).unwrap_or(1);
        let is_yaml =
            self.last == Some(Format::Yaml) && json_fault(&self.source.at_hand()[..len]).is_none();
        let read = self.offer(if is_yaml { Format::Yaml } else { Format::Json }, len);
        match read.is_err().then(|| json_fault(&self.source.at_hand()[..len])).flatten() {
            None => {
                self.last = Some(Format::Json);
                self.source.consume(len);
                self.settle(read)
            }
            Some(fault) if fault.kind() == ErrorKind::Limit => {
                self.give_up_on_text(Err(self.source.place.explain(&fault, 0)))
            }
            Some(fault) if self.from.is_none() => {
                self.yaml(Some(NotJson(read, fault.line_and_column())))
            }
            Some(_) => self.give_up_on_text(read),
        }
    }

    pub(super) fn yaml(&mut self, not_json: Option<NotJson>) -> Result {
        let len = match self.document_len(BIG) {
            None if self.last != Some(Format::Json) && self.offer_big(Format::Yaml)? => {
                return Ok(());
            }
            len => len.or_else(|| self.document_len(usize::MAX)).unwrap_or(1),
        };
        // What is left of a document can look whole.
        if self.source.failure.is_some() && self.source.byte(len).is_none() {
            self.source.consume(len);
            return Ok(());
        }
        let read = self.offer(Format::Yaml, len);
        let text = &self.source.at_hand()[..len];
        let first = read.is_err().then(|| Documents::<RawExtension>::new(text).next()).flatten();
        match (first.and_then(|first| first.err()).filter(is_about_syntax), not_json) {
            (None, not_json) => {
                if read.is_ok() && not_json.is_none() && !self.is_dump {
                    self.last = self.last.or(Some(Format::Yaml));
                }
                self.source.consume(len);
                self.settle(read)
            }
            // The reading that got further is the likelier one.
            (Some(fault), Some(NotJson(as_json, place))) if fault.line_and_column() <= place => {
                self.give_up_on_text(as_json)
            }
            (Some(_), _) => self.give_up_on_text(read),
        }
    }

    /// The length of the YAML at hand, or `None` if that is over `most`.
    fn document_len(&mut self, most: usize) -> Option<usize> {
        let (mut len, mut next_check) = (0, 0);
        loop {
            len = self.source.line_end(len, most);
            if len >= most {
                return None;
            }
            if let Some(start) = self.envelope_in_line(len) {
                return Some(start);
            }
            if self.ends_text(len) {
                return Some(len);
            }
            if self.from.is_some() || !self.starts_with_brace(len) || len < next_check {
                continue;
            }
            // The line may be a part of this document, which only a parser can tell.
            let text = &self.source.at_hand()[..len];
            let is_among_json = self.last == Some(Format::Json) || self.is_dump;
            match Documents::<Object>::new(text).next() {
                Some(Err(error)) if error.kind() == ErrorKind::Truncated && !is_among_json => {
                    next_check = 2 * len;
                }
                // A value that has lost its indentation must fail the object, which is not whole.
                Some(Ok(_)) if awaits_value(text) => return Some(self.source.line_end(len, most)),
                _ => return Some(len),
            }
        }
    }

    /// Where protobuf starts inside the line that ends at `end`. Its first key is a line feed.
    fn envelope_in_line(&self, end: usize) -> Option<usize> {
        let before = self.source.at_hand()[..end].strip_suffix(b"\n")?.strip_suffix(MAGIC)?;
        (self.from.is_none() && !before.is_empty()).then_some(before.len())
    }

    /// Whether the line at `at` cannot belong to the text before it.
    pub(super) fn ends_text(&mut self, at: usize) -> bool {
        ends_document(&mut self.source, at)
            || self.from != Some(Format::Yaml)
                && (self.has_signature(at) || self.is_dump && self.key_len(at).is_some())
    }

    fn starts_with_brace(&mut self, at: usize) -> bool {
        let at = after_mark(&mut self.source, at);
        self.source.has(at, b"{")
    }

    /// Whether the line at hand starts as an object of its own does, and one inside another does not.
    fn starts_json(&mut self) -> bool {
        let indent = (0..80).take_while(|&at| self.source.byte(at) == Some(b' ')).count();
        self.starts_with_brace(0)
            || self.last == Some(Format::Json) && self.source.has(indent, b"{\"")
    }

    /// Passes over a line `---` or `...`, if one is at hand.
    pub(super) fn skip_separator(&mut self) -> bool {
        if !self.source.has(0, b"---") && !self.source.has(0, b"...") {
            return false;
        }
        let len = self.source.line_end(0, BIG);
        let rest = String::from_utf8_lossy(&self.source.at_hand()[3..len]);
        let is_alone = matches!(rest.trim_start().chars().next(), None | Some('#'));
        if is_alone {
            self.source.consume(len);
            self.last = Some(Format::Yaml);
        }
        is_alone
    }

    fn give_up_on_text(&mut self, read: Result) -> Result {
        self.settle(read)?;
        let len = self.source.line_end(0, BIG);
        let line = &self.source.at_hand()[..len];
        match Boundary::new(Format::Json).find(line) {
            Ok(Some(len)) if line[len..].trim_ascii_start().starts_with(b"{") => {
                self.source.consume(len);
            }
            _ => self.skip_text(),
        }
        Ok(())
    }

    /// Passes over the line at hand, and all up to one that may start a value.
    pub(super) fn skip_text(&mut self) {
        loop {
            let len = self.source.line_end(0, BIG);
            if let Some(start) = self.envelope_in_line(len) {
                return self.source.consume(start);
            }
            self.source.consume(len);
            let may_be_json = self.from != Some(Format::Yaml);
            if len == 0
                || self.source.place.column == 1
                    && (self.ends_text(0) || may_be_json && self.starts_json())
            {
                return;
            }
        }
    }
}

/// Files that `cat` has joined each keep their byte order mark.
fn after_mark(source: &mut Source, at: usize) -> usize {
    if source.has(at, BYTE_ORDER_MARK) { at + BYTE_ORDER_MARK.len() } else { at }
}

/// Whether the input ends at `at`, or the line there starts another YAML document.
pub(super) fn ends_document(source: &mut Source, at: usize) -> bool {
    let dashes = after_mark(source, at);
    source.byte(at).is_none()
        || source.has(dashes, b"---")
            && source.byte(dashes + 3).is_none_or(|byte| byte == b'#' || byte.is_ascii_whitespace())
}

/// Whether YAML ends with a key, a dash, or the start of a block of text.
fn awaits_value(text: &[u8]) -> bool {
    let last_word = text.trim_ascii_end().rsplit(u8::is_ascii_whitespace).next();
    matches!(last_word, Some([.., b':'] | [b'-'] | [b'|' | b'>', ..]))
}

fn is_about_syntax(error: &Error) -> bool {
    matches!(error.kind(), ErrorKind::Syntax | ErrorKind::Truncated)
}

/// Nesting past the limit counts, since nothing checks what comes after it.
fn json_fault(text: &[u8]) -> Option<Error> {
    let error = kubewire::json::from_slice::<RawExtension>(text).err();
    error.filter(|error| is_about_syntax(error) || error.kind() == ErrorKind::Limit)
}

/// Whether nothing that follows can make `start` JSON.
pub(super) fn is_malformed_json(start: &[u8]) -> bool {
    !start.starts_with(b"{")
        || json_fault(start).is_some_and(|fault| fault.kind() != ErrorKind::Truncated)
}
