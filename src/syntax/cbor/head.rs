//! The smallest parts of CBOR, read and written by minicbor.

use minicbor::data::{Tag, Type};
use minicbor::{Decoder, Encoder, decode};

use crate::error::{Error, ErrorKind, Result};

/// The tag of bytes, which JSON shows in base64.
pub(crate) const BASE64_TAG: u64 = 22;

/// A whole scalar, or the start of something longer. A length of `None` runs up to a `Break`.
#[derive(Clone, Copy)]
pub(crate) enum Head<'a> {
    Null,
    Bool(bool),
    Int(i128),
    Float(f64),
    Bytes(&'a [u8]),
    /// Not yet known to be UTF-8.
    Text(&'a [u8]),
    BytesInChunks,
    TextInChunks,
    Array(Option<u64>),
    Map(Option<u64>),
    Tag(u64),
    Break,
    /// `undefined`, and the values that have no meaning yet.
    Simple,
}

/// Reads the head at `position`, and moves past it. `position` stays if that fails.
#[inline]
pub(crate) fn read<'a>(input: &'a [u8], position: &mut usize) -> Result<Head<'a>> {
    // Short byte strings and small maps are most of what Kubernetes writes.
    let (head, len) = match input.get(*position..) {
        Some([first @ 0x40..0x58, rest @ ..])
            if let Some(bytes) = rest.get(..usize::from(first - 0x40)) =>
        {
            (Head::Bytes(bytes), 1 + bytes.len())
        }
        Some([first @ 0xa0..0xb8, ..]) => (Head::Map(Some(u64::from(first - 0xa0))), 1),
        _ => return read_any(input, position),
    };
    *position += len;
    Ok(head)
}

fn read_any<'a>(input: &'a [u8], position: &mut usize) -> Result<Head<'a>> {
    let mut decoder = Decoder::new(input);
    decoder.set_position(*position);
    let head = read_from(&mut decoder).map_err(|error| {
        let (kind, message) = match input {
            [] => (ErrorKind::Truncated, "the input is empty"),
            _ if error.is_end_of_input() => {
                (ErrorKind::Truncated, "truncated: the CBOR ends too early")
            }
            _ => return no_such_item().at(*position),
        };
        Error::new(kind, message).at(*position)
    })?;
    *position = decoder.position();
    Ok(head)
}

fn read_from<'a>(decoder: &mut Decoder<'a>) -> Result<Head<'a>, decode::Error> {
    let start = decoder.position();
    let one_byte = |decoder: &mut Decoder<'a>, head| {
        decoder.set_position(start + 1);
        head
    };
    Ok(match decoder.datatype()? {
        Type::Bytes => Head::Bytes(decoder.bytes()?),
        Type::String => Head::Text(unchecked_text(decoder)?),
        Type::Map | Type::MapIndef => Head::Map(decoder.map()?),
        Type::Array | Type::ArrayIndef => Head::Array(decoder.array()?),
        Type::Bool => Head::Bool(decoder.bool()?),
        Type::F16 | Type::F32 | Type::F64 => Head::Float(decoder.f64()?),
        Type::Tag => Head::Tag(decoder.tag()?.as_u64()),
        Type::Simple => decoder.simple().map(|_| Head::Simple)?,
        Type::Null => one_byte(decoder, Head::Null),
        Type::Undefined => one_byte(decoder, Head::Simple),
        Type::BytesIndef => one_byte(decoder, Head::BytesInChunks),
        Type::StringIndef => one_byte(decoder, Head::TextInChunks),
        Type::Break => one_byte(decoder, Head::Break),
        _ => Head::Int(decoder.int()?.into()),
    })
}

/// Bad UTF-8 spoils one item, and must not hide where the next one starts.
fn unchecked_text<'a>(decoder: &mut Decoder<'a>) -> Result<&'a [u8], decode::Error> {
    let start = decoder.position();
    let head_len = match decoder.input()[start] & 0x1f {
        ..24 => 1,
        size => 1 + (1 << (size - 24)),
    };
    match decoder.str() {
        Err(error) if error.is_end_of_input() => Err(error),
        _ => Ok(&decoder.input()[start + head_len..decoder.position()]),
    }
}

#[cold]
pub(super) fn no_such_item() -> Error {
    Error::new(ErrorKind::Syntax, "bad CBOR: no item starts with this byte")
}

#[cold]
pub(super) fn stray_break() -> Error {
    Error::new(ErrorKind::Syntax, "bad CBOR: expected an item, found a break")
}

/// Writes a head in its shortest form. Kubernetes writes no text strings and no open lengths.
pub(crate) struct Out<'o>(pub(crate) &'o mut Vec<u8>);

impl Out<'_> {
    #[inline]
    fn put<E>(&mut self, write: impl FnOnce(&mut Encoder<&mut Vec<u8>>) -> Result<(), E>) {
        let _a_vec_cannot_fail = write(&mut Encoder::new(self.0));
    }

    pub(crate) fn null(&mut self) {
        self.put(|out| out.null()?.ok());
    }

    pub(crate) fn bool(&mut self, value: bool) {
        self.put(|out| out.bool(value)?.ok());
    }

    pub(crate) fn int(&mut self, value: i64) {
        self.put(|out| out.i64(value)?.ok());
    }

    pub(crate) fn float(&mut self, value: f64) {
        let single = value as f32;
        self.put(|out| match value {
            _ if f64::from(single) != value => out.f64(value)?.ok(),
            _ if half::f16::from_f32(single).to_f32() != single => out.f32(single)?.ok(),
            _ => out.f16(single)?.ok(),
        });
    }

    pub(crate) fn string(&mut self, text: &[u8]) {
        self.put(|out| out.bytes(text)?.ok());
    }

    pub(crate) fn bytes(&mut self, bytes: &[u8]) {
        self.put(|out| out.tag(Tag::new(BASE64_TAG))?.bytes(bytes)?.ok());
    }

    pub(crate) fn array(&mut self, len: usize) {
        self.put(|out| out.array(len as u64)?.ok());
    }

    pub(crate) fn map(&mut self, len: usize) {
        self.put(|out| out.map(len as u64)?.ok());
    }
}
