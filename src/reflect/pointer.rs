//! The contents of optional fields.

use std::borrow::{Borrow, BorrowMut};

use super::Described;
use crate::context::Context;
use crate::{Duration, IntOrString, MicroTime, Quantity, Result, Str, Time};

/// What an `Option` holds where Go has a pointer: a box for a message, else the value itself.
#[doc(hidden)]
pub trait Pointer: BorrowMut<<Self as Pointer>::Target> + Default + 'static {
    type Target;
    const HEAP_SIZE: usize;

    #[inline]
    fn target(&self) -> &Self::Target {
        Borrow::borrow(self)
    }

    #[inline]
    fn target_mut(&mut self) -> &mut Self::Target {
        BorrowMut::borrow_mut(self)
    }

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
}

macro_rules! unboxed {
    ($($type:ty),*) => {$(
        impl $crate::reflect::Pointer for $type {
            type Target = Self;
            const HEAP_SIZE: usize = 0;
        }
    )*};
}
pub(crate) use unboxed;

unboxed!(bool, i32, i64, f64, Str, Time, MicroTime, Duration, Quantity, IntOrString);
