//! [`Map`], with its iterators and entries.

mod entry;
mod iter;
mod key;
mod rooms;
mod store;
#[cfg(test)]
mod tests;
mod traits;

use std::mem;

pub use self::entry::{Entry, OccupiedEntry, VacantEntry};
pub use self::iter::{IntoIter, IntoKeys, IntoValues, Iter, IterMut, Keys, Values, ValuesMut};
pub use self::key::MapKey;
use self::key::TreeKey;
pub(crate) use self::rooms::Rooms;
use self::store::{Layout, Store};
use crate::Str;

/// The most entries that one insertion or removal may have to shift.
const MAX_SHIFTED: usize = 128;

/// A map with string keys, sorted by key as Kubernetes writes them.
///
/// It has the usual methods of a `BTreeMap`, but the small maps that fill Kubernetes objects take
/// a single allocation. Lookups, insertions and removals take amortised logarithmic time.
///
/// ```
/// use kubewire::{Map, Str};
///
/// let mut labels: Map<Str> = Map::new();
/// labels.insert("tier", "web");
/// labels.insert("app", "shop");
///
/// assert_eq!(labels["app"].as_str(), "shop");
/// assert!(labels.get("zone").is_none());
/// assert!(labels.keys().map(Str::as_str).eq(["app", "tier"]));
/// ```
#[derive(Clone)]
pub struct Map<V> {
    store: Store<V>,
}

impl Map<Str> {
    /// Returns the value of `key` as a `&str`, so that it compares with `Some("web")`.
    pub fn get_str<K: MapKey + ?Sized>(&self, key: &K) -> Option<&str> {
        self.get(key).map(Str::as_str)
    }
}

impl<V> Map<V> {
    /// Makes an empty map, without allocating.
    pub const fn new() -> Self {
        Self { store: Store::Sorted(Vec::new()) }
    }

    /// Returns the number of entries.
    #[inline]
    pub fn len(&self) -> usize {
        match self.store.view() {
            Layout::Sorted(entries) => entries.len(),
            Layout::Tree(tree) => tree.len(),
        }
    }

    /// Returns whether there are no entries.
    #[inline]
    pub fn is_empty(&self) -> bool {
        match &self.store {
            Store::Sorted(entries) => entries.is_empty(),
            store => store.is_empty(),
        }
    }

    /// Returns the value of `key`.
    pub fn get<K: MapKey + ?Sized>(&self, key: &K) -> Option<&V> {
        self.get_key_value(key).map(|(_, value)| value)
    }

    /// Returns the value of `key`, for changing it.
    pub fn get_mut<K: MapKey + ?Sized>(&mut self, key: &K) -> Option<&mut V> {
        match self.store.edit() {
            Layout::Sorted(entries) => {
                let index = search(entries, key.key_bytes()).ok()?;
                Some(&mut entries[index].1)
            }
            Layout::Tree(tree) => tree.get_mut(key.key_bytes()),
        }
    }

    /// Returns the stored key that equals `key`, and its value.
    pub fn get_key_value<K: MapKey + ?Sized>(&self, key: &K) -> Option<(&Str, &V)> {
        match self.store.view() {
            Layout::Sorted(entries) => {
                let (key, value) = &entries[search(entries, key.key_bytes()).ok()?];
                Some((key, value))
            }
            Layout::Tree(tree) => {
                let (key, value) = tree.get_key_value(key.key_bytes())?;
                Some((&key.0, value))
            }
        }
    }

    /// Returns whether `key` has a value.
    pub fn contains_key<K: MapKey + ?Sized>(&self, key: &K) -> bool {
        self.get_key_value(key).is_some()
    }

    /// Returns the entry with the lowest key.
    pub fn first_key_value(&self) -> Option<(&Str, &V)> {
        self.iter().next()
    }

    /// Returns the entry with the highest key.
    pub fn last_key_value(&self) -> Option<(&Str, &V)> {
        self.iter().next_back()
    }

    /// Sets the value of `key`, and returns the value that it had.
    pub fn insert(&mut self, key: impl Into<Str>, value: impl Into<V>) -> Option<V> {
        self.replace(key.into(), value.into())
    }

