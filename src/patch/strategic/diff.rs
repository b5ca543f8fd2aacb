//! Makes the patch between two messages.

use std::collections::{BTreeMap, BTreeSet};

use super::node::{Members, Node};
use super::values::{Change, in_place_of_old, plain_key, sendable, whole, whole_if_changed};
use super::{
    DELETE_FROM, PATCH, RETAIN_KEYS, SET_ORDER, is_directive, json_of, lost, no_merge_key, refusal,
};
use crate::Str;
use crate::error::{Error, ErrorKind, Result, Segment, at_index, within};
use crate::patch::members::are_alike;
use crate::reflect::json_form::{for_each_member, is_null};
use crate::reflect::{AnyList, AnyMap, AnyMessage, Ref, indexes};
use crate::schema::{FieldInfo, Form, INLINE, Label, Strategy};
use crate::syntax::json::scan;
use crate::syntax::protobuf::wire;

type Patch = Members<'static>;

/// `strategy` is that of the field that holds the messages.
#[inline]
pub(super) fn message(
    before: &dyn AnyMessage,
    after: &dyn AnyMessage,
    strategy: Option<Strategy>,
) -> Result<Change> {
    let (old, new) = (Ref::Message(before), Ref::Message(after));
    if strategy == Some(Strategy::Replace) {
        return whole_if_changed(old, new);
    }
    if after.info().form != Form::Object {
        let change = whole_if_changed(old, new)?;
        let was_object = json_of(old)?.starts_with(b"{");
        return if was_object { change.map(in_place_of_old).transpose() } else { Ok(change) };
    }
    let mut patch = Patch::new();
    members(&mut patch, before, after)?;
    if patch.is_empty() {
        return Ok(None);
    }
    if matches!(strategy, Some(Strategy::RetainKeys | Strategy::MergeRetainKeys)) {
        retain_keys(&mut patch, after)?;
    }
    Ok(Some(Node::Object(patch)))
}

#[inline]
fn members(patch: &mut Patch, before: &dyn AnyMessage, after: &dyn AnyMessage) -> Result<()> {
    let info = after.info();
    let shown = [before, after].map(|side| side.set_fields() | info.always_shown);
    for index in indexes(shown[0] | shown[1]) {
        let field = &info.fields[index];
        match (before.field(index), after.field(index)) {
            (Ref::Message(old), Ref::Message(new)) if field.has(INLINE) => {
                members(patch, old, new)?
            }
            (old, new) => {
                let is_shown = shown.map(|mask| mask >> index & 1 == 1);
                member(patch, field, [old, new], is_shown).map_err(within(field.json_name))?;
            }
        }
    }
    unknown_members(patch, before.unknown().json(), after.unknown().json())
}

