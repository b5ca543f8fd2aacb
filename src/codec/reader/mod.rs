//! Reads protobuf by its field tables and borrows from it, where there is no struct to fill.
//!
//! One pass over a message [indexes](Index) its fields. A field becomes a [`Node`], the JSON value
//! that it stands for, only when it is asked for, so what is ignored is never read.

mod index;

pub(crate) use self::index::Index;
use super::json::write::neither_int_nor_string;
use super::protobuf::Wire;
use crate::context::Context;
use crate::context::kept_manager::FIELDS_TYPE;
use crate::error::{Result, limits};
use crate::reflect::Value;
use crate::schema::type_meta::Naming;
use crate::schema::{FieldInfo, Form, Label, MessageInfo, NEVER_NULL, REMOVED, Type};
use crate::string::replace_bad_bytes;
use crate::syntax::json::base64;
use crate::syntax::protobuf::cursor::{Cursor, Extent, Occurrences, Parts};
use crate::syntax::protobuf::wire::LEN;
use crate::{Duration, IntOrString, Limits, MicroTime, Quantity, Time};

/// Levels that no type fills a stack with, and at which the stack is not measured.
const SHALLOW: usize = 24;
/// At the default depth limit, this comes to three quarters of a new thread's 2 MiB.
const STACK_PER_LEVEL: usize = 6 << 10;

#[inline(always)]
fn stack_address() -> usize {
    let local = 0_u8;
    (&raw const local).addr()
}

