//! What the schema says of each field in a listing.

use super::entry::Value;
use crate::api::meta::v1::info::{FIELDS_V1, WATCH_EVENT};
use crate::codec::json::write::{Unwritable, Writer};
use crate::codec::protobuf::Wire;
use crate::context::Context;
use crate::error::{Error, Result};
use crate::payload::object::registry::find_in;
use crate::reflect::Ref;
use crate::reflect::debug::LAST_APPLIED;
use crate::schema::{FieldInfo, Label, MessageInfo, SENSITIVE, Type};
use crate::syntax::protobuf::envelope::{
    CONTENT_ENCODING, CONTENT_TYPE, MAGIC, Parts, RAW, TYPE_META,
};
use crate::syntax::protobuf::wire;
use crate::syntax::protobuf::wire::{Field, LEN};
use crate::{Duration, IntOrString, Kind, MicroTime, Quantity, Time, reflect};

/// What a run of bytes is made of.
#[derive(Clone, Copy)]
pub(super) enum Layout {
    /// One envelope, with its prefix.
    Payload,
    Frames,
    /// The fields of an envelope around this message.
    Envelope(Option<&'static MessageInfo>),
    TypeMeta,
    Message(&'static MessageInfo),
    MapEntry {
        value: Type,
        is_sensitive: bool,
    },
    Unknown,
}

/// What a field is.
pub(super) struct Slot<'a> {
    pub(super) name: Option<&'static str>,
    pub(super) is_sensitive: bool,
    pub(super) content: Content<'a>,
}

pub(super) enum Content<'a> {
    /// The name of a type, and the layout and bytes of its fields.
    Fields(&'static str, Layout, &'a [u8]),
    Value(Value<'a>),
    Damaged(Error),
}

impl Layout {
    pub(super) fn has_numbers(self) -> bool {
        !matches!(self, Layout::Payload | Layout::Frames)
    }

    pub(super) fn slot<'a>(self, field: Field<'a>, kinds: &[Kind]) -> Slot<'a> {
        let slot = |name, is_sensitive, content: Result<Content<'a>>| Slot {
            name,
            is_sensitive,
            content: content.unwrap_or_else(Content::Damaged),
        };
        let named = |name, type_| slot(Some(name), false, content(type_, field));
        match (self, field.number) {
            (Layout::Payload, _) => slot(None, false, envelope(field, kinds)),
            (Layout::Frames, _) => slot(None, false, content(Type::Message(&WATCH_EVENT), field)),
            (Layout::Envelope(_), TYPE_META) => {
                slot(Some("typeMeta"), false, fields_of("TypeMeta", Layout::TypeMeta, field))
            }
            (Layout::Envelope(Some(table)), RAW) => named("raw", Type::Message(table)),
            (Layout::Envelope(None), RAW) => slot(Some("raw"), true, Ok(guess(field))),
            (Layout::Envelope(_), CONTENT_ENCODING) => named("contentEncoding", Type::String),
            (Layout::Envelope(_), CONTENT_TYPE) => named("contentType", Type::String),
            (Layout::TypeMeta, 1) => named("apiVersion", Type::String),
            (Layout::TypeMeta, 2) => named("kind", Type::String),
            (Layout::MapEntry { .. }, 1) => named("key", Type::String),
            (Layout::MapEntry { value, is_sensitive }, 2) => {
                slot(Some("value"), is_sensitive, content(value, field))
            }
            (Layout::Message(table), number) if let Some(info) = table.field_by_number(number) => {
                let (is_sensitive, content) = member(table, info, field, kinds);
                slot(Some(info.json_name), is_sensitive, content)
            }
            _ => slot(None, field.wire_type == LEN, Ok(guess(field))),
        }
    }
}

