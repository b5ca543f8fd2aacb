//! Holds a decoder to the limits on depth and memory.

use super::Context;
use crate::error::{Error, Result, limits};
use crate::{Map, Str};

/// The two counters in front of an allocated `Str` or `RawJson`.
const SHARED_HEADER: usize = 2 * size_of::<usize>();

impl Context {
    /// Runs `read`, and takes back what it used of the limits if it gives nothing.
    pub(crate) fn attempt<T>(&mut self, read: impl FnOnce(&mut Context) -> Option<T>) -> Option<T> {
        let before = (self.depth_left, self.memory_left);
        let value = read(self);
        if value.is_none() {
            (self.depth_left, self.memory_left) = before;
        }
        value
    }

    /// Goes down a level. Pair it with [`Context::leave`], except after an error.
    #[inline(always)]
    pub(crate) fn enter(&mut self) -> Result<()> {
        match self.depth_left.checked_sub(1) {
            Some(left) => self.depth_left = left,
            None => return Err(self.too_deep()),
        }
        Ok(())
    }

    #[inline(always)]
    pub(crate) fn leave(&mut self) {
        self.depth_left += 1;
    }

    #[inline]
    pub(crate) fn depth_left(&self) -> usize {
        self.depth_left
    }

    #[cfg(feature = "view")]
    #[inline]
    pub(crate) fn memory_left(&self) -> usize {
        self.memory_left
    }

    #[cold]
    pub(crate) fn too_deep(&self) -> Error {
        limits::too_deep(self.limits.depth())
    }

    /// Accounts for memory, before it is allocated.
    #[inline(always)]
    pub(crate) fn charge(&mut self, bytes: usize) -> Result<()> {
        match self.memory_left.checked_sub(bytes) {
            Some(left) => self.memory_left = left,
            None => return Err(self.out_of_memory()),
        }
        Ok(())
    }

    #[inline]
    pub(crate) fn charge_shared(&mut self, len: usize) -> Result<()> {
        self.charge(SHARED_HEADER + len)
    }

    #[cold]
    fn out_of_memory(&self) -> Error {
        limits::out_of_memory(self.limits.memory(self.input_len))
    }

    /// Makes room for `wanted` more items: exactly in an empty list, else by at least doubling.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn grow<T>(&mut self, list: &mut Vec<T>, wanted: usize) -> Result<()> {
        let additional = wanted.max(list.len());
        self.charge(additional.saturating_mul(size_of::<T>()))?;
        if list.capacity() == 0 {
            *list = Vec::with_capacity(additional);
        } else {
            list.reserve_exact(additional);
        }
        Ok(())
    }

    /// Adds a zero value to a list. If that is full, it first makes room for `wanted` items.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn push<'l, T: Default>(
        &mut self,
        list: &'l mut Vec<T>,
        wanted: usize,
    ) -> Result<&'l mut T> {
        let index = list.len();
        // With no way left to grow, the value is made in its place and not copied there.
        while list.len() == list.capacity() {
            self.grow(list, wanted)?;
        }
        list.push(T::default());
        Ok(&mut list[index])
    }

    /// Makes room for `count` more entries.
    #[inline]
    pub(crate) fn reserve_entries<V>(&mut self, map: &mut Map<V>, count: usize) -> Result<()> {
        self.charge(count.saturating_mul(size_of::<(Str, V)>()))?;
        map.reserve(count);
        Ok(())
    }

    /// A zero value under `key`, in place of any earlier one.
    #[inline]
    pub(crate) fn new_entry<'m, V: Default>(
        &mut self,
        map: &'m mut Map<V>,
        key: Str,
    ) -> Result<&'m mut V> {
        match map.spare_room() {
            Some(0) => self.reserve_entries(map, map.len().max(1))?,
            Some(_) => {}
            // The nodes of a tree, and a shared map's copy, may be half empty.
            None => self.charge(2 * size_of::<(Str, V)>())?,
        }
        let (value, was_present) = map.slot(key);
        if was_present {
            *value = V::default();
        }
        Ok(value)
    }
}