    /// Returns the place of `key`, for reading, filling or removing it with one lookup.
    ///
    /// ```
    /// let mut restarts = kubewire::Map::<u32>::new();
    /// *restarts.entry("web").or_default() += 1;
    /// assert_eq!(restarts["web"], 1);
    /// ```
    pub fn entry(&mut self, key: impl Into<Str>) -> Entry<'_, V> {
        let key = key.into();
        self.prepare_edit(key.wire_bytes());
        Entry::find(&mut self.store, key)
    }

    /// Removes `key`, and returns its value.
    pub fn remove<K: MapKey + ?Sized>(&mut self, key: &K) -> Option<V> {
        self.remove_entry(key).map(|(_, value)| value)
    }

    /// Removes `key`, and returns the stored key and its value.
    pub fn remove_entry<K: MapKey + ?Sized>(&mut self, key: &K) -> Option<(Str, V)> {
        let key = key.key_bytes();
        self.prepare_edit(key);
        match self.store.edit() {
            Layout::Sorted(entries) => search(entries, key).ok().map(|index| entries.remove(index)),
            Layout::Tree(tree) => tree.remove_entry(key).map(|(key, value)| (key.0, value)),
        }
    }

    /// Removes the entries for which `keep` returns false, visiting them in order.
    pub fn retain(&mut self, mut keep: impl FnMut(&Str, &mut V) -> bool) {
        match self.store.edit() {
            Layout::Sorted(entries) => entries.retain_mut(|(key, value)| keep(key, value)),
            Layout::Tree(tree) => tree.retain(|key, value| keep(&key.0, value)),
        }
    }

    /// Removes every entry.
    pub fn clear(&mut self) {
        *self = Self::new();
    }

    /// Moves every entry of `other` into this map. Where both have a key, the value of `other` wins.
    pub fn append(&mut self, other: &mut Self) {
        if self.is_empty() {
            mem::swap(self, other);
        } else {
            self.extend(mem::take(other));
        }
    }

    /// Iterates over the entries, in order of key.
    #[inline]
    pub fn iter(&self) -> Iter<'_, V> {
        Iter::new(&self.store)
    }

    /// Iterates over the entries, in order of key, for changing the values.
    pub fn iter_mut(&mut self) -> IterMut<'_, V> {
        IterMut::new(&mut self.store)
    }

    /// Iterates over the keys, in order.
    pub fn keys(&self) -> Keys<'_, V> {
        Keys::new(&self.store)
    }

    /// Iterates over the values, in order of key.
    pub fn values(&self) -> Values<'_, V> {
        Values::new(&self.store)
    }

    /// Iterates over the values, in order of key, for changing them.
    pub fn values_mut(&mut self) -> ValuesMut<'_, V> {
        ValuesMut::new(&mut self.store)
    }

    /// Turns the map into its keys, in order.
    pub fn into_keys(self) -> IntoKeys<V> {
        IntoKeys::new(self.store)
    }

    /// Turns the map into its values, in order of key.
    pub fn into_values(self) -> IntoValues<V> {
        IntoValues::new(self.store)
    }

    /// Returns the value of `key`, a default one if it is new, and whether it was there before.
    #[inline]
    pub(crate) fn slot(&mut self, key: Str) -> (&mut V, bool)
    where
        V: Default,
    {
        if !self.sorts_last(&key) {
            return self.slot_out_of_order(key);
        }
        match self.store.edit() {
            Layout::Sorted(entries) => {
                let index = entries.len();
                // With no way left to grow, the value is made in its place and not copied there.
                while entries.len() == entries.capacity() {
                    entries.reserve(1);
                }
                entries.push((key, V::default()));
                (&mut entries[index].1, false)
            }
            Layout::Tree(tree) => (tree.entry(TreeKey(key)).or_default(), false),
        }
    }

    /// Sets the value of `key`. Fastest when keys come in order, as Kubernetes writes them.
    #[inline]
    pub(crate) fn put(&mut self, key: Str, value: V) {
        if self.sorts_last(&key)
            && let Store::Sorted(entries) = &mut self.store
        {
            entries.push((key, value));
        } else {
            self.replace(key, value);
        }
    }

    /// Makes room for exactly `additional` more entries, where the store has such a notion.
    #[inline]
    pub(crate) fn reserve(&mut self, additional: usize) {
        if let Store::Sorted(entries) = &mut self.store {
            match entries.capacity() {
                0 => *entries = Vec::with_capacity(additional),
                _ => entries.reserve_exact(additional),
            }
        }
    }

    /// How many more entries fit without allocating, where the store has such a notion.
    #[inline]
    pub(crate) fn spare_room(&self) -> Option<usize> {
        match &self.store {
            Store::Sorted(entries) => Some(entries.capacity() - entries.len()),
            _ => None,
        }
    }

    /// The same map, whose clones will share its entries until they are edited.
    pub(crate) fn into_shared(self) -> Self
    where
        V: Clone,
    {
        match self.store {
            Store::Sorted(entries) => Self { store: Store::shared(entries) },
            store => Self { store },
        }
    }

    /// Frees unused room.
    #[inline]
    pub(crate) fn shrink_to_fit(&mut self) {
        if let Store::Sorted(entries) = &mut self.store {
            entries.shrink_to_fit();
        }
    }

    #[inline]
    fn sorts_last(&self, key: &Str) -> bool {
        matches!(&self.store, Store::Sorted(entries) if entries.last().is_none_or(|last| last.0 < *key))
    }

    #[cold]
    fn slot_out_of_order(&mut self, key: Str) -> (&mut V, bool)
    where
        V: Default,
    {
        match self.entry(key) {
            Entry::Occupied(entry) => (entry.into_mut(), true),
            Entry::Vacant(entry) => (entry.insert(V::default()), false),
        }
    }

    #[inline(never)]
    fn replace(&mut self, key: Str, value: V) -> Option<V> {
        match self.entry(key) {
            Entry::Occupied(mut entry) => Some(entry.insert(value)),
            Entry::Vacant(entry) => {
                entry.insert(value);
                None
            }
        }
    }

    /// Moves to a tree if adding or removing `key` would shift too many entries.
    fn prepare_edit(&mut self, key: &[u8]) {
        if let Layout::Sorted(entries) = self.store.edit()
            && let Some(boundary) = entries.len().checked_sub(MAX_SHIFTED + 1)
            && key <= entries[boundary].0.wire_bytes()
        {
            let entries = mem::take(entries).into_iter();
            let tree = entries.map(|(key, value)| (TreeKey(key), value)).collect();
            self.store = Store::Tree(Box::new(tree));
        }
    }
}

fn search<V>(entries: &[(Str, V)], key: &[u8]) -> Result<usize, usize> {
    entries.binary_search_by(|(stored, _)| stored.wire_bytes().cmp(key))
}
