//! Fields that Kubernetes removed before any struct had them.
//!
//! Each has a row in its message's table, so every format treats it as any other field. Its value
//! lives behind the message's [`UnknownFields`], where it costs nothing until it is set. Generated
//! code calls the functions here with the field's type and number.

use std::any::Any;
use std::panic::{RefUnwindSafe, UnwindSafe};

use crate::UnknownFields;
use crate::context::Context;
use crate::error::Result;
use super::protobuf::Wire;
use crate::syntax::protobuf::sink::Sink;
use crate::syntax::protobuf::wire::Field;
use crate::reflect::{Mut, Ref, Value, is_not_default};

/// About the memory that a message's first past field takes.
pub(crate) const ROOM: usize = 256;

/// The value of any field. It has the auto traits of the structs that hold it.
pub(crate) trait Held: Any + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe {
    fn is_given(&self) -> bool;
    fn equals(&self, other: &dyn Held) -> bool;
    fn clone_boxed(&self) -> Box<dyn Held>;
}

impl<T> Held for T
where
    T: Value + Clone + PartialEq + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe,
{
    fn is_given(&self) -> bool {
        is_not_default(self)
    }

    fn equals(&self, other: &dyn Held) -> bool {
        (other as &dyn Any).downcast_ref() == Some(self)
    }

    fn clone_boxed(&self) -> Box<dyn Held> {
        Box::new(self.clone())
    }
}

/// The past fields of one message, by number. One with its zero value counts as absent.
#[derive(Default)]
pub(crate) struct PastFields(Vec<(u32, Box<dyn Held>)>);

impl PastFields {
    pub(crate) fn is_empty(&self) -> bool {
        self.given().next().is_none()
    }

    fn given(&self) -> impl Iterator<Item = (u32, &dyn Held)> {
        self.0.iter().map(|(number, value)| (*number, &**value)).filter(|(_, held)| held.is_given())
    }

    /// The type counts too, since a program can move `unknown_fields` to another message.
    #[cold]
    fn get<T: Held>(&self, number: u32) -> Option<&T> {
        let mut numbered = self.given().filter(|(other, _)| *other == number);
        numbered.find_map(|(_, held)| (held as &dyn Any).downcast_ref())
    }

    #[cold]
    fn slot<T: Held + Default>(&mut self, number: u32) -> &mut T {
        let is_it = |(other, held): &(u32, Box<dyn Held>)| {
            *other == number && (&**held as &dyn Any).is::<T>()
        };
        let at = self.0.iter().position(is_it).unwrap_or_else(|| {
            self.0.reserve_exact(1);
            self.0.push((number, Box::new(T::default())));
            self.0.len() - 1
        });
        (&mut *self.0[at].1 as &mut dyn Any).downcast_mut().expect("it was found by its type")
    }
}

impl Clone for PastFields {
    fn clone(&self) -> PastFields {
        PastFields(self.given().map(|(number, held)| (number, held.clone_boxed())).collect())
    }
}

impl PartialEq for PastFields {
    fn eq(&self, other: &PastFields) -> bool {
        let is_in_other = |(number, ours): (u32, &dyn Held)| {
            other.given().any(|theirs| theirs.0 == number && ours.equals(theirs.1))
        };
        self.given().count() == other.given().count() && self.given().all(is_in_other)
    }
}

impl Eq for PastFields {}

#[inline]
pub(crate) fn is_set<T: Held>(holder: &UnknownFields, number: u32) -> bool {
    holder.past().is_some_and(|past| past.get::<T>(number).is_some())
}

pub(crate) fn view<T: Held + Value>(holder: &UnknownFields, number: u32) -> Ref<'_> {
    holder.past().and_then(|past| past.get(number)).map_or(Ref::Absent, T::view)
}

pub(crate) fn view_mut<T: Held + Value>(holder: &mut UnknownFields, number: u32) -> Mut<'_> {
    holder.past_mut().slot::<T>(number).view_mut()
}

/// An older server writes a field that is not set, and then nothing is stored.
#[inline(never)]
pub(crate) fn merge<T: Held + Wire>(
    holder: &mut UnknownFields,
    field: Field<'_>,
    cx: &mut Context,
) -> Result<()> {
    if is_set::<T>(holder, field.number) {
        return holder.past_mut().slot::<T>(field.number).merge(field, cx);
    }
    let mut value = T::default();
    value.merge(field, cx)?;
    if value.is_given() {
        cx.charge(ROOM)?;
        *holder.past_mut().slot(field.number) = value;
    }
    Ok(())
}

#[inline]
pub(crate) fn put<T: Held + Wire, S: Sink>(holder: &UnknownFields, number: u32, out: S) -> S {
    match holder.past().and_then(|past| past.get::<T>(number)) {
        Some(value) => value.put(number, out),
        None => out,
    }
}
