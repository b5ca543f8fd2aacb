//! Where protobuf goes: back to front, so that a message's length is known when it is needed.

use super::wire::LEN;
use super::writer::{Fill, append, append_if_short};
use crate::Str;

/// Takes bytes from last to first. It is passed by value so that it stays in registers.
pub trait Sink: Sized {
    /// Falls by one for each byte that is put. At zero there is no more room, and it stays there.
    fn position(&self) -> usize;
    fn bytes(self, bytes: &[u8]) -> Self;
    fn varint(self, value: u64) -> Self;

    /// The unknown fields of a message, of which protobuf can carry only its own.
    #[inline(always)]
    fn unknown(self, protobuf: &[u8], _json: &[u8]) -> Self {
        self.bytes(protobuf)
    }

    /// A string, with its length in front.
    #[inline(always)]
    fn text(self, text: &Str) -> Self {
        self.with_length(text.wire_bytes())
    }

    #[inline(always)]
    fn with_length(self, bytes: &[u8]) -> Self {
        self.bytes(bytes).varint(bytes.len() as u64)
    }

    #[inline(always)]
    fn key(self, number: u32, wire_type: u8) -> Self {
        self.varint(u64::from(number) << 3 | u64::from(wire_type))
    }

    /// What `payload` puts, with its length in front.
    #[inline(always)]
    fn delimited(self, payload: impl FnOnce(Self) -> Self) -> Self {
        let end = self.position();
        let out = payload(self);
        let len = end - out.position();
        out.varint(len as u64)
    }

    /// A length-delimited field of what `payload` puts.
    #[inline(always)]
    fn nested(self, number: u32, payload: impl FnOnce(Self) -> Self) -> Self {
        self.delimited(payload).key(number, LEN)
    }
}

/// Something that can be put into any [`Sink`].
pub(crate) trait Payload {
    fn put_into<S: Sink>(&self, out: S) -> S;

    fn len(&self) -> usize {
        usize::MAX - self.put_into(Counter(usize::MAX)).0
    }

    fn append_to(&self, out: &mut Vec<u8>) {
        let fill: Fill<'_> = &|writer| self.put_into(writer);
        if !append_if_short(out, fill) {
            append(out, self.len(), fill);
        }
    }

    fn to_vec(&self) -> Vec<u8> {
        let mut out = Vec::new();
        self.append_to(&mut out);
        out
    }
}

/// Protobuf that is already written.
pub(crate) struct Encoded<'a>(pub(crate) &'a [u8]);

impl Payload for Encoded<'_> {
    fn put_into<S: Sink>(&self, out: S) -> S {
        out.bytes(self.0)
    }
}

/// A length-delimited field with this number.
pub(crate) struct Nested<'a, P>(pub(crate) u32, pub(crate) &'a P);

impl<P: Payload> Payload for Nested<'_, P> {
    fn put_into<S: Sink>(&self, out: S) -> S {
        out.nested(self.0, |out| self.1.put_into(out))
    }
}

/// The length of something that is written apart.
pub(crate) struct Length(pub(crate) usize);

impl Payload for Length {
    fn put_into<S: Sink>(&self, out: S) -> S {
        out.varint(self.0 as u64)
    }
}

/// Only measures.
struct Counter(usize);

impl Sink for Counter {
    #[inline(always)]
    fn position(&self) -> usize {
        self.0
    }

    #[inline(always)]
    fn bytes(self, bytes: &[u8]) -> Counter {
        Counter(self.0 - bytes.len())
    }

    #[inline(always)]
    fn varint(self, value: u64) -> Counter {
        Counter(self.0 - varint_len(value))
    }

    #[inline]
    fn text(self, text: &Str) -> Counter {
        match text.as_word() {
            Some((_, len)) => Counter(self.0 - len - 1),
            None => self.with_length(text.wire_bytes()),
        }
    }
}

#[inline(always)]
pub(crate) fn varint_len(value: u64) -> usize {
    ((value | 1).ilog2() as usize * 9 + 73) / 64
}
