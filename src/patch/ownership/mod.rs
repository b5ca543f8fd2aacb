//! Who owns which field of an object, by its managedFields.

mod applied;
mod extract;
mod field_set;
mod keys;
mod node;
mod paths;
mod stored;
mod top;

use std::collections::BTreeSet;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use self::field_set::FieldSet;
use self::top::{Top, left_out};
use crate::codec::serde::probe::as_message;
use crate::error::quote;
use crate::{Error, ErrorKind, RawJson, Result};

/// Whether `manager`'s apply of `wanted` would change nothing of `live`. Needs the feature
/// `ownership`.
///
/// ```
/// # #[cfg(feature = "core")] {
/// use kubewire::{api::core::v1::ConfigMap, patch};
///
/// let live: ConfigMap = kubewire::from_slice(br#"{
///     "metadata": {"name": "a", "managedFields": [
///         {"manager": "me", "operation": "Apply", "apiVersion": "v1", "fieldsV1": {"f:data": {"f:x": {}}}}
///     ]},
///     "data": {"x": "1", "theirs": "2"}
/// }"#)?;
/// let mut wanted = patch::extract(&live, "me")?;
/// assert!(patch::is_applied(&wanted, &live, "me"));
///
/// wanted.data.remove("x");
/// assert!(!patch::is_applied(&wanted, &live, "me"));
/// # }
/// # Ok::<(), kubewire::Error>(())
/// ```
///
/// That is so if the manager owns just the fields that `wanted` states, and each would be stored as
/// it is. `T` is one of this crate's kinds, one of k8s-openapi's, or a custom resource.
///
/// A server raises a NetworkPolicy's generation for each apply of an empty list. That counts as no
/// change, since it would never end.
///
/// In doubt it says no, as when `live` lacks the manager's entry of managedFields.
pub fn is_applied<T: Serialize + 'static>(wanted: &T, live: &T, manager: &str) -> bool {
    compare(wanted, live, manager, "")
}

/// Like [`is_applied`], for an [apply of the status](super::apply_status).
pub fn is_status_applied<T: Serialize + 'static>(wanted: &T, live: &T, manager: &str) -> bool {
    compare(wanted, live, manager, "status")
}

fn compare<T: Serialize + 'static>(wanted: &T, live: &T, manager: &str, subresource: &str) -> bool {
    let verdict = match [wanted, live].map(|it| as_message(it).and_then(Top::of_message)) {
        [Some(wanted), Some(live)] => applied::is_applied(&wanted, &live, manager, subresource),
        _ => json_of(wanted).ok().zip(json_of(live).ok()).and_then(|(wanted, live)| {
            applied::is_applied(&Top::of_json(&wanted), &Top::of_json(&live), manager, subresource)
        }),
    };
    verdict == Some(true)
}

/// By way of text, whose parser has a limit on depth.
fn json_of<T: Serialize + ?Sized>(object: &T) -> Result<Value> {
    RawJson::from_value(object)?.to_value()
}

/// The object with only the fields that `manager` has applied, and its type, name and namespace, as
/// client-go's `Extract` functions give it. Needs the feature `ownership`.
///
/// Change that and apply it, and the manager keeps what it does not change. [`is_applied`] has an
/// example.
///
/// # Errors
///
/// Fails if `live` has no JSON, or if its managedFields do not say what the manager owns: they are
/// malformed, a decoder has left them out, or the manager applied another version of the API.
///
/// It also fails if `T` cannot do without a field that the manager does not own. Pass the object as a
/// `serde_json::Value` then.
pub fn extract<T: Serialize + DeserializeOwned>(live: &T, manager: &str) -> Result<T> {
    RawJson::from_value(&extracted(&json_of(live)?, manager)?)?.to_value()
}

