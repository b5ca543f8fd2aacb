//! Cuts an input into its values, in whatever format each one is.
//!
//! Every decision rests on the bytes alone, never on how many of them have come so far, and looks
//! no further ahead than it must. So a file and a slow pipe give the same pieces, and a piece is
//! handed on as soon as it is whole. After a bad one, the search goes on for the next.

mod binary;
mod etcd;
mod items;
mod text;

use std::path::Path;

use kubewire::Format;
use kubewire::stream::Boundary;
use memchr::memchr;

pub use self::items::Items;
use crate::failure::{Failure, Report, Result, name_of};
use crate::output::Output;
use crate::place::Place;
use crate::source::Source;

pub const MAGIC: &[u8] = b"k8s\0";
const ENCRYPTED: &[u8] = b"k8s:enc:";
const CBOR_PREFIX: &[u8] = b"\xd9\xd9\xf7";
const BYTE_ORDER_MARK: &[u8] = b"\xef\xbb\xbf";

/// A longer value is offered to be read item by item.
pub const BIG: usize = 1 << 20;

/// An object, a list or a watch event, or what is left of one.
#[derive(Clone, Copy)]
pub struct Piece<'a> {
    pub format: Format,
    pub bytes: &'a [u8],
    pub start: Place,
    /// How many values came before it.
    pub index: usize,
    /// Whether the report names it already, by its key in etcd.
    pub has_key: bool,
}

/// What takes the pieces of an input.
pub trait Pieces {
    fn report(&mut self) -> &mut Report;
    fn output(&mut self) -> &mut Output;
    fn whole(&mut self, piece: Piece<'_>) -> Result;

    /// Consumes a value of over [`BIG`] bytes item by item, or says `false` to get it whole. A
    /// bad one that has been read to its end is [`Failure::Reported`].
    fn big(&mut self, _: &mut Source, _: Format, _may_be_yaml: bool) -> Result<bool> {
        Ok(false)
    }
}

/// Splits a file, or standard input for `-`, and reports what is bad in it.
pub fn file(path: &Path, from: Option<Format>, pieces: &mut dyn Pieces) -> Result {
    pieces.report().place = if path == "-" { "standard input".to_owned() } else { name_of(path) };
    let read = match pieces.output().feeds(path) {
        true => Err(Failure::input("the input is also the output: use -o FILE to replace a file")),
        false => Source::open(path).and_then(|source| Splitter::new(source, from, pieces).run()),
    };
    pieces.report().survive(read)?;
    pieces.output().flush()
}

struct Splitter<'a> {
    source: Source,
    pieces: &'a mut dyn Pieces,
    /// The format that the user has named.
    from: Option<Format>,
    /// What messages call the input.
    name: String,
    count: usize,
    /// What the values so far have been, which says how to take text that could be either.
    last: Option<Format>,
    /// Whether an etcd key has been met.
    is_dump: bool,
    has_key: bool,
}

