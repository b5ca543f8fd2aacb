//! The iterators of a map.

use std::collections::btree_map;
use std::iter::FusedIterator;
use std::{fmt, slice, vec};

use super::{Layout, Map, Store, TreeKey};
use crate::Str;

type Shared<'a, V> = Layout<slice::Iter<'a, (Str, V)>, btree_map::Iter<'a, TreeKey, V>>;
type Mutable<'a, V> = Layout<slice::IterMut<'a, (Str, V)>, btree_map::IterMut<'a, TreeKey, V>>;
type Owned<V> = Layout<vec::IntoIter<(Str, V)>, btree_map::IntoIter<TreeKey, V>>;

/// Defines an iterator. The two closures turn an entry of each kind of store into an item.
macro_rules! iterator {
    (
        $(#[$doc:meta])*
        $name:ident<$($a:lifetime,)? V>($source:ty) from $store:ty, by $access:ident, $start:ident;
        $item:ty, $from_sorted:expr, $from_tree:expr
    ) => {
        $(#[$doc])*
        #[must_use = "iterators are lazy and do nothing unless consumed"]
        pub struct $name<$($a,)? V>($source);

        impl<$($a,)? V> $name<$($a,)? V> {
            #[inline]
            pub(super) fn new(store: $store) -> Self {
                Self(match store.$access() {
                    Layout::Sorted(entries) => Layout::Sorted(entries.$start()),
                    Layout::Tree(tree) => Layout::Tree(tree.$start()),
                })
            }
        }

        impl<$($a,)? V> Iterator for $name<$($a,)? V> {
            type Item = $item;

            #[inline]
            fn next(&mut self) -> Option<$item> {
                match &mut self.0 {
                    Layout::Sorted(entries) => entries.next().map($from_sorted),
                    Layout::Tree(entries) => entries.next().map($from_tree),
                }
            }

            #[inline]
            fn size_hint(&self) -> (usize, Option<usize>) {
                match &self.0 {
                    Layout::Sorted(entries) => entries.size_hint(),
                    Layout::Tree(entries) => entries.size_hint(),
                }
            }
        }

        impl<$($a,)? V> DoubleEndedIterator for $name<$($a,)? V> {
            #[inline]
            fn next_back(&mut self) -> Option<$item> {
                match &mut self.0 {
                    Layout::Sorted(entries) => entries.next_back().map($from_sorted),
                    Layout::Tree(entries) => entries.next_back().map($from_tree),
                }
            }
        }

        impl<$($a,)? V> ExactSizeIterator for $name<$($a,)? V> {}

        impl<$($a,)? V> FusedIterator for $name<$($a,)? V> {}

        impl<$($a,)? V> fmt::Debug for $name<$($a,)? V> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.debug_struct(stringify!($name)).field("len", &self.len()).finish()
            }
        }
    };
}

iterator! {
    /// The entries of a [`Map`], from [`Map::iter`].
    Iter<'a, V>(Shared<'a, V>) from &'a Store<V>, by view, iter;
    (&'a Str, &'a V), |(key, value)| (key, value), |(key, value)| (&key.0, value)
}

iterator! {
    /// The entries of a [`Map`] with mutable values, from [`Map::iter_mut`].
    IterMut<'a, V>(Mutable<'a, V>) from &'a mut Store<V>, by edit, iter_mut;
    (&'a Str, &'a mut V), |(key, value)| (&*key, value), |(key, value)| (&key.0, value)
}

iterator! {
    /// The owned entries of a [`Map`], from its [`IntoIterator`] implementation.
    IntoIter<V>(Owned<V>) from Store<V>, by into_owned, into_iter;
    (Str, V), |entry| entry, |(key, value)| (key.0, value)
}

iterator! {
    /// The keys of a [`Map`], from [`Map::keys`].
    Keys<'a, V>(Shared<'a, V>) from &'a Store<V>, by view, iter;
    &'a Str, |(key, _)| key, |(key, _)| &key.0
}

iterator! {
    /// The owned keys of a [`Map`], from [`Map::into_keys`].
    IntoKeys<V>(Owned<V>) from Store<V>, by into_owned, into_iter;
    Str, |(key, _)| key, |(key, _)| key.0
}

iterator! {
    /// The values of a [`Map`], from [`Map::values`].
    Values<'a, V>(Shared<'a, V>) from &'a Store<V>, by view, iter;
    &'a V, |(_, value)| value, |(_, value)| value
}

iterator! {
    /// The mutable values of a [`Map`], from [`Map::values_mut`].
    ValuesMut<'a, V>(Mutable<'a, V>) from &'a mut Store<V>, by edit, iter_mut;
    &'a mut V, |(_, value)| value, |(_, value)| value
}

iterator! {
    /// The owned values of a [`Map`], from [`Map::into_values`].
    IntoValues<V>(Owned<V>) from Store<V>, by into_owned, into_iter;
    V, |(_, value)| value, |(_, value)| value
}

// Deriving would ask for `V: Clone`.
macro_rules! clone_shared {
    ($($name:ident),*) => {$(
        impl<V> Clone for $name<'_, V> {
            fn clone(&self) -> Self {
                Self(self.0.clone())
            }
        }
    )*};
}

clone_shared!(Iter, Keys, Values);

impl<V> IntoIterator for Map<V> {
    type Item = (Str, V);
    type IntoIter = IntoIter<V>;

    fn into_iter(self) -> IntoIter<V> {
        IntoIter::new(self.store)
    }
}

impl<'a, V> IntoIterator for &'a Map<V> {
    type Item = (&'a Str, &'a V);
    type IntoIter = Iter<'a, V>;

    #[inline]
    fn into_iter(self) -> Iter<'a, V> {
        self.iter()
    }
}

impl<'a, V> IntoIterator for &'a mut Map<V> {
    type Item = (&'a Str, &'a mut V);
    type IntoIter = IterMut<'a, V>;

    fn into_iter(self) -> IterMut<'a, V> {
        self.iter_mut()
    }
}
