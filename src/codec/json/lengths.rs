//! Guesses how long a list or a map will be, which JSON does not say.
//!
//! Growing one and then shrinking it costs more than reading its items. A field mostly has as many
//! as it had in the object before.

use crate::schema::FieldInfo;

const SLOTS: usize = 128;

/// A wrong guess wastes room for this many items at most, until the list ends.
const LONGEST_GUESS: usize = 32;

/// The last length of each field. Two fields that share a slot merely guess worse.
pub(super) struct Lengths([u8; SLOTS]);

#[derive(Clone, Copy, Default)]
pub(super) struct Slot(usize);

impl Slot {
    #[inline(always)]
    pub(super) fn of(field: &FieldInfo) -> Slot {
        Slot(field.number as usize * 23 + field.json_name.len())
    }
}

impl Lengths {
    pub(super) fn new() -> Lengths {
        Lengths([0; SLOTS])
    }

    pub(super) fn guess(&self, slot: Slot) -> Option<usize> {
        Some(self.0[slot.0 % SLOTS].into()).filter(|&len| len > 0)
    }

    pub(super) fn note(&mut self, slot: Slot, len: usize) {
        self.0[slot.0 % SLOTS] = len.min(LONGEST_GUESS) as u8;
    }
}
