//! `prost::Message` on top of our codec.

use bytes::{Buf, BufMut};
use prost::DecodeError;
use prost::encoding::{self, DecodeContext, WireType};

use super::Body;
use crate::context::Context;
use crate::error::{Error, Result};
use crate::syntax::protobuf::sink::Payload;
use crate::syntax::protobuf::wire;
use crate::{Duration, IntOrString, MicroTime, Quantity, Time};

pub(crate) fn encode<B: Body>(message: &B, buf: &mut impl BufMut) {
    buf.put_slice(&encode_to_vec(message));
}

pub(crate) fn encode_to_vec<B: Body>(message: &B) -> Vec<u8> {
    message.to_vec()
}

pub(crate) fn encoded_len<B: Body>(message: &B) -> usize {
    Payload::len(message)
}

fn merge_slice<B: Body>(message: &mut B, input: &[u8]) -> Result<(), DecodeError> {
    let mut cx = Context::default();
    cx.begin(input).and_then(|()| message.merge_body(input, &mut cx)).map_err(decode_error)
}

/// Merges the next `len` bytes of `buf`.
pub(crate) fn merge<B: Body>(
    message: &mut B,
    len: usize,
    buf: &mut impl Buf,
) -> Result<(), DecodeError> {
    if len > buf.remaining() {
        return Err(decode_error(wire::cut_short(len as u64, buf.remaining())));
    }
    match buf.chunk().get(..len) {
        Some(input) => merge_slice(message, input).map(|()| buf.advance(len)),
        None => merge_slice(message, &buf.copy_to_bytes(len)),
    }
}

/// prost calls this for each field of a message that is embedded in one of its own.
pub(crate) fn merge_field<B: Body + MergesByField>(
    message: &mut B,
    number: u32,
    wire_type: WireType,
    buf: &mut impl Buf,
    ctx: DecodeContext,
) -> Result<(), DecodeError> {
    let mut field = Vec::new();
    message.put_kept(&mut field);
    encoding::encode_key(number, wire_type, &mut field);
    let mut recording = Recording { buf, seen: &mut field };
    encoding::skip_field(wire_type, number, &mut recording, ctx)?;
    merge_slice(message, &field)
}

/// Lets a message be read one field at a time.
#[doc(hidden)]
pub trait MergesByField {
    /// Puts what must be read again with each field: a time is replaced, not merged.
    fn put_kept(&self, _: &mut Vec<u8>) {}
}

impl<M: super::Fields> MergesByField for M {}
impl MergesByField for Duration {}
impl MergesByField for IntOrString {}
impl MergesByField for Quantity {}

impl MergesByField for Time {
    fn put_kept(&self, out: &mut Vec<u8>) {
        self.append_to(out);
    }
}

impl MergesByField for MicroTime {
    fn put_kept(&self, out: &mut Vec<u8>) {
        self.append_to(out);
    }
}

/// A buffer that copies what is read from it.
struct Recording<'a, B> {
    buf: &'a mut B,
    seen: &'a mut Vec<u8>,
}

impl<B: Buf> Buf for Recording<'_, B> {
    fn remaining(&self) -> usize {
        self.buf.remaining()
    }

    fn chunk(&self) -> &[u8] {
        self.buf.chunk()
    }

    fn advance(&mut self, len: usize) {
        self.seen.put((&mut *self.buf).take(len));
    }
}

#[cold]
#[allow(deprecated, reason = "prost has no other way to make its error")]
fn decode_error(error: Error) -> DecodeError {
    DecodeError::new(error.to_string())
}

macro_rules! impl_prost {
    ($(<$T:ident: $bound:path>)? for $type:ty, $package:expr, $name:expr) => {
        impl$(<$T: $bound>)? ::prost::Message for $type {
            fn encode_raw(&self, buf: &mut impl ::bytes::BufMut) {
                $crate::codec::protobuf::prost::encode(self, buf)
            }

            #[inline]
            fn encode_to_vec(&self) -> Vec<u8> {
                $crate::codec::protobuf::prost::encode_to_vec(self)
            }

            #[inline]
            fn encoded_len(&self) -> usize {
                $crate::codec::protobuf::prost::encoded_len(self)
            }

            fn merge(&mut self, mut buf: impl ::bytes::Buf) -> Result<(), ::prost::DecodeError> {
                $crate::codec::protobuf::prost::merge(self, buf.remaining(), &mut buf)
            }

            fn merge_field(
                &mut self,
                number: u32,
                wire_type: ::prost::encoding::WireType,
                buf: &mut impl ::bytes::Buf,
                ctx: ::prost::encoding::DecodeContext,
            ) -> Result<(), ::prost::DecodeError> {
                $crate::codec::protobuf::prost::merge_field(self, number, wire_type, buf, ctx)
            }

            #[inline]
            fn clear(&mut self) {
                *self = Self::default();
            }
        }

        impl$(<$T: $bound>)? ::prost::Name for $type {
            const PACKAGE: &'static str = $package;
            const NAME: &'static str = $name;
        }
    };
}
pub(crate) use impl_prost;

const META: &str = "k8s.io.apimachinery.pkg.apis.meta.v1";

impl_prost!(for Time, META, "Time");
impl_prost!(for MicroTime, META, "MicroTime");
impl_prost!(for Duration, META, "Duration");
impl_prost!(for Quantity, "k8s.io.apimachinery.pkg.api.resource", "Quantity");
impl_prost!(for IntOrString, "k8s.io.apimachinery.pkg.util.intstr", "IntOrString");
