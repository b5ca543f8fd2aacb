//! Reads and writes a list item by item.

#[cfg(feature = "cbor")]
mod cbor;
mod cut;
mod encoder;
mod fields;
mod head;
mod json;
mod protobuf;
#[cfg(feature = "threads")]
mod threads;
#[cfg(feature = "yaml")]
mod yaml;

use std::collections::VecDeque;
use std::fmt;
use std::marker::PhantomData;
use std::panic::AssertUnwindSafe;

use bytes::Buf;

#[cfg(feature = "threads")]
pub use self::encoder::EncodedItem;
pub use self::encoder::ListEncoder;
use self::head::Layout;
pub use self::head::ListHead;
use super::FailedItem;
use super::input::{Fuse, Input, Piece, Position};
use crate::context::Context;
use crate::error::{ErrorKind, Result};
use crate::schema::MessageInfo;
use crate::schema::type_meta::TypeMeta;
use crate::syntax::protobuf::envelope::{MAGIC, raw_of};
use crate::syntax::protobuf::wire::next_field;
use crate::{Decode, Decoder, Format, Str};

/// Turns a list in any format, in chunks that are cut anywhere, into its items. It does no I/O, and
/// holds one item at a time. An item over the [limit](crate::Limits::with_frame_size) fails alone.
///
/// ```
/// # #[cfg(feature = "core")] {
/// use kubewire::{Format, api::core::v1::Pod, stream::ListDecoder};
///
/// let body = br#"{"metadata":{"continue":"next"},"items":[{"metadata":{"name":"web"}}]}"#;
/// let mut list = ListDecoder::<Pod>::new(Format::Json);
/// for mut chunk in body.chunks(10) {
///     while let Some(pod) = list.decode(&mut chunk) {
///         assert_eq!(pod?.metadata.name, "web");
///     }
/// }
/// assert_eq!(list.finish()?.metadata.continue_, "next");
/// # }
/// # Ok::<(), kubewire::Error>(())
/// ```
///
/// The items of the mixed `v1` List are read as objects of their own kinds, or left as they are if
/// `T` is `RawExtension`.
///
/// An [`Object`](crate::Object) needs its kind. If neither an item nor the list has named it yet,
/// as in a PodList whose keys were sorted, the items wait in memory until the list does, unless
/// you [say what it is](ListDecoder::assume). That is always so in YAML and CBOR.
///
/// Only the end of the input ends YAML. Say so with a line `---` after it, as
/// [`read`](ListDecoder::read) does. Its anchors are kept for the items that follow them.
pub struct ListDecoder<T> {
    list: List,
    fuse: Fuse,
    item: PhantomData<fn() -> T>,
}

/// An item's index, its place and its bytes.
type Waiting = (usize, Position, Box<[u8]>);

struct List {
    format: Format,
    input: Input,
    place: Place,
    reading: Reading,
    /// Items that came before the list's kind, and cannot be read without it. The errors among them
    /// are plain data, and must not cost the decoder its unwind safety.
    waiting: AssertUnwindSafe<VecDeque<Result<Waiting>>>,
    waiting_len: usize,
    /// Bytes that follow the input, once that has ended.
    terminator: &'static [u8],
}

enum Place {
    Protobuf(protobuf::Place),
    Json(json::Place),
    #[cfg(feature = "yaml")]
    Yaml(Box<yaml::Place>),
    #[cfg(feature = "cbor")]
    Cbor(cbor::Place),
    #[cfg(not(all(feature = "yaml", feature = "cbor")))]
    NotEnabled(Format),
}

/// What the formats fill in as they go.
#[derive(Clone)]
struct Reading {
    decoder: Decoder,
    expected: Option<&'static MessageInfo>,
    head: ListHead,
    head_len: usize,
    item_type: TypeMeta,
    layout: Layout,
    count: usize,
}

