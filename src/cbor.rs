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
//! that it stands for, so a duplicate key, or a value that JSON lacks, is always an error.

mod boundary;
mod from_json;
mod head;
mod members;
mod to_json;
mod write;

use std::io;

pub(crate) use boundary::Boundary;
pub(crate) use from_json::from_json;
pub(crate) use to_json::{raw_to_json, to_json};
pub(crate) use write::write_message;

use crate::syntax::format::CBOR_PREFIX;
use crate::codec::json::write::Unwritable;
use crate::{Decode, Decoder, Encode, Encoder, Format, Message, Result};

/// Reads an object, and checks its apiVersion and kind. A [`Decoder`] has more options.
pub fn from_slice<T: Decode>(input: &[u8]) -> Result<T> {
    decode(&mut Decoder::new(), input)
}

/// Writes an object.
///
/// What the dialect cannot carry is written as a string, as in
/// [`json::to_vec`](crate::json::to_vec). [`to_writer`] and [`Encoder`] refuse it, as Go does.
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
pub fn to_writer<T: Encode>(writer: impl io::Write, object: &T) -> Result<()> {
    Encoder::new(Format::Cbor).to_writer(writer, object)
}

pub(crate) fn decode<T: Decode>(decoder: &mut Decoder, input: &[u8]) -> Result<T> {
    let json = to_json(input, &decoder.cx.limits)?;
    reading_converted(decoder, |decoder| decoder.decode_converted(&json, input))
}

/// Runs `read` on JSON that came from [`to_json`].
pub(crate) fn reading_converted<T>(
    decoder: &mut Decoder,
    read: impl FnOnce(&mut Decoder) -> T,
) -> T {
    decoder.cx.strings_are_bytes = true;
    let result = read(decoder);
    decoder.cx.strings_are_bytes = false;
    result
}
