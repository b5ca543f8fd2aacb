//! Fields that Kubernetes removed before any struct had them.
//!
//! Each has a row in its message's table, so every format treats it as any other field. Its value
//! lives behind the message's [`UnknownFields`], where it costs nothing until it is set. Generated
//! code calls the functions here with the field's type and number.

use super::protobuf::Wire;
use crate::UnknownFields;
use crate::context::Context;
use crate::error::Result;
use crate::reflect::removed::{Held, ROOM};
use crate::reflect::{Mut, Ref, Value};
use crate::syntax::protobuf::sink::Sink;
use crate::syntax::protobuf::wire::Field;

#[inline]
pub(crate) fn is_set<T: Held>(holder: &UnknownFields, number: u32) -> bool {
    holder.removed().is_some_and(|removed| removed.get::<T>(number).is_some())
}

pub(crate) fn view<T: Held + Value>(holder: &UnknownFields, number: u32) -> Ref<'_> {
    holder.removed().and_then(|removed| removed.get(number)).map_or(Ref::Absent, T::view)
}

pub(crate) fn view_mut<T: Held + Value>(holder: &mut UnknownFields, number: u32) -> Mut<'_> {
    holder.removed_mut().slot::<T>(number).view_mut()
}

/// An older server writes a field that is not set, and then nothing is stored.
#[inline(never)]
pub(crate) fn merge<T: Held + Wire>(
    holder: &mut UnknownFields,
    field: Field<'_>,
    cx: &mut Context,
) -> Result<()> {
    if is_set::<T>(holder, field.number) {
        return holder.removed_mut().slot::<T>(field.number).merge(field, cx);
    }
    let mut value = T::default();
    value.merge(field, cx)?;
    if value.is_given() {
        cx.charge(ROOM)?;
        *holder.removed_mut().slot(field.number) = value;
    }
    Ok(())
}

#[inline]
pub(crate) fn put<T: Held + Wire, S: Sink>(holder: &UnknownFields, number: u32, out: S) -> S {
    match holder.removed().and_then(|removed| removed.get::<T>(number)) {
        Some(value) => value.put(number, out),
        None => out,
    }
}
