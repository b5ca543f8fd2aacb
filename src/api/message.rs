//! The trait of every API struct, and the impls that all of them share.
//!
//! Each shared method is `#[inline]` or generic, so the compiler makes code only for the types
//! that a program uses.

use std::fmt::Debug;
use std::hash::Hash;

use crate::context::Context;
use crate::error::Result;
use crate::codec::protobuf::Fields;
use crate::reflect;
use crate::reflect::{Described, Mut};
use crate::{Duration, Format, IntOrString, MicroTime, Quantity, Str, Time};

/// Every struct of the [API](crate::api) but [`Table`](crate::api::meta::v1::Table) and its parts.
/// It cannot be implemented outside this crate.
///
/// ```
/// use kubewire::{Message, api::meta::v1::ListMeta};
///
/// let mut meta: ListMeta = kubewire::json::from_slice(br#"{"continue":"t","shiny":true}"#)?;
/// assert_eq!(meta.unknown_field_paths(), ["shiny"]);
/// assert_eq!(kubewire::json::to_vec(&meta), b"{\"continue\":\"t\",\"shiny\":true}\n");
///
/// meta.discard_unknown_fields();
/// assert_eq!(kubewire::json::to_vec(&meta), b"{\"continue\":\"t\"}\n");
/// # Ok::<(), kubewire::Error>(())
/// ```
pub trait Message:
    Fields
    + Clone
    + Debug
    + Default
    + Eq
    + Hash
    + Send
    + Sync
    + serde::Serialize
    + serde::de::DeserializeOwned
    + prost::Message
    + prost::Name
    + 'static
{
    /// The paths of the [unknown fields](crate::UnknownFields) at any depth. One that came in
    /// protobuf ends in its number, as in `spec.containers[0].99`.
    ///
    /// It stops at 100 paths. A field that is repeated is named once, and a path of over 36 steps
    /// has ` ... ` for its middle.
    fn unknown_field_paths(&self) -> Vec<String> {
        reflect::unknown::paths(self, &|_| true)
    }

    /// The paths of the unknown fields that writing `format` would leave out, up to 100.
    fn fields_lost_in(&self, format: Format) -> Vec<String> {
        reflect::unknown::lost_in(self, format)
    }

    /// Removes the [unknown fields](crate::UnknownFields) at any depth, as Go's decoders do.
    fn discard_unknown_fields(&mut self) {
        reflect::unknown::discard(Mut::Message(self));
    }
}

/// What an `Option` holds where Go has a pointer: a box for a message, else the value itself.
#[doc(hidden)]
pub trait Pointer: Default + 'static {
    type Target;
    const HEAP_SIZE: usize;

    fn target(&self) -> &Self::Target;
    fn target_mut(&mut self) -> &mut Self::Target;

    /// The target, which is made if there is none.
    #[inline]
    fn fill<'a>(slot: &'a mut Option<Self>, cx: &mut Context) -> Result<&'a mut Self::Target> {
        if Self::HEAP_SIZE > 0 && slot.is_none() {
            cx.charge(Self::HEAP_SIZE)?;
        }
        Ok(slot.get_or_insert_default().target_mut())
    }
}

impl<M: Described> Pointer for Box<M> {
    type Target = M;
    const HEAP_SIZE: usize = size_of::<M>();

    #[inline]
    fn target(&self) -> &M {
        self
    }

    #[inline]
    fn target_mut(&mut self) -> &mut M {
        self
    }
}

macro_rules! unboxed {
    ($($type:ty),*) => {$(
        impl $crate::reflect::Pointer for $type {
            type Target = Self;
            const HEAP_SIZE: usize = 0;

            #[inline]
            fn target(&self) -> &Self {
                self
            }

            #[inline]
            fn target_mut(&mut self) -> &mut Self {
                self
            }
        }
    )*};
}
pub(crate) use unboxed;

unboxed!(bool, i32, i64, f64, Str, Time, MicroTime, Duration, Quantity, IntOrString);

/// Implements what is the same for every message, given its field table.
macro_rules! message {
    ($(<$T:ident: $bound:path>)? for $type:ty, $package:expr, $name:expr, $table:expr) => {
        impl$(<$T: $bound>)? $crate::Message for $type {}

        impl$(<$T: $bound>)? $crate::reflect::Described for $type {
            #[inline]
            fn table() -> &'static $crate::schema::MessageInfo {
                $table
            }

            #[inline]
            fn unknown_fields(&self) -> &$crate::UnknownFields {
                &self.unknown_fields
            }

            #[inline]
            fn unknown_fields_mut(&mut self) -> &mut $crate::UnknownFields {
                &mut self.unknown_fields
            }
        }

        impl$(<$T: $bound>)? Eq for $type {}

        impl$(<$T: $bound>)? ::std::fmt::Debug for $type {
            #[inline]
            fn fmt(&self, f: &mut ::std::fmt::Formatter<'_>) -> ::std::fmt::Result {
                $crate::reflect::debug::fmt(self, f)
            }
        }

        impl$(<$T: $bound>)? ::std::hash::Hash for $type {
            fn hash<H: ::std::hash::Hasher>(&self, state: &mut H) {
                $crate::reflect::equality::hash(self, state)
            }
        }

        #[cfg(feature = "arbitrary")]
        $crate::codec::arbitrary::impl_arbitrary!($(<$T: $bound>)? for $type);
        #[cfg(feature = "schemars")]
        $crate::codec::json_schema::impl_json_schema!($(<$T: $bound>)? for $type, $package, $name, $table);
        $crate::codec::serde::impl_serde!($(<$T: $bound>)? for $type);
        $crate::codec::protobuf::prost::impl_prost!($(<$T: $bound>)? for $type, $package, $name);
    };
}
pub(crate) use message;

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
