mod repr;
mod serde;

use std::borrow::{Borrow, Cow};
use std::cmp::Ordering;
use std::convert::Infallible;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::str::FromStr;

pub(crate) use repr::INLINE_CAPACITY;
use repr::Repr;
#[cfg(feature = "cbor")]
pub(crate) use repr::is_ascii;

pub(crate) use self::serde::Text;

/// The string type of the API: immutable, cheap to clone, and free of allocation when short.
///
/// ```
/// use kubewire::Str;
///
/// let image = Str::from("nginx:1.29");
/// assert_eq!(image, "nginx:1.29");
/// assert_eq!(image.split_once(':'), Some(("nginx", "1.29")));
/// assert_eq!(String::from(image), "nginx:1.29");
/// ```
///
/// # Text that is not UTF-8
///
/// An apiserver stores and serves such strings. A `Str` reads with U+FFFD for each bad byte, and
/// keeps the original for protobuf. Two `Str`s compare by their original bytes; a `Str` and a
/// `&str` compare as they read.
///
/// ```
/// # use kubewire::Str;
/// let message = Str::from_wire(b"ok\xe2\x82");
/// assert_eq!(message, "ok\u{fffd}\u{fffd}");
/// assert_eq!(message.wire_bytes(), b"ok\xe2\x82");
/// ```
#[derive(Clone)]
pub struct Str(Repr);

impl Str {
    /// The empty string.
    #[inline(always)]
    pub const fn new() -> Str {
        Str(Repr::empty())
    }

    /// A constant of at most [`INLINE_CAPACITY`] bytes.
    #[inline]
    pub(crate) const fn inline(text: &str) -> Str {
        Str(Repr::inline(text))
    }

    /// A string of any bytes, UTF-8 or not.
    #[inline]
    pub fn from_wire(bytes: &[u8]) -> Str {
        Str(Repr::from_bytes(bytes))
    }

    /// Takes the value `bytes` if that needs no call, as for most strings. Says whether it did.
    #[inline(always)]
    pub(crate) fn set_short_ascii(&mut self, bytes: &[u8]) -> bool {
        self.0.set_short_ascii(bytes)
    }

    /// Becomes [`Str::from_wire`] of `bytes`.
    #[inline(always)]
    pub(crate) fn set_wire(&mut self, bytes: &[u8]) {
        self.0.set(bytes);
    }

    #[inline(always)]
    pub(crate) fn clone_in_line(&self) -> Str {
        Str(self.0.clone_in_line())
    }

    /// [`Str::set_short_ascii`] for the first `len` bytes of `block`.
    #[inline(always)]
    pub(crate) fn set_start_of_block(&mut self, block: &[u8; 16], len: usize) -> bool {
        self.0.set_start_of_block(block, len)
    }

    /// The text.
    #[inline]
    pub fn as_str(&self) -> &str {
        self.0.as_str()
    }

    /// The bytes that protobuf carries. They differ from the text's only if they are not UTF-8.
    #[inline(always)]
    pub fn wire_bytes(&self) -> &[u8] {
        self.0.original_bytes()
    }

    /// Whether the [wire bytes](Str::wire_bytes) are UTF-8, so that the text shows them exactly.
    #[inline]
    pub fn is_utf8(&self) -> bool {
        self.0.is_utf8()
    }

    /// Whether the string is empty, which in most fields means that it is not set.
    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Inline text as a little-endian number, with its length.
    #[inline(always)]
    pub(crate) fn as_word(&self) -> Option<(u128, usize)> {
        self.0.as_word()
    }
}

/// Go replaces each bad byte, where `String::from_utf8_lossy` replaces each bad sequence.
pub(crate) fn replace_bad_bytes(bytes: &[u8]) -> Cow<'_, str> {
    if let Ok(text) = str::from_utf8(bytes) {
        return Cow::Borrowed(text);
    }
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        text.extend(chunk.invalid().iter().map(|_| char::REPLACEMENT_CHARACTER));
    }
    Cow::Owned(text)
}

impl Default for Str {
    #[inline(always)]
    fn default() -> Str {
        Str::new()
    }
}

impl Deref for Str {
    type Target = str;

    #[inline]
    fn deref(&self) -> &str {
        self.as_str()
    }
}

impl AsRef<str> for Str {
    #[inline]
    fn as_ref(&self) -> &str {
        self
    }
}

/// Lets a `HashMap<Str, _>` be searched with a `&str`. A key that is not UTF-8 should be searched
/// for with a `&Str`.
impl Borrow<str> for Str {
    #[inline]
    fn borrow(&self) -> &str {
        self
    }
}

impl fmt::Debug for Str {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_str().fmt(f)
    }
}

