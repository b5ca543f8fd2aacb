//! Hands a [`Node`] to a visitor, with the calls that serde_json would make for its JSON.

use serde::de::value::{BorrowedStrDeserializer, MapAccessDeserializer, StrDeserializer};
use serde::de::{Deserializer, Error as _, Expected, Unexpected, Visitor};

use super::fault::Fault;
use super::items::Items;
use super::members::Members;
use crate::codec::json::write::not_json;
use crate::codec::reader::{Node, Reader};
use crate::codec::serde::foreign_json;
use crate::error::{Error, ErrorKind};
use crate::syntax::json::text::not_finite;

pub(super) struct NodeDeserializer<'r, 'de, 'c> {
    pub(super) reader: &'r mut Reader<'de, 'c>,
    pub(super) node: Node<'de>,
}

type RawDeserializer<'de> = serde_json::Deserializer<serde_json::de::StrRead<'de>>;

impl<'de> NodeDeserializer<'_, 'de, '_> {
    #[inline(always)]
    fn read(&mut self) -> Result<Node<'de>, Fault> {
        if let Node::Unread(field, cursor) = self.node {
            self.node = self.reader.field(field, cursor)?;
        }
        Ok(self.node)
    }

    #[inline]
    fn scalar<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        match self.node {
            Node::Null => visitor.visit_unit(),
            Node::Bool(value) => visitor.visit_bool(value),
            Node::Integer(value @ 0..) => visitor.visit_u64(value as u64),
            Node::Integer(value) => visitor.visit_i64(value),
            Node::Double(value) => visit_double(value, visitor),
            Node::Text(text) => visitor.visit_borrowed_str(text),
            Node::Spelled => visitor.visit_str(self.reader.spelled()),
            _ => Err(self.mismatch(&visitor)),
        }
    }

    #[inline]
    fn map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        match self.node {
            Node::Object(table, parts, naming) => {
                Members::visit(self.reader, (table, parts, naming), |members| {
                    visitor.visit_map(&mut *members).map_err(|fault| members.name_type_field(fault))
                })
            }
            Node::Map(field, all) => visitor.visit_map(Items::new(self.reader, field, all).sort()?),
            _ => Err(self.mismatch(&visitor)),
        }
    }

    #[inline]
    fn seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        let Node::List(field, cursor) = self.node else { return Err(self.mismatch(&visitor)) };
        let mut items = Items::new(self.reader, field, cursor);
        let value = visitor.visit_seq(&mut items)?;
        unless(items.advance()?, "the array has more items than expected", value)
    }

    #[inline]
    fn any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        match self.node {
            Node::Object(..) | Node::Map(..) => self.map(visitor),
            Node::List(..) => self.seq(visitor),
            _ => self.scalar(visitor),
        }
    }

    fn bytes<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        match self.node {
            Node::Text(text) => visitor.visit_borrowed_bytes(text.as_bytes()),
            Node::Spelled => visitor.visit_bytes(self.reader.spelled().as_bytes()),
            _ => self.seq(visitor),
        }
    }

    /// A variant is a string, or an object whose only member is named after it.
    fn variant<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        let (value, has_more) = match self.node {
            Node::Text(text) => return visitor.visit_enum(BorrowedStrDeserializer::new(text)),
            Node::Spelled => {
                return visitor.visit_enum(StrDeserializer::new(self.reader.spelled()));
            }
            Node::Object(table, parts, naming) => {
                Members::visit(self.reader, (table, parts, naming), |members| {
                    let value = visitor.visit_enum(MapAccessDeserializer::new(&mut *members))?;
                    Ok((value, members.advance()?))
                })?
            }
            Node::Map(field, cursor) => {
                let mut entries = Items::new(self.reader, field, cursor);
                let value = visitor.visit_enum(MapAccessDeserializer::new(entries.sort()?))?;
                (value, entries.advance()?)
            }
            _ => return Err(self.mismatch(&visitor)),
        };
        unless(has_more, "an enum's object has more than one member", value)
    }

    fn raw<T>(
        self,
        json: &'de [u8],
        read: impl FnOnce(&mut RawDeserializer<'de>) -> serde_json::Result<T>,
    ) -> Result<T, Fault> {
        foreign_json::check_depth(json, self.reader.cx).map_err(Error::without_place)?;
        // One check of the whole is cheaper than serde_json's check of each string.
        let text = str::from_utf8(json).map_err(|why| not_json(&Error::invalid_value(why)))?;
        let mut input = RawDeserializer::from_str(text);
        let value = read(&mut input).and_then(|value| input.end().map(|()| value));
        value.map_err(|error| raw_fault(&error, json))
    }

    #[cold]
    fn mismatch(&self, expected: &dyn Expected) -> Fault {
        let found = match self.node {
            Node::Null => Unexpected::Unit,
            Node::Bool(value) => Unexpected::Bool(value),
            Node::Integer(_) | Node::Double(_) => Unexpected::Other("a number"),
            Node::Text(_) | Node::Spelled => Unexpected::Str(""),
            Node::List(..) => Unexpected::Seq,
            _ => Unexpected::Map,
        };
        Fault::invalid_type(found, expected)
    }
}

