//! Gives values to any `Serializer`. This is the one writer of a message's stated fields.

use std::io;

use serde::ser::{Error as _, SerializeMap};
use serde::{Serialize, Serializer};

use super::complete::{self, UNKNOWN_PROTOBUF};
use super::json_text::FromJson;
use crate::codec::json::write::{json_of, neither_int_nor_string, not_json};
use crate::reflect::given::{self, Selection};
use crate::reflect::json_form::Shown;
use crate::reflect::{AnyMessage, Ref, Value, json_form};
use crate::schema::type_meta::{Naming, TypeName};
use crate::schema::{FieldInfo, Form};
use crate::string::replace_bad_bytes;
use crate::syntax::json::scan::members;
use crate::syntax::json::text::not_finite;
use crate::syntax::protobuf::wire;
use crate::value::Spelling;
use crate::{MicroTime, Quantity, RawJson, Str, Time};

pub(crate) fn serialize<T: Value, S: Serializer>(value: &T, out: S) -> Result<S::Ok, S::Error> {
    #[cfg(feature = "ownership")]
    if super::probe::answer::<T, S>() {
        return out.serialize_none();
    }
    let value = value.view();
    let whole = Present { naming: Naming::Own, ..Mode::of::<S>().item(value).0 };
    Nullable(whole).serialize(out).map_err(|error| with_path(error, value))
}

/// An object that says that it is a `name`.
pub(crate) fn serialize_named<S: Serializer>(
    message: &dyn AnyMessage,
    name: TypeName<'_>,
    out: S,
) -> Result<S::Ok, S::Error> {
    let written = Mode::of::<S>().object(message, Some(name), out);
    written.map_err(|error| with_path(error, Ref::Message(message)))
}

/// The stated fields as JSON, in which raw JSON keeps every digit.
#[inline]
pub(crate) fn stated_json(message: &dyn AnyMessage) -> crate::Result<Vec<u8>> {
    Mode::Embedded.item(Ref::Message(message)).0.embedded().map_err(crate::Error::invalid_value)
}

/// A serializer's error cannot gain a path on its way out, so the JSON writer finds the place.
#[cold]
fn with_path<E: serde::ser::Error>(error: E, value: Ref<'_>) -> E {
    json_of(value).err().map_or(error, E::custom)
}

#[derive(Clone, Copy, PartialEq)]
enum Mode {
    Stated,
    /// See [`complete`].
    Complete,
    /// The stated fields for a string of JSON, with raw JSON as the bytes that [`Verbatim`] takes.
    Embedded,
}

/// A value that may be `null`.
struct Nullable<'a>(Present<'a>);

/// A value that is not `null`.
#[derive(Clone, Copy)]
struct Present<'a> {
    value: Ref<'a>,
    field: Option<&'static FieldInfo>,
    naming: Naming,
    mode: Mode,
}

impl Serialize for Nullable<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let is_null = match self.0.value {
            Ref::Absent => true,
            Ref::Time(time) => time.is_zero(),
            Ref::MicroTime(time) => time.is_zero(),
            Ref::RawJson(json) => json.is_empty(),
            _ => false,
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
        let (is_readable, mode) = (out.is_human_readable(), self.mode);
        match self.value {
            Ref::Absent => out.serialize_none(),
            _ if !is_readable && self.field.is_some_and(FieldInfo::was_unknown) => self.embed(out),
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
            Ref::Duration(duration) => match duration.spelling() {
                Some(text) => out.serialize_str(text),
                None => out.serialize_str(&duration.to_string()),
            },
            Ref::Quantity(quantity) => match quantity.spelling() {
                Spelling::Number(text) if is_readable && survives_as_number(text, quantity) => {
                    FromJson(text).serialize(out)
                }
                Spelling::Number(text) | Spelling::String(text) => {
                    out.serialize_str(&replace_bad_bytes(text))
                }
            },
            Ref::RawJson(_) if mode == Mode::Embedded => {
                out.serialize_bytes(&json_of(self.value).map_err(S::Error::custom)?)
            }
            Ref::RawJson(json) => {
                let json = json.text().map_err(|cause| S::Error::custom(not_json(&cause)))?;
                FromJson(&json).serialize(out)
            }
            Ref::IntOrString(value) if is_readable => match (value.as_int(), value.as_str()) {
                (Some(int), _) => out.serialize_i32(int),
                (_, Some(text)) => out.serialize_str(text),
                _ => Err(S::Error::custom(neither_int_nor_string())),
            },
            Ref::IntOrString(_) => self.embed(out),
            Ref::List(list) => {
                let naming = self.field.map_or(Naming::Unnamed, FieldInfo::item_naming);
                let item = |value| Nullable(Present { naming, ..mode.item(value).0 });
                out.collect_seq(list.items().map(item))
            }
            Ref::Map(map) => {
                out.collect_map(map.entries().into_iter().map(|(key, it)| (key, mode.item(it))))
            }
            Ref::Message(message) => match shown(message) {
                Shown::Object => {
                    let is_named = self.naming == Naming::Unnamed && given::was_type_named(message);
                    let naming = if is_named { Naming::Own } else { self.naming };
                    mode.object(message, message.info().type_name_by(naming), out)
                }
                _ if !is_readable => self.embed(out),
                Shown::Field(field, value) => mode.member(field, value).serialize(out),
                Shown::Text(text) => out.serialize_str(&text),
            },
        }
    }
}

