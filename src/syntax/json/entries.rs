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

    /// Takes the next key without scanning it, if the text is compact there and `recognise` knows
    /// the key by its first `N` bytes.
    #[inline(always)]
    pub(crate) fn compact_key<const N: usize, T>(
        &mut self,
        scanner: &mut Scanner<'_>,
        recognise: impl FnOnce(&[u8; N]) -> Option<(usize, T)>,
    ) -> Option<T> {
        let found = scanner.known_key(&[if self.count == 0 { b'{' } else { b',' }], recognise)?;
        self.count += 1;
        Some(found)
    }

    /// Goes on to the next member, whose key the caller then takes, and says whether there is one.
    #[inline(always)]
    pub(crate) fn next_member(&mut self, scanner: &mut Scanner<'_>) -> Result<bool> {
        self.step(scanner, true)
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

/// A scanner at the value of the first member called `name`, if `object` is sound as far as that.
pub(crate) fn at_member<'a>(object: &'a [u8], name: &[u8]) -> Option<Scanner<'a>> {
    let (mut scanner, mut entries) = (Scanner::new(object), Entries::default());
    scanner.peek().ok().filter(|token| *token == Token::Object)?;
    while *entries.next_key(&mut scanner).ok()?? != *name {
        scanner.any_value().ok()?;
    }
    Some(scanner)
}

/// That value.
pub(crate) fn member<'a>(object: &'a [u8], name: &[u8]) -> Option<&'a [u8]> {
    at_member(object, name)?.any_value().ok()
}

/// Its text, if it is a string.
pub(crate) fn text_member<'a>(object: &'a [u8], name: &[u8]) -> Option<Cow<'a, [u8]>> {
    let mut scanner = at_member(object, name)?;
    (scanner.peek().ok()? == Token::String).then(|| scanner.string().ok())?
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
