//! The schema's facts, as the sentences that follow each description.

use super::constants::{self, Medium};
use crate::codegen::model::{Cardinality, Field, Options, Package};
use crate::codegen::resolve::{History, Kind, Schema, Shape, Struct, StructField};
use crate::codegen::select::REMOVED;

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
    let is_opt_in = package.options.is("opt_in_package") && !version.is_empty();
    match (group, if is_opt_in { Some(REMOVED) } else { stage }) {
        (Some(group), Some(stage)) => format!(" Features: `{group}` and `{stage}`."),
        (Some(name), None) | (None, Some(name)) => format!(" Feature: `{name}`."),
        (None, None) => String::new(),
    }
}

pub fn of_struct(package: &Package, item: &Struct<'_>, history: History) -> String {
    let mut text = match &item.kind {
        Some(kind) => of_kind(package, item, kind, history),
        None => of_message(package, item),
    };
    if item.message.options.is("opt_in") {
        text += &format!(" Feature: `{REMOVED}`.");
    }
    for hidden in item.fields.iter().filter(|field| field.is_hidden) {
        let releases = hidden.releases.as_ref().unwrap_or(&item.releases).text();
        let name = hidden.field.json_name();
        text += &format!(
            " It also carries the [removed field](crate::api#releases) `{name}`, of {releases}."
        );
    }
    text
}

fn of_message(package: &Package, item: &Struct<'_>) -> String {
    let json = match item.shape {
        Shape::Slice => " In JSON, an array of strings.",
        Shape::Raw | Shape::Envelope => " In JSON, just the value in `raw`.",
        Shape::Special("GroupVersion") => " In JSON, the string `group/version`.",
        Shape::Special(_) => " In JSON, just one of its fields.",
        _ => "",
    };
    format!("The message `{}.{}`, in {}.{json}", package.name, item.name, item.releases.text())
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
    text += &limits(options);
    if let Some(releases) = &field.releases {
        text += &format!(" It is in {}.", releases.text());
    }
    if item.shape == Shape::Object {
        text += &merging(field.field, schema);
    }
    if options.is("sensitive") && matches!(medium, Medium::Rustdoc(_)) {
        text += " Hidden from this struct's `Debug`.";
    }
    text
}

/// What a server refuses in a create, each sentence after a space.
fn limits(options: &Options) -> String {
    let mut text = String::new();
    for (option, value) in &options.0 {
        text += &match option.as_str() {
            "required" => " It is required.".to_owned(),
            "minimum" | "maximum" => format!(" The {option} is {value}."),
            "max_length" => format!(" It may have {value} bytes."),
            "max_items" => format!(" It may have {value} items."),
            "allowed" => format!(" A server takes only `{}`.", value.replace(',', "`, `")),
            "format" => format!(" Its format is `{value}`."),
            "key_format" => format!(" The format of its keys is `{value}`."),
            "unique" if value == "." => " No item may repeat.".to_owned(),
            "unique" => format!(" No `{value}` may repeat."),
            _ => continue,
        };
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
        (None, None) if field.cardinality == Cardinality::Single => schema
            .option_of(&field.type_name, "atomic")
            .filter(|_| !options.is("inline"))
            .and(whole()),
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
