//! The three ways in which a map holds its entries.

use std::collections::BTreeMap;
use std::mem;
use std::sync::Arc;

use super::key::TreeKey;
use crate::Str;

type Entries<V> = Vec<(Str, V)>;
type Tree<V> = BTreeMap<TreeKey, V>;

#[derive(Clone)]
pub(super) enum Store<V> {
    Sorted(Entries<V>),
    /// For large maps that are edited out of order, where shifting would take quadratic time.
    #[allow(clippy::box_collection, reason = "keeps a map as small as a Vec")]
    Tree(Box<Tree<V>>),
    /// Sorted entries that equal maps have in common, until one of them is edited.
    Shared(Arc<Shared<V>>),
}

pub(super) struct Shared<V> {
    entries: Box<[(Str, V)]>,
    /// Kept here so that editing a map does not need `V: Clone`.
    copy: fn(&Shared<V>) -> Entries<V>,
}

/// Sorted entries or a tree, in some form of access.
#[derive(Clone)]
pub(super) enum Layout<S, T> {
    Sorted(S),
    Tree(T),
}

impl<V> Store<V> {
    pub(super) fn shared(entries: Entries<V>) -> Store<V>
    where
        V: Clone,
    {
        let copy = |shared: &Shared<V>| shared.entries.to_vec();
        Store::Shared(Arc::new(Shared { entries: entries.into(), copy }))
    }

    #[inline]
    pub(super) fn view(&self) -> Layout<&[(Str, V)], &Tree<V>> {
        match self {
            Store::Sorted(entries) => Layout::Sorted(entries),
            Store::Tree(tree) => Layout::Tree(tree),
            Store::Shared(shared) => Layout::Sorted(&shared.entries),
        }
    }

    /// Out of line, since most of the maps that are asked are empty and sorted.
    #[cold]
    pub(super) fn is_empty(&self) -> bool {
        match self.view() {
            Layout::Sorted(entries) => entries.is_empty(),
            Layout::Tree(tree) => tree.is_empty(),
        }
    }

    #[inline]
    pub(super) fn edit(&mut self) -> Layout<&mut Entries<V>, &mut Tree<V>> {
        match self {
            Store::Sorted(entries) => Layout::Sorted(entries),
            Store::Tree(tree) => Layout::Tree(tree),
            Store::Shared(shared) => {
                let entries = (shared.copy)(shared);
                self.unshare(entries)
            }
        }
    }

    #[cold]
    fn unshare(&mut self, entries: Entries<V>) -> Layout<&mut Entries<V>, &mut Tree<V>> {
        *self = Store::Sorted(entries);
        self.edit()
    }

    pub(super) fn into_owned(mut self) -> Layout<Entries<V>, Tree<V>> {
        match self.edit() {
            Layout::Sorted(entries) => Layout::Sorted(mem::take(entries)),
            Layout::Tree(tree) => Layout::Tree(mem::take(tree)),
        }
    }
}
