//! Splits protobuf into fields, accepting exactly what Go's generated code accepts.

use std::fmt;

use crate::error::{Error, ErrorKind, Result};

pub(crate) const VARINT: u8 = 0;
pub(crate) const FIXED64: u8 = 1;
pub(crate) const LEN: u8 = 2;
pub(crate) const START_GROUP: u8 = 3;
pub(crate) const END_GROUP: u8 = 4;
pub(crate) const FIXED32: u8 = 5;

/// One field of a message.
#[derive(Clone, Copy)]
pub struct Field<'a> {
    pub(crate) number: u32,
    pub(crate) wire_type: u8,
    /// The number that the field holds, or the length of its payload.
    pub(crate) value: u64,
    /// The payload, if there is one, and then the rest of the parent message.
    pub(crate) tail: &'a [u8],
}

impl<'a> Field<'a> {
    /// A length-delimited field with the first `len` bytes of `tail`.
    #[inline]
    pub(crate) fn delimited(number: u32, len: usize, tail: &'a [u8]) -> Field<'a> {
        Field { number, wire_type: LEN, value: len as u64, tail }
    }

    #[inline(always)]
    pub(crate) fn expect(self, wire_type: u8) -> Result<u64> {
        if self.wire_type != wire_type {
            return Err(wrong_wire_type(wire_type, self.wire_type));
        }
        Ok(self.value)
    }

    #[inline(always)]
    pub(crate) fn payload(self) -> Result<&'a [u8]> {
        Ok(&self.tail[..self.expect(LEN)? as usize])
    }

    /// Whether no field of this number comes right after this length-delimited one.
    pub(crate) fn ends_run(self) -> bool {
        let next = try_varint(&self.tail[self.value as usize..]);
        next.is_none_or(|(key, _)| number_of(key) as u32 != self.number)
    }

    /// How many fields in a row have this number and wire type, counting this one.
    #[inline]
    pub(crate) fn run_length(self) -> usize {
        self.run().0
    }

    /// [`Field::run_length`], and the bytes from this field's payload to the end of the last.
    #[inline]
    pub(crate) fn run(self) -> (usize, &'a [u8]) {
        let payload_len = if self.wire_type == LEN { self.value as usize } else { 0 };
        let key = u64::from(self.number) << 3 | u64::from(self.wire_type);
        let (count, left) = count_fields_with_key(key, &self.tail[payload_len..]);
        (1 + count, &self.tail[..self.tail.len() - left])
    }
}

/// Also gives how many bytes come after them.
fn count_fields_with_key(key: u64, mut input: &[u8]) -> (usize, usize) {
    let (mut count, low) = (0, key as u8 & 0x7f);
    let is_short = key < 0x80 && low & 7 == LEN;
    // The usual fields take no call, which spares this function the saving of registers.
    loop {
        let (len, rest) = match *input {
            [first, ..] if first & 0x7f != low => return (count, input.len()),
            [..0x80, len @ ..0x80, ref rest @ ..] if is_short => (usize::from(len), rest),
            [..0x80, len, high @ ..0x80, ref rest @ ..] if is_short => {
                (usize::from(len & 0x7f) | usize::from(high) << 7, rest)
            }
            [] => return (count, 0),
            _ => return count_any_fields(key, input, count),
        };
        let Some(rest) = rest.get(len..) else { return (count, input.len()) };
        (count, input) = (count + 1, rest);
    }
}

#[inline(never)]
fn count_any_fields(key: u64, mut input: &[u8], mut count: usize) -> (usize, usize) {
    while let Some((found, after_key)) = try_varint(input)
        && found == key
        && let Some((value, after_value)) = try_varint(after_key)
        && let Some(rest) = after_value.get(if key as u8 & 7 == LEN { value as usize } else { 0 }..)
    {
        count += 1;
        input = rest;
    }
    (count, input.len())
}

