//! Walks the envelope and the outer message of a protobuf list.

use super::Reading;
use crate::Format;
use crate::api::meta::v1::Status;
use crate::codec::protobuf::Wire;
use crate::error::{Error, ErrorKind, Result, within};
use crate::payload::envelope::{Envelope, merge_type_meta};
use crate::schema::type_meta::TypeMeta;
use crate::stream::input::{Input, Piece};
use crate::syntax::protobuf::envelope::{MAGIC, Parts, RAW, TYPE_META};
use crate::syntax::protobuf::wire;
use crate::syntax::protobuf::wire::{FIXED32, FIXED64, LEN, START_GROUP};

/// How far the list has been read.
#[derive(Default)]
pub(super) struct Place {
    has_magic: bool,
    /// The bytes still to come of the list's message, once it has begun.
    message_left: Option<u64>,
}

/// What the first bytes of a field say.
struct Header {
    number: u32,
    wire_type: u8,
    len: usize,
    payload_len: u64,
}

impl Header {
    /// A key and a length, each a varint.
    const LONGEST: usize = 20;

    #[inline]
    fn read(bytes: &[u8]) -> Result<Header> {
        let (key, rest) = wire::varint(bytes)?;
        let (payload_len, rest) = match key as u8 & 7 {
            LEN => wire::varint(rest)?,
            FIXED64 => (8, rest),
            FIXED32 => (4, rest),
            START_GROUP => {
                let message = "a list with a protobuf group of its own can only be read whole";
                return Err(Error::new(ErrorKind::Unsupported, message));
            }
            _ => (0, wire::next_field(bytes)?.1),
        };
        let (number, len) = (wire::number_of(key) as u32, bytes.len() - rest.len());
        Ok(Header { number, wire_type: key as u8 & 7, len, payload_len })
    }
}

impl Place {
    pub(super) fn is_whole(&self) -> bool {
        self.message_left == Some(0)
    }

    /// Takes one field, and gives it if it is an item.
    #[inline]
    pub(super) fn step<'a, 'c: 'a>(
        &mut self,
        input: &'a mut Input,
        chunk: &mut &'c [u8],
        reading: &mut Reading,
    ) -> Result<Option<Piece<'a>>> {
        if !self.has_magic {
            if let Some(piece) = input.sized(chunk, MAGIC.len()) {
                self.has_magic = piece.bytes == MAGIC;
                if !self.has_magic {
                    reading.decoder.cx.begin(piece.bytes)?;
                    Envelope::open(piece.bytes, &|_| None, &mut reading.decoder.cx)?;
                }
            }
            return Ok(None);
        }
        let here = input.position;
        let (first, len) = input.peek::<{ Header::LONGEST }>(chunk);
        let header = match Header::read(&first[..len]) {
            Ok(header) => header,
            Err(error) if error.kind() == ErrorKind::Truncated => {
                return Ok(input.gather(chunk, None));
            }
            Err(error) => return Err(here.mark(error)),
        };
        let left = self.message_left.filter(|left| *left > 0);
        if (left, header.number, header.wire_type) == (None, RAW, LEN) && !reading.head.is_status()
        {
            input.sized(chunk, header.len);
            if self.message_left.replace(header.payload_len).is_some() {
                return Err(here.mark(Error::invalid_value("the envelope has two messages")));
            }
            return reading.settle_type(Format::Protobuf, false).map(|()| None);
        }
        let field_len = header.payload_len.saturating_add(header.len as u64);
        if let Some(left) = left.filter(|left| field_len > *left) {
            return Err(here.mark(wire::cut_short(field_len, left as usize)));
        }
        let is_item = (header.number, header.wire_type) == (reading.layout.items_number(), LEN);
        if left.is_none() || !is_item {
            input.check_size(header.payload_len)?;
        }
        let Some(piece) = input.with_header(chunk, header.len, header.payload_len) else {
            return Ok(None);
        };
        let read = match left {
            Some(left) => {
                self.message_left = Some(left - field_len);
                if is_item {
                    return Ok(Some(piece));
                }
                list_field(piece.bytes, reading)
            }
            None => self.envelope_field(piece.bytes, reading),
        };
        read.map(|()| None).map_err(|error| match error.kind() {
            ErrorKind::Status => error,
            _ => piece.place(error, piece.bytes),
        })
    }

    #[inline]
    fn envelope_field(&self, bytes: &[u8], reading: &mut Reading) -> Result<()> {
        reading.begin_field(bytes.len(), bytes)?;
        let (head, cx) = (&mut reading.head, &mut reading.decoder.cx);
        let (field, mut parts) = (wire::next_field(bytes)?.0, Parts::default());
        parts.take(field)?;
        match field.number {
            TYPE_META if self.message_left.is_some() => {
                let message = "a list that names its kind last can only be read whole";
                Err(Error::new(ErrorKind::Unsupported, message))
            }
            TYPE_META => {
                let mut type_meta =
                    TypeMeta { api_version: head.api_version.clone(), kind: head.kind.clone() };
                merge_type_meta(&mut type_meta, &parts, cx)?;
                (head.api_version, head.kind) = (type_meta.api_version, type_meta.kind);
                Ok(())
            }
            RAW => {
                let mut status = Status::default();
                Wire::merge(&mut status, field, cx)?;
                Err(Error::from_status(status, "a list"))
            }
            _ => Ok(()),
        }
    }
}

/// Reads a field of the list that is not an item.
#[inline]
fn list_field(bytes: &[u8], reading: &mut Reading) -> Result<()> {
    reading.begin_field(bytes.len(), bytes)?;
    let (field, _) = wire::next_field(bytes)?;
    if field.number == reading.layout.metadata_number() {
        Wire::merge(&mut reading.head.metadata, field, &mut reading.decoder.cx)
            .map_err(within("metadata"))
    } else if field.number == reading.layout.items_number() {
        field.expect(LEN).map(drop).map_err(within("items"))
    } else {
        wire::check_number(field).map(|()| reading.head.unknown_fields.push_protobuf(bytes))
    }
}
