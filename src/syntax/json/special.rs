//! Finds the bytes of a string that do not stand for themselves, sixteen at a time.
//!
//! The `unsafe` here calls SSE2 instructions, and touches no memory. It rests on one invariant:
//! **it is compiled only for targets that always have SSE2.**
#![allow(unsafe_code)]

/// A class of ASCII bytes to search for. Control and non-ASCII bytes always belong to it.
pub(super) trait Special: Sized {
    const BYTES: &[u8];

    #[cfg(test)]
    fn contains(byte: u8) -> bool {
        Self::BYTES.iter().fold((byte as i8) < 0x20, |found, &special| found | (byte == special))
    }

    /// The index of the first special byte, if there is one.
    #[inline(always)]
    fn find_in(block: &[u8; 16]) -> Option<usize> {
        cfg_select! {
            all(target_arch = "x86_64", target_feature = "sse2") => {
                // SAFETY: the invariant, which is the condition of this arm.
                unsafe { find_by_vector::<Self>(block) }
            }
            _ => { find_by_words::<Self>(block) }
        }
    }

    /// How many bytes come before the first special one.
    #[inline(always)]
    fn span(bytes: &[u8]) -> usize {
        let mut rest = bytes;
        while let Some((block, after)) = rest.split_first_chunk() {
            if let Some(index) = Self::find_in(block) {
                return bytes.len() - rest.len() + index;
            }
            rest = after;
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

#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
#[target_feature(enable = "sse2")]
#[inline]
fn find_by_vector<S: Special>(block: &[u8; 16]) -> Option<usize> {
    use std::arch::x86_64::*;

    let word = u128::from_le_bytes(*block);
    let bytes = _mm_set_epi64x((word >> 64) as i64, word as i64);
    // As signed numbers, the bytes that are not ASCII are below the space too.
    let mut marks = _mm_cmplt_epi8(bytes, _mm_set1_epi8(0x20));
    for &special in S::BYTES {
        marks = _mm_or_si128(marks, _mm_cmpeq_epi8(bytes, _mm_set1_epi8(special as i8)));
    }
    let marks = _mm_movemask_epi8(marks);
    (marks != 0).then_some(marks.trailing_zeros() as usize)
}

#[cfg(any(test, not(all(target_arch = "x86_64", target_feature = "sse2"))))]
#[inline(always)]
fn find_by_words<S: Special>(block: &[u8; 16]) -> Option<usize> {
    const ONES: u64 = u64::from_ne_bytes([1; 8]);
    // This sets the high bit of the first special byte. Later bytes may be marked wrongly.
    let mark = |word: u64| {
        let control = word.wrapping_sub(ONES * 0x20) | word;
        let equal = |byte: u8| (word ^ (ONES * u64::from(byte))).wrapping_sub(ONES);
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
                assert_eq!(NeedsEscape::span(&text), found.unwrap_or(len), "{text:?}");
                if let Ok(block) = text[..].try_into() {
                    assert_eq!(find_by_words::<NeedsEscape>(block), found, "{text:?}");
                }
            }
        }
    }
}
