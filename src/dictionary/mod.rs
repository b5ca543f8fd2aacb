//! Compresses bytes with similar bytes as the dictionary.
//!
//! Each [`Blob`] owns its dictionary, which is another blob, and [`Dictionaries`] owns none. So a
//! dictionary goes with its last user. There are three levels:
//!
//! - A *sample* is not compressed, and serves whatever is most like it.
//! - The *head* of a family is compressed against a sample. A small family costs no whole copy.
//! - The other members are compressed against the head. A family of hundreds gets a sample as its
//!   head, so that its blobs expand in one step.

mod blob;
mod index;
mod sketch;

use std::sync::Arc;

pub(crate) use self::blob::Blob;
use self::blob::Delta;
use self::index::{Listing, SharedIndex};
use self::sketch::Sketch;

/// LZ4 looks no further back.
const LONGEST_DICTIONARY: usize = u16::MAX as usize;
/// A compressed head gives way to a sample once that costs each member no more than this. A few
/// members may outlive the rest, and then bear all of it.
const SAMPLE_BYTES_OF_A_MEMBER: usize = 8;

/// Finds dictionaries among the live blobs that it has made. Clones share them once there are any.
#[derive(Clone, Default)]
pub(crate) struct Dictionaries(Option<SharedIndex>);

impl Dictionaries {
    /// `family` is equal for bytes that are likely to be nearly the same.
    pub(crate) fn compress(&mut self, bytes: &[u8], family: Option<u64>) -> Arc<Blob> {
        if bytes.len() > LONGEST_DICTIONARY {
            return Blob::alone(bytes);
        }
        let index = self.0.get_or_insert_default();
        let head = family.and_then(|family| index.lock().head(family));
        // A pod that has no status yet is a poor dictionary for those that run.
        let head = head.filter(|head| (head.len() / 2..=head.len() / 8 * 9).contains(&bytes.len()));
        let Some(head) = head else { return start_family(index, bytes, family, None) };
        let is_as_full = bytes.len() >= head.len() / 16 * 15;
        let is_large = Arc::strong_count(&head) > bytes.len() / SAMPLE_BYTES_OF_A_MEMBER;
        if head.is_compressed() && is_as_full && is_large {
            return new_sample(index, bytes, family, Sketch::of(bytes));
        }
        let delta = Delta::new(bytes, Some(head));
        if delta.size() <= bytes.len() / 3 {
            return delta.into_blob(None);
        }
        start_family(index, bytes, family, Some(delta))
    }
}

/// Makes `bytes` the head of its family, unless its delta `from_head` is the smaller after all.
fn start_family(
    index: &SharedIndex,
    bytes: &[u8],
    family: Option<u64>,
    from_head: Option<Delta>,
) -> Arc<Blob> {
    let sketch = Sketch::of(bytes);
    let sample = index.lock().nearest_sample(&sketch, bytes.len());
    let delta = Delta::new(bytes, sample);
    if let Some(from_head) = from_head.filter(|from_head| from_head.size() <= delta.size()) {
        return from_head.into_blob(None);
    }
    if index.lock().is_sample_due(delta.size(), bytes.len()) {
        return new_sample(index, bytes, family, sketch);
    }
    let blob = delta.into_blob(family.map(|_| Listing::new(index, family)));
    index.lock().set_head(family, &blob);
    blob
}

fn new_sample(index: &SharedIndex, bytes: &[u8], family: Option<u64>, sketch: Sketch) -> Arc<Blob> {
    let blob = Blob::plain(bytes, Some(Listing::new(index, family)));
    let mut index = index.lock();
    index.set_head(family, &blob);
    index.add_sample(sketch, &blob);
    blob
}
