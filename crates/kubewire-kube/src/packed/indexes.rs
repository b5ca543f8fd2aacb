//! The indexes of a store. Each is made when it is first asked for, so the others cost nothing.
//!
//! An entry is the hash of a key and a pointer to the object. The keys themselves are not kept: those
//! of a replaced object are read from it again.

use std::cmp::Ordering;
use std::collections::{BTreeSet, HashMap};
use std::hash::{BuildHasher, RandomState};
use std::sync::{Arc, Weak};

use kubewire::Str;
use kubewire::api::meta::v1::ObjectMeta;

/// What an object's keys are.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum By {
    Namespace,
    Owner,
    Label(Str),
    /// One of [`Indexes::functions`].
    Function(u64),
}

pub(super) type Function<T> = dyn Fn(&T, &mut dyn FnMut(&str)) + Send + Sync;

pub(super) struct Indexes<T> {
    entries: HashMap<By, BTreeSet<(u64, Address<T>)>>,
    /// Those of the user's, which go when their handles have.
    functions: HashMap<u64, Weak<Function<T>>>,
    functions_made: u64,
    metadata: fn(&T) -> ObjectMeta,
    hasher: RandomState,
}

impl<T> Indexes<T> {
    pub fn new(metadata: fn(&T) -> ObjectMeta) -> Indexes<T> {
        let (entries, functions, hasher) = Default::default();
        Indexes { entries, functions, functions_made: 0, metadata, hasher }
    }

    pub fn register(&mut self, function: &Arc<Function<T>>) -> By {
        self.functions_made += 1;
        self.functions.insert(self.functions_made, Arc::downgrade(function));
        By::Function(self.functions_made)
    }

    pub fn has(&self, by: &By) -> bool {
        self.entries.contains_key(by)
    }

    /// Selectors may come from a cluster's users, and each index costs memory and time for good.
    pub fn room_for_labels(&self) -> usize {
        16_usize.saturating_sub(self.entries.keys().filter(|it| matches!(it, By::Label(_))).count())
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// Makes these indexes anew.
    pub fn build(&mut self, wanted: Vec<By>, objects: &[Arc<T>]) {
        let mut all = Vec::from_iter(wanted.into_iter().map(|by| (by, Vec::new())));
        for object in objects {
            let mut metadata = None;
            for (by, entries) in &mut all {
                entries.extend(
                    self.hashes(by, object, &mut metadata)
                        .into_iter()
                        .map(|it| (it, Address::of(object))),
                );
            }
        }
        self.entries
            .extend(all.into_iter().map(|(by, entries)| (by, BTreeSet::from_iter(entries))));
    }

    pub fn rebuild(&mut self, objects: &[Arc<T>]) {
        let wanted = self.entries.drain().map(|(by, _)| by).collect();
        self.build(wanted, objects);
    }

    pub fn replace(&mut self, old: Option<Arc<T>>, new: Option<Arc<T>>) {
        for (id, _) in self.functions.extract_if(|_, it| it.strong_count() == 0) {
            self.entries.remove(&By::Function(id));
        }
        let mut entries = std::mem::take(&mut self.entries);
        for (object, is_new) in [(old, false), (new, true)] {
            let (Some(object), mut metadata) = (object, None) else { continue };
            for (by, entries) in &mut entries {
                for entry in self
                    .hashes(by, &object, &mut metadata)
                    .into_iter()
                    .map(|it| (it, Address::of(&object)))
                {
                    if is_new {
                        entries.insert(entry)
                    } else {
                        entries.remove(&entry)
                    };
                }
            }
        }
        self.entries = entries;
    }

    /// The objects with any of these keys. The index must be there.
    pub fn find<'a>(
        &'a self,
        by: &By,
        keys: &[&str],
    ) -> impl Iterator<Item = &'a Arc<T>> + Clone + use<'a, T> {
        let (entries, hashes) = (
            &self.entries[by],
            BTreeSet::from_iter(keys.iter().map(|it| self.hasher.hash_one(it))),
        );
        Vec::from_iter(hashes).into_iter().flat_map(move |hash| {
            let from_first = entries.range((hash, Address(None))..);
            from_first.take_while(move |it| it.0 == hash).flat_map(|it| &it.1.0)
        })
    }

    /// `metadata` is that of the object, once some index has read it.
    fn hashes(&self, by: &By, object: &T, metadata: &mut Option<ObjectMeta>) -> Vec<u64> {
        let mut hashes = Vec::new();
        let mut add = |key: &str| hashes.push(self.hasher.hash_one(key));
        if let By::Function(id) = by {
            self.functions
                .get(id)
                .and_then(Weak::upgrade)
                .into_iter()
                .for_each(|it| it(object, &mut add));
            return hashes;
        }
        let metadata = metadata.get_or_insert_with(|| (self.metadata)(object));
        match by {
            By::Label(key) => metadata.labels.get_str(key).into_iter().for_each(add),
            By::Owner => metadata.owner_references.iter().for_each(|it| add(&it.uid)),
            _ => add(&metadata.namespace),
        }
        hashes
    }
}

/// An object, ordered by where it is. `None` comes first.
struct Address<T>(Option<Arc<T>>);

impl<T> Address<T> {
    fn of(object: &Arc<T>) -> Address<T> {
        Address(Some(object.clone()))
    }
}

impl<T> Ord for Address<T> {
    fn cmp(&self, other: &Self) -> Ordering {
        self.0.as_ref().map(Arc::as_ptr).cmp(&other.0.as_ref().map(Arc::as_ptr))
    }
}

impl<T> PartialOrd for Address<T> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<T> PartialEq for Address<T> {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl<T> Eq for Address<T> {}
