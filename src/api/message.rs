//! The trait of every API struct, and the impls that all of them share.
//!
//! Each shared method is `#[inline]` or generic, so the compiler makes code only for the types
//! that a program uses.

use std::fmt::Debug;
use std::hash::Hash;

use crate::Format;
#[cfg(not(feature = "view"))]
use crate::codec::protobuf::Fields;
#[cfg(feature = "view")]
use crate::codec::view::Checkable as Fields;
use crate::reflect::{self, Mut};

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

/// Ties a struct to its field table, which gives it `Debug` too.
macro_rules! described {
    ($(<$T:ident: $bound:path>)? for $type:ty, $table:expr) => {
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

        impl$(<$T: $bound>)? ::std::fmt::Debug for $type {
            #[inline]
            fn fmt(&self, f: &mut ::std::fmt::Formatter<'_>) -> ::std::fmt::Result {
                $crate::reflect::debug::fmt(self, f)
            }
        }
    };
}
pub(crate) use described;

/// Implements what is the same for every message, given its field table.
macro_rules! message {
    ($(<$T:ident: $bound:path>)? for $type:ty, $package:expr, $name:expr, $table:expr) => {
        impl$(<$T: $bound>)? $crate::Message for $type {}
        $crate::api::message::described!($(<$T: $bound>)? for $type, $table);

        impl$(<$T: $bound>)? Eq for $type {}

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
