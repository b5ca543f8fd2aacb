//! The layout of [`Str`](super::Str).
//!
//! The `unsafe` here skips UTF-8 checks that were already made. That rests on an invariant which
//! only this file can break: **the first `len` bytes of an [`Inline`] are UTF-8.**
//!
//! It also writes, copies and drops a string as whole words, where the compiler would go by its
//! fields. That rests on **each pointer in a [`Storage`] having the same bits as its clones.**
#![allow(unsafe_code)]

use std::mem::{self, ManuallyDrop};
use std::sync::Arc;

use arcstr::ArcStr;

/// The longest text that needs no allocation.
pub(crate) const INLINE_CAPACITY: usize = 15;

/// `ManuallyDrop` lets [`Drop`] test for the inline case in line, and free out of line.
pub(super) struct Repr(ManuallyDrop<Storage>);

enum Storage {
    Inline(Inline),
    Shared(ArcStr),
    NotUtf8(Arc<NotUtf8>),
}

/// The bytes past `len` are zero.
#[derive(Clone, Copy)]
#[repr(C, align(8))]
struct Inline {
    bytes: [u8; INLINE_CAPACITY],
    len: Len,
}

struct NotUtf8 {
    original: Box<[u8]>,
    readable: Box<str>,
}

/// A length whose unused values hold the tags of `Storage` and `Option`.
#[derive(Clone, Copy, PartialEq)]
#[repr(u8)]
#[rustfmt::skip]
#[expect(dead_code, reason = "most are made from their numbers")]
enum Len { L0, L1, L2, L3, L4, L5, L6, L7, L8, L9, L10, L11, L12, L13, L14, L15 }

impl Inline {
    /// The caller keeps the invariant: `word` holds `len` bytes of UTF-8, then zeros.
    #[inline(always)]
    const fn new(word: u128, len: usize) -> Inline {
        let last = (len & INLINE_CAPACITY) as u128;
        // SAFETY: the last byte is the `Len`, and any number up to 15 is one.
        unsafe { mem::transmute((word & (u128::MAX >> 8) | last << 120).to_le_bytes()) }
    }

    #[inline(always)]
    const fn as_bytes(&self) -> &[u8] {
        self.bytes.split_at(self.len as usize).0
    }

    #[inline(always)]
    fn word(&self) -> u128 {
        // SAFETY: it is 16 bytes, with no padding.
        u128::from_le_bytes(unsafe { mem::transmute::<Inline, [u8; 16]>(*self) }) & (u128::MAX >> 8)
    }
}

/// Up to 15 bytes as a little-endian number. Overlapping loads spare a call to `memcpy`.
#[inline(always)]
const fn load(bytes: &[u8]) -> u128 {
    let len = bytes.len();
    if let (Some(head), Some(tail)) = (bytes.first_chunk(), bytes.last_chunk()) {
        let high = (u64::from_le_bytes(*tail) >> 8) >> (8 * (INLINE_CAPACITY - len));
        u64::from_le_bytes(*head) as u128 | (high as u128) << 64
    } else if let (Some(head), Some(tail)) = (bytes.first_chunk(), bytes.last_chunk()) {
        let tail = (u32::from_le_bytes(*tail) as u64) << (8 * (len - 4));
        (u32::from_le_bytes(*head) as u64 | tail) as u128
    } else if let [first, ..] = bytes {
        let middle = (bytes[len / 2] as u32) << (8 * (len / 2));
        let last = (bytes[len - 1] as u32) << (8 * (len - 1));
        (*first as u32 | middle | last) as u128
    } else {
        0
    }
}

/// The standard library's takes the last bytes one by one, and most strings have little else.
#[inline(always)]
pub(crate) fn is_ascii(bytes: &[u8]) -> bool {
    let word = |block: &[u8; 16]| u128::from_le_bytes(*block);
    is_ascii_word(match bytes.last_chunk() {
        Some(last) => bytes.as_chunks().0.iter().fold(word(last), |all, block| all | word(block)),
        None => load(bytes),
    })
}

#[inline(always)]
fn is_ascii_word(word: u128) -> bool {
    (word as u64 | (word >> 64) as u64) & 0x8080_8080_8080_8080 == 0
}

impl Repr {
    #[inline(always)]
    const fn wrap(storage: Storage) -> Repr {
        Repr(ManuallyDrop::new(storage))
    }

    /// Panics if `text` is longer than [`INLINE_CAPACITY`].
    #[inline]
    pub(super) const fn inline(text: &str) -> Repr {
        assert!(text.len() <= INLINE_CAPACITY);
        Repr::wrap(Storage::Inline(Inline::new(load(text.as_bytes()), text.len())))
    }

    #[inline(always)]
    pub(super) const fn empty() -> Repr {
        Repr::wrap(Storage::Inline(Inline { bytes: [0; INLINE_CAPACITY], len: Len::L0 }))
    }

    #[inline(always)]
    pub(super) fn new(text: &str) -> Repr {
        if text.len() <= INLINE_CAPACITY {
            Repr::inline(text)
        } else {
            Repr::wrap(Storage::Shared(ArcStr::from(text)))
        }
    }

