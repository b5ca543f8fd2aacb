//! The one loop over the members of an object, or the items of an array.

use std::borrow::Cow;

use super::scan::{Scanner, Token};
use crate::error::Result;

/// A place among the entries of the object or array that a scanner has just peeked at. After each
/// step the caller takes one value.
#[derive(Default)]
pub(crate) struct Entries {
    pub(crate) count: usize,
    /// Where the entry at hand starts, after its comma.
    pub(crate) start: usize,
}

pub(crate) enum Key<'a, T> {
    Known(T),
    Other(Cow<'a, [u8]>),
}

impl Entries {
    #[inline(always)]
    fn step(&mut self, scanner: &mut Scanner<'_>, is_object: bool) -> Result<bool> {
        let more =
            if self.count == 0 { scanner.open(is_object) } else { scanner.more(is_object)? };
        (self.count, self.start) = (self.count + usize::from(more), scanner.position());
        Ok(more)
    }

    #[inline(always)]
    pub(crate) fn next_key<'a>(
        &mut self,
        scanner: &mut Scanner<'a>,
    ) -> Result<Option<Cow<'a, [u8]>>> {
        if self.step(scanner, true)? { scanner.key().map(Some) } else { Ok(None) }
    }

    /// [`Entries::next_key`], but a key that `recognise` knows by its first `N` bytes is not scanned.
    #[inline(always)]
    pub(crate) fn next_known_key<'a, const N: usize, T>(
        &mut self,
        scanner: &mut Scanner<'a>,
        recognise: impl FnOnce(&[u8; N]) -> Option<(usize, T)>,
    ) -> Result<Option<Key<'a, T>>> {
        if !self.step(scanner, true)? {
            return Ok(None);
        }
        Ok(Some(match scanner.known_key(recognise) {
            Some(found) => Key::Known(found),
            None => Key::Other(scanner.key()?),
        }))
    }

    #[inline(always)]
    pub(crate) fn next_index(&mut self, scanner: &mut Scanner<'_>) -> Result<Option<usize>> {
        Ok(self.step(scanner, false)?.then(|| self.count - 1))
    }
}

/// A name and a value.
pub(crate) type Member<'a> = (Cow<'a, [u8]>, &'a [u8]);

/// The names and values of `json`, if it is an object. Do not go on after an error.
pub(crate) fn members(json: &[u8]) -> Option<impl Iterator<Item = Result<Member<'_>>>> {
    let (mut scanner, mut entries) = (Scanner::new(json), Entries::default());
    scanner.peek().ok().filter(|token| *token == Token::Object)?;
    Some(std::iter::from_fn(move || {
        let key = entries.next_key(&mut scanner).transpose()?;
        Some(key.and_then(|key| Ok((key, scanner.any_value()?))))
    }))
}

/// The value of the first member called `name`, if `object` is sound as far as that.
pub(crate) fn member<'a>(object: &'a [u8], name: &[u8]) -> Option<&'a [u8]> {
    members(object)?.map_while(Result::ok).find(|(key, _)| **key == *name).map(|(_, value)| value)
}

/// The items of `json`, if it is an array.
pub(crate) fn items(json: &[u8]) -> Result<Option<Vec<&[u8]>>> {
    let (mut scanner, mut entries, mut items) =
        (Scanner::new(json), Entries::default(), Vec::new());
    if scanner.peek()? != Token::Array {
        return Ok(None);
    }
    while entries.next_index(&mut scanner)?.is_some() {
        items.push(scanner.any_value()?);
    }
    Ok(Some(items))
}
