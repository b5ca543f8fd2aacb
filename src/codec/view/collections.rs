//! Views of lists and maps.

use std::fmt;
use std::iter::{FusedIterator, from_fn};
use std::marker::PhantomData;

use super::{View, Viewable, cursor, decode, payload, plain};
use crate::map::MapKey;
use crate::syntax::protobuf::cursor::{Cursor, Occurrences};
use crate::syntax::protobuf::wire;
use crate::{Map, Str};

#[inline]
pub(crate) fn list<T>(message: &[u8], number: u32) -> &View<Vec<T>> {
    View::unchecked(from_first(message, number))
}

#[inline]
pub(crate) fn map<V>(message: &[u8], number: u32) -> &View<Map<V>> {
    View::unchecked(from_first(message, number))
}

/// A message from its first field of this number on, or nothing.
#[inline]
fn from_first(mut message: &[u8], number: u32) -> &[u8] {
    while !message.is_empty()
        && let Ok((field, rest)) = wire::next_field(message)
        && field.number <= number
    {
        if field.number == number {
            return message;
        }
        message = rest;
    }
    &[]
}

/// The fields that have the number of the first.
#[inline]
fn run(bytes: &[u8]) -> Cursor<'_> {
    let key = if bytes.is_empty() { 0 } else { wire::varint(bytes).map_or(0, |(key, _)| key) };
    cursor(bytes, wire::number_of(key) as u32)
}

/// What lists and maps have alike.
macro_rules! collection {
    ($collection:ident, $iterator:ident, $item:ty, $read:expr) => {
        impl<T: Viewable> View<$collection<T>> {
            /// Iterates in the order of the owned collection.
            #[inline]
            pub fn iter(&self) -> $iterator<'_, T> {
                $iterator(run(&self.bytes), PhantomData)
            }

            /// Counts what it holds, in linear time.
            pub fn len(&self) -> usize {
                let mut fields = run(&self.bytes);
                from_fn(|| fields.next(&[])).count()
            }

            /// Whether it holds nothing.
            #[inline]
            pub fn is_empty(&self) -> bool {
                self.bytes.is_empty()
            }

            /// Makes the collection that a decode would have made.
            pub fn to_owned(&self) -> $collection<T> {
                let mut fields = run(&self.bytes);
                decode(&self.bytes, from_fn(|| fields.next(&[])))
            }
        }

        impl<T: Viewable> fmt::Debug for View<$collection<T>> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.to_owned().fmt(f)
            }
        }

        impl<'a, T: Viewable> IntoIterator for &'a View<$collection<T>> {
            type Item = $item;
            type IntoIter = $iterator<'a, T>;

            #[inline]
            fn into_iter(self) -> $iterator<'a, T> {
                self.iter()
            }
        }

        impl<'a, T: Viewable> Iterator for $iterator<'a, T> {
            type Item = $item;

            #[inline]
            fn next(&mut self) -> Option<$item> {
                self.0.next(&[]).map($read)
            }
        }

        impl<T: Viewable> FusedIterator for $iterator<'_, T> {}

        impl<T> Clone for $iterator<'_, T> {
            fn clone(&self) -> Self {
                $iterator(self.0, PhantomData)
            }
        }

        impl<T> fmt::Debug for $iterator<'_, T> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.debug_struct(stringify!($iterator)).finish_non_exhaustive()
            }
        }
    };
}

/// The iterator of a list's [`View`].
pub struct Items<'a, T>(Cursor<'a>, PhantomData<fn() -> T>);

/// The iterator of a map's [`View`], by rising key.
pub struct Entries<'a, V>(Cursor<'a>, PhantomData<fn() -> V>);

collection!(Vec, Items, T::Ref<'a>, T::borrow_from);
collection!(Map, Entries, (&'a View<Str>, T::Ref<'a>), |entry| (
    plain::<Str>(payload(entry), 1),
    plain::<T>(payload(entry), 2)
));

impl<T: Viewable> View<Vec<T>> {
    /// The item at `index`, which is found in linear time.
    pub fn get(&self, index: usize) -> Option<T::Ref<'_>> {
        self.iter().nth(index)
    }
}

impl<V: Viewable> View<Map<V>> {
    /// The value of `key`, which is found in linear time.
    pub fn get<K: MapKey + ?Sized>(&self, key: &K) -> Option<V::Ref<'_>> {
        let mut fields = run(&self.bytes);
        let mut entries = from_fn(|| fields.next(&[])).map(payload);
        let entry = entries.find(|entry| plain::<Str>(entry, 1).wire_bytes() == key.key_bytes())?;
        Some(plain::<V>(entry, 2))
    }

    /// Whether it has `key`, which is found in linear time.
    pub fn contains_key<K: MapKey + ?Sized>(&self, key: &K) -> bool {
        self.get(key).is_some()
    }
}
