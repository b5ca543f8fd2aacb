//! Rustdoc, made from the schema's facts.

use super::fields::{Storage, StructField};
use super::model::{Message, Package};
use super::releases::{History, Releases};
use super::resolve::{Kind, Shape, Struct, rust_path};
use super::schema::split_name;
use super::select::REMOVED;

impl Kind<'_> {
    pub fn api_version(&self) -> String {
        match self.group {
            "" => self.version.to_owned(),
            group => format!("{group}/{}", self.version),
        }
    }
}

pub fn of_group(package: &Package, module: &str) -> String {
    let summary = match package.options.get("group") {
        Some("") => "The core API group.".to_owned(),
        Some(group) => format!("The API group `{group}`."),
        None => format!("The package `{}`.", package.name),
    };
    summary + &features(package, module, "")
}

pub fn of_version(package: &Package, group: &str, version: &str) -> String {
    format!("The package `{}`.{}", package.name, features(package, group, version))
}

fn features(package: &Package, group: &str, version: &str) -> String {
    let group = (!package.name.starts_with("k8s.io.apimachinery.")).then_some(group);
    let stage = ["alpha", "beta"].into_iter().find(|stage| version.contains(stage));
    let is_legacy = package.options.is("legacy_package") && !version.is_empty();
    match (group, if is_legacy { Some(REMOVED) } else { stage }) {
        (Some(group), Some(stage)) => format!(" Features: `{group}` and `{stage}`."),
        (Some(name), None) | (None, Some(name)) => format!(" Feature: `{name}`."),
        (None, None) => String::new(),
    }
}

pub fn of_alias(package: &Package, message: &Message, releases: &Releases) -> String {
    let shared = match message.options.get("split_from") {
        Some(_) => "It shares a struct, and each field that holds one has only its own members",
        None => "It is the same type as before it moved here",
    };
    format!("The message `{}.{}`, in {}. {shared}.", package.name, message.name, releases.text())
}

pub fn of_struct(package: &Package, item: &Struct<'_>, history: History) -> String {
    let mut text = match &item.kind {
        Some(kind) => of_kind(package, item, kind, history),
        None => of_message(package, item),
    };
    if item.message.options.is("legacy") {
        text += &format!(" Feature: `{REMOVED}`.");
    }
    for past in item.fields.iter().filter(|field| field.storage == Storage::Past) {
        let releases = past.releases.as_ref().unwrap_or(&item.releases).text();
        let name = past.field.json_name();
        text += &format!(
            " It also carries the [past field](crate::api#releases) `{name}`, of {releases}."
        );
    }
    text
}

fn of_message(package: &Package, item: &Struct<'_>) -> String {
    let json = match item.shape {
        Shape::Slice => " In JSON, an array of strings.",
        Shape::Raw(_) => " In JSON, just the value in `raw`.",
        Shape::Special("GroupVersion") => " In JSON, the string `group/version`.",
        Shape::Special(_) => " In JSON, just one of its fields.",
        _ => "",
    };
    let moved = item.message.options.get("moved_to").map(split_name);
    let moved =
        moved.map(|(package, name)| format!(" Later it is `{}`.", rust_path(package, name)));
    let (name, releases, moved) = (&item.name, item.releases.text(), moved.unwrap_or_default());
    format!("The message `{}.{name}`, in {releases}.{moved}{json}", package.name)
}

fn of_kind(package: &Package, item: &Struct<'_>, kind: &Kind<'_>, history: History) -> String {
    let (name, options) = (&item.name, &item.message.options);
    let served = match (options.get("plural"), options.get("scope")) {
        (Some(plural), Some("NAMESPACED")) => format!(", served as `{plural}` in a namespace"),
        (Some(plural), _) => format!(", served as `{plural}` in the cluster"),
        _ => String::new(),
    };
    let (api_version, releases) = (kind.api_version(), item.releases.text());
    let mut text = format!("The kind `{name}` of `{api_version}`{served}. It is in {releases}.");
    if let Some(end) = options.get("unserved_from").filter(|_| item.releases.has_newest()) {
        text += &format!(" The plan is that {end} stops serving it.");
    }
    if let Some(replacement) = options.get("replacement") {
        text += &format!(" `{replacement}` replaces it.");
    }
    if !item.releases.has_newest() {
        return text;
    }
    // The reference has anchors such as `job-v1-batch`.
    let group = match package.options.get("group") {
        Some("meta.k8s.io") => "meta",
        Some("") | None => "core",
        Some(group) => group,
    };
    let anchor = format!("{name}-{}-{group}", kind.version).to_lowercase().replace('.', "-");
    let reference = "https://kubernetes.io/docs/reference/generated/kubernetes-api";
    format!("{text} [API reference]({reference}/v1.{}/#{anchor}).", history.newest)
}

pub fn of_field(item: &Struct<'_>, field: &StructField<'_>) -> String {
    let (number, options) = (field.field.number, &field.field.options);
    let mut text = match item.shape {
        Shape::Object if options.is("inline") => format!("Flat in JSON; field {number}."),
        Shape::Object => format!("`{}`; field {number}.", field.field.json_name()),
        _ => format!("Field {number}."),
    };
    if let Some(releases) = &field.releases {
        text += &format!(" It is in {}.", releases.text());
    }
    if let Some(split) = field.gained_from {
        text += &format!(" It is written only where Go has a `{}`.", split.name);
    }
    if let Some((_, name)) =
        Some(split_name(&field.field.type_name)).filter(|_| field.view.is_some())
    {
        text += &format!(" Go has a `{name}` here, and only its members are written.");
    }
    match (options.get("list_type"), options.get("list_map_keys")) {
        (_, Some(keys)) => text += &format!(" An apply merges it by `{keys}`."),
        (Some("set"), _) => text += " An apply merges it as a set.",
        (Some("atomic"), _) => text += " An apply replaces it whole.",
        _ => {}
    }
    if let Some(key) = options.get("patch_merge_key") {
        text += &format!(" A strategic merge patch merges it by `{key}`.");
    }
    if options.is("sensitive") {
        text += " Hidden from this struct's `Debug`.";
    }
    text
}
