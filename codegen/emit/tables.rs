//! Writes the field tables.

use std::fmt::Write;

use crate::codegen::model::Options;
use crate::codegen::names;
use crate::codegen::resolve::{Releases, Schema, Shape, Struct, StructField};

/// Whether this build needs to know how a server-side apply merges each field.
const HAS_MERGING: bool = cfg!(any(feature = "ownership", feature = "schemars"));

#[cfg_attr(not(feature = "rules"), allow(unused_variables))]
pub fn table(out: &mut String, item: &Struct<'_>, schema: &Schema<'_>) {
    let name = &item.message.name;
    let form = match item.shape {
        Shape::Object | Shape::ListOf(_) => "Object".to_owned(),
        Shape::Slice | Shape::Raw => "Transparent(0)".to_owned(),
        Shape::Envelope => "ENVELOPE".to_owned(),
        Shape::Special(form) => form.to_owned(),
    };
    let kind = match &item.kind {
        Some(kind) => {
            let is_named = item.message.options.is("kind");
            let served = match item.releases.is_all() {
                true => "None".to_owned(),
                false => format!("Some({})", releases(&item.releases)),
            };
            let (in_every_group, replacement) =
                (kind.in_every_group, item.message.options.get("replacement"));
            format!(
                "KindInfo::of::<super::{name}>({in_every_group}, {is_named}, {served}, {replacement:?})"
            )
        }
        None => "None".to_owned(),
    };
    let shown = item.fields.iter().rev();
    let shown = shown.fold(0_u64, |mask, field| mask << 1 | u64::from(field.always_shown));
    line!(out, "pub static {}: MessageInfo = MessageInfo {{", names::table(item.name));
    line!(out, "    name: {name:?}, form: Form::{form}, always_shown: {shown:#b}, kind: {kind},");
    line!(out, "    is_skippable: {},", item.message.options.is("skippable"));
    if HAS_MERGING {
        line!(out, "    is_atomic: {},", item.message.options.is("atomic"));
    }
    #[cfg(feature = "rules")]
    line!(out, "    rules: {},", super::rules::of_message(item));
    let keys = Vec::from_iter(item.fields.iter().map(json_key));
    line!(out, "    json_keys: b{:?},", keys.concat());
    line!(out, "    initials: b\"{:64}\",", String::from_iter(keys.iter().map(|key| &key[1..2])));
    line!(out, "    fields: &[");
    for field in &item.fields {
        #[cfg(feature = "rules")]
        let rules = super::rules::of_field(field, schema);
        #[cfg(not(feature = "rules"))]
        let rules = "";
        let flags = if field.flags.is_empty() { "0".to_owned() } else { field.flags.join(" | ") };
        line!(
            out,
            "        field({}, {:?}, {:?}, {}, {}, {flags}){}{}{}{rules},",
            field.field.number,
            field.name,
            field.field.json_name(),
            field.label,
            field.table_type,
            field
                .releases
                .as_ref()
                .map_or(String::new(), |of| format!(".only_in({})", releases(of))),
            patching(field),
            if HAS_MERGING { merging(&field.field.options) } else { String::new() },
        );
    }
    line!(out, "    ],\n}};");
}

/// A row of `MessageInfo::json_keys`.
fn json_key(field: &StructField<'_>) -> String {
    const WIDTH: usize = 32;
    let name = field.field.json_name();
    let is_plain = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"$-_".contains(&byte));
    let has_row = is_plain && name.len() + 3 <= WIDTH && !field.flags.contains(&"INLINE");
    format!("{:WIDTH$}", if has_row { format!("\"{name}\":") } else { String::new() })
}

fn releases(releases: &Releases) -> String {
    format!("&Releases {{ mask: {:#b}, text: {:?} }}", releases.mask(), releases.text())
}

/// The call that gives a field's table its patch strategy, if it has one.
fn patching(field: &StructField<'_>) -> String {
    let merge_key = field.field.options.get("patch_merge_key");
    field.patch_strategy.map_or(String::new(), |name| {
        format!(".patched(&Patching {{ strategy: Strategy::{name}, merge_key: {merge_key:?} }})")
    })
}

/// The call that gives a field's table its ways of merging, if it has any.
fn merging(options: &Options) -> String {
    let mut facts = String::new();
    for (name, value) in &options.0 {
        match name.as_str() {
            "list_map_keys" => {
                facts += &format!("{name}: &{:?}, ", Vec::from_iter(value.split(',')))
            }
            "in_thousandths" => facts += "in_thousandths: true, ",
            "list_type" | "map_type" | "default_json" | "server_default" => {
                facts += &format!("{name}: Some({value:?}), ")
            }
            _ => {}
        }
    }
    if facts.is_empty() { facts } else { format!(".merged(&Merging {{ {facts}..UNSTATED }})") }
}