    #[inline(always)]
    pub(super) fn set_short_ascii(&mut self, bytes: &[u8]) -> bool {
        bytes.len() <= INLINE_CAPACITY && self.set_ascii_word(load(bytes), bytes.len())
    }

    /// With the bytes after the text at hand, its length needs no branch.
    #[inline(always)]
    pub(super) fn set_start_of_block(&mut self, block: &[u8; 16], len: usize) -> bool {
        static MASKS: [[u8; 16]; 2] = [[0xff; 16], [0; 16]];
        len <= INLINE_CAPACITY && {
            let mask = MASKS.as_flattened()[16 - len..].as_chunks().0[0];
            self.set_ascii_word(u128::from_le_bytes(*block) & u128::from_le_bytes(mask), len)
        }
    }

    /// `word` holds `len` bytes, then zeros.
    #[inline(always)]
    fn set_ascii_word(&mut self, word: u128, len: usize) -> bool {
        let Storage::Inline(inline) = &mut *self.0 else { return false };
        let is_ascii = is_ascii_word(word);
        if is_ascii {
            *inline = Inline::new(word, len);
        }
        is_ascii
    }

    #[inline(always)]
    pub(super) fn from_bytes(bytes: &[u8]) -> Repr {
        if is_ascii(bytes) {
            // SAFETY: ASCII is UTF-8.
            Repr::new(unsafe { str::from_utf8_unchecked(bytes) })
        } else {
            Repr::from_other_than_ascii(bytes)
        }
    }

    /// Writes in place, which spares the wait for a copy of what has just been written.
    #[inline(always)]
    pub(super) fn set(&mut self, bytes: &[u8]) {
        if bytes.len() > INLINE_CAPACITY && self.as_word().is_some() && is_ascii(bytes) {
            // SAFETY: ASCII is UTF-8.
            let text = unsafe { str::from_utf8_unchecked(bytes) };
            self.0 = ManuallyDrop::new(Storage::Shared(ArcStr::from(text)));
        } else {
            self.replace(bytes);
        }
    }

    #[inline(never)]
    fn replace(&mut self, bytes: &[u8]) {
        *self = Repr::from_bytes(bytes);
    }

    #[cold]
    fn from_other_than_ascii(bytes: &[u8]) -> Repr {
        match str::from_utf8(bytes) {
            Ok(text) => Repr::new(text),
            Err(_) => Repr::wrap(Storage::NotUtf8(Arc::new(NotUtf8 {
                original: bytes.into(),
                readable: super::replace_bad_bytes(bytes).into(),
            }))),
        }
    }

    #[inline]
    pub(super) fn as_str(&self) -> &str {
        match &*self.0 {
            // SAFETY: the invariant. An `Inline` is empty, or made from a whole `&str`, or made
            // from bytes without a high bit; and it is only ever replaced whole.
            Storage::Inline(inline) => unsafe { str::from_utf8_unchecked(inline.as_bytes()) },
            Storage::Shared(text) => text,
            Storage::NotUtf8(text) => &text.readable,
        }
    }

    #[inline(always)]
    pub(super) fn original_bytes(&self) -> &[u8] {
        match &*self.0 {
            Storage::Inline(inline) => inline.as_bytes(),
            Storage::Shared(text) => text.as_bytes(),
            Storage::NotUtf8(text) => &text.original,
        }
    }

    /// Inline text as a little-endian number, with its length.
    #[inline(always)]
    pub(super) fn as_word(&self) -> Option<(u128, usize)> {
        match &*self.0 {
            Storage::Inline(inline) => Some((inline.word(), inline.len as usize)),
            _ => None,
        }
    }

    #[inline(always)]
    pub(super) fn is_empty(&self) -> bool {
        matches!(*self.0, Storage::Inline(Inline { len: Len::L0, .. }))
    }

    #[inline]
    pub(super) fn is_utf8(&self) -> bool {
        !matches!(*self.0, Storage::NotUtf8(_))
    }

    /// A clone without a call, for the one place where nearly every string is shared.
    #[inline(always)]
    pub(super) fn clone_in_line(&self) -> Repr {
        match &*self.0 {
            Storage::Shared(text) => Repr::wrap(Storage::Shared(text.clone())),
            _ => self.clone(),
        }
    }

    #[inline(never)]
    fn add_owner(&self) {
        match &*self.0 {
            Storage::Inline(_) => {}
            Storage::Shared(text) => mem::forget(text.clone()),
            Storage::NotUtf8(text) => mem::forget(text.clone()),
        }
    }

    /// # Safety
    ///
    /// `self` must not be used again.
    #[inline(never)]
    unsafe fn release(&mut self) {
        // SAFETY: the caller's promise.
        unsafe { ManuallyDrop::drop(&mut self.0) }
    }
}

impl Clone for Repr {
    #[inline(always)]
    fn clone(&self) -> Repr {
        if !matches!(*self.0, Storage::Inline(_)) {
            self.add_owner();
        }
        // SAFETY: a clone of either pointer has the same bits, and the copy has just been counted.
        unsafe { std::ptr::read(self) }
    }
}

impl Drop for Repr {
    #[inline(always)]
    fn drop(&mut self) {
        if !matches!(*self.0, Storage::Inline(_)) {
            // SAFETY: this is its last use.
            unsafe { self.release() }
        }
    }
}
