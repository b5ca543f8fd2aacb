//! Walks the outer object of a JSON list.
//!
//! A chunk may end anywhere, so this remembers which of the scanner's steps comes next. Whether a
//! token may stand there is for that step to say.

use super::Reading;
use super::fields::Fields;
use crate::Str;
use crate::error::Result;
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
    /// What follows `token` if that is punctuation, or `None` if it starts a key or a value.
    #[inline]
    fn after(self, token: u8, is_items: bool) -> Result<Option<Next>> {
        let mut scanner = Scanner::new(std::slice::from_ref(&token));
        Ok(Some(match (self, token) {
            (Next::Open, b'{') => Next::FirstKey,
            (Next::Open, _) => return Err(scanner.expected("`{` to start a list")),
            (Next::Value, b'[') if is_items => Next::FirstItem,
            (Next::FirstKey, b'}') | (Next::AfterValue, _) => match scanner.more(true)? {
                true => Next::Key,
                false => Next::Nothing,
            },
            (Next::FirstItem, b']') | (Next::AfterItem, _) => match scanner.more(false)? {
                true => Next::Item,
                false => Next::AfterValue,
            },
            (Next::Colon, _) => scanner.colon().map(|()| Next::Value)?,
            (Next::Nothing, _) => {
                return Err(scanner.expected("the end of the input after the list"));
            }
            (Next::FirstKey | Next::Key, _) => return scanner.before_key().map(|()| None),
            (Next::Value | Next::FirstItem | Next::Item, _) => {
                return scanner.peek().map(|_| None);
            }
        }))
    }
}

impl Place {
    pub(super) fn is_whole(&self) -> bool {
        self.next == Next::Nothing
    }

    /// Takes one token or value, and gives it if it is an item.
    #[inline]
    pub(super) fn step<'a, 'c: 'a>(
        &mut self,
        input: &'a mut Input,
        chunk: &mut &'c [u8],
        reading: &mut Reading,
    ) -> Result<Option<Piece<'a>>> {
        let Some(token) = input.next_token(chunk) else { return Ok(None) };
        let here = input.position;
        let found = self.next.after(token, self.fields.key == "items");
        if let Some(next) = found.map_err(|error| here.mark(error))? {
            match next {
                Next::FirstItem => self.fields.start_items(reading).map_err(|it| here.mark(it))?,
                Next::Nothing => self.fields.end(reading)?,
                _ => {}
            }
            self.next = next;
            input.skip(chunk, 1);
            return Ok(None);
        }
        let Some(piece) = input.json_value(chunk, token) else { return Ok(None) };
        if !matches!(self.next, Next::FirstItem | Next::Item) {
            piece.whole()?;
        }
        if !b"{[\"".contains(&token) && whole_value(piece.bytes).is_err() {
            return Err(here.mark(Scanner::new(&[token]).expected("a value")));
        }
        self.take(piece, reading).map_err(|error| piece.place(error, piece.bytes))
    }

    #[inline]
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
