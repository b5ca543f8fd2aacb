//! What a map is searched with.

use std::borrow::{Borrow, Cow};

use crate::Str;

/// Text that a [`Map`](super::Map) can be searched with: `str`, [`String`], [`Str`] and the like.
///
/// Unlike `Borrow<str>`, this tells apart keys that differ only in bytes that are not UTF-8.
/// It cannot be implemented outside this crate.
pub trait MapKey: sealed::KeyBytes {}

impl<K: sealed::KeyBytes + ?Sized> MapKey for K {}

mod sealed {
    pub trait KeyBytes {
        #[doc(hidden)]
        fn key_bytes(&self) -> &[u8];
    }
}

impl sealed::KeyBytes for Str {
    #[inline]
    fn key_bytes(&self) -> &[u8] {
        self.wire_bytes()
    }
}

impl<K: sealed::KeyBytes + ?Sized> sealed::KeyBytes for &K {
    fn key_bytes(&self) -> &[u8] {
        (**self).key_bytes()
    }
}

macro_rules! utf8_keys {
    ($($text:ty),*) => {$(
        impl sealed::KeyBytes for $text {
            #[inline]
            fn key_bytes(&self) -> &[u8] {
                self.as_bytes()
            }
        }
    )*};
}

utf8_keys!(str, String, Box<str>, Cow<'_, str>);

/// A key that a `BTreeMap` can find by its bytes.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct TreeKey(pub(super) Str);

impl Borrow<[u8]> for TreeKey {
    fn borrow(&self) -> &[u8] {
        self.0.wire_bytes()
    }
}