/// As in Go's JSON, except that a union that was given an empty list keeps it.
fn shown(message: &dyn AnyMessage) -> Shown<'_> {
    let (info, was_list) = (message.info(), message.unknown().given() & 0b10 != 0);
    match info.form {
        Form::SchemaOrList if was_list && message.set_fields() == 0 => {
            Shown::Field(&info.fields[1], message.field(1))
        }
        _ => json_form::shown(message),
    }
}

impl Present<'_> {
    /// Writes it as a string of JSON.
    fn embed<S: Serializer>(self, out: S) -> Result<S::Ok, S::Error> {
        let json = self.embedded().map_err(S::Error::custom)?;
        out.serialize_str(&replace_bad_bytes(&json))
    }

    #[inline]
    fn embedded(self) -> serde_json::Result<Vec<u8>> {
        let mut json = serde_json::Serializer::with_formatter(Vec::new(), Verbatim);
        Present { mode: Mode::Embedded, ..self }.serialize(&mut json)?;
        Ok(json.into_inner())
    }
}

/// Takes bytes for JSON, whose numbers thus keep every digit.
struct Verbatim;

impl serde_json::ser::Formatter for Verbatim {
    fn write_byte_array<W: io::Write + ?Sized>(
        &mut self,
        out: &mut W,
        json: &[u8],
    ) -> io::Result<()> {
        out.write_all(json)
    }
}

impl Mode {
    fn of<S: Serializer>() -> Mode {
        if complete::is_asked_of::<S>() { Mode::Complete } else { Mode::Stated }
    }

    fn item(self, value: Ref<'_>) -> Nullable<'_> {
        Nullable(Present { value, field: None, naming: Naming::Unnamed, mode: self })
    }

    fn member<'a>(self, field: &'static FieldInfo, value: Ref<'a>) -> Nullable<'a> {
        Nullable(Present { field: Some(field), ..self.item(value).0 })
    }

    fn object<S: Serializer>(
        self,
        message: &dyn AnyMessage,
        name: Option<TypeName<'_>>,
        out: S,
    ) -> Result<S::Ok, S::Error> {
        let selection = if self == Mode::Complete { Selection::All } else { Selection::Stated };
        let (mut known, mut unknown, mut number) = (Vec::new(), Vec::new(), None);
        given::for_each_member(
            message,
            selection,
            &mut |field, value| known.push((field, value)),
            &mut |fields| {
                unknown.extend(members(fields.json()));
                let first = wire::fields(fields.protobuf()).flatten().next();
                number = number.or(first.filter(|_| self == Mode::Complete).map(|it| it.number));
            },
        );

        let is_readable = out.is_human_readable();
        let extras = 2 * usize::from(name.is_some()) + usize::from(number.is_some());
        let mut map = out.serialize_map(Some(known.len() + unknown.len() + extras))?;
        for (key, text) in
            name.iter().flat_map(|n| [("kind", n.kind), ("apiVersion", n.api_version)])
        {
            map.serialize_entry(key, &self.item(Ref::String(&text.into())))?;
        }
        for (field, value) in known {
            let spelled = spelled_time(message, field, value).filter(|_| is_readable);
            map.serialize_entry(
                field.json_name,
                &self.member(field, spelled.map_or(value, Ref::String)),
            )?;
        }
        for (key, json) in unknown {
            map.serialize_key(&replace_bad_bytes(&key))?;
            match self {
                Mode::Embedded => {
                    map.serialize_value(&self.item(Ref::RawJson(&RawJson::from_checked(json))))?
                }
                _ if is_readable => map.serialize_value(&FromJson(json))?,
                _ => map.serialize_value(&Some(FromJson(json)))?,
            }
        }
        if let Some(number) = number {
            map.serialize_entry(UNKNOWN_PROTOBUF, &number)?;
        }
        map.end()
    }
}

/// The text that a time was read from, while that is still its value.
#[inline]
fn spelled_time<'a>(
    message: &'a dyn AnyMessage,
    field: &FieldInfo,
    value: Ref<'_>,
) -> Option<&'a Str> {
    message.unknown().spelling(field.json_name).filter(|text| match value {
        Ref::Time(time) => Time::parse(text.wire_bytes()).is_ok_and(|it| it == *time),
        Ref::MicroTime(time) => MicroTime::parse(text.wire_bytes()).is_ok_and(|it| it == *time),
        _ => false,
    })
}

/// Whether a quantity is still the same amount after serde has carried it as a number.
#[inline]
fn survives_as_number(text: &[u8], quantity: &Quantity) -> bool {
    let text = replace_bad_bytes(text);
    let is_exact = |it: f64| format!("{it:e}").parse().is_ok_and(|it: Quantity| it == *quantity);
    text.parse::<i64>().is_ok() || text.parse::<u64>().is_ok() || text.parse().is_ok_and(is_exact)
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
