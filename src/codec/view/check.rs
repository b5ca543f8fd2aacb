//! Recognises protobuf that is as Go writes it, and that a decode would accept.
//!
//! The check gives no verdict of its own. Whatever it is unsure of is left to the decoder, so the
//! rules for odd bytes, and the words of every error, stay in one place.
//!
//! Generated code asks for each field of a message in turn. So comparing one key is the whole test
//! of a field's number, its wire type and its place, and anything amiss is left over at the end.

use super::{Checkable, Viewable};
use crate::Str;
use crate::context::Context;
use crate::reflect::removed::ROOM;
use crate::syntax::protobuf::wire::{self, FIXED64, LEN, VARINT};

/// The most that a decode charges for a string, be it bad UTF-8, or for an unknown field: so much
/// for the field, and so much for each of its bytes.
pub(super) const FIELD_COST: u64 = 96;
const BYTE_COST: u64 = 4;

/// Whether a decode of `message` would succeed within what is left of the limits, and the bytes
/// are regular at every depth: numbers in order, a single field once, no packed list, a map's keys
/// in order and each once, and each quantity as Go spells it. Nor do they hold managedFields
/// that `cx` would skip.
///
/// `false` says nothing, since memory is overestimated.
pub(crate) fn is_regular<M: Checkable>(message: &[u8], cx: &Context) -> bool {
    M::cost_if_regular(message, Level { cx, depth_left: cx.depth_left() })
        .is_some_and(|cost| cost + BYTE_COST * message.len() as u64 <= cx.memory_left() as u64)
}

/// Where in a payload the check is.
#[derive(Clone, Copy)]
pub struct Level<'a> {
    cx: &'a Context,
    depth_left: usize,
}

impl Level<'_> {
    #[inline]
    pub(super) fn below(self) -> Option<Self> {
        Some(Level { depth_left: self.depth_left.checked_sub(1)?, ..self })
    }
}

/// A message that is being checked. Each step gives `None` if it is not regular.
pub struct Check<'a> {
    rest: &'a [u8],
    level: Level<'a>,
    /// The most that a decode charges for what has been passed, apart from [`BYTE_COST`].
    cost: u64,
}

impl<'a> Check<'a> {
    /// The cost of a message, if `steps` pass over all of it.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn run(
        rest: &'a [u8],
        level: Level<'a>,
        steps: impl FnOnce(&mut Check<'a>) -> Option<()>,
    ) -> Option<u64> {
        let mut check = Check { rest, level, cost: 0 };
        steps(&mut check)?;
        check.rest.is_empty().then_some(check.cost)
    }

    /// Passes over this key, if it comes next.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn key(&mut self, number: u32, wire_type: u8) -> bool {
        wire::after_key(number, wire_type, self.rest).map(|rest| self.rest = rest).is_some()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn payload(&mut self) -> Option<&'a [u8]> {
        let (len, tail) = wire::try_varint(self.rest)?;
        let (payload, rest) = tail.split_at_checked(len.try_into().ok()?)?;
        self.rest = rest;
        Some(payload)
    }

    /// Passes over a value, for which a decode makes at most `room` bytes of room.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn value<T: Viewable>(&mut self, room: usize) -> Option<()> {
        match T::WIRE_TYPE {
            VARINT => self.rest = wire::try_varint(self.rest)?.1,
            FIXED64 => self.rest = self.rest.get(8..)?,
            _ => self.cost += T::cost_if_regular(self.payload()?, self.level)?,
        }
        self.cost += room as u64;
        Some(())
    }

    /// The payload of a field, which is `absent` if the field is.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn bytes_or(&mut self, number: u32, absent: &'a [u8]) -> Option<&'a [u8]> {
        if self.key(number, LEN) { self.payload() } else { Some(absent) }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn plain<T: Viewable>(&mut self, number: u32) -> Option<()> {
        if self.key(number, T::WIRE_TYPE) { self.value::<T>(0) } else { Some(()) }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn optional<T: Viewable>(&mut self, number: u32) -> Option<()> {
        if self.key(number, T::WIRE_TYPE) { self.value::<T>(size_of::<T>()) } else { Some(()) }
    }

    /// A decode may grow a list by doubling.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn list<T: Viewable>(&mut self, number: u32) -> Option<()> {
        while self.key(number, T::WIRE_TYPE) {
            if T::is_skipped(self.level.cx) {
                return None;
            }
            self.value::<T>(2 * size_of::<T>())?;
        }
        Some(())
    }

    /// A decode may copy a map once, into twice the room.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn map<V: Viewable>(&mut self, number: u32) -> Option<()> {
        let mut previous = None;
        while self.key(number, LEN) {
            self.cost += Check::run(self.payload()?, self.level, |entry| {
                let key = entry.bytes_or(1, &[])?;
                (previous.replace(key) < Some(key)).then_some(())?;
                entry.plain::<V>(2)
            })?;
            self.cost += FIELD_COST + 3 * size_of::<(Str, V)>() as u64;
        }
        Some(())
    }

    /// The next field is a removed one that no struct has.
    #[inline]
    pub(crate) fn hidden(&mut self) -> &mut Self {
        self.cost += ROOM as u64;
        self
    }

    /// Passes over the fields from `first` to `last`, none of which the message knows.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn unknown(&mut self, first: i32, last: i32) -> Option<()> {
        if !self.rest.is_empty() {
            let (passed, count) = unknown_fields(self.rest, first, last);
            self.rest = self.rest.get(passed..)?;
            self.cost += count * FIELD_COST;
        }
        Some(())
    }
}

/// How many bytes and fields at the start of `input` have numbers from `first` to `last`.
#[inline(never)]
fn unknown_fields(input: &[u8], first: i32, last: i32) -> (usize, u64) {
    let (mut rest, mut count) = (input, 0);
    while let Some((key, _)) = wire::try_varint(rest)
        && (first..=last).contains(&wire::number_of(key))
        && let Ok((_, after)) = wire::next_field(rest)
    {
        (rest, count) = (after, count + 1);
    }
    (input.len() - rest.len(), count)
}
