//! Finds a message's fields by number, in one pass.

use super::Reader;
use crate::codec::protobuf::locate;
use crate::context::Context;
use crate::error::Result;
use crate::schema::{FieldInfo, MessageInfo};
use crate::syntax::protobuf::cursor::{Cursor, Extent, Parts};
use crate::syntax::protobuf::wire::{self, LEN};

/// The generator refuses field numbers from here on.
const NUMBERS: usize = u64::BITS as usize;

/// Where the fields of a message are. Each mask has a bit for each field number.
pub(crate) struct Index<'a> {
    pub(crate) table: &'static MessageInfo,
    parts: Parts<'a>,
    /// Where in the first part to start looking for each number. Zero is always right.
    starts: [u16; NUMBERS],
    present: u64,
    pub(super) repeated: u64,
    /// Length-delimited and without content, as Go writes a string that is not set.
    pub(super) blank: u64,
    /// `Run` for one part with its numbers in order.
    repeats: Extent,
}

impl<'a> Index<'a> {
    /// [`Index::scan`] must follow. They are apart so that the index is filled in place.
    #[inline]
    pub(crate) fn new(table: &'static MessageInfo, parts: Parts<'a>) -> Index<'a> {
        let (starts, repeats) = ([0; NUMBERS], Extent::Run);
        Index { table, parts, starts, present: 0, repeated: 0, blank: 0, repeats }
    }

    /// After this, splitting the message into fields cannot fail.
    #[inline]
    pub(crate) fn scan(&mut self, reader: &mut Reader<'a, '_>) -> Result<()> {
        let mut parts = self.parts;
        self.scan_part(parts.first, reader.cx)?;
        while parts.advance(&reader.spill).is_some() {
            self.scan_part(parts.first, reader.cx)?;
            (self.starts, self.repeats) = ([0; NUMBERS], Extent::Anywhere);
        }
        Ok(())
    }

    #[inline(always)]
    fn scan_part(&mut self, part: &[u8], cx: &mut Context) -> Result<()> {
        let (mut present, mut repeated, mut blank) = (self.present, self.repeated, self.blank);
        let (mut input, mut previous) = (part, 0);
        while !input.is_empty() {
            let (field, rest) = match wire::next_field(input) {
                Ok(next) => next,
                Err(error) => return Err(locate(error, self.table, input, cx)),
            };
            // Go reads on into the next field there, which would move every field after it.
            if field.wire_type == LEN
                && matches!(field.payload(), Ok([.., 0x80..=0xff]))
                && self.table.field_by_number(field.number).is_some_and(FieldInfo::is_packable)
            {
                return Err(locate(wire::packed_overrun(), self.table, input, cx));
            }
            let number = field.number as usize;
            if number < previous {
                self.repeats = Extent::Anywhere;
            }
            if !(1..NUMBERS).contains(&number) {
                wire::check_number(field).map_err(|error| error.at(cx.offset_of(input)))?;
            } else if present & 1 << number == 0 {
                present |= 1 << number;
                self.starts[number] = (part.len() - input.len()).try_into().unwrap_or(0);
                blank |= u64::from(field.wire_type == LEN && field.value == 0) << number;
            } else {
                repeated |= 1 << number;
            }
            (input, previous) = (rest, number);
        }
        (self.present, self.repeated, self.blank) = (present, repeated, blank);
        Ok(())
    }

    #[inline(always)]
    pub(crate) fn has(&self, number: u32) -> bool {
        self.present >> number & 1 != 0
    }

    #[inline(always)]
    pub(crate) fn cursor(&self, number: u32) -> Cursor<'a> {
        let start = self.starts[number as usize % NUMBERS];
        let first = self.parts.first.get(start.into()..).unwrap_or_default();
        let if_present = if self.repeated >> number & 1 == 0 { Extent::One } else { self.repeats };
        let extent = if self.has(number) { if_present } else { Extent::Nothing };
        Cursor { rest: Parts { first, ..self.parts }, number, extent }
    }
}
