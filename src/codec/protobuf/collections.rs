//! The protobuf form of options, lists and maps.

use super::{Wire, flat_map};
use crate::context::Context;
use crate::error::{Result, Segment};
use crate::reflect::Pointer;
use crate::syntax::protobuf::sink::Sink;
use crate::syntax::protobuf::wire;
use crate::syntax::protobuf::wire::{Field, Key, LEN, VARINT};
use crate::{Map, Str};

impl<P: Pointer<Target: Wire>> Wire for Option<P> {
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
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn merge(&mut self, field: Field<'_>, cx: &mut Context) -> Result<()> {
        let (key, value, tail) = field.into_parts();
        merge_list(self, key, value, tail, cx)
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

#[inline(never)]
fn merge_list<T: Wire>(
    list: &mut Vec<T>,
    key: Key,
    value: u64,
    tail: &[u8],
    cx: &mut Context,
) -> Result<()> {
    let field = Field::from_parts(key, value, tail);
    if T::is_skipped(cx) {
        field.payload().map(drop)
    } else if const { T::WIRE_TYPE == VARINT } && field.wire_type == LEN {
        merge_packed(list, field, cx)
    } else {
        push(list, field, cx)
    }
}

#[inline]
fn push<T: Wire>(list: &mut Vec<T>, field: Field<'_>, cx: &mut Context) -> Result<()> {
    let index = list.len();
    if index == list.capacity() {
        cx.grow(list, field.run_length())?;
    }
    match list.push_mut(T::default()).merge(field, cx) {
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
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn merge(&mut self, field: Field<'_>, cx: &mut Context) -> Result<()> {
        if cx.entries_read_ahead > 0 {
            cx.entries_read_ahead -= 1;
            return Ok(());
        }
        merge_entry(self, field.number, field.expect(LEN)? as usize, field.tail, cx)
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

#[inline(never)]
fn merge_entry<V: Wire>(
    map: &mut Map<V>,
    number: u32,
    len: usize,
    tail: &[u8],
    cx: &mut Context,
) -> Result<()> {
    let field = Field::delimited(number, len, tail);
    if map.is_empty() {
        if let Some(later_entries) = flat_map::read(map, field, cx) {
            cx.entries_read_ahead = later_entries;
            return Ok(());
        }
        cx.reserve_entries(map, field.run_length())?;
    }
    let (key_bytes, value) = split_entry(tail, len, &mut |value| check::<V>(value, cx))?;
    let mut key = Str::new();
    cx.read_text(key_bytes, &mut key)?;
    let target = cx.new_entry(map, key)?;
    if let Some(Err(error)) = value.map(|value| target.merge(value, cx)) {
        return Err(error.within(Segment::Key(Str::from_wire(key_bytes))));
    }
    if cx.shares() && field.ends_run() {
        cx.share_map(map);
    }
    Ok(())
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
