//! Checks a payload as a decode would, and chooses the bytes to keep.

use std::borrow::Cow;
use std::marker::PhantomData;

use super::source::{Source, Spelling};
use super::{Packed, Record, marks, metadata, secrecy};
use crate::codec::serde::foreign_json;
use crate::context::Context;
use crate::dictionary::Blob;
use crate::payload::decoder::Decodable;
use crate::payload::deserialize::table_of;
use crate::payload::envelope::{Envelope, Enveloped};
use crate::schema::MessageInfo;
use crate::schema::type_meta::{TypeMeta, TypeName};
use crate::syntax::json::text_member;
use crate::syntax::protobuf::sink::{Encoded, Payload};
use crate::{Decode, Format, Result};

impl<K: Decode> Decode for Packed<K> {}

impl<K: Decode> Decodable for Packed<K> {
    fn read_protobuf(input: &[u8], cx: &mut Context) -> Result<Self> {
        pack(Format::Protobuf, None, input, cx)
    }

    fn read_json(input: &[u8], cx: &mut Context) -> Result<Self> {
        pack(Format::Json, None, input, cx)
    }

    fn read_protobuf_item(input: &[u8], item_type: &TypeMeta, cx: &mut Context) -> Result<Self> {
        pack(Format::Protobuf, Some(item_type), input, cx)
    }

    fn read_json_item(input: &[u8], item_type: &TypeMeta, cx: &mut Context) -> Result<Self> {
        pack(Format::Json, Some(item_type), input, cx)
    }

    fn own_table() -> Option<&'static MessageInfo> {
        K::own_table()
    }
}

fn pack<K: Decode>(
    format: Format,
    item_type: Option<&TypeMeta>,
    bytes: &[u8],
    cx: &mut Context,
) -> Result<Packed<K>> {
    let source = Source { format, item_type: item_type.map(Cow::Borrowed), bytes };
    if let Some(table) = K::own_table()
        && let Some(message) = cx.attempt(|cx| regular_message::<K>(&source, table, cx))
    {
        return Ok(Packed { record: keep_regular(&message, table, cx), object: PhantomData });
    }
    let record = match (K::own_table(), cx.without_sharing(|cx| source.read::<K>(cx))?) {
        (Some(table), mut object) => {
            match (object.exact_protobuf(&super::unlimited), object.as_message_mut()) {
                (Some(message), Some(object)) => {
                    let record = (Spelling::Marked, marks::join(object, &message).into());
                    keep(&Source::from_record(Spelling::Regular, &message), record, Some(table), cx)
                }
                _ => keep_source(source, Some(table), metadata::is_in(table), cx),
            }
        }
        (None, _) => {
            let envelope = source.open().filter(|_| format == Format::Protobuf);
            let table = envelope.and_then(|envelope| table_of(&envelope.type_meta));
            let can_cut = table.map_or(K::CUTS_MANAGED_FIELDS_FROM_JSON, metadata::is_in);
            keep_source(source, table, can_cut, cx)
        }
    };
    Ok(Packed { record, object: PhantomData })
}

/// What an apiserver sends needs no decode. `None` leaves the verdict to one.
fn regular_message<'a, K: Decode>(
    source: &Source<'a>,
    table: &MessageInfo,
    cx: &mut Context,
) -> Option<Cow<'a, [u8]>> {
    let kind = table.kind.as_ref().filter(|_| source.format == Format::Protobuf)?;
    let Envelope { type_meta, message } = source.open_within(cx)?;
    let message = match cx.skip_managed_fields && metadata::is_in(table) {
        true => metadata::without_managed_fields(message, cx),
        false => message.into(),
    };
    (type_meta.names(kind, Format::Protobuf) && K::is_regular(&message, cx)).then_some(message)
}

fn keep_regular(message: &[u8], table: &MessageInfo, cx: &mut Context) -> Record {
    let source = Source::from_record(Spelling::Regular, message);
    keep(&source, (Spelling::Regular, message.into()), Some(table), cx)
}

/// `can_cut` says whether the managedFields that the decoder skips may be left out of the bytes.
fn keep_source(
    source: Source<'_>,
    table: Option<&MessageInfo>,
    can_cut: bool,
    cx: &mut Context,
) -> Record {
    let cut =
        (can_cut && cx.skip_managed_fields).then(|| cut_managed_fields(&source, cx)).flatten();
    let source = Source { bytes: cut.as_deref().unwrap_or(source.bytes), ..source };
    keep(&source, source.to_record(), table, cx)
}

fn cut_managed_fields(source: &Source<'_>, cx: &Context) -> Option<Vec<u8>> {
    if source.format == Format::Json {
        return Some(foreign_json::cut_own_managed_fields(source.bytes, cx));
    }
    let Envelope { type_meta, message } = source.open()?;
    let Cow::Owned(message) = metadata::without_managed_fields(message, cx) else { return None };
    let name = TypeName { api_version: &type_meta.api_version, kind: &type_meta.kind };
    let is_whole = source.item_type.is_none();
    Some(if is_whole { Enveloped(name, &Encoded(&message)).to_vec() } else { message })
}

/// `bytes` is the record of `source`.
fn keep(
    source: &Source<'_>,
    (spelling, bytes): (Spelling, Cow<'_, [u8]>),
    table: Option<&MessageInfo>,
    cx: &mut Context,
) -> Record {
    let Envelope { type_meta, message } = source.open().expect("it has been read");
    let own_kind = (source.format == Format::Json).then(|| text_member(message, b"kind")).flatten();
    let kinds = [
        table.and_then(|table| table.kind.as_ref()).map_or("", |kind| kind.kind).as_bytes(),
        type_meta.kind.wire_bytes(),
        own_kind.as_deref().unwrap_or_default(),
    ];
    let blob = match secrecy::may_hold_secret(kinds, message) {
        true => Blob::alone(&bytes),
        false => cx.dictionaries.compress(&bytes, metadata::family(source.format, message)),
    };
    Record {
        blob,
        spelling,
        has_metadata: table.is_none_or(metadata::is_in),
        skips_managed_fields: cx.skip_managed_fields,
        #[cfg(feature = "ownership")]
        kept_manager: cx.kept_manager.clone(),
        strings_are_bytes: cx.strings_are_bytes,
    }
}
