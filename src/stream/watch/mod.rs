//! Reads and writes a watch.

mod encoder;
mod frame;

use std::fmt;
use std::marker::PhantomData;

use bytes::Buf;

pub use self::encoder::WatchEncoder;
use self::frame::Frame;
use super::input::{Fuse, Input, Piece};
use super::{Bookmark, Event};
use crate::error::{Error, ErrorKind, Result, quote};
use crate::syntax::protobuf::envelope::MAGIC;
use crate::{Decode, Decoder, Format};

/// The big-endian length in front of each protobuf event.
const LENGTH_SIZE: usize = size_of::<u32>();

/// Turns the body of a watch, in chunks that are cut anywhere, into events. It does no I/O.
///
/// ```
/// # #[cfg(feature = "core")] {
/// use kubewire::stream::{Event, WatchDecoder};
/// use kubewire::{Format, api::core::v1::Pod};
///
/// let body = br#"{"type":"ADDED","object":{"metadata":{"name":"web"}}}
///                {"type":"ADDED","object":{"metadata":{"name":"db"},"spec":7}}"#;
/// let mut watch = WatchDecoder::<Pod>::new(Format::Json);
/// for mut chunk in body.chunks(10) {
///     while let Some(result) = watch.decode(&mut chunk) {
///         match result {
///             Ok(event) => assert_eq!(event.object().unwrap().metadata.name, "web"),
///             Err(error) if error.item().is_some() => eprintln!("skipped {error}"),
///             Err(error) => return Err(error),
///         }
///     }
/// }
/// watch.finish()?;
/// # }
/// # Ok::<(), kubewire::Error>(())
/// ```
pub struct WatchDecoder<T> {
    events: Events,
    fuse: Fuse,
    object: PhantomData<fn() -> T>,
}

struct Events {
    format: Format,
    decoder: Decoder,
    input: Input,
    count: usize,
    /// Whether each JSON event so far has had a line of its own, as it does from an apiserver.
    is_line_by_line: bool,
}

impl<T: Decode> WatchDecoder<T> {
    /// A decoder for one watch in `format`. An apiserver sends none in YAML, which is refused.
    pub fn new(format: Format) -> WatchDecoder<T> {
        let (decoder, input) = (Decoder::new(), Input::new(format));
        let events = Events { format, decoder, input, count: 0, is_line_by_line: true };
        WatchDecoder { events, fuse: Fuse::default(), object: PhantomData }
    }

    /// Reads each object with the options and limits of `decoder`.
    #[must_use]
    pub fn with_decoder(mut self, mut decoder: Decoder) -> WatchDecoder<T> {
        self.events.count += self.fuse.take_start(&mut decoder);
        self.events.input.set_limits(decoder.limits());
        self.events.decoder = decoder;
        self
    }

    /// Takes bytes from the front of `input`, such as a `&[u8]` or a `Bytes`, until it has an
    /// event. `None` means that it has taken them all and needs more.
    ///
    /// An error without an [`item`](Error::item) ends the watch: later input is discarded.
    pub fn decode(&mut self, input: &mut impl Buf) -> Option<Result<Event<T>>> {
        self.fuse.drive(input, |chunk| self.events.next(chunk))
    }

    /// Says that the body has ended.
    ///
    /// # Errors
    ///
    /// It is an error if that is inside an event.
    pub fn finish(&self) -> Result<()> {
        self.fuse.finish(|| self.events.input.check_between_pieces("event", self.events.count))
    }

    /// Gives the [`Decoder`] back, so that the next list or watch shares values with this one.
    pub fn into_decoder(self) -> Decoder {
        self.events.decoder
    }
}

