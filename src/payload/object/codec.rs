//! Reads and writes an [`Object`] by its own apiVersion and kind.

use super::registry::find_in;
use super::{Content, Kind, Object};
use crate::api::meta::v1::ObjectMeta;
use crate::codec::json::read::{keep_whole, read_value};
use crate::codec::json::type_meta::{probe, probe_start};
use crate::codec::json::write::{Unwritable, Writer};
use crate::codec::protobuf::Wire;
use crate::context::Context;
use crate::error::{Error, ErrorKind, Result, quote};
use crate::payload::decoder::Decodable;
use crate::payload::encoder::Encodable;
use crate::payload::envelope::{Envelope, Enveloped};
use crate::payload::json::{decode, decode_item};
use crate::reflect::{AnyMessage, Mut};
use crate::schema::type_meta::{TypeMeta, TypeName};
use crate::syntax::json::member;
use crate::syntax::protobuf::sink::{Encoded, Payload};
use crate::syntax::protobuf::wire::fields;
use crate::{Decode, Encode, Format, Str};

impl Decode for Object {}

impl Decodable for Object {
    #[inline]
    fn read_protobuf(input: &[u8], cx: &mut Context) -> Result<Object> {
        read_protobuf(Kind::all(), input, cx)
    }

    #[inline]
    fn read_json(input: &[u8], cx: &mut Context) -> Result<Object> {
        read_json(Kind::all(), input, cx)
    }

    #[inline]
    fn read_protobuf_item(input: &[u8], item_type: &TypeMeta, cx: &mut Context) -> Result<Object> {
        read_protobuf_item(Kind::all(), input, item_type, cx)
    }

    #[inline]
    fn read_json_item(input: &[u8], item_type: &TypeMeta, cx: &mut Context) -> Result<Object> {
        read_json_item(Kind::all(), input, item_type, cx)
    }
}

/// Also spells `/v1` as `v1`, as Go does.
#[inline]
fn find(kinds: &[Kind], type_meta: &mut TypeMeta, format: Format) -> Result<Option<Kind>> {
    type_meta.check_complete(format)?;
    if let Some(version) = type_meta.api_version.strip_prefix('/') {
        type_meta.api_version = version.into();
    }
    Ok(find_in(kinds, &type_meta.api_version, &type_meta.kind))
}

#[inline]
fn read_protobuf(kinds: &[Kind], input: &[u8], cx: &mut Context) -> Result<Object> {
    let table = |type_meta: &TypeMeta| {
        find_in(kinds, &type_meta.api_version, &type_meta.kind).map(|kind| kind.table)
    };
    let Envelope { mut type_meta, message } = Envelope::open(input, &table, cx)?;
    let content = match find(kinds, &mut type_meta, Format::Protobuf)? {
        Some(kind) => {
            let mut typed = kind.new_message();
            typed.merge_protobuf(message, cx)?;
            Content::Typed(typed)
        }
        None => {
            cx.charge(input.len())?;
            let metadata = guess_metadata(&type_meta, |metadata| {
                let first = fields(message).next()?.ok().filter(|field| field.number == 1)?;
                Wire::merge(metadata, first, cx).ok()
            });
            Content::Opaque { format: Format::Protobuf, bytes: input.into(), metadata }
        }
    };
    Ok(Object::from_protobuf(type_meta, content, cx))
}

#[inline]
fn read_protobuf_item(
    kinds: &[Kind],
    message: &[u8],
    item_type: &TypeMeta,
    cx: &mut Context,
) -> Result<Object> {
    let mut type_meta = item_type.clone();
    let Some(kind) = find(kinds, &mut type_meta, Format::Protobuf)? else {
        let name = TypeName { api_version: &type_meta.api_version, kind: &type_meta.kind };
        return read_protobuf(kinds, &Enveloped(name, &Encoded(message)).to_vec(), cx);
    };
    let mut typed = kind.new_message();
    typed.merge_protobuf(message, cx)?;
    Ok(Object::from_protobuf(type_meta, Content::Typed(typed), cx))
}

#[inline]
fn read_json(kinds: &[Kind], input: &[u8], cx: &mut Context) -> Result<Object> {
    match cx.attempt(|cx| read_json_once(kinds, input, cx)) {
        Some(object) => Ok(object),
        None => read_json_as(kinds, input, probe(input, cx)?, cx),
    }
}

#[inline]
fn read_json_item(
    kinds: &[Kind],
    input: &[u8],
    item_type: &TypeMeta,
    cx: &mut Context,
) -> Result<Object> {
    if item_type.kind.is_empty() {
        // Like `{}`, `null` lacks only a kind, which the list may yet name.
        return read_json(kinds, if input == b"null" { b"{}" } else { input }, cx);
    }
    let mut type_meta = item_type.clone();
    if let Ok(Some(kind)) = find(kinds, &mut type_meta, Format::Json) {
        let mut typed = kind.new_message();
        decode_item(input, &mut *typed, cx)?;
        return Ok(Object::new(type_meta, Content::Typed(typed)));
    }
    let own = probe(input, cx)?;
    let or_lists = |own: Str, lists| if own.is_empty() { lists } else { own };
    let api_version = or_lists(own.api_version, type_meta.api_version);
    let kind = or_lists(own.kind, type_meta.kind);
    read_json_as(kinds, input, TypeMeta { api_version, kind }, cx)
}