#[inline(always)]
pub(crate) fn try_varint(input: &[u8]) -> Option<(u64, &[u8])> {
    match *input {
        [first @ ..0x80, ref rest @ ..] => Some((first.into(), rest)),
        [first, second @ ..0x80, ref rest @ ..] => {
            Some((u64::from(first & 0x7f) | u64::from(second) << 7, rest))
        }
        _ => {
            let (value, len) = long_varint(input);
            (len > 0).then(|| (value, &input[len..]))
        }
    }
}

/// The value and its length, which is zero if there is none. Bits past 64 are dropped.
#[inline(never)]
fn long_varint(input: &[u8]) -> (u64, usize) {
    let mut value = 0;
    for (index, &byte) in input.iter().take(10).enumerate() {
        value |= u64::from(byte & 0x7f) << (7 * index);
        if byte < 0x80 {
            return (value, index + 1);
        }
    }
    (0, 0)
}

/// A varint and what follows it.
#[inline(always)]
pub(crate) fn varint(input: &[u8]) -> Result<(u64, &[u8])> {
    try_varint(input).ok_or_else(|| bad_varint(input))
}

/// A length that fits in what follows it, and what follows it.
#[inline(always)]
pub(crate) fn length(input: &[u8]) -> Result<(usize, &[u8])> {
    let (len, tail) = varint(input)?;
    if len > tail.len() as u64 {
        return Err(cut_short(len, tail.len()));
    }
    Ok((len as usize, tail))
}

/// The field number of a key. Go keeps its low 32 bits.
#[inline(always)]
pub(crate) fn number_of(key: u64) -> i32 {
    (key >> 3) as i32
}

/// The first field of `input` and what follows it. The number may still be invalid: no known
/// field has such a number, so [`check_number`] is needed for unknown ones only.
#[inline(always)]
pub(crate) fn next_field(input: &[u8]) -> Result<(Field<'_>, &[u8])> {
    if let Some(found) = small_field(input) {
        return Ok(found);
    }
    // Taken apart, so that the usual case need not share this result's place in memory.
    let (Field { number, wire_type, value, tail }, rest) = any_field(input)?;
    Ok((Field { number, wire_type, value, tail }, rest))
}

/// What follows this key, if it starts `input` as Go spells it and has at most two bytes.
#[inline(always)]
pub(crate) fn after_key(number: u32, wire_type: u8, input: &[u8]) -> Option<&[u8]> {
    let low = (number << 3) as u8 | wire_type;
    match *input {
        [first, ref rest @ ..] if number < 1 << 4 => (first == low).then_some(rest),
        [first, second, ref rest @ ..] if number < 1 << 11 => {
            ([first, second] == [low | 0x80, (number >> 4) as u8]).then_some(rest)
        }
        _ => None,
    }
}

/// [`next_field`], if that is sound, has this [key](after_key), and is a varint or has a length.
#[inline(always)]
pub(crate) fn leading_field(
    number: u32,
    wire_type: u8,
    input: &[u8],
) -> Option<(Field<'_>, &[u8])> {
    let (value, tail) = try_varint(after_key(number, wire_type, input)?)?;
    let rest = match wire_type {
        LEN if value <= tail.len() as u64 => &tail[value as usize..],
        VARINT => tail,
        _ => return None,
    };
    Some((Field { number, wire_type, value, tail }, rest))
}

/// Nearly every field has a key of one or two bytes, and a length or a number of one.
#[inline(always)]
fn small_field(input: &[u8]) -> Option<(Field<'_>, &[u8])> {
    let (&[first, second], tail) = input.split_first_chunk()?;
    // The mask also rules out every wire type but VARINT and LEN.
    let (key, value, tail) = if u16::from_le_bytes([first, second]) & 0x8085 == 0 {
        (u32::from(first), second, tail)
    } else {
        let (&third, tail) = tail.split_first()?;
        if first & 0x85 != 0x80 || second | third >= 0x80 {
            return None;
        }
        (u32::from(first & 0x7f) | u32::from(second) << 7, third, tail)
    };
    let wire_type = key as u8 & LEN;
    let rest = if wire_type == LEN { tail.get(value.into()..)? } else { tail };
    Some((Field { number: key >> 3, wire_type, value: value.into(), tail }, rest))
}

