use std::borrow::Cow;
use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::error::{Error, ErrorKind, Result};

/// JSON that the schema does not describe, kept as text: the content of a `RawExtension`, a
/// `FieldsV1` or a CRD's default. Key order and the spelling of numbers are preserved.
///
/// The empty value stands for `null`. Clones share their text. `Debug` shows only the length,
/// since an admission request carries whole Secrets this way.
///
/// ```
/// use kubewire::RawJson;
///
/// let parameters: RawJson = r#"{"cores": 2}"#.parse()?;
/// let value: serde_json::Value = parameters.to_value()?;
/// assert_eq!(value["cores"], 2);
/// assert_eq!(RawJson::from_value(&value)?.as_bytes(), br#"{"cores":2}"#);
/// # Ok::<(), kubewire::Error>(())
/// ```
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct RawJson(Option<Arc<[u8]>>);

impl RawJson {
    /// Holds `bytes` without checking them, as protobuf does. If they are not JSON, writing them
    /// as JSON is an error.
    #[inline]
    pub fn from_wire(bytes: &[u8]) -> RawJson {
        RawJson((!bytes.is_empty()).then(|| bytes.into()))
    }

    /// The JSON of any serde value.
    pub fn from_value<T: Serialize + ?Sized>(value: &T) -> Result<RawJson> {
        let json = serde_json::to_vec(value).map_err(Error::invalid_value)?;
        Ok(RawJson::from_checked(&json))
    }

    #[inline]
    pub(crate) fn from_checked(json: &[u8]) -> RawJson {
        if json == b"null" { RawJson(None) } else { RawJson::from_wire(json) }
    }

    /// Reads the JSON into any serde type. For an API object,
    /// [`to_object`](crate::api::runtime::RawExtension::to_object) is faster and has better errors.
    pub fn to_value<'a, T: Deserialize<'a>>(&'a self) -> Result<T> {
        serde_json::from_slice(self.as_json()).map_err(|error| {
            // serde's own message quotes the value, which may be a secret.
            let type_name = std::any::type_name::<T>();
            if error.is_data() {
                Error::new(ErrorKind::WrongType, format_args!("the JSON is no `{type_name}`"))
                    .at_line(error.line(), error.column())
            } else {
                Error::new(ErrorKind::Syntax, error)
            }
        })
    }

    /// The text, exactly as it was read. Empty for `null`.
    #[inline]
    pub fn as_bytes(&self) -> &[u8] {
        self.0.as_deref().unwrap_or_default()
    }

    /// The bytes to take for JSON. Protobuf can bring CBOR here, which is converted as in Go.
    #[inline]
    pub(crate) fn text(&self) -> Result<Cow<'_, [u8]>> {
        #[cfg(feature = "cbor")]
        if let Some(json) = crate::cbor::raw_to_json(self.as_bytes()) {
            return json.map(Cow::Owned);
        }
        Ok(Cow::Borrowed(self.as_json()))
    }

    pub(crate) fn as_json(&self) -> &[u8] {
        self.0.as_deref().unwrap_or(b"null")
    }

    /// Whether this is the empty value, which is written as `null`.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }
}

impl FromStr for RawJson {
    type Err = Error;

    /// Checks that `json` is one JSON value.
    fn from_str(json: &str) -> Result<RawJson> {
        crate::json::scan::whole_value(json.as_bytes()).map(RawJson::from_checked)
    }
}

impl fmt::Debug for RawJson {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "RawJson({} bytes)", self.as_bytes().len())
    }
}
