//! The choices that make a valid object.
//!
//! Each choice reads the one byte that its place in the object hashes to. So a changed byte changes
//! a few fields, where reading in order would shift all the later ones. Zeros choose the plainest.

/// How many bytes one object can use.
pub const MOST_BYTES: usize = 1024;

#[derive(Clone, Copy)]
pub struct Dice<'a> {
    bytes: &'a [u8],
    place: u64,
    rolls: u64,
}

/// The finaliser of SplitMix64.
pub fn mix(number: u64) -> u64 {
    let number = number.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let number = (number ^ number >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let number = (number ^ number >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    number ^ number >> 31
}

impl<'a> Dice<'a> {
    pub fn new(bytes: &'a [u8]) -> Dice<'a> {
        Dice { bytes, place: 0, rolls: 0 }
    }

    /// The dice of a field or an item, which do not depend on what has been rolled here.
    pub fn at(&self, step: usize) -> Dice<'a> {
        Dice { place: mix(self.place ^ step as u64), rolls: 0, ..*self }
    }

    /// The dice of a choice that belongs to no one field.
    pub fn named(&self, name: &str) -> Dice<'a> {
        self.at(name.bytes().fold(1, |hash: usize, it| hash.wrapping_mul(257) ^ usize::from(it)))
    }

    fn roll(&mut self) -> usize {
        self.rolls += 1;
        let hash = mix(self.place.wrapping_add(self.rolls << 32));
        // As in linear hashing, one more byte takes over only some choices of one other.
        let mask = self.bytes.len().next_power_of_two() - 1;
        let index = hash as usize & mask;
        let byte = self.bytes.get(index).or(self.bytes.get(index & mask >> 1)).unwrap_or(&0);
        // Two choices that share a byte each see it shuffled in their own way.
        let [.., first, second] = hash.to_le_bytes();
        byte.wrapping_mul(first | 1).rotate_left(4).wrapping_mul(second | 1).into()
    }

    /// `end` is at most 65,536.
    pub fn below(&mut self, end: usize) -> usize {
        if end <= 64 {
            (self.roll() * end) >> 8
        } else {
            ((self.roll() << 8 | self.roll()) * end) >> 16
        }
    }

    pub fn chance(&mut self, percent: u8) -> bool {
        (255 - self.roll()) * 100 < usize::from(percent) * 256
    }

    pub fn pick<'c, T>(&mut self, choices: &'c [T]) -> &'c T {
        &choices[self.below(choices.len())]
    }

    /// `None` if there is no choice.
    pub fn choose<T>(&mut self, mut choices: impl Iterator<Item = T> + Clone) -> Option<T> {
        let index = self.below(choices.clone().count());
        choices.nth(index)
    }
}
