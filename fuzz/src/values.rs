//! Short texts.

use std::fmt::{Debug, Display};
use std::hash::{BuildHasher, RandomState};
use std::str::FromStr;

use kubewire::{Duration, Format, Map, MediaType, MicroTime, Quantity, Str, Time};

/// Two texts with a space between them, as Quantity, Time, MicroTime and Duration.
pub fn quantity(input: &[u8]) {
    let text = String::from_utf8_lossy(input);
    let (left, right) = text.split_once(' ').unwrap_or((&text, "1"));
    reads_back::<Duration>(left);
    // An offset can carry a time out of the years that can be read.
    if !left.starts_with("0000-01-0") && !left.starts_with("9999-12-3") {
        reads_back::<Time>(left);
        reads_back::<MicroTime>(left);
    }
    if let (Ok(left), Ok(right)) = (left.parse(), right.parse()) {
        arithmetic(&left, &right);
    }
}

fn reads_back<T: FromStr<Err: Debug> + Display + Debug + PartialEq>(text: &str) {
    if let Ok(value) = text.parse::<T>() {
        assert_eq!(value.to_string().parse::<T>().unwrap(), value);
    }
}

fn arithmetic(left: &Quantity, right: &Quantity) {
    assert_eq!(left.as_str().parse::<Quantity>().unwrap(), *left);
    assert_eq!(-(-left), *left);
    assert_eq!(left * 2, left + left);
    assert_eq!(left.cmp(right), right.cmp(left).reverse());
    assert!(left > right || left.to_f64() <= right.to_f64());
    assert!(left != right || same_hash(left, right));
    if let Some(milli) = left.to_milli() {
        assert_eq!(Quantity::from_milli(milli).to_i64(), left.to_i64());
    }
    if let Some(difference) = left.checked_sub(right) {
        assert_eq!(difference.signum(), left.cmp(right) as i32);
        assert!(difference.checked_add(right).is_none_or(|sum| sum == *left));
    }
}

fn same_hash(a: &impl std::hash::Hash, b: &impl std::hash::Hash) -> bool {
    let state = RandomState::new();
    state.hash_one(a) == state.hash_one(b)
}

/// A `Content-Type` reads back from its own text, and an `Accept` header chooses an offer or none.
pub fn media_type(input: &[u8]) {
    let header = String::from_utf8_lossy(input);
    if let Ok(media_type) = header.parse::<MediaType>() {
        let text = media_type.to_string();
        assert_eq!(text.parse::<MediaType>().unwrap().to_string(), text);
    }
    let offers = [Format::Protobuf, Format::Json];
    let chosen = MediaType::negotiate(&header, offers);
    assert!(chosen.is_none_or(|chosen| offers.contains(&chosen.format())));
}

/// The `unsafe` in `Str` is sound if every `Str` reads as UTF-8.
pub fn str(input: &[u8]) {
    let pieces: Vec<&[u8]> = input.split(|&byte| byte == b'|').take(8).collect();
    let texts: Vec<Str> = pieces.iter().map(|bytes| checked_str(bytes)).collect();
    for (a, b) in texts.iter().zip(&texts[1..]) {
        assert_eq!(a == b, a.wire_bytes() == b.wire_bytes());
        assert_eq!(a.cmp(b), a.wire_bytes().cmp(b.wire_bytes()));
    }
    let mut map = Map::<usize>::new();
    for (index, text) in texts.iter().enumerate() {
        map.insert(text, index);
        assert_eq!(map.get(text), Some(&index));
    }
    assert!(map.keys().is_sorted());
}

fn checked_str(bytes: &[u8]) -> Str {
    let replaced = bytes.utf8_chunks().flat_map(|chunk| {
        chunk.valid().chars().chain(chunk.invalid().iter().map(|_| char::REPLACEMENT_CHARACTER))
    });
    let expected: String = replaced.collect();
    // The clone must outlive the original.
    let text = Str::from_wire(bytes).clone();
    assert_eq!(text.as_str().as_bytes(), expected.as_bytes());
    assert_eq!(text.wire_bytes(), bytes);
    assert_eq!(text.is_empty(), bytes.is_empty());
    assert_eq!(text.is_utf8(), expected.as_bytes() == bytes);
    if text.is_utf8() {
        assert!(same_hash(&text, &expected));
        assert_eq!(Str::from(expected), text);
    }
    text
}