impl fmt::Display for Str {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_str().fmt(f)
    }
}

impl PartialEq for Str {
    #[inline]
    fn eq(&self, other: &Str) -> bool {
        match (self.as_word(), other.as_word()) {
            (Some(ours), Some(theirs)) => ours == theirs,
            _ => self.wire_bytes() == other.wire_bytes(),
        }
    }
}

impl Eq for Str {}

impl PartialOrd for Str {
    #[inline]
    fn partial_cmp(&self, other: &Str) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Str {
    #[inline]
    fn cmp(&self, other: &Str) -> Ordering {
        match (self.as_word(), other.as_word()) {
            (Some((ours, our_len)), Some((theirs, their_len))) => {
                (ours.swap_bytes(), our_len).cmp(&(theirs.swap_bytes(), their_len))
            }
            _ => self.wire_bytes().cmp(other.wire_bytes()),
        }
    }
}

impl Hash for Str {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.as_str().hash(state);
    }
}

macro_rules! compare_with {
    ($($text:ty),*) => {$(
        impl PartialEq<$text> for Str {
            #[inline]
            fn eq(&self, other: &$text) -> bool {
                self[..] == other[..]
            }
        }

        impl PartialEq<Str> for $text {
            #[inline]
            fn eq(&self, other: &Str) -> bool {
                self[..] == other[..]
            }
        }
    )*};
}

compare_with!(str, &str, String);

macro_rules! convert_from {
    ($($text:ty),*) => {$(
        impl From<$text> for Str {
            #[inline]
            fn from(text: $text) -> Str {
                Str(Repr::new(&text))
            }
        }
    )*};
}

convert_from!(&str, String, &String, Box<str>, Cow<'_, str>);

impl From<&Str> for Str {
    #[inline]
    fn from(text: &Str) -> Str {
        text.clone()
    }
}

impl From<Str> for String {
    fn from(text: Str) -> String {
        text.as_str().to_owned()
    }
}

impl From<&Str> for String {
    fn from(text: &Str) -> String {
        text.as_str().to_owned()
    }
}

impl FromStr for Str {
    type Err = Infallible;

    fn from_str(text: &str) -> Result<Str, Infallible> {
        Ok(text.into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn is_two_words_even_when_optional() {
        assert_eq!(size_of::<Str>(), 16);
        assert_eq!(size_of::<Option<Str>>(), 16);
    }

    #[test]
    fn holds_every_prefix_of_mixed_text() {
        for source in ["abcdefghijklmnopqrstuvwxyz", "a\0é€😀bcdefg€hijklmn"] {
            for len in 0..=source.len() {
                let bytes = &source.as_bytes()[..len];
                let text = Str::from_wire(bytes);
                assert_eq!(text.clone().wire_bytes(), bytes);
                assert_eq!(text.is_empty(), len == 0);
                assert_eq!(text.is_utf8(), source.is_char_boundary(len));
                if let Some(prefix) = source.get(..len) {
                    assert_eq!(text.as_str(), prefix);
                    assert_eq!(text, Str::from(prefix));
                }
            }
        }
    }

    #[test]
    fn is_ordered_as_its_bytes_are() {
        let ends = ["", "\0", "\0\0", "a", "b", "é"];
        let texts = [0, 7, 8, 14, 15].map(|len| ends.map(|end| "a".repeat(len) + end)).concat();
        for (a, b) in texts.iter().flat_map(|a| texts.iter().map(move |b| (a, b))) {
            assert_eq!(Str::from(a).cmp(&Str::from(b)), a.cmp(b), "{a:?} {b:?}");
        }
    }

    #[test]
    fn is_set_alike_in_every_way_and_leaves_its_copies() {
        let block = *b"abcdefghijklmnop";
        for (len, before) in
            (0..=16).flat_map(|len| [(len, "short"), (len, "too long to be inline")])
        {
            let (copy, expected) = (Str::from(before), Str::from_wire(&block[..len]));
            let (mut by_block, mut by_bytes) = (copy.clone(), copy.clone());
            let was_set = by_block.set_start_of_block(&block, len);
            assert_eq!(was_set, len <= INLINE_CAPACITY && before == "short");
            assert_eq!(&by_block, if was_set { &expected } else { &copy });
            by_bytes.set_wire(&block[..len]);
            assert_eq!((by_bytes, copy.as_str()), (expected, before));
        }
        assert!(!Str::new().set_start_of_block(b"a\xffcdefghijklmnop", 2));
    }

    #[test]
    fn different_bad_bytes_read_alike_but_differ() {
        let (first, second) = (Str::from_wire(b"a\xfe"), Str::from_wire(b"a\xff"));
        assert_eq!(first.as_str(), second.as_str());
        assert!(first < second);
    }
}
