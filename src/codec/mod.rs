//! One message in each format, through its table or through the code generated for it.

#[cfg(feature = "arbitrary")]
pub(crate) mod arbitrary;
#[cfg(feature = "cbor")]
pub(crate) mod cbor;
pub(crate) mod json;
#[cfg(feature = "schemars")]
pub(crate) mod json_schema;
pub(crate) mod protobuf;
pub(crate) mod reader;
pub(crate) mod removed;
pub(crate) mod serde;
#[cfg(feature = "view")]
pub(crate) mod view;
