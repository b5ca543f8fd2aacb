//! Reads a CBOR payload as the JSON that it stands for.

use crate::api::meta::v1::Status;
use crate::codec::cbor_shape::Shape;
use crate::codec::json::type_meta::probe;
use crate::context::Context;
use crate::reflect::Described;
use crate::schema::MessageInfo;
use crate::schema::type_meta::TypeMeta;
use crate::syntax::cbor::{Converted, Untyped, convert};
use crate::syntax::json::member;
use crate::{Decode, Decoder, Result};

/// Where an object stands.
#[derive(Clone, Copy)]
pub(crate) enum Holder<'a> {
    Nothing,
    Event,
    /// A list, with what that says its items are.
    List(&'a TypeMeta),
}

pub(crate) fn decode<T: Decode>(decoder: &mut Decoder, input: &[u8]) -> Result<T> {
    let json = to_json(input, Holder::Nothing, T::table_for, &decoder.cx)?;
    reading_converted(decoder, |decoder| decoder.decode_converted(&json, input))
}

/// The JSON of an object, or of the event around it, for the type that will read it.
pub(crate) fn to_json(
    input: &[u8],
    holder: Holder<'_>,
    table_for: fn(&TypeMeta) -> Option<&'static MessageInfo>,
    cx: &Context,
) -> Result<Vec<u8>> {
    if let Converted { json, depends_on_guide: false } = convert(input, &cx.limits, Untyped)? {
        return Ok(json);
    }
    let is_event = matches!(holder, Holder::Event);
    let json_as = |object: Shape<'_>| {
        let whole = if is_event { Shape::Event(&object) } else { object };
        convert(input, &cx.limits, whole).map(|converted| converted.json)
    };
    let found = {
        // As a struct, so that no tag hides the key `kind`.
        let json = json_as(Shape::Struct(&[]))?;
        let object = if is_event { member(&json, b"object").unwrap_or_default() } else { &json };
        probe(object, cx).unwrap_or_default()
    };
    let table = match (holder, table_for(&found)) {
        (Holder::List(item_type), own) => table_for(item_type).or(own),
        (_, Some(table)) if table.kind.is_some() && found.is_status() => Some(Status::table()),
        (_, own) => own,
    };
    json_as(table.map_or(Shape::Plain, Shape::of_message))
}

/// Runs `read` on JSON that came from [`to_json`].
pub(crate) fn reading_converted<T>(
    decoder: &mut Decoder,
    read: impl FnOnce(&mut Decoder) -> T,
) -> T {
    decoder.cx.strings_are_bytes = true;
    let result = read(decoder);
    decoder.cx.strings_are_bytes = false;
    result
}
