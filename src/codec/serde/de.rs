//! Fills values from any `Deserializer`.
//!
//! Objects, lists, maps and plain strings are filled as they come. Everything else goes to the JSON
//! reader as text, so that its rules have one home.

use std::str::FromStr;
use std::{fmt, mem};

use serde::de::{self, DeserializeSeed, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::flatten;
use super::json_text::{ToJson, write_double};
use crate::codec::json::read::{expectation, read_quantity_string, read_value, set_null};
use crate::codec::json::type_meta::TypeKey;
use crate::context::Context;
use crate::error::{Error, Segment};
use crate::reflect::json_form::owner_mut;
use crate::reflect::{AnyMessage, Mut, Value, given};
use crate::schema::Form;
use crate::schema::type_meta::TypeMeta;
use crate::string::Text;
use crate::syntax::json::scan::Token;
use crate::syntax::json::text::write_string;
use crate::{Format, Limits, MicroTime, RawJson, Str, Time};

pub(crate) fn deserialize<'de, T: Value, D: Deserializer<'de>>(input: D) -> Result<T, D::Error> {
    let mut value = T::default();
    fill(value.view_mut(), input)?;
    Ok(value)
}

fn fill<'de, D: Deserializer<'de>>(target: Mut<'_>, input: D) -> Result<(), D::Error> {
    let mut state = State::default();
    // The size of the input is not known here, so only the depth is limited.
    state.cx.limits = Limits::new().with_memory(usize::MAX);
    state.cx.begin(&[]).map_err(de::Error::custom)?;
    let fill = Fill { target, state: &mut state, is_outermost: true, was_unknown: false };
    let filled = match &fill.target {
        Mut::Message(message) if flatten::is_flattening::<D>() && !fill.is_open() => {
            let info = message.info();
            input.deserialize_struct(info.name, flatten::keys(info), fill)
        }
        _ => fill.deserialize(input),
    };
    filled.map_err(|theirs| state.error.map_or(theirs, de::Error::custom))
}

#[derive(Default)]
struct State {
    cx: Context,
    json: Vec<u8>,
    /// Our own error, which gains its path while the deserializer's stand-in for it returns.
    error: Option<Error>,
    last: LastValue,
}

/// What the message around a value that has just been read must know of it.
#[derive(Default)]
enum LastValue {
    #[default]
    Plain,
    Null,
    /// A time that Go would spell another way.
    Spelled(Str),
}

impl State {
    /// Ends an object, a map or a list.
    fn leave(&mut self) {
        self.last = LastValue::Plain;
        self.cx.leave();
    }

    fn check<T, E: de::Error>(&mut self, result: crate::Result<T>) -> Result<T, E> {
        result.map_err(|error| E::custom(self.error.insert(error.without_place())))
    }

    fn read_time<T>(&mut self, text: &str, target: &mut T) -> crate::Result<()>
    where
        T: FromStr<Err = Error> + fmt::Display + Value,
    {
        *target = text.parse()?;
        if !target.is_set() || target.to_string() != text {
            self.last = LastValue::Spelled(text.into());
        }
        Ok(())
    }

    fn within<T, E>(
        &mut self,
        result: Result<T, E>,
        segment: impl Fn() -> Segment,
    ) -> Result<T, E> {
        result.inspect_err(|_| self.error = self.error.take().map(|error| error.within(segment())))
    }
}

struct Fill<'t, 's> {
    target: Mut<'t>,
    state: &'s mut State,
    is_outermost: bool,
    was_unknown: bool,
}

impl<'t, 's> Fill<'t, 's> {
    fn new(target: Mut<'t>, state: &'s mut State) -> Fill<'t, 's> {
        Fill { target, state, is_outermost: false, was_unknown: false }
    }

    /// Whether the JSON type of the target is open.
    fn is_open(&self) -> bool {
        match &self.target {
            Mut::RawJson(_) | Mut::IntOrString(_) => true,
            Mut::Message(message) => message.info().form != Form::Object,
            _ => false,
        }
    }

    fn read_json<E: de::Error>(self, write: impl FnOnce(&mut Vec<u8>)) -> Result<(), E> {
        let State { cx, json, .. } = self.state;
        json.clear();
        write(json);
        self.state.last = if json == b"null" { LastValue::Null } else { LastValue::Plain };
        let read = read_value(json, self.target, cx);
        self.state.check(read)
    }

    fn read_any<'de, D: Deserializer<'de>>(self, input: D) -> Result<(), D::Error> {
        let mut json = Vec::new();
        ToJson { out: &mut json, cx: &mut self.state.cx }.deserialize(input)?;
        self.read_json(|out| *out = json)
    }

    fn read_json_string<'de, D: Deserializer<'de>>(self, input: D) -> Result<(), D::Error> {
        let json = Text::deserialize(input)?;
        self.read_json(|out| out.extend_from_slice(&json.0))
    }

    fn read_displayed<E: de::Error>(self, value: impl fmt::Display) -> Result<(), E> {
        use std::io::Write;
        self.read_json(|out| drop(write!(out, "{value}")))
    }
}

impl<'de> DeserializeSeed<'de> for Fill<'_, '_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, input: D) -> Result<(), D::Error> {
        if !input.is_human_readable() || matches!(self.target, Mut::Optional(_)) {
            input.deserialize_option(self)
        } else if self.is_open() {
            self.read_any(input)
        } else {
            input.deserialize_any(self)
        }
    }
}