impl<'a> Splitter<'a> {
    fn new(source: Source, from: Option<Format>, pieces: &'a mut dyn Pieces) -> Splitter<'a> {
        let name = pieces.report().place.clone();
        Splitter {
            source,
            pieces,
            from,
            name,
            count: 0,
            last: None,
            is_dump: false,
            has_key: false,
        }
    }

    fn run(mut self) -> Result {
        let is_empty = !self.skip_blanks();
        while self.skip_blanks() {
            if self.from == Some(Format::Yaml) || self.etcd_key()? {
                self.value()?;
            }
            if std::mem::take(&mut self.has_key) {
                self.pieces.report().place.clone_from(&self.name);
            }
            if self.source.regular_file.is_none() {
                self.pieces.output().flush()?;
            }
        }
        match self.source.failure {
            Some(error) => Err(Failure::input(error)),
            None if is_empty => Err(Failure::input("the input is empty")),
            None => Ok(()),
        }
    }

    fn value(&mut self) -> Result {
        let source = &mut self.source;
        if self.from != Some(Format::Yaml) && source.has(0, ENCRYPTED) {
            return self.encrypted();
        }
        let is_cut_magic = |source: &mut Source| {
            (1..MAGIC.len()).any(|len| source.has(0, &MAGIC[..len]) && source.byte(len).is_none())
        };
        match self.from.unwrap_or_else(|| match source.byte(0) {
            Some(b'{') => Format::Json,
            // The length of a watch event, which is at most 16 MiB.
            Some(0 | 1) => Format::Protobuf,
            // A map without the tag in front.
            Some(0xa0..=0xbf) => Format::Cbor,
            _ if source.has(0, CBOR_PREFIX) => Format::Cbor,
            _ if source.has(0, MAGIC) || is_cut_magic(source) => Format::Protobuf,
            _ => Format::Yaml,
        }) {
            Format::Json => self.json(),
            Format::Yaml if self.skip_separator() => Ok(()),
            Format::Yaml => self.yaml(None),
            format => self.binary(format),
        }
    }

    /// Passes over blank lines and byte order marks, and says whether anything is left.
    fn skip_blanks(&mut self) -> bool {
        let source = &mut self.source;
        loop {
            let indent = (0..BIG).take_while(|&at| matches!(source.byte(at), Some(b' ' | b'\t')));
            let indent = indent.count();
            match source.byte(indent) {
                None => return false,
                Some(b'\n' | b'\r') => {
                    let len = source.line_end(indent, usize::MAX);
                    source.consume(len);
                }
                _ if source.has(indent, BYTE_ORDER_MARK) => {
                    source.consume(indent + BYTE_ORDER_MARK.len());
                    source.place.column -= 1;
                }
                // Only YAML gives meaning to the indentation of its first line.
                Some(first) if indent > 0 && (first == b'{' || source.place.column > 1) => {
                    source.consume(indent);
                }
                _ => return true,
            }
        }
    }

    /// The length of the value at hand, or `None` if that is over `most`. A value that is cut short
    /// or damaged has a length too, with which a decoder will find the fault.
    fn value_len(&mut self, format: Format, most: usize) -> Option<usize> {
        const STEP: usize = 16 << 10;
        let (mut boundary, mut seen, mut checked) = (Boundary::new(format), 0, 0);
        while self.source.byte(seen).is_some() {
            if seen == most {
                return None;
            }
            let bytes = self.source.at_hand();
            let bytes = &bytes[..bytes.len().min(most).min(STEP.max(2 * seen))];
            // A JSON line that was cut shows at its own end.
            let first_line = (seen == 0 && format == Format::Json).then(|| memchr(b'\n', bytes));
            let bytes = first_line.flatten().map_or(bytes, |end| &bytes[..=end]);
            match boundary.find(&bytes[seen..]) {
                Ok(Some(len)) => return Some(seen + len),
                Ok(None) => seen = bytes.len(),
                Err(_) if format == Format::Json => return Some(bytes.len()),
                Err(error) => return Some(self.next_value(error.offset().unwrap_or(0), BIG)),
            }
            // A missing quote or bracket makes JSON seem endless. Where the check comes changes
            // only how soon that is known.
            let is_due = seen >= 2 * checked || seen < STEP && bytes.ends_with(b"\n");
            if format == Format::Json && (is_due || seen == most) {
                checked = seen;
                if text::is_malformed_json(bytes) {
                    break;
                }
            }
        }
        Some(seen)
    }

    /// Hands on the first `len` bytes, and leaves them at hand.
    fn offer(&mut self, format: Format, len: usize) -> Result {
        let (bytes, start) = (&self.source.at_hand()[..len], self.source.place);
        self.pieces.whole(Piece { format, bytes, start, index: self.count, has_key: self.has_key })
    }

    /// Offers a value that is too long to hold lightly, and says whether it is dealt with.
    fn offer_big(&mut self, format: Format) -> Result<bool> {
        let start = self.source.place.offset;
        let read = self.pieces.big(&mut self.source, format, self.from.is_none());
        if let Ok(false) = read {
            return read;
        }
        let has_stopped_early = matches!(read, Err(Failure::Input(_)));
        self.settle(read.map(drop))?;
        let has_moved = self.source.place.offset > start;
        match format {
            _ if !has_stopped_early => {}
            Format::Json | Format::Yaml if has_moved && self.ends_text(0) => {}
            Format::Json | Format::Yaml => self.skip_text(),
            _ if has_moved && self.is_between_values(0) => {}
            _ => self.skip_damage(),
        }
        Ok(true)
    }

    /// Counts a value, and reports it if it is bad.
    fn settle(&mut self, read: Result) -> Result {
        self.count += 1;
        if read.is_err() {
            // The search for the next value may have to wait.
            self.pieces.output().flush()?;
        }
        self.pieces.report().survive(read)
    }
}
