//! The [`Sink`] that fills a buffer.
//!
//! The buffer is not zeroed first, which would take as long as copying a large Secret into it. The
//! `unsafe` rests on one invariant, which only this file can break: **a [`Writer`] shrinks only by
//! bytes that it has written, or else lets go of its buffer and stays empty.**
#![allow(unsafe_code)]

use std::mem::MaybeUninit;

use super::sink::{Sink, varint_len};
use crate::Str;

/// Nearly every object fits in this, and it fits in the processor's first cache.
const SCRATCH: usize = 24 << 10;

pub(super) type Fill<'f> = &'f dyn Fn(Writer<'_>) -> Writer<'_>;

/// Appends what `fill` puts, unless that is long. Copying it costs less than measuring it would.
#[inline(never)]
pub(super) fn append_if_short(out: &mut Vec<u8>, fill: Fill<'_>) -> bool {
    let mut scratch = [MaybeUninit::uninit(); SCRATCH];
    let unfilled = fill(Writer(&mut scratch)).0.len();
    if unfilled > 0 {
        // SAFETY: `fill` cannot make a `Writer`, so it returned the one it was given. That is not
        // empty, so by the invariant all that follows it is written.
        out.extend_from_slice(unsafe { scratch[unfilled..].assume_init_ref() });
    }
    unfilled > 0
}

/// Appends what `fill` puts, which must be exactly `len` bytes.
pub(super) fn append(out: &mut Vec<u8>, len: usize, fill: Fill<'_>) {
    out.reserve(len);
    let room = &mut out.spare_capacity_mut()[..len];
    let start = room.as_ptr();
    let unfilled = fill(Writer(room)).0;
    let is_filled = unfilled.is_empty() && unfilled.as_ptr() == start;
    assert!(is_filled, "a message is as long as it was measured to be");
    // SAFETY: `fill` returned the `Writer` it was given. That has shrunk from `len` bytes to none
    // and is still at its buffer, so by the invariant all of them are written.
    unsafe { out.set_len(out.len() + len) };
}

/// The part of a buffer that is still to be filled.
pub(super) struct Writer<'a>(&'a mut [MaybeUninit<u8>]);

impl<'a> Writer<'a> {
    /// `write` must write all of the `len` bytes.
    #[inline(always)]
    fn claim(self, len: usize, write: impl FnOnce(&mut [MaybeUninit<u8>])) -> Writer<'a> {
        let Some(start) = self.0.len().checked_sub(len) else {
            std::hint::cold_path();
            return Writer(&mut []);
        };
        let (unfilled, claimed) = self.0.split_at_mut(start);
        write(claimed);
        Writer(unfilled)
    }

    #[inline(never)]
    fn long_varint(self, mut value: u64) -> Writer<'a> {
        // The seconds of a time.
        if (1 << 28..1 << 35).contains(&value) {
            let byte = |index: u32| (value >> (7 * index)) as u8 | 0x80;
            return self.bytes(&[byte(0), byte(1), byte(2), byte(3), (value >> 28) as u8]);
        }
        self.claim(varint_len(value), |claimed| {
            for byte in claimed {
                byte.write(value as u8 & 0x7f | if value < 0x80 { 0 } else { 0x80 });
                value >>= 7;
            }
        })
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
        self.claim(bytes.len(), |claimed| {
            claimed.write_copy_of_slice(bytes);
        })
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
            (Some((_, 0)), _) => self.bytes(&[0]),
            // One wide store. What it spills in front of the string is overwritten later.
            (Some((word, len)), Some(room)) => {
                room.write_copy_of_slice(
                    &((word << 8 | len as u128) << (8 * (15 - len))).to_le_bytes(),
                );
                self.claim(len + 1, |_already_written| {})
            }
            _ => self.long_text(text),
        }
    }
}