impl<'de> Visitor<'de> for Fill<'_, '_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(expectation(&self.target))
    }

    fn visit_unit<E: de::Error>(self) -> Result<(), E> {
        self.state.last = LastValue::Null;
        self.state.check(set_null(self.target))
    }

    fn visit_none<E: de::Error>(self) -> Result<(), E> {
        self.visit_unit()
    }

    fn visit_some<D: Deserializer<'de>>(self, input: D) -> Result<(), D::Error> {
        match self.target {
            _ if self.was_unknown && !input.is_human_readable() => self.read_json_string(input),
            Mut::Optional(option) => {
                let target = option.fill(&mut self.state.cx);
                Fill::new(self.state.check(target)?, self.state).visit_some(input)
            }
            _ if input.is_human_readable() => self.deserialize(input),
            _ if self.is_open() => self.read_json_string(input),
            Mut::Bool(_) => input.deserialize_bool(self),
            Mut::Int32(_) => input.deserialize_i32(self),
            Mut::Int64(_) => input.deserialize_i64(self),
            Mut::Double(target) => f64::deserialize(input).map(|value| *target = value),
            Mut::Bytes(_) => input.deserialize_byte_buf(self),
            Mut::List(_) => input.deserialize_seq(self),
            Mut::Map(_) | Mut::Message(_) => input.deserialize_map(self),
            _ => input.deserialize_string(self),
        }
    }

    fn visit_bool<E: de::Error>(self, value: bool) -> Result<(), E> {
        self.read_displayed(value)
    }

    fn visit_i64<E: de::Error>(self, value: i64) -> Result<(), E> {
        self.read_displayed(value)
    }

    fn visit_u64<E: de::Error>(self, value: u64) -> Result<(), E> {
        self.read_displayed(value)
    }

    fn visit_f64<E: de::Error>(self, value: f64) -> Result<(), E> {
        match self.target {
            _ if !value.is_finite() => {
                self.state.check(Err(crate::syntax::json::text::not_finite(value)))
            }
            // serde_json gives `-0` as a float. Go takes that for an integer, but not `1.0`.
            Mut::Int32(_) | Mut::Int64(_) if value == 0.0 && value.is_sign_negative() => {
                self.read_displayed(0)
            }
            Mut::Int32(_) | Mut::Int64(_) => self.read_displayed(format_args!("{value:?}")),
            _ => self.read_json(|out| write_double(out, value)),
        }
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<(), E> {
        let read = match self.target {
            Mut::String(target) => self.state.cx.read_text(text.as_bytes(), target),
            Mut::Quantity(target) => {
                read_quantity_string(text.as_bytes(), target, &mut self.state.cx)
            }
            Mut::Time(target) => self.state.read_time::<Time>(text, target),
            Mut::MicroTime(target) => self.state.read_time::<MicroTime>(text, target),
            _ => return self.read_json(|out| write_string(out, text.as_bytes())),
        };
        self.state.check(read)
    }

    fn visit_bytes<E: de::Error>(self, bytes: &[u8]) -> Result<(), E> {
        match self.target {
            Mut::Bytes(target) => *target = bytes::Bytes::copy_from_slice(bytes),
            Mut::String(target) => *target = Str::from_wire(bytes),
            _ => self.read_json(|out| write_string(out, bytes))?,
        }
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        let Mut::List(list) = self.target else {
            return self.read_any(de::value::SeqAccessDeserializer::new(items));
        };
        let state = self.state;
        let entered = state.cx.enter();
        state.check(entered)?;
        for index in 0.. {
            let item = items.next_element_seed(NextItem { list, index, state });
            if state.within(item, || Segment::Index(index))?.is_none() {
                list.finish(index);
                break;
            }
        }
        state.leave();
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut members: A) -> Result<(), A::Error> {
        let state = self.state;
        match self.target {
            Mut::Message(message) => fill_object(message, members, state, self.is_outermost),
            Mut::Map(map) => {
                let entered = state.cx.enter();
                state.check(entered)?;
                let is_first_part = map.len() == 0;
                while let Some(key) = members.next_key::<Str>()? {
                    let target = map.insert(key.clone(), &mut state.cx);
                    let filled = members.next_value_seed(Fill::new(state.check(target)?, state));
                    state.within(filled, || Segment::Key(key.clone()))?;
                }
                if is_first_part {
                    map.finish(&mut state.cx);
                }
                state.leave();
                Ok(())
            }
            Mut::List(_) => state.check(Err(Token::Object.unexpected("an array"))),
            target => {
                Fill::new(target, state).read_any(de::value::MapAccessDeserializer::new(members))
            }
        }
    }
}

