//! Kubernetes' JSON, with the bytes that an apiserver writes. It is not ProtoJSON.
//!
//! ```
//! use kubewire::api::meta::v1::Status;
//!
//! let status: Status = kubewire::json::from_slice(br#"{"code": 404}"#)?;
//! assert_eq!(
//!     kubewire::json::to_vec(&status),
//!     b"{\"kind\":\"Status\",\"apiVersion\":\"v1\",\"metadata\":{},\"code\":404}\n",
//! );
//! # Ok::<(), kubewire::Error>(())
//! ```
//!
//! Every type also implements serde's traits with the same shape. These functions are faster, have
//! better errors, and follow Go in the corners, such as escapes and duplicate keys.

use std::io;

use crate::{Decode, Decoder, Encode, Encoder, Format, Message, Result};

/// Reads an object, and checks its apiVersion and kind. A [`Decoder`] has more options.
///
/// # Errors
///
/// Fails as [`Decoder::decode_as`](crate::Decoder::decode_as) does.
pub fn from_slice<T: Decode>(input: &[u8]) -> Result<T> {
    Decoder::new().decode_json(input)
}

/// Writes an object, compact and with a final newline.
///
/// Protobuf can carry three things that JSON cannot: raw JSON that is not JSON, a number that is
/// not finite, and an IntOrString of an unknown type. This function writes each as a string (the
/// first in base64). [`to_writer`] and [`Encoder`] refuse them, as Go does. They also refuse the
/// [unknown fields](crate::UnknownFields) that came as protobuf, which this function leaves out.
///
/// For an [`Object`](crate::Object) or a [`Table`](crate::api::meta::v1::Table), use
/// [`Encoder::to_vec`].
pub fn to_vec<T: Message>(object: &T) -> Vec<u8> {
    crate::codec::json::write::to_vec(object)
}

/// Writes an object to `writer`. An [`Encoder`] can also indent, and append to a buffer.
///
/// # Errors
///
/// Fails if the writer does, or as [`Encoder::append`](crate::Encoder::append) does.
pub fn to_writer<T: Encode>(writer: impl io::Write, object: &T) -> Result<()> {
    Encoder::new(Format::Json).to_writer(writer, object)
}
