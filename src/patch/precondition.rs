//! Keeps a patch that sends a list whole from erasing what others have added to that list.

use super::members::{Members, members};
use crate::error::Result;
use crate::schema::{Label, MessageInfo};
use crate::syntax::json::text::write_string;
use crate::syntax::json::{self, member};

const VERSION: &str = "resourceVersion";

/// Whether there is a list in this JSON, at any depth.
#[inline]
pub(super) fn has_list(json: &[u8]) -> bool {
    let inner = || json::members(json).into_iter().flatten().map_while(Result::ok);
    json.starts_with(b"[") || inner().any(|(_, value)| has_list(value))
}

/// Whether a strategic merge patch for this message sends or clears a list that is not merged.
#[inline]
pub(super) fn replaces_list(patch: &[u8], table: &MessageInfo) -> bool {
    let mut members = json::members(patch).into_iter().flatten().map_while(Result::ok);
    members.any(|(key, value)| {
        let Some(field) = table.field_named(&key) else {
            return !key.starts_with(b"$") && has_list(value);
        };
        let in_message = |value| field.message().is_some_and(|inner| replaces_list(value, inner));
        let is_directive = |item| member(item, b"$patch").is_some_and(|it| it == br#""replace""#);
        match (field.label, field.patching) {
            (Label::Repeated, None) => true,
            (Label::Repeated, Some(_)) => {
                let mut items = json::items(value).ok().flatten().into_iter().flatten();
                items.any(|item| is_directive(item) || in_message(item))
            }
            _ => in_message(value),
        }
    })
}

/// `patch` with the resource version of `before`, unless that has none or the patch changes it.
#[inline]
pub(super) fn with_version_of(before: &[u8], patch: Vec<u8>) -> Result<Vec<u8>> {
    let version = member(before, b"metadata").and_then(|it| member(it, VERSION.as_bytes()));
    let (Some(version), Some(mut top)) = (version, members(&patch)?) else { return Ok(patch) };
    let mut metadata = members(top.get("metadata").unwrap_or(&&b"{}"[..]))?.unwrap_or_default();
    metadata.entry(VERSION.to_owned()).or_insert(version);
    let metadata = to_json(&metadata);
    top.insert("metadata".to_owned(), &metadata);
    Ok(to_json(&top))
}

#[inline]
fn to_json(members: &Members<'_>) -> Vec<u8> {
    let mut out = Vec::new();
    for (key, value) in members {
        out.push(if out.is_empty() { b'{' } else { b',' });
        write_string(&mut out, key.as_bytes());
        out.push(b':');
        out.extend_from_slice(value);
    }
    out.push(b'}');
    out
}
