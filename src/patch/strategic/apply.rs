//! Merges a patch into the JSON of a message.

use std::collections::BTreeSet;

use super::lists::{self, List};
use super::node::{Members, Node};
use super::{DELETE_FROM, PATCH, RETAIN_KEYS, SET_ORDER, is_directive};
use crate::error::{Error, ErrorKind, Result, quote, within};
use crate::schema::{FieldInfo, Form, INLINE, Label, MessageInfo, Strategy};
use crate::syntax::json::scan::Token;

/// The message that a JSON object stands for. Maps and raw JSON have none.
pub(super) type Table = Option<&'static MessageInfo>;

/// `patch` must be fully opened.
#[inline]
pub(super) fn document<'a>(
    json: Node<'a>,
    patch: Node<'a>,
    info: &'static MessageInfo,
) -> Result<Node<'a>> {
    let table = (info.form == Form::Object).then_some(info);
    let mut patched = Node::Object(object(json.into_members()?, patch.into_members()?, table)?);
    drop_idle_directives(&mut patched, table);
    Ok(patched)
}

#[inline]
pub(super) fn object<'a>(
    mut target: Members<'a>,
    mut patch: Members<'a>,
    table: Table,
) -> Result<Members<'a>> {
    match take_verb(&mut patch)? {
        Some(Verb::Replace) => return Ok(patch),
        Some(Verb::Delete) => return Ok(Members::new()),
        None => {}
    }
    if let Some(kept) = patch.remove(RETAIN_KEYS) {
        retain(&mut target, &patch, kept).map_err(within(RETAIN_KEYS))?;
    }
    let orders = take_directives(&mut patch, SET_ORDER)?;
    let deletions = take_directives(&mut patch, DELETE_FROM)?;

    for (name, order) in orders {
        let (live, changes) = (target.remove(&name), patch.remove(&name));
        let list = ordered_list(table, &name, live, changes, &order).map_err(within(&name))?;
        target.extend(list.map(|list| (name, Node::List(list))));
    }
    for (name, change) in patch {
        let value = member(table, &name, target.remove(&name), change).map_err(within(&name))?;
        target.extend(value.map(|value| (name, value)));
    }
    for (name, unwanted) in deletions {
        if let Some(list) = target.get_mut(&name).filter(|list| list.token() == Token::Array) {
            let deleted = field_of(table, &name).and_then(|_| lists::delete(list, &unwanted));
            deleted.map_err(within(&name))?;
        }
    }
    Ok(target)
}

/// `None` if the member is to go.
#[inline]
fn member<'a>(
    table: Table,
    name: &str,
    live: Option<Node<'a>>,
    change: Node<'a>,
) -> Result<Option<Node<'a>>> {
    let merged = match (live.filter(|live| live.token() == change.token()), change) {
        (Some(live), Node::Object(changes)) => {
            let field = field_of(table, name)?;
            Node::Object(if field.patching.is_some_and(|it| it.strategy == Strategy::Replace) {
                changes
            } else {
                object(live.into_members()?, changes, table_of(field))?
            })
        }
        (Some(live), Node::List(changes)) => {
            Node::List(List::of(field_of(table, name)?).merge(live.into_items()?, changes, None)?)
        }
        (_, mut new) => {
            drop_nulls(&mut new);
            return Ok((!new.is_null() && is_value(&mut new)).then_some(new));
        }
    };
    Ok(Some(merged))
}

#[inline]
fn ordered_list<'a>(
    table: Table,
    name: &str,
    live: Option<Node<'a>>,
    changes: Option<Node<'a>>,
    order: &[Node<'a>],
) -> Result<Option<Vec<Node<'a>>>> {
    let list = List::of(field_of(table, name)?);
    let live = live.map(Node::into_items).transpose()?;
    let changes = changes.map(Node::into_items).transpose()?;
    if live.is_none() && changes.is_none() {
        return Ok(None);
    }
    if live.iter().chain(&changes).all(Vec::is_empty) {
        return Err(Error::invalid_value("`$setElementOrder` is for a list that has no items"));
    }
    let order = list.checked_order(order, changes.as_deref().unwrap_or_default())?;
    let ordered = match (live, changes) {
        (Some(live), Some(changes)) => list.merge(live, changes, Some(order)),
        (Some(live), None) => list.reorder(live, order),
        (None, new) => {
            let mut new = new.unwrap_or_default();
            new.retain_mut(is_value);
            list.reorder(new, order)
        }
    };
    ordered.map(Some)
}