impl<T: Decode> ListDecoder<T> {
    /// A decoder for one list, or one page of a list, in `format`.
    pub fn new(format: Format) -> ListDecoder<T> {
        let list = List::new(format, T::own_table());
        ListDecoder { list, fuse: Fuse::default(), item: PhantomData }
    }

    /// Reads each item with the options and limits of `decoder`.
    #[must_use]
    pub fn with_decoder(mut self, mut decoder: Decoder) -> ListDecoder<T> {
        self.fuse.take_start(&mut decoder);
        self.list.input.set_limits(decoder.limits());
        self.list.reading.decoder = decoder;
        self
    }

    /// Sets the apiVersion and kind that the list has until it names its own. If it names others
    /// only after its items, which have been read as these, that is an error.
    #[must_use]
    pub fn assume(mut self, api_version: impl Into<Str>, kind: impl Into<Str>) -> ListDecoder<T> {
        self.list.reading.head = ListHead::new(api_version, kind);
        self
    }

    /// Takes bytes from the front of `input`, such as a `&[u8]` or a `Bytes`, until it has an item.
    /// `None` means that it has taken them all and needs more.
    ///
    /// An error without an [`item`](crate::Error::item) ends the list: later input is discarded. A
    /// Status in place of the list is such an error, and [holds it](crate::Error::status).
    pub fn decode(&mut self, input: &mut impl Buf) -> Option<Result<T>> {
        self.drive(input, List::next)
    }

    fn drive<U>(
        &mut self,
        input: &mut impl Buf,
        step: impl Fn(&mut List, &mut &[u8]) -> Result<Option<U>>,
    ) -> Option<Result<U>> {
        if !self.list.terminator.is_empty() {
            let mut terminator = self.list.terminator;
            let result = self.fuse.drive(&mut terminator, |chunk| step(&mut self.list, chunk));
            self.list.terminator = terminator;
            return result;
        }
        self.fuse.drive(input, |chunk| step(&mut self.list, chunk))
    }

    /// What has come of the list's own fields. Except in protobuf, they may follow the items.
    pub fn head(&self) -> &ListHead {
        &self.list.reading.head
    }

    /// Whether the end of the list has been read, whatever has followed it.
    pub fn has_ended(&self) -> bool {
        self.list.is_whole()
    }

    /// Says that the body has ended, and gives the list's own fields.
    ///
    /// # Errors
    ///
    /// It is an error if the list is not whole, so do not take the items for all there are until
    /// this succeeds.
    pub fn finish(&self) -> Result<ListHead> {
        self.fuse.finish(|| self.list.finish())
    }

    /// Says that no more input comes, so that `decode` gives what has waited for that.
    pub(super) fn end_input(&mut self) {
        #[cfg(feature = "yaml")]
        if let Place::Yaml(place) = &mut self.list.place {
            self.list.terminator = place.terminator();
        }
    }

    /// Gives the [`Decoder`] back, so that the next page or watch shares values with this one.
    pub fn into_decoder(self) -> Decoder {
        self.list.reading.decoder
    }
}

impl List {
    #[inline]
    fn new(format: Format, expected: Option<&'static MessageInfo>) -> List {
        let (decoder, input) = (Decoder::new(), Input::new(format));
        let place = match format {
            Format::Protobuf => Place::Protobuf(protobuf::Place::default()),
            Format::Json => Place::Json(json::Place::default()),
            #[cfg(feature = "yaml")]
            Format::Yaml => Place::Yaml(Box::default()),
            #[cfg(feature = "cbor")]
            Format::Cbor => Place::Cbor(cbor::Place::default()),
            #[cfg(not(all(feature = "yaml", feature = "cbor")))]
            _ => Place::NotEnabled(format),
        };
        let (head, item_type, layout) = (ListHead::default(), TypeMeta::default(), Layout::Plain);
        let reading = Reading { decoder, expected, head, head_len: 0, item_type, layout, count: 0 };
        List {
            format,
            input,
            place,
            reading,
            waiting: AssertUnwindSafe::default(),
            waiting_len: 0,
            terminator: b"",
        }
    }

