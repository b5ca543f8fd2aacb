//! One struct as several messages.
//!
//! When Kubernetes splits a type in two, the fields that hold it keep their Rust type, and that
//! struct gains the members of both. The two may give one number different meanings. So each is a
//! [`Facet`] of the struct, with a table and a codec of its own, and a field is reached through the
//! facet that Go has there.
//!
//! The `unsafe` rests on one invariant, which only this file can break: **a facet and a [`Faceted`]
//! are `repr(transparent)` over what they show, and add no invariant to it.**
#![allow(unsafe_code)]
#![allow(dead_code, unused_macros, reason = "only some groups have a type that has split")]

use std::marker::PhantomData;

use super::protobuf::collections::split_entry;
use super::protobuf::{Fields, Wire};
use crate::context::Context;
use crate::error::{Result, Segment, at_index};
use crate::reflect::{AnyList, AnyMap, AnyOption, EntryVisitor, Mut, Ref, Value};
use crate::syntax::protobuf::sink::Sink;
use crate::syntax::protobuf::wire::Field;
use crate::{Map, Str};

/// A message that shows some fields of a struct.
pub(crate) trait Facet: Fields {
    type Struct: Fields;

    fn of(inner: &Self::Struct) -> &Self;
    fn of_mut(inner: &mut Self::Struct) -> &mut Self;
}

/// Defines a [`Facet`]. Its impls reach the struct's fields through `Deref`.
macro_rules! facet {
    ($name:ident, $inner:ty) => {
        #[doc(hidden)]
        #[derive(Clone, Default, PartialEq)]
        #[repr(transparent)]
        pub struct $name(pub $inner);

        #[allow(unsafe_code)]
        impl $crate::codec::split::Facet for $name {
            type Struct = $inner;

            #[inline]
            fn of(inner: &$inner) -> &Self {
                // SAFETY: see the invariant.
                unsafe { &*::std::ptr::from_ref(inner).cast() }
            }

            #[inline]
            fn of_mut(inner: &mut $inner) -> &mut Self {
                // SAFETY: see the invariant.
                unsafe { &mut *::std::ptr::from_mut(inner).cast() }
            }
        }

        impl ::std::ops::Deref for $name {
            type Target = $inner;

            #[inline]
            fn deref(&self) -> &$inner {
                &self.0
            }
        }

        impl ::std::ops::DerefMut for $name {
            #[inline]
            fn deref_mut(&mut self) -> &mut $inner {
                &mut self.0
            }
        }
    };
}
pub(crate) use facet;

/// An `Option`, a list or a map whose structs are shown as `V`.
#[derive(Default)]
#[repr(transparent)]
pub(crate) struct Faceted<V, C>(C, PhantomData<V>);

impl<V, C> Faceted<V, C> {
    #[inline]
    pub(crate) fn of(holder: &C) -> &Self {
        // SAFETY: see the invariant.
        unsafe { &*std::ptr::from_ref(holder).cast() }
    }

    #[inline]
    pub(crate) fn of_mut(holder: &mut C) -> &mut Self {
        // SAFETY: see the invariant.
        unsafe { &mut *std::ptr::from_mut(holder).cast() }
    }
}

impl<V: Facet<Struct = T>, T: Fields> Faceted<V, Option<Box<T>>> {
    fn content(&mut self, cx: &mut Context) -> Result<&mut V> {
        crate::reflect::Pointer::fill(&mut self.0, cx).map(V::of_mut)
    }
}

impl<V: Facet<Struct = T>, T: Fields> Value for Faceted<V, Option<Box<T>>> {
    fn view(&self) -> Ref<'_> {
        self.0.as_deref().map_or(Ref::Absent, |inner| V::of(inner).view())
    }

    fn view_mut(&mut self) -> Mut<'_> {
        Mut::Optional(self)
    }

    fn is_set(&self) -> bool {
        self.0.is_some()
    }
}

impl<V: Facet<Struct = T>, T: Fields> AnyOption for Faceted<V, Option<Box<T>>> {
    fn clear(&mut self) {
        self.0 = None;
    }

    fn get_mut(&mut self) -> Option<Mut<'_>> {
        Some(V::of_mut(self.0.as_deref_mut()?).view_mut())
    }

    fn fill(&mut self, cx: &mut Context) -> Result<Mut<'_>> {
        self.content(cx).map(V::view_mut)
    }
}

