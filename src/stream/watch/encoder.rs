use std::io;

use super::LENGTH_SIZE;
use crate::error::{Error, ErrorKind, Result};
use crate::payload::encoder::Encodable;
use crate::stream::Event;
use crate::syntax::json::text::write_indented;
use crate::syntax::protobuf::sink::{Payload, Sink};
use crate::syntax::protobuf::wire::LEN;
use crate::{Encode, Encoder, Format};

/// Writes the events of a watch, with the bytes that an apiserver sends.
///
/// ```
/// use kubewire::stream::{Event, WatchEncoder};
/// use kubewire::{Format, api::meta::v1::PartialObjectMetadata};
///
/// let event = Event::Added(PartialObjectMetadata::default());
/// let frame = WatchEncoder::new(Format::Protobuf).to_vec(&event)?;
/// assert_eq!(frame[..4], (frame.len() as u32 - 4).to_be_bytes());
/// # Ok::<(), kubewire::Error>(())
/// ```
///
/// No apiserver sends a watch in YAML. Here each event is then a document that starts with `---`.
#[derive(Clone, Copy, Debug)]
pub struct WatchEncoder(Encoder);

impl WatchEncoder {
    /// An encoder for watches in a [`Format`], or with the options of an [`Encoder`]. Indented
    /// events still end in a newline.
    pub fn new(encoder: impl Into<Encoder>) -> WatchEncoder {
        WatchEncoder(encoder.into())
    }

    /// Writes an event to a new buffer.
    ///
    /// # Errors
    ///
    /// Fails as [`Encoder::append`](crate::Encoder::append) does.
    pub fn to_vec<T: Encode>(&self, event: &Event<T>) -> Result<Vec<u8>> {
        let mut out = Vec::new();
        self.append(&mut out, event)?;
        Ok(out)
    }

    /// Writes an event to `writer`, in one piece. Nothing is written if it cannot be encoded.
    ///
    /// # Errors
    ///
    /// Fails if the writer does, or as [`Encoder::append`](crate::Encoder::append) does.
    pub fn to_writer<T: Encode>(&self, mut writer: impl io::Write, event: &Event<T>) -> Result<()> {
        Ok(writer.write_all(&self.to_vec(event)?)?)
    }

    /// Writes an event to the end of `buffer`, which stays as it was if that fails.
    ///
    /// # Errors
    ///
    /// Fails as [`Encoder::append`](crate::Encoder::append) does.
    pub fn append<T: Encode>(&self, buffer: &mut Vec<u8>, event: &Event<T>) -> Result<()> {
        let object: &dyn Encodable = match event {
            Event::Added(object) | Event::Modified(object) | Event::Deleted(object) => object,
            Event::Bookmark(bookmark) => match &bookmark.object {
                Ok(object) => &**object,
                Err(as_it_came) => &**as_it_came,
            },
            Event::Error(status) => &**status,
        };
        self.0.check_loss(self.0.format, |format| object.left_out_of(format))?;
        let start = buffer.len();
        self.write(buffer, event.event_type(), object).inspect_err(|_| buffer.truncate(start))
    }

    #[inline]
    fn write(&self, out: &mut Vec<u8>, event_type: &str, object: &dyn Encodable) -> Result<()> {
        let json = || {
            let mut json = Vec::new();
            write_json(&mut json, event_type, |out| object.write_json_to_indent(out)).map(|()| json)
        };
        match self.0.format {
            Format::Protobuf => write_frame(out, event_type, object)?,
            Format::Json => {
                match self.0.pretty {
                    true => write_indented(out, &json()?, 0),
                    false => write_json(out, event_type, |out| object.write_json(out))?,
                }
                out.push(b'\n');
            }
            #[cfg(feature = "yaml")]
            Format::Yaml => {
                out.extend_from_slice(b"---\n");
                crate::syntax::yaml::from_json(&json()?, out).map_err(Error::without_place)?;
            }
            #[cfg(feature = "cbor")]
            Format::Cbor => write_cbor(out, event_type, object)?,
            #[cfg(not(all(feature = "yaml", feature = "cbor")))]
            format => return Err(format.not_enabled()),
        }
        Ok(())
    }
}

fn write_json(
    out: &mut Vec<u8>,
    event_type: &str,
    write_object: impl FnOnce(&mut Vec<u8>) -> Result<()>,
) -> Result<()> {
    for part in [r#"{"type":""#, event_type, r#"","object":"#] {
        out.extend_from_slice(part.as_bytes());
    }
    write_object(out)?;
    out.push(b'}');
    Ok(())
}

/// A map of two members. The object keeps the self-described tag that it has on its own.
#[cfg(feature = "cbor")]
fn write_cbor(out: &mut Vec<u8>, event_type: &str, object: &dyn Encodable) -> Result<()> {
    use crate::syntax::format::CBOR_PREFIX;

    out.extend_from_slice(CBOR_PREFIX);
    let mut map = minicbor::Encoder::new(&mut *out);
    let _a_vec_cannot_fail = ["type", event_type, "object"]
        .iter()
        .fold(map.map(2), |map, text| map?.bytes(text.as_bytes()));
    out.extend_from_slice(CBOR_PREFIX);
    object.write_cbor(out)
}

#[inline]
fn write_frame(out: &mut Vec<u8>, event_type: &str, object: &dyn Encodable) -> Result<()> {
    let start = out.len();
    // The header is this long for objects of 128 bytes to 16 KiB, which then need not move.
    let object_start = start + LENGTH_SIZE + EventHeader { event_type, object_len: 128 }.len();
    out.resize(object_start, 0);
    object.write_protobuf(out)?;
    let object_len = out.len() - object_start;
    let header = EventHeader { event_type, object_len }.to_vec();
    let len = u32::try_from(header.len() + object_len)
        .map_err(|_| Error::new(ErrorKind::Limit, "a watch event cannot be 4 GiB or more"))?;
    out.splice(start..object_start, len.to_be_bytes().into_iter().chain(header));
    Ok(())
}

/// What a WatchEvent has in front of its object.
struct EventHeader<'a> {
    event_type: &'a str,
    object_len: usize,
}

impl Payload for EventHeader<'_> {
    fn put_into<S: Sink>(&self, out: S) -> S {
        let end = out.position();
        let out = out.varint(self.object_len as u64).key(1, LEN);
        let extension_len = end - out.position() + self.object_len;
        let out = out.varint(extension_len as u64).key(2, LEN);
        out.with_length(self.event_type.as_bytes()).key(1, LEN)
    }
}
