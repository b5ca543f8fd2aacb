//! Bodies for PATCH requests, and patches for admission responses.
//!
//! [`json::to_vec`](crate::json::to_vec) writes what Go writes, zero values included, so a server
//! would take its output for an opinion on fields that you never set. These functions say only what
//! you mean.
//!
//! | Function | Content type |
//! |---|---|
//! | [`apply`], [`apply_with`] | `application/apply-patch+yaml` |
//! | [`merge`] | `application/merge-patch+json` |
//! | [`strategic_merge`] | `application/strategic-merge-patch+json` |
//! | `json_patch`, with the feature `json-patch` | `application/json-patch+json` |
//!
//! A [`RawJson`] gives [its bytes](RawJson::as_bytes) for a request, and implements `Serialize` for
//! a client that wants a value. To see a patch, print it with `{}`.
//!
//! [`Sparse`] makes a patch of any other serde value that holds kubewire's structs, such as a custom
//! resource or a part of a `json!`.

mod apply;
mod loss;
mod merge;
#[cfg(feature = "json-patch")]
mod operations;
mod pointers;
mod sparse;
mod strategic;
mod tree;

use pointers::Pointers;
pub use sparse::Sparse;
pub use strategic::{apply_strategic_merge, strategic_merge};

use crate::codec::json::write::json_of;
use crate::reflect::Ref;
use crate::{Message, RawJson, Resource, Result};

/// The body of a server-side apply: the apiVersion, the kind, and the fields that are set.
///
/// A field is set if it is `Some`, or is not an `Option` and differs from its default. The
/// replicas of a Scale are always set.
/// `metadata.managedFields` is left out, since a server refuses an apply that has it.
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
/// Fails for a value that protobuf can hold and JSON cannot, such as raw JSON that is not JSON.
pub fn apply<T: Resource>(object: &T) -> Result<RawJson> {
    apply_with(object, [""; 0])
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
/// It is an error if a pointer does not lead to a value, as when it is misspelled or goes through a
/// `None`.
pub fn apply_with<T: Resource>(
    object: &T,
    explicit: impl IntoIterator<Item: AsRef<str>>,
) -> Result<RawJson> {
    let explicit: Vec<_> = explicit.into_iter().collect();
    apply::write(object, &Pointers::new(&explicit))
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
/// To have the server refuse the patch if the object has changed, clear the resourceVersion of
/// `before`. That of `after` is then part of the patch.
///
/// # Errors
///
/// It is an error if a list that the patch sends holds [unknown fields](crate::UnknownFields) that
/// came as protobuf, since JSON cannot carry them and the server would drop them. To accept that,
/// call [`Message::discard_unknown_fields`] on `after`.
pub fn merge<T: Message>(before: &T, after: &T) -> Result<RawJson> {
    let (before, after) = (Ref::Message(before), Ref::Message(after));
    let patch = merge::write(&json_of(before)?, &json_of(after)?, T::table())?;
    loss::check(after, patch.as_bytes())?;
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
