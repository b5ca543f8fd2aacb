//! Holds a reply to what was asked for.
//!
//! Go's decoders, and so ours, fill in a missing kind. A gateway's `{"error": ..}` with the code 200
//! would then pass for an empty object, or an empty list.

use std::fmt;

use kubewire::Format;
use kubewire::stream::ListHead;
use serde::Deserializer as _;
use serde::de::{MapAccess, Visitor};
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
    // The decoder has the better error for what is no JSON object at all.
    let mut json = serde_json::Deserializer::from_slice(body);
    if format == Format::Json && json.deserialize_map(IsForeign).unwrap_or(false) {
        // Nothing of it is quoted, since it may be a login service's token.
        return Err(malformed(format_args!(
            "the reply is not a Kubernetes object, but {} bytes of other JSON",
            body.len()
        )));
    }
    Ok(())
}

/// Stops at the first member that the API has, which in a server's reply is the first or the second.
struct IsForeign;

impl<'de> Visitor<'de> for IsForeign {
    type Value = bool;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut members: A) -> Result<bool, A::Error> {
        let mut has_members = false;
        while let Some(name) = members.next_key::<String>()? {
            if matches!(name.as_str(), "kind" | "metadata" | "spec" | "items") {
                return Ok(false);
            }
            let value = members.next_value::<&RawValue>()?.get().as_bytes();
            if name == "status" && matches!(value, [b'{', ..] | b"\"Success\"" | b"\"Failure\"") {
                return Ok(false);
            }
            has_members = true;
        }
        Ok(has_members)
    }
}
