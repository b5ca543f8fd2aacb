//! CBOR in the apiserver's dialect. Needs the feature `cbor`.
//!
//! ```
//! use kubewire::api::meta::v1::Status;
//!
//! let status = Status { code: 404, ..Default::default() };
//! let body = kubewire::cbor::to_vec(&status);
//! assert!(body.starts_with(b"\xd9\xd9\xf7"));
//! assert_eq!(kubewire::cbor::from_slice::<Status>(&body)?, status);
//! # Ok::<(), kubewire::Error>(())
//! ```
//!
//! It has the shape of the JSON. Strings and keys are byte strings, bytes have tag 22, floats take
//! their shortest exact form, and keys are sorted by their encoding. A payload is read as the JSON
//! that it stands for, so a duplicate key, or a value that JSON lacks, is always an error. So
//! are tags 21 and 23, and tag 22 on anything but a byte string, which no apiserver writes.

use std::io;

use crate::codec::cbor::write_message;
use crate::codec::json::write::Unwritable;
use crate::payload::cbor::decode;
use crate::syntax::format::CBOR_PREFIX;
use crate::{Decode, Decoder, Encode, Encoder, Format, Message, Result};

/// Reads an object, and checks its apiVersion and kind. A [`Decoder`] has more options.
///
/// # Errors
///
/// Fails as [`Decoder::decode_as`](crate::Decoder::decode_as) does.
pub fn from_slice<T: Decode>(input: &[u8]) -> Result<T> {
    decode(&mut Decoder::new(), input)
}

/// Writes an object.
///
/// What the dialect cannot carry is written as a string, as in
/// [`json::to_vec`](crate::json::to_vec). [`to_writer`] and [`Encoder`] refuse it, as Go does. They
/// also refuse the [unknown fields](crate::UnknownFields) that came as protobuf, which this function
/// leaves out.
///
/// For an [`Object`](crate::Object) or a [`Table`](crate::api::meta::v1::Table), use
/// [`Encoder::to_vec`].
pub fn to_vec<T: Message>(object: &T) -> Vec<u8> {
    let mut out = CBOR_PREFIX.to_vec();
    let _nothing_is_refused =
        write_message(&mut out, object, T::table().type_name(), Unwritable::AsString);
    out
}

/// Writes an object to `writer`. An [`Encoder`] can also append to a buffer.
///
/// # Errors
///
/// Fails if the writer does, or as [`Encoder::append`](crate::Encoder::append) does.
pub fn to_writer<T: Encode>(writer: impl io::Write, object: &T) -> Result<()> {
    Encoder::new(Format::Cbor).to_writer(writer, object)
}
