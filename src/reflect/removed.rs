//! Holds the fields that Kubernetes removed before any struct had them.

use std::any::Any;
use std::panic::{RefUnwindSafe, UnwindSafe};

use super::{Value, is_not_default};

/// About the memory that a message's first removed field takes.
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

/// The removed fields of one message, by number. One with its zero value counts as absent.
#[derive(Default)]
pub(crate) struct RemovedFields(Vec<(u32, Box<dyn Held>)>);

impl RemovedFields {
    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.given().next().is_none()
    }

    fn given(&self) -> impl Iterator<Item = (u32, &dyn Held)> {
        self.0.iter().map(|(number, value)| (*number, &**value)).filter(|(_, held)| held.is_given())
    }

    /// The type counts too, since a program can move `unknown_fields` to another message.
    #[cold]
    pub(crate) fn get<T: Held>(&self, number: u32) -> Option<&T> {
        let mut numbered = self.given().filter(|(other, _)| *other == number);
        numbered.find_map(|(_, held)| (held as &dyn Any).downcast_ref())
    }

    #[cold]
    pub(crate) fn slot<T: Held + Default>(&mut self, number: u32) -> &mut T {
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

impl Clone for RemovedFields {
    #[inline]
    fn clone(&self) -> RemovedFields {
        RemovedFields(self.given().map(|(number, held)| (number, held.clone_boxed())).collect())
    }
}

impl PartialEq for RemovedFields {
    #[inline]
    fn eq(&self, other: &RemovedFields) -> bool {
        let is_in_other = |(number, ours): (u32, &dyn Held)| {
            other.given().any(|theirs| theirs.0 == number && ours.equals(theirs.1))
        };
        self.given().count() == other.given().count() && self.given().all(is_in_other)
    }
}

impl Eq for RemovedFields {}
