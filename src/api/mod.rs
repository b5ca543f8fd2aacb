//! The Kubernetes API, by group and version: `api::core::v1::Pod`, `api::batch::v1::Job`.
//!
//! The structs mirror Go's. A field is an `Option` only where Go has a pointer; elsewhere the zero
//! value means "not set". Kubernetes adds fields in every release, so always end a struct literal
//! with `..Default::default()`, and a pattern with `..`.
//!
//! ```
//! # #[cfg(feature = "core")] {
//! use kubewire::api::core::v1::{Container, Pod};
//!
//! let mut pod = Pod::default();
//! pod.metadata.labels.insert("app", "web");
//! pod.spec.containers.push(Container { image: "nginx".into(), ..Default::default() });
//! assert_eq!(pod.spec.containers[0].image, "nginx");
//! # }
//! ```
//!
//! # Releases
//!
//! One schema covers every [`Release`](crate::Release) of Kubernetes since 1.24. Each struct says
//! which releases have it, and so does each field that came later or went earlier than its struct.
//!
//! A *past field* is one that Kubernetes removed before this crate had it, such as
//! `metadata.clusterName`. No struct has it, but every format reads and writes it by name. The
//! kinds that went as early need the feature `removed`.
#![allow(
    unreachable_code,
    unused_variables,
    clippy::diverging_sub_expression,
    clippy::match_single_binding,
    reason = "messages without fields get the same dispatch as the others"
)]
#![allow(clippy::let_and_return, clippy::module_inception, reason = "generated code is uniform")]

include!(concat!(env!("OUT_DIR"), "/api.rs"));

pub(crate) use prelude::no_such_field;

/// What generated structs and impls refer to.
#[allow(unused_imports, unused_macros, reason = "what is used depends on the enabled groups")]
mod prelude {
    pub(crate) use bytes::Bytes;

    pub(crate) use crate::context::Context;
    pub(crate) use crate::api::helpers::condition;
    pub(crate) use crate::api::list::listable;
    pub(crate) use crate::api::message::{message, raw_holder, slice};
    pub(crate) use crate::codec::protobuf::{Fields, Wire};
    pub(crate) use crate::syntax::protobuf::sink::Sink;
    pub(crate) use crate::syntax::protobuf::wire::Field;
    pub(crate) use crate::reflect::{Mut, Ref, Reflect, Value, is_not_default};
    pub(crate) use crate::api::kind::has_metadata;
    pub(crate) use crate::codec::split::{View, Viewed, view};
    pub(crate) use crate::{Map, RawJson, Result, Str, UnknownFields, api, past};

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
            static ZERO: ::std::sync::LazyLock<$type> =
                ::std::sync::LazyLock::new(<$type>::default);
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
}

/// What generated field tables refer to.
mod table_prelude {
    pub(crate) use crate::api;
    pub(crate) use crate::schema::Label::*;
    pub(crate) use crate::schema::*;
}
