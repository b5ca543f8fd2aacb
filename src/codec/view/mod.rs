//! Typed access to protobuf that is known to be [regular](is_regular).
//!
//! In regular bytes a field's first occurrence is its value, so an accessor has no rule of merging
//! to follow and no error to give. Other bytes give wrong values, and nothing worse.
//!
//! The `unsafe` rests on one invariant, which only this file can break: **a [`View`] is
//! `repr(transparent)` over its bytes, and no safety depends on what they are.**

mod check;
mod collections;
mod text;
mod values;

use std::fmt;
use std::marker::PhantomData;

use self::check::Level;
pub(crate) use self::check::{Check, is_regular};
pub use self::collections::{Entries, Items};
pub(crate) use self::collections::{list, map};
use super::protobuf::{Fields, Wire};
use crate::Limits;
use crate::context::Context;
use crate::syntax::protobuf::cursor::{Cursor, Extent, Occurrences, Parts};
use crate::syntax::protobuf::wire::Field;

/// The protobuf of a `T`, which is read in place. Like a `str`, it is always behind a reference.
///
/// The view of a message has an accessor for each field of its struct. The [module](crate::view)
/// has an example, and what each type of field gives.
#[repr(transparent)]
pub struct View<T> {
    of: PhantomData<fn() -> T>,
    /// For a list or a map, the rest of its message from its first field on.
    pub(crate) bytes: [u8],
}

impl<T> View<T> {
    /// `bytes` are [regular](is_regular), or were written by this crate.
    #[inline(always)]
    #[allow(unsafe_code)]
    pub(crate) fn unchecked(bytes: &[u8]) -> &View<T> {
        // SAFETY: see the invariant.
        unsafe { &*(std::ptr::from_ref(bytes) as *const View<T>) }
    }
}

impl<T: Viewable> View<T> {
    /// Makes the value that a decode would have made, with its unknown fields.
    pub fn to_owned(&self) -> T {
        decode::<T>(&self.bytes, [Field::delimited(1, self.bytes.len(), &self.bytes)])
    }
}

/// As the owned value, which it makes, and so with the same secrets hidden.
impl<T: Viewable> fmt::Debug for View<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.to_owned().fmt(f)
    }
}

/// Every [`Message`](crate::Message), and every other type that a field, an item of a list or a
/// value of a map can have. It cannot be implemented outside this crate.
pub trait Viewable: Wire + fmt::Debug {
    /// What an accessor gives for it: a `&View<Self>`, a `&[u8]`, or a small value itself.
    type Ref<'a>: Copy;

    /// For the payload of a length-delimited type: see [`Check`].
    #[doc(hidden)]
    fn cost_if_regular(payload: &[u8], level: Level<'_>) -> Option<u64>;

    #[doc(hidden)]
    fn borrow_from(field: Field<'_>) -> Self::Ref<'_>;
}

/// A message, as the generator implements it.
pub trait Checkable: Fields + fmt::Debug {
    /// Asks for every field number, from the lowest on.
    #[doc(hidden)]
    fn check_fields(check: &mut Check<'_>) -> Option<()>;
}

impl<M: Checkable> Viewable for M {
    type Ref<'a> = &'a View<M>;

    #[inline]
    fn cost_if_regular(payload: &[u8], level: Level<'_>) -> Option<u64> {
        Check::run(payload, level.below()?, M::check_fields)
    }

    #[inline]
    fn borrow_from(field: Field<'_>) -> &View<M> {
        View::unchecked(payload(field))
    }
}

/// A field of a message, which has its zero value if it is absent.
#[inline]
pub(crate) fn plain<T: Viewable>(message: &[u8], number: u32) -> T::Ref<'_> {
    T::borrow_from(find(message, number).unwrap_or(Field::delimited(number, 0, &[])))
}

#[inline]
pub(crate) fn optional<T: Viewable>(message: &[u8], number: u32) -> Option<T::Ref<'_>> {
    find(message, number).map(T::borrow_from)
}

#[inline]
fn find(message: &[u8], number: u32) -> Option<Field<'_>> {
    cursor(message, number).next(&[])
}

#[inline(always)]
fn cursor(message: &[u8], number: u32) -> Cursor<'_> {
    Cursor { rest: Parts::one(message), number, extent: Extent::Run }
}

#[inline(always)]
fn payload(field: Field<'_>) -> &[u8] {
    field.tail.get(..field.value as usize).unwrap_or_default()
}

/// The check has held `bytes` to the limits, and has found no error in them.
fn decode<'a, T: Wire>(bytes: &[u8], fields: impl IntoIterator<Item = Field<'a>>) -> T {
    let (mut value, mut cx) = (T::default(), Context::default());
    cx.limits = Limits::new().with_input_size(usize::MAX).with_memory(usize::MAX);
    cx.limits = cx.limits.with_depth(usize::MAX);
    let _cannot_fail = cx
        .begin(bytes)
        .and_then(|()| fields.into_iter().try_for_each(|field| value.merge(field, &mut cx)));
    value
}