#[inline]
fn unless<T>(has_more: bool, complaint: &str, value: T) -> Result<T, Fault> {
    if has_more { Err(Error::new(ErrorKind::WrongType, complaint).into()) } else { Ok(value) }
}

/// Go writes a whole number without a fraction, and so it reads back as an integer.
#[cold]
fn visit_double<'de, V: Visitor<'de>>(value: f64, visitor: V) -> Result<V::Value, Fault> {
    let text = value.to_string();
    match (text.parse(), text.parse()) {
        (Ok(unsigned), _) => visitor.visit_u64(unsigned),
        (_, Ok(negative @ ..0)) => visitor.visit_i64(negative),
        _ if value.is_finite() => visitor.visit_f64(value),
        _ => Err(not_finite(value).into()),
    }
}

#[cold]
#[inline]
fn raw_fault(error: &serde_json::Error, json: &[u8]) -> Fault {
    let error = foreign_json::explain(error, json).without_place();
    match error.kind() {
        ErrorKind::Syntax | ErrorKind::Truncated => not_json(&error).into(),
        _ => error.into(),
    }
}

/// Each method reads the node, and leaves raw JSON to the same method of serde_json.
macro_rules! forward {
    ($($way:ident: $($method:ident($($argument:ident: $type:ty),*))*;)*) => {$($(
        #[inline]
        fn $method<V>(mut self, $($argument: $type,)* visitor: V) -> Result<V::Value, Fault>
        where
            V: Visitor<'de>,
        {
            match self.read()? {
                Node::Raw(json) => self.raw(json, |input| input.$method($($argument,)* visitor)),
                _ => self.$way(visitor),
            }
        }
    )*)*};
}

impl<'de> Deserializer<'de> for NodeDeserializer<'_, 'de, '_> {
    type Error = Fault;

    forward! {
        any: deserialize_any();
        scalar: deserialize_bool() deserialize_char() deserialize_f32() deserialize_f64()
            deserialize_i8() deserialize_i16() deserialize_i32() deserialize_i64()
            deserialize_i128() deserialize_u8() deserialize_u16() deserialize_u32()
            deserialize_u64() deserialize_u128() deserialize_str() deserialize_string()
            deserialize_identifier() deserialize_unit() deserialize_unit_struct(name: &'static str);
        bytes: deserialize_bytes() deserialize_byte_buf();
        seq: deserialize_seq() deserialize_tuple(len: usize)
            deserialize_tuple_struct(name: &'static str, len: usize);
        map: deserialize_map()
            deserialize_struct(name: &'static str, fields: &'static [&'static str]);
        variant: deserialize_enum(name: &'static str, variants: &'static [&'static str]);
    }

    #[inline]
    fn deserialize_option<V: Visitor<'de>>(mut self, visitor: V) -> Result<V::Value, Fault> {
        match self.read()? {
            Node::Null => visitor.visit_none(),
            _ => visitor.visit_some(self),
        }
    }

    #[inline]
    fn deserialize_newtype_struct<V: Visitor<'de>>(
        mut self,
        name: &'static str,
        visitor: V,
    ) -> Result<V::Value, Fault> {
        match self.read()? {
            Node::Raw(json) => self.raw(json, |raw| raw.deserialize_newtype_struct(name, visitor)),
            _ => visitor.visit_newtype_struct(self),
        }
    }

    #[inline(always)]
    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        visitor.visit_unit()
    }
}
