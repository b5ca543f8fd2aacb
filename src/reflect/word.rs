//! One word that holds either some bits or a box.
//!
//! The `unsafe` rests on one invariant, which only this file can break: **if the lowest bit of the
//! address is set, the pointer without that bit came from `Box::into_raw`, and is owned by this
//! word.** Any other address is plain bits.
#![allow(unsafe_code)]

use std::marker::PhantomData;
use std::ptr;

const BOXED: usize = 1;

pub(super) struct Word<T>(*mut T, PhantomData<Box<T>>);

// SAFETY: it owns a `T` as a box does.
unsafe impl<T: Send> Send for Word<T> {}
// SAFETY: the same.
unsafe impl<T: Sync> Sync for Word<T> {}

impl<T> Word<T> {
    pub(super) fn boxed(value: T) -> Word<T> {
        const { assert!(align_of::<T>() > BOXED) };
        Word(Box::into_raw(Box::new(value)).map_addr(|address| address | BOXED), PhantomData)
    }

    /// Whether it has neither a bit nor a box.
    #[inline(always)]
    pub(super) fn is_blank(&self) -> bool {
        self.0.is_null()
    }

    /// The bits, or else the content of the box.
    #[inline(always)]
    pub(super) fn get(&self) -> Result<u64, &T> {
        match self.pointer() {
            // SAFETY: see the invariant.
            Some(pointer) => Err(unsafe { &*pointer }),
            None => Ok(self.0.addr() as u64 >> 1),
        }
    }

    #[inline(always)]
    pub(super) fn boxed_mut(&mut self) -> Option<&mut T> {
        // SAFETY: see the invariant.
        self.pointer().map(|pointer| unsafe { &mut *pointer })
    }

    /// Adds to the bits, unless it holds a box or they do not fit.
    #[inline(always)]
    pub(super) fn try_add(&mut self, bits: u64) -> bool {
        let fits = self.pointer().is_none() && bits >> (usize::BITS - 1) == 0;
        if fits {
            self.0 = ptr::without_provenance_mut(self.0.addr() | (bits as usize) << 1);
        }
        fits
    }

    #[inline(always)]
    fn pointer(&self) -> Option<*mut T> {
        (self.0.addr() & BOXED != 0).then(|| self.0.map_addr(|address| address - BOXED))
    }
}

impl<T> Default for Word<T> {
    #[inline(always)]
    fn default() -> Word<T> {
        Word(ptr::null_mut(), PhantomData)
    }
}

/// Every struct has one, and nearly none has a box: so that test is in line, and the rest is not.
impl<T> Drop for Word<T> {
    #[inline(always)]
    fn drop(&mut self) {
        #[cold]
        #[inline(never)]
        fn free<T>(boxed: Box<T>) {
            drop(boxed);
        }
        if let Some(pointer) = self.pointer() {
            // SAFETY: see the invariant. The word is not used again.
            free(unsafe { Box::from_raw(pointer) });
        }
    }
}

impl<T: Clone> Clone for Word<T> {
    #[inline]
    fn clone(&self) -> Word<T> {
        #[cold]
        #[inline(never)]
        fn copy<T: Clone>(value: &T) -> Word<T> {
            Word::boxed(value.clone())
        }
        self.get().map_or_else(copy, |_| Word(self.0, PhantomData))
    }
}
