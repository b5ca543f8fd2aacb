mod text;

use std::fmt;
use std::sync::Arc;

/// JSON that the schema does not describe, kept as text: the content of a `RawExtension`, a
/// `FieldsV1` or a CRD's default. Key order and the spelling of numbers are preserved.
///
/// The empty value stands for `null`. Clones share their text. `Debug` shows only the length,
/// since an admission request carries whole Secrets this way. `Display` shows the text.
///
/// ```
/// use kubewire::RawJson;
///
/// let parameters: RawJson = r#"{"cores": 2}"#.parse()?;
/// let value: serde_json::Value = parameters.to_value()?;
/// assert_eq!(value["cores"], 2);
/// assert_eq!(RawJson::from_value(&value)?.to_string(), r#"{"cores":2}"#);
/// # Ok::<(), kubewire::Error>(())
/// ```
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct RawJson(Option<Arc<[u8]>>);

impl RawJson {
    /// Holds `bytes` without checking them, as protobuf does. If they are not JSON, an
    /// [`Encoder`](crate::Encoder) refuses to write them as JSON.
    #[inline]
    pub fn from_wire(bytes: &[u8]) -> RawJson {
        RawJson((!bytes.is_empty()).then(|| bytes.into()))
    }

    #[inline]
    pub(crate) fn from_checked(json: &[u8]) -> RawJson {
        if json == b"null" { RawJson(None) } else { RawJson::from_wire(json) }
    }

    /// The text, exactly as it was read. Empty for `null`.
    #[inline]
    pub fn as_bytes(&self) -> &[u8] {
        self.0.as_deref().unwrap_or_default()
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

impl fmt::Debug for RawJson {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "RawJson({} bytes)", self.as_bytes().len())
    }
}
