use std::any::Any;
use std::io;
use std::sync::Arc;

use super::envelope::kind_of;
use super::{envelope, loss};
use crate::api::runtime::RawExtension;
use crate::codec::json::write::{Unwritable, Writer};
use crate::codec::protobuf::loss::loses_fields;
use crate::syntax::json::text::write_indented;
use crate::{Format, Message, Result};

/// What can be written as a payload. It cannot be implemented outside this crate.
///
/// An `Arc` is written as what it holds. For a `Box`, pass `&*boxed`.
pub trait Encode: Encodable {}

/// Each method appends to `out`.
pub trait Encodable {
    #[doc(hidden)]
    fn write_protobuf(&self, out: &mut Vec<u8>) -> Result<()>;
    /// Compact, and without a final newline.
    #[doc(hidden)]
    fn write_json(&self, out: &mut Vec<u8>) -> Result<()>;
    /// The same, for pretty JSON and YAML.
    #[doc(hidden)]
    fn write_json_to_indent(&self, out: &mut Vec<u8>) -> Result<()> {
        self.write_json(out)
    }

    /// The paths of the unknown fields that the methods here leave out of `format`.
    #[doc(hidden)]
    fn left_out_of(&self, _format: Format) -> Vec<String> {
        Vec::new()
    }

    /// Itself, if it is what the mixed List wraps its items in.
    #[doc(hidden)]
    fn as_extension(&self) -> Option<&RawExtension> {
        None
    }

    /// Writes the whole payload if this is a long list and nothing fails, or else nothing.
    #[cfg(feature = "threads")]
    #[doc(hidden)]
    fn write_on_threads(&self, _out: &mut Vec<u8>, _encoder: &Encoder) -> bool {
        false
    }

    /// The struct of the API that it is or holds.
    #[cfg(feature = "arbitrary")]
    #[doc(hidden)]
    fn as_message(&self) -> Option<&dyn crate::reflect::AnyMessage> {
        None
    }

    /// Without the self-described tag.
    #[cfg(feature = "cbor")]
    #[doc(hidden)]
    fn write_cbor(&self, out: &mut Vec<u8>) -> Result<()> {
        let mut json = Vec::new();
        self.write_json(&mut json)?;
        crate::syntax::cbor::from_json(out, &json)
    }
}

impl<M: Message> Encode for M {}

impl<M: Message> Encodable for M {
    fn write_protobuf(&self, out: &mut Vec<u8>) -> Result<()> {
        envelope::append(out, kind_of(M::table())?.name(), self);
        Ok(())
    }

    fn write_json(&self, out: &mut Vec<u8>) -> Result<()> {
        Writer { out, unwritable: Unwritable::Refuse }.message(self, M::table().type_name())
    }

    fn write_json_to_indent(&self, out: &mut Vec<u8>) -> Result<()> {
        Writer { out, unwritable: Unwritable::RefuseToIndent }.message(self, M::table().type_name())
    }

    fn left_out_of(&self, format: Format) -> Vec<String> {
        if loses_fields(self, format) { self.fields_lost_in(format) } else { Vec::new() }
    }

    fn as_extension(&self) -> Option<&RawExtension> {
        (self as &dyn Any).downcast_ref()
    }

    #[cfg(feature = "threads")]
    fn write_on_threads(&self, out: &mut Vec<u8>, encoder: &Encoder) -> bool {
        let named = self.as_long_list().zip(M::table().type_name());
        named.is_some_and(|(list, name)| encoder.write_long_list(out, list, name))
    }

    #[cfg(feature = "arbitrary")]
    fn as_message(&self) -> Option<&dyn crate::reflect::AnyMessage> {
        Some(self)
    }

    #[cfg(feature = "cbor")]
    fn write_cbor(&self, out: &mut Vec<u8>) -> Result<()> {
        crate::codec::cbor::write_message(out, self, M::table().type_name(), Unwritable::Refuse)
    }
}

// `Box` cannot have the same: to coherence, another crate could make a `Box` a `Message`.
impl<T: Encode> Encode for Arc<T> {}

impl<T: Encode> Encodable for Arc<T> {
    fn write_protobuf(&self, out: &mut Vec<u8>) -> Result<()> {
        T::write_protobuf(self, out)
    }

    fn write_json(&self, out: &mut Vec<u8>) -> Result<()> {
        T::write_json(self, out)
    }

    fn write_json_to_indent(&self, out: &mut Vec<u8>) -> Result<()> {
        T::write_json_to_indent(self, out)
    }

    fn left_out_of(&self, format: Format) -> Vec<String> {
        T::left_out_of(self, format)
    }

    fn as_extension(&self) -> Option<&RawExtension> {
        T::as_extension(self)
    }

    #[cfg(feature = "threads")]
    fn write_on_threads(&self, out: &mut Vec<u8>, encoder: &Encoder) -> bool {
        T::write_on_threads(self, out, encoder)
    }

    #[cfg(feature = "arbitrary")]
    fn as_message(&self) -> Option<&dyn crate::reflect::AnyMessage> {
        T::as_message(self)
    }

    #[cfg(feature = "cbor")]
    fn write_cbor(&self, out: &mut Vec<u8>) -> Result<()> {
        T::write_cbor(self, out)
    }
}

