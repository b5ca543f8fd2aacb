//! Writes a long list front to back.
//!
//! Measuring a whole list and then writing it would fetch every item from memory twice. Here each
//! item is measured just before it is written, while it is in the processor's cache.

use std::ops::Range;

use crate::codec::protobuf::LongList;
#[cfg(feature = "threads")]
use crate::codec::protobuf::threads::Part;
use crate::syntax::protobuf::sink::{Encoded, Length, Nested, Payload};
use crate::{List, Listable};

/// The fewest items that are written this way.
pub(crate) const LONG: usize = 64;

/// A sample can mislead, so a buffer gets larger than this only by growing.
const LARGEST_ESTIMATE: usize = 64 << 20;

impl<T: Listable> LongList for List<T> {
    fn append_around(&self, out: &mut Vec<u8>, items: &mut dyn FnMut(&mut Vec<u8>)) {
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
        items(out);
        Encoded(self.unknown_fields.protobuf()).append_to(out);

        // This moves the items only if the true length needs another number of bytes.
        let length = Length(out.len() - start).to_vec();
        out.splice(length_start..start, length);
    }

    fn append_items(&self, out: &mut Vec<u8>, indexes: Range<usize>) {
        self.items[indexes].iter().for_each(|item| Nested(2, item).append_to(out));
    }

    fn item_count(&self) -> usize {
        self.items.len()
    }

    #[cfg(feature = "threads")]
    fn item(&self, index: usize) -> &dyn Part {
        &self.items[index]
    }

    #[cfg(feature = "threads")]
    fn without_items(&self) -> Box<dyn Part> {
        let (metadata, unknown_fields) = (self.metadata.clone(), self.unknown_fields.clone());
        Box::new(List::<T> { metadata, items: Vec::new(), unknown_fields })
    }
}
