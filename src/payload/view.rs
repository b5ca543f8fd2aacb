//! Checks a payload for viewing.

use std::borrow::Cow;
use std::fmt;
use std::marker::PhantomData;
use std::ops::Deref;

use super::envelope::{Envelope, kind_of};
use crate::codec::view::{View, is_regular};
use crate::context::Context;
use crate::syntax::protobuf::sink::Payload;
use crate::{Decoder, Message, Result};

/// A payload that [`protobuf::view`](crate::protobuf::view) has checked. It dereferences to the
/// [`View`] of its object, and the views of its fields borrow from it.
pub struct Checked<'a, T> {
    message: Cow<'a, [u8]>,
    of: PhantomData<fn() -> T>,
}

impl<T: Message> Checked<'_, T> {
    /// Makes the object that a decode would have made.
    pub fn to_owned(&self) -> T {
        // Without this method, a `&Checked` would find `ToOwned` first, and copy the reference.
        View::<T>::to_owned(self)
    }
}

impl<T> Deref for Checked<'_, T> {
    type Target = View<T>;

    #[inline]
    fn deref(&self) -> &View<T> {
        View::unchecked(&self.message)
    }
}

impl<T: Message> fmt::Debug for Checked<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        View::<T>::fmt(self, f)
    }
}

impl Decoder {
    /// As [`protobuf::view`](crate::protobuf::view), within this decoder's limits. Its other
    /// options do not apply: a view always has the object's managedFields.
    ///
    /// # Errors
    ///
    /// Fails just where [`decode_as`](Decoder::decode_as) would.
    pub fn view<'a, T: Message>(&self, input: &'a [u8]) -> Result<Checked<'a, T>> {
        let mut cx = Context::default();
        cx.limits = self.limits();
        cx.begin_unshared(input)?;
        let envelope = Envelope::open(input, &|_| Some(T::table()), &mut cx)?;
        envelope.check(kind_of(T::table())?, &mut cx)?;
        let message = if is_regular::<T>(envelope.message, &cx) {
            Cow::Borrowed(envelope.message)
        } else {
            // Reading split fields and unsorted maps in place would take quadratic time.
            let object: T = Decoder::new().with_limits(self.limits()).decode_protobuf(input)?;
            Cow::Owned(Payload::to_vec(&object))
        };
        Ok(Checked { message, of: PhantomData })
    }
}
