//! Reads the values that hold no others.

use std::borrow::Cow;

use bytes::Bytes;

use super::Reader;
use crate::context::Context;
use crate::error::Result;
use crate::reflect::Mut;
use crate::syntax::json::number::{double, integer, unsigned_byte};
use crate::syntax::json::scan::Token;
use crate::syntax::json::{Entries, base64};
use crate::value::Spelling;
use crate::{Duration, IntOrString, MicroTime, Quantity, Str, Time};

impl Reader<'_, '_> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn text(&mut self, target: &mut Str) -> Result<()> {
        let is_short =
            self.scanner.short_string(|block, len| target.set_start_of_block(block, len));
        if is_short { Ok(()) } else { self.any_text(target) }
    }

    #[inline(never)]
    fn any_text(&mut self, target: &mut Str) -> Result<()> {
        match self.scanner.plain_string() {
            Ok(text) => self.cx.read_text(text, target),
            Err(start) => self.escaped_text(start, target),
        }
    }

    #[inline(never)]
    fn escaped_text(&mut self, start: usize, target: &mut Str) -> Result<()> {
        self.unescaped.clear();
        let text = self.scanner.finish_text(start, &mut self.unescaped)?;
        self.cx.read_text(text.unwrap_or(&self.unescaped), target)
    }

    #[inline(never)]
    pub(super) fn int64(&mut self, target: &mut i64) -> Result<()> {
        self.integer().map(|value| *target = value)
    }

    #[inline(never)]
    pub(super) fn scalar(&mut self, target: Mut<'_>, token: Token) -> Result<()> {
        match (target, token) {
            (Mut::String(target), Token::String) => self.text(target)?,
            (Mut::Bool(target), Token::Bool) => *target = self.scanner.bool()?,
            (Mut::Int32(target), Token::Number) => *target = self.integer()?,
            (Mut::Int64(target), Token::Number) => self.int64(target)?,
            (Mut::Double(target), Token::Number) => *target = double(self.scanner.number()?)?,
            (Mut::Bytes(target), Token::String) => {
                *target = self.base64()?.into_boxed_slice().into();
            }
            (Mut::Bytes(target), Token::Array) => self.byte_array(target)?,
            (Mut::RawJson(target), _) => {
                let json = self.raw_value()?;
                *target = self.cx.read_raw_json(&json)?;
            }
            (Mut::Time(target), Token::String) => *target = Time::parse(&self.scanner.string()?)?,
            (Mut::MicroTime(target), Token::String) => {
                *target = MicroTime::parse(&self.scanner.string()?)?;
            }
            (Mut::Duration(target), Token::String) => {
                let text = self.scanner.string()?;
                *target = Duration::parse(&text)?.spelled(&text);
            }
            // CBOR has no escapes, so those in the JSON that stands for it are ours.
            (Mut::Quantity(target), Token::String) if self.cx.strings_are_bytes => {
                read_quantity_string(&self.scanner.string()?, target, self.cx)?;
            }
            // Go reads a Quantity between its quotes, without undoing escapes.
            (Mut::Quantity(target), Token::String) => {
                read_quantity_string(self.scanner.quoted()?, target, self.cx)?;
            }
            (Mut::Quantity(target), Token::Number) => {
                let number = self.scanner.number()?;
                self.cx.read_quantity(number, target)?;
                self.cx.keep_spelling(Spelling::Number(number), target)?;
            }
            (Mut::IntOrString(target), Token::Number) => {
                target.set_int(self.integer()?);
            }
            (Mut::IntOrString(target), Token::String) => {
                let mut text = Str::new();
                self.text(&mut text)?;
                target.set_string(text);
            }
            (target, _) => return Err(token.unexpected(expectation(&target))),
        }
        Ok(())
    }

    #[inline]
    fn integer<T: TryFrom<i64>>(&mut self) -> Result<T> {
        self.scanner.natural_number().map_or_else(|| integer(self.scanner.number()?), Ok)
    }

    fn base64(&mut self) -> Result<Vec<u8>> {
        // Base64 needs no escapes, so a string that decodes as it stands needs no other check.
        let unescaped = self.cx.attempt(|cx| {
            self.scanner.string_by(|text| {
                cx.charge(text.len()).ok().and_then(|()| base64::decode_line(text))
            })
        });
        unescaped.map(Ok).unwrap_or_else(|| {
            let text = self.scanner.string()?;
            self.cx.charge(text.len())?;
            base64::decode(&text)
        })
    }

    /// Go also reads bytes from an array of numbers.
    fn byte_array(&mut self, target: &mut Bytes) -> Result<()> {
        let mut bytes = Vec::new();
        let mut entries = Entries::default();
        while let Some(index) = entries.next_index(&mut self.scanner)? {
            self.cx.charge(1)?;
            bytes.push(match self.scanner.peek()? {
                Token::Number => unsigned_byte(self.scanner.number()?)?,
                // Like a list, this is read over what an earlier key of the same name gave.
                Token::Null => self.scanner.null().map(|()| *target.get(index).unwrap_or(&0))?,
                token => return Err(token.unexpected("a number from 0 to 255")),
            });
        }
        *target = bytes.into_boxed_slice().into();
        Ok(())
    }
}

#[inline]
pub(crate) fn read_quantity_string(
    text: &[u8],
    target: &mut Quantity,
    cx: &mut Context,
) -> Result<()> {
    cx.read_quantity(trim(text), target)?;
    if target.wire_bytes() == text {
        return Ok(());
    }
    cx.keep_spelling(Spelling::String(text), target)
}

/// What `null` does to anything but a message: it clears what Go can make nil, and the types
/// whose own decoders say so.
pub(crate) fn set_null(target: Mut<'_>) -> Result<()> {
    match target {
        Mut::Optional(option) => option.clear(),
        Mut::List(list) => list.finish(0),
        Mut::Map(map) => map.clear(),
        Mut::Bytes(bytes) => *bytes = Bytes::new(),
        Mut::Time(time) => *time = Time::default(),
        Mut::MicroTime(time) => *time = MicroTime::default(),
        Mut::Quantity(quantity) => *quantity = Quantity::default(),
        Mut::IntOrString(value) => IntOrString::set_int(value, value.to_wire().1),
        Mut::Duration(_) => return Err(Token::Null.unexpected(expectation(&target))),
        _ => {}
    }
    Ok(())
}

/// The JSON that `target` is read from, for an error.
pub(crate) fn expectation(target: &Mut<'_>) -> &'static str {
    match target {
        Mut::Bool(_) => "a boolean",
        Mut::Int32(_) | Mut::Int64(_) => "an integer",
        Mut::Double(_) => "a number",
        Mut::String(_) => "a string",
        Mut::Bytes(_) => "a base64 string",
        Mut::Time(_) | Mut::MicroTime(_) => "an RFC 3339 time in a string",
        Mut::Duration(_) => "a duration in a string",
        Mut::Quantity(_) => "a quantity",
        Mut::IntOrString(_) => "an integer or a string",
        Mut::List(_) => "an array",
        Mut::Message(_) | Mut::Map(_) => "an object",
        Mut::RawJson(_) | Mut::Optional(_) => "a value",
    }
}

/// Removes Unicode whitespace from both ends.
#[inline]
fn trim(text: &[u8]) -> &[u8] {
    match text {
        [b'!'..=b'~', .., b'!'..=b'~'] | [b'!'..=b'~'] => text,
        _ => match String::from_utf8_lossy(text) {
            Cow::Borrowed(text) => text.trim().as_bytes(),
            Cow::Owned(_) => text,
        },
    }
}
