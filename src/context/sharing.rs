//! Lets equal values share memory. Pods of one workload repeat most of their text.

use std::any::Any;
use std::sync::Arc;

use crate::{Map, Quantity, RawJson, Str};

/// Recent values. The tables never grow, so no input can flood them.
#[derive(Clone, Default)]
pub(crate) struct Sharing {
    text: Table<Str, 512>,
    raw_json: Table<RawJson, 32>,
    text_maps: Table<Map<Str>, 128>,
    quantity_maps: Table<Map<Quantity>, 32>,
    text_runs: Runs<Str>,
    quantity_runs: Runs<Quantity>,
    map_hashes: Table<u64, 128>,
    pub(super) is_within_one_object: bool,
}

/// A map, and the protobuf entries that it was read from.
pub(super) struct Run<V> {
    pub(super) bytes: Box<[u8]>,
    pub(super) first_len: usize,
    pub(super) map: Map<V>,
    /// What reading it was charged, so that sharing does not change what a limit allows.
    pub(super) cost: usize,
}

#[derive(Clone, Default)]
pub(crate) struct Runs<V>(Table<Option<Arc<Run<V>>>, 128>);

/// What is known of some entries.
pub(super) enum Sighting<V> {
    First,
    /// They are worth keeping, under this hash.
    Second(u64),
    /// Their map and its cost.
    Kept(Map<V>, usize),
}

/// The values of the maps that are shared.
pub(crate) trait FlatValue: Clone {
    fn runs(sharing: &mut Sharing) -> &mut Runs<Self>;
}

impl FlatValue for Str {
    fn runs(sharing: &mut Sharing) -> &mut Runs<Str> {
        &mut sharing.text_runs
    }
}

impl FlatValue for Quantity {
    fn runs(sharing: &mut Sharing) -> &mut Runs<Quantity> {
        &mut sharing.quantity_runs
    }
}

// Larger values are seldom repeated, and would let the tables keep much memory alive.
const LONGEST_TEXT: usize = 256;
/// Within one object, longer text is mostly prose, as in a CRD, and repeats too seldom to look up.
const LONGEST_TEXT_OF_ONE_OBJECT: usize = 80;
const LONGEST_RAW_JSON: usize = 8192;
const LARGEST_MAP: usize = 1024;

impl Sharing {
    #[inline(always)]
    pub(crate) fn set_text(&mut self, bytes: &[u8], target: &mut Str) {
        if bytes.len() > LONGEST_TEXT_OF_ONE_OBJECT
            && (self.is_within_one_object || bytes.len() > LONGEST_TEXT)
        {
            return target.set_wire(bytes);
        }
        match self.text.find(hash(0, bytes), |text| text.wire_bytes() == bytes) {
            Ok(text) => *target = text.clone_in_line(),
            Err(Slot(slot)) => {
                target.set_wire(bytes);
                *slot = target.clone_in_line();
            }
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

    pub(super) fn run<V: FlatValue>(
        &mut self,
        bytes: &[u8],
        first_len: usize,
        count: usize,
    ) -> Sighting<V> {
        if bytes.len() + count * size_of::<(Str, V)>() > LARGEST_MAP {
            return Sighting::First;
        }
        // Two sets of labels may differ in one character, anywhere.
        let words = bytes.as_chunks().0.iter().chain(bytes.last_chunk());
        let state =
            words.fold(bytes.len() as u64, |state, word| mix(state, u64::from_le_bytes(*word)));
        let is_same = |run: &Option<Arc<Run<V>>>| {
            run.as_ref().is_some_and(|run| run.first_len == first_len && *run.bytes == *bytes)
        };
        if let Ok(Some(run)) = V::runs(self).0.find(state, is_same) {
            return Sighting::Kept(run.map.clone(), run.cost);
        }
        match self.map_hashes.find(state, |&seen| seen == state) {
            Ok(_) => Sighting::Second(state),
            Err(slot) => {
                slot.put(state);
                Sighting::First
            }
        }
    }

    pub(super) fn keep_run<V: FlatValue>(&mut self, hash: u64, run: Run<V>) {
        if let Err(slot) = V::runs(self).0.find(hash, |_| false) {
            slot.put(Some(Arc::new(run)));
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
struct Table<T, const BUCKETS: usize>(Option<Buckets<T, BUCKETS>>);

#[derive(Clone)]
struct Buckets<T, const BUCKETS: usize> {
    /// Some bits of each value's hash. They spare a miss the wait for two values' memory.
    tags: Box<[[u16; 2]; BUCKETS]>,
    values: Box<[[T; 2]; BUCKETS]>,
}

impl<T: Default, const BUCKETS: usize> Buckets<T, BUCKETS> {
    #[cold]
    fn new() -> Self {
        Buckets {
            tags: Box::new([[0; 2]; BUCKETS]),
            values: Box::new(std::array::from_fn(|_| Default::default())),
        }
    }
}

/// Where a value that was not found belongs.
struct Slot<'a, T>(&'a mut T);

impl<T: Clone + Default, const BUCKETS: usize> Table<T, BUCKETS> {
    #[inline]
    fn find(&mut self, hash: u64, is_wanted: impl Fn(&T) -> bool) -> Result<&T, Slot<'_, T>> {
        let Buckets { tags, values } = self.0.get_or_insert_with(Buckets::new);
        let (bucket, tag) = ((hash >> 48) as usize % BUCKETS, (hash >> 32) as u16);
        let (tags, [repeated, newest]) = (&mut tags[bucket], &mut values[bucket]);
        if tags[0] == tag && is_wanted(repeated) {
            return Ok(repeated);
        }
        // A value must be seen twice to reach the first place, so unique IDs cannot push it out.
        if tags[1] == tag && is_wanted(newest) {
            tags.swap(0, 1);
            std::mem::swap(repeated, newest);
            return Ok(repeated);
        }
        tags[1] = tag;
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

#[inline]
fn mix(state: u64, word: u64) -> u64 {
    (state.rotate_left(26) ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

/// Looks at the ends and the middle only. A collision merely costs a missed chance.
#[inline]
fn hash(state: u64, bytes: &[u8]) -> u64 {
    let state = mix(state, bytes.len() as u64);
    match (bytes.first_chunk(), bytes[bytes.len() / 3..].first_chunk(), bytes.last_chunk()) {
        (Some(first), Some(middle), Some(last)) => [first, middle, last]
            .into_iter()
            .fold(state, |state, word| mix(state, u64::from_le_bytes(*word))),
        _ => bytes.iter().fold(state, |state, &byte| mix(state, byte.into())),
    }
}
