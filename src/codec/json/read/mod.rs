//! Reads JSON into messages, by the rules of Go's decoder.

mod scalars;
#[cfg(feature = "threads")]
mod threads;

use std::borrow::Cow;

pub(crate) use self::scalars::{expectation, read_quantity_string, set_null};
use super::lengths::{Lengths, Slot};
use super::strict::{Findings, SeenKeys};
use super::type_meta::TypeKey;
use crate::Str;
use crate::context::Context;
use crate::error::{Error, Result, Segment};
use crate::reflect::json_form::{mark_as_json, owner_mut, set_group_version, union_target};
use crate::reflect::{AnyList, AnyMap, AnyMessage, Mut, given};
use crate::schema::type_meta::TypeMeta;
use crate::schema::{FieldInfo, Form, HIDDEN, KEY_WIDTH, MessageInfo, OMITTED_IF_CLEARED};
use crate::string::replace_bad_bytes;
use crate::syntax::json::Entries;
use crate::syntax::json::scan::{Scanner, Token};
use crate::syntax::json::text::write_compact;
use crate::value::map::Rooms;

pub(crate) struct Reader<'a, 'c> {
    scanner: Scanner<'a>,
    cx: &'c mut Context,
    findings: Findings,
    lengths: Lengths,
    rooms: Rooms,
    /// That of the field whose value comes next.
    slot: Slot,
    /// Room that each string with escapes uses in turn.
    unescaped: Vec<u8>,
    /// Whether an option makes each member take the long way.
    has_options: bool,
}

/// Reads one value, which must be all of `input`, and gives the apiVersion and kind that it names.
/// Strict findings come last, so that the caller can put a wrong kind before them.
pub(crate) fn read(
    input: &[u8],
    message: &mut dyn AnyMessage,
    cx: &mut Context,
) -> Result<(TypeMeta, Findings)> {
    let mut reader = Reader::new(input, cx);
    let mut type_meta = TypeMeta::default();
    let info = message.info();
    if info.form == Form::Object && reader.scanner.peek()? == Token::Object {
        reader.object(message, info, Some(&mut type_meta))?;
    } else {
        reader.value(Mut::Message(message))?;
    }
    reader.scanner.end()?;
    Ok((type_meta, reader.findings))
}

/// Reads one value of any type, which must be all of `input`.
pub(crate) fn read_value(input: &[u8], target: Mut<'_>, cx: &mut Context) -> Result<()> {
    let mut reader = Reader::new(input, cx);
    reader.value(target)?;
    reader.scanner.end()
}