impl<V: Facet<Struct = T>, T: Fields> Wire for Faceted<V, Option<Box<T>>> {
    fn merge(&mut self, field: Field<'_>, cx: &mut Context) -> Result<()> {
        Wire::merge(self.content(cx)?, field, cx)
    }

    fn put<S: Sink>(&self, number: u32, out: S) -> S {
        self.0.iter().fold(out, |out, inner| V::of(inner).put(number, out))
    }
}

impl<V: Facet<Struct = T>, T: Fields> Faceted<V, Vec<T>> {
    /// The item at `index`, which is made if `index` is the length.
    fn at(&mut self, index: usize, cx: &mut Context) -> Result<&mut V> {
        self.0.item_mut(index, cx)?;
        Ok(V::of_mut(&mut self.0[index]))
    }
}

impl<V: Facet<Struct = T>, T: Fields> Value for Faceted<V, Vec<T>> {
    fn view(&self) -> Ref<'_> {
        Ref::List(self)
    }

    fn view_mut(&mut self) -> Mut<'_> {
        Mut::List(self)
    }

    fn is_set(&self) -> bool {
        !self.0.is_empty()
    }
}

impl<V: Facet<Struct = T>, T: Fields> AnyList for Faceted<V, Vec<T>> {
    fn len(&self) -> usize {
        self.0.len()
    }

    fn item(&self, index: usize) -> Ref<'_> {
        V::of(&self.0[index]).view()
    }

    fn item_mut(&mut self, index: usize, cx: &mut Context) -> Result<Mut<'_>> {
        self.at(index, cx).map(V::view_mut)
    }

    fn finish(&mut self, len: usize) {
        self.0.finish(len);
    }
}

impl<V: Facet<Struct = T>, T: Fields> Wire for Faceted<V, Vec<T>> {
    fn merge(&mut self, field: Field<'_>, cx: &mut Context) -> Result<()> {
        let index = self.0.len();
        let merged = Wire::merge(self.at(index, cx)?, field, cx);
        merged.map_err(at_index(index))
    }

    fn put<S: Sink>(&self, number: u32, out: S) -> S {
        self.0.iter().rfold(out, |out, inner| V::of(inner).put(number, out))
    }
}

impl<V: Facet<Struct = T>, T: Fields> Value for Faceted<V, Map<T>> {
    fn view(&self) -> Ref<'_> {
        Ref::Map(self)
    }

    fn view_mut(&mut self) -> Mut<'_> {
        Mut::Map(self)
    }

    fn is_set(&self) -> bool {
        !self.0.is_empty()
    }
}

impl<V: Facet<Struct = T>, T: Fields> AnyMap for Faceted<V, Map<T>> {
    fn len(&self) -> usize {
        self.0.len()
    }

    fn clear(&mut self) {
        AnyMap::clear(&mut self.0);
    }

    fn try_for_each<'a>(&'a self, visit: EntryVisitor<'_, 'a>) -> Result<()> {
        self.0.iter().try_for_each(|(key, inner)| visit(key, V::of(inner).view()))
    }

    fn for_each_mut(&mut self, visit: &mut dyn FnMut(Mut<'_>)) {
        for (_, inner) in &mut self.0 {
            visit(V::of_mut(inner).view_mut());
        }
    }

    fn insert(&mut self, key: Str, cx: &mut Context) -> Result<Mut<'_>> {
        Ok(V::of_mut(cx.new_entry(&mut self.0, key)?).view_mut())
    }

    fn finish(&mut self, cx: &mut Context) {
        self.0.finish(cx);
    }
}

impl<V: Facet<Struct = T>, T: Fields> Wire for Faceted<V, Map<T>> {
    fn merge(&mut self, field: Field<'_>, cx: &mut Context) -> Result<()> {
        let len = field.payload()?.len();
        if self.0.is_empty() {
            cx.reserve_entries(&mut self.0, field.run_length())?;
        }
        let mut check = |replaced| Wire::merge(&mut V::default(), replaced, cx);
        let (name, value) = split_entry(field.tail, len, &mut check)?;
        let mut key = Str::new();
        cx.read_text(name, &mut key)?;
        let target = V::of_mut(cx.new_entry(&mut self.0, key)?);
        let merged = value.map_or(Ok(()), |value| Wire::merge(target, value, cx));
        merged.map_err(|error| error.within(Segment::Key(Str::from_wire(name))))
    }

    fn put<S: Sink>(&self, number: u32, out: S) -> S {
        self.0.iter().rfold(out, |out, (key, inner)| {
            out.nested(number, |out| key.put(1, V::of(inner).put(2, out)))
        })
    }
}
