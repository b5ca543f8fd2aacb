//! Bodies for PATCH requests, and patches for admission responses.
//!
//! | Function | Content type |
//! |---|---|
//! | [`apply`], [`apply_with`], [`apply_status`] | `application/apply-patch+yaml` |
//! | [`merge`] | `application/merge-patch+json` |
//! | [`strategic_merge`] | `application/strategic-merge-patch+json` |
//! | [`from_value`] | Either kind of merge patch |
//! | `json_patch`, with the feature `json-patch` | `application/json-patch+json` |
//!
//! A [`RawJson`] gives [its bytes](RawJson::as_bytes) for a request, and implements `Serialize` for
//! a client that wants a value. To see a patch, print it with `{}`.

mod body;
mod members;
mod merge;
#[cfg(feature = "json-patch")]
mod operations;
#[cfg(feature = "ownership")]
mod ownership;
mod pointers;
mod precondition;
mod strategic;

use body::Purpose;
#[cfg(feature = "ownership")]
pub use ownership::{extract, is_applied, is_status_applied, owned_paths, owners};
use serde::Serialize;
pub use strategic::{apply_strategic_merge, strategic_merge};

use crate::codec::json::write::json_of;
use crate::codec::serde::complete;
use crate::codec::serde::loss::{self, Replaces};
use crate::codec::serde::ser::stated_json;
use crate::reflect::Ref;
use crate::{Format, Message, RawJson, Result};

const NO_POINTERS: [&str; 0] = [];

/// The body of a server-side apply, from one of kubewire's objects or any other serde value.
///
/// kubewire's structs, wherever they stand in it, have the fields that hold something or were
/// [given](crate::api#given-fields). `metadata.managedFields` is left out, since a server refuses
/// an apply that has it. The JSON means the same as YAML, which is how a server reads it.
///
/// ```
/// # #[cfg(feature = "core")] {
/// let mut service = kubewire::api::core::v1::Service::default();
/// service.metadata.name = "web".into();
/// service.spec.selector.insert("app", "web");
/// assert_eq!(
///     kubewire::patch::apply(&service)?.as_bytes(),
///     br#"{"kind":"Service","apiVersion":"v1","metadata":{"name":"web"},"spec":{"selector":{"app":"web"}}}"#,
/// );
/// # }
/// # Ok::<(), kubewire::Error>(())
/// ```
///
/// # Errors
///
/// Fails for what JSON cannot hold, such as raw JSON that is not JSON, or
/// [unknown fields](crate::UnknownFields) that came as protobuf. To let those go, call
/// [`Message::discard_unknown_fields`].
pub fn apply<T: Serialize + ?Sized>(object: &T) -> Result<RawJson> {
    body::write(object, &NO_POINTERS, Purpose::Apply)
}

/// Like [`apply`], and also writes the fields at these JSON Pointers when they are `false`, `0`,
/// `""`, `[]`, `{}` or, for a `None`, `null`.
///
/// ```
/// # #[cfg(feature = "core")] {
/// let mut node = kubewire::api::core::v1::Node::default();
/// node.metadata.name = "n1".into();
/// assert_eq!(
///     kubewire::patch::apply_with(&node, ["/spec/unschedulable", "/spec/taints"])?.as_bytes(),
///     br#"{"kind":"Node","apiVersion":"v1","metadata":{"name":"n1"},"spec":{"unschedulable":false,"taints":[]}}"#,
/// );
/// # }
/// # Ok::<(), kubewire::Error>(())
/// ```
///
/// # Errors
///
/// Fails as [`apply`] does, or if a pointer does not lead to a value, as when it is misspelled or
/// goes through a `None`.
pub fn apply_with<T: Serialize + ?Sized>(
    object: &T,
    explicit: impl IntoIterator<Item: AsRef<str>>,
) -> Result<RawJson> {
    body::write(object, &Vec::from_iter(explicit), Purpose::Apply)
}

/// Like [`apply_with`], for the subresource `status`. The body has only the status and what
/// identifies the object: its type, name, namespace, UID and resource version.
///
/// ```
/// # #[cfg(feature = "core")] {
/// let body = br#"{"metadata":{"name":"n1"},"spec":{"unschedulable":true},"status":{"phase":"Running"}}"#;
/// let node: kubewire::api::core::v1::Node = kubewire::json::from_slice(body)?;
/// assert_eq!(
///     kubewire::patch::apply_status(&node, &[])?.as_bytes(),
///     br#"{"kind":"Node","apiVersion":"v1","metadata":{"name":"n1"},"status":{"phase":"Running"}}"#,
/// );
/// # }
/// # Ok::<(), kubewire::Error>(())
/// ```
///
/// # Errors
///
/// Fails as [`apply_with`] does, for what is in the body.
pub fn apply_status<T: Serialize + ?Sized>(object: &T, explicit: &[&str]) -> Result<RawJson> {
    body::write(object, explicit, Purpose::ApplyStatus)
}