impl<'a, 'c> Reader<'a, 'c> {
    #[inline]
    fn new(input: &'a [u8], cx: &'c mut Context) -> Self {
        let scanner = Scanner::new(input).keep_bad_bytes(cx.strings_are_bytes);
        let (lengths, slot) = (Lengths::new(), Slot::default());
        let (findings, has_options) = (Findings::default(), cx.strict || cx.skip_managed_fields);
        Reader {
            scanner,
            cx,
            findings,
            lengths,
            rooms: Rooms::default(),
            slot,
            unescaped: Vec::new(),
            has_options,
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn value(&mut self, target: Mut<'_>) -> Result<()> {
        let token = self.scanner.peek()?;
        self.value_of(token, target)
    }

    /// Reads the value that starts with `token`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn value_of(&mut self, token: Token, target: Mut<'_>) -> Result<()> {
        let start = self.scanner.position();
        let read = match (target, token) {
            (Mut::String(target), Token::String) => self.text(target),
            (Mut::Message(message), _) => self.message(message, token),
            (Mut::List(list), Token::Array) => self.list(list),
            (Mut::Map(map), Token::Object) => self.map(map),
            (Mut::Int64(target), Token::Number) => self.int64(target),
            (target, _) => self.other_value(target, token),
        };
        read.map_err(|error| error.at(start))
    }

    #[cold]
    fn null(&mut self, target: Mut<'_>) -> Result<()> {
        let start = self.scanner.position();
        self.other_value(target, Token::Null).map_err(|error| error.at(start))
    }

    fn other_value(&mut self, target: Mut<'_>, token: Token) -> Result<()> {
        match (target, token) {
            (Mut::Message(message), _) => self.message(message, token),
            (target, Token::Null) => self.scanner.null().and_then(|()| set_null(target)),
            (Mut::Optional(option), _) => {
                let target = option.fill(self.cx)?;
                self.other_value(target, token)
            }
            (Mut::List(list), Token::Array) => self.list(list),
            (Mut::Map(map), Token::Object) => self.map(map),
            (target, _) => self.scalar(target, token),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn message(&mut self, message: &mut dyn AnyMessage, token: Token) -> Result<()> {
        let info = message.info();
        match (info.form, token) {
            (Form::Object, Token::Object) => self.object(message, info, None),
            _ => self.other_form(message, token),
        }
    }

    #[inline(never)]
    fn other_form(&mut self, message: &mut dyn AnyMessage, token: Token) -> Result<()> {
        match (message.info().form, token) {
            (Form::Object, Token::Null) => self.scanner.null(),
            (Form::Object, _) => Err(token.unexpected("an object")),
            (Form::Transparent(index), _) => {
                mark_as_json(message);
                self.other_value(message.field_mut(index), token)
            }
            (Form::GroupVersion, _) => {
                let mut text = Str::new();
                self.other_value(Mut::String(&mut text), token)?;
                set_group_version(message, &text)
            }
            (Form::SchemaOrBool | Form::SchemaOrList, _) => {
                // The apiserver's field validation does not look inside these.
                let strict = std::mem::take(&mut self.cx.strict);
                let read = union_target(message, token, self.cx).and_then(|target| match target {
                    Some(target) => self.other_value(target, token),
                    None => self.skip().map(drop),
                });
                self.cx.strict = strict;
                read
            }
        }
    }

    /// `type_meta` is given for the payload's outermost object.
    #[inline(never)]
    fn object(
        &mut self,
        message: &mut dyn AnyMessage,
        info: &MessageInfo,
        mut type_meta: Option<&mut TypeMeta>,
    ) -> Result<()> {
        self.cx.enter()?;
        let (mut entries, mut seen, mut expected) = (Entries::default(), SeenKeys::default(), 0);
        let mut given = 0;
        loop {
            // An apiserver writes the keys in the table's order, without spaces or escapes.
            let known = entries.compact_key(&mut self.scanner, |json| key_at(json, info, expected));
            if let Some((index, field)) = known {
                expected = index + 1;
                if self.has_options || field.has(HIDDEN | OMITTED_IF_CLEARED) {
                    self.own_member(message, index, field, &mut seen)?;
                } else {
                    self.slot = Slot::of(field);
                    let target = message.field_mut(index);
                    let token = self.scanner.peek().map_err(|error| in_field(error, field))?;
                    let read = if token == Token::Null {
                        self.null(target)
                    } else {
                        given |= 1 << index;
                        self.value_of(token, target)
                    };
                    read.map_err(|error| in_field(error, field))?;
                }
            } else if entries.next_member(&mut self.scanner)? {
                expected =
                    self.any_member(message, expected, &mut seen, type_meta.as_deref_mut())?;
            } else {
                message.unknown_mut().give(given);
                self.cx.leave();
                return Ok(());
            }
        }
    }

    /// Reads a key and its value, and gives the index of the field to expect next.
    #[inline(never)]
    fn any_member(
        &mut self,
        message: &mut dyn AnyMessage,
        expected: usize,
        seen: &mut SeenKeys,
        type_meta: Option<&mut TypeMeta>,
    ) -> Result<usize> {
        let info = message.info();
        if self.scanner.take_whitespace() > 0
            && let Some((index, field)) =
                self.scanner.known_key(b"", |json| key_at(json, info, expected))
        {
            return self.own_member(message, index, field, seen).map(|()| index + 1);
        }
        let key = self.scanner.key()?;
        if let Some(index) = info.index_of(&key, expected) {
            let (owner, own_index, field) = owner_mut(message, index, &key);
            return self.own_member(owner, own_index, field, seen).map(|()| index);
        }
        let findings = self.findings.len();
        let read = self.other_member(message, info, &key, seen, type_meta);
        self.leave_value(read, findings, || Segment::Field(Str::from_wire(&key))).map(|()| expected)
    }

    /// Reads the value of one of `message`'s own fields, and notes that it was given.
    #[inline(never)]
    fn own_member(
        &mut self,
        message: &mut dyn AnyMessage,
        index: usize,
        field: &FieldInfo,
        seen: &mut SeenKeys,
    ) -> Result<()> {
        match self.member(field, message.field_mut(index), seen)? {
            true if field.has(OMITTED_IF_CLEARED) => given::note(message, index),
            true => message.unknown_mut().give(1 << index),
            false => {}
        }
        Ok(())
    }

    /// Reads the value of a field, with all the options, and says whether it was more than `null`.
    #[inline(always)]
    fn member(&mut self, field: &FieldInfo, target: Mut<'_>, seen: &mut SeenKeys) -> Result<bool> {
        let findings = self.findings.len();
        let token = self.scanner.peek().map_err(|error| in_field(error, field))?;
        self.check_duplicate(seen, field.json_name.as_bytes());
        self.slot = Slot::of(field);
        let read = if field.message().is_some_and(|item| self.cx.skips(item)) {
            self.skip().and_then(|list| match self.cx.kept_json(list) {
                Some(kept) => {
                    read_value(&kept, target, self.cx).map_err(crate::Error::without_place)
                }
                None => Ok(()),
            })
        } else {
            let room = if field.has(HIDDEN) { crate::reflect::removed::ROOM } else { 0 };
            self.cx.charge(room).and_then(|()| self.value_of(token, target))
        };
        self.leave_value(read, findings, || Segment::field(field.json_name))?;
        Ok(token != Token::Null)
    }

    /// Reads a member that is not a field: the apiVersion, the kind, or an unknown one.
    #[inline(never)]
    fn other_member(
        &mut self,
        message: &mut dyn AnyMessage,
        info: &MessageInfo,
        key: &[u8],
        seen: &mut SeenKeys,
        type_meta: Option<&mut TypeMeta>,
    ) -> Result<()> {
        let type_key = info.kind.and_then(|_| TypeKey::of(key));
        let is_exact = type_key.is_some_and(|type_key| type_key.name().as_bytes() == key);
        // Go goes by a WatchEvent's kind too, but has no field to put it in.
        if is_exact && info.type_name().is_some() {
            self.check_duplicate(seen, key);
        } else if self.cx.strict {
            self.findings.unknown();
        }
        match (type_key, type_meta) {
            (Some(type_key), Some(meta)) => self.value(Mut::String(type_key.part_of(meta))),
            (Some(_), None) if is_exact => {
                let mut text = Str::new();
                self.value(Mut::String(&mut text))?;
                if !text.is_empty() {
                    given::note_type_named(message);
                }
                Ok(())
            }
            // Kept, a `Kind` could override the real one when the object is written on its own.
            (Some(_), None) => self.skip().map(drop),
            (None, _) => {
                let value = self.raw_value()?;
                let unknown = message.unknown_mut();
                self.cx.charge(unknown.cost_of(key.len() + value.len()))?;
                unknown.push_json(key, &value);
                Ok(())
            }
        }
    }

    /// As in Go, items are read over those of an earlier array under the same key.
    #[inline(never)]
    fn list(&mut self, list: &mut dyn AnyList) -> Result<()> {
        self.cx.enter()?;
        #[cfg(feature = "threads")]
        if self.cx.helpers > 0 && self.list_on_threads(list).is_some() {
            self.cx.leave();
            return Ok(());
        }
        let (slot, mut entries) = (self.slot, Entries::default());
        while let Some(index) = entries.next_index(&mut self.scanner)? {
            if let (0, Some(guess)) = (index, self.lengths.guess(slot)) {
                list.prepare(guess, self.cx)?;
            }
            let findings = self.findings.len();
            let read = list.item_mut(index, self.cx).and_then(|item| self.value(item));
            self.leave_value(read, findings, || Segment::Index(index))?;
        }
        list.finish(entries.count);
        self.lengths.note(slot, entries.count);
        self.cx.leave();
        Ok(())
    }

    #[inline(never)]
    fn map(&mut self, map: &mut dyn AnyMap) -> Result<()> {
        self.cx.enter()?;
        let is_first_part = map.len() == 0;
        let mut seen = SeenKeys::default();
        let (slot, mut entries) = (self.slot, Entries::default());
        while let Some(key_text) = entries.next_key(&mut self.scanner)? {
            if entries.count == 1 && is_first_part {
                let guess = self.lengths.guess(slot).unwrap_or(1);
                map.prepare(guess, &mut self.rooms, self.cx)?;
            }
            let findings = self.findings.len();
            self.check_duplicate(&mut seen, &key_text);
            let mut key = Str::new();
            self.cx.read_text(&key_text, &mut key)?;
            let read = map.insert(key, self.cx).and_then(|value| self.value(value));
            self.leave_value(read, findings, || Segment::Key(Str::from_wire(&key_text)))?;
        }
        self.lengths.note(slot, entries.count);
        // Shrinking a map after each of many parts would take quadratic time.
        if is_first_part {
            map.leave_room(&mut self.rooms, self.cx)?;
            map.finish(self.cx);
        }
        self.cx.leave();
        Ok(())
    }

    /// The next value, to be kept as JSON.
    fn raw_value(&mut self) -> Result<Cow<'a, [u8]>> {
        self.skip().map(|json| as_kept(json, self.cx))
    }

    fn skip(&mut self) -> Result<&'a [u8]> {
        self.scanner.value(self.cx.depth_left(), &|| self.cx.too_deep())
    }

    #[inline(always)]
    fn check_duplicate(&mut self, seen: &mut SeenKeys, key: &[u8]) {
        if self.cx.strict && seen.repeats(key) {
            self.findings.duplicate();
        }
    }

    /// Adds a value's place to its error, or to what was found since there were `findings`.
    #[inline(always)]
    fn leave_value(
        &mut self,
        read: Result<()>,
        findings: usize,
        segment: impl FnOnce() -> Segment,
    ) -> Result<()> {
        match read {
            Ok(()) if self.findings.len() == findings => {}
            Ok(()) => self.findings.prepend_since(findings, &segment(), self.cx.depth_left()),
            Err(error) => return Err(error.within(segment())),
        }
        Ok(())
    }
}

/// The length of the key that starts `json`, with its colon, and the field that it names.
#[inline(always)]
fn key_at(
    json: &[u8; KEY_WIDTH],
    info: &MessageInfo,
    first: usize,
) -> Option<(usize, (usize, &'static FieldInfo))> {
    let index = info.index_of_key(json, first)?;
    let field = info.fields.get(index)?;
    Some((field.json_name.len() + br#""":"#.len(), (index, field)))
}

#[cold]
fn in_field(error: Error, field: &FieldInfo) -> Error {
    error.within(Segment::field(field.json_name))
}

/// A copy of a whole object that no schema describes. Its syntax has been checked.
pub(crate) fn keep_whole(json: &[u8], cx: &mut Context) -> Result<Vec<u8>> {
    let json = as_kept(json, cx);
    cx.charge(json.len())?;
    let mut compact = Vec::with_capacity(json.len());
    write_compact(&mut compact, &json);
    Ok(compact)
}

/// A part of the input as it is kept where no schema says what its strings are.
fn as_kept<'a>(json: &'a [u8], cx: &Context) -> Cow<'a, [u8]> {
    match cx.strings_are_bytes.then(|| replace_bad_bytes(json)) {
        Some(Cow::Owned(replaced)) => Cow::Owned(replaced.into_bytes()),
        _ => Cow::Borrowed(json),
    }
}
