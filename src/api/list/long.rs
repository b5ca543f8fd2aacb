//! Writes a long list front to back.
//!
//! Measuring a whole list and then writing it would fetch every item from memory twice. Here each
//! item is measured just before it is written, while it is in the processor's cache.

use crate::codec::protobuf::LongList;
use crate::syntax::protobuf::sink::{Encoded, Length, Nested, Payload};
use crate::{List, Listable};

/// The fewest items that are written this way.
pub(crate) const LONG: usize = 64;

/// A sample can mislead, so a buffer gets larger than this only by growing.
const LARGEST_ESTIMATE: usize = 64 << 20;

impl<T: Listable> LongList for List<T> {
    fn append_with_length(&self, out: &mut Vec<u8>) {
        // The median of a few items. One huge item would inflate a mean, and with too little room
        // the whole list is copied.
        let sample = self.items.iter().step_by(self.items.len().div_ceil(8).max(1));
        let mut lengths = Vec::from_iter(sample.map(Payload::len));
        lengths.sort_unstable();
        let median = lengths.get(lengths.len() / 2).copied().unwrap_or(0);
        let estimate = median.saturating_mul(self.items.len()).min(LARGEST_ESTIMATE);
        out.reserve(estimate + estimate / 2);

        let length_start = out.len();
        Length(estimate).append_to(out);
        let start = out.len();
        Nested(1, &self.metadata).append_to(out);
        for item in &self.items {
            Nested(2, item).append_to(out);
        }
        Encoded(self.unknown_fields.protobuf()).append_to(out);

        // This moves the items only if the true length needs another number of bytes.
        let length = Length(out.len() - start).to_vec();
        out.splice(length_start..start, length);
    }
}
