//! Shares equal text between the objects that one decoder reads.

use crate::Str;

const SLOTS: usize = 2048;
/// Longer text is seldom repeated, and would let the table keep much memory alive.
const LONGEST: usize = 256;

/// A cache of recent strings, two to a bucket. It never grows, so no input can flood it.
#[derive(Clone)]
pub(crate) struct TextTable {
    buckets: Box<[[Str; 2]]>,
}

impl TextTable {
    pub(crate) fn new() -> TextTable {
        TextTable { buckets: vec![Default::default(); SLOTS / 2].into() }
    }

    pub(crate) fn share(&mut self, bytes: &[u8]) -> Str {
        if bytes.len() > LONGEST {
            return Str::from_wire(bytes);
        }
        let [repeated, newest] = &mut self.buckets[hash(bytes) % (SLOTS / 2)];
        if repeated.wire_bytes() == bytes {
            return repeated.clone();
        }
        // Text must be seen twice to reach the first slot, so unique IDs cannot push it out.
        if newest.wire_bytes() == bytes {
            std::mem::swap(repeated, newest);
            return repeated.clone();
        }
        *newest = Str::from_wire(bytes);
        newest.clone()
    }
}

fn hash(bytes: &[u8]) -> usize {
    let words = bytes.as_chunks().0.iter().chain(bytes.last_chunk());
    let mixed = words.fold(bytes.len() as u64, |state, word| {
        (state.rotate_left(26) ^ u64::from_le_bytes(*word)).wrapping_mul(0x9e37_79b9_7f4a_7c15)
    });
    (mixed >> 48) as usize
}
