//! The bytes of each format, with no schema. CBOR and YAML are read and written as JSON text.

#[cfg(feature = "cbor")]
pub(crate) mod cbor;
pub(crate) mod date;
pub(crate) mod format;
pub(crate) mod json;
pub(crate) mod protobuf;
#[cfg(feature = "yaml")]
pub(crate) mod yaml;
