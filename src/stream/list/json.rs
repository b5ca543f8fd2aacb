//! Walks the outer object of a JSON list.

use super::Reading;
use super::fields::Fields;
use crate::Str;
use crate::error::{Error, ErrorKind, Result};
use crate::stream::input::{Input, Piece};
use crate::syntax::json::scan::{Scanner, whole_value};

/// How far the list has been read.
#[derive(Default)]
pub(super) struct Place {
    next: Next,
    fields: Fields,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Next {
    #[default]
    Open,
    FirstKey,
    Key,
    Colon,
    Value,
    AfterValue,
    FirstItem,
    Item,
    AfterItem,
    Nothing,
}

impl Next {
    #[cold]
    fn unmet(self) -> Error {
        let expected = match self {
            Next::Open => "`{` to start a list",
            Next::FirstKey | Next::Key => "a key in double quotes",
            Next::Colon => "`:`",
            Next::Value | Next::FirstItem | Next::Item => "a value",
            Next::AfterValue => "`,` or `}`",
            Next::AfterItem => "`,` or `]`",
            Next::Nothing => "the end of the input after the list",
        };
        Error::new(ErrorKind::Syntax, format_args!("bad JSON: expected {expected}"))
    }
}

impl Place {
    pub(super) fn is_whole(&self) -> bool {
        self.next == Next::Nothing
    }

    /// Takes one token or value, and gives it if it is an item.
    pub(super) fn step<'a, 'c: 'a>(
        &mut self,
        input: &'a mut Input,
        chunk: &mut &'c [u8],
        reading: &mut Reading,
    ) -> Result<Option<Piece<'a>>> {
        let Some(token) = input.next_token(chunk) else { return Ok(None) };
        let starts_value = matches!(token, b'{' | b'[' | b'"' | b'-' | b'0'..=b'9' | b'a'..=b'z');
        let here = input.position;
        self.next = match (self.next, token) {
            (Next::Open, b'{') => Next::FirstKey,
            (Next::Colon, b':') => Next::Value,
            (Next::AfterValue, b',') => Next::Key,
            (Next::AfterItem, b',') => Next::Item,
            (Next::FirstItem | Next::AfterItem, b']') => Next::AfterValue,
            (Next::Value, b'[') if self.fields.key == "items" => {
                self.fields.start_items(reading).map_err(|error| here.mark(error))?;
                Next::FirstItem
            }
            (Next::FirstKey | Next::AfterValue, b'}') => {
                self.fields.end(reading)?;
                Next::Nothing
            }
            (Next::FirstKey | Next::Key, b'"')
            | (Next::Value | Next::FirstItem | Next::Item, _)
                if starts_value =>
            {
                let Some(piece) = input.json_value(chunk, token) else { return Ok(None) };
                if !matches!(self.next, Next::FirstItem | Next::Item) {
                    piece.whole()?;
                }
                if !b"{[\"".contains(&token) && whole_value(piece.bytes).is_err() {
                    return Err(here.mark(self.next.unmet()));
                }
                return self.take(piece, reading).map_err(|error| piece.place(error, piece.bytes));
            }
            (next, _) => return Err(here.mark(next.unmet())),
        };
        input.skip(chunk, 1);
        Ok(None)
    }

    fn take<'a>(&mut self, piece: Piece<'a>, reading: &mut Reading) -> Result<Option<Piece<'a>>> {
        match self.next {
            Next::FirstKey | Next::Key => {
                self.fields.key = Str::from_wire(&Scanner::new(piece.bytes).string()?);
                self.next = Next::Colon;
            }
            Next::Value => {
                self.fields.take(piece.bytes, reading)?;
                self.next = Next::AfterValue;
            }
            _ => {
                self.next = Next::AfterItem;
                return Ok(Some(piece));
            }
        }
        Ok(None)
    }
}
