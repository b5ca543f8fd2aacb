//! The merge patch between two JSON texts.

use std::collections::BTreeSet;

use super::tree::{Members, are_alike, check_depth, members};
use crate::RawJson;
use crate::error::Result;
use crate::schema::{INLINE, Label, MessageInfo};
use crate::syntax::json::text::write_string;

/// What the schema says of a JSON object.
#[derive(Clone, Copy)]
enum Shape {
    Message(&'static MessageInfo),
    /// With the table of its values, if they are messages.
    Map(Option<&'static MessageInfo>),
    Open,
}

impl Shape {
    fn of_member(self, key: &str) -> Shape {
        let table = match self {
            Shape::Message(table) => table,
            Shape::Map(Some(values)) => return Shape::Message(values),
            _ => return Shape::Open,
        };
        let index = table.index_of(key.as_bytes(), 0);
        let Some(field) = index.map(|index| &table.fields[index]) else { return Shape::Open };
        match field.message() {
            _ if !table.names_in_paths(field) && !field.has(INLINE) => Shape::Open,
            values if field.label == Label::Mapped => Shape::Map(values),
            Some(inner) if field.has(INLINE) => Shape::Message(inner).of_member(key),
            inner => inner.map_or(Shape::Open, Shape::Message),
        }
    }
}

pub(super) fn write(before: &[u8], after: &[u8], table: &'static MessageInfo) -> Result<RawJson> {
    check_depth(after)?;
    let mut out = Vec::new();
    match (members(before)?, members(after)?) {
        (Some(before), Some(after)) => object(&mut out, &before, &after, Shape::Message(table))?,
        _ => out.extend_from_slice(after),
    }
    Ok(RawJson::from_checked(&out))
}

fn object(
    out: &mut Vec<u8>,
    before: &Members<'_>,
    after: &Members<'_>,
    shape: Shape,
) -> Result<()> {
    out.push(b'{');
    for key in before.keys().chain(after.keys()).collect::<BTreeSet<_>>() {
        let [old, new] = [before, after].map(|side| side.get(key).copied().unwrap_or(b"null"));
        if are_alike(old, new) && (after.contains_key(key) || !before.contains_key(key)) {
            continue;
        }
        let start = out.len();
        write_string(out, key.as_bytes());
        out.push(b':');
        let shape = shape.of_member(key);
        let is_emptied_map = matches!(shape, Shape::Map(_)) && new == b"null";
        match (members(old)?, if is_emptied_map { Some(Members::new()) } else { members(new)? }) {
            (Some(old), Some(new)) => {
                let value_start = out.len();
                object(out, &old, &new, shape)?;
                if out[value_start..] == *b"{}" {
                    out.truncate(start);
                    continue;
                }
            }
            _ => out.extend_from_slice(new),
        }
        out.push(b',');
    }
    out.pop_if(|last| *last == b',');
    out.push(b'}');
    Ok(())
}
