//! Room to read a map in, where its length is not known and its values are large.
//!
//! The schemas in a CRD are such maps. Growing and shrinking each in place would copy its values
//! several times, and leave holes in the heap that slow every later allocation.

use std::any::Any;
use std::mem;

use super::{Map, Store};
use crate::{Result, Str};

const LARGE_VALUE: usize = 256;
/// A longer map keeps the room that it was read in.
const MOST_ENTRIES: usize = 64;

/// The empty lists of entries that earlier maps have left, one for each level of nesting.
#[derive(Default)]
pub struct Rooms(Option<Box<dyn Any>>);

type Spare<V> = Vec<Vec<(Str, V)>>;

impl<V: 'static> Map<V> {
    pub(crate) const NEEDS_ROOM: bool = size_of::<V>() >= LARGE_VALUE;

    /// Lets an empty map grow in the room of an earlier one.
    pub(crate) fn enter_room(&mut self, rooms: &mut Rooms) {
        let spare = rooms.0.as_mut().and_then(|it| it.downcast_mut::<Spare<V>>());
        if let Some(entries) = spare.and_then(Vec::pop) {
            self.store = Store::Sorted(entries);
        }
    }

    /// Moves the entries to an allocation of their size, if `charge` allows those bytes.
    pub(crate) fn leave_room(
        &mut self,
        rooms: &mut Rooms,
        charge: impl FnOnce(usize) -> Result<()>,
    ) -> Result<()> {
        let spare = rooms.0.get_or_insert_with(|| Box::new(Spare::<V>::new()));
        if let (Store::Sorted(entries), Some(spare)) =
            (&mut self.store, spare.downcast_mut::<Spare<V>>())
            && (1..=MOST_ENTRIES).contains(&entries.len())
        {
            charge(size_of_val(entries.as_slice()))?;
            let mut exact = Vec::with_capacity(entries.len());
            exact.append(entries);
            spare.push(mem::replace(entries, exact));
        }
        Ok(())
    }
}
