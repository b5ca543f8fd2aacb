//! The protobuf form of options, lists and maps.

use super::{Wire, flat_map};
use crate::context::Context;
use crate::error::{Result, Segment};
use crate::reflect::Pointer;
use crate::syntax::protobuf::sink::Sink;
use crate::syntax::protobuf::wire;
use crate::syntax::protobuf::wire::{Field, LEN, VARINT};
use crate::{Map, Str};

impl<P: Pointer<Target: Wire>> Wire for Option<P> {
    const WIRE_TYPE: u8 = P::Target::WIRE_TYPE;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn merge(&mut self, field: Field<'_>, cx: &mut Context) -> Result<()> {
        P::fill(self, cx)?.merge(field, cx)
    }

    #[inline]
    fn put<S: Sink>(&self, number: u32, out: S) -> S {
        match self {
            Some(pointer) => pointer.target().put(number, out),
            None => out,
        }
    }
}

impl<T: Wire> Wire for Vec<T> {
    const WIRE_TYPE: u8 = T::WIRE_TYPE;

    fn merge(&mut self, field: Field<'_>, cx: &mut Context) -> Result<()> {
        if const { T::WIRE_TYPE == VARINT } && field.wire_type == LEN {
            merge_packed(self, field, cx)
        } else {
            push(self, field, cx)
        }
    }

    #[inline(never)]
    fn merge_leading<'a>(
        &mut self,
        number: u32,
        mut input: &'a [u8],
        cx: &mut Context,
    ) -> Result<&'a [u8]> {
        while let Some((field, rest)) = wire::leading_field(number, T::WIRE_TYPE, input) {
            push(self, field, cx).map_err(|error| error.at(cx.offset_of(input)))?;
            input = rest;
        }
        Ok(input)
    }

    #[inline]
    fn put<S: Sink>(&self, number: u32, mut out: S) -> S {
        let mut items = self.as_slice();
        while let [earlier @ .., last] = items {
            out = last.put_item(number, out);
            items = earlier;
        }
        out
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn push<T: Wire>(list: &mut Vec<T>, field: Field<'_>, cx: &mut Context) -> Result<()> {
    if T::is_skipped(cx) {
        #[cfg(feature = "ownership")]
        if let Some(kept) = cx.kept_protobuf(field.payload()?) {
            let (index, entry) = (list.len(), Field::delimited(field.number, kept.len(), &kept));
            let merged = cx.push(list, 1)?.merge(entry, cx);
            return merged.map_err(|error| error.without_place().within(Segment::Index(index)));
        }
        return field.payload().map(drop);
    }
    let index = list.len();
    let wanted = if index == list.capacity() { field.run_length() } else { 1 };
    match cx.push(list, wanted)?.merge(field, cx) {
        Ok(()) => Ok(()),
        Err(error) => Err(error.within(Segment::Index(index))),
    }
}

/// As in Go, the last number may run past the payload, and the message then goes on after it. That
/// is reported as an error, which the message takes back, so that other fields pay nothing for it.
fn merge_packed<T: Wire>(list: &mut Vec<T>, field: Field<'_>, cx: &mut Context) -> Result<()> {
    let after_payload = field.tail.len() - field.payload()?.len();
    let mut input = field.tail;
    while input.len() > after_payload {
        let (value, rest) = wire::varint(input)?;
        push(list, Field { wire_type: VARINT, value, tail: &[], ..field }, cx)?;
        input = rest;
    }
    if input.len() < after_payload {
        cx.packed_overrun = Some(after_payload - input.len());
        return Err(wire::packed_overrun());
    }
    Ok(())
}

impl<V: Wire> Wire for Map<V> {
    #[inline(never)]
    fn merge(&mut self, field: Field<'_>, cx: &mut Context) -> Result<()> {
        let len = field.expect(LEN)? as usize;
        if self.is_empty() {
            cx.reserve_entries(self, field.run_length())?;
        }
        let (key_bytes, value) = split_entry(field.tail, len, &mut |value| check::<V>(value, cx))?;
        let mut key = Str::new();
        cx.read_text(key_bytes, &mut key)?;
        let target = cx.new_entry(self, key)?;
        if let Some(Err(error)) = value.map(|value| target.merge(value, cx)) {
            return Err(error.within(Segment::Key(Str::from_wire(key_bytes))));
        }
        if cx.shares() && field.ends_run() {
            cx.share_map(self);
        }
        Ok(())
    }

    #[inline(never)]
    fn merge_leading<'a>(
        &mut self,
        number: u32,
        mut input: &'a [u8],
        cx: &mut Context,
    ) -> Result<&'a [u8]> {
        while let Some((field, rest)) = wire::leading_field(number, LEN, input) {
            if self.is_empty()
                && let Some(after_entries) = flat_map::read(self, field, cx)
            {
                return Ok(after_entries);
            }
            self.merge(field, cx).map_err(|error| error.at(cx.offset_of(input)))?;
            input = rest;
        }
        Ok(input)
    }

    #[inline]
    fn put<S: Sink>(&self, number: u32, out: S) -> S {
        if self.is_empty() { out } else { put_entries(self, number, out) }
    }
}

#[inline(never)]
fn put_entries<V: Wire, S: Sink>(map: &Map<V>, number: u32, mut out: S) -> S {
    for (key, value) in map.iter().rev() {
        out = out.nested(number, |out| key.put(1, value.put_item(2, out)));
    }
    out
}

#[cold]
fn check<V: Wire>(value: Field<'_>, cx: &mut Context) -> Result<()> {
    V::default().merge(value, cx)
}

/// The key and the value of a map entry, which is the first `len` bytes of `tail`. `replaced` sees
/// each value that a later one replaces.
///
/// Go does not check the wire types of the two, and lets them run to the end of the parent.
#[inline]
pub(crate) fn split_entry<'a>(
    tail: &'a [u8],
    len: usize,
    replaced: &mut dyn FnMut(Field<'a>) -> Result<()>,
) -> Result<(&'a [u8], Option<Field<'a>>)> {
    let after_entry = tail.len() - len;
    let (mut key, mut value) = (&tail[..0], None);
    let mut input = tail;
    while input.len() > after_entry {
        let (field_key, rest) = wire::varint(input)?;
        input = match wire::number_of(field_key) {
            number @ (1 | 2) => {
                let (len, rest) = wire::length(rest)?;
                if number == 1 {
                    key = &rest[..len];
                } else if let Some(earlier) = value.replace(Field::delimited(2, len, rest)) {
                    replaced(earlier)?;
                }
                &rest[len..]
            }
            _ => {
                let in_entry = &input[..input.len() - after_entry];
                &input[in_entry.len() - wire::next_field(in_entry)?.1.len()..]
            }
        };
    }
    Ok((key, value))
}