/// Writes objects in a format that is chosen at run time, or into a buffer that is reused.
///
/// ```
/// use kubewire::{Encoder, Format, api::meta::v1::ListMeta};
///
/// let meta = ListMeta { resource_version: "7".into(), ..Default::default() };
/// let mut buffer = b"metadata: ".to_vec();
/// Encoder::new(Format::Json).pretty(true).append(&mut buffer, &meta)?;
/// assert_eq!(buffer, b"metadata: {\n  \"resourceVersion\": \"7\"\n}");
/// # Ok::<(), kubewire::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Encoder {
    pub(crate) format: Format,
    pub(crate) pretty: bool,
    pub(super) lossy: bool,
    #[cfg(feature = "threads")]
    pub(super) threads: usize,
}

impl Encoder {
    /// An encoder that writes `format` as an apiserver does.
    pub const fn new(format: Format) -> Encoder {
        Encoder {
            format,
            pretty: false,
            lossy: false,
            #[cfg(feature = "threads")]
            threads: 1,
        }
    }

    /// Indents JSON by two spaces, and, like Go, leaves out its final newline. Other formats stay
    /// as they are.
    #[must_use]
    pub const fn pretty(self, pretty: bool) -> Encoder {
        Encoder { pretty, ..self }
    }

    /// Leaves out the [unknown fields](crate::UnknownFields) that the format cannot carry, which
    /// are otherwise an error. It still writes the others.
    ///
    /// ```
    /// use kubewire::{Encoder, Format, api::meta::v1::Status};
    ///
    /// let status: Status = kubewire::from_slice(br#"{"shiny": true}"#)?;
    /// let encoder = Encoder::new(Format::Protobuf);
    /// assert!(encoder.to_vec(&status).is_err());
    /// assert_eq!(encoder.lossy(true).to_vec(&status)?, encoder.to_vec(&Status::default())?);
    /// # Ok::<(), kubewire::Error>(())
    /// ```
    #[must_use]
    pub const fn lossy(self, lossy: bool) -> Encoder {
        Encoder { lossy, ..self }
    }

    /// Writes the items of a long list in protobuf or compact JSON on up to `count` threads, of which
    /// the caller's is one. Zero means one for each core. The bytes and the errors are the same as on
    /// one. Needs the feature `threads`.
    ///
    /// ```
    /// let encoder = kubewire::Encoder::new(kubewire::Format::Protobuf).threads(0);
    /// ```
    #[cfg(feature = "threads")]
    #[must_use]
    pub fn threads(self, count: usize) -> Encoder {
        Encoder { threads: crate::threads::count_of(count), ..self }
    }

    /// The format that it writes.
    pub const fn format(&self) -> Format {
        self.format
    }

    /// Writes an object to a new buffer.
    ///
    /// # Errors
    ///
    /// Fails as [`append`](Encoder::append) does.
    pub fn to_vec<T: Encode>(&self, object: &T) -> Result<Vec<u8>> {
        let mut out = Vec::new();
        self.append(&mut out, object)?;
        Ok(out)
    }

    /// Writes an object to `writer`, in one piece. Nothing is written if it cannot be encoded.
    ///
    /// # Errors
    ///
    /// Fails if the writer does, or as [`Encoder::append`](crate::Encoder::append) does.
    pub fn to_writer<T: Encode>(&self, mut writer: impl io::Write, object: &T) -> Result<()> {
        Ok(writer.write_all(&self.to_vec(object)?)?)
    }

    /// Writes an object to the end of `buffer`, which stays as it was if that fails.
    ///
    /// # Errors
    ///
    /// Fails if the format's feature is off, or if the format cannot carry the object. Protobuf
    /// cannot carry a custom resource, a Table or a message that is no kind. The other formats
    /// cannot carry an unknown kind that came as protobuf, or raw JSON that is not JSON.
    ///
    /// No [unknown field](crate::UnknownFields) can cross between protobuf and the other formats, so
    /// that fails too, unless the encoder is [lossy](Encoder::lossy).
    pub fn append<T: Encode>(&self, buffer: &mut Vec<u8>, object: &T) -> Result<()> {
        let start = buffer.len();
        self.write(buffer, object).inspect_err(|_| buffer.truncate(start))
    }

    /// Fails if `left_out_of` finds fields that `format` would lose, unless that was asked for.
    pub(crate) fn check_loss(
        &self,
        format: Format,
        left_out_of: impl FnOnce(Format) -> Vec<String>,
    ) -> Result<()> {
        if self.lossy {
            return Ok(());
        }
        loss::refuse(&left_out_of(format), format, "`Encoder::lossy` or `discard_unknown_fields`")
    }

    #[inline]
    fn write(&self, out: &mut Vec<u8>, object: &dyn Encodable) -> Result<()> {
        #[cfg(feature = "threads")]
        if self.threads > 1 && object.write_on_threads(out, self) {
            return Ok(());
        }
        self.check_loss(self.format, |format| object.left_out_of(format))?;
        match self.format {
            Format::Protobuf => object.write_protobuf(out)?,
            Format::Json if self.pretty => {
                let mut compact = Vec::new();
                object.write_json_to_indent(&mut compact)?;
                write_indented(out, &compact, 0);
            }
            Format::Json => {
                object.write_json(out)?;
                out.push(b'\n');
            }
            #[cfg(feature = "yaml")]
            Format::Yaml => crate::payload::yaml::write(out, object)?,
            #[cfg(feature = "cbor")]
            Format::Cbor => {
                out.extend_from_slice(crate::syntax::format::CBOR_PREFIX);
                object.write_cbor(out)?;
            }
            #[cfg(not(all(feature = "yaml", feature = "cbor")))]
            _ => return Err(self.format.not_enabled()),
        }
        Ok(())
    }
}

impl From<Format> for Encoder {
    fn from(format: Format) -> Encoder {
        Encoder::new(format)
    }
}
