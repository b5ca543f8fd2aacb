//! The bytes that an object is read from, and how a record holds them.

use std::borrow::Cow;

use crate::context::Context;
use crate::payload::envelope::Envelope;
use crate::schema::type_meta::TypeMeta;
use crate::syntax::protobuf::wire;
use crate::{Decode, Format, Result, Str};

/// What a record's bytes are.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Spelling {
    /// The protobuf of a generated type as Go writes it, without an envelope.
    Regular,
    /// The same, with its [marks](super::marks).
    Marked,
    /// A whole payload, in protobuf or JSON.
    Whole(Format),
    /// A list's item, after the apiVersion and the kind that the list gave it, each with its length.
    Item(Format),
}

pub(super) struct Source<'a> {
    /// Protobuf or JSON.
    pub(super) format: Format,
    /// `None` for a whole payload.
    pub(super) item_type: Option<Cow<'a, TypeMeta>>,
    pub(super) bytes: &'a [u8],
}

impl<'a> Source<'a> {
    pub(super) fn read<K: Decode>(&self, cx: &mut Context) -> Result<K> {
        match (self.format, &self.item_type) {
            (Format::Protobuf, None) => K::read_protobuf(self.bytes, cx),
            (Format::Protobuf, Some(item_type)) => K::read_protobuf_item(self.bytes, item_type, cx),
            (_, None) => K::read_json(self.bytes, cx),
            (_, Some(item_type)) => K::read_json_item(self.bytes, item_type, cx),
        }
    }

    /// The object's own bytes, and what stands around them to say what it is. `None` if the envelope
    /// is broken.
    pub(super) fn open(&self) -> Option<Envelope<'a>> {
        self.open_within(&mut super::unlimited(&[]))
    }

    pub(super) fn open_within(&self, cx: &mut Context) -> Option<Envelope<'a>> {
        if self.format == Format::Protobuf && self.item_type.is_none() {
            return Envelope::open(self.bytes, &|_| None, cx).ok();
        }
        let type_meta = self.item_type.as_deref().cloned().unwrap_or_default();
        Some(Envelope { type_meta, message: self.bytes })
    }

    pub(super) fn message(&self) -> &'a [u8] {
        self.open().map_or(&[], |envelope| envelope.message)
    }

    pub(super) fn to_record(&self) -> (Spelling, Cow<'a, [u8]>) {
        let Some(item_type) = &self.item_type else {
            return (Spelling::Whole(self.format), self.bytes.into());
        };
        let mut record = Vec::new();
        for text in [&item_type.api_version, &item_type.kind].map(Str::wire_bytes) {
            prost::encoding::encode_varint(text.len() as u64, &mut record);
            record.extend_from_slice(text);
        }
        record.extend_from_slice(self.bytes);
        (Spelling::Item(self.format), record.into())
    }

    pub(super) fn from_record(spelling: Spelling, mut bytes: &'a [u8]) -> Source<'a> {
        let mut text = || {
            let (len, rest) = wire::length(bytes).expect("`to_record` wrote it");
            bytes = &rest[len..];
            Str::from_wire(&rest[..len])
        };
        let (format, item_type) = match spelling {
            Spelling::Regular => (Format::Protobuf, Some(TypeMeta::default())),
            Spelling::Marked => {
                return Source::from_record(Spelling::Regular, super::marks::split(bytes).1);
            }
            Spelling::Whole(format) => (format, None),
            Spelling::Item(format) => {
                (format, Some(TypeMeta { api_version: text(), kind: text() }))
            }
        };
        Source { format, item_type: item_type.map(Cow::Owned), bytes }
    }
}
