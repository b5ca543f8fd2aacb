//! Protobuf and CBOR.

use kubewire::Format;
use kubewire::stream::Boundary;

use super::{ENCRYPTED, MAGIC, Splitter, Value};
use crate::failure::{Failure, Result};

/// The last field of an envelope as Go writes it.
const ENVELOPE_END: &[u8] = b"\x22\0";

impl Splitter<'_> {
    /// The format of a value at `at` that names it in a way which chance would not.
    pub(super) fn signature(&mut self, at: usize) -> Option<Format> {
        let signatures = [
            (MAGIC, Format::Protobuf),
            (ENCRYPTED, Format::Protobuf),
            (b"\xd9\xd9\xf7", Format::Cbor),
            (b"{\"kind\"", Format::Json),
            (b"{\"apiVersion\"", Format::Json),
        ];
        signatures
            .into_iter()
            .find(|(start, _)| self.source.has(at, start))
            .map(|(_, format)| format)
    }

    /// The same, where a value is known to start.
    pub(super) fn weak_signature(&mut self) -> Option<Format> {
        match self.source.byte(0)? {
            b'{' => Some(Format::Json),
            // The length of a watch event, which is at most 16 MiB, and the key of its type.
            0 | 1 if self.source.byte(4).is_none_or(|key| key == b'\n') => Some(Format::Protobuf),
            b'k' if MAGIC.starts_with(self.source.peek(MAGIC.len())) => Some(Format::Protobuf),
            // A map without the tag in front.
            0xa0..=0xbf => Some(Format::Cbor),
            _ => None,
        }
    }

    /// Reads a value that has no key.
    pub(super) fn binary(&mut self, format: Format) -> Result {
        let (start, has_length) = (self.source.place, matches!(self.source.byte(0), Some(0 | 1)));
        match self
            .cut_binary(format)
            .and_then(|(value, has_end)| Ok((self.offer(&value)?, has_end)))
        {
            Ok((Err(damage @ Failure::Malformed(_)), has_end)) if !(has_length && has_end) => {
                self.stop(start, damage)
            }
            Err(damage @ Failure::Malformed(_)) => self.stop(start, damage),
            read => self.settle(read?.0),
        }
    }

    /// Also says whether the value has ended before the input.
    pub(super) fn cut_binary(&mut self, format: Format) -> Result<(Value, bool)> {
        if self.source.has(0, ENCRYPTED) {
            return self.cut_lines(format, Self::ends_ciphertext).map(|value| (value, true));
        }
        let mut value = self.begin_verbatim(format);
        let mut boundary = Boundary::new(format).starting_at(value.start);
        let is_envelope = format == Format::Protobuf && !matches!(self.source.byte(0), Some(0 | 1));
        let damage = |cause| Failure::Malformed(format!("{cause} (byte {})", value.start.offset));
        let no_object = damage("truncated or damaged: the envelope holds no object");
        let no_end = damage("the envelope is damaged: it does not end where its lengths say");
        if is_envelope {
            // Without the field after its kind, it would read as an empty object.
            let after_kind = self.source.byte(5).map_or(0, |len| 6 + usize::from(len));
            if after_kind < 128 && self.source.byte(after_kind) != Some(0x12) {
                return Err(no_object);
            }
            // The lengths of an envelope give its end even if its prefix is damaged.
            boundary.find(MAGIC)?;
            self.take(&mut value, MAGIC.len())?;
        }
        let mut end = None;
        while end.is_none()
            && let chunk @ [_, ..] = self.source.peek(1)
        {
            end = boundary.find(chunk)?;
            let len = end.unwrap_or(chunk.len());
            self.take(&mut value, len)?;
        }
        if is_envelope && !value.bytes.buffer.ends_with(ENVELOPE_END) {
            let next = self.source.span(0, |byte| byte == b'\r' || byte == b'\n');
            if self.source.byte(next).is_some()
                && self.signature(next).is_none()
                && self.key_len(next).is_none()
            {
                return Err(no_end);
            }
        }
        Ok((value, end.is_some()))
    }

    /// Ciphertext holds no text, so here a search for the next record is safe.
    fn ends_ciphertext(&mut self) -> bool {
        match self.last_prefix {
            Some(_) => self.key_len(0).is_some_and(|len| len > 10 || self.signature(len).is_some()),
            None => self.signature(0).is_some(),
        }
    }
}
