//! The layout of [`Str`](super::Str).
//!
//! The `unsafe` here skips UTF-8 checks that were already made. It rests on one invariant, which
//! only this file can break: **the first `len` bytes of an [`Inline`] are UTF-8.**
#![allow(unsafe_code)]

use std::mem::{self, ManuallyDrop};
use std::sync::Arc;

use arcstr::ArcStr;

/// The longest text that needs no allocation.
pub(crate) const INLINE_CAPACITY: usize = 15;

/// `ManuallyDrop` lets [`Drop`] test for the inline case in line, and free out of line.
pub(super) struct Repr(ManuallyDrop<Storage>);

#[derive(Clone)]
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
enum Len { L0, L1, L2, L3, L4, L5, L6, L7, L8, L9, L10, L11, L12, L13, L14, L15 }

impl Len {
    #[inline(always)]
    #[rustfmt::skip]
    const fn new(len: usize) -> Len {
        match len & 15 {
            0 => Len::L0, 1 => Len::L1, 2 => Len::L2, 3 => Len::L3,
            4 => Len::L4, 5 => Len::L5, 6 => Len::L6, 7 => Len::L7,
            8 => Len::L8, 9 => Len::L9, 10 => Len::L10, 11 => Len::L11,
            12 => Len::L12, 13 => Len::L13, 14 => Len::L14, _ => Len::L15,
        }
    }
}

impl Inline {
    /// The caller keeps the invariant: `word` holds `len` bytes of UTF-8, then zeros.
    #[inline(always)]
    const fn new(word: u128, len: usize) -> Inline {
        let [bytes @ .., _] = word.to_le_bytes();
        Inline { bytes, len: Len::new(len) }
    }

    #[inline(always)]
    const fn as_bytes(&self) -> &[u8] {
        self.bytes.split_at(self.len as usize).0
    }

    #[inline(always)]
    fn word(&self) -> u128 {
        let mut bytes = [0; 16];
        bytes[..INLINE_CAPACITY].copy_from_slice(&self.bytes);
        u128::from_le_bytes(bytes)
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
    let all = match bytes.last_chunk() {
        Some(last) => bytes.as_chunks().0.iter().fold(word(last), |all, block| all | word(block)),
        None => load(bytes),
    };
    (all as u64 | (all >> 64) as u64) & 0x8080_8080_8080_8080 == 0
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
        let (Storage::Inline(inline), ..=INLINE_CAPACITY) = (&mut *self.0, bytes.len()) else {
            return false;
        };
        let word = load(bytes);
        let is_ascii = (word as u64 | (word >> 64) as u64) & 0x8080_8080_8080_8080 == 0;
        if is_ascii {
            *inline = Inline::new(word, bytes.len());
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

    #[inline(never)]
    fn share(&self) -> Repr {
        Repr(self.0.clone())
    }

    #[inline(never)]
    fn release(&mut self) {
        let empty = Storage::Inline(Inline::new(0, 0));
        drop(mem::replace(&mut *self.0, empty));
    }
}

impl Clone for Repr {
    #[inline(always)]
    fn clone(&self) -> Repr {
        match *self.0 {
            Storage::Inline(inline) => Repr::wrap(Storage::Inline(inline)),
            _ => self.share(),
        }
    }
}

impl Drop for Repr {
    #[inline(always)]
    fn drop(&mut self) {
        if !matches!(*self.0, Storage::Inline(_)) {
            self.release();
        }
    }
}
