//! Walks the outer map of a CBOR list.

use super::fields::{Fields, items_twice};
use super::{Reading, failed};
use crate::error::{Error, ErrorKind, Result, limits};
use crate::stream::input::{Input, Piece};
use crate::syntax::cbor::head::{self, Head};
use crate::syntax::cbor::{BREAK, to_json};
use crate::{Decode, Format};

const SELF_DESCRIBED: u64 = 55799;
const OPEN_MAP: u8 = 0xbf;
const EMPTY_ARRAY: u8 = 0x80;

/// How far the list has been read.
#[derive(Default)]
pub(super) struct Place {
    next: Next,
    /// The members and the items that are still to come, or `None` up to a break.
    members: Option<u64>,
    items: Option<u64>,
    /// The members so far, with none of the items.
    outline: Vec<u8>,
    has_items: bool,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Next {
    #[default]
    Map,
    Key,
    Value,
    Array,
    Item,
    Nothing,
}

impl Place {
    pub(super) fn is_whole(&self) -> bool {
        self.next == Next::Nothing
    }

    /// Whether a container is full, which takes no further byte to show.
    pub(super) fn is_at_end(&self) -> bool {
        matches!(
            (self.next, self.members, self.items),
            (Next::Key, Some(0), _) | (Next::Item, _, Some(0))
        )
    }

    /// Takes one head, key or value, and gives it if it is an item.
    pub(super) fn step<'a, 'c: 'a>(
        &mut self,
        input: &'a mut Input,
        chunk: &mut &'c [u8],
        reading: &mut Reading,
    ) -> Result<Option<Piece<'a>>> {
        let (here, (first, len)) = (input.position, input.peek::<9>(chunk));
        let left = if self.next == Next::Key { self.members } else { self.items };
        let refuse = |kind, message: &str| Err(here.mark(Error::new(kind, message)));
        match (self.next, first[0]) {
            (Next::Key | Next::Item, byte)
                if left == Some(0) || left.is_none() && byte == BREAK =>
            {
                input.skip(chunk, usize::from(left.is_none()));
                if std::mem::replace(&mut self.next, Next::Key) == Next::Key {
                    self.fields(reading)?.end(reading)?;
                    self.next = Next::Nothing;
                }
            }
            (Next::Nothing, _) => {
                return refuse(
                    ErrorKind::Syntax,
                    "bad CBOR: expected the end of the input after the list",
                );
            }
            (Next::Map, 0xa0..=0xdb) | (Next::Array, 0x80..=0x9f | 0xc0..=0xdb) => {
                let mut head_len = 0;
                match head::read(&first[..len], &mut head_len) {
                    Ok(Head::Tag(SELF_DESCRIBED)) => {}
                    Ok(Head::Map(len)) => (self.next, self.members) = (Next::Key, len),
                    Ok(Head::Array(len)) => {
                        self.start_items(len, reading).map_err(|it| here.mark(it))?
                    }
                    Ok(_) => {
                        return refuse(
                            ErrorKind::Unsupported,
                            "a list with a tag can only be read whole",
                        );
                    }
                    Err(error) if error.kind() == ErrorKind::Truncated => {
                        return Ok(input.gather(chunk, None));
                    }
                    Err(error) => return Err(here.mark(error)),
                }
                input.sized(chunk, head_len);
            }
            (Next::Map, _) => {
                return refuse(ErrorKind::WrongType, "expected a map to start a list");
            }
            _ => {
                let Some(piece) = input.cbor_item(chunk)? else { return Ok(None) };
                if self.next == Next::Item {
                    self.items = self.items.map(|left| left - 1);
                    return Ok(Some(piece));
                }
                self.take(piece.whole()?.bytes, reading).map_err(|error| here.mark(error))?;
            }
        }
        Ok(None)
    }

    /// Takes a key, or a value that is not the items.
    fn take(&mut self, bytes: &[u8], reading: &Reading) -> Result<()> {
        let limits = reading.decoder.cx.limits;
        self.outline.extend_from_slice(bytes);
        if self.outline.len() > limits.frame_size() {
            return Err(limits::frame_too_large(limits.frame_size()));
        }
        if std::mem::replace(&mut self.next, Next::Key) == Next::Key {
            self.members = self.members.map(|left| left - 1);
            let is_items = to_json(bytes, &limits)? == b"\"items\"";
            self.next = if is_items { Next::Array } else { Next::Value };
        }
        Ok(())
    }

    fn start_items(&mut self, len: Option<u64>, reading: &mut Reading) -> Result<()> {
        if std::mem::replace(&mut self.has_items, true) {
            return Err(items_twice());
        }
        self.outline.push(EMPTY_ARRAY);
        (self.next, self.items) = (Next::Item, len);
        self.fields(reading)?;
        reading.settle_type(Format::Cbor, true)
    }

    fn fields(&self, reading: &mut Reading) -> Result<Fields> {
        let map = [&[OPEN_MAP], &*self.outline, &[BREAK]].concat();
        let json = to_json(&map, &reading.decoder.cx.limits).map_err(Error::without_place)?;
        reading.of_cbor(|reading| Fields::of_outline(&json, reading))
    }
}

impl Reading {
    pub(super) fn cbor_item<T: Decode>(&mut self, piece: Piece<'_>, index: usize) -> Result<T> {
        let json = to_json(piece.bytes, &self.decoder.cx.limits)
            .map_err(|error| piece.blame(error, piece.bytes, failed(index, Format::Json, b"")))?;
        self.of_cbor(|reading| reading.converted_item(&json, piece.start, index))
    }

    /// Runs `read` on JSON that stands for CBOR.
    fn of_cbor<T>(&mut self, read: impl FnOnce(&mut Reading) -> T) -> T {
        self.decoder.cx.strings_are_bytes = true;
        let result = read(self);
        self.decoder.cx.strings_are_bytes = false;
        result
    }
}
