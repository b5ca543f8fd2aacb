//! Cuts chunks into whole pieces, and copies only a piece that spans chunks.

use std::fmt;

use bytes::Buf;

use super::FailedItem;
use crate::error::{Error, ErrorKind, Result, limits};
use crate::syntax::json::boundary::ValueEnd;
use crate::syntax::json::scan::Scanner;
use crate::{Format, Limits};

/// A place in the stream.
#[derive(Clone, Copy)]
pub(super) struct Position {
    pub(super) offset: usize,
    /// For text only.
    line_and_column: Option<(usize, usize)>,
}

impl Position {
    fn after(self, bytes: &[u8]) -> Position {
        // Sums that fit in a byte compile to the widest vector instructions.
        let characters = |text: &[u8]| -> usize {
            let count = |part: &[u8]| part.iter().map(|&b| u8::from(b as i8 >= -0x40)).sum::<u8>();
            text.chunks(128).map(|part| usize::from(count(part))).sum()
        };
        let line_and_column =
            self.line_and_column.map(|(line, column)| match memchr::memrchr(b'\n', bytes) {
                Some(last) => {
                    let lines = memchr::memchr_iter(b'\n', bytes).count();
                    (line.saturating_add(lines), 1 + characters(&bytes[last + 1..]))
                }
                None => (line, column.saturating_add(characters(bytes))),
            });
        Position { offset: self.offset.saturating_add(bytes.len()), line_and_column }
    }

    /// Makes this the place of `error`.
    #[cold]
    pub(super) fn mark(self, error: Error) -> Error {
        let error = error.without_place().at(self.offset);
        match self.line_and_column {
            Some((line, column)) => error.at_line(line, column),
            None => error,
        }
    }
}

/// A whole frame, field or value.
#[derive(Clone, Copy)]
pub(super) struct Piece<'a> {
    pub(super) bytes: &'a [u8],
    pub(super) start: Position,
}

impl Piece<'_> {
    /// Moves an error whose offset counts from `part`, a slice of this piece, into the stream.
    #[cold]
    pub(super) fn place(&self, error: Error, part: &[u8]) -> Error {
        let part_start = part.as_ptr().addr().saturating_sub(self.bytes.as_ptr().addr());
        let offset = part_start.saturating_add(error.offset().unwrap_or(0));
        self.start.after(&self.bytes[..offset.min(self.bytes.len())]).mark(error)
    }

    /// Places an error in `part`, and lets the stream go on. But once JSON is malformed, nothing
    /// says that it was cut into the right pieces.
    #[cold]
    pub(super) fn blame(&self, error: Error, part: &[u8], item: FailedItem) -> Error {
        self.json_syntax_error().unwrap_or_else(|| self.place(error, part).of_item(item))
    }

    #[cold]
    fn json_syntax_error(&self) -> Option<Error> {
        self.start.line_and_column?;
        let mut scanner = Scanner::new(self.bytes);
        let error = scanner.any_value().and_then(|_| scanner.end()).err()?;
        (error.kind() != ErrorKind::Limit).then(|| self.place(error, self.bytes))
    }
}

/// What is kept of a stream between chunks.
pub(super) struct Input {
    /// The start of the piece at hand, or all of the last one if `is_spent`.
    pending: Vec<u8>,
    is_spent: bool,
    /// Where the piece at hand starts.
    pub(super) position: Position,
    json_value: Option<ValueEnd>,
    #[cfg(feature = "cbor")]
    cbor_item: crate::syntax::cbor::Boundary,
    limit: usize,
}

impl Input {
    pub(super) fn new(format: Format) -> Input {
        let line_and_column = (format == Format::Json).then_some((1, 1));
        let position = Position { offset: 0, line_and_column };
        Input {
            pending: Vec::new(),
            is_spent: false,
            position,
            json_value: None,
            #[cfg(feature = "cbor")]
            cbor_item: Default::default(),
            limit: Limits::new().frame_size(),
        }
    }

