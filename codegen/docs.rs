//! The schema's facts, as the sentences that follow each description.

use super::constants;
use super::fields::{Storage, StructField};
use super::model::{Cardinality, Field, Message, Package};
use super::releases::{History, Releases};
use super::resolve::{Kind, Shape, Struct, rust_path};
use super::schema::{Schema, split_name};
use super::select::REMOVED;

/// Where a text is read.
#[derive(Clone, Copy)]
pub enum Medium<'a> {
    /// In the module of this package.
    Rustdoc(&'a Package),
    Terminal,
}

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
    text += &of_lifecycle(item);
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

/// What becomes of a kind, each sentence after a space.
pub fn of_lifecycle(item: &Struct<'_>) -> String {
    let (options, mut text) = (&item.message.options, String::new());
    if let Some(end) = options.get("unserved_from").filter(|_| item.releases.has_newest()) {
        text += &format!(" The plan is that {end} stops serving it.");
    }
    if let Some(replacement) = options.get("replacement") {
        text += &format!(" `{replacement}` replaces it.");
    }
    text
}

/// The facts of a field, each sentence after a space.
pub fn of_field(
    item: &Struct<'_>,
    field: &StructField<'_>,
    schema: &Schema<'_>,
    medium: Medium<'_>,
) -> String {
    let (options, mut text) = (&field.field.options, String::new());
    for what in ["keys", "values"] {
        if let Some(set) = options.get(what) {
            text += &constants::known(what, set, schema, medium);
        }
    }
    if let Some(value) = options.get("server_default").or(options.get("default_json")) {
        text += &format!(" The default is `{value}`.");
    }
    if let Some(releases) = &field.releases {
        text += &format!(" It is in {}.", releases.text());
    }
    if let Some(split) = field.gained_from {
        text += &format!(" It is written only where Go has a `{}`.", split.name);
    }
    if field.facet.is_some() && matches!(medium, Medium::Rustdoc(_)) {
        let name = split_name(&field.field.type_name).1;
        text += &format!(" Go has a `{name}` here, and only its members are written.");
    }
    if item.shape == Shape::Object {
        text += &merging(field.field, schema);
    }
    if options.is("sensitive") && matches!(medium, Medium::Rustdoc(_)) {
        text += " Hidden from this struct's `Debug`.";
    }
    text
}

/// What a patch does that one would not take for granted: objects and maps merge by key.
fn merging(field: &Field, schema: &Schema<'_>) -> String {
    let options = &field.options;
    let whole = || Some("replaces it whole".to_owned());
    let by = |keys: &str| Some(format!("merges it by `{}`", keys.replace(',', "` and `")));
    let as_set = || Some("merges it as a set".to_owned());
    let apply = match (options.get("list_type"), options.get("map_type")) {
        _ if let Some(keys) = options.get("list_map_keys") => by(keys),
        (Some("set"), _) => as_set(),
        (Some("atomic"), _) | (_, Some("atomic")) => whole(),
        (None, None) if field.cardinality == Cardinality::Single => {
            whole().filter(|_| schema.is_atomic(&field.type_name) && !options.is("inline"))
        }
        _ => None,
    };
    let has_strategy = |name: &str| options.list("patch_strategy").any(|has| has == name);
    let patch = match field.cardinality {
        Cardinality::Repeated if has_strategy("merge") => {
            options.get("patch_merge_key").map_or_else(as_set, by)
        }
        Cardinality::Repeated => whole(),
        _ => whole().filter(|_| has_strategy("replace")),
    };
    let sentence = |who: &str, what: Option<String>| {
        what.map(|what| format!(" {who} {what}.")).unwrap_or_default()
    };
    if apply == patch {
        return sentence("An apply or a strategic merge patch", apply);
    }
    sentence("An apply", apply) + &sentence("A strategic merge patch", patch)
}

/// How the formats name a field, after a space.
pub fn of_wire(item: &Struct<'_>, field: &StructField<'_>) -> String {
    let Field { number, options, .. } = field.field;
    match item.shape {
        Shape::Object if options.is("inline") => {
            format!(" Flat in JSON, field {number} in protobuf.")
        }
        Shape::Object => {
            format!(" `{}` in JSON, field {number} in protobuf.", field.field.json_name())
        }
        _ => format!(" Field {number} in protobuf."),
    }
}
