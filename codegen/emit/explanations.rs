//! The table that the CLI's `explain` reads. It is no part of the library, nor of its API.
//!
//! The cells of a line are separated by tabs. A `kind` or a `field` belongs to the `message` before
//! it. The CLI depends on exactly its own version of this crate, so the form may change.
//!
//! | Sort | Cells |
//! |---|---|
//! | `message` | Full name, Rust path, description |
//! | `kind` | apiVersion, plural, releases, their mask, facts |
//! | `field` | JSON name or nothing if inline, number, type, its message, Rust, releases, description, facts |

use std::fmt::Write;

use super::constants::Medium;
use super::docs;
use crate::codegen::model::{Cardinality, Message, Package};
use crate::codegen::names;
use crate::codegen::resolve::{Api, Item, Module, Releases, Schema, Shape, Struct, StructField};

pub fn generate(Api { schema, modules }: &Api<'_>) -> String {
    let mut out = String::new();
    for Module { package, items, .. } in modules {
        for item in items {
            match item {
                Item::Struct(item) => struct_(&mut out, package, item, schema),
                Item::Value(value, _) => message(&mut out, package, value),
                Item::Alias(..) => {}
            }
        }
    }
    out
}

fn message(out: &mut String, package: &Package, message: &Message) {
    let (name, path) = (package.full_name(message), names::path(&package.name, &message.name));
    line!(out, "message\t{}\tkubewire::{path}\t{}", &name[1..], message.description);
}

fn struct_(out: &mut String, package: &Package, item: &Struct<'_>, schema: &Schema<'_>) {
    message(out, package, item.message);
    if let Some(kind) = &item.kind {
        let plural = item.message.options.get("plural").unwrap_or_default();
        let (releases, mask) = (item.releases.text(), item.releases.mask());
        let (api_version, facts) = (kind.api_version(), docs::of_lifecycle(item));
        line!(out, "kind\t{api_version}\t{plural}\t{releases}\t{mask}\t{}", facts.trim());
    }
    if matches!(item.shape, Shape::Object | Shape::ListOf(_)) {
        item.fields.iter().for_each(|one| field(out, item, one, schema));
    }
}

fn field(out: &mut String, item: &Struct<'_>, one: &StructField<'_>, schema: &Schema<'_>) {
    let field = one.field;
    let name = if field.options.is("inline") { "" } else { field.json_name() };
    let element = names::split(&field.type_name).1;
    let type_name = match field.cardinality {
        Cardinality::Single => element.to_owned(),
        Cardinality::Repeated => format!("[]{element}"),
        Cardinality::Map => format!("map[string]{element}"),
    };
    let message = schema.struct_of(&field.type_name);
    let rust = match one.is_hidden {
        true => "in no struct, though every format carries it".to_owned(),
        false => format!("{}: {}", one.name, one.rust_type.replace("crate::", "")),
    };
    let cells = [
        name,
        &field.number.to_string(),
        &type_name,
        message.strip_prefix('.').unwrap_or_default(),
        &rust,
        &one.releases.as_ref().map(Releases::text).unwrap_or_default(),
        &field.description,
        &docs::of_field(item, one, schema, Medium::Terminal),
    ];
    line!(out, "field\t{}", cells.map(str::trim).join("\t"));
}
