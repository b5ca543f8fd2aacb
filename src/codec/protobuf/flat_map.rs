//! Reads all the entries of a map of strings or quantities at once.
//!
//! Labels and resources repeat from one object to the next, so a decoder that shares values knows
//! most of them by their bytes, and builds nothing.

use std::any::Any;

use super::Wire;
use crate::context::{Context, FlatValue};
use crate::syntax::protobuf::wire::{self, Field};
use crate::{Map, Quantity, Str};

/// Fills an empty map from `first` and the entries right after it, and gives what follows them.
/// `None` leaves anything unusual, errors included, to be read entry by entry.
#[inline]
pub(super) fn read<'a>(map: &mut dyn Any, first: Field<'a>, cx: &mut Context) -> Option<&'a [u8]> {
    match map.downcast_mut() {
        Some(map) => read_run::<Str>(map, first, cx),
        None => read_run::<Quantity>(map.downcast_mut()?, first, cx),
    }
}

fn read_run<'a, V: Wire + FlatValue>(
    map: &mut Map<V>,
    first: Field<'a>,
    cx: &mut Context,
) -> Option<&'a [u8]> {
    let (count, run) = first.run();
    let first_len = first.value as usize;
    *map = cx.map_of_run(run, first_len, count, |cx| {
        let mut map = Map::new();
        cx.reserve_entries(&mut map, count).ok()?;
        let (mut entry, mut rest) = run.split_at(first_len);
        loop {
            read_entry(&mut map, entry, cx)?;
            if rest.is_empty() {
                return Some(map);
            }
            let (next, after) = wire::next_field(rest).ok()?;
            (entry, rest) = (next.payload().ok()?, after);
        }
    })?;
    Some(&first.tail[run.len()..])
}

/// A key and then a value, which together fill the entry.
#[inline]
fn read_entry<V: Wire>(map: &mut Map<V>, entry: &[u8], cx: &mut Context) -> Option<()> {
    let (key_len, rest) = wire::length(entry.strip_prefix(&[1 << 3 | wire::LEN])?).ok()?;
    let (key_bytes, rest) = rest.split_at(key_len);
    let (len, value) = wire::length(rest.strip_prefix(&[2 << 3 | wire::LEN])?).ok()?;
    if len != value.len() {
        return None;
    }
    let mut key = Str::new();
    cx.read_text(key_bytes, &mut key).ok()?;
    cx.new_entry(map, key).ok()?.merge(Field::delimited(2, len, value), cx).ok()
}
