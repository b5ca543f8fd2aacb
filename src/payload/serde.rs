//! Lets the decoders fill, and the encoders write, other crates' types.

use std::borrow::Cow;
use std::ops::{Deref, DerefMut};

use serde::de::{self, DeserializeOwned, Deserializer, Visitor, value};
use serde::{Deserialize, Serialize, forward_to_deserialize_any};

use super::decoder::Decodable;
use super::encoder::Encodable;
use crate::codec::serde::loss::{Replaces, first_lost};
use crate::codec::serde::{complete, foreign_json, short_name};
use crate::context::Context;
use crate::schema::type_meta::TypeMeta;
use crate::syntax::json::text::write_compact;
use crate::{Decode, Encode, Error, ErrorKind, Format, RawJson, Result};

/// Any serde type, as the target of a [`Decoder`](crate::Decoder) or a stream: k8s-openapi's
/// types, `serde_json::Value`, or a struct of just the fields that you need.
///
/// ```
/// use kubewire::{Decoder, Serde, api::meta::v1::PartialObjectMetadata};
/// use serde_json::Value;
///
/// let mut object = PartialObjectMetadata::default();
/// object.metadata.name = "web".into();
/// let body = kubewire::protobuf::to_vec(&object);
///
/// let Serde(value): Serde<Value> = Decoder::for_cache().decode(&body)?;
/// assert_eq!(value["metadata"]["name"], "web");
/// # Ok::<(), kubewire::Error>(())
/// ```
///
/// Protobuf is read as [`protobuf::deserialize`](crate::protobuf::deserialize) reads it, and JSON
/// by serde_json, to at most 127 levels. Checking the apiVersion and kind is left to `T`, as are
/// unknown fields and sharing values. A Status is an error that [holds it](Error::status), unless
/// `T` is a struct named `Status`.
///
/// An [`Encoder`](crate::Encoder) writes it in JSON, YAML or CBOR, with the shape that serde_json
/// gives it. Protobuf is an [error](ErrorKind::Unsupported).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Serde<T>(pub T);

impl<T> Serde<T> {
    /// The value.
    pub fn into_inner(self) -> T {
        self.0
    }
}

impl<T> Deref for Serde<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T> DerefMut for Serde<T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.0
    }
}

impl<T: DeserializeOwned> Decode for Serde<T> {}

impl<T: DeserializeOwned> Decodable for Serde<T> {
    #[cfg(feature = "packed")]
    const CUTS_MANAGED_FIELDS_FROM_JSON: bool = true;

    fn read_protobuf(input: &[u8], cx: &mut Context) -> Result<Self> {
        crate::payload::deserialize::read(input, cx).map(Serde)
    }

    fn read_protobuf_item(input: &[u8], item_type: &TypeMeta, cx: &mut Context) -> Result<Self> {
        crate::payload::deserialize::read_item(input, item_type, cx).map(Serde)
    }

    fn read_json(input: &[u8], cx: &mut Context) -> Result<Self> {
        foreign_json::check_depth(input, cx)?;
        if let Some(status) = super::json::status(input, cx)?
            && !is_status_type::<T>()
        {
            return Err(Error::from_status(status, short_name::<T>()));
        }
        let json = match cx.skip_managed_fields {
            true => foreign_json::without_managed_fields(input, cx),
            false => Cow::Borrowed(input),
        };
        foreign_json::read(&json).map(Serde)
    }
}

impl<T: Serialize> Encode for Serde<T> {}

impl<T: Serialize> Encodable for Serde<T> {
    fn write_protobuf(&self, _: &mut Vec<u8>) -> Result<()> {
        let name = short_name::<T>();
        let message = format_args!("the serde type {name} has no protobuf field numbers: use JSON");
        Err(Error::new(ErrorKind::Unsupported, message))
    }

    fn write_json(&self, out: &mut Vec<u8>) -> Result<()> {
        write_compact(out, RawJson::from_value(&self.0)?.as_json());
        Ok(())
    }

    fn left_out_of(&self, _: Format) -> Vec<String> {
        let json = complete::json_of(&self.0).unwrap_or_default();
        Vec::from_iter(first_lost(&json, &json, Replaces::Everything).map(|path| path.to_string()))
    }
}

/// Whether `T` is called `Status`, in Rust or to serde.
///
/// Only its name can say that a foreign type is meant for a Status. Trying to fill it cannot: a
/// struct of optional fields accepts one, and a refusal would pass for an empty object. Nor can a
/// trait or a `TypeId`, since `T` is any type of any crate, and may borrow.
pub(crate) fn is_status_type<'de, T: Deserialize<'de>>() -> bool {
    let mut name = "";
    let _always_fails = T::deserialize(StructName(&mut name));
    name == "Status" || short_name::<T>() == "Status"
}

/// Notes the name of the struct that is asked of it.
struct StructName<'a>(&'a mut &'static str);

impl<'de> Deserializer<'de> for StructName<'_> {
    type Error = value::Error;

    fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value, value::Error> {
        Err(de::Error::custom("only the name is of interest"))
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, value::Error> {
        *self.0 = name;
        self.deserialize_any(visitor)
    }

    forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf option
        unit unit_struct newtype_struct seq tuple tuple_struct map enum identifier ignored_any
    }
}
