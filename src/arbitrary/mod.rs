//! Generated objects, for fuzzing and property tests. Needs the feature `arbitrary`.
//!
//! ```
//! # #[cfg(feature = "core")] {
//! use kubewire::api::core::v1::Pod;
//! use kubewire::arbitrary::{assert_round_trip, valid, wild};
//!
//! assert!(valid::<Pod>().seeded(1).validate().is_empty());
//! assert_round_trip(&wild::<Pod>().seeded(1));
//! # }
//! ```
//!
//! | Objects | Are for | From a seed | As a fuzz target's input |
//! |---|---|---|---|
//! | That a server accepts | Webhooks and controllers | [`valid`] | [`Valid<Pod>`] |
//! | That are right only on the wire | Codecs | [`wild`] | `Pod` |
//!
//! Every [message](crate::Message) and value type, [`Object`] and [`Kind`] implement [`Arbitrary`].
//! Such a wild value has at most about 1,000 fields, and reaches the corners: empty, zero, negative,
//! extreme and non-ASCII. It [survives](assert_round_trip) protobuf and JSON.
//!
//! The object that a seed or given bytes make can change in any version of this crate.

mod diff;
mod generator;
mod manifest;
mod round_trip;
mod shrink;
#[cfg(feature = "proptest")]
mod strategy;
mod subject;
mod valid;

use ::arbitrary::Result;
#[doc(no_inline)]
pub use ::arbitrary::{Arbitrary, Unstructured};
pub use diff::{Difference, diff};
pub use generator::{Case, Generator, Valid, valid, wild};
pub use round_trip::assert_round_trip;
pub use subject::Subject;

pub use crate::api::kind::HasRules;
use crate::codec::arbitrary::fill::fill;
use crate::{Kind, Object};

impl Kind {
    /// A [generated](crate::arbitrary) object of this kind. Needs the feature `arbitrary`.
    ///
    /// # Errors
    ///
    /// Passes on an error of `u`.
    pub fn arbitrary_object(&self, u: &mut Unstructured<'_>) -> Result<Object> {
        let mut object = self.default_object();
        if let Some(message) = object.typed_mut() {
            fill(message, u, u64::MAX)?;
        }
        Ok(object)
    }
}

impl<'a> Arbitrary<'a> for Kind {
    #[inline]
    fn arbitrary(u: &mut Unstructured<'a>) -> Result<Kind> {
        u.choose(Kind::all()).copied()
    }
}

/// An object of any enabled kind.
impl<'a> Arbitrary<'a> for Object {
    #[inline]
    fn arbitrary(u: &mut Unstructured<'a>) -> Result<Object> {
        Kind::arbitrary(u)?.arbitrary_object(u)
    }
}
