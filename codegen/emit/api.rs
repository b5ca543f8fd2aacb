//! Writes `kubewire::api`: structs, and impls with one line for each field.

use std::fmt::Write;

use super::constants::Medium;
use super::{constants, docs, tables};
use crate::codegen::names;
use crate::codegen::resolve::{Api, Item, Kind, Module, Schema, Shape, Struct, StructField};

pub fn generate(Api { schema, modules }: &Api<'_>) -> String {
    let mut out = String::new();
    line!(out, "pub(crate) const OLDEST_RELEASE: u32 = {};", schema.history.oldest);
    line!(out, "pub(crate) const NEWEST_RELEASE: u32 = {};\n", schema.history.newest);
    for versions in modules.chunk_by(|a, b| a.path[0] == b.path[0]) {
        let (name, package) = (versions[0].path[0], versions[0].package);
        line!(out, "/// {}\npub mod {name} {{", docs::of_group(package, name));
        for module in versions {
            match module.path.get(1) {
                Some(version) => {
                    let docs = docs::of_version(module.package, name, version);
                    line!(out, "/// {docs}\npub mod {version} {{");
                    module_body(&mut out, module, schema);
                    line!(out, "}}");
                }
                None => module_body(&mut out, module, schema),
            }
        }
        line!(out, "}}\n");
    }
    kind_list(&mut out, modules);
    out
}

fn module_body(out: &mut String, module: &Module<'_>, schema: &Schema<'_>) {
    for item in &module.items {
        match item {
            Item::Value(message, type_name) if message.name == *type_name => {
                line!(out, "#[doc(no_inline)]\npub use crate::{type_name};");
            }
            // With `pub use .. as`, rustc's errors may call the type by this name.
            Item::Value(message, type_name) => {
                line!(out, "/// Go's `{}`, which is [`{type_name}`] here.", message.name);
                line!(out, "pub type {} = crate::{type_name};", message.name);
            }
            Item::Alias(message, home) => {
                rustdoc(out, "", &message.description, "As in Go, it has moved and left an alias.");
                line!(out, "pub type {} = crate::{home};", message.name);
            }
            Item::Struct(_) => {}
        }
    }
    constants::emit(out, module, schema);
    if module.path == ["meta", "v1"] {
        line!(out, "pub use crate::api::table::*;");
    }
    if module.structs().next().is_none() {
        return;
    }
    line!(out, "use crate::api::prelude::*;");
    for item in module.structs() {
        let (name, table) = (item.name, names::table(item.name));
        line!(out, "");
        let facts = docs::of_struct(module.package, item, schema.history);
        rustdoc(out, "", &item.message.description, &facts);
        if let Shape::ListOf(of) = item.shape {
            line!(out, "pub type {name} = crate::List<{of}>;");
            line!(out, "listable!({of}, {name:?}, &info::{table});");
            continue;
        }
        definition(out, item, schema, Medium::Rustdoc(module.package));
        extra_impls(out, item);
        line!(out, "message!(for {name}, {:?}, {name:?}, &info::{table});", module.package.name);
        reflection(out, item);
        protobuf(out, item);
    }
    line!(out, "\npub(crate) mod info {{\nuse crate::api::table_prelude::*;");
    module.structs().for_each(|item| tables::table(out, item, schema));
    line!(out, "}}");
}

fn has_double(item: &Struct<'_>) -> bool {
    item.fields.iter().any(|field| field.field.type_name == "double")
}

fn rustdoc(out: &mut String, indent: &str, description: &str, facts: &str) {
    // One attribute costs the compiler less than three lines would.
    let text = if description.is_empty() { facts } else { &format!("{description}\n\n{facts}") };
    line!(out, "{indent}#[doc = {text:?}]");
}

