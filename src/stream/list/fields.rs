//! The list's own fields, in the formats that name them.

use super::Reading;
use super::head::Spelling;
use crate::api::meta::v1::Status;
use crate::codec::json::read::{read, read_value};
use crate::codec::json::strict::note;
use crate::codec::json::type_meta::TypeKey;
use crate::error::{Error, ErrorKind, FieldProblem, Path, Result, Segment};
use crate::reflect::Mut;
use crate::syntax::json::scan::{Scanner, whole_value};
use crate::syntax::json::text::write_member;
use crate::{Format, Str};

#[derive(Default)]
pub(super) struct Fields {
    pub(super) key: Str,
    has_items: bool,
    /// What strict decoding objects to.
    pub(super) problems: Vec<FieldProblem>,
}

impl Fields {
    /// Reads the JSON of the field whose key is at hand.
    #[inline]
    pub(super) fn take(&mut self, value: &[u8], reading: &mut Reading) -> Result<()> {
        self.member(value, reading)
            .map_err(|error| error.within(Segment::Field(self.key.clone())))?;
        self.keep_spelling(value, &mut reading.head.spelling);
        Ok(())
    }

    /// Reads all the fields so far anew, from a list whose items were taken out. YAML and CBOR
    /// stand for JSON with sorted keys, so a later field can come first.
    #[cfg(any(feature = "yaml", feature = "cbor"))]
    pub(super) fn of_outline(json: &[u8], reading: &mut Reading) -> Result<Fields> {
        let Some(members) = crate::syntax::json::members(json) else {
            return Err(Scanner::new(json).peek()?.unexpected("an object"));
        };
        let mut fields = Fields::default();
        reading.head = super::ListHead::new(&*reading.head.api_version, &*reading.head.kind);
        reading.head_len = 0;
        for member in members {
            let (key, value) = member?;
            fields.key = Str::from_wire(&key);
            match (&*key, value) {
                (b"items", b"[]") => fields.claim_items()?,
                (b"items", [b'[', ..]) => {
                    let message = "a list with its items in this form can only be read whole";
                    return Err(Error::new(ErrorKind::Unsupported, message));
                }
                _ => fields.take(value, reading).map_err(Error::without_place)?,
            }
        }
        Ok(fields)
    }

    fn keep_spelling(&self, value: &[u8], spelling: &mut Spelling) {
        let Spelling { before_items, after_items } = spelling;
        if self.key != "items" {
            let members = if self.has_items { after_items } else { before_items };
            write_member(members, self.key.wire_bytes(), value);
        }
    }

    #[inline]
    pub(super) fn start_items(&mut self, reading: &mut Reading) -> Result<()> {
        self.claim_items()?;
        reading.settle_type(Format::Json, true)
    }

    /// In Go a second `items` replaces the first, whose items have been handed out here.
    fn claim_items(&mut self) -> Result<()> {
        if std::mem::replace(&mut self.has_items, true) { Err(items_twice()) } else { Ok(()) }
    }

    #[inline]
    fn member(&mut self, value: &[u8], reading: &mut Reading) -> Result<()> {
        let key = self.key.wire_bytes();
        reading.begin_field(key.len() + value.len(), value)?;
        let (head, cx) = (&mut reading.head, &mut reading.decoder.cx);
        match (TypeKey::of(key), key) {
            (Some(TypeKey::Kind), _) => read_value(value, Mut::String(&mut head.kind), cx),
            (Some(TypeKey::ApiVersion), _) => {
                read_value(value, Mut::String(&mut head.api_version), cx)
            }
            (_, b"metadata") => {
                let (_, mut findings) = read(value, &mut head.metadata, cx)?;
                findings.prepend_since(0, &Segment::field("metadata"), 0);
                if let Err(error) = findings.into_result() {
                    error
                        .field_problems()
                        .iter()
                        .for_each(|it| note(&mut self.problems, it.clone()));
                }
                Ok(())
            }
            (_, b"items") if value == b"null" => self.claim_items(),
            (_, b"items") => Err(Scanner::new(whole_value(value)?).peek()?.unexpected("an array")),
            _ => {
                let checked = Scanner::new(value).value(cx.depth_left(), &|| cx.too_deep());
                head.unknown_fields.push_json(key, checked.and_then(|_| whole_value(value))?);
                if cx.strict {
                    let mut path = Path::default();
                    path.prepend(Segment::Field(self.key.clone()));
                    note(&mut self.problems, FieldProblem::unknown(path.to_string()));
                }
                Ok(())
            }
        }
    }

    #[inline]
    pub(super) fn end(&mut self, reading: &mut Reading) -> Result<()> {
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

#[cold]
pub(super) fn items_twice() -> Error {
    Error::invalid_value("the list has `items` twice")
}