#[inline]
fn member(
    patch: &mut Patch,
    field: &FieldInfo,
    values: [Ref<'_>; 2],
    is_shown: [bool; 2],
) -> Result<()> {
    let strategy = field.patching.map(|patching| patching.strategy);
    let is_merged = matches!(strategy, Some(Strategy::Merge | Strategy::MergeRetainKeys));
    let change = match values {
        [Ref::Map(old), Ref::Map(new)] => map(old, new)?,
        [Ref::List(old), Ref::List(new)] if is_merged && old.len() > 0 => {
            match field.patching.and_then(|patching| patching.merge_key) {
                Some(merge_key) => keyed_list(patch, field, merge_key, old, new)?,
                None => set(patch, field.json_name, old, new),
            }
        }
        [Ref::Message(old), Ref::Message(new)] if is_shown == [true; 2] => {
            let change = message(old, new, strategy)?;
            if change.is_some() && field.label == Label::Plain {
                check_not_raw_arrays(old, new)?;
            }
            change
        }
        _ => {
            let is_there = |side: usize| is_shown[side] && !is_null(field, values[side]);
            let [old, new] =
                [0, 1].map(|side| if is_there(side) { values[side] } else { Ref::Absent });
            whole_if_changed(old, new)?
        }
    };
    patch.extend(change.map(|change| (field.json_name.to_owned(), change)));
    Ok(())
}

/// A server looks for the item type of two arrays, which Go's struct for raw JSON does not have.
#[inline]
fn check_not_raw_arrays(before: &dyn AnyMessage, after: &dyn AnyMessage) -> Result<()> {
    let Form::Transparent(index) = after.info().form else { return Ok(()) };
    for value in [before, after].map(|side| side.field(index)) {
        if !matches!(value, Ref::RawJson(_)) || !json_of(value)?.starts_with(b"[") {
            return Ok(());
        }
    }
    Err(refusal("refuse to patch raw JSON that is an array with another array"))
}

#[inline]
fn unknown_members(patch: &mut Patch, before: &[u8], after: &[u8]) -> Result<()> {
    let [before, after] = [before, after].map(|side| BTreeMap::from_iter(scan::members(side)));
    for key in before.keys().chain(after.keys()).collect::<BTreeSet<_>>() {
        let [old, new] = [&before, &after].map(|side| side.get(key).copied().unwrap_or(b"null"));
        if are_alike(old, new) {
            continue;
        }
        let key = String::from_utf8_lossy(key);
        let place = within(&key);
        if matches!((old.first(), new.first()), (Some(b'{'), Some(b'{')) | (Some(b'['), Some(b'[')))
        {
            let message = "this unknown field changed, and the schema does not say how it merges";
            return Err(place(Error::new(ErrorKind::Unsupported, message)));
        }
        patch.insert(plain_key(&key)?, sendable(new.to_vec()).map_err(place)?);
    }
    Ok(())
}

#[inline]
fn map(before: &dyn AnyMap, after: &dyn AnyMap) -> Result<Change> {
    let [old, new] = [before, after].map(|side| BTreeMap::from_iter(side.entries()));
    let mut patch = Patch::new();
    for &key in old.keys().chain(new.keys()).collect::<BTreeSet<_>>() {
        let [old, new] = [&old, &new].map(|side| side.get(key).copied().unwrap_or(Ref::Absent));
        // An entry that is gone may have been `null`, as the zero time is.
        let change = match (old, new) {
            (Ref::Absent, _) | (_, Ref::Absent) => whole(new).map(Some),
            _ => whole_if_changed(old, new),
        };
        let change = change.map_err(|error| error.within(Segment::Key(key.clone())))?;
        let Some(change) = change else { continue };
        // A server refuses to look into the values of a map.
        if let (Ref::Message(_), Ref::Message(_)) = (old, new) {
            return whole(Ref::Map(after)).and_then(in_place_of_old).map(Some);
        }
        patch.insert(plain_key(key)?, change);
    }
    Ok((!patch.is_empty()).then_some(Node::Object(patch)))
}

/// A list of strings. The directives go into `patch`, and the result is the strings to add.
#[inline]
fn set(patch: &mut Patch, name: &str, before: &dyn AnyList, after: &dyn AnyList) -> Change {
    let [old, new] = [before, after].map(|side| Vec::from_iter(side.items().map(text_of)));
    if old == new {
        return None;
    }
    let [old_set, new_set] = [&old, &new].map(BTreeSet::from_iter);
    let strings = |texts: Vec<&Str>| texts.into_iter().map(|text| Node::string(text)).collect();
    direct(patch, DELETE_FROM, name, strings(old_set.difference(&new_set).copied().collect()));
    direct(patch, SET_ORDER, name, strings(new.iter().collect()));
    // A server drops the repeats from a list only when it adds to it.
    let drops_repeats = old_set.len() < old.len() && new_set.len() == new.len();
    let added: Vec<&Str> = new.iter().filter(|it| drops_repeats || !old_set.contains(it)).collect();
    (!added.is_empty()).then(|| Node::List(strings(added)))
}

/// An item of a list that has a merge key.
struct Item<'a> {
    key: Ref<'a>,
    message: &'a dyn AnyMessage,
}

/// The order goes into `patch`, and the result is the items to change.
#[inline]
fn keyed_list(
    patch: &mut Patch,
    field: &FieldInfo,
    merge_key: &str,
    before: &dyn AnyList,
    after: &dyn AnyList,
) -> Result<Change> {
    let (old, new) = (items(before, merge_key), items(after, merge_key));
    let (Some(mut unmatched), Some(_)) = (by_key(&old), by_key(&new)) else {
        return ambiguous_list(merge_key, before, after, &new);
    };
    let mut changes = Vec::new();
    for (index, item) in new.iter().enumerate() {
        let change = match unmatched.remove(&text_of(item.key)) {
            Some(old) => changed_item(field, merge_key, old, item),
            None => whole(Ref::Message(item.message)).map(Some),
        };
        changes.extend(change.map_err(at_index(index))?);
    }
    for item in unmatched.values() {
        changes
            .push(Node::object([(PATCH, Node::string("delete")), (merge_key, whole(item.key)?)]));
    }
    let [old_keys, new_keys] = [&old, &new].map(|side| side.iter().map(|item| text_of(item.key)));
    if !changes.is_empty() || old_keys.ne(new_keys) {
        let order = new.iter().map(|item| Ok(Node::object([(merge_key, whole(item.key)?)])));
        direct(patch, SET_ORDER, field.json_name, order.collect::<Result<_>>()?);
    }
    Ok((!changes.is_empty()).then_some(Node::List(changes)))
}

