//! Turns CBOR into the JSON that it stands for: compact, and with sorted keys, as Go writes it.

use std::borrow::Cow;
use std::ops::Range;

use super::from_json::DEPTH_LIMIT;
use super::head;
use super::head::{BASE64_TAG, Head, stray_break};
use crate::Str;
use crate::error::limits::Limits;
use crate::error::{Error, ErrorKind, Result, Segment, at_index, limits};
use crate::string::replace_bad_bytes;
use crate::syntax::json::base64;
use crate::syntax::json::text::{not_finite, write_float, write_int, write_string_of_bytes};

/// The JSON of the item that is all of `input`. Its strings keep the bytes that are not UTF-8.
pub(crate) fn to_json(input: &[u8], limits: &Limits) -> Result<Vec<u8>> {
    limits.check_input_size(input.len())?;
    let mut converter = Converter {
        input,
        position: 0,
        out: Vec::with_capacity(input.len()),
        depth_limit: limits.depth(),
        memory_limit: limits.memory(input.len()),
    };
    converter.value(0)?;
    if converter.position < input.len() {
        let message = "bad CBOR: expected the end of the input after the item";
        return Err(Error::new(ErrorKind::Syntax, message).at(converter.position));
    }
    Ok(converter.out)
}

/// The JSON of a raw holder's bytes, if they are CBOR: a map, a tagged item, or null.
pub(crate) fn raw_to_json(raw: &[u8]) -> Option<Result<Vec<u8>>> {
    matches!(raw, [0xa0..=0xbf | 0xc6..=0xdb | 0xf6, ..]).then(|| {
        let json = to_json(raw, &Limits::new().with_depth(DEPTH_LIMIT))?;
        Ok(replace_bad_bytes(&json).into_owned().into_bytes())
    })
}

/// How JSON is to show a byte string.
#[derive(Clone, Copy, PartialEq)]
enum Spelling {
    AsIs,
    Base64,
}

impl Spelling {
    fn apply(self, bytes: Cow<'_, [u8]>) -> Cow<'_, [u8]> {
        match self {
            Spelling::AsIs => bytes,
            Spelling::Base64 => Cow::Owned(base64::encode(&bytes).into_bytes()),
        }
    }
}

struct Converter<'a> {
    input: &'a [u8],
    position: usize,
    out: Vec<u8>,
    depth_limit: usize,
    memory_limit: usize,
}

/// A map's member: its key, where that is in the input, and its JSON from the start of the map.
struct Member<'a> {
    key: Cow<'a, [u8]>,
    offset: usize,
    json: Range<usize>,
}

impl<'a> Converter<'a> {
    fn value(&mut self, depth: usize) -> Result<()> {
        let start = self.position;
        let (head, spelling) = self.untagged()?;
        let converted = match head {
            Head::Array(_) | Head::Map(_) if depth == self.depth_limit => {
                Err(limits::too_deep(self.depth_limit))
            }
            Head::Array(len) => self.array(len, depth + 1),
            // About half of the values in managedFields.
            Head::Map(Some(0)) => {
                self.out.extend_from_slice(b"{}");
                Ok(())
            }
            Head::Map(len) => self.map(len, depth + 1),
            head => self.scalar(head, spelling),
        };
        converted.and_then(|()| self.check_memory(0)).map_err(|error| error.at(start))
    }

