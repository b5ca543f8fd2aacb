//! What generated structs and impls refer to.
#![allow(unused_imports, unused_macros, reason = "what is used depends on the enabled groups")]

pub(crate) use bytes::Bytes;

pub(crate) use crate::api::helpers::condition;
pub(crate) use crate::api::kind::has_metadata;
pub(crate) use crate::api::list::listable;
pub(crate) use crate::api::message::message;
pub(crate) use crate::api::wrappers::{raw_holder, slice};
pub(crate) use crate::codec::protobuf::{Fields, Source, Wire};
pub(crate) use crate::codec::removed;
pub(crate) use crate::reflect::{Mut, Ref, Reflect, Value, is_not_default};
pub(crate) use crate::syntax::protobuf::sink::Sink;
pub(crate) use crate::{Map, RawJson, Str, UnknownFields, api};

#[inline(always)]
pub(crate) fn bit(index: u32, is_set: bool) -> u64 {
    (is_set as u64) << index
}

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
