//! Kubernetes' protobuf: a message in the `k8s\0` envelope, with the bytes that Go writes.
//!
//! ```
//! use kubewire::api::meta::v1::Status;
//!
//! let status = Status { code: 404, reason: "NotFound".into(), ..Default::default() };
//! let body = kubewire::protobuf::to_vec(&status);
//! assert!(body.starts_with(b"k8s\0"));
//! assert_eq!(kubewire::protobuf::from_slice::<Status>(&body)?, status);
//! # Ok::<(), kubewire::Error>(())
//! ```
//!
//! For a message without the envelope, every type implements [`prost::Message`](::prost::Message).

pub(crate) mod codec;
pub(crate) mod collections;
pub(crate) mod envelope;
pub(crate) mod prost;
pub(crate) mod scalars;
pub(crate) mod sink;
pub(crate) mod wire;

use std::io;

use self::envelope::Enveloped;
use self::sink::Payload;
use crate::type_meta::TypeName;
use crate::{Decode, Decoder, Encode, Encoder, Format, Resource, Result};

/// Reads an object, and checks its apiVersion and kind. A [`Decoder`] has more options.
pub fn from_slice<T: Decode>(input: &[u8]) -> Result<T> {
    Decoder::new().decode_protobuf(input)
}

/// Writes an object.
pub fn to_vec<T: Resource>(object: &T) -> Vec<u8> {
    Enveloped(TypeName { api_version: T::API_VERSION, kind: T::KIND }, object).to_vec()
}

/// Writes an object to `writer`. An [`Encoder`] can also append to a buffer.
pub fn to_writer<T: Encode>(writer: impl io::Write, object: &T) -> Result<()> {
    Encoder::new(Format::Protobuf).to_writer(writer, object)
}
