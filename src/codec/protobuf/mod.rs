//! How messages are read and written, and the traits that generated code calls.

pub(crate) mod collections;
mod flat_map;
pub(crate) mod loss;
pub(crate) mod prost;
pub(crate) mod scalars;
mod source;
#[cfg(feature = "threads")]
pub(crate) mod threads;

use std::ops::Range;

pub(crate) use self::source::Source;
use self::source::{InOrder, OneField};
use crate::context::Context;
use crate::error::{Error, ErrorKind, Result, Segment};
use crate::reflect::Described;
use crate::reflect::unknown_fields::UnknownFields;
use crate::schema::{Label, MessageInfo};
use crate::syntax::protobuf::sink::{Payload, Sink};
use crate::syntax::protobuf::wire;
use crate::syntax::protobuf::wire::{Field, LEN, VARINT};

/// A message's own fields, as the generator implements them.
pub trait Fields: Described {
    /// Offers the fields by rising number.
    #[doc(hidden)]
    fn merge_known<S: Source>(&mut self, input: &mut S);
    /// Puts the fields by falling number.
    #[doc(hidden)]
    fn put_known<S: Sink>(&self, out: S) -> S;

    #[inline]
    #[doc(hidden)]
    fn as_long_list(&self) -> Option<&dyn LongList> {
        None
    }
}

/// A list that is faster to write front to back.
pub trait LongList: Sync {
    /// Appends the list's message, with its length in front.
    fn append_with_length(&self, out: &mut Vec<u8>) {
        self.append_around(out, &mut |out| self.append_items(out, 0..self.item_count()));
    }

    /// The same, around what `items` appends.
    fn append_around(&self, out: &mut Vec<u8>, items: &mut dyn FnMut(&mut Vec<u8>));
    fn append_items(&self, out: &mut Vec<u8>, indexes: Range<usize>);
    fn item_count(&self) -> usize;
    #[cfg(feature = "threads")]
    fn item(&self, index: usize) -> &dyn threads::Part;
    #[cfg(feature = "threads")]
    fn without_items(&self) -> Box<dyn threads::Part>;
}

/// A type that is a message on the wire.
pub trait Body: Default + 'static {
    /// The field table, if it is a generated message.
    #[inline(always)]
    #[doc(hidden)]
    fn message_table() -> Option<&'static MessageInfo> {
        None
    }

    #[doc(hidden)]
    fn merge_body(&mut self, input: &[u8], cx: &mut Context) -> Result<()>;
    #[doc(hidden)]
    fn put_body<S: Sink>(&self, out: S) -> S;
    /// Whether it holds anything, just after a merge.
    #[doc(hidden)]
    fn has_content(&self) -> bool;
}

/// A type that a field can have.
#[doc(hidden)]
pub trait Wire: Default + 'static {
    /// That which Go writes. Lists of varints may also come packed.
    const WIRE_TYPE: u8 = LEN;

    /// For a single value, an optimised build inlines this, so that `field` stays in registers.
    fn merge(&mut self, field: Field<'_>, cx: &mut Context) -> Result<()>;
    fn put<S: Sink>(&self, number: u32, out: S) -> S;

    /// Whether it holds anything, just after a merge. Go writes an `Option` or a collection only then.
    #[inline(always)]
    fn was_filled(&self) -> bool {
        true
    }

    /// Merges fields of this number from the start of `input`, and gives what follows them. It may
    /// leave any of them.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn merge_leading<'a>(
        &mut self,
        number: u32,
        input: &'a [u8],
        cx: &mut Context,
    ) -> Result<&'a [u8]> {
        match wire::leading_field(number, Self::WIRE_TYPE, input) {
            Some((field, rest)) => self.merge(field, cx).map(|()| rest),
            None => Ok(input),
        }
    }

    /// As an item of a list or a map, which is written even where a field would be left out.
    #[inline(always)]
    fn put_item<S: Sink>(&self, number: u32, out: S) -> S {
        self.put(number, out)
    }

    /// Whether a list of these is passed over unread.
    #[inline(always)]
    fn is_skipped(_: &Context) -> bool {
        false
    }
}

impl<M: Fields> Body for M {
    #[inline(always)]
    fn message_table() -> Option<&'static MessageInfo> {
        Some(M::table())
    }

    #[inline(never)]
    fn merge_body(&mut self, mut input: &[u8], cx: &mut Context) -> Result<()> {
        cx.enter()?;
        while !input.is_empty() {
            let mut failure = None;
            let mut fields = InOrder { input, cx, given: 0, failure: &mut failure };
            self.merge_known(&mut fields);
            self.unknown_fields_mut().give(fields.given);
            input = match (fields.input, failure) {
                (_, Some((error, at))) => return Err(name_field(error, M::table(), at, cx)),
                ([], None) => break,
                (rest, None) => merge_first(self, rest, cx)?,
            };
        }
        cx.leave();
        Ok(())
    }

    #[inline]
    fn put_body<S: Sink>(&self, mut out: S) -> S {
        let unknown = self.unknown_fields();
        if !unknown.is_empty() {
            out = put_unknown(unknown, out);
        }
        self.put_known(out)
    }

    #[inline(always)]
    fn has_content(&self) -> bool {
        !self.unknown_fields().is_blank()
    }
}

