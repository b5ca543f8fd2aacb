//! The merge patch between two JSON texts.

use std::collections::BTreeSet;

use super::members::{Members, are_alike, check_depth, members};
use super::precondition::{has_list, with_version_of};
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
    #[inline]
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

/// `before` and `after` are Go's JSON, which is the same for equal objects. `stated` is what
/// `Serialize` makes of the latter, and has the values to send.
#[inline]
pub(super) fn write(
    [before, after, stated]: [&[u8]; 3],
    table: &'static MessageInfo,
) -> Result<RawJson> {
    check_depth(after)?;
    let (Some(old), Some(new)) = (members(before)?, members(after)?) else {
        return Ok(RawJson::from_checked(stated));
    };
    let mut patch = Patch::default();
    patch.object(&old, &new, stated, Shape::Message(table))?;
    let json = if patch.sends_list { with_version_of(before, patch.json)? } else { patch.json };
    Ok(RawJson::from_checked(&json))
}

#[derive(Default)]
struct Patch {
    json: Vec<u8>,
    sends_list: bool,
}

impl Patch {
    #[inline]
    fn object(
        &mut self,
        before: &Members<'_>,
        after: &Members<'_>,
        stated: &[u8],
        shape: Shape,
    ) -> Result<()> {
        let stated = members(stated)?.unwrap_or_default();
        self.json.push(b'{');
        for key in before.keys().chain(after.keys()).collect::<BTreeSet<_>>() {
            let [old, new] = [before, after].map(|side| side.get(key).copied().unwrap_or(b"null"));
            if are_alike(old, new) && (after.contains_key(key) || !before.contains_key(key)) {
                continue;
            }
            let start = self.json.len();
            write_string(&mut self.json, key.as_bytes());
            self.json.push(b':');
            let shape = shape.of_member(key);
            let is_emptied_map = matches!(shape, Shape::Map(_)) && new == b"null";
            let sent = stated.get(key).copied().filter(|_| new != b"null").unwrap_or(new);
            match (members(old)?, if is_emptied_map { Some(Members::new()) } else { members(new)? })
            {
                (Some(old), Some(new)) => {
                    let value_start = self.json.len();
                    self.object(&old, &new, sent, shape)?;
                    if self.json[value_start..] == *b"{}" {
                        self.json.truncate(start);
                        continue;
                    }
                }
                _ => {
                    self.sends_list |= old.starts_with(b"[") || has_list(sent);
                    self.json.extend_from_slice(sent);
                }
            }
            self.json.push(b',');
        }
        self.json.pop_if(|last| *last == b',');
        self.json.push(b'}');
        Ok(())
    }
}
