//! Takes the parts of a YAML list.

use super::fields::{Fields, items_twice};
use super::{Reading, failed};
use crate::Format;
use crate::error::{Error, ErrorKind, Result};
use crate::payload::yaml::{check_is_one_object, with_duplicates};
use crate::stream::input::{Input, Piece, Position};
use crate::syntax::yaml::list::{self, Item, Part};

/// How far the list has been read.
#[derive(Default)]
pub(super) struct Place {
    parts: list::List,
    item: Option<Item>,
    has_items: bool,
    pub(super) has_more_at_hand: bool,
    pub(super) is_whole: bool,
    /// After the list, whether the rest of the line is a comment.
    is_in_comment: bool,
}

impl Place {
    pub(super) fn terminator(&self) -> &'static [u8] {
        if self.is_whole { b"" } else { self.parts.terminator() }
    }

    /// Takes one part, and gives its JSON if it is an item.
    pub(super) fn step(
        &mut self,
        input: &mut Input,
        chunk: &mut &[u8],
        reading: &mut Reading,
    ) -> Result<Option<Piece<'_>>> {
        if self.is_whole {
            return self.after_end(input, chunk).map(|()| None);
        }
        let mut rest = *chunk;
        let part = self.parts.next(&mut rest, &reading.decoder.cx.limits);
        input.skip(chunk, chunk.len() - rest.len());
        self.has_more_at_hand = matches!(part, Ok(Some(Part::Start(_) | Part::Item(_))));
        match part? {
            None => {}
            Some(Part::Start(_)) if self.has_items => return Err(items_twice()),
            Some(Part::Start(outline)) => {
                self.has_items = true;
                Fields::of_outline(&outline.json, reading)?;
                reading.settle_type(Format::Yaml, true)?;
            }
            Some(Part::Item(Ok(item))) => {
                let start =
                    Position { line_and_column: Some(item.line_and_column), ..input.position };
                return Ok(Some(Piece {
                    bytes: &self.item.insert(item).json,
                    start,
                    exceeded: None,
                }));
            }
            Some(Part::Item(Err(error))) => {
                reading.count += 1;
                return Err(error.of_item(failed(reading.count - 1, Format::Json, b"")));
            }
            Some(Part::End(outline)) => {
                check_is_one_object(&outline)?;
                let ended = Fields::of_outline(&outline.json, reading)?.end(reading);
                with_duplicates(ended, &outline.duplicate_keys, &reading.decoder)?;
                self.is_whole = true;
            }
        }
        Ok(None)
    }

    fn after_end(&mut self, input: &mut Input, chunk: &mut &[u8]) -> Result<()> {
        self.is_in_comment = match chunk[0] {
            b'\n' => false,
            b'#' => true,
            // Of a line `---` or `...`, on which another object must not start.
            b'-' | b'.' => self.is_in_comment,
            byte if self.is_in_comment || byte.is_ascii_whitespace() => self.is_in_comment,
            _ => {
                let message = "expected the end of the input after the list";
                return Err(input.position.mark(Error::new(ErrorKind::Syntax, message)));
            }
        };
        input.skip(chunk, 1);
        Ok(())
    }
}

impl super::Place {
    /// The item whose JSON was last given, if the list is YAML.
    pub(super) fn yaml_item(&mut self) -> Option<Item> {
        let super::Place::Yaml(place) = self else { return None };
        place.item.take()
    }
}

impl Reading {
    /// Adds what only the YAML shows to an item: duplicate keys, and an error's place.
    pub(super) fn judge_yaml<T>(&self, read: Result<T>, item: Item, index: usize) -> Result<T> {
        with_duplicates(read, &item.duplicate_keys, &self.decoder).map_err(|error| {
            let (line, column) = item.locate(error.segments());
            let failed = failed(index, Format::Json, &item.json);
            error.without_place().at_line(line, column).of_item(failed)
        })
    }
}