    pub(super) fn set_limits(&mut self, limits: Limits) {
        self.limit = limits.frame_size();
    }

    /// How much more the piece at hand may have. The limit can have fallen since it began.
    fn room(&self) -> usize {
        self.limit.saturating_sub(self.pending().len())
    }

    /// What has come of the piece at hand.
    pub(super) fn pending(&self) -> &[u8] {
        if self.is_spent { &[] } else { &self.pending }
    }

    /// The first bytes of the piece at hand, and how many of them have come.
    pub(super) fn peek<const N: usize>(&self, chunk: &[u8]) -> ([u8; N], usize) {
        if let (Some(first), []) = (chunk.first_chunk(), self.pending()) {
            return (*first, N);
        }
        let mut first = [0; N];
        let bytes = self.pending().iter().chain(chunk);
        let len = first.iter_mut().zip(bytes).map(|(target, byte)| *target = *byte).count();
        (first, len)
    }

    /// Passes over bytes that stand between pieces.
    pub(super) fn skip(&mut self, chunk: &mut &[u8], len: usize) {
        self.position = self.position.after(&chunk[..len]);
        *chunk = &chunk[len..];
    }

    /// The next byte of JSON that is not whitespace, or the first of the value at hand.
    pub(super) fn next_token(&mut self, chunk: &mut &[u8]) -> Option<u8> {
        if let Some(&first) = self.pending().first() {
            return Some(first);
        }
        let blank = chunk.iter().take_while(|byte| b" \t\r\n".contains(byte)).count();
        self.skip(chunk, blank);
        chunk.first().copied()
    }

    pub(super) fn check_size(&self, len: u64) -> Result<usize> {
        let fitting = usize::try_from(len).ok().filter(|len| *len <= self.limit);
        fitting.ok_or_else(|| self.position.mark(limits::frame_too_large(self.limit)))
    }

