//! The wrapper around an event's object.

use std::borrow::Cow;

use super::LENGTH_SIZE;
use crate::api::meta::v1::Status;
use crate::error::{Error, ErrorKind, Result, Segment};
use crate::stream::FailedItem;
use crate::stream::input::Piece;
use crate::syntax::json::scan::{Scanner, Token};
use crate::syntax::json::{Entries, member};
use crate::syntax::protobuf::envelope::raw_of;
use crate::syntax::protobuf::wire::fields;
use crate::{Format, Str};

/// The parts of an event, as far as they have been found.
#[derive(Default)]
pub(super) struct Frame<'a> {
    pub(super) event_type: Cow<'a, [u8]>,
    pub(super) object: &'a [u8],
    is_protobuf: bool,
    is_split: bool,
}

impl<'a> Frame<'a> {
    /// Takes apart JSON that has its type first, as an apiserver's does. All the rest is taken for
    /// the object, which is not checked.
    #[inline]
    pub(super) fn usual(json: &'a [u8]) -> Option<Frame<'a>> {
        let (mut scanner, mut entries) = (Scanner::new(json), Entries::default());
        let mut next_is = |scanner: &mut Scanner<'a>, key: &[u8], token| {
            (*entries.next_key(scanner).ok()?? == *key && scanner.peek().ok()? == token)
                .then_some(())
        };
        scanner.peek().ok().filter(|token| *token == Token::Object)?;
        next_is(&mut scanner, b"type", Token::String)?;
        let event_type = scanner.string().ok()?;
        next_is(&mut scanner, b"object", Token::Object)?;
        let object = json[scanner.position()..].strip_suffix(b"}")?;
        Some(Frame { event_type, object, is_protobuf: false, is_split: true })
    }

    /// The format of the object.
    pub(super) fn format(&self) -> Format {
        if self.is_protobuf { Format::Protobuf } else { Format::Json }
    }

    #[inline]
    pub(super) fn split(&mut self, format: Format, frame: &'a [u8]) -> Result<()> {
        self.is_protobuf = format == Format::Protobuf;
        match format {
            Format::Protobuf => self.split_protobuf(&frame[LENGTH_SIZE..])?,
            _ => self.split_json(frame)?,
        }
        let missing = match (&*self.event_type, self.object) {
            ([], _) => "type",
            (_, [] | b"null") => "object",
            _ => {
                self.is_split = true;
                return Ok(());
            }
        };
        Err(Error::new(ErrorKind::WrongKind, format_args!("the watch event has no {missing}")))
    }

    #[inline]
    fn split_protobuf(&mut self, event: &'a [u8]) -> Result<()> {
        for field in fields(event) {
            let field = field?;
            match field.number {
                1 => self.event_type = field.payload()?.into(),
                2 => self.object = raw_of(field.payload()?)?.unwrap_or(self.object),
                _ => {}
            }
        }
        Ok(())
    }

    #[inline]
    fn split_json(&mut self, event: &'a [u8]) -> Result<()> {
        let mut scanner = Scanner::new(event);
        let token = scanner.peek()?;
        if token != Token::Object {
            return Err(token.unexpected("an object"));
        }
        let mut entries = Entries::default();
        while let Some(key) = entries.next_key(&mut scanner)? {
            match (&*key, scanner.peek()?) {
                (b"type", Token::String) => self.event_type = scanner.string()?,
                (b"type", token) if token != Token::Null => {
                    let error = token.unexpected("a string").at(scanner.position());
                    return Err(error.within(Segment::field("type")));
                }
                (b"object", _) => self.object = scanner.any_value()?,
                _ => drop(scanner.any_value()?),
            }
        }
        Ok(())
    }

    /// Places an error of splitting or reading this frame, and decides whether the watch goes on.
    #[cold]
    #[inline]
    pub(super) fn explain(&self, error: Error, piece: Piece<'_>, index: usize) -> Error {
        if !self.is_protobuf
            && let Some(error) = bare_status(piece.bytes)
        {
            return error;
        }
        let part = if self.is_split { self.object } else { piece.bytes };
        piece.blame(error, part, self.failed(index))
    }

    #[cold]
    #[inline]
    pub(super) fn failed(&self, index: usize) -> FailedItem {
        let event_type = Some(Str::from_wire(&self.event_type));
        FailedItem { event_type, ..FailedItem::read(index, self.format(), self.object) }
    }
}

/// The body of a request that was refused, in place of a watch.
#[inline]
pub(super) fn bare_status(json: &[u8]) -> Option<Error> {
    member(json, b"kind")?;
    let status: Status = crate::json::from_slice(json).ok()?;
    Some(Error::from_status(status, "a watch"))
}
