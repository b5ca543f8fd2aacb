//! Decides what JSON value a field stands for. Nothing here depends on the type being filled.

use super::index::{Cursor, Index, Occurrences, Parts};
use crate::api::meta::v1::GroupVersion;
use crate::codec::json::write::neither_int_nor_string;
use crate::codec::protobuf::Wire;
use crate::context::Context;
use crate::error::Result;
use crate::reflect::json_form;
use crate::reflect::json_form::Shown;
use crate::schema::type_meta::Naming;
use crate::schema::{FieldInfo, Form, Label, MessageInfo, NEVER_NULL, REMOVED, Type};
use crate::string::replace_bad_bytes;
use crate::syntax::json::base64;
use crate::syntax::json::text::{not_finite, write_float};
use crate::syntax::protobuf::wire::LEN;
use crate::{Duration, IntOrString, MicroTime, Quantity, Time};

/// A JSON value, with its members or items still unread.
#[derive(Clone, Copy)]
pub(super) enum Node<'de> {
    /// A field that has not been looked at. [`Reader::field`] turns it into one of the others.
    Unread(&'static FieldInfo, Cursor<'de>),
    Null,
    Bool(bool),
    Unsigned(u64),
    Negative(i64),
    Float(f64),
    Text(&'de str),
    /// Text that is not in the input, and stands in [`Reader::spelled`].
    Spelled,
    /// JSON text, not yet checked.
    Raw(&'de [u8]),
    /// The last part says whether the object shows its apiVersion and kind.
    Object(&'static MessageInfo, Parts<'de>, Naming),
    List(&'static FieldInfo, Cursor<'de>),
    Map(&'static FieldInfo, Cursor<'de>),
}

impl Node<'_> {
    fn integer(value: i64) -> Self {
        u64::try_from(value).map_or(Node::Negative(value), Node::Unsigned)
    }
}

/// The state of one payload.
pub(super) struct Reader<'de, 'c> {
    pub(super) cx: &'c mut Context,
    pub(super) spill: Vec<&'de [u8]>,
    /// The apiVersion that the payload came with, if its kind is one that every group has.
    pub(super) stated_version: Option<&'de str>,
    spelled: Vec<u8>,
}

impl<'de, 'c> Reader<'de, 'c> {
    #[inline]
    pub(super) fn new(cx: &'c mut Context) -> Self {
        Reader { cx, spill: Vec::new(), stated_version: None, spelled: Vec::new() }
    }

    pub(super) fn spelled(&self) -> &str {
        str::from_utf8(&self.spelled).unwrap_or_default()
    }

    /// Whether JSON shows a field that is present, and that it would leave out if it were empty.
    #[inline(always)]
    pub(super) fn is_set(&mut self, field: &FieldInfo, index: &Index<'de>) -> bool {
        match (field.label, field.type_) {
            (Label::Repeated, Type::Message(item)) => !self.cx.skips(item),
            (Label::Plain, Type::Message(table)) if field.has(REMOVED) => {
                self.holds_anything(table, index.cursor(field.number)).unwrap_or(true)
            }
            (Label::Optional | Label::Mapped, _) | (_, Type::Message(_)) => true,
            (Label::Repeated, Type::String) => true,
            (Label::Plain, Type::String) if let Some(blank) = index.is_blank(field.number) => {
                !blank
            }
            _ => self.has_content(field, index.cursor(field.number)),
        }
    }