    fn next<T: Decode>(&mut self, chunk: &mut &[u8]) -> Result<Option<T>> {
        loop {
            if self.is_whole()
                && let Some(waiting) = self.waiting.pop_front()
            {
                let (index, start, bytes) = waiting?;
                let piece = Piece { bytes: &bytes, start, exceeded: None };
                return self.reading.item(self.format, piece, index).map(Some);
            }
            if self.needs_input(chunk)? {
                return Ok(None);
            }
            let reading = &mut self.reading;
            let piece = self.place.step(&mut self.input, chunk, reading);
            let Some(piece) = piece.transpose() else { continue };
            let index = reading.count;
            let piece = piece.and_then(|piece| reading.count_item(self.format, piece));
            if self.waiting.is_empty() || piece.as_ref().is_err_and(|error| error.item().is_none())
            {
                let piece = piece?;
                match reading.item(self.format, piece, index) {
                    Err(error) if reading.lacks_kind() && error.kind() == ErrorKind::WrongKind => {
                        self.waiting.push_back(Ok((index, piece.start, piece.bytes.into())));
                        continue;
                    }
                    #[cfg(feature = "yaml")]
                    item if let Some(origin) = self.place.yaml_item() => {
                        return reading.judge_yaml(item, origin, index).map(Some);
                    }
                    item => return item.map(Some),
                }
            }
            let len = piece.as_ref().map_or(0, |piece| piece.bytes.len());
            self.waiting_len += len + size_of::<(usize, Position, Box<[u8]>)>();
            self.waiting.push_back(piece.map(|piece| (index, piece.start, piece.bytes.into())));
            let fits = reading.decoder.cx.limits.check_input_size(self.waiting_len);
            fits.map_err(|error| self.input.position.mark(error))?;
        }
    }

    #[inline]
    fn needs_input(&mut self, chunk: &mut &[u8]) -> Result<bool> {
        Ok(self.input.skip_excess(chunk)? || chunk.is_empty() && !self.has_more_at_hand())
    }

    /// Whether the format can take a step without input.
    fn has_more_at_hand(&self) -> bool {
        match &self.place {
            #[cfg(feature = "yaml")]
            Place::Yaml(place) => place.has_more_at_hand,
            #[cfg(feature = "cbor")]
            Place::Cbor(place) => place.is_at_end(),
            _ => false,
        }
    }

    fn is_whole(&self) -> bool {
        match &self.place {
            Place::Protobuf(place) => place.is_whole() && !self.input.is_inside_piece(),
            Place::Json(place) => place.is_whole(),
            #[cfg(feature = "yaml")]
            Place::Yaml(place) => place.is_whole,
            #[cfg(feature = "cbor")]
            Place::Cbor(place) => place.is_whole(),
            #[cfg(not(all(feature = "yaml", feature = "cbor")))]
            Place::NotEnabled(_) => false,
        }
    }

    #[inline]
    fn finish(&self) -> Result<ListHead> {
        match self.place {
            #[cfg(not(all(feature = "yaml", feature = "cbor")))]
            Place::NotEnabled(_) => Err(self.format.not_enabled()),
            _ if !self.is_whole() => {
                let count = self.reading.count;
                Err(self.input.cut_inside(&format!("the list, after {count} of its items")))
            }
            _ => Ok(self.reading.head.clone()),
        }
    }
}

impl Place {
    /// Takes one part of the list, and gives it if it is an item.
    #[inline]
    fn step<'a, 'c: 'a>(
        &'a mut self,
        input: &'a mut Input,
        chunk: &mut &'c [u8],
        reading: &mut Reading,
    ) -> Result<Option<Piece<'a>>> {
        match self {
            Place::Protobuf(place) => place.step(input, chunk, reading),
            Place::Json(place) => place.step(input, chunk, reading),
            #[cfg(feature = "yaml")]
            Place::Yaml(place) => place.step(input, chunk, reading),
            #[cfg(feature = "cbor")]
            Place::Cbor(place) => place.step(input, chunk, reading),
            #[cfg(not(all(feature = "yaml", feature = "cbor")))]
            Place::NotEnabled(format) => Err(format.not_enabled()),
        }
    }
}

