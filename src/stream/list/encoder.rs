use super::head::{Layout, ListHead};
use crate::context::Context;
use crate::encoder::Encodable;
use crate::error::{Error, ErrorKind, Result, Segment, quote};
use crate::json::text::{write_indented, write_string};
use crate::protobuf::envelope::{Envelope, Enveloped};
use crate::protobuf::sink::{Encoded, Payload, Sink};
use crate::type_meta::{TypeMeta, TypeName};
use crate::{Encode, Encoder, Format};

/// Writes a list item by item, with the bytes that the whole list would have. It does no I/O.
///
/// A list is its start, its items and its end. In protobuf and CBOR the start states the size of
/// the items, so [it is written after them](ListEncoder::start_needs_items), and put in front.
///
/// ```
/// # #[cfg(feature = "core")] {
/// use kubewire::stream::{ListEncoder, ListHead};
/// use kubewire::{Encoder, Format, api::core::v1::{Pod, PodList}};
///
/// let pods: PodList = vec![Pod::default(); 3].into_iter().collect();
/// let mut list = ListEncoder::new(Encoder::new(Format::Json), ListHead::of::<Pod>());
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
    scratch: Vec<u8>,
}

impl ListEncoder {
    /// An encoder for one list.
    pub fn new(encoder: Encoder, head: ListHead) -> ListEncoder {
        let item_type = head.item_type();
        ListEncoder {
            encoder,
            keeps_spelling: false,
            layout: head.layout(),
            json_name: json_name(&item_type.api_version, &item_type.kind),
            item_type,
            head,
            count: 0,
            items_len: 0,
            has_started: false,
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

    /// The list's own fields, for those that are learned late. The apiVersion and kind must stay.
    pub fn head_mut(&mut self) -> &mut ListHead {
        &mut self.head
    }

    /// Whether [`append_start`](ListEncoder::append_start) must wait for the last item.
    pub fn start_needs_items(&self) -> bool {
        matches!(self.encoder.format, Format::Protobuf | Format::Cbor)
    }

    /// Writes what stands in front of the items to the end of `buffer`.
    pub fn append_start(&mut self, buffer: &mut Vec<u8>) -> Result<()> {
        self.has_started = true;
        match self.encoder.format {
            Format::Protobuf => buffer.extend(self.around_protobuf_items().0),
            Format::Json => self.append_json(buffer, &self.around_json_items()?.0, 0),
            Format::Yaml | Format::Cbor => return Err(self.encoder.format.not_enabled()),
        }
        Ok(())
    }

    /// Writes an item to the end of `buffer`, which stays as it was if that fails.
    pub fn append_item<T: Encode>(&mut self, buffer: &mut Vec<u8>, item: &T) -> Result<()> {
        let (start, mut scratch) = (buffer.len(), std::mem::take(&mut self.scratch));
        scratch.clear();
        let written = self.write_item(buffer, item, &mut scratch);
        self.scratch = scratch;
        if let Err(error) = written {
            buffer.truncate(start);
            return Err(error.within(Segment::Index(self.count)).within(Segment::field("items")));
        }
        self.count += 1;
        self.items_len += buffer.len() - start;
        Ok(())
    }

    /// Writes what stands after the items to the end of `buffer`.
    pub fn append_end(&self, buffer: &mut Vec<u8>) -> Result<()> {
        match self.encoder.format {
            Format::Protobuf => buffer.extend(self.around_protobuf_items().1),
            Format::Json => {
                let after = self.around_json_items()?.1;
                match self.count {
                    0 => self.append_json(buffer, &[self.no_items(), &after].concat(), 1),
                    _ => self.append_json(buffer, &[b"]", &*after].concat(), 2),
                }
                buffer.extend((!self.encoder.pretty).then_some(b'\n'));
            }
            Format::Yaml | Format::Cbor => return Err(self.encoder.format.not_enabled()),
        }
        Ok(())
    }

    fn write_item(
        &self,
        out: &mut Vec<u8>,
        item: &dyn Encodable,
        scratch: &mut Vec<u8>,
    ) -> Result<()> {
        if self.has_started && self.start_needs_items() {
            let message =
                format_args!("in {} the start comes after the items", self.encoder.format);
            return Err(Error::new(ErrorKind::Unsupported, message));
        }
        match self.encoder.format {
            Format::Protobuf => self.write_protobuf_item(out, item, scratch)?,
            Format::Json => {
                let json = self.json_item(item, scratch)?;
                match self.count {
                    0 => self.append_json(out, b"[", 1),
                    _ => self.append_json(out, b",", 2),
                }
                self.append_json(out, json, 2);
            }
            Format::Yaml | Format::Cbor => return Err(self.encoder.format.not_enabled()),
        }
        Ok(())
    }

    fn append_json(&self, out: &mut Vec<u8>, json: &[u8], depth: usize) {
        if self.encoder.pretty {
            write_indented(out, json, depth);
        } else {
            out.extend_from_slice(json);
        }
    }

    fn no_items(&self) -> &'static [u8] {
        if matches!(self.layout, Layout::MetadataOnly { .. }) { b"null" } else { b"[]" }
    }

    /// The compact JSON before and after the value of `items`.
    fn around_json_items(&self) -> Result<(Vec<u8>, Vec<u8>)> {
        let ListHead { api_version, kind, metadata, unknown_fields, spelling } = &self.head;
        let (mut before, after) = if self.keeps_spelling && !spelling.is_empty() {
            (spelling.before_items.clone(), &*spelling.after_items)
        } else {
            let mut before = json_name(api_version, kind);
            before.extend_from_slice(br#""metadata":"#);
            metadata.write_json(&mut before)?;
            (before, unknown_fields.json())
        };
        before.extend_from_slice(br#","items":"#);
        before[0] = b'{';
        Ok((before, [after, b"}"].concat()))
    }

    /// The compact JSON of an item, which says what it is only where the list's kind does not.
    fn json_item<'s>(&self, item: &dyn Encodable, scratch: &'s mut Vec<u8>) -> Result<&'s [u8]> {
        item.write_json(scratch)?;
        if self.layout != Layout::Plain || self.keeps_spelling {
            return Ok(scratch);
        }
        if scratch.starts_with(&self.json_name) {
            let rest = &mut scratch[self.json_name.len() - 1..];
            rest[0] = b'{';
            return Ok(rest);
        }
        if scratch.starts_with(br#"{"kind":"#) {
            self.check_item(&crate::json::type_meta::probe(scratch, &Context::default())?)?;
        }
        Ok(scratch)
    }

    fn check_item(&self, found: &TypeMeta) -> Result<()> {
        if *found == self.item_type || self.item_type.kind.is_empty() {
            return Ok(());
        }
        let [list, kind, version] =
            [&self.head.kind, &found.kind, &found.api_version].map(|text| quote(text.wire_bytes()));
        let message = format_args!("a {list} cannot hold a {kind} of {version}");
        Err(Error::new(ErrorKind::WrongKind, message))
    }

    fn write_protobuf_item(
        &self,
        out: &mut Vec<u8>,
        item: &dyn Encodable,
        scratch: &mut Vec<u8>,
    ) -> Result<()> {
        if self.layout == Layout::Mixed {
            // Go keeps these items as JSON, even in protobuf.
            item.write_json(scratch).or_else(|error| {
                scratch.clear();
                item.write_protobuf(scratch).or(Err(error))
            })?;
            Nested(self.layout.items_number(), &Nested(1, &Encoded(scratch))).append_to(out);
            return Ok(());
        }
        item.write_protobuf(scratch)?;
        let mut cx = Context::default();
        cx.begin(scratch)?;
        let envelope = Envelope::open(scratch, &|_| None, &mut cx)?;
        self.check_item(&envelope.type_meta)?;
        Nested(self.layout.items_number(), &Encoded(envelope.message)).append_to(out);
        Ok(())
    }

    /// The bytes before and after the items.
    fn around_protobuf_items(&self) -> (Vec<u8>, Vec<u8>) {
        let ListHead { api_version, kind, metadata, unknown_fields, .. } = &self.head;
        let metadata = Nested(self.layout.metadata_number(), metadata).to_vec();
        let (first, last) = metadata.split_at(match self.layout.metadata_number() {
            1 => metadata.len(),
            _ => 0,
        });
        let last = [last, unknown_fields.protobuf()].concat();

        let mut before = Enveloped(TypeName { api_version, kind }, &Encoded(&[])).to_vec();
        let trailer = before.split_off(before.len() - ENVELOPE_TRAILER_LEN);
        // The last byte is the length of the empty message.
        before.pop();
        let len = first.len() + self.items_len + last.len();
        prost::encoding::encode_varint(len as u64, &mut before);
        ([&before, first].concat(), [last, trailer].concat())
    }
}

/// An envelope's empty contentEncoding and contentType.
const ENVELOPE_TRAILER_LEN: usize = 4;

/// The start of an object that says what it is, with the comma after it.
fn json_name(api_version: &str, kind: &str) -> Vec<u8> {
    let mut json = br#"{"kind":"#.to_vec();
    write_string(&mut json, kind.as_bytes());
    json.extend_from_slice(br#","apiVersion":"#);
    write_string(&mut json, api_version.as_bytes());
    json.push(b',');
    json
}

/// A length-delimited field with this number.
struct Nested<'a, P>(u32, &'a P);

impl<P: Payload> Payload for Nested<'_, P> {
    fn put_into<S: Sink>(&self, out: S) -> S {
        out.nested(self.0, |out| self.1.put_into(out))
    }
}

impl std::fmt::Debug for ListEncoder {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("ListEncoder")
            .field("encoder", &self.encoder)
            .field("items", &self.count)
            .finish_non_exhaustive()
    }
}
