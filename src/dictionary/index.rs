//! The blobs that are on offer as dictionaries.
//!
//! A listed blob takes the lock when it goes, so no blob may be dropped while the lock is held.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use super::Blob;
use super::sketch::Sketch;

/// Bounds the search for the nearest.
const MOST_SAMPLES: usize = 64;

#[derive(Clone, Default)]
pub(super) struct SharedIndex(Arc<Mutex<Index>>);

impl SharedIndex {
    pub(super) fn lock(&self) -> MutexGuard<'_, Index> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[derive(Default)]
pub(super) struct Index {
    heads: BTreeMap<u64, Weak<Blob>>,
    /// The oldest is first.
    samples: Vec<Sample>,
    /// The number and the total size of the deltas since a sample was last due.
    deltas: usize,
    spent: usize,
}

struct Sample {
    sketch: Sketch,
    len: usize,
    blob: Weak<Blob>,
}

impl Index {
    pub(super) fn head(&self, family: u64) -> Option<Arc<Blob>> {
        self.heads.get(&family)?.upgrade()
    }

    pub(super) fn set_head(&mut self, family: Option<u64>, blob: &Arc<Blob>) {
        self.heads.extend(family.map(|family| (family, Arc::downgrade(blob))));
    }

    /// It is never so long that keeping it alive would cost far more than `len` plain bytes.
    pub(super) fn nearest_sample(&self, sketch: &Sketch, len: usize) -> Option<Arc<Blob>> {
        let fitting = self.samples.iter().rev().filter(|sample| sample.len / 2 <= len);
        fitting.min_by_key(|sample| sketch.missing_from(&sample.sketch))?.blob.upgrade()
    }

    /// Counts `len` bytes that the samples have brought down to `size`, and says whether they should
    /// be a sample instead. That is for bytes that were served worse than most, once the deltas have
    /// cost several times what a sample does. The more samples there are, the less one more helps.
    pub(super) fn is_sample_due(&mut self, size: usize, len: usize) -> bool {
        let has_paid = self.deltas > 0 && self.spent >= 2 * self.samples.len() * len;
        let is_due = has_paid && size >= self.spent / self.deltas;
        (self.deltas, self.spent) =
            if is_due { (0, 0) } else { (self.deltas + 1, self.spent.saturating_add(size)) };
        is_due
    }

    pub(super) fn add_sample(&mut self, sketch: Sketch, blob: &Arc<Blob>) {
        if self.samples.len() == MOST_SAMPLES {
            self.samples.remove(0);
        }
        self.samples.push(Sample { sketch, len: blob.len(), blob: Arc::downgrade(blob) });
    }
}

/// A part of a blob that takes the blob out of the index when it goes.
pub(super) struct Listing {
    index: SharedIndex,
    family: Option<u64>,
}

impl Listing {
    pub(super) fn new(index: &SharedIndex, family: Option<u64>) -> Box<Listing> {
        Box::new(Listing { index: index.clone(), family })
    }
}

impl Drop for Listing {
    fn drop(&mut self) {
        let mut index = self.index.lock();
        let is_gone = |blob: &Weak<Blob>| blob.strong_count() == 0;
        if let Some(family) = self.family
            && index.heads.get(&family).is_some_and(is_gone)
        {
            index.heads.remove(&family);
        }
        index.samples.retain(|sample| !is_gone(&sample.blob));
    }
}