/// Any serde value as the body of a merge patch or a strategic merge patch. It is the value's own
/// JSON, checked as [`merge`] checks its result.
///
/// ```
/// # #[cfg(feature = "core")] {
/// let body = br#"{"unschedulable": true}"#;
/// let mut spec: kubewire::api::core::v1::NodeSpec = kubewire::json::from_slice(body)?;
/// spec.unschedulable = false;
/// assert_eq!(kubewire::patch::from_value(&spec)?.as_bytes(), br#"{"unschedulable":false}"#);
/// # }
/// # Ok::<(), kubewire::Error>(())
/// ```
///
/// # Errors
///
/// Fails if the value's `Serialize` does, or if a list in it holds
/// [unknown fields](crate::UnknownFields) that came as protobuf.
pub fn from_value<T: Serialize + ?Sized>(value: &T) -> Result<RawJson> {
    body::write(value, &NO_POINTERS, Purpose::Merge)
}

/// The JSON merge patch (RFC 7386) that turns `before` into `after`. It is `{}` if they are alike.
///
/// A list that changed is sent whole, and one that was emptied is cleared. A map loses only the
/// keys that `before` has, so keys that others have added since then stay. The format has no way to
/// set a member to `null`, so in raw JSON such a member is removed.
///
/// ```
/// # #[cfg(feature = "core")] {
/// let mut before = kubewire::api::core::v1::Pod::default();
/// before.metadata.finalizers.push("example.com/clean-up".into());
///
/// let mut after = before.clone();
/// after.metadata.finalizers.clear();
/// after.metadata.labels.insert("state", "done");
/// assert_eq!(
///     kubewire::patch::merge(&before, &after)?.as_bytes(),
///     br#"{"metadata":{"finalizers":null,"labels":{"state":"done"}}}"#,
/// );
/// # }
/// # Ok::<(), kubewire::Error>(())
/// ```
///
/// A patch that sends or clears a list has the resource version of `before`, so the server answers
/// 409 if the object has changed, and nobody's items are erased. For the same with any other patch,
/// clear the resource version of `before`: that of `after` is then part of it.
///
/// # Errors
///
/// It is an error if a list that the patch sends holds [unknown fields](crate::UnknownFields) that
/// came as protobuf, since JSON cannot carry them and the server would drop them. To accept that,
/// call [`Message::discard_unknown_fields`] on `after`.
pub fn merge<T: Message>(before: &T, after: &T) -> Result<RawJson> {
    let (old, new) = (json_of(Ref::Message(before))?, json_of(Ref::Message(after))?);
    let patch = merge::write([&old, &new, &stated_json(after)?], T::table())?;
    if !after.fields_lost_in(Format::Json).is_empty() {
        loss::check(patch.as_bytes(), &complete::json_of(after)?, Replaces::Lists)?;
    }
    Ok(patch)
}

/// The JSON Patch (RFC 6902) that makes your changes to the object of an admission request.
/// Needs the feature `json-patch`.
///
/// `original` is the JSON that the request holds, and `changed` is what you decoded from it and
/// then changed. The patch applies to `original` as it is, and leaves alone whatever you did not
/// change: fields that this schema does not know, and values that encoding would spell another way.
///
/// ```
/// # #[cfg(feature = "core")] {
/// use kubewire::api::core::v1::Pod;
///
/// let original = br#"{"spec": {"overhead": {"cpu": "0.5"}, "shiny": true}}"#;
/// let mut pod: Pod = kubewire::json::from_slice(original)?;
/// pod.spec.overhead.insert("memory", "1Gi".parse::<kubewire::Quantity>()?);
///
/// let patch = kubewire::patch::json_patch(original, &pod)?;
/// assert_eq!(patch.to_string(), r#"[{"op":"add","path":"/spec/overhead/memory","value":"1Gi"}]"#);
/// # }
/// # Ok::<(), kubewire::Error>(())
/// ```
///
/// # Errors
///
/// Fails if `original` is not the JSON of a `T`, or if `changed` holds a value that JSON cannot.
#[cfg(feature = "json-patch")]
pub fn json_patch<T: Message>(original: &[u8], changed: &T) -> Result<json_patch::Patch> {
    let before: T = crate::json::from_slice(original)?;
    let (before, changed) = (Ref::Message(&before), Ref::Message(changed));
    operations::between(original, &json_of(before)?, &json_of(changed)?)
}