    /// Whether a message differs from its zero value, which an older server writes in full.
    #[cold]
    fn holds_anything(&mut self, table: &MessageInfo, all: Cursor<'de>) -> Result<bool> {
        let mut index = Index::new(self.parts(all)?);
        index.scan(table, &self.spill, self.cx)?;
        for field in table.fields.iter().filter(|field| index.has(field.number)) {
            let is_set = match (field.label, field.message()) {
                (Label::Plain, Some(inner)) => {
                    self.holds_anything(inner, index.cursor(field.number))?
                }
                _ => self.is_set(field, &index),
            };
            if is_set {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// A faulty field counts as having content, so that it fails if it is asked for.
    fn has_content(&mut self, field: &FieldInfo, mut all: Cursor<'de>) -> bool {
        if field.label == Label::Repeated {
            let may_be_packed = is_varint(field.type_);
            let mut fields = std::iter::from_fn(|| all.next(&self.spill));
            return fields.any(|one| !may_be_packed || one.wire_type != LEN || one.value > 0);
        }
        match field.type_ {
            Type::Bool => self.differs_from_zero::<bool>(all),
            Type::Int32 => self.differs_from_zero::<i32>(all),
            Type::Int64 => self.differs_from_zero::<i64>(all),
            Type::Double => self.differs_from_zero::<f64>(all),
            Type::Time => self.differs_from_zero::<Time>(all),
            Type::MicroTime => self.differs_from_zero::<MicroTime>(all),
            Type::Duration => self.differs_from_zero::<Duration>(all),
            Type::Quantity => self.differs_from_zero::<Quantity>(all),
            Type::IntOrString => self.differs_from_zero::<IntOrString>(all),
            _ => !self.last_payload(all).is_ok_and(<[u8]>::is_empty),
        }
    }

    fn differs_from_zero<T: Wire + crate::reflect::Value>(&mut self, all: Cursor<'de>) -> bool {
        self.merged::<T>(all).map_or(true, |(value, _)| value.is_set())
    }

    /// The value of a field that JSON shows.
    pub(super) fn field(
        &mut self,
        field: &'static FieldInfo,
        all: Cursor<'de>,
    ) -> Result<Node<'de>> {
        Ok(match field.label {
            Label::Optional | Label::Mapped if all.is_absent() => Node::Null,
            Label::Mapped => Node::Map(field, all),
            Label::Repeated => {
                let is_empty =
                    all.is_absent() || is_varint(field.type_) && !self.has_content(field, all);
                if is_empty && !field.has(NEVER_NULL) { Node::Null } else { Node::List(field, all) }
            }
            _ if matches!(field.type_, Type::Bytes) && !self.has_content(field, all) => Node::Null,
            _ => return self.value(field.type_, all, Naming::Unnamed),
        })
    }

    /// A single value, an item of a list or a value of a map.
    #[inline(always)]
    pub(super) fn value(
        &mut self,
        type_: Type,
        all: impl Occurrences<'de>,
        naming: Naming,
    ) -> Result<Node<'de>> {
        Ok(match type_ {
            Type::String => {
                let bytes = self.last_payload(all)?;
                self.text(bytes)
            }
            Type::Message(table) if table.form == Form::GroupVersion => self.group_version(all)?,
            Type::Message(table) => {
                let parts = self.parts(all)?;
                return self.message(table, parts, naming);
            }
            Type::Bool => Node::Bool(self.merged(all)?.0),
            Type::Int32 => Node::integer(self.merged::<i32>(all)?.0.into()),
            Type::Int64 => Node::integer(self.merged(all)?.0),
            Type::Double => double(self.merged(all)?.0)?,
            Type::Bytes => {
                let bytes = self.last_payload(all)?;
                self.spell(|out| base64::write(out, bytes))
            }
            Type::RawJson => match self.last_payload(all)? {
                json if json.is_empty() || json.trim_ascii() == b"null" => Node::Null,
                json => Node::Raw(json),
            },
            Type::Time => match self.merged::<Time>(all)?.0 {
                time if time.is_zero() => Node::Null,
                time => self.spell(|out| time.write_text(out)),
            },
            Type::MicroTime => match self.merged::<MicroTime>(all)?.0 {
                time if time.is_zero() => Node::Null,
                time => self.spell(|out| time.write_text(out)),
            },
            Type::Duration => {
                let duration: Duration = self.merged(all)?.0;
                self.spell(|out| duration.write_text(out))
            }
            Type::Quantity => {
                let (amount, payload) = self.merged::<Quantity>(all)?;
                self.text_ending(payload, amount.as_str())
            }
            Type::IntOrString => {
                let (value, payload) = self.merged::<IntOrString>(all)?;
                match (value.as_int(), value.as_str()) {
                    (Some(int), _) => Node::integer(int.into()),
                    (_, Some(text)) => self.text_ending(payload, text),
                    _ => return Err(neither_int_nor_string()),
                }
            }
        })
    }

    #[inline]
    pub(super) fn message(
        &mut self,
        table: &'static MessageInfo,
        parts: Parts<'de>,
        naming: Naming,
    ) -> Result<Node<'de>> {
        match table.form {
            Form::Object => Ok(Node::Object(table, parts, naming)),
            _ => self.only_field(table, parts),
        }
    }