    /// The piece at hand once it has `len` bytes.
    pub(super) fn sized<'a, 'c: 'a>(
        &'a mut self,
        chunk: &mut &'c [u8],
        len: usize,
    ) -> Option<Piece<'a>> {
        let missing = len - self.pending().len();
        self.gather(chunk, (missing <= chunk.len()).then_some(missing))
    }

    /// The JSON value that starts with [`Input::next_token`], once it is whole.
    pub(super) fn json_value<'a, 'c: 'a>(
        &'a mut self,
        chunk: &mut &'c [u8],
        token: u8,
    ) -> Result<Option<Piece<'a>>> {
        let end = self.json_value.get_or_insert(ValueEnd::new(token)).find(chunk);
        if let Err(error) =
            self.check_size((self.pending().len() + end.unwrap_or(chunk.len())) as u64)
        {
            self.gather(&mut &chunk[..self.room()], None);
            return Err(self.pending_syntax_error().unwrap_or(error));
        }
        if end.is_some() {
            self.json_value = None;
        }
        Ok(self.gather(chunk, end))
    }

    /// The next of several objects that stand one after another, once it is whole.
    pub(super) fn document<'a, 'c: 'a>(
        &'a mut self,
        format: Format,
        chunk: &mut &'c [u8],
    ) -> Result<Option<Piece<'a>>> {
        match format {
            Format::Json => match self.next_token(chunk) {
                None => Ok(None),
                Some(b'{') => self.json_value(chunk, b'{'),
                Some(_) => {
                    let message = "bad JSON: expected `{` to start an object";
                    Err(self.position.mark(Error::new(ErrorKind::Syntax, message)))
                }
            },
            #[cfg(feature = "cbor")]
            Format::Cbor => self.cbor_item(chunk),
            #[cfg(not(feature = "cbor"))]
            Format::Cbor => Err(format.not_enabled()),
            Format::Protobuf | Format::Yaml => {
                let message = format_args!("{format} can only be read whole");
                Err(Error::new(ErrorKind::Unsupported, message))
            }
        }
    }

    #[cfg(feature = "cbor")]
    fn cbor_item<'a, 'c: 'a>(&'a mut self, chunk: &mut &'c [u8]) -> Result<Option<Piece<'a>>> {
        let before = self.pending().len();
        let found = if before == 0 {
            self.cbor_item.find(chunk)
        } else {
            // The search needs the item in one slice. `gather` adds the part that belongs to it.
            self.pending.extend_from_slice(&chunk[..chunk.len().min(self.room())]);
            let found = self.cbor_item.find(&self.pending);
            self.pending.truncate(before);
            found
        };
        let len = found.map_err(|error| {
            let offset = self.position.offset.saturating_add(error.offset().unwrap_or(0));
            error.without_place().at(offset)
        })?;
        self.check_size(len.unwrap_or(before + chunk.len()) as u64)?;
        Ok(self.gather(chunk, len.map(|len| len - before)))
    }

    /// Takes `chunk` up to the `end` of the piece, or all of it.
    pub(super) fn gather<'a, 'c: 'a>(
        &'a mut self,
        chunk: &mut &'c [u8],
        end: Option<usize>,
    ) -> Option<Piece<'a>> {
        // A watch lives for long, and should not hold on to the room of one huge event.
        const ROOM_KEPT: usize = 256 << 10;
        if std::mem::take(&mut self.is_spent) {
            self.pending.clear();
            self.pending.shrink_to(ROOM_KEPT);
        }
        let mut bytes;
        (bytes, *chunk) = chunk.split_at(end.unwrap_or(chunk.len()));
        if end.is_none() || !self.pending.is_empty() {
            self.pending.extend_from_slice(bytes);
            bytes = &self.pending;
        }
        end?;
        self.is_spent = true;
        let start = self.position;
        self.position = start.after(bytes);
        Some(Piece { bytes, start })
    }

    /// A missing quote or bracket makes a value seem endless, and is the better explanation.
    #[cold]
    fn pending_syntax_error(&self) -> Option<Error> {
        self.json_value?;
        let piece = Piece { bytes: self.pending(), start: self.position };
        piece.json_syntax_error().filter(|error| error.kind() == ErrorKind::Syntax)
    }

    /// Fails if the stream ends inside the piece with this index.
    pub(super) fn check_between_pieces(&self, noun: &str, index: usize) -> Result<()> {
        match self.pending() {
            [] => Ok(()),
            _ => Err(self.cut_inside(&format!("{noun} {index}"))),
        }
    }

    /// Shows how far a decoder is, and none of its bytes.
    pub(super) fn debug(&self, name: &str, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct(name).field("offset", &self.position.offset).finish_non_exhaustive()
    }

    /// The error for a stream that ends here, inside `what`.
    #[cold]
    pub(super) fn cut_inside(&self, what: &str) -> Error {
        self.pending_syntax_error().unwrap_or_else(|| {
            let message = format_args!("truncated: the stream ends inside {what}");
            self.position.after(self.pending()).mark(Error::new(ErrorKind::Truncated, message))
        })
    }
}

/// Remembers that an error has ended a stream.
#[derive(Default)]
pub(super) struct Fuse(Option<ErrorKind>);

impl Fuse {
    /// Gives the chunks of `input` to `step`, which takes all of one unless it has a result.
    #[inline]
    pub(super) fn drive<T>(
        &mut self,
        input: &mut impl Buf,
        mut step: impl FnMut(&mut &[u8]) -> Result<Option<T>>,
    ) -> Option<Result<T>> {
        while self.0.is_none() {
            let mut chunk = input.chunk();
            let result = step(&mut chunk).transpose();
            input.advance(input.chunk().len() - chunk.len());
            if let Some(Err(error)) = &result
                && error.item().is_none()
            {
                self.0 = Some(error.kind());
            }
            if result.is_some() || !input.has_remaining() {
                return result;
            }
        }
        input.advance(input.remaining());
        None
    }

    pub(super) fn check(&self) -> Result<()> {
        self.0.map_or(Ok(()), |kind| Err(Error::new(kind, "an earlier error ended the stream")))
    }
}