impl Events {
    fn next<T: Decode>(&mut self, chunk: &mut &[u8]) -> Result<Option<Event<T>>> {
        let line = self.line_at_hand(chunk);
        if let Some(line) = line
            && let Some(event) = read_usual_line(line, &mut self.decoder)
        {
            self.input.skip(chunk, line.len());
            self.count += 1;
            return Ok(Some(event));
        }
        let Some(piece) = next_piece(&mut self.input, self.format, chunk)? else { return Ok(None) };
        // Searching for line ends that are not there would take quadratic time.
        self.is_line_by_line &=
            line.is_none_or(|line| line.trim_ascii_end().len() == piece.bytes.len());
        self.count += 1;
        #[cfg(feature = "cbor")]
        if self.format == Format::Cbor {
            return read_cbor(piece, &mut self.decoder, self.count - 1).map(Some);
        }
        let mut frame = Frame::default();
        let event =
            frame.split(self.format, piece.bytes).and_then(|()| frame.read(&mut self.decoder));
        event.map(Some).map_err(|error| frame.explain(error, piece, self.count - 1))
    }

    /// The rest of the line on which a JSON event starts, as far as `chunk` has it.
    #[inline]
    fn line_at_hand<'c>(&mut self, chunk: &mut &'c [u8]) -> Option<&'c [u8]> {
        if self.format != Format::Json || !self.is_line_by_line || !self.input.pending().is_empty()
        {
            return None;
        }
        self.input.next_token(chunk)?;
        let allowed = &chunk[..chunk.len().min(self.decoder.cx.limits.frame_size())];
        Some(memchr::memchr(b'\n', allowed).map_or(allowed, |end| &allowed[..=end]))
    }
}

/// Reads an event whose `type` comes first without looking for its end: if the object decodes, it
/// was one whole value.
fn read_usual_line<T: Decode>(line: &[u8], decoder: &mut Decoder) -> Option<Event<T>> {
    Frame::usual(line.strip_suffix(b"\n")?)?.read(decoder).ok()
}

/// Reads an event as the JSON that it stands for. Errors in that point to the start of the event.
#[cfg(feature = "cbor")]
fn read_cbor<T: Decode>(piece: Piece<'_>, decoder: &mut Decoder, index: usize) -> Result<Event<T>> {
    use crate::payload::cbor::reading_converted;
    use crate::syntax::cbor::to_json;

    let mut frame = Frame::default();
    let json = to_json(piece.bytes, &decoder.cx.limits)
        .map_err(|error| piece.blame(error, piece.bytes, frame.failed(index)))?;
    let event = frame
        .split(Format::Json, &json)
        .and_then(|()| reading_converted(decoder, |decoder| frame.read(decoder)));
    event.map_err(|error| {
        frame::bare_status(&json)
            .unwrap_or_else(|| piece.start.mark(error).of_item(frame.failed(index)))
    })
}

#[inline]
fn next_piece<'a, 'c: 'a>(
    input: &'a mut Input,
    format: Format,
    chunk: &mut &'c [u8],
) -> Result<Option<Piece<'a>>> {
    let refuse = |kind, message: &str| Err(input.position.mark(Error::new(kind, message)));
    match format {
        Format::Protobuf => match input.peek(chunk) {
            (_, ..LENGTH_SIZE) => Ok(input.gather(chunk, None)),
            (length, _) if length == MAGIC => {
                refuse(ErrorKind::Syntax, "expected the length of a watch event, found an object")
            }
            (length, _) => {
                let len = input.check_size(u32::from_be_bytes(length).into())?;
                Ok(input.sized(chunk, len.saturating_add(LENGTH_SIZE)))
            }
        },
        _ => input.document(format, chunk),
    }
}

impl Frame<'_> {
    fn read<T: Decode>(&self, decoder: &mut Decoder) -> Result<Event<T>> {
        let (format, object) = (self.format(), self.object);
        Ok(match &*self.event_type {
            b"ADDED" => Event::Added(decoder.decode_as(format, object)?),
            b"MODIFIED" => Event::Modified(decoder.decode_as(format, object)?),
            b"DELETED" => Event::Deleted(decoder.decode_as(format, object)?),
            b"BOOKMARK" => {
                let typed = decoder.decode_as(format, object).ok();
                Event::Bookmark(Bookmark::read(format, object, typed, &mut decoder.cx)?)
            }
            b"ERROR" => Event::Error(Box::new(decoder.decode_as(format, object)?)),
            other => {
                let message = format_args!("{} is not a type of watch event", quote(other));
                return Err(Error::invalid_value(message));
            }
        })
    }
}

impl<T> fmt::Debug for WatchDecoder<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.events.input.debug("WatchDecoder", f)
    }
}