#[inline]
fn changed_item(
    field: &FieldInfo,
    merge_key: &str,
    old: &Item<'_>,
    new: &Item<'_>,
) -> Result<Change> {
    let strategy = field.patching.map(|patching| patching.strategy);
    let mut change = message(old.message, new.message, strategy)?;
    if let Some(Node::Object(members)) = &mut change {
        members.insert(merge_key.to_owned(), whole(new.key)?);
    }
    Ok(change)
}

/// A list whose items the merge key does not tell apart, so that a patch for one might hit another.
#[inline]
fn ambiguous_list(
    merge_key: &str,
    before: &dyn AnyList,
    after: &dyn AnyList,
    new: &[Item<'_>],
) -> Result<Change> {
    let Some(list) = whole_if_changed(Ref::List(before), Ref::List(after))? else {
        return Ok(None);
    };
    if let Some(index) = new.iter().position(|item| matches!(item.key, Ref::Absent)) {
        return Err(no_merge_key(merge_key).within(Segment::Index(index)));
    }
    let mut items = list.into_items()?;
    items.push(Node::object([(PATCH, Node::string("replace"))]));
    Ok(Some(Node::List(items)))
}

/// The key of an item is `Absent` if its JSON has none.
#[inline]
fn items<'a>(list: &'a dyn AnyList, merge_key: &str) -> Vec<Item<'a>> {
    let item = |value| {
        let Ref::Message(message) = value else { return None };
        let mut stop_at_key = |field: &FieldInfo, value| {
            if field.json_name == merge_key { Err(value) } else { Ok(()) }
        };
        let key = for_each_member(message, &mut stop_at_key, &mut |_| {}).err();
        Some(Item { key: key.unwrap_or(Ref::Absent), message })
    };
    list.items().filter_map(item).collect()
}

/// What tells the items of a merged list apart: their merge keys, or else themselves.
#[inline]
pub(super) fn keys(list: &dyn AnyList, merge_key: Option<&str>) -> Vec<Str> {
    match merge_key {
        Some(merge_key) => items(list, merge_key).iter().map(|item| text_of(item.key)).collect(),
        None => list.items().map(text_of).collect(),
    }
}

/// `None` if a key is missing or repeated.
#[inline]
fn by_key<'i, 'a>(items: &'i [Item<'a>]) -> Option<BTreeMap<Str, &'i Item<'a>>> {
    let keyed = items.iter().filter(|item| !matches!(item.key, Ref::Absent));
    let by_key: BTreeMap<_, _> = keyed.map(|item| (text_of(item.key), item)).collect();
    (by_key.len() == items.len()).then_some(by_key)
}

/// A merge key or an item of a set, as a server reads it from JSON.
#[inline]
fn text_of(key: Ref<'_>) -> Str {
    match key {
        Ref::String(text) => text.as_str().into(),
        _ => Str::from_wire(&json_of(key).unwrap_or_default()),
    }
}

#[inline]
fn direct(patch: &mut Patch, directive: &str, list: &str, items: Vec<Node<'static>>) {
    if !items.is_empty() {
        patch.insert(format!("{directive}/{list}"), Node::List(items));
    }
}

/// Has the server clear the members of a union that `after` does not have.
#[inline]
fn retain_keys(patch: &mut Patch, after: &dyn AnyMessage) -> Result<()> {
    check_no_unnamed_member(after)?;
    let json = json_of(Ref::Message(after))?;
    let members = Node::from_text(&json).into_members()?;
    let kept =
        members.iter().chain(&*patch).filter(|(key, it)| !it.is_null() && !is_directive(key));
    let kept: BTreeSet<&String> = kept.map(|(key, _)| key).collect();
    if !kept.is_empty() {
        let kept = kept.into_iter().map(|key| Node::string(key)).collect();
        patch.insert(RETAIN_KEYS.to_owned(), Node::List(kept));
    }
    Ok(())
}

#[inline]
fn check_no_unnamed_member(message: &dyn AnyMessage) -> Result<()> {
    if let Some(field) = wire::fields(message.unknown().protobuf()).flatten().next() {
        return Err(lost(&field.number.to_string()));
    }
    let inline = message.info().fields.iter().enumerate().filter(|(_, field)| field.has(INLINE));
    inline.map(|(index, _)| message.field(index)).try_for_each(|part| match part {
        Ref::Message(part) => check_no_unnamed_member(part),
        _ => Ok(()),
    })
}
