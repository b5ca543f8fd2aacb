//! Goes through the fields of one number, without copying or allocating.

use super::wire::{self, Field};

/// The payloads of merged messages after their first. It stays empty for what Go writes.
pub(crate) type Spill<'a> = [&'a [u8]];

/// The bytes of a message. One that is given more than once is merged, and so has several parts.
#[derive(Clone, Copy, Default)]
pub(crate) struct Parts<'a> {
    pub(crate) first: &'a [u8],
    /// The start and end of the others in the [`Spill`].
    pub(crate) later: (u32, u32),
}

impl<'a> Parts<'a> {
    #[inline]
    pub(crate) fn one(first: &'a [u8]) -> Parts<'a> {
        Parts { first, later: (0, 0) }
    }

    #[inline]
    pub(crate) fn advance(&mut self, spill: &Spill<'a>) -> Option<()> {
        let (next, end) = self.later;
        (next < end).then(|| *self = Parts { first: spill[next as usize], later: (next + 1, end) })
    }
}

/// The fields that together give one value.
pub(crate) trait Occurrences<'a> {
    fn next(&mut self, spill: &Spill<'a>) -> Option<Field<'a>>;
}

impl<'a> Occurrences<'a> for Option<Field<'a>> {
    #[inline(always)]
    fn next(&mut self, _: &Spill<'a>) -> Option<Field<'a>> {
        self.take()
    }
}

/// The fields of one number in a message. They end where the message is damaged.
#[derive(Clone, Copy)]
pub(crate) struct Cursor<'a> {
    pub(crate) rest: Parts<'a>,
    pub(crate) number: u32,
    pub(crate) extent: Extent,
}

/// How many fields a cursor has yet to find.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Extent {
    Nothing,
    One,
    /// Some, before any higher number.
    Run,
    Anywhere,
}

impl<'a> Occurrences<'a> for Cursor<'a> {
    #[inline(always)]
    fn next(&mut self, spill: &Spill<'a>) -> Option<Field<'a>> {
        while self.extent != Extent::Nothing {
            while self.rest.first.is_empty() {
                self.rest.advance(spill)?;
            }
            let (field, rest) = wire::next_field(self.rest.first).ok()?;
            self.rest.first = rest;
            let is_ours = field.number == self.number;
            match self.extent {
                Extent::One if is_ours => self.extent = Extent::Nothing,
                Extent::Run if field.number > self.number => self.extent = Extent::Nothing,
                _ => {}
            }
            if is_ours {
                return Some(field);
            }
        }
        None
    }
}
