//! Gives a list decoder the bytes of one list, and none of what follows.

use std::collections::VecDeque;

use kubewire::stream::{Boundary, ListDecoder, ListHead};
use kubewire::{Decode, Decoder, Error, ErrorKind, Format, Limits};

use super::BIG;
use super::text::ends_document;
use crate::failure::Failure;
use crate::place::Place;
use crate::source::Source;

/// The items of the list at hand. Input is consumed at the end of each item, so that a fault leaves
/// the source at the same place however it was cut into reads.
pub struct Items<T> {
    format: Format,
    decoder: ListDecoder<T>,
    /// Takes over where JSON turns out to be YAML.
    as_yaml: Option<ListDecoder<T>>,
    /// The JSON up to the end of the first item, which brings that decoder to the same state.
    opening: Vec<u8>,
    /// What was wrong with the JSON, until YAML does better.
    json_failure: Option<Failure>,
    envelope: Boundary,
    /// Where the decoder began, and how many items came before its first.
    origin: (Place, usize),
    /// For the decoder to read ahead of the source.
    inserted: VecDeque<u8>,
    /// How much of what is at hand the decoder has taken, and how much it may take.
    taken: usize,
    allowed: usize,
    is_all_allowed: bool,
    has_ended: bool,
    pub count: usize,
    /// The first byte of JSON that is not UTF-8.
    pub bad_byte: Option<usize>,
}

impl<T: Decode> Items<T> {
    pub fn new(
        source: &Source,
        format: Format,
        options: Decoder,
        head: Option<&ListHead>,
        may_be_yaml: bool,
    ) -> Items<T> {
        let head = head.cloned().unwrap_or_default();
        let decoder = |format| {
            let decoder = ListDecoder::new(format).with_decoder(options.clone());
            decoder.assume(&*head.api_version, &*head.kind)
        };
        Items {
            format,
            decoder: decoder(format),
            as_yaml: (may_be_yaml && format == Format::Json).then(|| decoder(Format::Yaml)),
            opening: Vec::new(),
            json_failure: None,
            envelope: Boundary::new(format),
            origin: (source.place, 0),
            inserted: VecDeque::new(),
            taken: 0,
            allowed: 0,
            is_all_allowed: false,
            has_ended: false,
            count: 0,
            bad_byte: None,
        }
    }

    /// Starts the list with a line that is not in the source.
    pub(super) fn insert(&mut self, source: &Source, opening: &[u8]) {
        self.origin.0 = source.place.before(opening);
        self.inserted.extend(opening);
    }

    pub fn head(&self) -> &ListHead {
        self.decoder.head()
    }

    pub fn explain(&mut self, error: &Error) -> Failure {
        self.json_failure.take().unwrap_or_else(|| self.origin.0.explain(error, self.origin.1))
    }

    /// The next item. It is the last if it is an error without an [`item`](Error::item).
    pub fn next(&mut self, source: &mut Source) -> Option<kubewire::Result<T>> {
        while !self.has_ended {
            let result = self.decoder.decode(&mut self.inserted).or_else(|| {
                let mut rest = &source.at_hand()[self.taken..self.allowed];
                let result = self.decoder.decode(&mut rest);
                self.taken = self.allowed - rest.len();
                result
            });
            // A protobuf list has the rest of its envelope after it.
            let is_whole = self.decoder.has_ended() && self.format != Format::Protobuf;
            match result {
                Some(Err(error)) if error.item().is_none() && !is_whole => {
                    if error.kind() != ErrorKind::Syntax || !self.go_on_as_yaml(source, &error) {
                        self.has_ended = true;
                        return Some(Err(error));
                    }
                }
                Some(item) if item.as_ref().err().is_none_or(|error| error.item().is_some()) => {
                    let is_repeat = self.format == Format::Yaml && !self.opening.is_empty();
                    self.pass_item(source, &item);
                    if !is_repeat {
                        (self.count, self.json_failure) = (self.count + 1, None);
                        return Some(item);
                    }
                    self.opening.clear();
                }
                _ if is_whole || self.is_all_allowed => {
                    self.has_ended = true;
                    if self.format == Format::Json {
                        self.taken = source.at_hand()[..self.taken].trim_ascii_end().len();
                    }
                    if !is_whole && let Err(error) = self.decoder.finish() {
                        return Some(Err(error));
                    }
                    self.consume(source);
                }
                _ => self.allow_more(source),
            }
        }
        None
    }

    fn pass_item(&mut self, source: &mut Source, item: &kubewire::Result<T>) {
        let bytes = &source.at_hand()[..self.taken];
        if item.as_ref().is_err_and(|error| error.kind() == ErrorKind::Limit) {
            self.as_yaml = None;
        } else if self.format == Format::Json {
            let bad_byte =
                || Some(source.place.offset + str::from_utf8(bytes).err()?.valid_up_to());
            self.bad_byte = self.bad_byte.or_else(bad_byte);
            if self.count == 0 && self.as_yaml.is_some() {
                let on_one_line = |&byte: &u8| if byte.is_ascii_whitespace() { b' ' } else { byte };
                self.opening.extend(bytes.iter().map(on_one_line));
            }
        }
        self.consume(source);
    }

    fn consume(&mut self, source: &mut Source) {
        source.consume(self.taken);
        (self.taken, self.allowed) = (0, self.allowed - self.taken);
    }

    fn go_on_as_yaml(&mut self, source: &Source, error: &Error) -> bool {
        let Some(decoder) = self.as_yaml.take() else { return false };
        self.json_failure = Some(self.explain(error));
        (self.format, self.decoder) = (Format::Yaml, decoder);
        (self.taken, self.allowed, self.is_all_allowed) = (0, 0, false);
        self.origin.1 = self.count.saturating_sub(1);
        self.insert(source, &self.opening.clone());
        true
    }

    fn allow_more(&mut self, source: &mut Source) {
        if self.format == Format::Yaml || self.taken > 2 * Limits::new().frame_size() {
            self.consume(source);
            self.as_yaml = None;
        }
        let is_at_end = source.byte(self.allowed).is_none();
        let new = &source.at_hand()[self.allowed..];
        let last = match self.format {
            Format::Yaml => return self.allow_line(source),
            _ if is_at_end => Some(0),
            // The decoder has its own word for damage, which it finds in the next few bytes.
            Format::Protobuf => self.envelope.find(new).unwrap_or(Some(new.len())),
            _ => None,
        };
        self.allowed += last.unwrap_or(new.len());
        self.is_all_allowed = last.is_some();
    }

    fn allow_line(&mut self, source: &mut Source) {
        let is_line_start = source.place.column == 1;
        let has_begun = source.place.offset != self.origin.0.offset;
        let is_at_end = source.byte(0).is_none();
        self.is_all_allowed = is_at_end || has_begun && is_line_start && ends_document(source, 0);
        if !self.is_all_allowed {
            self.allowed = source.line_end(0, BIG);
        } else if !is_at_end || source.failure.is_none() {
            self.inserted.extend(&b"\n---\n"[usize::from(is_line_start)..]);
        }
    }
}
