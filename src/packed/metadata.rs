//! Finds its way in an object's encoded metadata.

use std::borrow::Cow;
use std::hash::{DefaultHasher, Hasher};

use crate::Format;
use crate::api::meta::v1::{ObjectMeta, info};
use crate::codec::json::read::read_value;
use crate::codec::protobuf::Body;
use crate::context::Context;
use crate::reflect::Mut;
use crate::schema::MessageInfo;
use crate::syntax::json::text::write_member;
use crate::syntax::json::{self, member};
use crate::syntax::protobuf::wire::{self, LEN};

const METADATA: u32 = 1;
const LABELS: u32 = 11;
const ANNOTATIONS: u32 = 12;
const OWNER_REFERENCES: u32 = 13;
const MANAGED_FIELDS: u32 = 17;

pub(super) fn is_in(table: &MessageInfo) -> bool {
    let first = table.field_by_number(METADATA).filter(|field| field.json_name == "metadata");
    first.and_then(|field| field.message()).is_some_and(|it| std::ptr::eq(it, &info::OBJECT_META))
}

/// A serde type may have accepted a field that `ObjectMeta` refuses. The others are still read.
pub(super) fn read(format: Format, object: &[u8], context: impl Fn() -> Context) -> ObjectMeta {
    let mut metadata = ObjectMeta::default();
    let mut merge = |part: &[u8]| match format {
        Format::Protobuf => metadata.merge_body(part, &mut context()).is_ok(),
        _ => read_value(part, Mut::Message(&mut metadata), &mut context()).is_ok(),
    };
    if format == Format::Protobuf {
        payloads(object, METADATA).for_each(|part| _ = merge(part));
        return metadata;
    }
    for (_, json) in members(object).filter(|(name, _)| **name == *b"metadata") {
        for (name, value) in members(if merge(json) { b"{}" } else { json }) {
            let mut alone = Vec::new();
            write_member(&mut alone, &name, value);
            merge(&[b"{", &alone[1..], b"}"].concat());
        }
    }
    metadata
}

/// Equal for objects that one owner has made from one template, which its controller names in a
/// label such as `controller-revision-hash`.
pub(super) fn family(format: Format, object: &[u8]) -> Option<u64> {
    let mut hasher = DefaultHasher::new();
    let mut label = |key: &[u8], value: &[u8]| {
        if key.ends_with(b"-hash") {
            hasher.write(value);
        }
    };
    let mut owner = None;
    if format == Format::Protobuf {
        for field in wire::fields(payloads(object, METADATA).next()?).flatten() {
            match field.number {
                LABELS => {
                    let entry = field.payload().ok()?;
                    label(payloads(entry, 1).next().unwrap_or_default(), entry);
                }
                OWNER_REFERENCES => owner = owner.or(field.payload().ok()),
                _ => {}
            }
        }
    } else {
        for (name, json) in members(member(object, b"metadata")?) {
            match &*name {
                b"labels" => members(json).for_each(|(key, value)| label(&key, value)),
                b"ownerReferences" => owner = Some(json),
                _ => {}
            }
        }
    }
    hasher.write(owner?);
    Some(hasher.finish())
}

/// A message without the managedFields of its first field. It stays as it is unless a decoder that
/// skips them is sure to read both alike.
pub(super) fn without_managed_fields<'a>(message: &'a [u8], cx: &Context) -> Cow<'a, [u8]> {
    cut_managed_fields(message, cx).map_or(Cow::Borrowed(message), Cow::Owned)
}

fn cut_managed_fields(message: &[u8], cx: &Context) -> Option<Vec<u8>> {
    let (first, after) = wire::next_field(message).ok().filter(|it| it.0.number == METADATA)?;
    let metadata = first.payload().ok()?;
    let (mut input, mut cut, mut entries) = (metadata, None, Vec::new());
    while !input.is_empty() {
        let (field, rest) = wire::next_field(input).ok()?;
        match field.number {
            MANAGED_FIELDS if field.wire_type == LEN => {
                let (start, end) = (metadata.len() - input.len(), metadata.len() - rest.len());
                let run = cut.get_or_insert(start..start);
                (run.end == start).then(|| run.end = end)?;
                if cx.keeps(field.payload().ok()?) {
                    entries.extend_from_slice(&metadata[start..end]);
                }
            }
            // Go lets the parts of a map's entry run on into the fields after it.
            LABELS | ANNOTATIONS => wire::fields(field.payload().ok()?)
                .all(|part| part.is_ok_and(|part| part.wire_type == LEN))
                .then_some(())?,
            _ => {}
        }
        input = rest;
    }
    let cut = cut?;
    let mut kept = Vec::with_capacity(message.len() - cut.len());
    kept.push((METADATA as u8) << 3 | LEN);
    prost::encoding::encode_varint((metadata.len() - cut.len() + entries.len()) as u64, &mut kept);
    for part in [&metadata[..cut.start], &entries, &metadata[cut.end..], after] {
        kept.extend_from_slice(part);
    }
    Some(kept)
}

fn payloads(message: &[u8], number: u32) -> impl Iterator<Item = &[u8]> {
    let fields = wire::fields(message).flatten().filter(move |field| field.number == number);
    fields.filter_map(|field| field.payload().ok())
}

/// The members of a JSON object, as far as it is sound.
fn members(json: &[u8]) -> impl Iterator<Item = (Cow<'_, [u8]>, &[u8])> {
    json::members(json).into_iter().flatten().map_while(Result::ok)
}
