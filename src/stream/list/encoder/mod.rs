//! Writes a list item by item.

#[cfg(feature = "cbor")]
mod cbor;
mod json;
mod protobuf;
#[cfg(feature = "threads")]
mod threads;
#[cfg(feature = "yaml")]
mod yaml;

use std::fmt;

use self::json::json_name;
#[cfg(feature = "threads")]
pub use self::threads::EncodedItem;
use super::head::{Layout, ListHead};
use crate::error::{Error, ErrorKind, Result, Segment, quote};
use crate::payload::encoder::Encodable;
use crate::schema::type_meta::TypeMeta;
use crate::{Encode, Encoder, Format};

/// Writes a list item by item, with the bytes that the whole list would have. It does no I/O.
///
/// A list is its start, its items and its end. In protobuf and CBOR the start states the size of
/// the items, so [it is written after them](ListEncoder::start_needs_items), and put in front.
///
/// ```
/// # #[cfg(feature = "core")] {
/// use kubewire::stream::{ListEncoder, ListHead};
/// use kubewire::{Format, api::core::v1::{Pod, PodList}};
///
/// let pods: PodList = vec![Pod::default(); 3].into_iter().collect();
/// let mut list = ListEncoder::new(Format::Json, ListHead::of::<Pod>());
/// let mut body = Vec::new();
/// list.append_start(&mut body)?;
/// for pod in &pods {
///     list.append_item(&mut body, pod)?;
/// }
/// list.append_end(&mut body)?;
/// assert_eq!(body, kubewire::json::to_vec(&pods));
/// # }
/// # Ok::<(), kubewire::Error>(())
/// ```
pub struct ListEncoder {
    encoder: Encoder,
    head: ListHead,
    keeps_spelling: bool,
    layout: Layout,
    item_type: TypeMeta,
    /// How the JSON of an item starts when it stands on its own.
    json_name: Vec<u8>,
    count: usize,
    items_len: usize,
    has_started: bool,
    has_ended: bool,
    scratch: Vec<u8>,
}

impl ListEncoder {
    /// An encoder for one list in a [`Format`], or with the options of an [`Encoder`].
    pub fn new(encoder: impl Into<Encoder>, head: ListHead) -> ListEncoder {
        let item_type = head.item_type();
        ListEncoder {
            encoder: encoder.into(),
            keeps_spelling: false,
            layout: head.layout(),
            json_name: json_name(&item_type.api_version, &item_type.kind),
            item_type,
            head,
            count: 0,
            items_len: 0,
            has_started: false,
            has_ended: false,
            scratch: Vec::new(),
        }
    }

    /// Writes a list that was read from JSON as it came, which is how custom resources pass
    /// through: its own fields keep their order and spelling, and its items their apiVersion and
    /// kind. Changes to the public fields of the head are then not written.
    #[must_use]
    pub fn keep_spelling(self, keep: bool) -> ListEncoder {
        ListEncoder { keeps_spelling: keep, ..self }
    }

    /// Replaces the list's own fields, for those that are learned late.
    ///
    /// # Errors
    ///
    /// It is an error to change the apiVersion, the kind, or anything that has been written.
    #[inline]
    pub fn set_head(&mut self, head: ListHead) -> Result<()> {
        let written = self.written_parts()?;
        let old = std::mem::replace(&mut self.head, head);
        let is_same_type =
            (&old.api_version, &old.kind) == (&self.head.api_version, &self.head.kind);
        let refusal = match self.written_parts() {
            Ok(now) if is_same_type && now == written => return Ok(()),
            Ok(_) => {
                Error::invalid_value("the list's kind or metadata changes after its first items")
            }
            Err(unwritable) => unwritable,
        };
        self.head = old;
        Err(refusal)
    }

    /// Whether [`append_start`](ListEncoder::append_start) must wait for the last item.
    pub fn start_needs_items(&self) -> bool {
        matches!(self.encoder.format, Format::Protobuf | Format::Cbor)
    }

    /// Writes what stands in front of the items to the end of `buffer`.
    ///
    /// # Errors
    ///
    /// Fails if the format cannot carry what is to be written, as [`Encoder::append`] does.
    #[inline]
    pub fn append_start(&mut self, buffer: &mut Vec<u8>) -> Result<()> {
        buffer.extend(self.around_items()?.0);
        self.has_started = true;
        Ok(())
    }

    /// Writes an item to the end of `buffer`, which stays as it was if that fails.
    ///
    /// # Errors
    ///
    /// Fails if the format cannot carry what is to be written, as [`Encoder::append`] does.
    pub fn append_item<T: Encode>(&mut self, buffer: &mut Vec<u8>, item: &T) -> Result<()> {
        let mut scratch = std::mem::take(&mut self.scratch);
        scratch.clear();
        let written =
            self.append_with(buffer, |this, out| this.write_item(out, item, &mut scratch));
        self.scratch = scratch;
        written
    }

