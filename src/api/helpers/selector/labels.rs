//! What a selector is matched against.

use crate::{Map, Str};

/// A map of labels, or the view of one.
pub trait Labels {
    /// Finds the label of each key that it is given. The keys must rise.
    #[doc(hidden)]
    fn finder<'a>(&'a self) -> impl FnMut(&Str) -> Option<&'a [u8]>;
}

impl Labels for Map<Str> {
    #[inline]
    fn finder<'a>(&'a self) -> impl FnMut(&Str) -> Option<&'a [u8]> {
        |key| self.get(key).map(Str::wire_bytes)
    }
}

/// A view has no index, so all the keys share one pass over it.
#[cfg(feature = "view")]
impl Labels for crate::View<Map<Str>> {
    #[inline]
    fn finder<'a>(&'a self) -> impl FnMut(&Str) -> Option<&'a [u8]> {
        let mut rest = self.iter().map(|(key, it)| (key.wire_bytes(), it.wire_bytes())).peekable();
        move |key| {
            while rest.next_if(|(other, _)| *other < key.wire_bytes()).is_some() {}
            rest.peek().filter(|(other, _)| *other == key.wire_bytes()).map(|(_, label)| *label)
        }
    }
}

impl<L: Labels + ?Sized> Labels for &L {
    #[inline]
    fn finder<'a>(&'a self) -> impl FnMut(&Str) -> Option<&'a [u8]> {
        L::finder(self)
    }
}
