//! What generated structs and impls refer to.
#![allow(unused_imports, unused_macros, reason = "what is used depends on the enabled groups")]

pub(crate) use bytes::Bytes;

pub(crate) use crate::api::helpers::condition;
pub(crate) use crate::api::kind::has_metadata;
pub(crate) use crate::api::list::listable;
pub(crate) use crate::api::message::message;
pub(crate) use crate::api::wrappers::{raw_holder, slice};
pub(crate) use crate::codec::past;
pub(crate) use crate::codec::protobuf::{Fields, Wire};
pub(crate) use crate::codec::split::{Facet, Faceted, facet};
pub(crate) use crate::context::Context;
pub(crate) use crate::reflect::{Mut, Ref, Reflect, Value, is_not_default};
pub(crate) use crate::syntax::protobuf::sink::Sink;
pub(crate) use crate::syntax::protobuf::wire::Field;
pub(crate) use crate::{Map, RawJson, Result, Str, UnknownFields, api};

pub(crate) type Merged = Option<Result<()>>;

/// A bit for each `true`, lowest first.
#[inline(always)]
pub(crate) fn mask<const N: usize>(bits: [bool; N]) -> u64 {
    let (mut mask, mut index) = (0, 0);
    while index < N {
        mask |= (bits[index] as u64) << index;
        index += 1;
    }
    mask
}

/// The content of an `Option` that stands where Go has a plain value.
macro_rules! or_zero {
    ($option:expr, $type:ty) => {{
        static ZERO: ::std::sync::LazyLock<$type> = ::std::sync::LazyLock::new(<$type>::default);
        $option.as_ref().map_or(&*ZERO, $crate::reflect::Pointer::target)
    }};
}
pub(crate) use or_zero;

#[cold]
pub(crate) fn no_such_field() -> ! {
    unreachable!("field indexes come from the message's own table")
}

macro_rules! equal_by_bits {
    ($type:ty) => {
        impl PartialEq for $type {
            #[inline]
            fn eq(&self, other: &Self) -> bool {
                $crate::reflect::equality::equal(self, other)
            }
        }
    };
}
pub(crate) use equal_by_bits;