/// The syntax of `input` has been checked.
#[inline]
fn read_json_as(
    kinds: &[Kind],
    input: &[u8],
    mut type_meta: TypeMeta,
    cx: &mut Context,
) -> Result<Object> {
    let content = match find(kinds, &mut type_meta, Format::Json)? {
        Some(kind) => {
            let mut typed = kind.new_message();
            decode(input, &mut *typed, cx)?;
            Content::Typed(typed)
        }
        None => {
            let json = keep_whole(input, cx)?;
            let metadata = guess_metadata(&type_meta, |metadata| {
                read_value(member(&json, b"metadata")?, Mut::Message(metadata), cx).ok()
            });
            Content::Opaque { format: Format::Json, bytes: json.into(), metadata }
        }
    };
    Ok(Object::new(type_meta, content))
}

/// Reads a sound object of a known kind in one pass, as the kind that its start names.
#[inline]
fn read_json_once(kinds: &[Kind], input: &[u8], cx: &mut Context) -> Option<Object> {
    let mut type_meta = probe_start(input, cx).ok()?;
    let mut typed = find(kinds, &mut type_meta, Format::Json).ok()??.new_message();
    let found = decode(input, &mut *typed, cx).ok()?;
    (found == type_meta).then(|| Object::new(type_meta, Content::Typed(typed)))
}

/// The metadata of an unknown kind, if it is where it is in nearly every kind, and can be read.
fn guess_metadata(
    type_meta: &TypeMeta,
    read: impl FnOnce(&mut ObjectMeta) -> Option<()>,
) -> Option<Box<ObjectMeta>> {
    let mut metadata = Box::<ObjectMeta>::default();
    read(&mut metadata)?;
    // A list has a ListMeta there, which has no UID. A kind that merely ends in `List` has one.
    let is_named_like_list = type_meta.kind.ends_with("List") || type_meta.kind == "Table";
    (!is_named_like_list || !metadata.uid.is_empty()).then_some(metadata)
}

impl Encode for Object {}

impl Encodable for Object {
    #[cfg(feature = "arbitrary")]
    fn as_message(&self) -> Option<&dyn crate::reflect::AnyMessage> {
        Some(self.typed()?)
    }

    #[cfg(feature = "threads")]
    #[inline]
    fn write_on_threads(&self, out: &mut Vec<u8>, encoder: &crate::Encoder) -> bool {
        let Content::Typed(typed) = &self.content else { return false };
        typed.long_list().is_some_and(|list| encoder.write_long_list(out, list, self.type_name()))
    }

    fn write_protobuf(&self, out: &mut Vec<u8>) -> Result<()> {
        match &self.content {
            Content::Typed(typed) => {
                let name = typed.info().type_name().map(|_| self.type_name());
                typed.append_envelope(name.unwrap_or_default(), out);
            }
            Content::Opaque { format: Format::Protobuf, bytes, .. } => out.extend_from_slice(bytes),
            Content::Opaque { .. } => {
                return Err(self.no_schema("protobuf needs its field numbers"));
            }
        }
        Ok(())
    }

    #[inline]
    fn write_json(&self, out: &mut Vec<u8>) -> Result<()> {
        self.write_with(Writer { out, unwritable: Unwritable::Refuse })
    }

    #[inline]
    fn write_json_to_indent(&self, out: &mut Vec<u8>) -> Result<()> {
        self.write_with(Writer { out, unwritable: Unwritable::RefuseToIndent })
    }

    #[inline]
    fn left_out_of(&self, format: Format) -> Vec<String> {
        self.fields_lost_in(format)
    }

    #[cfg(feature = "cbor")]
    fn write_cbor(&self, out: &mut Vec<u8>) -> Result<()> {
        match self.with_names()? {
            WithNames::Typed(typed, name) => {
                crate::codec::cbor::write_message(out, typed, name, Unwritable::Refuse)
            }
            WithNames::Json(json) => crate::syntax::cbor::from_json(out, json),
        }
    }
}

/// An object as the formats that name their fields write it.
enum WithNames<'a> {
    Typed(&'a dyn AnyMessage, Option<TypeName<'a>>),
    Json(&'a [u8]),
}

impl Object {
    pub(crate) fn type_name(&self) -> TypeName<'_> {
        TypeName { api_version: self.api_version(), kind: self.kind() }
    }

    #[inline]
    fn write_with(&self, mut writer: Writer<'_>) -> Result<()> {
        match self.with_names()? {
            WithNames::Typed(typed, name) => writer.message(typed, name)?,
            WithNames::Json(json) => writer.out.extend_from_slice(json),
        }
        Ok(())
    }

    fn with_names(&self) -> Result<WithNames<'_>> {
        match &self.content {
            Content::Typed(typed) => {
                Ok(WithNames::Typed(&**typed, typed.info().type_name().map(|_| self.type_name())))
            }
            Content::Opaque { format: Format::Protobuf, .. } => {
                Err(self.no_schema("its protobuf has no field names, so it can only stay protobuf"))
            }
            Content::Opaque { bytes, .. } => Ok(WithNames::Json(bytes)),
        }
    }

    #[cold]
    fn no_schema(&self, consequence: &str) -> Error {
        let (api_version, kind) = (self.api_version().as_bytes(), self.kind().as_bytes());
        let (api_version, kind) = (quote(api_version), quote(kind));
        let message = format_args!("no schema for {kind} of {api_version}, and {consequence}");
        Error::new(ErrorKind::Unsupported, message)
    }
}
