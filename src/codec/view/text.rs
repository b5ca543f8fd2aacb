//! The view of a string, whose bytes need not be UTF-8.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::fmt::{self, Write};
use std::hash::{Hash, Hasher};

use super::View;
use crate::Str;
use crate::string::replace_bad_bytes;

/// Like a [`Str`], it reads with U+FFFD for each byte that is not UTF-8. It compares with a `Str`
/// or another view by its original bytes, and with a `str` as it reads.
impl View<Str> {
    /// The text. It is borrowed unless it has bytes that are not UTF-8.
    #[inline]
    pub fn to_str(&self) -> Cow<'_, str> {
        replace_bad_bytes(&self.bytes)
    }

    /// The bytes that protobuf carries.
    #[inline]
    pub fn wire_bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// Whether the string is empty, which in most fields means that it is not set.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.bytes.is_empty()
    }

    /// The characters of the text.
    pub fn chars(&self) -> impl Iterator<Item = char> {
        self.bytes.utf8_chunks().flat_map(|chunk| {
            let replaced = chunk.invalid().iter().map(|_| char::REPLACEMENT_CHARACTER);
            chunk.valid().chars().chain(replaced)
        })
    }
}

impl fmt::Display for View<Str> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Ok(text) = str::from_utf8(&self.bytes) {
            return f.pad(text);
        }
        // `pad` takes only a whole `str`, which would have to be allocated.
        let shown = || self.chars().take(f.precision().unwrap_or(usize::MAX));
        let (mut text, padding) = (shown(), f.width().unwrap_or(0).saturating_sub(shown().count()));
        let before = match f.align() {
            Some(fmt::Alignment::Right) => padding,
            Some(fmt::Alignment::Center) => padding / 2,
            _ => 0,
        };
        (0..before).try_for_each(|_| f.write_char(f.fill()))?;
        text.try_for_each(|character| f.write_char(character))?;
        (before..padding).try_for_each(|_| f.write_char(f.fill()))
    }
}

impl PartialEq for View<Str> {
    #[inline]
    fn eq(&self, other: &View<Str>) -> bool {
        self.bytes == other.bytes
    }
}

impl Eq for View<Str> {}

impl PartialOrd for View<Str> {
    #[inline]
    fn partial_cmp(&self, other: &View<Str>) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for View<Str> {
    #[inline]
    fn cmp(&self, other: &View<Str>) -> Ordering {
        self.bytes.cmp(&other.bytes)
    }
}

impl Hash for View<Str> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.bytes.hash(state);
    }
}

#[inline]
fn reads_as(view: &View<Str>, text: &str) -> bool {
    // Replacing a byte makes the text longer.
    view.bytes == *text.as_bytes()
        || view.bytes.len() < text.len() && !text.is_ascii() && view.chars().eq(text.chars())
}

#[inline]
fn has_bytes_of(view: &View<Str>, text: &Str) -> bool {
    view.bytes == *text.wire_bytes()
}

macro_rules! compare {
    ($($view:ty, $text:ty: $is_equal:ident;)*) => {$(
        impl PartialEq<$text> for $view {
            #[inline]
            fn eq(&self, other: &$text) -> bool {
                $is_equal(self, other)
            }
        }

        impl PartialEq<$view> for $text {
            #[inline]
            fn eq(&self, other: &$view) -> bool {
                $is_equal(other, self)
            }
        }
    )*};
}

compare! {
    View<Str>, str: reads_as;
    View<Str>, String: reads_as;
    &View<Str>, String: reads_as;
    View<Str>, Str: has_bytes_of;
    &View<Str>, Str: has_bytes_of;
}

impl From<&View<Str>> for Str {
    #[inline]
    fn from(text: &View<Str>) -> Str {
        Str::from_wire(&text.bytes)
    }
}