#[inline]
fn extracted(live: &Value, manager: &str) -> Result<Value> {
    let (top, mut part) = (Top::of_json(live), json!({}));
    let entries = Vec::from_iter(
        top.entries_with(Some(manager))?.into_iter().filter_map(|it| Some((it.fields()?, it))),
    );
    let sets = entries.iter().map(|(json, _)| FieldSet::parse(json)).collect::<Result<Vec<_>>>()?;
    let own = entries.iter().position(|(_, it)| it.is_apply_of(manager, ""));
    if let Some(own) = own.filter(|&own| !sets[own].is_leaf()) {
        let (_, entry) = &entries[own];
        if entry.api_version() != top.api_version {
            let version = quote(entry.api_version().as_bytes());
            let message =
                format_args!("the manager has applied {version}: read the object as that");
            return Err(Error::new(ErrorKind::Unsupported, message));
        }
        let (others, mut relies_on_others) = (Vec::from_iter(&sets), false);
        let found = extract::part(live, &sets[own], &others, top.shape, &mut relies_on_others);
        if relies_on_others && !entry.is_as_served() {
            return Err(left_out("those of the other managers"));
        }
        part = found.filter(Value::is_object).unwrap_or(part);
    }
    for name in ["apiVersion", "kind"] {
        live.get(name).into_iter().for_each(|it| part[name] = it.clone());
    }
    for name in ["name", "namespace"] {
        live["metadata"].get(name).into_iter().for_each(|it| part["metadata"][name] = it.clone());
    }
    Ok(part)
}

/// The paths of the fields that `manager` owns, by any operation or subresource, in order. Needs the
/// feature `ownership`.
///
/// They are written as in a server's conflicts: `.spec.replicas`,
/// `.spec.containers[name="app"].image` or `.metadata.finalizers[="example.com/clean-up"]`.
///
/// # Errors
///
/// Fails if `live` has no JSON, or if its managedFields are malformed or a decoder has left them out.
pub fn owned_paths<T: Serialize + ?Sized>(live: &T, manager: &str) -> Result<Vec<String>> {
    let mut paths = BTreeSet::new();
    for_each_path(&json_of(live)?, Some(manager), &mut |owner, path, _| {
        paths.extend((owner == manager).then(|| path.to_owned()))
    })?;
    Ok(Vec::from_iter(paths))
}

/// The managers that own the field at `path`, or an atomic value that it is in. The path is written
/// as in [`owned_paths`], with or without its first dot. Needs the feature `ownership`.
///
/// # Errors
///
/// Fails as [`owned_paths`] does, and if the path is a JSON Pointer or names an item that no manager
/// has, such as `containers[0]`.
pub fn owners<T: Serialize + ?Sized>(live: &T, path: &str) -> Result<Vec<String>> {
    owners_in(&json_of(live)?, &format!(".{}", path.strip_prefix('.').unwrap_or(path)))
}

#[inline]
fn owners_in(live: &Value, wanted: &str) -> Result<Vec<String>> {
    let is_within = |inner: &str, outer: &str| {
        inner.strip_prefix(outer).is_some_and(|it| it.starts_with(['.', '[']))
    };
    let mut all = Vec::new();
    for_each_path(live, None, &mut |owner, path, has_parts| {
        all.push((owner.to_owned(), path.to_owned(), has_parts))
    })?;
    // A leaf in which somebody owns a part was only empty. So a key with a dot is no part of another.
    let is_atomic = |leaf: &str| !all.iter().any(|(_, path, _)| is_within(path, leaf));
    let owns = |(_, path, has_parts): &&(String, String, bool)| {
        path == wanted || *has_parts && is_within(wanted, path) && is_atomic(path)
    };
    let owners = BTreeSet::from_iter(all.iter().filter(owns).map(|it| it.0.clone()));
    let item = wanted.rfind(']').map_or("", |end| &wanted[..=end]);
    let is_known = item.is_empty() || all.iter().any(|(_, path, _)| path.starts_with(item));
    if wanted.starts_with("./") || owners.is_empty() && !is_known {
        let example = r#"spec.containers[name="app"].image"#;
        let path = quote(&wanted.as_bytes()[1..]);
        return Err(Error::invalid_value(format_args!(
            "{path} is not a path in this object's managedFields, which are written as {example}"
        )));
    }
    Ok(Vec::from_iter(owners))
}

/// The paths of at least `manager`, or of all.
#[inline]
fn for_each_path(
    live: &Value,
    manager: Option<&str>,
    visit: &mut dyn FnMut(&str, &str, bool),
) -> Result<()> {
    for entry in Top::of_json(live).entries_with(manager)? {
        let Some(json) = entry.fields() else { continue };
        let visit = &mut |path: &str, has_parts| visit(entry.manager(), path, has_parts);
        paths::for_each_path(&FieldSet::parse(&json)?, live, &mut String::new(), visit);
    }
    Ok(())
}
