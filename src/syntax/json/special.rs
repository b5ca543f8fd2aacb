//! Finds the bytes of JSON that do not stand for themselves, sixteen at a time.
//!
//! The `unsafe` here calls SSE2 instructions, and touches no memory. It rests on one invariant:
//! **it is compiled only for targets that always have SSE2.**
#![allow(unsafe_code)]

/// A class of ASCII bytes to search for. Control and non-ASCII bytes always belong to it.
pub(super) trait Special: Sized {
    /// Each is a byte, and a bit of it that may also be clear: so one comparison can find two.
    const BYTES: &[(u8, u8)];

    #[cfg(test)]
    fn contains(byte: u8) -> bool {
        (byte as i8) < 0x20 || Self::BYTES.iter().any(|&(special, bit)| byte | bit == special)
    }

    /// The index of the first special byte, if there is one.
    #[inline(always)]
    fn find_in(block: &[u8; 16]) -> Option<usize> {
        cfg_select! {
            all(target_arch = "x86_64", target_feature = "sse2") => {
                // SAFETY: the invariant, which is the condition of this arm.
                unsafe { sse2::find::<Self>(block) }
            }
            _ => { find_by_words::<Self>(block) }
        }
    }

    /// How many bytes come before the first special one.
    #[inline(always)]
    fn span(bytes: &[u8]) -> usize {
        for block in bytes.as_chunks().0 {
            if let Some(index) = Self::find_in(block) {
                return block.as_ptr().addr() - bytes.as_ptr().addr() + index;
            }
        }
        // The last block overlaps bytes that are known to be plain.
        match bytes.last_chunk() {
            Some(last) => Self::find_in(last).map_or(bytes.len(), |index| bytes.len() - 16 + index),
            None => span_of_few::<Self>(bytes),
        }
    }
}

#[inline(never)]
fn span_of_few<S: Special>(bytes: &[u8]) -> usize {
    let mut block = [0; 16];
    block[..bytes.len()].copy_from_slice(bytes);
    S::find_in(&block).unwrap_or(bytes.len())
}

/// A bit for each byte that is `wanted`, the first lowest.
#[inline(always)]
pub(crate) fn bits_of(block: &[u8; 64], wanted: u8) -> u64 {
    cfg_select! {
        all(target_arch = "x86_64", target_feature = "sse2") => {
            // SAFETY: the invariant, which is the condition of this arm.
            unsafe { sse2::bits_of(block, wanted) }
        }
        _ => { bits_by_words(block, wanted) }
    }
}

#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
mod sse2 {
    use std::arch::x86_64::*;

    /// The intrinsics that make a vector are slow in a debug build.
    #[inline(always)]
    const fn vector(bytes: [u8; 16]) -> __m128i {
        // SAFETY: any 16 bytes are a vector.
        unsafe { std::mem::transmute(bytes) }
    }

    #[target_feature(enable = "sse2")]
    #[inline]
    pub(super) fn find<S: super::Special>(block: &[u8; 16]) -> Option<usize> {
        let bytes = vector(*block);
        // As signed numbers, the bytes that are not ASCII are below the space too.
        let (mut marks, mut specials) = (_mm_cmplt_epi8(bytes, vector([b' '; 16])), S::BYTES);
        while let [(special, bit), rest @ ..] = specials {
            let bytes = if *bit == 0 { bytes } else { _mm_or_si128(bytes, vector([*bit; 16])) };
            marks = _mm_or_si128(marks, _mm_cmpeq_epi8(bytes, vector([*special; 16])));
            specials = rest;
        }
        match _mm_movemask_epi8(marks) {
            0 => None,
            marks => Some(marks.trailing_zeros() as usize),
        }
    }

    #[target_feature(enable = "sse2")]
    #[inline]
    pub(super) fn bits_of(block: &[u8; 64], wanted: u8) -> u64 {
        let (wanted, mut bits, mut parts) = (vector([wanted; 16]), 0, block.as_chunks().0);
        while let [earlier @ .., last] = parts {
            bits = bits << 16 | _mm_movemask_epi8(_mm_cmpeq_epi8(vector(*last), wanted)) as u64;
            parts = earlier;
        }
        bits
    }
}

/// The comparison compiles to vector instructions, and the multiplication gathers the low bits of
/// eight bytes.
#[cfg(any(test, not(all(target_arch = "x86_64", target_feature = "sse2"))))]
#[inline(always)]
fn bits_by_words(block: &[u8; 64], wanted: u8) -> u64 {
    let mut equal = [0; 64];
    for (equal, &byte) in equal.iter_mut().zip(block) {
        *equal = u8::from(byte == wanted);
    }
    equal.as_chunks().0.iter().rev().fold(0, |bits, word| {
        bits << 8 | u64::from_le_bytes(*word).wrapping_mul(0x0102_0408_1020_4080) >> 56
    })
}

#[cfg(any(test, not(all(target_arch = "x86_64", target_feature = "sse2"))))]
#[inline(always)]
fn find_by_words<S: Special>(block: &[u8; 16]) -> Option<usize> {
    const ONES: u64 = u64::from_ne_bytes([1; 8]);
    // This sets the high bit of the first special byte. Later bytes may be marked wrongly.
    let mark = |word: u64| {
        let control = word.wrapping_sub(ONES * 0x20) | word;
        let equal = |(byte, bit): (u8, u8)| {
            ((word | (ONES * u64::from(bit))) ^ (ONES * u64::from(byte))).wrapping_sub(ONES)
        };
        S::BYTES.iter().fold(control, |marks, &special| marks | equal(special)) & (ONES * 0x80)
    };
    let word = u128::from_le_bytes(*block);
    let marks = u128::from(mark(word as u64)) | u128::from(mark((word >> 64) as u64)) << 64;
    (marks != 0).then_some(marks.trailing_zeros() as usize / 8)
}

#[cfg(test)]
mod tests {
    use super::super::text::NeedsEscape;
    use super::*;

    #[test]
    fn every_way_finds_every_byte_at_every_place() {
        for (len, byte) in (1..50).flat_map(|len| (0..=255).map(move |byte| (len, byte))) {
            for at in 0..len {
                let mut text = vec![b'a'; len];
                text[at] = byte;
                let found = NeedsEscape::contains(byte).then_some(at);
                assert_eq!(
                    found.is_some(),
                    !(32..128).contains(&byte) || br#""\<>&"#.contains(&byte)
                );
                assert_eq!(NeedsEscape::span(&text), found.unwrap_or(len), "{text:?}");
                if let Ok(block) = text[..].try_into() {
                    assert_eq!(find_by_words::<NeedsEscape>(block), found, "{text:?}");
                }
            }
        }
    }

    #[test]
    fn every_way_gives_a_bit_for_each_wanted_byte() {
        let mut random = fastrand::Rng::with_seed(0);
        for bits in [0, u64::MAX].into_iter().chain((0..100).map(|_| random.u64(..))) {
            let block = std::array::from_fn(|at| [0xa2, b'"'][(bits >> at & 1) as usize]);
            assert_eq!([bits_of(&block, b'"'), bits_by_words(&block, b'"')], [bits; 2]);
        }
    }
}
