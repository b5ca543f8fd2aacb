//! serde's traits for every type, with the shape of Kubernetes' JSON and only the
//! [stated](crate::reflect::given) fields.
//!
//! A format that is not human-readable may not describe itself either. There, every value is
//! wrapped in an `Option`, bytes are bytes, and a value whose type the schema leaves open is a
//! string of JSON. So is an unknown field, and therefore every field that was unknown to some
//! version of this crate: what that version stored has nothing to tell the two apart.

pub(crate) mod complete;
pub(crate) mod de;
mod flatten;
pub(crate) mod foreign_json;
pub(crate) mod json_text;
pub(crate) mod loss;
#[cfg(feature = "ownership")]
pub(crate) mod probe;
mod raw_json;
pub(crate) mod ser;

use crate::{Duration, IntOrString, MicroTime, Quantity, RawJson, Time};

macro_rules! impl_serde {
    ($(<$T:ident: $bound:path>)? for $type:ty) => {
        impl$(<$T: $bound>)? ::serde::Serialize for $type {
            fn serialize<S: ::serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                $crate::codec::serde::ser::serialize(self, serializer)
            }
        }

        impl<'de $(, $T: $bound)?> ::serde::Deserialize<'de> for $type {
            fn deserialize<D: ::serde::Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
                $crate::codec::serde::de::deserialize(input)
            }
        }
    };
}
pub(crate) use impl_serde;

impl_serde!(for Duration);
impl_serde!(for IntOrString);
impl_serde!(for MicroTime);
impl_serde!(for Quantity);
impl_serde!(for RawJson);
impl_serde!(for Time);

/// The name of a type, without its module and its parameters.
pub(crate) fn short_name<T: ?Sized>() -> &'static str {
    let name = std::any::type_name::<T>();
    let name = name.split_once('<').map_or(name, |(name, _)| name);
    name.rsplit_once("::").map_or(name, |(_, name)| name)
}
