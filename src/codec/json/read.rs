//! Reads JSON into messages, by the rules of Go's decoder.

use std::borrow::Cow;

use bytes::Bytes;

use super::lengths::{Lengths, Slot};
use super::strict::{Findings, SeenKeys};
use super::type_meta::TypeKey;
use crate::context::Context;
use crate::error::{Result, Segment};
use crate::reflect::json_form::{mark_as_json, member_mut, set_group_version, union_target};
use crate::reflect::{AnyList, AnyMap, AnyMessage, Mut};
use crate::schema::type_meta::TypeMeta;
use crate::schema::{FieldInfo, Form, KEY_WIDTH, MessageInfo, PAST};
use crate::string::{is_ascii, replace_bad_bytes};
use crate::syntax::json::number::{double, integer, unsigned_byte};
use crate::syntax::json::scan::{Scanner, Token};
use crate::syntax::json::text::write_compact;
use crate::syntax::json::{Entries, Key, append_unescaped, base64};
use crate::{Duration, IntOrString, MicroTime, Quantity, Str, Time};

pub(crate) struct Reader<'a, 'c> {
    scanner: Scanner<'a>,
    cx: &'c mut Context,
    findings: Findings,
    lengths: Lengths,
    /// That of the field whose value comes next.
    slot: Slot,
    /// Room that each string with escapes uses in turn.
    unescaped: Vec<u8>,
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
    if message.info().form == Form::Object && reader.scanner.peek()? == Token::Object {
        reader.object(message, Some(&mut type_meta))?;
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
        Reader { scanner, cx, findings: Findings::default(), lengths, slot, unescaped: Vec::new() }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn value(&mut self, target: Mut<'_>) -> Result<()> {
        let token = self.scanner.peek()?;
        let start = self.scanner.position();
        let read = match (target, token) {
            (Mut::String(target), Token::String) => self.text(target),
            (Mut::Message(message), _) => self.message(message, token),
            (target, _) => self.other_value(target, token),
        };
        read.map_err(|error| error.at(start))
    }

    #[inline]
    fn text(&mut self, target: &mut Str) -> Result<()> {
        match self.scanner.quoted()? {
            (text, true) => self.cx.read_text(text, target),
            (content, false) => self.escaped_text(content, target),
        }
    }

    #[inline(never)]
    fn escaped_text(&mut self, content: &'a [u8], target: &mut Str) -> Result<()> {
        if !is_ascii(content) {
            return self.cx.read_text(&self.scanner.unescape(content), target);
        }
        self.unescaped.clear();
        self.unescaped.reserve(content.len());
        append_unescaped(&mut self.unescaped, content);
        self.cx.read_text(&self.unescaped, target)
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

    #[inline(never)]
    fn scalar(&mut self, target: Mut<'_>, token: Token) -> Result<()> {
        match (target, token) {
            (Mut::String(target), Token::String) => self.text(target)?,
            (Mut::Bool(target), Token::Bool) => *target = self.scanner.bool()?,
            (Mut::Int32(target), Token::Number) => *target = self.integer()?,
            (Mut::Int64(target), Token::Number) => *target = self.integer()?,
            (Mut::Double(target), Token::Number) => *target = double(self.scanner.number()?)?,
            (Mut::Bytes(target), Token::String) => {
                let text = self.scanner.string()?;
                self.cx.charge(text.len())?;
                *target = base64::decode(&text)?.into_boxed_slice().into();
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
                *target = Duration::parse(&self.scanner.string()?)?;
            }
            // Go reads a Quantity between its quotes, without undoing escapes.
            (Mut::Quantity(target), Token::String) => {
                self.cx.read_quantity(trim(self.scanner.quoted()?.0), target)?;
            }
            (Mut::Quantity(target), Token::Number) => {
                self.cx.read_quantity(self.scanner.number()?, target)?;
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

    fn message(&mut self, message: &mut dyn AnyMessage, token: Token) -> Result<()> {
        match (message.info().form, token) {
            (Form::Object, Token::Object) => self.object(message, None),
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
    fn object(
        &mut self,
        message: &mut dyn AnyMessage,
        mut type_meta: Option<&mut TypeMeta>,
    ) -> Result<()> {
        self.cx.enter()?;
        let info = message.info();
        let mut seen = SeenKeys::default();
        let mut expected = 0;
        let mut entries = Entries::default();
        loop {
            // An apiserver writes the keys in the table's order, without escapes.
            let recognise = |json: &[u8; KEY_WIDTH]| {
                let index = info.index_of_key(json, expected)?;
                let field = &info.fields[index];
                Some((field.json_name.len() + br#""":"#.len(), (index, field)))
            };
            match entries.next_known_key(&mut self.scanner, recognise)? {
                Some(Key::Known((index, field))) => {
                    let findings = self.findings.len();
                    expected = index + 1;
                    self.check_duplicate(&mut seen, field.json_name.as_bytes());
                    let read = self.member(field, message.field_mut(index));
                    self.leave_value(read, findings, || Segment::field(field.json_name))?;
                }
                Some(Key::Other(key)) => {
                    let type_meta = type_meta.as_deref_mut();
                    self.member_by_name(message, &key, &mut expected, &mut seen, type_meta)?;
                }
                None => break,
            }
        }
        self.cx.leave();
        Ok(())
    }

    #[inline(never)]
    fn member_by_name(
        &mut self,
        message: &mut dyn AnyMessage,
        key: &[u8],
        expected: &mut usize,
        seen: &mut SeenKeys,
        type_meta: Option<&mut TypeMeta>,
    ) -> Result<()> {
        let (info, findings) = (message.info(), self.findings.len());
        let read = match info.index_of(key, *expected) {
            Some(index) => {
                *expected = index;
                self.check_duplicate(seen, key);
                let (field, target) = member_mut(message, index, key);
                self.member(field, target)
            }
            None => self.other_member(message, info, key, seen, type_meta),
        };
        self.leave_value(read, findings, || Segment::Field(Str::from_wire(key)))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn member(&mut self, field: &FieldInfo, target: Mut<'_>) -> Result<()> {
        if self.cx.skip_managed_fields && field.message().is_some_and(|item| self.cx.skips(item)) {
            return self.skip().map(drop);
        }
        self.slot = Slot::of(field);
        if field.has(PAST) {
            self.cx.charge(crate::reflect::past::ROOM)?;
        }
        self.value(target)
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
        if is_exact {
            self.check_duplicate(seen, key);
        } else if self.cx.strict {
            self.findings.unknown();
        }
        match (type_key, type_meta) {
            (Some(type_key), Some(meta)) => self.value(Mut::String(type_key.part_of(meta))),
            (Some(_), None) if is_exact => self.value(Mut::String(&mut Str::new())),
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
    fn list(&mut self, list: &mut dyn AnyList) -> Result<()> {
        self.cx.enter()?;
        let (slot, mut entries) = (self.slot, Entries::default());
        while let Some(index) = entries.next_index(&mut self.scanner)? {
            if let (0, guess @ 2..) = (index, self.lengths.guess(slot)) {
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

    fn map(&mut self, map: &mut dyn AnyMap) -> Result<()> {
        self.cx.enter()?;
        let is_first_part = map.len() == 0;
        let mut seen = SeenKeys::default();
        let (slot, mut entries) = (self.slot, Entries::default());
        while let Some(key_text) = entries.next_key(&mut self.scanner)? {
            if let (1, guess @ 2.., true) = (entries.count, self.lengths.guess(slot), is_first_part)
            {
                map.prepare(guess, self.cx)?;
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
            map.finish(self.cx);
        }
        self.cx.leave();
        Ok(())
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
            Ok(()) => self.findings.prepend_since(findings, &segment()),
            Err(error) => return Err(error.within(segment())),
        }
        Ok(())
    }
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
pub(crate) fn trim(text: &[u8]) -> &[u8] {
    match text {
        [b'!'..=b'~', .., b'!'..=b'~'] | [b'!'..=b'~'] => text,
        _ => match String::from_utf8_lossy(text) {
            Cow::Borrowed(text) => text.trim().as_bytes(),
            Cow::Owned(_) => text,
        },
    }
}