/// The value of `$patch`.
pub(super) enum Verb {
    Replace,
    Delete,
}

#[inline]
pub(super) fn take_verb(patch: &mut Members<'_>) -> Result<Option<Verb>> {
    let Some(verb) = patch.remove(PATCH) else { return Ok(None) };
    match verb.as_string().as_deref() {
        Ok("replace") => Ok(Some(Verb::Replace)),
        Ok("delete") => Ok(Some(Verb::Delete)),
        _ => Err(within(PATCH)(Error::invalid_value(r#"expected "replace" or "delete""#))),
    }
}

/// The lists under `directive/NAME`, with their names.
#[inline]
fn take_directives<'a>(
    patch: &mut Members<'a>,
    directive: &str,
) -> Result<Vec<(String, Vec<Node<'a>>)>> {
    let named_list = |(key, list): (String, Node<'a>)| {
        let name = key[directive.len()..].strip_prefix('/').ok_or_else(|| {
            Error::invalid_value(format_args!("expected `{directive}/` and the name of a list"))
        });
        name.and_then(|name| Ok((name.to_owned(), list.into_items()?))).map_err(within(&key))
    };
    patch.extract_if(.., |key, _| key.starts_with(directive)).map(named_list).collect()
}

#[inline]
fn retain(target: &mut Members<'_>, patch: &Members<'_>, kept: Node<'_>) -> Result<()> {
    let kept: BTreeSet<_> =
        kept.into_items()?.iter().map(Node::as_string).collect::<Result<_>>()?;
    let mut set = patch.iter().filter(|(key, value)| !value.is_null() && !is_directive(key));
    if let Some((key, _)) = set.find(|(key, _)| !kept.contains(*key)) {
        let key = quote(key.as_bytes());
        return Err(Error::invalid_value(format_args!("it lacks {key}, which the patch sets")));
    }
    target.retain(|key, _| kept.contains(key));
    Ok(())
}

#[inline]
fn drop_nulls(new: &mut Node<'_>) {
    match new {
        Node::Object(members) => {
            members.retain(|_, value| !value.is_null());
            members.values_mut().for_each(drop_nulls);
        }
        Node::List(items) => items.iter_mut().for_each(drop_nulls),
        Node::Text(_) => {}
    }
}

/// An object with `$patch` is no value where there is nothing to patch. This removes any such
/// from `new`, and says whether `new` itself can stay.
#[inline]
fn is_value(new: &mut Node<'_>) -> bool {
    match new {
        Node::Object(members) if members.contains_key(PATCH) => return false,
        Node::Object(members) => members.retain(|_, value| is_value(value)),
        Node::List(items) => items.retain_mut(is_value),
        Node::Text(_) => {}
    }
    true
}

/// Directives are left over in what a patch adds. A server drops them as unknown fields.
#[inline]
fn drop_idle_directives(node: &mut Node<'_>, table: Table) {
    match node {
        Node::Object(members) if table.is_some() => {
            members.retain(|key, _| !is_directive(key));
            for (name, value) in members {
                let Some(field) = table.and_then(|table| find_field(table, name)) else { continue };
                match value {
                    Node::Object(entries) if field.label == Label::Mapped => {
                        let table = field.message().filter(|info| info.form == Form::Object);
                        entries.values_mut().for_each(|entry| drop_idle_directives(entry, table));
                    }
                    _ => drop_idle_directives(value, table_of(field)),
                }
            }
        }
        Node::List(items) => items.iter_mut().for_each(|item| drop_idle_directives(item, table)),
        _ => {}
    }
}

fn find_field(table: &'static MessageInfo, name: &str) -> Option<&'static FieldInfo> {
    let field = &table.fields[table.index_of(name.as_bytes(), 0)?];
    if field.has(INLINE) { find_field(field.message()?, name) } else { Some(field) }
}

fn field_of(table: Table, name: &str) -> Result<&'static FieldInfo> {
    table.and_then(|table| find_field(table, name)).ok_or_else(|| {
        let message = "this is no field of the schema, so nothing says how to merge into it";
        Error::new(ErrorKind::Unsupported, message)
    })
}

/// The message that the field or its items are.
pub(super) fn table_of(field: &FieldInfo) -> Table {
    field.message().filter(|info| info.form == Form::Object && field.label != Label::Mapped)
}
