//! Finds a message's fields by number, without copying or allocating.

use super::node::is_varint;
use crate::codec::protobuf::locate;
use crate::context::Context;
use crate::error::Result;
use crate::schema::{FieldInfo, Label, MessageInfo};
use crate::syntax::protobuf::wire;
use crate::syntax::protobuf::wire::{Field, LEN};

/// The generator refuses field numbers from here on.
const NUMBERS: usize = u64::BITS as usize;

/// The payloads of merged messages after their first. It stays empty for what Go writes.
pub(super) type Spill<'de> = [&'de [u8]];

/// The bytes of a message. One that is given more than once is merged, and so has several parts.
#[derive(Clone, Copy)]
pub(super) struct Parts<'de> {
    pub(super) first: &'de [u8],
    /// The start and end of the others in the [`Spill`].
    pub(super) later: (u32, u32),
}

impl<'de> Parts<'de> {
    #[inline]
    pub(super) fn one(first: &'de [u8]) -> Parts<'de> {
        Parts { first, later: (0, 0) }
    }

    #[inline]
    fn advance(&mut self, spill: &Spill<'de>) -> Option<()> {
        let (next, end) = self.later;
        (next < end).then(|| *self = Parts { first: spill[next as usize], later: (next + 1, end) })
    }
}

/// Where the fields of a message are. Each mask has a bit for each field number.
pub(super) struct Index<'de> {
    pub(super) parts: Parts<'de>,
    /// Where in the first part to start looking for each number. Zero is always right.
    starts: [u16; NUMBERS],
    present: u64,
    repeated: u64,
    /// Length-delimited and without content, as Go writes a string that is not set.
    blank: u64,
    /// One part with its numbers in order, so that the fields of a number are side by side.
    is_regular: bool,
}

impl<'de> Index<'de> {
    #[inline]
    pub(super) fn new(parts: Parts<'de>) -> Index<'de> {
        Index { parts, starts: [0; NUMBERS], present: 0, repeated: 0, blank: 0, is_regular: true }
    }

    /// Fills the index. After this, splitting the message into fields cannot fail.
    pub(super) fn scan(
        &mut self,
        table: &MessageInfo,
        spill: &Spill<'de>,
        cx: &mut Context,
    ) -> Result<()> {
        let mut parts = self.parts;
        self.scan_part(parts.first, table, cx)?;
        while parts.advance(spill).is_some() {
            self.scan_part(parts.first, table, cx)?;
            (self.starts, self.is_regular) = ([0; NUMBERS], false);
        }
        Ok(())
    }

    #[inline(always)]
    fn scan_part(&mut self, part: &[u8], table: &MessageInfo, cx: &mut Context) -> Result<()> {
        let (mut present, mut repeated, mut blank) = (self.present, self.repeated, self.blank);
        let (mut input, mut previous) = (part, 0);
        while !input.is_empty() {
            let (field, rest) = match wire::next_field(input) {
                Ok(next) => next,
                Err(error) => return Err(locate(error, table, input, cx)),
            };
            if ends_inside_packed_number(field, table) {
                return Err(locate(wire::packed_overrun(), table, input, cx));
            }
            let number = field.number as usize;
            if number < previous {
                self.is_regular = false;
            }
            if (1..NUMBERS).contains(&number) {
                let bit = 1 << number;
                if present & bit == 0 {
                    present |= bit;
                    self.starts[number] = (part.len() - input.len()).try_into().unwrap_or(0);
                    blank |= u64::from(field.wire_type == LEN && field.value == 0) << number;
                } else {
                    repeated |= bit;
                }
            } else {
                wire::check_number(field).map_err(|error| error.at(cx.offset_of(input)))?;
            }
            (input, previous) = (rest, number);
        }
        (self.present, self.repeated, self.blank) = (present, repeated, blank);
        Ok(())
    }

    #[inline(always)]
    pub(super) fn has(&self, number: u32) -> bool {
        self.present >> number & 1 != 0
    }

    /// Whether a field that is present is without content. `None` if it is there more than once.
    #[inline(always)]
    pub(super) fn is_blank(&self, number: u32) -> Option<bool> {
        (self.repeated >> number & 1 == 0).then_some(self.blank >> number & 1 != 0)
    }

    #[inline(always)]
    pub(super) fn cursor(&self, number: u32) -> Cursor<'de> {
        let start = self.starts[number as usize % NUMBERS];
        let first = self.parts.first.get(start.into()..).unwrap_or_default();
        let extent = match () {
            () if !self.has(number) => Extent::Nothing,
            () if self.repeated >> number & 1 == 0 => Extent::One,
            () if self.is_regular => Extent::Run,
            () => Extent::Anywhere,
        };
        Cursor { rest: Parts { first, ..self.parts }, number, extent }
    }
}

/// The fields that together give one value.
pub(super) trait Occurrences<'de> {
    fn next(&mut self, spill: &Spill<'de>) -> Option<Field<'de>>;
}

impl<'de> Occurrences<'de> for Option<Field<'de>> {
    #[inline(always)]
    fn next(&mut self, _: &Spill<'de>) -> Option<Field<'de>> {
        self.take()
    }
}

/// Goes through the fields of one number in an indexed message.
#[derive(Clone, Copy)]
pub(super) struct Cursor<'de> {
    rest: Parts<'de>,
    number: u32,
    extent: Extent,
}

/// How many fields a cursor has yet to find.
#[derive(Clone, Copy, PartialEq)]
enum Extent {
    Nothing,
    One,
    /// Some, before any higher number.
    Run,
    Anywhere,
}

impl<'de> Cursor<'de> {
    /// Whether the message does not have the field. It is only right before the first step.
    #[inline]
    pub(super) fn is_absent(&self) -> bool {
        self.extent == Extent::Nothing
    }

    /// The input from the next field on, or from somewhere before it in its message.
    #[inline]
    pub(super) fn place(&self) -> &'de [u8] {
        self.rest.first
    }
}

impl<'de> Occurrences<'de> for Cursor<'de> {
    #[inline(always)]
    fn next(&mut self, spill: &Spill<'de>) -> Option<Field<'de>> {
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

/// Go reads on into the next field there, which would move every field after it.
#[inline(always)]
fn ends_inside_packed_number(field: Field<'_>, table: &MessageInfo) -> bool {
    let is_packed = |info: &FieldInfo| info.label == Label::Repeated && is_varint(info.type_);
    field.wire_type == LEN
        && matches!(field.payload(), Ok([.., 0x80..=0xff]))
        && table.field_by_number(field.number).is_some_and(is_packed)
}
