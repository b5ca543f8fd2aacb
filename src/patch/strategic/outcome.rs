//! Holds what a server would make of a patch to what was wanted.

use std::collections::BTreeMap;

use super::diff::keys;
use super::{json_of, refusal};
use crate::error::{Error, Result, Segment, at_index, within};
use crate::reflect::{AnyMap, AnyMessage, Ref, indexes};
use crate::schema::{FieldInfo, Form, INLINE, Strategy};

/// Fails at the first place where `patched` is not `wanted`.
#[inline]
pub(super) fn check(patched: Ref<'_>, wanted: Ref<'_>) -> Result<()> {
    match (patched, wanted) {
        (Ref::Message(patched), Ref::Message(wanted)) if wanted.info().form == Form::Object => {
            fields(patched, wanted)
        }
        (Ref::List(patched), Ref::List(wanted)) if patched.len() == wanted.len() => {
            let mut pairs = patched.items().zip(wanted.items()).enumerate();
            pairs.try_for_each(|(index, pair)| check(pair.0, pair.1).map_err(at_index(index)))
        }
        (Ref::Map(patched), Ref::Map(wanted)) => entries(patched, wanted),
        _ => {
            let (patched, wanted) = (json_of(patched)?, json_of(wanted)?);
            let is_same = patched == wanted || respelled(&patched)? == respelled(&wanted)?;
            if is_same { Ok(()) } else { Err(changed()) }
        }
    }
}

#[inline]
fn fields(patched: &dyn AnyMessage, wanted: &dyn AnyMessage) -> Result<()> {
    indexes(patched.set_fields() | wanted.set_fields()).try_for_each(|index| {
        let field = &wanted.info().fields[index];
        let (patched, wanted) = (patched.field(index), wanted.field(index));
        if field.has(INLINE) {
            return check(patched, wanted);
        }
        let checked = check_order(field, patched, wanted).and_then(|()| check(patched, wanted));
        checked.map_err(within(field.json_name))
    })
}

/// A patch can give a merged list any order, unless something in it repeats.
#[inline]
fn check_order(field: &FieldInfo, patched: Ref<'_>, wanted: Ref<'_>) -> Result<()> {
    let (Some(patching), Ref::List(patched), Ref::List(wanted)) = (field.patching, patched, wanted)
    else {
        return Ok(());
    };
    let is_merged = matches!(patching.strategy, Strategy::Merge | Strategy::MergeRetainKeys);
    if !is_merged || keys(patched, patching.merge_key) == keys(wanted, patching.merge_key) {
        return Ok(());
    }
    Err(match patching.merge_key {
        Some(key) => refusal(&format!("move the items with the same `{key}` next to each other")),
        None => refusal("not repeat a string as this list does"),
    })
}

#[inline]
fn entries(patched: &dyn AnyMap, wanted: &dyn AnyMap) -> Result<()> {
    let mut patched = BTreeMap::from_iter(patched.entries());
    for (key, wanted) in wanted.entries() {
        let checked = patched.remove(key).map_or_else(|| Err(changed()), |it| check(it, wanted));
        checked.map_err(|error| error.within(Segment::Key(key.clone())))?;
    }
    if patched.is_empty() { Ok(()) } else { Err(changed()) }
}

/// A server sorts the keys of raw JSON, and spells its numbers anew.
#[inline]
fn respelled(json: &[u8]) -> Result<Vec<u8>> {
    Ok(super::open::fully(json)?.to_vec())
}

fn changed() -> Error {
    refusal("not keep this value, since a `null` in a patch removes a member")
}