impl Reading {
    /// Holds the list to the expected kind, and works out what its items are.
    #[inline]
    fn settle_type(&mut self, format: Format, has_items: bool) -> Result<()> {
        (self.item_type, self.layout) = (self.head.item_type(), self.head.layout());
        self.head.check(self.expected, format, has_items)
    }

    /// Starts on one of the list's own fields, which together may take as much as one item.
    fn begin_field(&mut self, input_len: usize, field: &[u8]) -> Result<()> {
        self.head_len += input_len;
        let limit = self.decoder.cx.limits.frame_size();
        if self.head_len > limit {
            return Err(crate::error::limits::frame_too_large(limit));
        }
        self.decoder.cx.begin(field)
    }

    /// Whether an item may have to wait for the list's kind.
    #[inline]
    fn lacks_kind(&self) -> bool {
        (self.head.kind.is_empty() || self.head.api_version.is_empty()) && self.expected.is_none()
    }

    /// Counts an item, and fails it if it is over the limit.
    #[inline]
    fn count_item<'a>(&mut self, format: Format, piece: Piece<'a>) -> Result<Piece<'a>> {
        self.count += 1;
        piece.whole().map_err(|error| match error.kind() {
            ErrorKind::Limit => {
                let failed = FailedItem::read_start(self.count - 1, format, piece.bytes);
                error.of_item(FailedItem { is_in_list: true, ..failed })
            }
            _ => error,
        })
    }

    fn item<T: Decode>(&mut self, format: Format, piece: Piece<'_>, index: usize) -> Result<T> {
        match format {
            #[cfg(feature = "yaml")]
            Format::Yaml => self.converted_item(piece.bytes, piece.start, index),
            #[cfg(feature = "cbor")]
            Format::Cbor => self.cbor_item(piece, index),
            _ => self.plain_item(format, piece, index),
        }
    }

    /// Reads the JSON that an item stands for. An error points to the start of the item.
    #[cfg(any(feature = "yaml", feature = "cbor"))]
    fn converted_item<T: Decode>(
        &mut self,
        json: &[u8],
        start: Position,
        index: usize,
    ) -> Result<T> {
        let cx = &mut self.decoder.cx;
        let item = cx.begin(json).and_then(|()| T::read_json_item(json, &self.item_type, cx));
        item.map_err(|error| start.mark(error).of_item(failed(index, Format::Json, json)))
    }

    fn plain_item<T: Decode>(
        &mut self,
        format: Format,
        piece: Piece<'_>,
        index: usize,
    ) -> Result<T> {
        let cx = &mut self.decoder.cx;
        let (mut item_format, mut item) = (format, piece.bytes);
        let mut read = |cx: &mut Context| {
            if format == Format::Protobuf {
                item = next_field(item)?.0.payload()?;
                let keeps_extension = self.expected.is_some_and(|table| table.kind.is_none());
                if self.layout != Layout::Mixed || keeps_extension {
                    cx.begin(item)?;
                    return T::read_protobuf_item(item, &self.item_type, cx);
                }
                item = raw_of(item)?.unwrap_or(b"null");
                if item.starts_with(MAGIC) {
                    cx.begin(item)?;
                    return T::read_protobuf(item, cx);
                }
                item_format = Format::Json;
            }
            cx.begin(item)?;
            T::read_json_item(item, &self.item_type, cx)
        };
        read(cx).map_err(|error| piece.blame(error, item, failed(index, item_format, item)))
    }
}

#[inline]
fn failed(index: usize, format: Format, item: &[u8]) -> FailedItem {
    FailedItem { is_in_list: true, ..FailedItem::read(index, format, item) }
}

impl<T> fmt::Debug for ListDecoder<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.list.input.debug("ListDecoder", f)
    }
}
