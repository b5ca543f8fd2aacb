/// A few bits that tell how alike two objects are, in any format: a set of hashes of the text after
/// each `/` and `_`, as in images, paths, label keys and the names of variables.
pub(super) struct Sketch([u64; 4]);

impl Sketch {
    pub(super) fn of(bytes: &[u8]) -> Sketch {
        let mut bits = [0; 4];
        for start in memchr::memchr2_iter(b'/', b'_', bytes) {
            if let Some(text) = bytes[start..].first_chunk() {
                let hash = u64::from_le_bytes(*text).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 56;
                bits[hash as usize / 64] |= 1 << (hash % 64);
            }
        }
        Sketch(bits)
    }

    /// How much of this one `other` lacks.
    pub(super) fn missing_from(&self, other: &Sketch) -> u32 {
        self.0.iter().zip(other.0).map(|(ours, theirs)| (ours & !theirs).count_ones()).sum()
    }
}
