//! [`RawJson`] to and from other crates' types.

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::foreign_json::explain;
use crate::{Error, RawJson, Result};

impl RawJson {
    /// The JSON of any serde value.
    ///
    /// # Errors
    ///
    /// Fails if the value's `Serialize` does, or if a map has keys that JSON cannot hold.
    pub fn from_value<T: Serialize + ?Sized>(value: &T) -> Result<RawJson> {
        let json = serde_json::to_vec(value).map_err(Error::invalid_value)?;
        Ok(RawJson::from_checked(&json))
    }

    /// Reads the JSON into any serde type. For an API object,
    /// [`to_object`](crate::api::runtime::RawExtension::to_object) is faster.
    ///
    /// # Errors
    ///
    /// Fails if the text is not JSON, or is not a `T`. The error has the field's path.
    pub fn to_value<T: DeserializeOwned>(&self) -> Result<T> {
        let json = self.text()?;
        serde_json::from_slice(&json).map_err(|error| explain(&error, &json).in_text(&json))
    }
}
