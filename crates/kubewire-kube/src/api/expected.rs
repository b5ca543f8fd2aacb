//! Holds a reply to what was asked for.
//!
//! Go's decoders, and so ours, fill in a missing kind. A gateway's `{"error": ..}` with the code 200
//! would then pass for an empty object, or an empty list.

use std::collections::BTreeMap;

use kubewire::Format;
use kubewire::stream::ListHead;
use serde_json::value::RawValue;

use crate::reply::malformed;

const META: &str = "meta.k8s.io/v1";

/// What a collection holds.
#[derive(Clone)]
pub(crate) struct Expected {
    pub(crate) api_version: String,
    /// Empty for a `DynamicObject`.
    pub(crate) kind: String,
}

impl Expected {
    /// Fails if a list names another apiVersion or kind. `head` may not be whole yet.
    pub(crate) fn check_list(&self, head: &ListHead) -> kube::Result<()> {
        let (api_version, kind) = (head.api_version.as_str(), head.kind.as_str());
        // A custom resource can give its list any name.
        let group = self.api_version.split_once('/').map_or("", |(group, _)| group);
        let is_custom = group.contains('.') && !group.ends_with(".k8s.io");
        let is_of_kind = is_custom
            || self.kind.is_empty()
            || kind.is_empty()
            || kind.strip_suffix("List") == Some(&self.kind);
        let is_in_version = api_version.is_empty() || api_version == self.api_version;
        if is_of_kind && is_in_version || api_version == META || kind == "List" {
            return Ok(());
        }
        Err(malformed(format_args!(
            "expected a list of {:?} of {:?}, found {kind:?} of {api_version:?}",
            self.kind, self.api_version
        )))
    }
}

/// Fails if `body` is a JSON object with members, and none that those of the API have. The mocks in
/// users' tests may leave out any of them.
pub(crate) fn check_is_api_object(format: Format, body: &[u8]) -> kube::Result<()> {
    let is_telling = |(name, value): (&String, &&RawValue)| match name.as_str() {
        "kind" | "metadata" | "spec" | "items" => true,
        "status" => matches!(value.get().as_bytes(), [b'{', ..] | b"\"Success\"" | b"\"Failure\""),
        _ => false,
    };
    // The decoder has the better error for what is no JSON object at all.
    let members = || serde_json::from_slice::<BTreeMap<String, &RawValue>>(body).ok();
    if format == Format::Json
        && members().is_some_and(|it| !it.is_empty() && !it.iter().any(is_telling))
    {
        // Nothing of it is quoted, since it may be a login service's token.
        return Err(malformed(format_args!(
            "the reply is not a Kubernetes object, but {} bytes of other JSON",
            body.len()
        )));
    }
    Ok(())
}
