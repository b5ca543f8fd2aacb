//! A serde `Deserializer` that shows protobuf as the JSON that it stands for.

mod deserializer;
mod fault;
mod items;
mod members;

use serde::Deserialize;

use self::deserializer::NodeDeserializer;
use super::envelope::{Envelope, status_error};
use super::serde::is_status_type;
use crate::Format;
use crate::api::meta::v1::info;
use crate::api::with_every_kind;
use crate::codec::reader::{Node, Reader};
use crate::codec::serde::short_name;
use crate::context::Context;
use crate::error::{Error, ErrorKind, Result, quote};
use crate::schema::MessageInfo;
use crate::schema::type_meta::{META_V1BETA1, Naming, TypeMeta, find_by_table};
use crate::syntax::protobuf::cursor::Parts;

macro_rules! tables {
    ($($type:ty => $table:path,)*) => {
        &[$(&$table),*]
    };
}

/// Data alone: unlike the registry of kinds, it brings in no codec.
static TABLES: &[&MessageInfo] = with_every_kind!(tables);

#[inline]
pub(crate) fn table_of(type_meta: &TypeMeta) -> Option<&'static MessageInfo> {
    find_by_table(TABLES, |table| table, &type_meta.api_version, &type_meta.kind)
}

#[inline]
pub(crate) fn has_resource(api_version: &str, plural: &str) -> bool {
    let mut kinds = TABLES.iter().filter_map(|table| table.kind.as_ref());
    kinds.any(|kind| kind.api_version == api_version && kind.plural == Some(plural))
}

#[inline]
fn known_table_of(type_meta: &TypeMeta) -> Result<&'static MessageInfo> {
    type_meta.check_complete(Format::Protobuf)?;
    table_of(type_meta).ok_or_else(|| {
        let (api_version, kind) = (type_meta.api_version.wire_bytes(), type_meta.kind.wire_bytes());
        let (api_version, kind) = (quote(api_version), quote(kind));
        let message = format_args!(
            "no schema for {kind} of {api_version}, and protobuf has no field names: \
             enable the feature of its group, or ask for JSON"
        );
        Error::new(ErrorKind::Unsupported, message)
    })
}

/// Reads a whole payload. The caller has begun `cx` on it.
pub(crate) fn read<'de, T: Deserialize<'de>>(input: &'de [u8], cx: &mut Context) -> Result<T> {
    let Envelope { type_meta, message } = Envelope::open(input, &table_of, cx)?;
    if type_meta.is_status() && !is_status_type::<T>() {
        return Err(status_error(message, short_name::<T>(), cx));
    }
    let table = known_table_of(&type_meta)?;
    let mut reader = Reader::new(cx);
    if table.kind.as_ref().is_some_and(|kind| kind.in_every_group) {
        reader.stated_version = borrow_from(input, type_meta.api_version.trim_start_matches('/'));
    }
    fill(Node::Object(table, Parts::one(message), naming_of(&type_meta)), &mut reader)
}

/// The same text as a part of `input`, so that a visitor may keep it.
fn borrow_from<'de>(input: &'de [u8], text: &str) -> Option<&'de str> {
    let start = memchr::memmem::find(input, text.as_bytes())?;
    str::from_utf8(&input[start..][..text.len()]).ok()
}

/// Reads an item of a list.
pub(crate) fn read_item<'de, T: Deserialize<'de>>(
    message: &'de [u8],
    item_type: &TypeMeta,
    cx: &mut Context,
) -> Result<T> {
    let table = known_table_of(item_type)?;
    let is_named = std::ptr::eq(table, &info::PARTIAL_OBJECT_METADATA);
    let naming = if is_named { naming_of(item_type) } else { Naming::Unnamed };
    fill(Node::Object(table, Parts::one(message), naming), &mut Reader::new(cx))
}

fn naming_of(type_meta: &TypeMeta) -> Naming {
    if type_meta.api_version == META_V1BETA1 { Naming::MetaV1beta1 } else { Naming::Own }
}

fn fill<'de, T: Deserialize<'de>>(node: Node<'de>, reader: &mut Reader<'de, '_>) -> Result<T> {
    T::deserialize(NodeDeserializer { reader, node }).map_err(|fault| fault.0)
}
