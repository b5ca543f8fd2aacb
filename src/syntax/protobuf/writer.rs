//! The [`Sink`] that fills a buffer.
//!
//! The buffer is not zeroed first, which would take as long as copying a large Secret into it. The
//! `unsafe` rests on one invariant, which only this file can break: **a [`Writer`] shrinks only by
//! bytes that it has written.**
#![allow(unsafe_code)]

use std::mem::MaybeUninit;

use super::sink::{Sink, varint_len};
use crate::Str;

/// Appends what `fill` puts, which must be exactly `len` bytes.
#[inline]
pub(super) fn append(out: &mut Vec<u8>, len: usize, fill: impl FnOnce(Writer<'_>) -> Writer<'_>) {
    out.reserve(len);
    let unfilled = fill(Writer(&mut out.spare_capacity_mut()[..len]));
    assert!(unfilled.0.is_empty(), "a message is as long as it was measured to be");
    // SAFETY: `fill` cannot make a `Writer`, so it returned the one it was given. That has shrunk
    // from `len` bytes to none, so by the invariant all of them are written.
    unsafe { out.set_len(out.len() + len) };
}

/// The part of a measured buffer that is still to be filled.
pub(super) struct Writer<'a>(&'a mut [MaybeUninit<u8>]);

impl<'a> Writer<'a> {
    /// The caller must write all of the `len` bytes.
    #[inline(always)]
    fn claim(self, len: usize) -> (Writer<'a>, &'a mut [MaybeUninit<u8>]) {
        let (unfilled, claimed) = self.0.split_at_mut(self.0.len().wrapping_sub(len));
        (Writer(unfilled), claimed)
    }

    #[inline(never)]
    fn long_varint(self, mut value: u64) -> Writer<'a> {
        let (out, claimed) = self.claim(varint_len(value));
        for byte in claimed {
            byte.write(value as u8 & 0x7f | if value < 0x80 { 0 } else { 0x80 });
            value >>= 7;
        }
        out
    }

    #[inline(never)]
    fn long_text(self, text: &Str) -> Writer<'a> {
        self.with_length(text.wire_bytes())
    }
}

impl Sink for Writer<'_> {
    #[inline(always)]
    fn position(&self) -> usize {
        self.0.len()
    }

    #[inline(always)]
    fn bytes(self, bytes: &[u8]) -> Self {
        let (out, claimed) = self.claim(bytes.len());
        claimed.write_copy_of_slice(bytes);
        out
    }

    #[inline(always)]
    fn varint(self, value: u64) -> Self {
        match value {
            ..0x80 => self.bytes(&[value as u8]),
            0x80..0x4000 => self.bytes(&[value as u8 | 0x80, (value >> 7) as u8]),
            _ => self.long_varint(value),
        }
    }

    #[inline]
    fn text(self, text: &Str) -> Self {
        match (text.as_word(), self.0.last_chunk_mut::<16>()) {
            // One wide store. What it spills in front of the string is overwritten later.
            (Some((word, len)), Some(room)) => {
                room.write_copy_of_slice(
                    &((word << 8 | len as u128) << (8 * (15 - len))).to_le_bytes(),
                );
                self.claim(len + 1).0
            }
            _ => self.long_text(text),
        }
    }
}
