//! Cuts chunks into whole pieces, and copies only a piece that spans chunks.

use std::fmt;

use bytes::Buf;

use super::FailedItem;
use crate::error::{Error, ErrorKind, Result, limits};
use crate::syntax::json::boundary::ValueEnd;
use crate::syntax::json::scan::Scanner;
use crate::{Decoder, Format, Limits, Place};

/// A place in the stream.
#[derive(Clone, Copy)]
pub(super) struct Position {
    pub(super) offset: usize,
    /// For text only.
    pub(super) line_and_column: Option<(usize, usize)>,
}

impl Position {
    fn after(self, bytes: &[u8]) -> Position {
        let offset = self.offset.saturating_add(bytes.len());
        let line_and_column = self.line_and_column.map(|(line, column)| {
            let end = Place { line, column, ..Place::default() }.after(bytes);
            (end.line, end.column)
        });
        Position { offset, line_and_column }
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
    /// The limit, if the piece is over it. `bytes` is then only its start.
    pub(super) exceeded: Option<usize>,
}

impl Piece<'_> {
    /// Fails if the piece is over the limit. A missing quote or bracket makes JSON seem endless,
    /// and is the better explanation.
    #[inline]
    pub(super) fn whole(self) -> Result<Self> {
        let Some(limit) = self.exceeded else { return Ok(self) };
        let malformed = self.json_syntax_error().filter(|error| error.kind() == ErrorKind::Syntax);
        Err(malformed.unwrap_or_else(|| self.start.mark(limits::frame_too_large(limit))))
    }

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
    #[inline]
    pub(super) fn blame(&self, error: Error, part: &[u8], item: FailedItem) -> Error {
        self.json_syntax_error().unwrap_or_else(|| self.place(error, part).of_item(item))
    }

    #[cold]
    #[inline]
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
    /// What is still to come of a piece that was over the limit.
    excess: Option<Excess>,
}

#[derive(Clone, Copy)]
enum Excess {
    Bytes(u64),
    Json,
    #[cfg(feature = "cbor")]
    Cbor,
}

