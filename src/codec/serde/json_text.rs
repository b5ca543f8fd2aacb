//! Carries JSON text through serde, for values whose type the schema leaves open.

use std::cell::RefCell;
use std::fmt;

use serde::de::{self, DeserializeSeed, MapAccess, SeqAccess, Visitor};
use serde::ser::{Error as _, SerializeMap, SerializeSeq};
use serde::{Deserializer, Serialize, Serializer};

use crate::Limits;
use crate::codec::json::write::not_json;
use crate::context::Context;
use crate::string::{Text, replace_bad_bytes};
use crate::syntax::json::Entries;
use crate::syntax::json::scan::{Scanner, Token};
use crate::syntax::json::text::{not_finite, write_float, write_int, write_string};

/// Serializes as the value that the text spells.
pub(crate) struct FromJson<'a>(pub(crate) &'a [u8]);

impl Serialize for FromJson<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let mut scanner = Scanner::new(self.0);
        let checked = scanner.value_within(Limits::new().depth()).and_then(|_| scanner.end());
        checked.map_err(|cause| S::Error::custom(not_json(&cause)))?;
        if out.is_human_readable() {
            NextValue(RefCell::new(Scanner::new(self.0))).serialize(out)
        } else {
            out.serialize_str(&replace_bad_bytes(self.0))
        }
    }
}

struct NextValue<'a>(RefCell<Scanner<'a>>);

impl<'a> NextValue<'a> {
    fn scan<T, E: serde::ser::Error>(
        &self,
        step: impl FnOnce(&mut Scanner<'a>) -> crate::Result<T>,
    ) -> Result<T, E> {
        step(&mut self.0.borrow_mut()).map_err(E::custom)
    }
}

impl Serialize for NextValue<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let mut entries = Entries::default();
        match self.scan(Scanner::peek)? {
            Token::Null => self.scan(Scanner::null).and_then(|()| out.serialize_none()),
            Token::Bool => out.serialize_bool(self.scan(Scanner::bool)?),
            Token::String => out.serialize_str(&replace_bad_bytes(&self.scan(Scanner::string)?)),
            Token::Number => {
                let number = replace_bad_bytes(self.scan(Scanner::number)?);
                match (number.parse(), number.parse(), number.parse::<f64>()) {
                    (Ok(signed), ..) if number != "-0" => out.serialize_i64(signed),
                    (_, Ok(unsigned), _) => out.serialize_u64(unsigned),
                    (.., Ok(float)) if float.is_finite() => out.serialize_f64(float),
                    _ => Err(S::Error::custom("a number is too large for a double")),
                }
            }
            Token::Array => {
                let mut items = out.serialize_seq(None)?;
                while self.scan(|scanner| entries.next_index(scanner))?.is_some() {
                    items.serialize_element(self)?;
                }
                items.end()
            }
            Token::Object => {
                let mut members = out.serialize_map(None)?;
                while let Some(key) = self.scan(|scanner| entries.next_key(scanner))? {
                    members.serialize_entry(&replace_bad_bytes(&key), self)?;
                }
                members.end()
            }
        }
    }
}

/// Deserializes any value by appending its JSON.
pub(crate) struct ToJson<'a> {
    pub(crate) out: &'a mut Vec<u8>,
    pub(crate) cx: &'a mut Context,
}

/// serde_json gives a number as an object when a dependent turns on its `arbitrary_precision`.
/// Any other object with that key is somebody's data.
#[inline]
fn disguised_number(object: &[u8]) -> Option<&[u8]> {
    let text = object.strip_prefix(br#"{"$serde_json::private::Number":""#)?;
    let text = text.strip_suffix(br#""}"#)?;
    let mut scanner = Scanner::new(text);
    let number = matches!(scanner.peek(), Ok(Token::Number)).then(|| scanner.number())?.ok()?;
    (number == text).then_some(text)
}

/// A whole number keeps a fraction, so that serde gets a double back. serde_json gives `-0` as one.
#[inline]
pub(super) fn write_double(out: &mut Vec<u8>, value: f64) {
    let start = out.len();
    write_float(out, value);
    if out[start..] != *b"-0" && !out[start..].iter().any(|byte| matches!(byte, b'.' | b'e')) {
        out.extend_from_slice(b".0");
    }
}

impl ToJson<'_> {
    fn inner(&mut self) -> ToJson<'_> {
        ToJson { out: self.out, cx: self.cx }
    }

    fn text<E>(self, text: impl fmt::Display) -> Result<(), E> {
        self.out.extend_from_slice(text.to_string().as_bytes());
        Ok(())
    }

    fn close(self, bracket: u8) {
        self.out.pop_if(|last| *last == b',');
        self.out.push(bracket);
        self.cx.leave();
    }
}

impl<'de> DeserializeSeed<'de> for ToJson<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, input: D) -> Result<(), D::Error> {
        input.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for ToJson<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a value that JSON can hold")
    }

    fn visit_unit<E: de::Error>(self) -> Result<(), E> {
        self.text("null")
    }

    fn visit_none<E: de::Error>(self) -> Result<(), E> {
        self.text("null")
    }

    fn visit_some<D: Deserializer<'de>>(self, input: D) -> Result<(), D::Error> {
        input.deserialize_any(self)
    }

    fn visit_bool<E: de::Error>(self, value: bool) -> Result<(), E> {
        self.text(value)
    }

    fn visit_i64<E: de::Error>(self, value: i64) -> Result<(), E> {
        write_int(self.out, value);
        Ok(())
    }

    fn visit_u64<E: de::Error>(self, value: u64) -> Result<(), E> {
        self.text(value)
    }

    fn visit_f64<E: de::Error>(self, value: f64) -> Result<(), E> {
        if !value.is_finite() {
            return Err(E::custom(not_finite(value)));
        }
        write_double(self.out, value);
        Ok(())
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<(), E> {
        self.visit_bytes(text.as_bytes())
    }

    fn visit_bytes<E: de::Error>(self, text: &[u8]) -> Result<(), E> {
        write_string(self.out, text);
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut items: A) -> Result<(), A::Error> {
        self.cx.enter().map_err(de::Error::custom)?;
        self.out.push(b'[');
        while items.next_element_seed(self.inner())?.is_some() {
            self.out.push(b',');
        }
        self.close(b']');
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut members: A) -> Result<(), A::Error> {
        let start = self.out.len();
        self.cx.enter().map_err(de::Error::custom)?;
        self.out.push(b'{');
        while let Some(name) = members.next_key::<Text<'de>>()? {
            write_string(self.out, &name.0);
            self.out.push(b':');
            members.next_value_seed(self.inner())?;
            self.out.push(b',');
        }
        self.inner().close(b'}');
        if let Some(number) = disguised_number(&self.out[start..]).map(<[u8]>::to_vec) {
            self.out.splice(start.., number);
        }
        Ok(())
    }
}
