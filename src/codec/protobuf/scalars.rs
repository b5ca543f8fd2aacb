//! The protobuf form of each value type.

use bytes::Bytes;

use super::{Body, Wire};
use crate::context::Context;
use crate::error::Result;
use crate::reflect::Value;
use crate::syntax::protobuf::sink::Sink;
use crate::syntax::protobuf::wire;
use crate::syntax::protobuf::wire::{FIXED64, Field, LEN, VARINT};
use crate::{Duration, IntOrString, MicroTime, Quantity, RawJson, Str, Time};

/// Go writes these types even when they are zero.
macro_rules! if_set {
    ($method:ident) => {
        #[inline(always)]
        fn $method(&self) -> bool {
            self.is_set()
        }
    };
}

macro_rules! varints {
    ($($type:ty: $from_wire:expr;)*) => {$(
        impl Wire for $type {
            const WIRE_TYPE: u8 = VARINT;

            if_set!(was_filled);

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn merge(&mut self, field: Field<'_>, _: &mut Context) -> Result<()> {
                *self = $from_wire(field.expect(VARINT)?);
                Ok(())
            }

            #[inline]
            fn put<S: Sink>(&self, number: u32, out: S) -> S {
                out.varint(i64::from(*self) as u64).key(number, VARINT)
            }
        }
    )*};
}

varints! {
    bool: |value| value != 0;
    i32: |value| value as i32;
    i64: |value| value as i64;
}

impl Wire for f64 {
    const WIRE_TYPE: u8 = FIXED64;

    if_set!(was_filled);

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn merge(&mut self, field: Field<'_>, _: &mut Context) -> Result<()> {
        *self = f64::from_bits(field.expect(FIXED64)?);
        Ok(())
    }

    #[inline]
    fn put<S: Sink>(&self, number: u32, out: S) -> S {
        out.bytes(&self.to_le_bytes()).key(number, FIXED64)
    }
}

impl Wire for Str {
    if_set!(was_filled);

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn merge(&mut self, field: Field<'_>, cx: &mut Context) -> Result<()> {
        let bytes = field.payload()?;
        // Go writes every string that is not set, so about half of all fields end here.
        if bytes.is_empty() && self.is_empty() {
            return Ok(());
        }
        read_text(bytes, self, cx)
    }

    #[inline]
    fn put<S: Sink>(&self, number: u32, out: S) -> S {
        out.text(self).key(number, LEN)
    }
}

#[inline(never)]
fn read_text(bytes: &[u8], target: &mut Str, cx: &mut Context) -> Result<()> {
    cx.read_text(bytes, target)
}

/// An empty field stands for Go's nil, which is left out.
macro_rules! byte_strings {
    ($($type:ty: $read:ident, $as_bytes:path;)*) => {$(
        impl Wire for $type {
            if_set!(was_filled);

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn merge(&mut self, field: Field<'_>, cx: &mut Context) -> Result<()> {
                *self = cx.$read(field.payload()?)?;
                Ok(())
            }

            #[inline]
            fn put<S: Sink>(&self, number: u32, out: S) -> S {
                if self.is_empty() { out } else { self.put_item(number, out) }
            }

            #[inline]
            fn put_item<S: Sink>(&self, number: u32, out: S) -> S {
                out.with_length($as_bytes(self)).key(number, LEN)
            }
        }
    )*};
}

byte_strings! {
    Bytes: read_bytes, AsRef::as_ref;
    RawJson: read_raw_json, RawJson::as_bytes;
}

/// Reads the fields of a value type's message. As in Go, unknown ones are dropped.
#[inline(always)]
fn each_field<'a>(
    mut input: &'a [u8],
    mut merge: impl FnMut(Field<'a>) -> Result<()>,
) -> Result<()> {
    while !input.is_empty() {
        let (field, rest) = wire::next_field(input)?;
        merge(field)?;
        input = rest;
    }
    Ok(())
}

fn read_timestamp(input: &[u8]) -> Result<(i64, i32)> {
    // Whole seconds from 1978 to 3058, as Go writes them.
    if let [
        8,
        a @ 0x80..=0xff,
        b @ 0x80..=0xff,
        c @ 0x80..=0xff,
        d @ 0x80..=0xff,
        e @ ..0x80,
        16,
        0,
    ] = *input
    {
        let seconds =
            [e, d, c, b, a].iter().fold(0, |high, byte| high << 7 | i64::from(byte & 0x7f));
        return Ok((seconds, 0));
    }
    let (mut seconds, mut nanos) = (0, 0);
    each_field(input, |field| match field.number {
        1 => field.expect(VARINT).map(|value| seconds = value as i64),
        2 => field.expect(VARINT).map(|value| nanos = value as i32),
        _ => wire::check_number(field),
    })?;
    Ok((seconds, nanos))
}

macro_rules! timestamps {
    ($($type:ty),*) => {$(
        impl Body for $type {
            if_set!(has_content);

            fn merge_body(&mut self, input: &[u8], _: &mut Context) -> Result<()> {
                *self = if input.is_empty() {
                    <$type>::default()
                } else {
                    let (seconds, nanos) = read_timestamp(input)?;
                    <$type>::from_wire(seconds, nanos)
                };
                Ok(())
            }

            #[inline]
            fn put_body<S: Sink>(&self, out: S) -> S {
                match self.to_wire() {
                    Some((seconds, nanos)) => seconds.put(1, nanos.put(2, out)),
                    None => out,
                }
            }
        }
    )*};
}

timestamps!(Time, MicroTime);

impl Body for Duration {
    if_set!(has_content);

    fn merge_body(&mut self, input: &[u8], _: &mut Context) -> Result<()> {
        each_field(input, |field| match field.number {
            1 => field.expect(VARINT).map(|nanos| *self = Duration::from_nanos(nanos as i64)),
            _ => wire::check_number(field),
        })
    }

    #[inline]
    fn put_body<S: Sink>(&self, out: S) -> S {
        self.as_nanos().put(1, out)
    }
}

impl Body for Quantity {
    if_set!(has_content);

    fn merge_body(&mut self, input: &[u8], cx: &mut Context) -> Result<()> {
        each_field(input, |field| match field.number {
            1 => cx.read_quantity(field.payload()?, self),
            _ => wire::check_number(field),
        })
    }

    #[inline]
    fn put_body<S: Sink>(&self, out: S) -> S {
        out.with_length(self.wire_bytes()).key(1, LEN)
    }
}

impl Body for IntOrString {
    if_set!(has_content);

    fn merge_body(&mut self, input: &[u8], cx: &mut Context) -> Result<()> {
        let (mut type_, mut int, string) = self.to_wire();
        let mut string = string.clone();
        each_field(input, |field| match field.number {
            1 => Wire::merge(&mut type_, field, cx),
            2 => Wire::merge(&mut int, field, cx),
            3 => Wire::merge(&mut string, field, cx),
            _ => wire::check_number(field),
        })?;
        *self = IntOrString::from_wire(type_, int, string);
        Ok(())
    }

    #[inline]
    fn put_body<S: Sink>(&self, out: S) -> S {
        let (type_, int, string) = self.to_wire();
        type_.put(1, int.put(2, string.put(3, out)))
    }
}
