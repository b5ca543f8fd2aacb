//! The place of one key in a map.

use std::collections::btree_map;
use std::{fmt, mem};

use super::{Layout, Store, TreeKey, search};
use crate::Str;

/// The place of one key in a [`Map`](super::Map), from [`Map::entry`](super::Map::entry).
#[derive(Debug)]
pub enum Entry<'a, V> {
    /// The key has no value.
    Vacant(VacantEntry<'a, V>),
    /// The key has a value.
    Occupied(OccupiedEntry<'a, V>),
}

/// The place of a key that has no value.
pub struct VacantEntry<'a, V>(Vacant<'a, V>);

enum Vacant<'a, V> {
    Sorted(&'a mut Vec<(Str, V)>, usize, Str),
    Tree(btree_map::VacantEntry<'a, TreeKey, V>),
}

/// The place of a key that has a value.
pub struct OccupiedEntry<'a, V>(Occupied<'a, V>);

enum Occupied<'a, V> {
    Sorted(&'a mut Vec<(Str, V)>, usize),
    Tree(btree_map::OccupiedEntry<'a, TreeKey, V>),
}

impl<'a, V> Entry<'a, V> {
    pub(super) fn find(store: &'a mut Store<V>, key: Str) -> Self {
        let occupied = |place| Self::Occupied(OccupiedEntry(place));
        let vacant = |place| Self::Vacant(VacantEntry(place));
        match store.edit() {
            Layout::Sorted(entries) => match search(entries, key.wire_bytes()) {
                Ok(index) => occupied(Occupied::Sorted(entries, index)),
                Err(index) => vacant(Vacant::Sorted(entries, index, key)),
            },
            Layout::Tree(tree) => match tree.entry(TreeKey(key)) {
                btree_map::Entry::Occupied(entry) => occupied(Occupied::Tree(entry)),
                btree_map::Entry::Vacant(entry) => vacant(Vacant::Tree(entry)),
            },
        }
    }

    /// Returns the key.
    pub fn key(&self) -> &Str {
        match self {
            Self::Vacant(entry) => entry.key(),
            Self::Occupied(entry) => entry.key(),
        }
    }

    /// Returns the value, after inserting `default` if there is none.
    pub fn or_insert(self, default: impl Into<V>) -> &'a mut V {
        self.or_insert_with(|| default.into())
    }

    /// Returns the value, after inserting the result of `default` if there is none.
    pub fn or_insert_with(self, default: impl FnOnce() -> V) -> &'a mut V {
        self.or_insert_with_key(|_| default())
    }

    /// Returns the value, after inserting what `default` makes of the key if there is none.
    pub fn or_insert_with_key(self, default: impl FnOnce(&Str) -> V) -> &'a mut V {
        match self {
            Self::Vacant(entry) => {
                let value = default(entry.key());
                entry.insert(value)
            }
            Self::Occupied(entry) => entry.into_mut(),
        }
    }

    /// Returns the value, after inserting the default one if there is none.
    pub fn or_default(self) -> &'a mut V
    where
        V: Default,
    {
        self.or_insert_with(V::default)
    }

    /// Calls `modify` on the value, if there is one.
    pub fn and_modify(mut self, modify: impl FnOnce(&mut V)) -> Self {
        if let Self::Occupied(entry) = &mut self {
            modify(entry.get_mut());
        }
        self
    }
}

impl<'a, V> VacantEntry<'a, V> {
    /// Returns the key.
    pub fn key(&self) -> &Str {
        match &self.0 {
            Vacant::Sorted(_, _, key) => key,
            Vacant::Tree(entry) => &entry.key().0,
        }
    }

    /// Gives the key back, leaving the map as it was.
    pub fn into_key(self) -> Str {
        match self.0 {
            Vacant::Sorted(_, _, key) => key,
            Vacant::Tree(entry) => entry.into_key().0,
        }
    }

    /// Gives the key a value, and returns that value.
    pub fn insert(self, value: impl Into<V>) -> &'a mut V {
        match self.0 {
            Vacant::Sorted(entries, index, key) => {
                entries.insert(index, (key, value.into()));
                &mut entries[index].1
            }
            Vacant::Tree(entry) => entry.insert(value.into()),
        }
    }
}

impl<'a, V> OccupiedEntry<'a, V> {
    /// Returns the key.
    pub fn key(&self) -> &Str {
        match &self.0 {
            Occupied::Sorted(entries, index) => &entries[*index].0,
            Occupied::Tree(entry) => &entry.key().0,
        }
    }

    /// Returns the value.
    pub fn get(&self) -> &V {
        match &self.0 {
            Occupied::Sorted(entries, index) => &entries[*index].1,
            Occupied::Tree(entry) => entry.get(),
        }
    }

    /// Returns the value, for changing it.
    pub fn get_mut(&mut self) -> &mut V {
        match &mut self.0 {
            Occupied::Sorted(entries, index) => &mut entries[*index].1,
            Occupied::Tree(entry) => entry.get_mut(),
        }
    }

    /// Returns the value, borrowed for as long as the map is.
    pub fn into_mut(self) -> &'a mut V {
        match self.0 {
            Occupied::Sorted(entries, index) => &mut entries[index].1,
            Occupied::Tree(entry) => entry.into_mut(),
        }
    }

    /// Replaces the value, and returns the old one.
    pub fn insert(&mut self, value: impl Into<V>) -> V {
        mem::replace(self.get_mut(), value.into())
    }

    /// Removes the entry, and returns its value.
    pub fn remove(self) -> V {
        self.remove_entry().1
    }

    /// Removes the entry, and returns its key and value.
    pub fn remove_entry(self) -> (Str, V) {
        match self.0 {
            Occupied::Sorted(entries, index) => entries.remove(index),
            Occupied::Tree(entry) => {
                let (key, value) = entry.remove_entry();
                (key.0, value)
            }
        }
    }
}

impl<V> fmt::Debug for VacantEntry<'_, V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("VacantEntry").field(self.key()).finish()
    }
}

impl<V: fmt::Debug> fmt::Debug for OccupiedEntry<'_, V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("OccupiedEntry").field("key", self.key()).field("value", self.get()).finish()
    }
}
