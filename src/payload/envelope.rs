//! The `k8s\0` envelope, which gives a message its apiVersion and kind.

use crate::Format;
use crate::api::meta::v1::Status;
use crate::codec::protobuf::{Body, Fields, find_cut};
use crate::context::Context;
use crate::error::{Error, ErrorKind, Result};
use crate::schema::type_meta::{TypeMeta, TypeName};
use crate::schema::{KindInfo, MessageInfo};
use crate::syntax::protobuf::envelope::{
    CONTENT_ENCODING, CONTENT_TYPE, MAGIC, Parts, RAW, TYPE_META, strip_magic,
};
use crate::syntax::protobuf::sink::{Payload, Sink};
use crate::syntax::protobuf::wire;
use crate::syntax::protobuf::wire::LEN;

/// An envelope that has been opened.
pub(crate) struct Envelope<'a> {
    pub(crate) type_meta: TypeMeta,
    pub(crate) message: &'a [u8],
}

impl<'a> Envelope<'a> {
    /// `table` gives that of the expected message. It lets an error say where a cut input ends.
    pub(crate) fn open(
        input: &'a [u8],
        table: &dyn Fn(&TypeMeta) -> Option<&'static MessageInfo>,
        cx: &mut Context,
    ) -> Result<Envelope<'a>> {
        let mut rest = strip_magic(input).map_err(|error| error.at(cx.offset_of(input)))?;
        let (mut parts, mut type_meta) = (Parts::default(), TypeMeta::default());
        while !rest.is_empty() {
            match wire::next_field(rest).and_then(|(it, after)| parts.take(it).map(|()| after)) {
                Ok(after) => rest = after,
                Err(error) => {
                    merge_type_meta(&mut type_meta, &parts, cx)?;
                    return Err(explain(error, rest, table(&type_meta), cx));
                }
            }
        }
        merge_type_meta(&mut type_meta, &parts, cx)?;
        Ok(Envelope { type_meta, message: parts.message.unwrap_or(&input[..0]) })
    }

    #[inline]
    pub(crate) fn read<M: Fields>(&self, cx: &mut Context) -> Result<M> {
        self.check(kind_of(M::table())?, cx)?;
        let mut message = M::default();
        message.merge_body(self.message, cx)?;
        Ok(message)
    }

    /// Fails unless the envelope holds `expected`.
    pub(crate) fn check(&self, expected: &KindInfo, cx: &mut Context) -> Result<()> {
        if self.type_meta.names(expected, Format::Protobuf) {
            return Ok(());
        }
        if !self.type_meta.is_status() {
            return Err(self.type_meta.mismatch(expected));
        }
        Err(status_error(self.message, expected.kind, cx))
    }
}

#[inline]
pub(crate) fn merge_type_meta(
    meta: &mut TypeMeta,
    parts: &Parts<'_>,
    cx: &mut Context,
) -> Result<()> {
    parts.api_version.map_or(Ok(()), |text| cx.read_text(text, &mut meta.api_version))?;
    parts.kind.map_or(Ok(()), |text| cx.read_text(text, &mut meta.kind))
}

#[cold]
pub(super) fn status_error(message: &[u8], expected: &str, cx: &mut Context) -> Error {
    let mut status = Status::default();
    match status.merge_body(message, cx) {
        Ok(()) => Error::from_status(status, expected),
        Err(error) => error,
    }
}

#[cold]
fn explain(error: Error, input: &[u8], table: Option<&MessageInfo>, cx: &mut Context) -> Error {
    const RAW_KEY: u8 = (RAW as u8) << 3 | LEN;
    if let (Some(table), [RAW_KEY, rest @ ..]) = (table, input)
        && let Ok((_, message)) = wire::varint(rest)
        && let Some(error) = find_cut(table, message, cx)
    {
        return error;
    }
    error.at(cx.offset_of(input))
}

pub(crate) fn kind_of(table: &'static MessageInfo) -> Result<&'static KindInfo> {
    table.kind.as_ref().ok_or_else(|| {
        let name = table.name;
        let message = format_args!("{name} is not a kind, so has no envelope: use prost::Message");
        Error::new(ErrorKind::Unsupported, message)
    })
}

/// A message in its envelope, to be written.
pub(crate) struct Enveloped<'a, B>(pub(crate) TypeName<'a>, pub(crate) &'a B);

impl<B: Payload> Payload for Enveloped<'_, B> {
    fn put_into<S: Sink>(&self, out: S) -> S {
        let Enveloped(name, message) = self;
        Start(*name).put_into(out.bytes(END).delimited(|out| message.put_into(out)))
    }
}

/// Appends a message in its envelope.
pub(crate) fn append<M: Fields>(out: &mut Vec<u8>, name: TypeName<'_>, message: &M) {
    let Some(list) = message.as_long_list() else {
        return Enveloped(name, message).append_to(out);
    };
    Start(name).append_to(out);
    list.append_with_length(out);
    out.extend_from_slice(END);
}

/// All that comes before the length of the message.
pub(crate) struct Start<'a>(pub(crate) TypeName<'a>);

impl Payload for Start<'_> {
    fn put_into<S: Sink>(&self, out: S) -> S {
        let text = |number, text: &str, out: S| out.with_length(text.as_bytes()).key(number, LEN);
        let type_meta = |out| text(1, self.0.api_version, text(2, self.0.kind, out));
        out.key(RAW, LEN).nested(TYPE_META, type_meta).bytes(MAGIC)
    }
}

/// All that comes after the message: two fields that are always empty.
pub(crate) const END: &[u8] =
    &[(CONTENT_ENCODING as u8) << 3 | LEN, 0, (CONTENT_TYPE as u8) << 3 | LEN, 0];