/// Whether a message's field is sensitive, and its content.
fn member<'a>(
    table: &MessageInfo,
    info: &FieldInfo,
    field: Field<'a>,
    kinds: &[Kind],
) -> (bool, Result<Content<'a>>) {
    let payload = field.payload().unwrap_or_default();
    match (info.label, info.type_) {
        (Label::Mapped, value) => {
            let is_sensitive =
                info.has(SENSITIVE) || last_payload(payload, 1) == LAST_APPLIED.as_bytes();
            (false, fields_of("entry", Layout::MapEntry { value, is_sensitive }, field))
        }
        (_, Type::RawJson) if payload.starts_with(MAGIC) => (false, envelope(field, kinds)),
        (_, Type::RawJson) => (!std::ptr::eq(table, &FIELDS_V1), content(Type::RawJson, field)),
        (Label::Repeated, Type::Bool | Type::Int32 | Type::Int64) if field.wire_type == LEN => {
            (false, packed(payload))
        }
        (_, type_) => (info.has(SENSITIVE), content(type_, field)),
    }
}

fn fields_of<'a>(name: &'static str, layout: Layout, field: Field<'a>) -> Result<Content<'a>> {
    Ok(Content::Fields(name, layout, field.payload()?))
}

/// `field` holds the prefix, and then the envelope.
fn envelope<'a>(field: Field<'a>, kinds: &[Kind]) -> Result<Content<'a>> {
    let body = &field.payload()?[MAGIC.len()..];
    let Parts { api_version, kind, .. } = Parts::salvage(field.payload()?).unwrap_or_default();
    let [api_version, kind] =
        [api_version, kind].map(|it| String::from_utf8_lossy(it.unwrap_or_default()));
    let table = find_in(kinds, &api_version, &kind).map(|kind| kind.table);
    Ok(Content::Fields("envelope", Layout::Envelope(table), body))
}

fn last_payload(message: &[u8], number: u32) -> &[u8] {
    let found = wire::fields(message).flatten().filter(|field| field.number == number).last();
    found.and_then(|field| field.payload().ok()).unwrap_or_default()
}

fn content(type_: Type, field: Field<'_>) -> Result<Content<'_>> {
    let spell = match type_ {
        Type::Message(table) => return fields_of(table.name, Layout::Message(table), field),
        Type::String | Type::Bytes | Type::RawJson => {
            return Ok(Content::Value(Value::Text(field.payload()?)));
        }
        Type::Bool => spell::<bool>,
        Type::Int32 => spell::<i32>,
        Type::Int64 => spell::<i64>,
        Type::Double => spell::<f64>,
        Type::Time => spell::<Time>,
        Type::MicroTime => spell::<MicroTime>,
        Type::Duration => spell::<Duration>,
        Type::Quantity => spell::<Quantity>,
        Type::IntOrString => spell::<IntOrString>,
    };
    spell(field).map(|text| Content::Value(Value::Spelled(text)))
}

/// A value as JSON spells it.
fn spell<T: Wire + reflect::Value>(field: Field<'_>) -> Result<String> {
    let (mut value, mut cx) = (T::default(), Context::default());
    cx.begin(field.payload().unwrap_or_default())?;
    value.merge(field, &mut cx).map_err(Error::without_place)?;
    let mut json = Vec::new();
    match value.view() {
        // JSON leaves characters as they are that a terminal acts on.
        Ref::IntOrString(value) if let Some(text) = value.as_text() => {
            return Ok(Value::Text(text.wire_bytes()).to_string());
        }
        Ref::IntOrString(value) if value.as_int().is_none() => return Ok(format!("{value:?}")),
        value => Writer { out: &mut json, unwritable: Unwritable::AsString }.value(value)?,
    }
    Ok(String::from_utf8_lossy(&json).into_owned())
}

fn packed(mut payload: &[u8]) -> Result<Content<'static>> {
    let mut values = Vec::new();
    while !payload.is_empty() {
        let (value, rest) = wire::varint(payload)?;
        values.push(value as i64);
        payload = rest;
    }
    Ok(Content::Value(Value::Spelled(format!("{values:?}"))))
}

/// Without a schema, bytes are a message if they can be one and do not start like text.
fn guess(field: Field<'_>) -> Content<'_> {
    let payload = field.payload().unwrap_or_default();
    let is_binary = payload.iter().take(16).any(|byte| byte.is_ascii_control());
    if is_binary && wire::fields(payload).all(|field| field.is_ok()) {
        return Content::Fields("message", Layout::Unknown, payload);
    }
    Content::Value(Value::on_wire(field))
}
