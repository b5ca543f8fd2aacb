//! Where the fields of a message come from. Generated code offers each of them to a [`Source`].
//!
//! Go writes fields by rising number, so [`InOrder`] takes nearly all of them in one pass, with no
//! dispatch. It refuses nothing: whatever it leaves, [`OneField`] takes.

use super::{Fields, Wire};
use crate::context::Context;
use crate::error::{Error, Result};
use crate::syntax::protobuf::wire::{self, Field};

/// Fills the fields that it is offered, if it has something for them.
pub trait Source {
    /// `mark` is its bit among the [given](crate::reflect::given) fields, or zero.
    fn field<T: Wire>(&mut self, number: u32, mark: u64, target: &mut T);

    /// The items of a list kind.
    #[inline(always)]
    fn items<T: Fields>(&mut self, number: u32, mark: u64, target: &mut Vec<T>) {
        self.field(number, mark, target);
    }

    /// A field that must not be touched unless the input has it.
    fn field_by(&mut self, number: u32, merge: impl FnOnce(Field<'_>, &mut Context) -> Result<()>);
}

/// An error, and the input from the field that gave it.
pub(super) type Failure<'a> = Option<(Error, &'a [u8])>;

/// Takes fields from the start of `input`, while they come in the order of the offers.
pub(super) struct InOrder<'a, 'c> {
    pub(super) input: &'a [u8],
    pub(super) cx: &'c mut Context,
    pub(super) given: u64,
    /// Borrowed, so that the rest can stay in registers.
    pub(super) failure: &'c mut Failure<'a>,
}

impl Source for InOrder<'_, '_> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn field<T: Wire>(&mut self, number: u32, mark: u64, target: &mut T) {
        if wire::after_key(number, T::WIRE_TYPE, self.input).is_some() {
            self.input = match target.merge_leading(number, self.input, self.cx) {
                Ok(rest) => {
                    if target.was_filled() {
                        self.given |= mark;
                    }
                    rest
                }
                Err(error) => {
                    fail(self.failure, error, self.input);
                    &[]
                }
            };
        }
    }

    #[cfg(feature = "threads")]
    #[inline]
    fn items<T: Fields>(&mut self, number: u32, mark: u64, target: &mut Vec<T>) {
        match super::threads::merge_leading(target, number, self.input, self.cx) {
            Some(rest) => (self.input, self.given) = (rest, self.given | mark),
            None => self.field(number, mark, target),
        }
    }

    #[inline(always)]
    fn field_by(&mut self, _: u32, _: impl FnOnce(Field<'_>, &mut Context) -> Result<()>) {}
}

#[cold]
#[inline(never)]
fn fail<'a>(failure: &mut Failure<'a>, error: Error, input: &'a [u8]) {
    *failure = Some((error, input));
}

/// One field, of any spelling and wire type.
pub(super) struct OneField<'a, 'c> {
    pub(super) field: Field<'a>,
    pub(super) cx: &'c mut Context,
    pub(super) given: u64,
    /// `None` while no field has had its number.
    pub(super) merged: Option<Result<()>>,
}

impl OneField<'_, '_> {
    #[inline(never)]
    fn merge_into<T: Wire>(&mut self, mark: u64, target: &mut T) {
        self.merged = Some(target.merge(self.field, self.cx));
        self.given = if target.was_filled() { mark } else { 0 };
    }
}

impl Source for OneField<'_, '_> {
    #[inline]
    fn field<T: Wire>(&mut self, number: u32, mark: u64, target: &mut T) {
        if self.field.number == number {
            self.merge_into(mark, target);
        }
    }

    #[inline]
    fn field_by(&mut self, number: u32, merge: impl FnOnce(Field<'_>, &mut Context) -> Result<()>) {
        if self.field.number == number {
            self.merged = Some(merge(self.field, self.cx));
        }
    }
}
