//! Finds the items of CBOR, to replace one and leave every other byte as it is. A library's tree
//! would not do: it refuses or respells the very items that are of interest.

use std::ops::Range;

use ciborium::Value;

pub const NULL: &[u8] = b"\xf6";
pub const SELF_DESCRIBED: u64 = 55799;

pub fn to_cbor(value: impl Into<Value>) -> Vec<u8> {
    let mut cbor = Vec::new();
    ciborium::into_writer(&value.into(), &mut cbor).unwrap();
    cbor
}

pub struct Item<'a> {
    /// All of it, of which this is `range`.
    pub input: &'a [u8],
    pub range: Range<usize>,
    pub tags: Vec<u64>,
    pub untagged: &'a [u8],
    /// A map's keys and values take turns.
    parts: Vec<Item<'a>>,
}

/// An item, and where it stands.
pub struct Place<'a> {
    pub item: &'a Item<'a>,
    pub holder: &'a Item<'a>,
    index: usize,
    /// The keys that lead here, with the item's own.
    pub path: Vec<String>,
}

/// The major type, and the argument unless the length is open.
fn head(input: &[u8], at: &mut usize) -> Option<(u8, Option<u64>)> {
    let first = *input.get(*at)?;
    let (size, small) = match first & 0x1f {
        small @ ..24 => (0, Some(u64::from(small))),
        code @ 24..28 => (1 << (code - 24), Some(0)),
        31 => (0, None),
        _ => return None,
    };
    let bytes = input.get(*at + 1..*at + 1 + size)?;
    *at += 1 + size;
    Some((first >> 5, small.map(|n| bytes.iter().fold(n, |n, &byte| n << 8 | u64::from(byte)))))
}

impl<'a> Item<'a> {
    /// `None` if it is not well formed.
    pub fn at(input: &'a [u8], start: usize) -> Option<Item<'a>> {
        let (mut end, mut after_tags) = (start, start);
        let (mut tags, mut parts) = (Vec::new(), Vec::new());
        let mut take_part = |end: &mut usize| {
            *end = parts.push_mut(Item::at(input, *end)?).range.end;
            Some(())
        };
        loop {
            match head(input, &mut end)? {
                (6, Some(tag)) => {
                    tags.push(tag);
                    after_tags = end;
                    continue;
                }
                (2 | 3, Some(len)) => end = end.checked_add(len.try_into().ok()?)?,
                (4, Some(len)) => (0..len).try_for_each(|_| take_part(&mut end))?,
                (5, Some(len)) => (0..len.checked_mul(2)?).try_for_each(|_| take_part(&mut end))?,
                (2..=5, None) => {
                    while *input.get(end)? != 0xff {
                        take_part(&mut end)?;
                    }
                    end += 1;
                }
                (_, Some(_)) => {}
                (_, None) => return None,
            }
            let untagged = input.get(after_tags..end)?;
            return Some(Item { input, range: start..end, tags, untagged, parts });
        }
    }

    pub fn bytes(&self) -> &'a [u8] {
        &self.input[self.range.clone()]
    }

    pub fn is_map(&self) -> bool {
        self.untagged[0] >> 5 == 5
    }

    /// A number or a string, without its tags.
    pub fn scalar(&self) -> Option<Value> {
        let is_scalar = matches!(self.untagged[0], ..0x80 | 0xf9..=0xfb);
        is_scalar.then(|| ciborium::from_reader(self.untagged).ok())?
    }

    /// The whole input, with `other` in place of this item and its tags.
    pub fn replaced(&self, other: &[u8]) -> Vec<u8> {
        [&self.input[..self.range.start], other, &self.input[self.range.end..]].concat()
    }

    /// All that is inside, in the order of the input.
    pub fn places(&'a self) -> Vec<Place<'a>> {
        let mut places = Vec::new();
        self.add_places(&[], &mut places);
        places
    }

    fn add_places(&'a self, path: &[String], places: &mut Vec<Place<'a>>) {
        for (index, item) in self.parts.iter().enumerate().filter(|_| self.untagged[0] >= 0x80) {
            let key = self.is_map().then(|| match self.parts[index & !1].scalar() {
                Some(Value::Text(text)) => text,
                Some(Value::Bytes(bytes)) => String::from_utf8_lossy(&bytes).into_owned(),
                _ => String::new(),
            });
            let path = [path, key.as_slice()].concat();
            places.push(Place { item, holder: self, index, path: path.clone() });
            item.add_places(&path, places);
        }
    }
}

impl Place<'_> {
    pub fn is_key(&self) -> bool {
        self.holder.is_map() && self.index.is_multiple_of(2)
    }

    /// The whole input, without this key and its value.
    pub fn without_member(&self) -> Vec<u8> {
        let Place { holder, index, .. } = *self;
        let others = holder.parts.iter().enumerate().filter(|(other, _)| other / 2 != index / 2);
        let others: Vec<u8> = others.flat_map(|(_, part)| part.bytes()).copied().collect();
        let tags = holder.bytes().strip_suffix(holder.untagged).unwrap();
        holder.replaced(&[tags, b"\xbf", &others, b"\xff"].concat())
    }
}