    fn append_with(
        &mut self,
        buffer: &mut Vec<u8>,
        write: impl FnOnce(&ListEncoder, &mut Vec<u8>) -> Result<()>,
    ) -> Result<()> {
        let start = buffer.len();
        let written = self.start_item(buffer).and_then(|()| write(self, buffer));
        if let Err(error) = written {
            buffer.truncate(start);
            return Err(error.within(Segment::Index(self.count)).within(Segment::field("items")));
        }
        self.count += 1;
        self.items_len += buffer.len() - start;
        Ok(())
    }

    /// Writes what stands after the items to the end of `buffer`.
    ///
    /// # Errors
    ///
    /// Fails if the format cannot carry what is to be written, as [`Encoder::append`] does.
    #[inline]
    pub fn append_end(&mut self, buffer: &mut Vec<u8>) -> Result<()> {
        buffer.extend(self.around_items()?.1);
        self.has_ended = true;
        Ok(())
    }

    /// The start and the end, each if it has been written.
    #[inline]
    fn written_parts(&self) -> Result<[Option<Vec<u8>>; 2]> {
        if !self.has_started && !self.has_ended {
            return Ok([None, None]);
        }
        let (start, end) = self.around_items()?;
        Ok([self.has_started.then_some(start), self.has_ended.then_some(end)])
    }

    /// The start and the end, given the items so far.
    #[inline]
    fn around_items(&self) -> Result<(Vec<u8>, Vec<u8>)> {
        self.encoder.check_loss(self.encoder.format, |format| self.head.fields_lost_in(format))?;
        match self.encoder.format {
            Format::Protobuf => Ok(self.around_protobuf_items()),
            Format::Json => self.around_json_items(),
            #[cfg(feature = "yaml")]
            Format::Yaml => self.around_yaml_items(),
            #[cfg(feature = "cbor")]
            Format::Cbor => self.around_cbor_items(),
            #[cfg(not(all(feature = "yaml", feature = "cbor")))]
            format => Err(format.not_enabled()),
        }
    }

    /// Writes what stands between the items so far and the next.
    #[inline]
    fn start_item(&self, out: &mut Vec<u8>) -> Result<()> {
        if self.has_ended {
            return Err(Error::new(ErrorKind::Unsupported, "the list has ended"));
        }
        if self.has_started && self.start_needs_items() {
            let message =
                format_args!("in {} the start comes after the items", self.encoder.format);
            return Err(Error::new(ErrorKind::Unsupported, message));
        }
        match (self.encoder.format, self.count) {
            (Format::Json, 0) => self.append_json(out, b"[", 1),
            (Format::Json, _) => self.append_json(out, b",", 2),
            (Format::Yaml, 0) => out.extend_from_slice(b"items:\n"),
            _ => {}
        }
        Ok(())
    }

    #[inline]
    fn write_item(
        &self,
        out: &mut Vec<u8>,
        item: &dyn Encodable,
        scratch: &mut Vec<u8>,
    ) -> Result<()> {
        // In protobuf, each item of a mixed list has a format of its own.
        if (self.encoder.format, self.layout) != (Format::Protobuf, Layout::Mixed) {
            self.check_loss(item, self.encoder.format)?;
        }
        match self.encoder.format {
            Format::Protobuf => self.write_protobuf_item(out, item, scratch),
            Format::Json => self.write_json_item(out, item, scratch),
            #[cfg(feature = "yaml")]
            Format::Yaml => self.write_yaml_item(out, item, scratch),
            #[cfg(feature = "cbor")]
            Format::Cbor => self.write_cbor_item(out, item, scratch),
            #[cfg(not(all(feature = "yaml", feature = "cbor")))]
            format => Err(format.not_enabled()),
        }
    }

    fn check_loss(&self, item: &dyn Encodable, format: Format) -> Result<()> {
        self.encoder.check_loss(format, |format| item.left_out_of(format))
    }

    /// Whether the list's kind says what the items are, so that they do not.
    fn names_items(&self) -> bool {
        self.layout == Layout::Plain && !self.keeps_spelling
    }

    #[inline]
    fn check_item(&self, found: &TypeMeta) -> Result<()> {
        let is_same_struct = self.layout.is_v1beta1() && found.kind == self.item_type.kind;
        if *found == self.item_type || is_same_struct || self.item_type.kind.is_empty() {
            return Ok(());
        }
        let [list, kind, version] =
            [&self.head.kind, &found.kind, &found.api_version].map(|text| quote(text.wire_bytes()));
        let message = format_args!("a {list} cannot hold a {kind} of {version}");
        Err(Error::new(ErrorKind::WrongKind, message))
    }
}

impl fmt::Debug for ListEncoder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ListEncoder")
            .field("encoder", &self.encoder)
            .field("items", &self.count)
            .finish_non_exhaustive()
    }
}
