//! Writes messages as Go's CBOR.

use super::json::write::{self as json, Unwritable};
use crate::error::{Error, Result, Segment, at_index, within};
use crate::reflect::json_form::Shown;
use crate::reflect::{AnyList, AnyMap, AnyMessage, Ref, json_form};
use crate::schema::FieldInfo;
use crate::schema::type_meta::{Naming, TypeName};
use crate::syntax::cbor::head::Out;
use crate::syntax::cbor::members::Members;
use crate::syntax::cbor::{from_json, raw_to_json};
use crate::syntax::json::{base64, scan};
use crate::{RawJson, Str};

/// Appends a message, without the self-described tag. `name` is for one that says what it is.
pub(crate) fn write_message(
    out: &mut Vec<u8>,
    message: &dyn AnyMessage,
    name: Option<TypeName<'_>>,
    unwritable: Unwritable,
) -> Result<()> {
    Writer { out, unwritable }.message(message, name)
}

struct Writer<'o> {
    out: &'o mut Vec<u8>,
    unwritable: Unwritable,
}

impl Writer<'_> {
    fn message(&mut self, message: &dyn AnyMessage, name: Option<TypeName<'_>>) -> Result<()> {
        match json_form::shown(message) {
            Shown::Object => self.object(message, name),
            Shown::Field(field, value) => self.field(field, value),
            Shown::Text(text) => self.value(Ref::String(&text)),
        }
    }

    fn object(&mut self, message: &dyn AnyMessage, name: Option<TypeName<'_>>) -> Result<()> {
        let mut members = Members::begin(self.out);
        if let Some(name) = name {
            for (key, text) in [("kind", name.kind), ("apiVersion", name.api_version)] {
                members.key(self.out, key.as_bytes());
                Out(self.out).string(text.as_bytes());
            }
        }
        let mut unknown = Vec::new();
        let mut known = |field: &FieldInfo, value| {
            members.key(self.out, field.json_name.as_bytes());
            self.field(field, value).map_err(within(field.json_name))
        };
        json_form::for_each_member(message, &mut known, &mut |text| unknown.push(text))?;
        for (key, json) in unknown.into_iter().flat_map(scan::members) {
            members.key(self.out, &key);
            self.json(json).map_err(|error| error.within(Segment::Field(Str::from_wire(&key))))?;
        }
        members.finish(self.out);
        Ok(())
    }

    fn field(&mut self, field: &FieldInfo, value: Ref<'_>) -> Result<()> {
        match value {
            _ if json_form::is_null(field, value) => self.value(Ref::Absent),
            Ref::List(list) => self.list(list, field.item_naming()),
            _ => self.value(value),
        }
    }

    fn value(&mut self, value: Ref<'_>) -> Result<()> {
        let mut out = Out(self.out);
        match value {
            Ref::Absent => out.null(),
            Ref::Bool(value) => out.bool(value),
            Ref::Int32(value) => out.int(value.into()),
            Ref::Int64(value) => out.int(value),
            Ref::Double(value) if value.is_finite() => out.float(value),
            Ref::String(text) => out.string(text.wire_bytes()),
            Ref::Bytes(bytes) => out.bytes(bytes),
            Ref::Quantity(amount) => out.string(amount.wire_bytes()),
            Ref::Time(time) if !time.is_zero() => {
                let mut text = Vec::with_capacity(32);
                time.write_text(&mut text);
                out.string(&text);
            }
            Ref::IntOrString(value) if let Some(text) = value.as_text() => {
                out.string(text.wire_bytes());
            }
            Ref::RawJson(raw) => self.raw(raw)?,
            Ref::Message(message) => self.message(message, None)?,
            Ref::List(list) => self.list(list, Naming::Unnamed)?,
            Ref::Map(map) => self.map(map)?,
            _ => self.as_in_json(value)?,
        }
        Ok(())
    }

    /// Rarer times, durations, and what neither format can carry.
    fn as_in_json(&mut self, value: Ref<'_>) -> Result<()> {
        let mut text = Vec::new();
        json::Writer { out: &mut text, unwritable: self.unwritable }.value(value)?;
        from_json(self.out, &text)
    }

    fn list(&mut self, list: &dyn AnyList, naming: Naming) -> Result<()> {
        Out(self.out).array(list.len());
        list.items().enumerate().try_for_each(|(index, item)| {
            match item {
                Ref::Message(item) => self.message(item, item.info().type_name_by(naming)),
                _ => self.value(item),
            }
            .map_err(at_index(index))
        })
    }

    fn map(&mut self, map: &dyn AnyMap) -> Result<()> {
        let mut entries = map.entries();
        // The encoding of a key starts with its length.
        entries.sort_by_key(|(key, _)| (key.wire_bytes().len(), key.wire_bytes()));
        Out(self.out).map(entries.len());
        entries.into_iter().try_for_each(|(key, value)| {
            Out(self.out).string(key.wire_bytes());
            self.value(value).map_err(|error| error.within(Segment::Key(key.clone())))
        })
    }

    fn raw(&mut self, raw: &RawJson) -> Result<()> {
        let bytes = raw.as_json();
        match raw_to_json(bytes) {
            Some(Ok(_)) => self.out.extend_from_slice(bytes),
            Some(Err(cause)) => self.stand_in(json::not_json(&cause), bytes)?,
            None => self.json(bytes)?,
        }
        Ok(())
    }

    fn json(&mut self, text: &[u8]) -> Result<()> {
        let start = self.out.len();
        from_json(self.out, text).or_else(|error| {
            self.out.truncate(start);
            let cause = scan::whole_value(text).err();
            self.stand_in(cause.map_or(error, |cause| json::not_json(&cause)), text)
        })
    }

    #[cold]
    fn stand_in(&mut self, error: Error, bytes: &[u8]) -> Result<()> {
        match self.unwritable {
            Unwritable::Refuse | Unwritable::RefuseToIndent => Err(error),
            Unwritable::AsString => self.value(Ref::String(&base64::encode(bytes).into())),
        }
    }
}
