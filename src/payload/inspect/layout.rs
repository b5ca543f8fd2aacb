//! What the schema says of each field in a listing.

use super::entry::Value;
use crate::api::meta::v1::info::{FIELDS_V1, WATCH_EVENT};
use crate::api::runtime::info::UNKNOWN;
use crate::codec::reader::{Node, Reader};
use crate::context::Context;
use crate::error::Result;
use crate::payload::object::registry::find_in;
use crate::reflect::debug::LAST_APPLIED;
use crate::schema::type_meta::Naming;
use crate::schema::{FieldInfo, Label, MessageInfo, SENSITIVE, Type};
use crate::syntax::json::text::write_float;
use crate::syntax::protobuf::envelope::{MAGIC, Parts, RAW};
use crate::syntax::protobuf::wire::{self, Field, LEN};
use crate::{IntOrString, Kind};

/// What a run of bytes is made of.
#[derive(Clone, Copy)]
pub(super) enum Layout {
    /// One envelope, with its prefix.
    Payload,
    Frames,
    /// The fields of an envelope around this message.
    Envelope(Option<&'static MessageInfo>),
    Message(&'static MessageInfo),
    /// The type of the value, and whether it is sensitive.
    MapEntry(Type, bool),
    Unknown,
}

impl Layout {
    pub(super) fn has_numbers(self) -> bool {
        !matches!(self, Layout::Payload | Layout::Frames)
    }

    /// A field's name, whether it is sensitive, and its value.
    #[inline]
    pub(super) fn read<'a>(
        self,
        field: Field<'a>,
        kinds: &[Kind],
    ) -> (Option<&'static str>, bool, Result<Value<'a>>) {
        match (self, field.number) {
            (Layout::Payload, _) => (None, false, envelope(field, kinds)),
            (Layout::Frames, _) => (None, false, value(Type::Message(&WATCH_EVENT), field)),
            (Layout::Envelope(Some(of)), RAW) => {
                (Some("raw"), false, value(Type::Message(of), field))
            }
            (Layout::Envelope(None), RAW) => (Some("raw"), true, Ok(guess(field))),
            (Layout::Envelope(_), _) => Layout::Message(&UNKNOWN).read(field, kinds),
            (Layout::MapEntry(..), 1) => (Some("key"), false, value(Type::String, field)),
            (Layout::MapEntry(of, is_sensitive), 2) => {
                (Some("value"), is_sensitive, value(of, field))
            }
            (Layout::Message(table), number) if let Some(info) = table.field_by_number(number) => {
                let (is_sensitive, value) = member(table, info, field, kinds);
                (Some(info.json_name), is_sensitive, value)
            }
            _ => (None, field.wire_type == LEN, Ok(guess(field))),
        }
    }
}

/// Whether a message's field is sensitive, and its value.
#[inline]
fn member<'a>(
    table: &MessageInfo,
    info: &FieldInfo,
    field: Field<'a>,
    kinds: &[Kind],
) -> (bool, Result<Value<'a>>) {
    let payload = field.payload().unwrap_or_default();
    match (info.label, info.type_) {
        (Label::Mapped, type_) => {
            let key = wire::fields(payload).flatten().filter(|field| field.number == 1).last();
            let is_copy = key.and_then(|key| key.payload().ok()) == Some(LAST_APPLIED.as_bytes());
            let layout = Layout::MapEntry(type_, info.has(SENSITIVE) || is_copy);
            (false, field.payload().map(|entry| Value::Message("entry", layout, entry)))
        }
        (_, Type::RawJson) if payload.starts_with(MAGIC) => (false, envelope(field, kinds)),
        (_, Type::RawJson) => (!std::ptr::eq(table, &FIELDS_V1), value(Type::RawJson, field)),
        _ if info.is_packable() && field.wire_type == LEN => (false, packed(payload)),
        (_, type_) => (info.has(SENSITIVE), value(type_, field)),
    }
}

/// `field` holds the prefix, and then the envelope.
#[inline]
fn envelope<'a>(field: Field<'a>, kinds: &[Kind]) -> Result<Value<'a>> {
    let body = &field.payload()?[MAGIC.len()..];
    let Parts { api_version, kind, .. } = Parts::salvage(field.payload()?).unwrap_or_default();
    let [api_version, kind] =
        [api_version, kind].map(|it| String::from_utf8_lossy(it.unwrap_or_default()));
    let table = find_in(kinds, &api_version, &kind).map(|kind| kind.table);
    Ok(Value::Message("envelope", Layout::Envelope(table), body))
}

/// Text and bytes are shown as they are, and other values as JSON spells them.
#[inline]
fn value(type_: Type, field: Field<'_>) -> Result<Value<'_>> {
    let quoted = |text: &[u8]| Value::Text(text).to_string();
    let mut cx = Context::default();
    cx.begin(field.payload().unwrap_or_default())?;
    let mut reader = Reader::new(&mut cx);
    Ok(Value::Spelled(match type_ {
        Type::Message(of) => {
            return Ok(Value::Message(of.name, Layout::Message(of), field.payload()?));
        }
        Type::String | Type::Bytes | Type::RawJson => return field.payload().map(Value::Text),
        // A node has no room for bad UTF-8, or for a type that Go does not know.
        Type::IntOrString => match reader.merged::<IntOrString>(Some(field))?.0 {
            ref value if let Some(text) = value.as_text() => quoted(text.wire_bytes()),
            value => value.as_int().map_or_else(|| format!("{value:?}"), |int| int.to_string()),
        },
        _ => match reader.value(type_, Some(field), Naming::Unnamed)? {
            Node::Bool(value) => value.to_string(),
            Node::Integer(value) => value.to_string(),
            Node::Double(value) if value.is_finite() => {
                let mut text = Vec::new();
                write_float(&mut text, value);
                text.escape_ascii().to_string()
            }
            Node::Double(value) => format!("\"{value}\""),
            Node::Text(text) => quoted(text.as_bytes()),
            Node::Spelled => quoted(reader.spelled().as_bytes()),
            _ => "null".to_owned(),
        },
    }))
}

#[inline]
fn packed(mut payload: &[u8]) -> Result<Value<'static>> {
    let mut values = Vec::new();
    while !payload.is_empty() {
        let (value, rest) = wire::varint(payload)?;
        values.push(value as i64);
        payload = rest;
    }
    Ok(Value::Spelled(format!("{values:?}")))
}

/// Without a schema, bytes are a message if they can be one and do not start like text.
#[inline]
fn guess(field: Field<'_>) -> Value<'_> {
    let payload = field.payload().unwrap_or_default();
    let is_binary = payload.iter().take(16).any(|byte| byte.is_ascii_control());
    if is_binary && wire::fields(payload).all(|field| field.is_ok()) {
        return Value::Message("message", Layout::Unknown, payload);
    }
    Value::on_wire(field)
}