impl Input {
    pub(super) fn new(format: Format) -> Input {
        let line_and_column = matches!(format, Format::Json | Format::Yaml).then_some((1, 1));
        let position = Position { offset: 0, line_and_column };
        Input {
            pending: Vec::new(),
            is_spent: false,
            position,
            json_value: None,
            #[cfg(feature = "cbor")]
            cbor_item: Default::default(),
            limit: Limits::new().frame_size(),
            excess: None,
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
        let blank = Scanner::new(chunk).take_whitespace();
        self.skip(chunk, blank);
        chunk.first().copied()
    }

    pub(super) fn check_size(&self, len: u64) -> Result<usize> {
        let fitting = usize::try_from(len).ok().filter(|len| *len <= self.limit);
        fitting.ok_or_else(|| self.position.mark(limits::frame_too_large(self.limit)))
    }

    /// The piece at hand once it has `len` bytes.
    #[inline]
    pub(super) fn sized<'a, 'c: 'a>(
        &'a mut self,
        chunk: &mut &'c [u8],
        len: usize,
    ) -> Option<Piece<'a>> {
        let missing = len - self.pending().len();
        self.gather(chunk, (missing <= chunk.len()).then_some(missing))
    }

    /// A piece with a header of `header_len` and `len` bytes after that, once it is whole or over
    /// the limit.
    #[inline]
    pub(super) fn with_header<'a, 'c: 'a>(
        &'a mut self,
        chunk: &mut &'c [u8],
        header_len: usize,
        len: u64,
    ) -> Option<Piece<'a>> {
        let allowed = self.limit.max(self.pending().len().saturating_sub(header_len));
        let kept = len.min(allowed as u64);
        let missing = header_len.saturating_add(kept as usize) - self.pending().len();
        match missing <= chunk.len() {
            true if kept < len => self.cut_off(chunk, missing, Excess::Bytes(len - kept)),
            is_there => self.gather(chunk, is_there.then_some(missing)),
        }
    }

    /// The JSON value that starts with [`Input::next_token`], once it is whole or over the limit.
    #[inline]
    pub(super) fn json_value<'a, 'c: 'a>(
        &'a mut self,
        chunk: &mut &'c [u8],
        token: u8,
    ) -> Option<Piece<'a>> {
        let allowed = &chunk[..chunk.len().min(self.room())];
        let end = self.json_value.get_or_insert(ValueEnd::new(token)).find(allowed);
        match end {
            Some(_) => self.json_value = None,
            None if allowed.len() < chunk.len() => {
                return self.cut_off(chunk, allowed.len(), Excess::Json);
            }
            None => {}
        }
        self.gather(chunk, end)
    }

    /// Ends a piece that is over the limit after `len` more bytes.
    #[cold]
    #[inline]
    fn cut_off<'a, 'c: 'a>(
        &'a mut self,
        chunk: &mut &'c [u8],
        len: usize,
        excess: Excess,
    ) -> Option<Piece<'a>> {
        self.excess = Some(excess);
        let exceeded = Some(self.limit);
        self.gather(chunk, Some(len)).map(|piece| Piece { exceeded, ..piece })
    }

    /// Passes over what `chunk` has of a piece that was over the limit, and says if more is to come.
    #[inline]
    pub(super) fn skip_excess(&mut self, chunk: &mut &[u8]) -> Result<bool> {
        let end = match &mut self.excess {
            None => return Ok(false),
            Some(Excess::Bytes(left)) => {
                let len = (*left).min(chunk.len() as u64);
                *left -= len;
                (*left == 0).then_some(len as usize)
            }
            Some(Excess::Json) => self.json_value.as_mut().and_then(|value| value.find(chunk)),
            #[cfg(feature = "cbor")]
            Some(Excess::Cbor) => self.cbor_item.find(chunk).map_err(Error::without_place)?,
        };
        self.skip(chunk, end.unwrap_or(chunk.len()));
        if end.is_some() {
            (self.excess, self.json_value) = (None, None);
        }
        Ok(end.is_none())
    }

    /// Whether a piece has begun and not ended.
    pub(super) fn is_inside_piece(&self) -> bool {
        !self.pending().is_empty() || self.excess.is_some()
    }

    /// The next of several objects that stand one after another, once it is whole.
    #[inline]
    pub(super) fn document<'a, 'c: 'a>(
        &'a mut self,
        format: Format,
        chunk: &mut &'c [u8],
    ) -> Result<Option<Piece<'a>>> {
        match format {
            Format::Json => match self.next_token(chunk) {
                None => Ok(None),
                Some(b'{') => self.json_value(chunk, b'{').map(Piece::whole).transpose(),
                Some(_) => Err(self.position.mark(not_an_object())),
            },
            #[cfg(feature = "cbor")]
            Format::Cbor => self.cbor_item(chunk)?.map(Piece::whole).transpose(),
            #[cfg(not(feature = "cbor"))]
            Format::Cbor => Err(format.not_enabled()),
            Format::Protobuf | Format::Yaml => {
                let message = format_args!("{format} can only be read whole");
                Err(Error::new(ErrorKind::Unsupported, message))
            }
        }
    }

    /// The next CBOR item, once it is whole or over the limit.
    #[cfg(feature = "cbor")]
    pub(super) fn cbor_item<'a, 'c: 'a>(
        &'a mut self,
        chunk: &mut &'c [u8],
    ) -> Result<Option<Piece<'a>>> {
        let allowed = &chunk[..chunk.len().min(self.room())];
        let end = self.cbor_item.find(allowed).map_err(|error| {
            let offset = self.position.offset.saturating_add(error.offset().unwrap_or(0));
            error.without_place().at(offset)
        })?;
        Ok(match end {
            None if allowed.len() < chunk.len() => self.cut_off(chunk, allowed.len(), Excess::Cbor),
            _ => self.gather(chunk, end),
        })
    }

    /// Takes `chunk` up to the `end` of the piece, or all of it.
    #[inline]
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
        Some(Piece { bytes, start, exceeded: None })
    }

    /// A missing quote or bracket explains an early end better than a cut does.
    #[cold]
    #[inline]
    fn pending_syntax_error(&self) -> Option<Error> {
        self.json_value?;
        let piece = Piece { bytes: self.pending(), start: self.position, exceeded: None };
        piece.json_syntax_error().filter(|error| error.kind() == ErrorKind::Syntax)
    }

    /// Fails if the stream ends inside the piece with this index.
    #[inline]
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
    #[inline]
    pub(super) fn cut_inside(&self, what: &str) -> Error {
        self.pending_syntax_error().unwrap_or_else(|| {
            let message = format_args!("truncated: the stream ends inside {what}");
            self.position.after(self.pending()).mark(Error::new(ErrorKind::Truncated, message))
        })
    }
}

#[cold]
pub(super) fn not_an_object() -> Error {
    Error::new(ErrorKind::Syntax, "bad JSON: expected `{` to start an object")
}

/// The way out for a stream's errors. It remembers that one has ended the stream.
#[derive(Default)]
pub(super) struct Fuse {
    pub(super) ended_by: Option<ErrorKind>,
    pub(super) start: Place,
}

impl Fuse {
    /// Takes over the decoder's starting place, and gives the number of objects before it.
    pub(super) fn take_start(&mut self, decoder: &mut Decoder) -> usize {
        self.start = std::mem::take(&mut decoder.start);
        self.start.index
    }

    /// Gives the chunks of `input` to `step`, which takes all of one unless it has a result.
    #[inline]
    pub(super) fn drive<T>(
        &mut self,
        input: &mut impl Buf,
        mut step: impl FnMut(&mut &[u8]) -> Result<Option<T>>,
    ) -> Option<Result<T>> {
        while self.ended_by.is_none() {
            let mut chunk = input.chunk();
            let result =
                step(&mut chunk).map_err(|error| error.counted_from(self.start)).transpose();
            input.advance(input.chunk().len() - chunk.len());
            if let Some(Err(error)) = &result
                && error.item().is_none()
            {
                self.ended_by = Some(error.kind());
            }
            if result.is_some() || !input.has_remaining() {
                return result;
            }
        }
        input.advance(input.remaining());
        None
    }

    /// The outcome of a stream whose input has ended.
    pub(super) fn finish<T>(&self, finish: impl FnOnce() -> Result<T>) -> Result<T> {
        match self.ended_by {
            Some(kind) => Err(Error::new(kind, "an earlier error ended the stream")),
            None => finish().map_err(|error| error.counted_from(self.start)),
        }
    }
}
