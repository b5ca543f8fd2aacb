//! Strategic merge patches: JSON merge patches that merge some lists too, steered by directives.

mod apply;
mod diff;
mod lists;
mod node;
mod open;
mod outcome;
mod values;

use super::precondition::{replaces_list, with_version_of};
use crate::codec::json::write::json_of;
use crate::error::{Error, ErrorKind, Result};
use crate::reflect::{AnyMessage, Ref, unknown};
use crate::syntax::json::scan::{Scanner, whole_value};
use crate::{Format, Message, RawJson};

/// In an object, or in an item that stands for its list: `replace` or `delete`.
const PATCH: &str = "$patch";
/// The members of a union to keep.
const RETAIN_KEYS: &str = "$retainKeys";
/// With `/` and a list's name: the order of its items.
const SET_ORDER: &str = "$setElementOrder";
/// With `/` and a list's name: the strings to take out of it.
const DELETE_FROM: &str = "$deleteFromPrimitiveList";

/// The strategic merge patch that turns `before` into `after`. It is `{}` if they are alike.
///
/// This is the patch that kubectl sends by default. Unlike [`merge`](super::merge), it changes
/// lists such as containers, env, conditions and finalizers item by item, so it leaves alone the
/// items that others have added since `before`. Servers take it for the built-in kinds, and not
/// for custom resources.
///
/// ```
/// # #[cfg(feature = "core")] {
/// let body = br#"{"spec": {"containers": [{"name": "web", "image": "web:1"}, {"name": "log"}]}}"#;
/// let before: kubewire::api::core::v1::Pod = kubewire::json::from_slice(body)?;
/// let mut after = before.clone();
/// after.spec.containers[0].image = "web:2".into();
///
/// assert_eq!(
///     kubewire::patch::strategic_merge(&before, &after)?.as_bytes(),
///     br#"{"spec":{"$setElementOrder/containers":[{"name":"web"},{"name":"log"}],"containers":[{"image":"web:2","name":"web"}]}}"#,
/// );
/// # }
/// # Ok::<(), kubewire::Error>(())
/// ```
///
/// A changed list in which two items share a merge key, as the ports 53/TCP and 53/UDP do, is sent
/// whole, and so is a list that is not merged. The patch then has the resource version of `before`.
///
/// # Errors
///
/// It is an error if a server that holds `before` would not end with `after`:
///
/// - The server would move the items that share a merge key next to each other, as in an env list
///   that sets a name twice, or would drop or move a repeated finalizer.
/// - The server would drop a `null` from a map or from raw JSON.
/// - A `RawExtension` that is not optional goes from one array to another, which a server refuses.
/// - An item of a changed list lacks its merge key.
/// - A key of a map or of raw JSON would be read as a directive, such as `$patch`.
/// - An [unknown field](crate::UnknownFields) that came as JSON holds a list or an object that
///   changed.
/// - The server would drop unknown fields that came as protobuf. To accept that, call
///   [`Message::discard_unknown_fields`] on `after`.
pub fn strategic_merge<T: Message>(before: &T, after: &T) -> Result<RawJson> {
    let Some(patch) = diff::message(before, after, None)? else {
        return Ok(RawJson::from_checked(b"{}"));
    };
    let patch = patch.to_vec();
    // Both go through JSON, as on a server, so that only what the patch does can tell them apart.
    let wanted: T = read(&json_of(Ref::Message(after))?)?;
    let patched: T = read(&patched_json(before, &patch)?)?;
    outcome::check(Ref::Message(&patched), Ref::Message(&wanted))?;
    let patch = match replaces_list(&patch, T::table()) {
        true => with_version_of(&json_of(Ref::Message(before))?, patch)?,
        false => patch,
    };
    Ok(RawJson::from_checked(&patch))
}

/// What a server makes of `object` when it gets a strategic merge patch, before it sets defaults
/// and validates the result.
///
/// ```
/// # #[cfg(feature = "core")] {
/// let body = br#"{"spec": {"containers": [{"name": "web", "image": "web:1"}, {"name": "log"}]}}"#;
/// let pod: kubewire::api::core::v1::Pod = kubewire::json::from_slice(body)?;
///
/// let patch = br#"{"spec": {"containers": [{"name": "log", "$patch": "delete"}]}}"#;
/// let patched = kubewire::patch::apply_strategic_merge(&pod, patch)?;
/// assert_eq!(patched.spec.containers, pod.spec.containers[..1]);
/// # }
/// # Ok::<(), kubewire::Error>(())
/// ```
///
/// A member of the patch that this schema does not know becomes an
/// [unknown field](crate::UnknownFields) of the result.
///
/// # Errors
///
/// It is an error if the patch is malformed or past the default [`Limits`](crate::Limits), or if the
/// result is not a `T`. So it is if `object` has unknown fields that came as protobuf, since
/// patching goes through JSON, which cannot carry them. To accept their loss, call
/// [`Message::discard_unknown_fields`] first.
pub fn apply_strategic_merge<T: Message>(object: &T, patch: &[u8]) -> Result<T> {
    check_nothing_is_lost(object)?;
    read(&patched_json(object, patch)?)
}

fn read<T: Message>(json: &[u8]) -> Result<T> {
    crate::json::from_slice(json).map_err(Error::without_place)
}

#[inline]
fn patched_json(object: &dyn AnyMessage, patch: &[u8]) -> Result<Vec<u8>> {
    let patch = open::fully(whole_value(patch)?)?;
    let json = json_of(Ref::Message(object))?;
    let live = open::as_far_as(&mut Scanner::new(&json), Some(&patch))?;
    Ok(apply::document(live, patch, object.info())?.to_vec())
}

fn is_directive(key: &str) -> bool {
    key == PATCH || key == RETAIN_KEYS || key.starts_with(SET_ORDER) || key.starts_with(DELETE_FROM)
}

#[inline]
fn check_nothing_is_lost(message: &dyn AnyMessage) -> Result<()> {
    unknown::lost_in(message, Format::Json).first().map_or(Ok(()), |path| Err(lost(path)))
}

fn lost(path: &str) -> Error {
    let message = format_args!(
        "the patch would drop the unknown protobuf field {path}, which JSON cannot carry; call \
         `discard_unknown_fields` to accept that"
    );
    Error::new(ErrorKind::Unsupported, message)
}

fn refusal(effect: &str) -> Error {
    let message = format_args!("a server would {effect}; replace the object, or use a JSON Patch");
    Error::new(ErrorKind::Unsupported, message)
}

fn no_merge_key(merge_key: &str) -> Error {
    Error::invalid_value(format_args!("the item has no `{merge_key}`, by which its list is merged"))
}