#[inline(never)]
pub(crate) fn any_field(input: &[u8]) -> Result<(Field<'_>, &[u8])> {
    let (key, input) = varint(input)?;
    let (number, wire_type) = (number_of(key) as u32, key as u8 & 7);
    let (value, tail, rest) = match wire_type {
        LEN => {
            let (len, tail) = length(input)?;
            (len as u64, tail, &tail[len..])
        }
        VARINT => {
            let (value, rest) = varint(input)?;
            (value, rest, rest)
        }
        _ => {
            let (value, rest) = rare_value(wire_type, input)?;
            (value, rest, rest)
        }
    };
    Ok((Field { number, wire_type, value, tail }, rest))
}

pub(crate) fn check_number(field: Field<'_>) -> Result<()> {
    match field.number as i32 {
        1.. => Ok(()),
        number => Err(syntax(format_args!("{number} is not a field number"))),
    }
}

/// The fields of a message, ending after the first error.
pub(crate) fn fields(mut input: &[u8]) -> impl Iterator<Item = Result<Field<'_>>> {
    std::iter::from_fn(move || {
        if input.is_empty() {
            return None;
        }
        Some(next_field(std::mem::take(&mut input)).and_then(|(field, rest)| {
            check_number(field)?;
            input = rest;
            Ok(field)
        }))
    })
}

#[inline(never)]
fn rare_value(wire_type: u8, input: &[u8]) -> Result<(u64, &[u8])> {
    match wire_type {
        FIXED64 => fixed(input).map(|(bytes, rest)| (u64::from_le_bytes(*bytes), rest)),
        FIXED32 => fixed(input).map(|(bytes, rest)| (u32::from_le_bytes(*bytes).into(), rest)),
        START_GROUP => Ok((0, skip_group(input)?)),
        END_GROUP => Err(syntax("the end of a group that did not start")),
        _ => Err(syntax(format_args!("{wire_type} is not a wire type"))),
    }
}

fn fixed<const N: usize>(input: &[u8]) -> Result<(&[u8; N], &[u8])> {
    input.split_first_chunk().ok_or_else(|| cut_short(N as u64, input.len()))
}

/// Go matches the starts and ends of groups by counting, whatever their numbers.
fn skip_group(mut input: &[u8]) -> Result<&[u8]> {
    let mut depth = 1_usize;
    while depth > 0 {
        let (key, rest) = varint(input)?;
        (depth, input) = match key as u8 & 7 {
            START_GROUP => (depth + 1, rest),
            END_GROUP => (depth - 1, rest),
            _ => (depth, next_field(input)?.1),
        };
    }
    Ok(input)
}

pub(crate) fn wire_type_name(wire_type: u8) -> &'static str {
    match wire_type {
        VARINT => "varint",
        FIXED64 => "64-bit",
        LEN => "length-delimited",
        FIXED32 => "32-bit",
        _ => "group",
    }
}

#[cold]
fn wrong_wire_type(expected: u8, found: u8) -> Error {
    let (expected, found) = (wire_type_name(expected), wire_type_name(found));
    let message = format_args!("wrong wire type: expected {expected}, found {found}");
    Error::new(ErrorKind::WrongType, message)
}

#[cold]
fn bad_varint(input: &[u8]) -> Error {
    match input.len() {
        ..10 => Error::new(ErrorKind::Truncated, "truncated: the message ends inside a varint"),
        _ => syntax("a varint is longer than 10 bytes"),
    }
}

#[cold]
pub(crate) fn cut_short(wanted: u64, left: usize) -> Error {
    let message = format_args!("truncated: a field of {wanted} bytes has only {left}");
    Error::new(ErrorKind::Truncated, message)
}

#[cold]
pub(crate) fn packed_overrun() -> Error {
    syntax("a packed number runs past the end of its field")
}

#[cold]
fn syntax(message: impl fmt::Display) -> Error {
    Error::new(ErrorKind::Syntax, message)
}
