//! Access to any message's fields by index, without generics.
//!
//! Every format but protobuf is written once against these traits, in place of once for each type.

pub(crate) mod debug;
pub(crate) mod equality;
pub(crate) mod given;
mod impls;
pub(crate) mod json_form;
mod pointer;
pub(crate) mod removed;
pub(crate) mod unknown;
pub(crate) mod unknown_fields;
pub(crate) mod walk;
mod word;

use std::any::Any;

use bytes::Bytes;

pub(crate) use self::impls::is_not_default;
pub(crate) use self::pointer::{Pointer, unboxed};
use crate::context::Context;
use crate::error::Result;
use crate::schema::MessageInfo;
pub(crate) use crate::schema::indexes;
use crate::value::map::Rooms;
use crate::{Duration, IntOrString, MicroTime, Quantity, RawJson, Str, Time, UnknownFields};

/// A message, as the generator implements it. Indexes are those of [`MessageInfo::fields`].
pub trait Reflect: Send + Sync {
    #[doc(hidden)]
    fn field(&self, index: usize) -> Ref<'_>;
    #[doc(hidden)]
    fn field_mut(&mut self, index: usize) -> Mut<'_>;
    /// A bit for each field that [is set](Value::is_set).
    #[doc(hidden)]
    fn set_fields(&self) -> u64;
}

/// What every message has in the same way.
#[doc(hidden)]
pub trait AnyMessage: Reflect + Any {
    fn info(&self) -> &'static MessageInfo;
    fn unknown(&self) -> &UnknownFields;
    fn unknown_mut(&mut self) -> &mut UnknownFields;
    fn reset(&mut self);
}

/// The part of a message that a trait object cannot have.
pub trait Described: Reflect + Default + 'static {
    #[doc(hidden)]
    fn table() -> &'static MessageInfo;
    #[doc(hidden)]
    fn unknown_fields(&self) -> &UnknownFields;
    #[doc(hidden)]
    fn unknown_fields_mut(&mut self) -> &mut UnknownFields;
}

/// A type that a field can have.
#[doc(hidden)]
pub trait Value: Default + 'static {
    fn view(&self) -> Ref<'_>;
    fn view_mut(&mut self) -> Mut<'_>;
    /// Whether it differs from its zero value. A message counts as set without being looked into.
    fn is_set(&self) -> bool;
}

/// A value to read. An `Option` is its content, or `Absent`.
#[derive(Clone, Copy)]
pub enum Ref<'a> {
    Absent,
    Bool(bool),
    Int32(i32),
    Int64(i64),
    Double(f64),
    String(&'a Str),
    Bytes(&'a Bytes),
    RawJson(&'a RawJson),
    Time(&'a Time),
    MicroTime(&'a MicroTime),
    Duration(&'a Duration),
    Quantity(&'a Quantity),
    IntOrString(&'a IntOrString),
    Message(&'a dyn AnyMessage),
    List(&'a dyn AnyList),
    Map(&'a dyn AnyMap),
}

/// A value to change.
pub enum Mut<'a> {
    Bool(&'a mut bool),
    Int32(&'a mut i32),
    Int64(&'a mut i64),
    Double(&'a mut f64),
    String(&'a mut Str),
    Bytes(&'a mut Bytes),
    RawJson(&'a mut RawJson),
    Time(&'a mut Time),
    MicroTime(&'a mut MicroTime),
    Duration(&'a mut Duration),
    Quantity(&'a mut Quantity),
    IntOrString(&'a mut IntOrString),
    Message(&'a mut dyn AnyMessage),
    Optional(&'a mut dyn AnyOption),
    List(&'a mut dyn AnyList),
    Map(&'a mut dyn AnyMap),
}

pub trait AnyOption {
    fn clear(&mut self);
    fn get_mut(&mut self) -> Option<Mut<'_>>;
    /// The content, which is made if there is none.
    fn fill(&mut self, cx: &mut Context) -> Result<Mut<'_>>;
}

pub trait AnyList {
    fn len(&self) -> usize;
    fn item(&self, index: usize) -> Ref<'_>;
    /// The item at `index`, which is made if `index` is the length.
    fn item_mut(&mut self, index: usize, cx: &mut Context) -> Result<Mut<'_>>;
    /// May make room for `len` items, if it has none.
    fn prepare(&mut self, _len: usize, _: &mut Context) -> Result<()> {
        Ok(())
    }
    /// Keeps the first `len` items, and no spare room.
    fn finish(&mut self, len: usize);
    #[cfg(feature = "threads")]
    fn all_mut(&mut self) -> Vec<Mut<'_>>;
    #[cfg(feature = "arbitrary")]
    fn remove(&mut self, index: usize);
}

/// Looks at one entry of a map.
pub type EntryVisitor<'v, 'a> = &'v mut dyn FnMut(&'a Str, Ref<'a>) -> Result<()>;

pub trait AnyMap {
    fn len(&self) -> usize;
    #[cfg(feature = "ownership")]
    fn get(&self, key: &str) -> Option<Ref<'_>>;
    fn clear(&mut self);
    /// Visits the entries in key order, up to the first error.
    fn try_for_each<'a>(&'a self, visit: EntryVisitor<'_, 'a>) -> Result<()>;
    fn for_each_mut(&mut self, visit: &mut dyn FnMut(Mut<'_>));
    /// A zero value under `key`, in place of any earlier one.
    fn insert(&mut self, key: Str, cx: &mut Context) -> Result<Mut<'_>>;
    /// Makes room in an empty map, which may get `guess` entries.
    fn prepare(&mut self, guess: usize, rooms: &mut Rooms, cx: &mut Context) -> Result<()>;
    /// Hands the room that [`AnyMap::prepare`] has lent back.
    fn leave_room(&mut self, rooms: &mut Rooms, cx: &mut Context) -> Result<()>;
    /// Gives up spare room, once the map has been read.
    fn finish(&mut self, cx: &mut Context);
    #[cfg(feature = "arbitrary")]
    fn remove(&mut self, key: &str) -> bool;
}

impl<'a> dyn AnyMap + 'a {
    /// Visits the entries in key order.
    pub(crate) fn for_each<'m>(&'m self, mut visit: impl FnMut(&'m Str, Ref<'m>)) {
        let _never_fails = self.try_for_each(&mut |key, value| {
            visit(key, value);
            Ok(())
        });
    }

    #[inline]
    pub(crate) fn entries(&self) -> Vec<(&Str, Ref<'_>)> {
        let mut entries = Vec::with_capacity(self.len());
        self.for_each(|key, value| entries.push((key, value)));
        entries
    }
}

impl<'a> dyn AnyList + 'a {
    pub(crate) fn items(&self) -> impl Iterator<Item = Ref<'_>> {
        (0..self.len()).map(|index| self.item(index))
    }
}

/// Whether a field is set, looking into a message that is not behind an `Option`.
#[inline]
pub(crate) fn holds_anything(message: &dyn AnyMessage, index: usize) -> bool {
    let is_plain = message.info().fields[index].label == crate::schema::Label::Plain;
    match message.field(index) {
        Ref::Message(inner) if is_plain => {
            !inner.unknown().is_empty()
                || indexes(inner.set_fields()).any(|index| holds_anything(inner, index))
        }
        _ => message.set_fields() & (1 << index) != 0,
    }
}