/// Merges the first field of `input`, whatever it is, and gives what follows it.
#[cold]
#[inline(never)]
fn merge_first<'a, M: Fields>(
    message: &mut M,
    input: &'a [u8],
    cx: &mut Context,
) -> Result<&'a [u8]> {
    let (field, rest) = match wire::any_field(input) {
        Ok(next) => next,
        Err(error) => return Err(locate(error, M::table(), input, cx)),
    };
    let mut source = OneField { field, cx, given: 0, merged: None };
    message.merge_known(&mut source);
    message.unknown_fields_mut().give(source.given);
    match source.merged.unwrap_or_else(|| keep_unknown(message.unknown_fields_mut(), input, cx)) {
        Ok(()) => Ok(rest),
        Err(error) => Ok(&rest[recover(error, M::table(), input, cx)?..]),
    }
}

impl<B: Body> Payload for B {
    fn put_into<S: Sink>(&self, out: S) -> S {
        self.put_body(out)
    }
}

impl<B: Body> Wire for B {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn merge(&mut self, field: Field<'_>, cx: &mut Context) -> Result<()> {
        self.merge_body(field.payload()?, cx)
    }

    #[inline]
    fn put<S: Sink>(&self, number: u32, out: S) -> S {
        put_with_length(self, out).key(number, LEN)
    }

    #[inline(always)]
    fn was_filled(&self) -> bool {
        self.has_content()
    }

    #[inline(always)]
    fn is_skipped(cx: &Context) -> bool {
        B::message_table().is_some_and(|table| cx.skips(table))
    }
}

#[inline(never)]
fn put_with_length<B: Body, S: Sink>(body: &B, out: S) -> S {
    if out.position() == 0 {
        return out.varint(0);
    }
    out.delimited(|out| body.put_body(out))
}

#[cold]
fn put_unknown<S: Sink>(unknown: &UnknownFields, out: S) -> S {
    out.unknown(unknown.protobuf(), unknown.json())
}

/// Keeps the first field of `input`.
#[cold]
fn keep_unknown(unknown: &mut UnknownFields, input: &[u8], cx: &mut Context) -> Result<()> {
    let (field, rest) = wire::next_field(input)?;
    wire::check_number(field)?;
    let bytes = &input[..input.len() - rest.len()];
    cx.charge(unknown.cost_of(bytes.len()))?;
    unknown.push_protobuf(bytes);
    cx.has_kept_unknown_protobuf = true;
    Ok(())
}

/// How many bytes to pass over, if the error is only that of a packed field that ran past its end.
#[cold]
fn recover(error: Error, table: &MessageInfo, input: &[u8], cx: &mut Context) -> Result<usize> {
    cx.packed_overrun.take().ok_or_else(|| name_field(error, table, input, cx))
}

/// Adds the first field of `input` to an error's path.
#[cold]
fn name_field(error: Error, table: &MessageInfo, input: &[u8], cx: &Context) -> Error {
    let error = error.at(cx.offset_of(input));
    let key = wire::varint(input).ok();
    match key.and_then(|(key, _)| table.field_by_number(wire::number_of(key) as u32)) {
        Some(field) if table.names_in_paths(field) => error.within(Segment::field(field.json_name)),
        _ => error,
    }
}

/// Places an error in splitting off the first field of `input`. If that field is a message that
/// was cut short, the path goes on to the value where the input ends.
#[cold]
pub(crate) fn locate(error: Error, table: &MessageInfo, input: &[u8], cx: &mut Context) -> Error {
    let cut_message = || {
        let (key, rest) = wire::varint(input).ok()?;
        let field = table.field_by_number(wire::number_of(key) as u32)?;
        let is_single = matches!(field.label, Label::Plain | Label::Optional);
        let is_cut = error.kind() == ErrorKind::Truncated && key as u8 & 7 == LEN;
        (is_cut && is_single).then_some((field.message()?, wire::varint(rest).ok()?.1))
    };
    let error = match cut_message() {
        Some((inner, payload)) => find_cut(inner, payload, cx).unwrap_or(error),
        None => error,
    };
    name_field(error, table, input, cx)
}

/// The error for the value that the end of `input` cuts through, if it cuts through one.
#[cold]
pub(crate) fn find_cut(table: &MessageInfo, message: &[u8], cx: &mut Context) -> Option<Error> {
    cx.enter().ok()?;
    let mut input = message;
    let error = loop {
        match wire::next_field(input) {
            Ok((_, rest)) => input = rest,
            Err(error) if input.is_empty() || error.kind() != ErrorKind::Truncated => return None,
            Err(error) => break error,
        }
    };
    let Some((key, rest)) = wire::varint(input).ok().filter(|(key, _)| *key as u8 & 7 != VARINT)
    else {
        return Some(name_field(error, table, input, cx));
    };
    let number = wire::number_of(key) as u32;
    match table.field_by_number(number) {
        Some(field) if field.label == Label::Repeated => {
            let index =
                wire::fields(message).flatten().filter(|item| item.number == number).count();
            let item = field.message().zip(wire::varint(rest).ok());
            let inner = item.and_then(|(table, (_, payload))| find_cut(table, payload, cx));
            Some(name_field(inner.unwrap_or(error).within(Segment::Index(index)), table, input, cx))
        }
        _ => Some(locate(error, table, input, cx)),
    }
}
