use std::fmt;

use crate::error::quote;
use crate::json::scan::{Scanner, Token};
use crate::object::codec::member;
use crate::protobuf::envelope::MAGIC;
use crate::protobuf::wire::fields;
use crate::{Format, Str};

/// What could be read of a watch event or list item that failed. See
/// [`Error::item`](crate::Error::item).
///
/// A controller can resume its watch after the `resource_version`, and knows from the name which
/// entry of its cache is now stale.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FailedItem {
    /// How many events or items came before it.
    pub index: usize,
    /// The event's type, such as `DELETED`. `None` outside a watch.
    pub event_type: Option<Str>,
    /// The object's name.
    pub name: Option<Str>,
    /// The object's namespace.
    pub namespace: Option<Str>,
    /// The object's resourceVersion.
    pub resource_version: Option<Str>,
    pub(super) is_in_list: bool,
}

impl FailedItem {
    /// Reads what it can of `object`: JSON, CBOR, or protobuf with or without its envelope.
    #[cold]
    pub(super) fn read(index: usize, format: Format, object: &[u8]) -> FailedItem {
        #[cfg(feature = "cbor")]
        if format == Format::Cbor {
            let json = crate::cbor::to_json(object, &crate::Limits::new()).unwrap_or_default();
            return FailedItem::read(index, Format::Json, &json);
        }
        let metadata = metadata_of(format, object).unwrap_or_default();
        let text = |number, name: &str| {
            let text = match format {
                Format::Protobuf => Str::from_wire(payload(metadata, number)?),
                _ => json_string(member(metadata, name.as_bytes())?)?,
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
pub(super) fn metadata_of(format: Format, object: &[u8]) -> Option<&[u8]> {
    match (format, object.strip_prefix(MAGIC)) {
        (Format::Protobuf, Some(envelope)) => payload(payload(envelope, 2)?, 1),
        (Format::Protobuf, None) => payload(object, 1),
        _ => member(object, b"metadata"),
    }
}

fn payload(message: &[u8], number: u32) -> Option<&[u8]> {
    fields(message).flatten().filter(|field| field.number == number).last()?.payload().ok()
}

fn json_string(value: &[u8]) -> Option<Str> {
    let mut scanner = Scanner::new(value);
    scanner.peek().ok().filter(|token| *token == Token::String)?;
    Some(Str::from_wire(&scanner.string().ok()?))
}

impl fmt::Display for FailedItem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let noun = match self.event_type {
            Some(_) => "event",
            None if self.is_in_list => "item",
            None => "object",
        };
        write!(f, "{noun} {}", self.index)?;
        let known = [
            ("name", &self.name),
            ("namespace", &self.namespace),
            ("resourceVersion", &self.resource_version),
        ];
        for (label, text) in known {
            if let Some(text) = text {
                write!(f, ", {label} {}", quote(text.wire_bytes()))?;
            }
        }
        Ok(())
    }
}
