//! Finds the name of an object that could not be read.

use crate::error::FailedItem;
use crate::syntax::json::{at_member, member, text_member};
use crate::syntax::protobuf::envelope::Parts;
use crate::syntax::protobuf::wire::{fields, varint};
use crate::{Format, Str};

impl FailedItem {
    /// Reads what it can of `object`: JSON, CBOR, or protobuf with or without its envelope.
    #[cold]
    #[inline]
    pub(crate) fn read(index: usize, format: Format, object: &[u8]) -> FailedItem {
        #[cfg(feature = "cbor")]
        if format == Format::Cbor {
            let json =
                crate::syntax::cbor::to_json(object, &crate::Limits::new()).unwrap_or_default();
            return FailedItem::read(index, Format::Json, &json);
        }
        FailedItem::named_by(index, format, metadata_of(format, object).unwrap_or_default())
    }

    /// Reads what it can of the start of a list's item, which may end inside its metadata.
    #[cold]
    #[inline]
    pub(super) fn read_start(index: usize, format: Format, start: &[u8]) -> FailedItem {
        let metadata = match format {
            Format::Protobuf => first_payload(start).and_then(first_payload),
            Format::Json => at_member(start, b"metadata").map(|at| &start[at.position()..]),
            _ => None,
        };
        FailedItem::named_by(index, format, metadata.unwrap_or_default())
    }

    #[inline]
    fn named_by(index: usize, format: Format, metadata: &[u8]) -> FailedItem {
        let text = |number, name: &str| {
            let text = match format {
                Format::Protobuf => Str::from_wire(payload(metadata, number)?),
                _ => Str::from_wire(&text_member(metadata, name.as_bytes())?),
            };
            (!text.is_empty()).then_some(text)
        };
        FailedItem {
            index,
            event_type: None,
            is_in_list: false,
            name: text(1, "name"),
            namespace: text(3, "namespace"),
            resource_version: text(6, "resourceVersion"),
        }
    }
}

/// The encoded `metadata` of an object of any kind.
#[inline]
pub(super) fn metadata_of(format: Format, object: &[u8]) -> Option<&[u8]> {
    match (format, Parts::salvage(object)) {
        (Format::Protobuf, Some(envelope)) => payload(envelope.message?, 1),
        (Format::Protobuf, None) => payload(object, 1),
        _ => member(object, b"metadata"),
    }
}

/// What `message` has of the payload of its first field, if that is an item or metadata.
#[inline]
fn first_payload(message: &[u8]) -> Option<&[u8]> {
    let (len, rest) =
        varint(message.split_first().filter(|(key, _)| matches!(key, 0x0a | 0x12))?.1).ok()?;
    Some(rest.get(..usize::try_from(len).ok()?).unwrap_or(rest))
}

#[inline]
fn payload(message: &[u8], number: u32) -> Option<&[u8]> {
    fields(message).flatten().filter(|field| field.number == number).last()?.payload().ok()
}
