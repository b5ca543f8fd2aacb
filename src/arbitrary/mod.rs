//! Generated objects, for fuzzing and property tests. Needs the feature `arbitrary`.
//!
//! Every [message](crate::Message) and value type, [`Object`] and [`Kind`] implement [`Arbitrary`].
//! A value has at most about 1,000 fields, and reaches the corners: empty, zero, negative, extreme
//! and non-ASCII. It is valid on the wire and [survives](assert_round_trip) protobuf and JSON, but
//! an apiserver's validation would refuse nearly all of them.
//!
//! ```
//! # #[cfg(feature = "core")] {
//! use kubewire::api::core::v1::Pod;
//! use kubewire::arbitrary::{Unstructured, assert_round_trip};
//!
//! let noise: Vec<u8> = (0..=255).rev().collect();
//! let pod: Pod = Unstructured::new(&noise).arbitrary().unwrap();
//! assert_ne!(pod, Pod::default());
//! assert_round_trip(&pod);
//! # }
//! ```
//!
//! The value that given bytes make can change in any release.

mod round_trip;

use ::arbitrary::Result;
#[doc(no_inline)]
pub use ::arbitrary::{Arbitrary, Unstructured};
pub use round_trip::assert_round_trip;

use crate::codec::arbitrary::fill;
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
            fill(message, u)?;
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
