//! Writes the Rust: structs, field tables, and one line of dispatch for each field.

use std::fmt::Write;

use super::model::Options;
use super::resolve::{Item, Kind, Module, Shape, Struct, StructField};
use super::{Detail, docs, names};

macro_rules! line {
    ($out:expr, $($format:tt)*) => {{
        let _cannot_fail = writeln!($out, $($format)*);
    }};
}

/// `modules` are sorted by path, so the versions of a group are together.
pub fn api(modules: &[Module<'_>], detail: Detail) -> String {
    let mut out = String::new();
    for versions in modules.chunk_by(|a, b| a.path[0] == b.path[0]) {
        let (name, package) = (versions[0].path[0], versions[0].package);
        line!(out, "/// {}\npub mod {name} {{", docs::of_group(package, name));
        for module in versions {
            match module.path.get(1) {
                Some(version) => {
                    let docs = docs::of_version(module.package, name, version);
                    line!(out, "/// {docs}\npub mod {version} {{");
                    module_body(&mut out, module, detail);
                    line!(out, "}}");
                }
                None => module_body(&mut out, module, detail),
            }
        }
        line!(out, "}}\n");
    }
    kind_list(&mut out, modules);
    out
}

fn structs<'m, 'a>(module: &'m Module<'a>) -> impl Iterator<Item = &'m Struct<'a>> {
    module.items.iter().filter_map(|item| match item {
        Item::Struct(item) => Some(item),
        Item::Value(..) => None,
    })
}

fn module_body(out: &mut String, module: &Module<'_>, detail: Detail) {
    for item in &module.items {
        match item {
            Item::Value(name, type_name) if *name == *type_name => {
                line!(out, "#[doc(no_inline)]\npub use crate::{name};");
            }
            // With `pub use .. as`, rustc's errors may call the type by this name.
            Item::Value(name, type_name) => {
                line!(out, "/// Go's `{name}`, which is [`{type_name}`](crate::{type_name}) here.");
                line!(out, "pub type {name} = crate::{type_name};");
            }
            Item::Struct(_) => {}
        }
    }
    if module.path == ["meta", "v1"] {
        line!(out, "pub use crate::table::*;");
    }
    if structs(module).next().is_none() {
        return;
    }
    line!(out, "use crate::api::prelude::*;");
    for item in structs(module) {
        line!(out, "\n/// {}", docs::of_struct(module.package, item));
        let name = &item.message.name;
        let table = names::table(name);
        if let Shape::ListOf(of) = item.shape {
            line!(out, "pub type {name} = crate::List<{of}>;");
            line!(out, "listable!({of}, {name:?}, &info::{table});");
        } else {
            definition(out, item);
            line!(
                out,
                "message!(for {name}, {:?}, {name:?}, &info::{table});",
                module.package.name
            );
            extra_impls(out, item);
            reflection(out, item);
            protobuf(out, item);
        }
    }
    line!(out, "\npub(crate) mod info {{\nuse crate::api::table_prelude::*;");
    structs(module).for_each(|item| table(out, item, detail));
    line!(out, "}}");
}

fn has_double(item: &Struct<'_>) -> bool {
    item.message.fields.iter().any(|field| field.type_name == "double")
}

fn definition(out: &mut String, item: &Struct<'_>) {
    line!(out, "#[derive(Clone, Default{})]", if has_double(item) { "" } else { ", PartialEq" });
    line!(out, "pub struct {} {{", item.message.name);
    for field in &item.fields {
        line!(out, "    /// {}", docs::of_field(item, field));
        line!(out, "    pub {}: {},", field.name, field.rust_type);
    }
    line!(out, "    /// Fields that this schema does not know.");
    line!(out, "    pub unknown_fields: UnknownFields,\n}}");
}

fn extra_impls(out: &mut String, item: &Struct<'_>) {
    let name = &item.message.name;
    match item.shape {
        Shape::Slice => line!(out, "slice!({name});"),
        Shape::Raw(0) => line!(out, "raw_holder!({name});"),
        _ if has_double(item) => line!(out, "equal_by_bits!({name});"),
        _ => {}
    }
    if name.ends_with("Condition") && item.has("type_", "Str") && item.has("status", "Str") {
        let is_timed = item.has("last_transition_time", "crate::Time");
        line!(out, "condition!({name}{});", if is_timed { ", last_transition_time" } else { "" });
    }
    if let Some(kind) = &item.kind {
        resource(out, item, kind);
    }
}

fn resource(out: &mut String, item: &Struct<'_>, kind: &Kind<'_>) {
    let (name, options) = (&item.message.name, &item.message.options);
    line!(out, "impl crate::Resource for {name} {{");
    line!(out, "    const GROUP: &str = {:?};", kind.group);
    line!(out, "    const VERSION: &str = {:?};", kind.version);
    line!(out, "    const API_VERSION: &str = {:?};", kind.api_version());
    line!(out, "    const KIND: &str = {name:?};");
    if let Some(plural) = options.get("plural") {
        let scope = if options.get("scope") == Some("CLUSTER") { "Cluster" } else { "Namespaced" };
        line!(out, "    const PLURAL: Option<&str> = Some({plural:?});");
        line!(out, "    const SCOPE: Option<crate::Scope> = Some(crate::Scope::{scope});");
    }
    line!(out, "}}");
    if kind.has_metadata {
        line!(out, "has_metadata!({name});");
    }
}

fn reflection(out: &mut String, item: &Struct<'_>) {
    line!(out, "impl Reflect for {} {{", item.message.name);
    let accessors = [
        ("field(&self, index: usize) -> Ref<'_>", "view(&"),
        ("field_mut(&mut self, index: usize) -> Mut<'_>", "view_mut(&mut "),
    ];
    for (signature, view) in accessors {
        line!(out, "    #[inline]\n    fn {signature} {{\n        match index {{");
        for (index, field) in item.fields.iter().enumerate() {
            line!(out, "            {index} => Value::{view}self.{}),", field.name);
        }
        line!(out, "            _ => no_such_field(),\n        }}\n    }}");
    }
    line!(out, "    #[inline]\n    fn set_fields(&self) -> u64 {{\n        mask([");
    for field in &item.fields {
        let is_set = if field.needs_zero_check() { "is_not_default" } else { "Value::is_set" };
        line!(out, "            {is_set}(&self.{}),", field.name);
    }
    line!(out, "        ])\n    }}\n}}");
}

fn protobuf(out: &mut String, item: &Struct<'_>) {
    let mut fields: Vec<&StructField<'_>> = item.fields.iter().collect();
    fields.sort_unstable_by_key(|field| field.field.number);
    line!(out, "impl Fields for {} {{", item.message.name);
    line!(
        out,
        "    #[inline(always)]\n    fn merge_known(&mut self, field: Field<'_>, cx: &mut Context) -> Merged {{"
    );
    line!(out, "        Some(match field.number {{");
    for field in &fields {
        let (number, name) = (field.field.number, &field.name);
        line!(out, "            {number} => Wire::merge(&mut self.{name}, field, cx),");
    }
    line!(out, "            _ => return None,\n        }})\n    }}");
    line!(out, "    #[inline]\n    fn put_known<S: Sink>(&self, out: S) -> S {{");
    for field in fields.iter().rev() {
        let put = if field.needs_zero_check() { "put_unless_default" } else { "Wire::put" };
        line!(out, "        let out = {put}(&self.{}, {}, out);", field.name, field.field.number);
    }
    line!(out, "        out\n    }}\n}}");
}

fn table(out: &mut String, item: &Struct<'_>, detail: Detail) {
    let name = &item.message.name;
    let form = match item.shape {
        Shape::Object | Shape::ListOf(_) => "Object".to_owned(),
        Shape::Slice => "Transparent(0)".to_owned(),
        Shape::Raw(index) => format!("Transparent({index})"),
        Shape::Special(form) => form.to_owned(),
    };
    let kind = match &item.kind {
        Some(kind) => {
            let is_named = item.message.options.is("kind");
            format!("KindInfo::of::<super::{name}>({}, {is_named})", kind.in_every_group)
        }
        None => "None".to_owned(),
    };
    let shown = item.fields.iter().rev();
    let shown = shown.fold(0_u64, |mask, field| mask << 1 | u64::from(field.always_shown));
    line!(out, "pub static {}: MessageInfo = MessageInfo {{", names::table(name));
    line!(out, "    name: {name:?}, form: Form::{form}, always_shown: {shown:#b}, kind: {kind},");
    if detail == Detail::WithMerging {
        line!(out, "    is_atomic: {},", item.message.options.is("atomic"));
    }
    line!(out, "    fields: &[");
    for field in &item.fields {
        let flags = if field.flags.is_empty() { "0".to_owned() } else { field.flags.join(" | ") };
        line!(
            out,
            "        field({}, {:?}, {:?}, {}, {}, {flags}){}{},",
            field.field.number,
            field.name,
            field.field.json_name(),
            field.label,
            field.table_type,
            patching(field),
            if detail == Detail::WithMerging {
                merging(&field.field.options)
            } else {
                String::new()
            },
        );
    }
    line!(out, "    ],\n}};");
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
            "list_type" | "map_type" | "default_json" => {
                facts += &format!("{name}: Some({value:?}), ")
            }
            _ => {}
        }
    }
    if facts.is_empty() { facts } else { format!(".merged(&Merging {{ {facts}..UNSTATED }})") }
}

/// A macro that hands every kind, with its table, to another.
fn kind_list(out: &mut String, modules: &[Module<'_>]) {
    line!(out, "macro_rules! with_every_kind {{\n    ($receiver:ident) => {{ $receiver! {{");
    for module in modules {
        let path = format!("$crate::api::{}", module.path.join("::"));
        for item in structs(module).filter(|item| item.kind.is_some()) {
            let name = &item.message.name;
            // As in Go, a `v1` List is the core group's, and not its twin.
            if module.path[0] == "meta" && name == "List" {
                continue;
            }
            line!(out, "        {path}::{name} => {path}::info::{},", names::table(name));
        }
    }
    line!(out, "    }} }};\n}}\npub(crate) use with_every_kind;");
}
