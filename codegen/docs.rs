//! Rustdoc, made from the schema's facts.

use super::model::Package;
use super::resolve::{Kind, Shape, Struct, StructField};

const REMOVED: &str = " Kubernetes has removed it, so only an older server knows it.";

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
    match (group, stage) {
        (Some(group), Some(stage)) => format!(" Features: `{group}` and `{stage}`."),
        (Some(name), None) | (None, Some(name)) => format!(" Feature: `{name}`."),
        (None, None) => String::new(),
    }
}

pub fn of_struct(package: &Package, item: &Struct<'_>) -> String {
    let name = &item.message.name;
    let removed = if item.message.options.is("removed_message") { REMOVED } else { "" };
    let Some(kind) = &item.kind else {
        let json = match item.shape {
            Shape::Slice => " In JSON, an array of strings.",
            Shape::Raw(_) => " In JSON, just the value in `raw`.",
            Shape::Special("GroupVersion") => " In JSON, the string `group/version`.",
            Shape::Special(_) => " In JSON, just one of its fields.",
            _ => "",
        };
        return format!("The message `{}.{name}`.{json}{removed}", package.name);
    };
    let options = &item.message.options;
    let served = match (options.get("plural"), options.get("scope")) {
        (Some(plural), Some("NAMESPACED")) => format!(", served as `{plural}` in a namespace"),
        (Some(plural), _) => format!(", served as `{plural}` in the cluster"),
        _ => String::new(),
    };
    let summary = format!("The kind `{name}` of `{}`{served}.", kind.api_version());
    if !removed.is_empty() {
        return summary + removed;
    }
    // The reference has anchors such as `job-v1-batch`.
    let group = match package.options.get("group") {
        Some("meta.k8s.io") => "meta",
        Some("") | None => "core",
        Some(group) => group,
    };
    let anchor = format!("{name}-{}-{group}", kind.version).to_lowercase().replace('.', "-");
    let reference = "https://kubernetes.io/docs/reference/generated/kubernetes-api/v1.37/";
    format!("{summary} [API reference]({reference}#{anchor}).")
}

pub fn of_field(item: &Struct<'_>, field: &StructField<'_>) -> String {
    let (number, options) = (field.field.number, &field.field.options);
    let mut text = match item.shape {
        Shape::Object if options.is("inline") => format!("Flat in JSON; field {number}."),
        Shape::Object => format!("`{}`; field {number}.", field.field.json_name()),
        _ => format!("Field {number}."),
    };
    match (options.get("list_type"), options.get("list_map_keys")) {
        (_, Some(keys)) => text += &format!(" An apply merges it by `{keys}`."),
        (Some("set"), _) => text += " An apply merges it as a set.",
        (Some("atomic"), _) => text += " An apply replaces it whole.",
        _ => {}
    }
    if let Some(key) = options.get("patch_merge_key") {
        text += &format!(" A strategic merge patch merges it by `{key}`.");
    }
    if options.is("removed") {
        text += REMOVED;
    }
    if options.is("sensitive") {
        text += " Hidden from this struct's `Debug`.";
    }
    text
}
