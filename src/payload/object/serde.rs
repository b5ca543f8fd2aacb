//! Carries an [`Object`] through serde, by way of its JSON.
//!
//! All of it is generic, so that only a program that deserializes one links every kind.

use serde::de::{DeserializeOwned, Error as _};
use serde::ser::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::api::runtime::RawExtension;
use crate::codec::serde::foreign_json;
use crate::codec::serde::ser::serialize_named;
use crate::reflect::AnyMessage;
use crate::schema::type_meta::TypeName;
use crate::{Error, Object, RawJson, Result};

impl Object {
    /// Reads the object's JSON into any serde type, such as the struct of a custom resource.
    ///
    /// ```
    /// use kubewire::{Object, api::meta::v1::Status};
    ///
    /// let object = Object::from(Status { code: 404, ..Default::default() });
    /// assert_eq!(object.to_value::<serde_json::Value>()?["code"], 404);
    /// # Ok::<(), kubewire::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// It is an error if the object is of an unknown kind and came as protobuf.
    pub fn to_value<T: DeserializeOwned>(&self) -> Result<T> {
        foreign_json::read(self.stated_json()?.as_json()).map_err(Error::without_place)
    }

    #[inline]
    fn stated_json(&self) -> Result<RawJson> {
        match self.typed() {
            Some(typed) => RawJson::from_value(&Named(typed, self.type_name())),
            None => RawExtension::from_object(self).map(|object| object.raw),
        }
    }
}

/// It is an error if the object is of an unknown kind and came as protobuf.
impl Serialize for Object {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.typed().filter(|_| serializer.is_human_readable()) {
            Some(typed) => Named(typed, self.type_name()).serialize(serializer),
            None => self.stated_json().map_err(S::Error::custom)?.serialize(serializer),
        }
    }
}

struct Named<'a>(&'a dyn AnyMessage, TypeName<'a>);

impl Serialize for Named<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serialize_named(self.0, self.1, serializer)
    }
}

impl<'de> Deserialize<'de> for Object {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Object, D::Error> {
        let json = RawJson::deserialize(input)?;
        let read = crate::Decoder::new().decode_json(json.as_json());
        read.map_err(|error| D::Error::custom(error.without_place()))
    }
}
