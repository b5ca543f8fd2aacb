//! Lets equal values share memory. Pods of one workload repeat most of their text.

use std::any::Any;

use crate::{Map, Quantity, RawJson, Str};

/// Recent values. The tables never grow, so no input can flood them.
#[derive(Clone, Default)]
pub(crate) struct Sharing {
    text: Table<Str, 512>,
    raw_json: Table<RawJson, 32>,
    text_maps: Table<Map<Str>, 128>,
    quantity_maps: Table<Map<Quantity>, 32>,
    map_hashes: Table<u64, 128>,
}

// Larger values are seldom repeated, and would let the tables keep much memory alive.
const LONGEST_TEXT: usize = 256;
const LONGEST_RAW_JSON: usize = 8192;
const LARGEST_MAP: usize = 1024;

impl Sharing {
    #[inline]
    pub(crate) fn text(&mut self, bytes: &[u8]) -> Str {
        if bytes.len() > LONGEST_TEXT {
            return Str::from_wire(bytes);
        }
        match self.text.find(hash(0, bytes), |text| text.wire_bytes() == bytes) {
            Ok(text) => text.clone(),
            Err(slot) => slot.put(Str::from_wire(bytes)),
        }
    }

    pub(crate) fn raw_json(&mut self, bytes: &[u8]) -> RawJson {
        if bytes.len() > LONGEST_RAW_JSON {
            return RawJson::from_wire(bytes);
        }
        let middle = &bytes[bytes.len() / 2..];
        match self.raw_json.find(hash(0, middle), |json| json.as_bytes() == bytes) {
            Ok(json) => json.clone(),
            Err(slot) => slot.put(RawJson::from_wire(bytes)),
        }
    }

    /// Labels, annotations and resources. Maps of other values stay as they are.
    #[inline]
    pub(crate) fn map(&mut self, map: &mut dyn Any) {
        if let Some(map) = map.downcast_mut() {
            share_map(&mut self.text_maps, &mut self.map_hashes, map, Str::wire_bytes);
        } else if let Some(map) = map.downcast_mut() {
            share_map(&mut self.quantity_maps, &mut self.map_hashes, map, Quantity::stored_bytes);
        }
    }
}

fn share_map<V: Clone, const BUCKETS: usize>(
    table: &mut Table<Map<V>, BUCKETS>,
    hashes: &mut Table<u64, 128>,
    map: &mut Map<V>,
    bytes_of: impl Fn(&V) -> &[u8] + Copy,
) {
    let (mut size, mut state) = (0, 0);
    for (key, value) in &*map {
        size += size_of::<(Str, V)>() + key.len() + bytes_of(value).len();
        if size > LARGEST_MAP {
            return;
        }
        state = hash(state, bytes_of(value));
    }
    // A shared map costs one more allocation, so it must first have been seen before.
    if let Err(slot) = hashes.find(state, |&seen| seen == state) {
        slot.put(state);
        return;
    }
    let is_same = |other: &Map<V>| {
        let mut pairs = other.iter().zip(&*map);
        other.len() == map.len() && pairs.all(|(a, b)| a.0 == b.0 && bytes_of(a.1) == bytes_of(b.1))
    };
    *map = match table.find(state, is_same) {
        Ok(same) => same.clone(),
        Err(slot) => slot.put(std::mem::take(map).into_shared()),
    };
}

/// Two values to a bucket. It allocates on first use.
#[derive(Clone, Default)]
struct Table<T, const BUCKETS: usize>(Vec<[T; 2]>);

/// Where a value that was not found belongs.
struct Slot<'a, T>(&'a mut T);

impl<T: Clone + Default, const BUCKETS: usize> Table<T, BUCKETS> {
    #[inline]
    fn find(&mut self, hash: u64, is_wanted: impl Fn(&T) -> bool) -> Result<&T, Slot<'_, T>> {
        if self.0.is_empty() {
            self.0.resize_with(BUCKETS, Default::default);
        }
        let [repeated, newest] = &mut self.0[(hash >> 48) as usize % BUCKETS];
        if is_wanted(repeated) {
            return Ok(repeated);
        }
        // A value must be seen twice to reach the first place, so unique IDs cannot push it out.
        if is_wanted(newest) {
            std::mem::swap(repeated, newest);
            return Ok(repeated);
        }
        Err(Slot(newest))
    }
}

impl<T: Clone> Slot<'_, T> {
    #[inline]
    fn put(self, value: T) -> T {
        *self.0 = value.clone();
        value
    }
}

/// Looks at the ends and the middle only. A collision merely costs a missed chance.
#[inline]
fn hash(state: u64, bytes: &[u8]) -> u64 {
    let mix =
        |state: u64, word: u64| (state.rotate_left(26) ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let state = mix(state, bytes.len() as u64);
    match (bytes.first_chunk(), bytes[bytes.len() / 3..].first_chunk(), bytes.last_chunk()) {
        (Some(first), Some(middle), Some(last)) => [first, middle, last]
            .into_iter()
            .fold(state, |state, word| mix(state, u64::from_le_bytes(*word))),
        _ => bytes.iter().fold(state, |state, &byte| mix(state, byte.into())),
    }
}
