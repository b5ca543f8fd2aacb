//! The values that a patch sends whole, which must reach the server as they are.

use super::node::Node;
use super::{PATCH, check_nothing_is_lost, is_directive, json_of};
use crate::error::{Error, ErrorKind, Result, Segment, at_index, quote};
use crate::reflect::Ref;
use crate::syntax::json::scan::Token;

/// `None` if nothing changed.
pub(super) type Change = Option<Node<'static>>;

#[inline]
pub(super) fn whole_if_changed(before: Ref<'_>, after: Ref<'_>) -> Result<Change> {
    if json_of(before)? == json_of(after)? { Ok(None) } else { whole(after).map(Some) }
}

#[inline]
pub(super) fn whole(value: Ref<'_>) -> Result<Node<'static>> {
    check_carried(value)?;
    sendable(json_of(value)?)
}

#[inline]
fn check_carried(value: Ref<'_>) -> Result<()> {
    match value {
        Ref::Message(message) => check_nothing_is_lost(message),
        Ref::List(list) => list
            .items()
            .enumerate()
            .try_for_each(|(index, item)| check_carried(item).map_err(at_index(index))),
        Ref::Map(map) => map.try_for_each(&mut |key, value| {
            check_carried(value).map_err(|error| error.within(Segment::Key(key.clone())))
        }),
        _ => Ok(()),
    }
}

/// A server leaves out any object of a new value that has the key `$patch`.
#[inline]
pub(super) fn sendable(json: Vec<u8>) -> Result<Node<'static>> {
    #[inline]
    fn has_patch_key(node: &Node<'_>) -> bool {
        match node {
            Node::Object(members) => {
                members.contains_key(PATCH) || members.values().any(has_patch_key)
            }
            Node::List(items) => items.iter().any(has_patch_key),
            Node::Text(_) => false,
        }
    }
    if has_patch_key(&super::open::fully(&json)?) {
        return Err(taken_for_directive(PATCH));
    }
    Ok(Node::from_text(json))
}

pub(super) fn plain_key(key: &str) -> Result<String> {
    if is_directive(key) { Err(taken_for_directive(key)) } else { Ok(key.to_owned()) }
}

fn taken_for_directive(key: &str) -> Error {
    let message =
        format_args!("a server would take the key {} for a directive", quote(key.as_bytes()));
    Error::new(ErrorKind::Unsupported, message)
}

/// Keeps a server from merging `value` into the object that it replaces.
#[inline]
pub(super) fn in_place_of_old(value: Node<'static>) -> Result<Node<'static>> {
    if value.token() != Token::Object {
        return Ok(value);
    }
    let mut members = value.into_members()?;
    members.insert(PATCH.to_owned(), Node::string("replace"));
    Ok(Node::Object(members))
}
