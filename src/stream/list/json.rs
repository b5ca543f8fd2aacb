//! Walks the outer object of a JSON list.

use super::Reading;
use super::head::Spelling;
use crate::api::meta::v1::Status;
use crate::codec::json::read::{read, read_value};
use crate::codec::json::strict::MOST_PROBLEMS;
use crate::codec::json::type_meta::TypeKey;
use crate::error::{Error, ErrorKind, FieldProblem, Path, Result, Segment};
use crate::reflect::Mut;
use crate::stream::input::{Input, Piece};
use crate::syntax::json::scan::{Scanner, whole_value};
use crate::syntax::json::text::write_member;
use crate::{Format, Str};

/// How far the list has been read.
#[derive(Default)]
pub(super) struct Place {
    next: Next,
    key: Str,
    has_items: bool,
    /// What strict decoding objects to among the list's own fields.
    problems: Vec<FieldProblem>,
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
            (Next::Value, b'[') if self.key == "items" => {
                self.start_items(reading).map_err(|error| here.mark(error))?;
                Next::FirstItem
            }
            (Next::FirstKey | Next::AfterValue, b'}') => {
                self.end(reading)?;
                Next::Nothing
            }
            (Next::FirstKey | Next::Key, b'"')
            | (Next::Value | Next::FirstItem | Next::Item, _)
                if starts_value =>
            {
                let Some(piece) = input.json_value(chunk, token)? else { return Ok(None) };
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
                self.key = Str::from_wire(&Scanner::new(piece.bytes).string()?);
                self.next = Next::Colon;
            }
            Next::Value => {
                let read = self.member(piece.bytes, reading);
                read.map_err(|error| error.within(Segment::Field(self.key.clone())))?;
                self.keep_spelling(piece.bytes, &mut reading.head.spelling);
                self.next = Next::AfterValue;
            }
            _ => {
                self.next = Next::AfterItem;
                return Ok(Some(piece));
            }
        }
        Ok(None)
    }

    fn keep_spelling(&self, value: &[u8], spelling: &mut Spelling) {
        let Spelling { before_items, after_items } = spelling;
        if self.key != "items" {
            let members = if self.has_items { after_items } else { before_items };
            write_member(members, self.key.wire_bytes(), value);
        }
    }

    fn start_items(&mut self, reading: &mut Reading) -> Result<()> {
        self.claim_items()?;
        reading.settle_type(Format::Json, true)
    }

    /// In Go a second `items` replaces the first, whose items have been handed out here.
    fn claim_items(&mut self) -> Result<()> {
        if std::mem::replace(&mut self.has_items, true) {
            return Err(Error::invalid_value("the list has `items` twice"));
        }
        Ok(())
    }

    fn member(&mut self, value: &[u8], reading: &mut Reading) -> Result<()> {
        let key = self.key.wire_bytes();
        reading.begin_field(key.len() + value.len(), value)?;
        let (head, cx) = (&mut reading.head, &mut reading.decoder.cx);
        let room = MOST_PROBLEMS - self.problems.len();
        match (TypeKey::of(key), key) {
            (Some(TypeKey::Kind), _) => read_value(value, Mut::String(&mut head.kind), cx),
            (Some(TypeKey::ApiVersion), _) => {
                read_value(value, Mut::String(&mut head.api_version), cx)
            }
            (_, b"metadata") => {
                let (_, mut findings) = read(value, &mut head.metadata, cx)?;
                findings.prepend_since(0, &Segment::field("metadata"));
                if let Err(error) = findings.into_result() {
                    self.problems.extend(error.field_problems().iter().take(room).cloned());
                }
                Ok(())
            }
            (_, b"items") if value == b"null" => self.claim_items(),
            (_, b"items") => Err(Scanner::new(whole_value(value)?).peek()?.unexpected("an array")),
            _ => {
                let checked = Scanner::new(value).value(cx.depth_left(), &|| cx.too_deep());
                head.unknown_fields.push_json(key, checked.and_then(|_| whole_value(value))?);
                if cx.strict && room > 0 {
                    let mut path = Path::default();
                    path.prepend(Segment::Field(self.key.clone()));
                    self.problems.push(FieldProblem::unknown(path.to_string()));
                }
                Ok(())
            }
        }
    }

    fn end(&mut self, reading: &mut Reading) -> Result<()> {
        if reading.head.is_status() {
            let members = reading.head.unknown_fields.json();
            let json = [br#"{"kind":"Status""#, members, b"}"].concat();
            let status: Status = crate::json::from_slice(&json).map_err(Error::without_place)?;
            let metadata = reading.head.metadata.clone();
            return Err(Error::from_status(Status { metadata, ..status }, "a list"));
        }
        let read_as = reading.item_type.clone();
        reading.settle_type(Format::Json, self.has_items)?;
        let differs = |before: &Str, now: &Str| !before.is_empty() && before != now;
        let has_changed = differs(&read_as.kind, &reading.item_type.kind)
            || differs(&read_as.api_version, &reading.item_type.api_version);
        if has_changed && reading.count > 0 && !read_as.kind.is_empty() {
            let message = "the list's kind or apiVersion changes after its first items";
            return Err(Error::new(ErrorKind::WrongKind, message));
        }
        if self.problems.is_empty() {
            return Ok(());
        }
        Err(Error::from_field_problems(std::mem::take(&mut self.problems)))
    }
}
