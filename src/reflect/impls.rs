//! The views of each type that a field can have.

use std::convert::identity;

use bytes::Bytes;

use super::{
    AnyList, AnyMap, AnyMessage, AnyOption, Described, EntryVisitor, Mut, Pointer, Ref, Value,
};
use crate::context::Context;
use crate::error::Result;
use crate::schema::MessageInfo;
use crate::value::map::Rooms;
use crate::{Duration, IntOrString, Map, MicroTime, Quantity, RawJson, Str, Time, UnknownFields};

macro_rules! scalars {
    ($($type:ty => $variant:ident($view:expr), set if $is_set:expr;)*) => {$(
        impl Value for $type {
            #[inline]
            fn view(&self) -> Ref<'_> {
                Ref::$variant($view(self))
            }

            #[inline]
            fn view_mut(&mut self) -> Mut<'_> {
                Mut::$variant(self)
            }

            #[inline]
            fn is_set(&self) -> bool {
                $is_set(self)
            }
        }
    )*};
}

scalars! {
    bool => Bool(Clone::clone), set if Clone::clone;
    i32 => Int32(Clone::clone), set if is_not_default;
    i64 => Int64(Clone::clone), set if is_not_default;
    f64 => Double(Clone::clone), set if is_not_default;
    Str => String(identity), set if |text: &Str| !text.is_empty();
    Bytes => Bytes(identity), set if |bytes: &Bytes| !bytes.is_empty();
    RawJson => RawJson(identity), set if |json: &RawJson| !json.is_empty();
    Time => Time(identity), set if is_not_default;
    MicroTime => MicroTime(identity), set if is_not_default;
    Duration => Duration(identity), set if is_not_default;
    Quantity => Quantity(identity), set if |quantity: &Quantity| !quantity.is_zero();
    IntOrString => IntOrString(identity), set if is_not_default;
}

#[inline]
pub(crate) fn is_not_default<T: Default + PartialEq>(value: &T) -> bool {
    *value != T::default()
}

impl<M: Described> AnyMessage for M {
    fn info(&self) -> &'static MessageInfo {
        M::table()
    }

    fn unknown(&self) -> &UnknownFields {
        self.unknown_fields()
    }

    fn unknown_mut(&mut self) -> &mut UnknownFields {
        self.unknown_fields_mut()
    }

    fn reset(&mut self) {
        *self = M::default();
    }
}

impl<M: Described> Value for M {
    #[inline]
    fn view(&self) -> Ref<'_> {
        Ref::Message(self)
    }

    #[inline]
    fn view_mut(&mut self) -> Mut<'_> {
        Mut::Message(self)
    }

    #[inline]
    fn is_set(&self) -> bool {
        true
    }
}

impl<T: Pointer<Target: Value>> Value for Option<T> {
    #[inline]
    fn view(&self) -> Ref<'_> {
        match self {
            Some(pointer) => pointer.target().view(),
            None => Ref::Absent,
        }
    }

    #[inline]
    fn view_mut(&mut self) -> Mut<'_> {
        Mut::Optional(self)
    }

    #[inline]
    fn is_set(&self) -> bool {
        self.is_some()
    }
}

impl<T: Pointer<Target: Value>> AnyOption for Option<T> {
    fn clear(&mut self) {
        *self = None;
    }

    fn get_mut(&mut self) -> Option<Mut<'_>> {
        Some(self.as_mut()?.target_mut().view_mut())
    }

    fn fill(&mut self, cx: &mut Context) -> Result<Mut<'_>> {
        Ok(T::fill(self, cx)?.view_mut())
    }
}

impl<T: Value> Value for Vec<T> {
    #[inline]
    fn view(&self) -> Ref<'_> {
        Ref::List(self)
    }

    #[inline]
    fn view_mut(&mut self) -> Mut<'_> {
        Mut::List(self)
    }

    #[inline]
    fn is_set(&self) -> bool {
        !self.is_empty()
    }
}

impl<T: Value> AnyList for Vec<T> {
    fn len(&self) -> usize {
        Vec::len(self)
    }

    fn item(&self, index: usize) -> Ref<'_> {
        self[index].view()
    }

    fn item_mut(&mut self, index: usize, cx: &mut Context) -> Result<Mut<'_>> {
        Ok(if index < Vec::len(self) { &mut self[index] } else { cx.push(self, 1)? }.view_mut())
    }

    fn prepare(&mut self, len: usize, cx: &mut Context) -> Result<()> {
        if self.capacity() == 0 { cx.grow(self, len) } else { Ok(()) }
    }

    fn finish(&mut self, len: usize) {
        self.truncate(len);
        self.shrink_to_fit();
    }

    #[cfg(feature = "threads")]
    fn all_mut(&mut self) -> Vec<Mut<'_>> {
        self.iter_mut().map(T::view_mut).collect()
    }

    #[cfg(feature = "arbitrary")]
    fn remove(&mut self, index: usize) {
        Vec::remove(self, index);
    }
}

impl<V: Value> Value for Map<V> {
    #[inline]
    fn view(&self) -> Ref<'_> {
        Ref::Map(self)
    }

    #[inline]
    fn view_mut(&mut self) -> Mut<'_> {
        Mut::Map(self)
    }

    #[inline]
    fn is_set(&self) -> bool {
        !self.is_empty()
    }
}

impl<V: Value> AnyMap for Map<V> {
    fn len(&self) -> usize {
        Map::len(self)
    }

    #[cfg(feature = "ownership")]
    fn get(&self, key: &str) -> Option<Ref<'_>> {
        Map::get(self, key).map(V::view)
    }

    fn clear(&mut self) {
        *self = Map::new();
    }

    fn try_for_each<'a>(&'a self, visit: EntryVisitor<'_, 'a>) -> Result<()> {
        for (key, value) in self {
            visit(key, value.view())?;
        }
        Ok(())
    }

    fn for_each_mut(&mut self, visit: &mut dyn FnMut(Mut<'_>)) {
        for (_, value) in self {
            visit(value.view_mut());
        }
    }

    fn insert(&mut self, key: Str, cx: &mut Context) -> Result<Mut<'_>> {
        Ok(cx.new_entry(self, key)?.view_mut())
    }

    fn prepare(&mut self, guess: usize, rooms: &mut Rooms, cx: &mut Context) -> Result<()> {
        if Self::NEEDS_ROOM {
            self.enter_room(rooms);
            return Ok(());
        }
        cx.reserve_entries(self, guess)
    }

    fn leave_room(&mut self, rooms: &mut Rooms, cx: &mut Context) -> Result<()> {
        if Self::NEEDS_ROOM { Map::leave_room(self, rooms, |len| cx.charge(len)) } else { Ok(()) }
    }

    fn finish(&mut self, cx: &mut Context) {
        self.shrink_to_fit();
        cx.share_map(self);
    }

    #[cfg(feature = "arbitrary")]
    fn remove(&mut self, key: &str) -> bool {
        Map::remove(self, key).is_some()
    }
}