    fn check_memory(&self, members: usize) -> Result<()> {
        if self.out.len() + members * size_of::<Member<'_>>() > self.memory_limit {
            return Err(limits::out_of_memory(self.memory_limit));
        }
        Ok(())
    }

    /// The head after any tags. Those that say nothing of spelling are dropped, as in Go.
    ///
    /// Of tags 21 to 23, Go writes only 22, on a byte string. What it makes of any other use depends
    /// on the type that it reads into, so no one JSON text stands for that.
    fn untagged(&mut self) -> Result<(Head<'a>, Spelling)> {
        let (start, mut last_tag, mut spelling) = (self.position, None, Spelling::AsIs);
        let refuse = |message: &str| Err(Error::invalid_value(message).at(start));
        let head = loop {
            let head = head::read(self.input, &mut self.position)?;
            match (last_tag, head) {
                (Some(0), Head::Text(_) | Head::TextInChunks)
                | (Some(1), Head::Int(_) | Head::Float(_)) => break head,
                (Some(0 | 1), _) => return refuse("a time tag is not on a time"),
                (_, Head::Tag(2 | 3)) => return refuse("a bignum is not allowed"),
                (_, Head::Tag(21)) => return refuse("tag 21 is not allowed: bytes take tag 22"),
                (_, Head::Tag(23)) => return refuse("tag 23 is not allowed: bytes take tag 22"),
                (_, Head::Tag(BASE64_TAG)) => spelling = Spelling::Base64,
                (_, Head::Tag(tag)) => last_tag = Some(tag),
                _ => break head,
            }
        };
        if spelling == Spelling::Base64 && !matches!(head, Head::Bytes(_) | Head::BytesInChunks) {
            return refuse("tag 22 is allowed only on a byte string");
        }
        Ok((head, spelling))
    }

    #[inline(never)]
    fn scalar(&mut self, head: Head<'a>, spelling: Spelling) -> Result<()> {
        match head {
            Head::Null => self.out.extend_from_slice(b"null"),
            Head::Bool(true) => self.out.extend_from_slice(b"true"),
            Head::Bool(false) => self.out.extend_from_slice(b"false"),
            Head::Int(value) => {
                let too_large = |_| Error::invalid_value("an integer does not fit in 64 bits");
                write_int(&mut self.out, value.try_into().map_err(too_large)?);
            }
            Head::Float(value) if value.is_finite() => write_float(&mut self.out, value),
            Head::Float(value) => return Err(not_finite(value)),
            Head::Simple => {
                return Err(Error::invalid_value("a simple value must be true, false or null"));
            }
            _ => {
                let text = self.string(head, spelling)?;
                write_string_of_bytes(&mut self.out, &text);
            }
        }
        Ok(())
    }

    fn string(&mut self, head: Head<'a>, spelling: Spelling) -> Result<Cow<'a, [u8]>> {
        match head {
            Head::Bytes(bytes) => Ok(spelling.apply(bytes.into())),
            Head::Text(text) => utf8(text).map(Cow::Borrowed),
            Head::BytesInChunks => Ok(spelling.apply(self.chunks(head)?.into())),
            Head::TextInChunks => self.chunks(head).map(Cow::Owned),
            Head::Break => Err(stray_break()),
            _ => Err(Error::new(ErrorKind::WrongType, "a key must be a string")),
        }
    }

    fn chunks(&mut self, start: Head<'a>) -> Result<Vec<u8>> {
        let mut joined = Vec::new();
        loop {
            joined.extend_from_slice(match (start, head::read(self.input, &mut self.position)?) {
                (Head::BytesInChunks, Head::Bytes(bytes)) => bytes,
                (Head::TextInChunks, Head::Text(text)) => utf8(text)?,
                (_, Head::Break) => return Ok(joined),
                _ => {
                    let message = "bad CBOR: a string has a chunk of another type";
                    return Err(Error::new(ErrorKind::Syntax, message));
                }
            });
        }
    }

    /// Whether a container of `len` items has more than `count`.
    fn has_more(&mut self, len: Option<u64>, count: usize) -> Result<bool> {
        if let Some(len) = len {
            return Ok((count as u64) < len);
        }
        let mut after = self.position;
        let is_end = matches!(head::read(self.input, &mut after)?, Head::Break);
        if is_end {
            self.position = after;
        }
        Ok(!is_end)
    }

    fn array(&mut self, len: Option<u64>, depth: usize) -> Result<()> {
        self.out.push(b'[');
        let mut index = 0;
        while self.has_more(len, index)? {
            if index > 0 {
                self.out.push(b',');
            }
            self.value(depth).map_err(at_index(index))?;
            index += 1;
        }
        self.out.push(b']');
        Ok(())
    }

    fn map(&mut self, len: Option<u64>, depth: usize) -> Result<()> {
        let start = self.out.len();
        let mut members = Vec::with_capacity(len.unwrap_or(0).min(16) as usize);
        while self.has_more(len, members.len())? {
            let (offset, json_start) = (self.position, self.out.len() - start);
            let key = self.key().map_err(|error| error.at(offset))?;
            self.value(depth).map_err(|error| error.within(segment(&key)))?;
            members.push(Member { key, offset, json: json_start..self.out.len() - start });
            self.check_memory(members.len())?;
        }
        self.sort(start, members)
    }

    fn key(&mut self) -> Result<Cow<'a, [u8]>> {
        let (head, spelling) = self.untagged()?;
        let key = self.string(head, spelling)?;
        write_string_of_bytes(&mut self.out, &key);
        self.out.push(b':');
        Ok(key)
    }

    #[inline(never)]
    fn sort(&mut self, start: usize, mut members: Vec<Member<'a>>) -> Result<()> {
        members.sort_by(|a, b| a.key.cmp(&b.key));
        if let Some([_, second]) = members.array_windows().find(|[a, b]| a.key == b.key) {
            let error = Error::new(ErrorKind::Syntax, "CBOR must not have a key twice");
            return Err(error.within(segment(&second.key)).at(second.offset));
        }
        let unsorted = start..self.out.len();
        self.out.push(b'{');
        for (index, member) in members.into_iter().enumerate() {
            if index > 0 {
                self.out.push(b',');
            }
            self.out.extend_from_within(start + member.json.start..start + member.json.end);
        }
        self.out.push(b'}');
        self.out.drain(unsorted);
        Ok(())
    }
}

fn segment(key: &[u8]) -> Segment {
    Segment::Field(Str::from_wire(key))
}

fn utf8(text: &[u8]) -> Result<&[u8]> {
    let checked = str::from_utf8(text).map(str::as_bytes);
    checked.map_err(|_| Error::invalid_value("a text string is not UTF-8"))
}