fn definition(out: &mut String, item: &Struct<'_>, schema: &Schema<'_>, medium: Medium<'_>) {
    if item.is_hidden {
        line!(out, "#[doc(hidden)]");
    }
    line!(out, "#[derive(Clone, Default{})]", if has_double(item) { "" } else { ", PartialEq" });
    line!(out, "pub struct {} {{", item.message.name);
    for field in item.fields.iter().filter(|field| !field.is_hidden) {
        let facts = docs::of_field(item, field, schema, medium) + &docs::of_wire(item, field);
        rustdoc(out, "    ", &field.field.description, facts.trim_start());
        line!(out, "    pub {}: {},", field.name, field.rust_type);
    }
    line!(
        out,
        "    /// Fields that this schema does not know, and which of the others were given."
    );
    line!(out, "    pub unknown_fields: UnknownFields,\n}}");
}

fn extra_impls(out: &mut String, item: &Struct<'_>) {
    let name = &item.message.name;
    match item.shape {
        Shape::Slice => line!(out, "slice!({name});"),
        Shape::Raw => line!(out, "raw_holder!({name});"),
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
    if cfg!(feature = "arbitrary") && options.is("covered") {
        line!(out, "impl crate::api::kind::HasRules for {name} {{}}");
    }
}

fn reflection(out: &mut String, item: &Struct<'_>) {
    line!(out, "impl Reflect for {} {{", item.name);
    let mut accessor = |signature: &str, call: &dyn Fn(&StructField<'_>) -> String| {
        line!(out, "    #[inline]\n    fn {signature} {{\n        match index {{");
        for (index, field) in item.fields.iter().enumerate() {
            line!(out, "            {index} => {},", call(field));
        }
        line!(out, "            _ => no_such_field(),\n        }}\n    }}");
    };
    accessor("field(&self, index: usize) -> Ref<'_>", &|field| field.view_call());
    accessor("field_mut(&mut self, index: usize) -> Mut<'_>", &|field| field.view_mut_call());
    // The test of a map has a branch, across which every earlier answer would have to be saved.
    let mut fields = Vec::from_iter(item.fields.iter().enumerate());
    fields.sort_by_key(|(_, field)| field.label != "Mapped");
    let bits = fields.iter().map(|(index, field)| format!("bit({index}, {})", field.is_set_call()));
    let mask =
        bits.reduce(|mask, bit| format!("{mask}\n            | {bit}")).unwrap_or("0".into());
    line!(out, "    #[inline]\n    fn set_fields(&self) -> u64 {{\n        {mask}\n    }}\n}}");
}

fn protobuf(out: &mut String, item: &Struct<'_>) {
    let mut fields = Vec::from_iter(item.fields.iter().enumerate());
    fields.sort_unstable_by_key(|(_, field)| field.field.number);
    line!(out, "impl Fields for {} {{", item.name);
    let input = if fields.is_empty() { "_" } else { "input" };
    line!(
        out,
        "    #[inline(always)]\n    fn merge_known<S: Source>(&mut self, {input}: &mut S) {{"
    );
    for (index, field) in &fields {
        line!(out, "        input.{};", field.merge_call(*index));
        if field.field.options.get("when_empty") == Some("as_in_json") {
            line!(out, "        crate::reflect::given::note_as_in_json(self, {index});");
        }
    }
    line!(out, "    }}");
    line!(out, "    #[inline]\n    fn put_known<S: Sink>(&self, out: S) -> S {{");
    for (_, field) in fields.iter().rev() {
        line!(out, "        let out = {};", field.put_call());
    }
    line!(out, "        out\n    }}\n}}");
}

/// A macro that hands every kind, with its table, to another.
fn kind_list(out: &mut String, modules: &[Module<'_>]) {
    line!(out, "macro_rules! with_every_kind {{\n    ($receiver:ident) => {{ $receiver! {{");
    for module in modules {
        let path = format!("$crate::api::{}", module.path.join("::"));
        for item in module.structs().filter(|item| item.kind.is_some()) {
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
