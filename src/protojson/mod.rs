//! Protobuf's own JSON mapping. Needs the feature `protojson`.
//!
//! **An apiserver does not speak it**: for that, use [`json`](crate::json). It is for gRPC gateways,
//! and for clients in other languages that were generated from the same `.proto` files.
//!
//! ```
//! use kubewire::api::meta::v1::ListMeta;
//!
//! let meta = ListMeta { remaining_item_count: Some(7), ..Default::default() };
//! let text = kubewire::protojson::to_vec(&meta)?;
//! assert_eq!(
//!     text,
//!     br#"{"selfLink":"","resourceVersion":"","continue":"","remainingItemCount":"7"}"#,
//! );
//! assert_eq!(kubewire::protojson::from_slice::<ListMeta>(&text)?, meta);
//! # Ok::<(), kubewire::Error>(())
//! ```
//!
//! The text shows the fields of the protobuf that Go writes, so it has empty strings and zeros, and
//! has no apiVersion or kind. Unknown fields are not written, and are an error to read.

mod twins;

use std::io;

use prost::Message as _;

use crate::codec::serde::foreign_json::explain;
use crate::context::Context;
use crate::error::{Error, ErrorKind, Result};
use crate::syntax::protobuf::sink::Payload;

/// Every [message](crate::Message) and value type. It cannot be implemented outside this crate.
pub trait ProtoJson: twins::HasTwin {}

/// Reads a message. It can be nested up to 127 levels deep.
///
/// # Errors
///
/// Fails if the text is malformed, or has an unknown field or a value of the wrong type.
pub fn from_slice<T: ProtoJson>(input: &[u8]) -> Result<T> {
    let mut cx = Context::default();
    cx.begin(input)?;
    let twin: T::Twin =
        serde_json::from_slice(input).map_err(|error| explain(&error, input).in_text(input))?;
    let bytes = twin.encode_to_vec();
    let mut message = T::default();
    cx.begin(&bytes)?;
    message.merge_body(&bytes, &mut cx).map_err(Error::without_place)?;
    Ok(message)
}

/// Writes a message.
///
/// # Errors
///
/// It is an error if a string is not UTF-8, if a number is not finite, or if messages are nested
/// over 100 deep.
pub fn to_vec<T: ProtoJson>(message: &T) -> Result<Vec<u8>> {
    let twin = T::Twin::decode(&*Payload::to_vec(message)).map_err(|error| {
        Error::new(ErrorKind::Unsupported, format_args!("it has no ProtoJSON form: {error}"))
    })?;
    serde_json::to_vec(&twin).map_err(Error::invalid_value)
}

/// Writes a message to `writer`, in one piece.
///
/// # Errors
///
/// Fails if the writer does, or as [`to_vec`] does.
pub fn to_writer<T: ProtoJson>(mut writer: impl io::Write, message: &T) -> Result<()> {
    Ok(writer.write_all(&to_vec(message)?)?)
}
