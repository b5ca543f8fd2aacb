//! The part of an object that a set of fields names.

use serde_json::{Map, Value};

use super::field_set::FieldSet;
use super::keys::Keys;
use super::node::{Node, Shape};

/// `others` are the sets of the other managers at the same place. `relies_on_others` is set where
/// only they tell an atomic value from one that was applied empty.
#[inline]
pub fn part(
    live: &Value,
    set: &FieldSet<'_>,
    others: &[&FieldSet<'_>],
    shape: Shape,
    relies_on_others: &mut bool,
) -> Option<Value> {
    let is_granular = shape.is_granular().unwrap_or_else(|| others.iter().any(|it| !it.is_leaf()));
    let others_at = |key: &[u8]| Vec::from_iter(others.iter().filter_map(|it| it.child(key)));
    match live {
        Value::Object(members) if !members.is_empty() && (is_granular || !set.is_leaf()) => {
            let mut owned = set
                .children
                .iter()
                .filter_map(|(key, set)| {
                    let name = str::from_utf8(key.strip_prefix(b"f:")?).ok()?;
                    let (member, shape) = (members.get(name)?, shape.member(name));
                    Some((name, part(member, set, &others_at(key), shape, relies_on_others)))
                })
                .peekable();
            owned.peek()?;
            Some(
                Map::from_iter(owned.filter_map(|(name, part)| Some((name.to_owned(), part?))))
                    .into(),
            )
        }
        Value::Array(items) if !items.is_empty() && (is_granular || !set.is_leaf()) => {
            let keys = Keys::of(set)?;
            let owned = items.iter().filter_map(|item| {
                let (key, set) = &set.children[keys.find(Node::Json(item), shape.part())?];
                part(item, set, &others_at(key), shape.part(), relies_on_others)
            });
            Some(Vec::from_iter(owned)).filter(|it| !it.is_empty()).map(Value::Array)
        }
        _ => {
            let has_members = live.as_object().is_some_and(|it| !it.is_empty());
            *relies_on_others |= has_members && shape.is_granular().is_none();
            Some(live.clone())
        }
    }
}
