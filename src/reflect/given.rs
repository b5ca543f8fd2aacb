//! Which fields a message states: those that hold something, and those that it was given.
//!
//! A field is given if it held something when it was read, if JSON named it with anything but
//! `null`, or if a setter set it. Each message has a bit for each, by index, in its `UnknownFields`.

use super::{AnyMessage, Mut, Ref, indexes};
use crate::UnknownFields;
use crate::context::Context;
use crate::schema::{
    FieldInfo, HIDDEN, INLINE, Label, MessageInfo, OMITTED_IF_CLEARED, OMITTED_WHEN_EMPTY,
    WRITTEN_WHEN_EMPTY,
};

/// Which of a struct's fields to visit.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Selection {
    Stated,
    /// Also those that a caller could ask for.
    All,
}

/// Notes that the field with this index was in what the message was made from.
pub(crate) fn note(message: &mut dyn AnyMessage, index: usize) {
    let is_precondition = message.info().fields[index].has(OMITTED_IF_CLEARED);
    if !is_precondition || message.set_fields() >> index & 1 == 0 {
        message.unknown_mut().give(1 << index);
    }
}

/// The apiVersion and kind of an object inside another have the bit after those of its fields.
fn type_bit(info: &MessageInfo) -> u64 {
    1_u64.unbounded_shl(info.fields.len() as u32)
}

pub(crate) fn note_type_named(message: &mut dyn AnyMessage) {
    let bit = type_bit(message.info());
    message.unknown_mut().give(bit);
}

/// Gives a field that was read from protobuf what a server's JSON always states of it: a struct
/// even if it is empty, and the apiVersion and kind of each object in a list.
#[inline]
#[allow(dead_code, reason = "only some groups have such a field")]
pub(crate) fn note_as_in_json(message: &mut dyn AnyMessage, index: usize) {
    let Mut::List(list) = message.field_mut(index) else { return note(message, index) };
    // It comes here again for each field that is out of order, so it stops at what it has done.
    for index in (0..list.len()).rev() {
        match list.item_mut(index, &mut Context::default()) {
            Ok(Mut::Message(item)) if !was_type_named(item) => note_type_named(item),
            _ => break,
        }
    }
}

pub(crate) fn was_type_named(message: &dyn AnyMessage) -> bool {
    message.unknown().given() & type_bit(message.info()) != 0
}

/// Visits the selected fields in JSON's order, those of inline fields among them. `unknown` gets
/// the unknown fields of each message that they are in.
#[inline]
pub(crate) fn for_each_member<'a>(
    message: &'a dyn AnyMessage,
    selection: Selection,
    known: &mut dyn FnMut(&'static FieldInfo, Ref<'a>),
    unknown: &mut dyn FnMut(&'a UnknownFields),
) {
    let (set, given) = (message.set_fields(), message.unknown().given());
    for (index, field) in message.info().fields.iter().enumerate() {
        let is_forced =
            field.has(WRITTEN_WHEN_EMPTY) || selection == Selection::All && !field.has(HIDDEN);
        let (is_set, is_given) = (set >> index & 1 != 0, given >> index & 1 != 0);
        if !(is_forced || is_set || is_given) {
            continue;
        }
        match message.field(index) {
            Ref::Message(inner) if field.has(INLINE) => {
                for_each_member(inner, selection, known, unknown);
            }
            value if is_forced || is_stated(field, value, is_set, is_given) => known(field, value),
            _ => {}
        }
    }
    unknown(message.unknown());
}

/// Whether the field with this index holds something or was given.
#[cfg(feature = "k8s-openapi")]
pub(crate) fn states(message: &dyn AnyMessage, index: usize) -> bool {
    let [is_set, is_given] =
        [message.set_fields(), message.unknown().given()].map(|bits| bits >> index & 1 != 0);
    is_stated(&message.info().fields[index], message.field(index), is_set, is_given)
}

#[inline]
fn is_stated(field: &FieldInfo, value: Ref<'_>, is_set: bool, is_given: bool) -> bool {
    match value {
        // In a patch, `null` would delete what the server has.
        Ref::Absent => false,
        Ref::Message(inner) if field.label == Label::Plain => is_given || states_anything(inner),
        _ => is_set || is_given && !field.has(OMITTED_WHEN_EMPTY),
    }
}

/// A field that is written when it is empty is no reason to write the message that it is in.
#[inline]
fn states_anything(message: &dyn AnyMessage) -> bool {
    let fields = message.info().fields;
    message.unknown().given() != 0
        || !message.unknown().is_empty()
        || indexes(message.set_fields())
            .any(|index| is_stated(&fields[index], message.field(index), true, false))
}
