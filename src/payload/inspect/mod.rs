//! Lists the fields of a payload as they are on the wire, for people to read.

mod entry;
mod layout;

use std::fmt;
use std::iter::FusedIterator;

pub use entry::Entry;

use self::entry::Value;
use self::layout::Layout;
use crate::error::{Error, ErrorKind, Result, limits};
use crate::syntax::protobuf::envelope::strip_magic;
use crate::syntax::protobuf::wire::{self, Field, LEN};
use crate::{Format, Kind, Limits, Place};

/// Lists the fields of an object, or of the frames of a watch, in the order of their bytes.
///
/// Damage is an `Err` in its place among the entries. A message that is cut short is listed as far
/// as it goes, and the listing goes on after a damaged message whose length is sound.
///
/// ```
/// use kubewire::api::meta::v1::Status;
///
/// let body = kubewire::protobuf::to_vec(&Status { code: 404, ..Default::default() });
/// let entries: Vec<_> = kubewire::protobuf::inspect(&body).collect::<Result<_, _>>()?;
/// let code = entries.iter().find(|entry| entry.name() == Some("code")).unwrap();
/// assert_eq!((code.number(), code.value().unwrap().to_string()), (Some(6), "404".into()));
/// # Ok::<(), kubewire::Error>(())
/// ```
///
/// Like reading an [`Object`](crate::Object), this links every enabled kind into the program.
#[inline]
pub fn inspect(input: &[u8]) -> Inspection<'_> {
    Inspection::new(input, Kind::all())
}

/// The iterator of [`inspect`]. It holds only the messages that are open, however long the input.
pub struct Inspection<'a> {
    input: &'a [u8],
    kinds: &'static [Kind],
    open: Vec<Level<'a>>,
    /// What is wrong with the entry that was last returned.
    damage: Option<Error>,
    start: usize,
}

/// A message that is being listed.
struct Level<'a> {
    rest: &'a [u8],
    layout: Layout,
    is_sensitive: bool,
    /// The error for a message that ends before its length says, unless a field in it has one.
    cut: Option<Error>,
}

impl<'a> Inspection<'a> {
    #[inline]
    fn new(input: &'a [u8], kinds: &'static [Kind]) -> Inspection<'a> {
        let layout = match input {
            // The length of a frame, which is at most 16 MiB.
            [0 | 1, ..] => Ok(Layout::Frames),
            _ => Format::detect(input).and_then(|_| strip_magic(input)).map(|_| Layout::Payload),
        };
        let (open, damage) = match layout {
            Ok(layout) => {
                (vec![Level { rest: input, layout, is_sensitive: false, cut: None }], None)
            }
            Err(error) => (Vec::new(), Some(error.at(0))),
        };
        Inspection { input, kinds, open, damage, start: 0 }
    }

    /// Says where in a file the input starts, so that offsets count from the start of that file.
    #[must_use]
    #[inline]
    pub fn starting_at(self, start: Place) -> Inspection<'a> {
        let damage = self.damage.map(|error| error.counted_from(start));
        Inspection { start: start.offset, damage, ..self }
    }

    fn offset_of(&self, part: &[u8]) -> usize {
        self.start + (part.as_ptr().addr() - self.input.as_ptr().addr())
    }

    /// Lists the next field of `level`, and opens it if it has fields of its own.
    #[inline]
    fn step(&mut self, mut level: Level<'a>) -> Result<Entry<'a>> {
        let offset = self.offset_of(level.rest);
        let (field, cut) = level.split().map_err(|error| error.at(offset))?;
        let (name, is_sensitive, value) = level.layout.read(field, self.kinds);
        let number = level.layout.has_numbers().then_some(field.number);
        let (size, depth) = (self.offset_of(level.rest) - offset, self.open.len());
        let (mut is_sensitive, limit) = (is_sensitive || level.is_sensitive, Limits::new().depth());
        let cut = cut.map(|error| error.at(offset));
        level.cut.take_if(|_| cut.is_some());
        self.open.push(level);
        self.damage = match value {
            Ok(Value::Message(..)) if depth >= limit => Some(limits::too_deep(limit).at(offset)),
            Ok(Value::Message(_, layout, rest)) => {
                let is_sensitive = std::mem::take(&mut is_sensitive);
                self.open.push(Level { rest, layout, is_sensitive, cut });
                None
            }
            _ => cut,
        };
        let value = value.unwrap_or_else(|error| {
            self.damage.get_or_insert(error.at(offset));
            is_sensitive = true;
            Value::on_wire(field)
        });
        let is_unknown = name.is_none() && number.is_some();
        Ok(Entry { offset, size, depth, number, name, is_unknown, is_sensitive, value })
    }
}

impl<'a> Level<'a> {
    /// Takes the next field or frame, or as much of it as there is, with the error for the rest.
    #[inline]
    fn split(&mut self) -> Result<(Field<'a>, Option<Error>)> {
        let (number, len, tail) = match self.layout {
            Layout::Payload => (0, self.rest.len() as u64, self.rest),
            Layout::Frames => {
                let Some((len, tail)) = self.rest.split_first_chunk() else {
                    return Err(Error::new(ErrorKind::Truncated, "truncated in a frame's length"));
                };
                (0, u32::from_be_bytes(*len).into(), tail)
            }
            _ => match wire::next_field(self.rest) {
                Ok((field, rest)) => {
                    wire::check_number(field)?;
                    self.rest = rest;
                    return Ok((field, None));
                }
                Err(error) => claimed_field(self.rest).ok_or(error)?,
            },
        };
        let present = len.min(tail.len() as u64) as usize;
        let cut = (len > present as u64).then(|| wire::cut_short(len, present));
        self.rest = &tail[present..];
        Ok((Field::delimited(number, present, tail), cut))
    }
}

/// The number and length of a length-delimited field, and what follows, however little that is.
#[inline]
fn claimed_field(input: &[u8]) -> Option<(u32, u64, &[u8])> {
    let (key, rest) = wire::varint(input).ok().filter(|(key, _)| *key as u8 & 7 == LEN)?;
    let (len, tail) = wire::varint(rest).ok()?;
    Some((u32::try_from(wire::number_of(key)).ok().filter(|&number| number > 0)?, len, tail))
}

impl<'a> Iterator for Inspection<'a> {
    type Item = Result<Entry<'a>>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        loop {
            if let Some(error) = self.damage.take() {
                return Some(Err(error));
            }
            let level = self.open.pop()?;
            if !level.rest.is_empty() {
                return Some(self.step(level));
            }
            self.damage = level.cut;
        }
    }
}

impl FusedIterator for Inspection<'_> {}

impl fmt::Debug for Inspection<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Inspection").field("depth", &self.open.len()).finish_non_exhaustive()
    }
}
