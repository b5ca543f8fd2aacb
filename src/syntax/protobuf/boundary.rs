//! Finds where a watch event ends, or an envelope, whose bytes do not say so.

use super::envelope::{CONTENT_TYPE, MAGIC, RAW, TYPE_META, strip_magic};
use super::wire::{self, LEN};
use crate::error::{Error, ErrorKind, Result};

/// How far the search for the end of one payload has come.
#[derive(Default)]
pub(crate) struct Boundary {
    seen: usize,
    /// What has come of the first four bytes, or of a field's key and length.
    header: Vec<u8>,
    /// The bytes still to come of a field or of the event.
    missing: u64,
    /// A bit for each field so far, once this is known to be an envelope.
    fields: Option<u8>,
    is_last: bool,
}

impl Boundary {
    /// How much of `chunk` belongs to the payload, if it ends there.
    pub(crate) fn find(&mut self, chunk: &[u8]) -> Result<Option<usize>> {
        let mut at = 0;
        loop {
            let len = self.missing.min((chunk.len() - at) as u64);
            (at, self.missing) = (at + len as usize, self.missing - len);
            if self.is_last && self.missing == 0 {
                return Ok(Some(at));
            }
            let Some(&byte) = chunk.get(at) else { break };
            let offset = self.seen.saturating_add(at);
            if !self.take(byte).map_err(|error| error.at(offset + 1 - self.header.len()))? {
                return Ok(Some(at));
            }
            at += 1;
        }
        self.seen = self.seen.saturating_add(at);
        Ok(None)
    }

    /// Takes a byte of a header, unless it starts what follows the envelope.
    fn take(&mut self, byte: u8) -> Result<bool> {
        self.header.push(byte);
        let Some(fields) = self.fields else { return self.take_start().map(|()| true) };
        let (number, wire_type) = (u32::from(self.header[0] >> 3), self.header[0] & 7);
        // Other fields would let damage pass for an envelope. A line feed is the first one's key.
        let is_key = matches!((number, wire_type), (TYPE_META..=CONTENT_TYPE, LEN))
            && !(number == TYPE_META && fields & 1 << TYPE_META != 0);
        if !is_key {
            let message = "the envelope is damaged: none of its fields starts here";
            return match byte {
                b'\n' | b'\r' | b'k' | b'{' | b'/' | 0xd9 => Ok(false),
                _ => Err(Error::new(ErrorKind::Syntax, message)),
            };
        }
        match wire::varint(&self.header[1..]) {
            Ok((len, _)) => self.missing = len,
            Err(error) if error.kind() == ErrorKind::Truncated => return Ok(true),
            Err(error) => return Err(error),
        }
        // Go writes all four fields, in order.
        let needed = 1 << TYPE_META | 1 << RAW;
        self.is_last = number == CONTENT_TYPE && fields & needed == needed;
        self.fields = Some(fields | 1 << number);
        self.header.clear();
        Ok(true)
    }

    fn take_start(&mut self) -> Result<()> {
        match *self.header {
            [high @ (0 | 1), a, b, c] if self.header != [0; 4] => {
                (self.missing, self.is_last) = (u32::from_be_bytes([high, a, b, c]).into(), true);
            }
            [0 | 1, ..] if self.header.len() < 4 => return Ok(()),
            _ if self.header == MAGIC => self.fields = Some(0),
            _ if MAGIC.starts_with(&self.header) => return Ok(()),
            _ => drop(strip_magic(&self.header)?),
        }
        self.header.clear();
        Ok(())
    }
}
