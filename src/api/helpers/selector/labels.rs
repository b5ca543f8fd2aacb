//! What a selector is matched against.

use crate::{Map, Str};

/// A map of labels, or the view of one.
pub trait Labels {
    #[doc(hidden)]
    fn label(&self, key: &Str) -> Option<&[u8]>;
}

impl Labels for Map<Str> {
    #[inline]
    fn label(&self, key: &Str) -> Option<&[u8]> {
        self.get(key).map(Str::wire_bytes)
    }
}

#[cfg(feature = "view")]
impl Labels for crate::View<Map<Str>> {
    #[inline]
    fn label(&self, key: &Str) -> Option<&[u8]> {
        self.get(key).map(|label| label.wire_bytes())
    }
}

impl<L: Labels + ?Sized> Labels for &L {
    #[inline]
    fn label(&self, key: &Str) -> Option<&[u8]> {
        L::label(self, key)
    }
}
