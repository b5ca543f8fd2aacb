//! Gives values to any `Serializer`.

use std::convert::Infallible;

use serde::ser::{Error as _, SerializeMap};
use serde::{Serialize, Serializer};

use super::json_text::FromJson;
use super::selection::Selection;
use crate::codec::json::write::{json_of, neither_int_nor_string, not_json};
use crate::reflect::json_form::Shown;
use crate::reflect::{AnyMessage, Ref, Value, json_form};
use crate::schema::FieldInfo;
use crate::schema::type_meta::{Naming, TypeName};
use crate::string::replace_bad_bytes;
use crate::syntax::json::scan::members;
use crate::syntax::json::text::not_finite;

pub(crate) fn serialize<T: Value, S: Serializer>(value: &T, out: S) -> Result<S::Ok, S::Error> {
    Nullable(Present { value: value.view(), field: None, naming: Naming::Own }).serialize(out)
}

/// A value that may be `null`.
struct Nullable<'a>(Present<'a>);

/// A value that is not `null`.
#[derive(Clone, Copy)]
struct Present<'a> {
    value: Ref<'a>,
    field: Option<&'static FieldInfo>,
    naming: Naming,
}

fn item(value: Ref<'_>) -> Nullable<'_> {
    Nullable(Present { value, field: None, naming: Naming::Unnamed })
}

fn member<'a>(field: &'static FieldInfo, value: Ref<'a>) -> Nullable<'a> {
    Nullable(Present { value, field: Some(field), naming: Naming::Unnamed })
}

impl Serialize for Nullable<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let is_null = match self.0.value {
            Ref::Absent => true,
            Ref::Time(time) => time.is_zero(),
            Ref::MicroTime(time) => time.is_zero(),
            Ref::RawJson(json) => json.is_empty(),
            value => {
                self.0.field.is_some_and(|field| json_form::is_null(field, value))
                    && Selection::current() != Selection::All
            }
        };
        match (is_null, out.is_human_readable()) {
            (true, _) => out.serialize_none(),
            (false, true) => self.0.serialize(out),
            (false, false) => out.serialize_some(&self.0),
        }
    }
}

impl Serialize for Present<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let is_readable = out.is_human_readable();
        match self.value {
            Ref::Absent => out.serialize_none(),
            value if !is_readable && self.field.is_some_and(FieldInfo::was_unknown) => {
                serialize_as_json(value, out)
            }
            Ref::Bool(value) => out.serialize_bool(value),
            Ref::Int32(value) => out.serialize_i32(value),
            Ref::Int64(value) => out.serialize_i64(value),
            Ref::Double(value) if is_readable => serialize_double(value, out),
            Ref::Double(value) => out.serialize_f64(value),
            Ref::String(text) => out.serialize_str(text),
            Ref::Bytes(bytes) if is_readable => {
                out.serialize_str(&crate::syntax::json::base64::encode(bytes))
            }
            Ref::Bytes(bytes) => out.serialize_bytes(bytes),
            Ref::Time(time) => out.serialize_str(&time.to_string()),
            Ref::MicroTime(time) => out.serialize_str(&time.to_string()),
            Ref::Duration(duration) => out.serialize_str(&duration.to_string()),
            Ref::Quantity(quantity) => out.serialize_str(quantity.as_str()),
            Ref::RawJson(json) => {
                let json = json.text().map_err(|cause| S::Error::custom(not_json(&cause)))?;
                FromJson(&json).serialize(out)
            }
            Ref::IntOrString(value) if is_readable => match (value.as_int(), value.as_str()) {
                (Some(int), _) => out.serialize_i32(int),
                (_, Some(text)) => out.serialize_str(text),
                _ => Err(S::Error::custom(neither_int_nor_string())),
            },
            Ref::IntOrString(_) => serialize_as_json(self.value, out),
            Ref::List(list) => {
                let naming = self.field.map_or(Naming::Unnamed, FieldInfo::item_naming);
                let nullable = |value| Nullable(Present { value, field: None, naming });
                out.collect_seq(list.items().map(nullable))
            }
            Ref::Map(map) => {
                out.collect_map(map.entries().into_iter().map(|(key, value)| (key, item(value))))
            }
            Ref::Message(message) => match json_form::shown(message) {
                Shown::Object => {
                    serialize_object(message, message.info().type_name_by(self.naming), out)
                }
                _ if !is_readable => serialize_as_json(self.value, out),
                Shown::Field(field, value) => member(field, value).serialize(out),
                Shown::Text(text) => out.serialize_str(&text),
            },
        }
    }
}

/// Go writes a whole number without a fraction, and so it reads back as an integer.
pub(crate) fn serialize_double<S: Serializer>(value: f64, out: S) -> Result<S::Ok, S::Error> {
    const EXACT: f64 = (1_u64 << 53) as f64;
    if !value.is_finite() {
        Err(S::Error::custom(not_finite(value)))
    } else if value.abs() < EXACT && (value as i64 as f64).to_bits() == value.to_bits() {
        out.serialize_i64(value as i64)
    } else {
        out.serialize_f64(value)
    }
}

fn serialize_as_json<S: Serializer>(value: Ref<'_>, out: S) -> Result<S::Ok, S::Error> {
    let json = json_of(value).map_err(S::Error::custom)?;
    out.serialize_str(&replace_bad_bytes(&json))
}

pub(crate) fn serialize_object<S: Serializer>(
    message: &dyn AnyMessage,
    name: Option<TypeName<'_>>,
    out: S,
) -> Result<S::Ok, S::Error> {
    let selection = Selection::current();
    let mut unknown = Vec::new();
    let mut known = if name.is_some() { 2 } else { 0 };
    let mut count = |_, _| {
        known += 1;
        Ok::<(), Infallible>(())
    };
    let Ok(()) =
        selection.for_each_member(message, &mut count, &mut |text| unknown.extend(members(text)));

    let is_readable = out.is_human_readable();
    let mut map = out.serialize_map(Some(known + unknown.len()))?;
    for (key, text) in name.iter().flat_map(|n| [("kind", n.kind), ("apiVersion", n.api_version)]) {
        map.serialize_entry(key, &item(Ref::String(&text.into())))?;
    }
    let mut write = |field: &'static FieldInfo, value| {
        map.serialize_entry(field.json_name, &member(field, value))
    };
    selection.for_each_member(message, &mut write, &mut |_| {})?;
    for (key, json) in unknown {
        map.serialize_key(&replace_bad_bytes(&key))?;
        if is_readable {
            map.serialize_value(&FromJson(json))?;
        } else {
            map.serialize_value(&Some(FromJson(json)))?;
        }
    }
    map.end()
}
