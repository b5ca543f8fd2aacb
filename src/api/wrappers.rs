//! Lets a message that only wraps a value be used as that value.

/// Lets a message that stands for a JSON array be used as its `Vec`.
macro_rules! slice {
    ($type:ty) => {
        impl ::std::ops::Deref for $type {
            type Target = Vec<$crate::Str>;

            #[inline]
            fn deref(&self) -> &Self::Target {
                &self.items
            }
        }

        impl ::std::ops::DerefMut for $type {
            #[inline]
            fn deref_mut(&mut self) -> &mut Self::Target {
                &mut self.items
            }
        }

        impl<S: Into<$crate::Str>> FromIterator<S> for $type {
            fn from_iter<I: IntoIterator<Item = S>>(items: I) -> Self {
                Self { items: items.into_iter().map(S::into).collect(), ..Self::default() }
            }
        }

        impl<S: Into<$crate::Str>> From<Vec<S>> for $type {
            fn from(items: Vec<S>) -> Self {
                items.into_iter().collect()
            }
        }

        impl<S: Into<$crate::Str>, const N: usize> From<[S; N]> for $type {
            fn from(items: [S; N]) -> Self {
                items.into_iter().collect()
            }
        }

        impl<'a> IntoIterator for &'a $type {
            type Item = &'a $crate::Str;
            type IntoIter = ::std::slice::Iter<'a, $crate::Str>;

            fn into_iter(self) -> Self::IntoIter {
                self.items.iter()
            }
        }
    };
}
pub(crate) use slice;

/// Lets a message that stands for any JSON be used as its `RawJson`.
macro_rules! raw_holder {
    ($type:ty) => {
        $crate::reflect::unboxed!($type);

        impl ::std::ops::Deref for $type {
            type Target = $crate::RawJson;

            #[inline]
            fn deref(&self) -> &$crate::RawJson {
                &self.raw
            }
        }

        impl From<$crate::RawJson> for $type {
            #[inline]
            fn from(raw: $crate::RawJson) -> Self {
                Self { raw, ..Self::default() }
            }
        }
    };
}
pub(crate) use raw_holder;