/// Makes room in a list only once there is an item for it.
struct NextItem<'a> {
    list: &'a mut dyn crate::reflect::AnyList,
    index: usize,
    state: &'a mut State,
}

impl<'de> DeserializeSeed<'de> for NextItem<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, input: D) -> Result<(), D::Error> {
        let target = self.list.item_mut(self.index, &mut self.state.cx);
        Fill::new(self.state.check(target)?, self.state).deserialize(input)
    }
}

fn fill_object<'de, A: MapAccess<'de>>(
    message: &mut dyn AnyMessage,
    mut members: A,
    state: &mut State,
    is_outermost: bool,
) -> Result<(), A::Error> {
    let entered = state.cx.enter();
    state.check(entered)?;
    let info = message.info();
    let mut type_meta = TypeMeta::default();
    let mut expected = 0;
    while let Some(Text(key)) = members.next_key()? {
        let filled = if let Some(index) = info.index_of(&key, expected) {
            expected = index;
            let (owner, index, field) = owner_mut(message, index, &key);
            let (target, was_unknown) = (owner.field_mut(index), field.was_unknown());
            state.last = LastValue::Plain;
            let filled = members.next_value_seed(Fill { was_unknown, ..Fill::new(target, state) });
            let last = mem::take(&mut state.last);
            if !matches!(last, LastValue::Null) {
                given::note(owner, index);
            }
            if let LastValue::Spelled(text) = last {
                message.unknown_mut().keep_spelling(field.json_name, text);
            }
            filled
        } else if let Some(type_key) = info.kind.and_then(|_| TypeKey::of(&key)) {
            members.next_value_seed(Fill::new(Mut::String(type_key.part_of(&mut type_meta)), state))
        } else {
            let mut json = RawJson::default();
            let filled = members.next_value_seed(Fill::new(Mut::RawJson(&mut json), state));
            filled.map(|()| message.unknown_mut().push_json(&key, json.as_json()))
        };
        state.within(filled, || Segment::Field(Str::from_wire(&key)))?;
        if let Some(kind) = info.kind.filter(|_| is_outermost)
            && !type_meta.names(&kind, Format::Json)
        {
            // The mismatch is the cause, whatever else is wrong further on.
            let _lesser_error = read_rest_of_name(&mut members, &mut type_meta);
            return state.check(Err(type_meta.mismatch(&kind)));
        }
    }
    if !type_meta.kind.is_empty() && !is_outermost {
        given::note_type_named(message);
    }
    state.leave();
    Ok(())
}

/// Reads on until it has both the apiVersion and the kind, so that an error can name them.
fn read_rest_of_name<'de, A: MapAccess<'de>>(
    members: &mut A,
    type_meta: &mut TypeMeta,
) -> Result<(), A::Error> {
    while (type_meta.api_version.is_empty() || type_meta.kind.is_empty())
        && let Some(Text(key)) = members.next_key()?
    {
        match TypeKey::of(&key) {
            Some(type_key) => {
                *type_key.part_of(type_meta) =
                    members.next_value::<Option<Str>>()?.unwrap_or_default();
            }
            None => members.next_value().map(|de::IgnoredAny| ())?,
        }
    }
    Ok(())
}
