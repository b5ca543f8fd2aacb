//! Every Kubernetes API type, in protobuf and JSON, with the same bytes as Kubernetes' Go code.

pub mod api;
#[cfg(feature = "arbitrary")]
pub mod arbitrary;
#[cfg(feature = "cbor")]
pub mod cbor;
pub mod json;
pub mod patch;
pub mod protobuf;
pub mod stream;
#[cfg(feature = "yaml")]
pub mod yaml;

mod context;
mod decoder;
mod encoder;
mod error;
mod format;
mod limits;
mod list;
mod media_type;
mod message;
mod object;
mod reflect;
mod resource;
mod schema;
mod serde;
mod sharing;
mod table;
mod type_meta;
mod unknown;
mod value;

pub use self::serde::wrapper::Serde;
#[doc(no_inline)]
pub use bytes::Bytes;
pub use decoder::{Decode, Decoder, from_slice};
pub use encoder::{Encode, Encoder};
pub use error::{Error, ErrorKind, FieldProblem, Result};
pub use format::Format;
pub use limits::Limits;
pub use list::{List, Listable};
pub use media_type::{MediaType, Representation};
pub use message::Message;
pub use object::{Kind, Object};
pub use resource::{HasMetadata, Resource, Scope};
pub use unknown::UnknownFields;
pub use value::{
    Duration, IntOrString, IrregularIntOrString, Map, MicroTime, Quantity, QuantityFormat, RawJson,
    Str, Time, map,
};