    /// A message that JSON shows as one of its fields.
    fn only_field(&mut self, table: &'static MessageInfo, parts: Parts<'de>) -> Result<Node<'de>> {
        let mut index = Index::new(parts);
        index.scan(table, &self.spill, self.cx)?;
        let field = match table.form {
            Form::Transparent(position) => &table.fields[position],
            _ => &table.fields[usize::from(index.has(table.fields[1].number))],
        };
        self.field(field, index.cursor(field.number))
    }

    #[cold]
    fn group_version(&mut self, all: impl Occurrences<'de>) -> Result<Node<'de>> {
        Ok(match json_form::shown(&self.merged::<GroupVersion>(all)?.0) {
            Shown::Text(text) => self.text_ending(&[], &text),
            _ => Node::Null,
        })
    }

    #[inline(always)]
    pub(super) fn parts(&mut self, mut all: impl Occurrences<'de>) -> Result<Parts<'de>> {
        let Some(first) = all.next(&self.spill) else { return Ok(Parts::one(&[])) };
        let mut parts = Parts::one(first.payload()?);
        let start = self.spill.len();
        while let Some(later) = all.next(&self.spill) {
            self.cx.charge(2 * size_of::<&[u8]>())?;
            self.spill.push(later.payload()?);
            let end = u32::try_from(self.spill.len());
            parts.later = (start as u32, end.map_err(|_| too_many_parts())?);
        }
        Ok(parts)
    }

    /// The value as the typed decoder reads it, and the last payload that it came from.
    #[inline]
    fn merged<T: Wire>(&mut self, mut all: impl Occurrences<'de>) -> Result<(T, &'de [u8])> {
        let (mut value, mut payload) = (T::default(), &[][..]);
        while let Some(field) = all.next(&self.spill) {
            value.merge(field, self.cx)?;
            if T::WIRE_TYPE == LEN {
                payload = field.payload()?;
            }
        }
        Ok((value, payload))
    }

    #[inline(always)]
    fn last_payload(&self, mut all: impl Occurrences<'de>) -> Result<&'de [u8]> {
        let mut payload = &[][..];
        while let Some(field) = all.next(&self.spill) {
            payload = field.payload()?;
        }
        Ok(payload)
    }

    #[inline(always)]
    pub(super) fn text(&mut self, bytes: &'de [u8]) -> Node<'de> {
        match str::from_utf8(bytes) {
            Ok(text) => Node::Text(text),
            Err(_) => self.text_ending(&[], &replace_bad_bytes(bytes)),
        }
    }

    /// `text`, borrowed from the end of `payload` if it is there, as it is in what Go writes.
    fn text_ending(&mut self, payload: &'de [u8], text: &str) -> Node<'de> {
        match str::from_utf8(&payload[payload.len().saturating_sub(text.len())..]) {
            Ok(end) if end == text => Node::Text(end),
            _ => self.spell(|out| out.extend_from_slice(text.as_bytes())),
        }
    }

    fn spell(&mut self, write: impl FnOnce(&mut Vec<u8>)) -> Node<'de> {
        self.spelled.clear();
        write(&mut self.spelled);
        Node::Spelled
    }
}

#[inline]
pub(super) fn is_varint(type_: Type) -> bool {
    matches!(type_, Type::Bool | Type::Int32 | Type::Int64)
}

/// Go writes a whole number without a fraction, and so it reads back as an integer.
fn double<'de>(value: f64) -> Result<Node<'de>> {
    if !value.is_finite() {
        return Err(not_finite(value));
    }
    let mut text = Vec::new();
    write_float(&mut text, value);
    let text = replace_bad_bytes(&text);
    Ok(match (text.parse(), text.parse()) {
        (Ok(unsigned), _) => Node::Unsigned(unsigned),
        (_, Ok(negative @ ..0)) => Node::Negative(negative),
        _ => Node::Float(value),
    })
}

#[cold]
fn too_many_parts() -> crate::Error {
    crate::error::limits::exceeded("merged message", u32::MAX as usize, "parts")
}
