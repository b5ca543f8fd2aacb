//! Protobuf, CBOR, and bytes that are neither.

use std::fmt::Display;

use kubewire::Format;
use kubewire::stream::Boundary;
use memchr::memmem;

use super::{BIG, CBOR_PREFIX, ENCRYPTED, MAGIC, Splitter};
use crate::failure::{Failure, Result};

/// How a protobuf watch event starts, after its length.
const EVENT_STARTS: [&[u8]; 5] =
    [b"\n\x05ADDED", b"\n\x08MODIFIED", b"\n\x07DELETED", b"\n\x08BOOKMARK", b"\n\x05ERROR"];

/// How a file of pretty JSON or of YAML may start. In a dump, a key comes first.
const TEXT_STARTS: [&[u8]; 4] = [b"{\n", b"{\r\n", b"---\n", b"---\r\n"];

impl Splitter<'_> {
    pub(super) fn binary(&mut self, format: Format) -> Result {
        self.last = Some(format);
        let len = match self.value_len(format, BIG) {
            None if self.offer_big(format)? => return Ok(()),
            len => len.or_else(|| self.value_len(format, usize::MAX)).unwrap_or(1),
        };
        // CBOR that was cut is filled up by the next value. In protobuf, the envelope's end shows that.
        let may_hold_next = format == Format::Cbor && self.has_inner_tag(len);
        let read = match may_hold_next && !self.is_between_values(len) {
            true => Err(self.here("truncated: the CBOR runs into the next value")),
            false => self.offer(format, len),
        };
        let is_good = read.is_ok();
        self.settle(read)?;
        if is_good {
            let is_envelope = self.source.has(0, MAGIC);
            self.source.consume(len);
            return if is_envelope { self.after_envelope() } else { Ok(()) };
        }
        // A value that was cut short runs into those after it.
        let has_end =
            matches!(Boundary::new(format).find(&self.source.at_hand()[..len]), Ok(Some(_)));
        match has_end && !may_hold_next && self.is_between_values(len) {
            true => self.source.consume(len),
            false => self.skip_damage(),
        }
        Ok(())
    }

    /// Whether the tag of another value starts within the first `len` bytes.
    fn has_inner_tag(&mut self, len: usize) -> bool {
        let bytes = &self.source.at_hand()[..len];
        let is_other = |at: usize| at > 0 && !bytes[..at].ends_with(b"object");
        memmem::find_iter(bytes, CBOR_PREFIX).any(is_other)
            || (len.saturating_sub(2).max(1)..len).any(|at| self.source.has(at, CBOR_PREFIX))
    }

    pub(super) fn is_between_values(&mut self, at: usize) -> bool {
        let line_end = [&b"\r\n"[..], b"\n"].into_iter().find(|end| self.source.has(at, end));
        let next = at + line_end.map_or(0, <[u8]>::len);
        self.source.byte(next).is_none() || self.starts_value(next)
    }

    fn here(&self, cause: impl Display) -> Failure {
        Failure::Input(format!("{cause} (byte {})", self.source.place.offset))
    }

    /// Passes over the fields that a later envelope may have after today's last, or reports junk.
    /// YAML stays at hand.
    fn after_envelope(&mut self) -> Result {
        if self.source.regular_file.is_none() {
            self.pieces.output().flush()?;
        }
        let is_blank = self.source.byte(0).is_none_or(|byte| byte.is_ascii_whitespace());
        if is_blank || self.starts_value(0) {
            return Ok(());
        }
        let len = self.next_value(1, BIG);
        let extra = &self.source.at_hand()[..len];
        let first_line = extra.split(|&byte| byte == b'\n').next().unwrap_or_default();
        if str::from_utf8(first_line).is_ok_and(|line| line.starts_with('#') || line.contains(": "))
        {
            return Ok(());
        }
        let are_fields = |bytes: &[u8]| {
            kubewire::protobuf::inspect(&[MAGIC, bytes].concat()).all(|entry| entry.is_ok())
        };
        if are_fields(extra) || extra.strip_suffix(b"\n").is_some_and(are_fields) {
            self.source.consume(len);
            return Ok(());
        }
        self.settle(Err(self.here("no object starts here")))?;
        self.skip_damage();
        Ok(())
    }

    pub(super) fn encrypted(&mut self) -> Result {
        let len = self.next_value(1, 512);
        if let Err(error) = Format::detect(&self.source.at_hand()[..len]) {
            self.settle(Err(self.here(error)))?;
        }
        self.skip_damage();
        Ok(())
    }

    /// Whether one of the binary values that name their format starts at `at`.
    pub(super) fn has_signature(&mut self, at: usize) -> bool {
        [MAGIC, ENCRYPTED, CBOR_PREFIX].iter().any(|signature| self.source.has(at, signature))
    }

    fn starts_event(&mut self, at: usize) -> bool {
        matches!(self.source.byte(at), Some(0 | 1))
            && EVENT_STARTS.iter().any(|start| self.source.has(at + 4, start))
    }

    fn starts_value(&mut self, at: usize) -> bool {
        self.has_signature(at)
            || self.source.has(at, b"{\"")
            || self.starts_event(at)
            || !self.is_dump && TEXT_STARTS.iter().any(|start| self.source.has(at, start))
            || self.key_len(at).is_some()
    }

    /// The first place from `start` on where a value is likely to start, looking at `most` bytes.
    pub(super) fn next_value(&mut self, start: usize, most: usize) -> usize {
        let is_in_watch = self.starts_event(0);
        let mut places = start.max(1)..start + most;
        places.find(|&at| self.resumes_at(at, is_in_watch)).unwrap_or(start + most)
    }

    /// Short signs count only at the start of a line, since ciphertext may hold anything. The
    /// object inside a watch event is no value of its own.
    fn resumes_at(&mut self, at: usize, is_in_watch: bool) -> bool {
        let Some(byte) = self.source.byte(at) else { return true };
        let before = &self.source.at_hand()[..at];
        match byte {
            0 | 1 => self.starts_event(at),
            _ if is_in_watch => false,
            0xd9 if before.ends_with(b"object") => false,
            0xd9 if self.last == Some(Format::Cbor) => self.has_signature(at),
            b'k' => self.has_signature(at),
            _ => before.ends_with(b"\n") && self.starts_value(at),
        }
    }

    /// Passes over the start of what is at hand, and all up to the next value.
    pub(super) fn skip_damage(&mut self) {
        const LOOK_BACK: usize = 8;
        let is_in_watch = self.starts_event(0);
        let mut at = 1;
        while !self.resumes_at(at, is_in_watch) {
            at += 1;
            if at == BIG {
                self.source.consume(at - LOOK_BACK);
                at = LOOK_BACK;
            }
        }
        self.source.consume(at.min(self.source.at_hand().len()));
    }
}