/// A JSON value, with its members or items still unread.
#[derive(Clone, Copy)]
pub(crate) enum Node<'a> {
    /// A field that has not been looked at. [`Reader::field`] turns it into one of the others.
    Unread(&'static FieldInfo, Cursor<'a>),
    Null,
    Bool(bool),
    Integer(i64),
    Double(f64),
    Text(&'a str),
    /// Text that is not in the input, and stands in [`Reader::spelled`].
    Spelled,
    /// JSON text, not yet checked.
    Raw(&'a [u8]),
    /// The last part says whether the object shows its apiVersion and kind.
    Object(&'static MessageInfo, Parts<'a>, Naming),
    List(&'static FieldInfo, Cursor<'a>),
    Map(&'static FieldInfo, Cursor<'a>),
}

/// The state of one payload.
pub(crate) struct Reader<'a, 'c> {
    pub(crate) cx: &'c mut Context,
    pub(crate) spill: Vec<&'a [u8]>,
    /// The apiVersion that the payload came with, if its kind is one that every group has.
    pub(crate) stated_version: Option<&'a str>,
    spelled: Vec<u8>,
    stack_start: usize,
}

impl<'a, 'c> Reader<'a, 'c> {
    #[inline]
    pub(crate) fn new(cx: &'c mut Context) -> Self {
        let (spill, spelled) = (Vec::new(), Vec::new());
        Reader { cx, spill, stated_version: None, spelled, stack_start: stack_address() }
    }

    /// Goes down a level. The depth limit alone does not bound the stack, since the frames are
    /// those of the caller's types, and a derived visitor's can be tens of KiB in a debug build.
    #[inline]
    pub(crate) fn enter(&mut self) -> Result<()> {
        self.cx.enter()?;
        if self.cx.limits.depth() - self.cx.depth_left() > SHALLOW {
            let room = self.cx.limits.depth().max(Limits::new().depth());
            let room = room.saturating_mul(STACK_PER_LEVEL);
            if stack_address().abs_diff(self.stack_start) > room {
                return Err(limits::exceeded("nesting depth", room, "bytes of stack"));
            }
        }
        Ok(())
    }

    pub(crate) fn spelled(&self) -> &str {
        str::from_utf8(&self.spelled).unwrap_or_default()
    }

    #[inline]
    fn index(&mut self, table: &'static MessageInfo, parts: Parts<'a>) -> Result<Index<'a>> {
        let mut index = Index::new(table, parts);
        index.scan(self).map(|()| index)
    }

    /// Whether JSON shows a field that is present, and that it would leave out if it were empty.
    #[inline(always)]
    pub(crate) fn is_set(&mut self, field: &FieldInfo, index: &Index<'a>) -> bool {
        match (field.label, field.type_) {
            (Label::Repeated, Type::Message(item)) => {
                let mut entries = index.cursor(field.number);
                let mut entries = std::iter::from_fn(|| entries.next(&self.spill));
                !self.cx.skips(item)
                    || self.cx.kept_manager().is_some() && entries.any(|it| self.keeps(it))
            }
            _ if field.number == FIELDS_TYPE && self.cx.skips(index.table) => false,
            (Label::Plain, Type::Message(table)) if field.has(REMOVED) => {
                self.holds_anything(table, index.cursor(field.number)).unwrap_or(true)
            }
            (Label::Optional | Label::Mapped, _) | (_, Type::Message(_)) => true,
            (Label::Repeated, Type::String) => true,
            (Label::Plain, Type::String) if index.repeated >> field.number & 1 == 0 => {
                index.blank >> field.number & 1 == 0
            }
            _ => self.has_content(field, index.cursor(field.number)),
        }
    }

    #[inline]
    pub(crate) fn keeps(&self, entry: crate::syntax::protobuf::wire::Field<'_>) -> bool {
        entry.payload().is_ok_and(|entry| self.cx.keeps(entry))
    }

    /// Whether a message differs from its zero value, which an older server writes in full.
    #[cold]
    #[inline]
    fn holds_anything(&mut self, table: &'static MessageInfo, all: Cursor<'a>) -> Result<bool> {
        let index = self.parts(all).and_then(|parts| self.index(table, parts))?;
        let mut present = table.fields.iter().filter(|field| index.has(field.number));
        Ok(present.any(|field| match (field.label, field.message()) {
            (Label::Plain, Some(inner)) => {
                self.holds_anything(inner, index.cursor(field.number)).unwrap_or(true)
            }
            _ => self.is_set(field, &index),
        }))
    }

    /// A faulty field counts as having content, so that it fails if it is asked for.
    #[inline]
    fn has_content(&mut self, field: &FieldInfo, mut all: Cursor<'a>) -> bool {
        if field.label == Label::Repeated {
            let mut fields = std::iter::from_fn(|| all.next(&self.spill));
            return fields.any(|one| !field.is_packable() || one.wire_type != LEN || one.value > 0);
        }
        match field.type_ {
            Type::Bool => self.differs_from_zero::<bool>(all),
            Type::Int32 => self.differs_from_zero::<i32>(all),
            Type::Int64 => self.differs_from_zero::<i64>(all),
            Type::Double => self.differs_from_zero::<f64>(all),
            Type::Time => self.differs_from_zero::<Time>(all),
            Type::MicroTime => self.differs_from_zero::<MicroTime>(all),
            Type::Duration => self.differs_from_zero::<Duration>(all),
            Type::Quantity => self.differs_from_zero::<Quantity>(all),
            Type::IntOrString => self.differs_from_zero::<IntOrString>(all),
            _ => !self.last_payload(all).is_ok_and(<[u8]>::is_empty),
        }
    }

    fn differs_from_zero<T: Wire + Value>(&mut self, all: Cursor<'a>) -> bool {
        self.merged::<T>(all).map_or(true, |(value, _)| value.is_set())
    }

    /// The value of a field that JSON shows.
    #[inline]
    pub(crate) fn field(&mut self, field: &'static FieldInfo, all: Cursor<'a>) -> Result<Node<'a>> {
        let is_absent = all.extent == Extent::Nothing;
        Ok(match field.label {
            Label::Optional | Label::Mapped if is_absent => Node::Null,
            Label::Mapped => Node::Map(field, all),
            Label::Repeated => {
                let is_empty = is_absent || field.is_packable() && !self.has_content(field, all);
                if is_empty && !field.has(NEVER_NULL) { Node::Null } else { Node::List(field, all) }
            }
            _ if matches!(field.type_, Type::Bytes) && !self.has_content(field, all) => Node::Null,
            _ => return self.value(field.type_, all, Naming::Unnamed),
        })
    }

    /// A single value, an item of a list or a value of a map.
    #[inline(always)]
    pub(crate) fn value(
        &mut self,
        type_: Type,
        all: impl Occurrences<'a>,
        naming: Naming,
    ) -> Result<Node<'a>> {
        Ok(match type_ {
            Type::String => self.text(self.last_payload(all)?),
            Type::Message(table) => match (table.form, self.parts(all)?) {
                (Form::Object, parts) => Node::Object(table, parts, naming),
                (_, parts) => return self.other_form(table, parts),
            },
            Type::Bool => Node::Bool(self.merged(all)?.0),
            Type::Int32 => Node::Integer(self.merged::<i32>(all)?.0.into()),
            Type::Int64 => Node::Integer(self.merged(all)?.0),
            Type::Double => Node::Double(self.merged(all)?.0),
            Type::Bytes => {
                let bytes = self.last_payload(all)?;
                self.spell(|out| base64::write(out, bytes))
            }
            Type::RawJson => match self.last_payload(all)? {
                json if json.is_empty() || json.trim_ascii() == b"null" => Node::Null,
                json => Node::Raw(json),
            },
            Type::Time => match self.merged::<Time>(all)?.0 {
                time if time.is_zero() => Node::Null,
                time => self.spell(|out| time.write_text(out)),
            },
            Type::MicroTime => match self.merged::<MicroTime>(all)?.0 {
                time if time.is_zero() => Node::Null,
                time => self.spell(|out| time.write_text(out)),
            },
            Type::Duration => {
                let duration: Duration = self.merged(all)?.0;
                self.spell(|out| duration.write_text(out))
            }
            Type::Quantity => {
                let (amount, payload) = self.merged::<Quantity>(all)?;
                self.text_ending(payload, amount.as_str())
            }
            Type::IntOrString => match self.merged::<IntOrString>(all)? {
                (ref value, payload) if let Some(text) = value.as_str() => {
                    self.text_ending(payload, text)
                }
                (value, _) => {
                    Node::Integer(value.as_int().ok_or_else(neither_int_nor_string)?.into())
                }
            },
        })
    }

    /// A message that JSON does not show as an object of its fields.
    #[inline]
    fn other_form(&mut self, table: &'static MessageInfo, parts: Parts<'a>) -> Result<Node<'a>> {
        let index = self.index(table, parts)?;
        let field = match table.form {
            Form::GroupVersion => {
                let [group, version] = [1, 2].map(|number| self.last_payload(index.cursor(number)));
                let parts = [group?, version?].map(replace_bad_bytes);
                let text = parts[usize::from(parts[0].is_empty())..].join("/");
                return Ok(self.text_ending(&[], &text));
            }
            Form::Transparent(position) => &table.fields[position],
            _ => &table.fields[usize::from(index.has(table.fields[1].number))],
        };
        self.field(field, index.cursor(field.number))
    }

    #[inline(always)]
    pub(crate) fn parts(&mut self, mut all: impl Occurrences<'a>) -> Result<Parts<'a>> {
        let Some(first) = all.next(&self.spill) else { return Ok(Parts::default()) };
        let mut parts = Parts::one(first.payload()?);
        let start = self.spill.len();
        while let Some(later) = all.next(&self.spill) {
            self.cx.charge(2 * size_of::<&[u8]>())?;
            self.spill.push(later.payload()?);
            let too_many = |_| limits::exceeded("merged message", u32::MAX as usize, "parts");
            parts.later = (start as u32, self.spill.len().try_into().map_err(too_many)?);
        }
        Ok(parts)
    }

    /// The value as the typed decoder reads it, and the last payload that it came from.
    #[inline]
    pub(crate) fn merged<T: Wire>(
        &mut self,
        mut all: impl Occurrences<'a>,
    ) -> Result<(T, &'a [u8])> {
        let (mut value, mut payload) = (T::default(), &[][..]);
        while let Some(field) = all.next(&self.spill) {
            value.merge(field, self.cx)?;
            if T::WIRE_TYPE == LEN {
                payload = field.payload()?;
            }
        }
        Ok((value, payload))
    }

    #[inline(always)]
    fn last_payload(&self, mut all: impl Occurrences<'a>) -> Result<&'a [u8]> {
        let mut payload = &[][..];
        while let Some(field) = all.next(&self.spill) {
            payload = field.payload()?;
        }
        Ok(payload)
    }

    #[inline(always)]
    pub(crate) fn text(&mut self, bytes: &'a [u8]) -> Node<'a> {
        match str::from_utf8(bytes) {
            Ok(text) => Node::Text(text),
            Err(_) => self.text_ending(&[], &replace_bad_bytes(bytes)),
        }
    }

    /// `text`, borrowed from the end of `payload` if it is there, as it is in what Go writes.
    fn text_ending(&mut self, payload: &'a [u8], text: &str) -> Node<'a> {
        match str::from_utf8(&payload[payload.len().saturating_sub(text.len())..]) {
            Ok(end) if end == text => Node::Text(end),
            _ => self.spell(|out| out.extend_from_slice(text.as_bytes())),
        }
    }

    fn spell(&mut self, write: impl FnOnce(&mut Vec<u8>)) -> Node<'a> {
        self.spelled.clear();
        write(&mut self.spelled);
        Node::Spelled
    }
}
