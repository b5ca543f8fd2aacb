//! YAML as kubectl reads and writes it. Needs the feature `yaml`.
//!
//! ```
//! use kubewire::api::meta::v1::Status;
//!
//! let status: Status = kubewire::yaml::from_slice(b"code: 404 # gone\nreason: NotFound\n")?;
//! assert_eq!(
//!     kubewire::yaml::to_vec(&status),
//!     b"apiVersion: v1\ncode: 404\nkind: Status\nmetadata: {}\nreason: NotFound\n",
//! );
//! # Ok::<(), kubewire::Error>(())
//! ```
//!
//! As in Go, a document stands for JSON, and its scalars are those of YAML 1.1: `yes` is a boolean
//! and `0644` is octal, whatever field they are in. Input may be UTF-8, or UTF-16 with a
//! byte order mark. Aliases and merge
//! keys are expanded within the [`Limits`].

use std::io;

use crate::payload::encoder::Encodable;
pub use crate::payload::yaml::Documents;
use crate::payload::yaml::decode;
use crate::syntax::json::scan::Scanner;
pub use crate::syntax::yaml::to_utf8;
use crate::{Decode, Decoder, Encode, Encoder, Format, Limits, Message, Result};

/// Reads an object, and checks its apiVersion and kind. A [`Decoder`] has more options.
///
/// A second object is an error, with or without a `---` in front of it, so that none is lost.
/// [`Documents`] reads several.
///
/// # Errors
///
/// Fails as [`Decoder::decode_as`](crate::Decoder::decode_as) does.
pub fn from_slice<T: Decode>(input: &[u8]) -> Result<T> {
    decode(&mut Decoder::new(), input)
}

/// Writes an object as one document, with sorted keys.
///
/// What JSON cannot carry is written as [`json::to_vec`](crate::json::to_vec) writes it.
/// [`to_writer`] and [`Encoder`] refuse it, as Go does. They also refuse the
/// [unknown fields](crate::UnknownFields) that came as protobuf, which this function leaves out.
///
/// For an [`Object`](crate::Object) or a [`Table`](crate::api::meta::v1::Table), use
/// [`Encoder::to_vec`].
pub fn to_vec<T: Message>(object: &T) -> Vec<u8> {
    let (mut json, mut out) = (Vec::new(), Vec::new());
    // What nests too deeply to be indented stays JSON, which is YAML too.
    if object.write_json_to_indent(&mut json).is_err() {
        json = crate::codec::json::write::to_vec(object);
        if Scanner::new(&json).value_within(Limits::new().depth()).is_err() {
            return json;
        }
    }
    crate::syntax::yaml::from_json(&json, &mut out).map_or(json, |()| out)
}

/// Writes an object to `writer` as one document. Put a line `---` between several.
///
/// # Errors
///
/// Fails if the writer does, or as [`Encoder::append`](crate::Encoder::append) does.
pub fn to_writer<T: Encode>(writer: impl io::Write, object: &T) -> Result<()> {
    Encoder::new(Format::Yaml).to_writer(writer, object)
}
