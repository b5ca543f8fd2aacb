//! A whole object, with its apiVersion and kind, in any format.

#[cfg(feature = "cbor")]
pub(crate) mod cbor;
pub(crate) mod decoder;
pub(crate) mod deserialize;
pub(crate) mod encoder;
pub(crate) mod envelope;
pub(crate) mod inspect;
pub(crate) mod json;
pub(crate) mod loss;
pub(crate) mod media_type;
pub(crate) mod object;
pub(crate) mod serde;
mod table;
#[cfg(feature = "threads")]
mod threads;
#[cfg(feature = "view")]
pub(crate) mod view;
#[cfg(feature = "yaml")]
pub(crate) mod yaml;
