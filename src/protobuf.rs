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
//! To go without the envelope, use [`prost::Message`], which every
//! [message](crate::Message) implements.

use std::io;

pub use crate::payload::inspect::{Entry, Inspection, inspect};
#[cfg(feature = "view")]
use crate::payload::view::Checked;
use crate::payload::{deserialize, envelope};
use crate::{Decode, Decoder, Encode, Encoder, Format, Resource, Result};

/// Reads an object, and checks its apiVersion and kind. A [`Decoder`] has more options.
///
/// # Errors
///
/// Fails as [`Decoder::decode_as`](crate::Decoder::decode_as) does.
pub fn from_slice<T: Decode>(input: &[u8]) -> Result<T> {
    Decoder::new().decode_protobuf(input)
}

/// Reads an object into any serde type, as if from its JSON, but without making that JSON.
///
/// What `T` ignores is passed over unread and unchecked, so a small struct is much faster to fill
/// than the whole object. Strings can be borrowed, except for times, durations, base64, and the
/// rare text that has to be repaired or respelled; a `Cow<str>` takes those too.
///
/// ```
/// # #[cfg(feature = "core")] {
/// #[derive(serde::Deserialize)]
/// struct Named<'a> {
///     #[serde(borrow)]
///     metadata: Metadata<'a>,
/// }
///
/// #[derive(serde::Deserialize)]
/// struct Metadata<'a> {
///     name: &'a str,
/// }
///
/// let mut pod = kubewire::api::core::v1::Pod::default();
/// pod.metadata.name = "web".into();
/// let body = kubewire::protobuf::to_vec(&pod);
/// assert_eq!(kubewire::protobuf::deserialize::<Named>(&body)?.metadata.name, "web");
/// # }
/// # Ok::<(), kubewire::Error>(())
/// ```
///
/// The feature of the object's group must be on. Fields that the schema does not know are left
/// out. The memory limit counts the items of lists and maps at their size in `T`, and not what
/// they allocate. For other limits and for streams, decode a [`Serde<T>`](crate::Serde), which also
/// says how a Status is treated.
///
/// # Errors
///
/// Fails if a part of the payload that `T` reads is malformed, if the kind is not enabled, or if
/// `T` refuses a value. The error has the field's path.
pub fn deserialize<'de, T: serde::Deserialize<'de>>(input: &'de [u8]) -> Result<T> {
    let mut cx = crate::context::Context::default();
    cx.begin(input)?;
    deserialize::read(input, &mut cx)
}

/// Checks a payload as [`from_slice`] would, and gives a [view](crate::view) of its object.
/// [`Decoder::view`] takes other limits. Needs the feature `view`.
///
/// What Go writes is read in place. A payload with fields out of order, or one that Go would write
/// in another way, is first decoded and written again, and the result holds that copy.
///
/// # Errors
///
/// Fails just where a decode would: see [`Decoder::decode_as`](crate::Decoder::decode_as).
#[cfg(feature = "view")]
pub fn view<T: crate::Message>(input: &[u8]) -> Result<Checked<'_, T>> {
    Decoder::new().view(input)
}

/// Writes an object.
///
/// It leaves out the [unknown fields](crate::UnknownFields) that came in another format, which
/// [`to_writer`] and [`Encoder`] refuse.
///
/// For an [`Object`](crate::Object), use [`Encoder::to_vec`]. A
/// [`Table`](crate::api::meta::v1::Table) has no protobuf form.
pub fn to_vec<T: Resource>(object: &T) -> Vec<u8> {
    let mut out = Vec::new();
    envelope::append(&mut out, T::table().type_name().unwrap_or_default(), object);
    out
}

/// Writes an object to `writer`. An [`Encoder`] can also append to a buffer.
///
/// # Errors
///
/// Fails if the writer does, or as [`Encoder::append`](crate::Encoder::append) does.
pub fn to_writer<T: Encode>(writer: impl io::Write, object: &T) -> Result<()> {
    Encoder::new(Format::Protobuf).to_writer(writer, object)
}

/// Whether [`deserialize`] has the schema of a resource, named as in its URL. If not, ask the
/// server for JSON. Unlike [`Kind::find`](crate::Kind::find), this links no kind's codec.
///
/// ```
/// use kubewire::protobuf::can_deserialize;
///
/// assert_eq!(can_deserialize("apps/v1", "deployments"), cfg!(feature = "apps"));
/// assert!(!can_deserialize("example.com/v1", "widgets"));
/// ```
#[inline]
pub fn can_deserialize(api_version: &str, plural: &str) -> bool {
    deserialize::has_resource(api_version, plural)
}
