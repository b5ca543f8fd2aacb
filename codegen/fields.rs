//! Decides the Rust form of each field.

use super::model::{Cardinality, Field, Message, Package};
use super::names;
use super::releases::Releases;
use super::resolve::{Shape, holds_only_raw_json, is_list_kind, value_type};
use super::schema::{Schema, split_name};

pub struct StructField<'a> {
    pub field: &'a Field,
    pub name: String,
    pub rust_type: String,
    /// The type of one value, without an `Option` or a collection around it.
    pub element_type: String,
    pub storage: Storage,
    /// The type that shows each value, if that is not the value's own.
    pub facet: Option<String>,
    /// The message that has the field, if the struct's own does not.
    pub gained_from: Option<&'a Message>,
    /// `None` if it is in every release that has its message.
    pub releases: Option<Releases>,
    /// Variants of the runtime's `Label` and `Type`, and its flags.
    pub label: &'static str,
    pub table_type: String,
    pub flags: Vec<&'static str>,
    pub always_shown: bool,
    /// A variant of the runtime's `Strategy`.
    pub patch_strategy: Option<&'static str>,
}

/// Where a field's value is, and how that differs from what Go has.
#[derive(Clone, Copy, PartialEq)]
pub enum Storage {
    AsInGo,
    /// A plain value where Go has a pointer. Its default stands for nil.
    WithoutOption,
    /// An `Option` where Go has a plain value. `None` stands for zero.
    WithOption,
    /// Behind the struct's `unknown_fields`.
    Past,
}

/// A field's type apart from its cardinality.
struct Element {
    rust_type: String,
    facet: Option<String>,
    table_type: String,
    /// `omitempty` never leaves out a Go struct.
    is_go_struct: bool,
    is_boxed: bool,
}

fn element(
    schema: &Schema<'_>,
    from: &Package,
    type_name: &str,
    shape: Shape<'_>,
) -> Result<Element, String> {
    let simple = |rust_type: &str, table_type: &str, is_go_struct: bool| Element {
        rust_type: rust_type.to_owned(),
        facet: None,
        table_type: format!("Type::{table_type}"),
        is_go_struct,
        is_boxed: false,
    };
    let (package, name) = split_name(schema.struct_of(type_name));
    if package.is_empty() {
        return Ok(match type_name {
            "bool" => simple("bool", "Bool", false),
            "int32" => simple("i32", "Int32", false),
            "int64" => simple("i64", "Int64", false),
            "double" => simple("f64", "Double", false),
            "string" => simple("Str", "String", false),
            "bytes" if matches!(shape, Shape::Raw(_)) => simple("RawJson", "RawJson", false),
            "bytes" => simple("Bytes", "Bytes", false),
            other => return Err(format!("the runtime has no type for `{other}`")),
        });
    }
    if let Some(value) = value_type(package, name) {
        return Ok(simple(&format!("crate::{value}"), value, true));
    }
    let path = |package: &str, below: &str, name: &str| match package == from.name {
        true => name.to_owned(),
        false => format!("api::{}::{below}{name}", names::module(package).join("::")),
    };
    let facet =
        schema.facet_of(type_name).map(split_name).map(|(at, name)| (at, names::facet(name)));
    let (table_package, shown_as) = facet.as_ref().map_or((package, name), |(at, name)| (at, name));
    let table = path(table_package, "info::", &names::table(shown_as));
    Ok(Element {
        rust_type: path(package, "", name),
        facet: facet.as_ref().map(|(package, name)| path(package, "", name)),
        table_type: format!("Type::Message(&{table})"),
        is_go_struct: true,
        is_boxed: !holds_only_raw_json(name),
    })
}

fn storage(field: &Field) -> Storage {
    match field.options.get("rust_pointer") {
        _ if !field.is_in_struct() => Storage::Past,
        Some("true") => Storage::WithOption,
        Some(_) => Storage::WithoutOption,
        None => Storage::AsInGo,
    }
}

pub fn struct_field<'a>(
    schema: &Schema<'_>,
    package: &Package,
    message: &Message,
    shape: Shape<'_>,
    field: &'a Field,
) -> Result<StructField<'a>, String> {
    let Element { mut rust_type, mut facet, table_type, is_go_struct, is_boxed } =
        element(schema, package, &field.type_name, shape)?;
    let (is, storage) = (|option: &str| field.options.is(option), storage(field));
    if storage == Storage::Past {
        // No user sees its type, so that can be the facet itself.
        rust_type = facet.take().unwrap_or(rust_type);
    }
    let element_type = rust_type;
    let is_option =
        storage == Storage::WithOption || is("pointer") && storage != Storage::WithoutOption;
    let rust_type = match field.cardinality {
        Cardinality::Repeated => format!("Vec<{element_type}>"),
        Cardinality::Map => format!("Map<{element_type}>"),
        _ if is_option && is_boxed => format!("Option<Box<{element_type}>>"),
        _ if is_option => format!("Option<{element_type}>"),
        _ => element_type.clone(),
    };
    let label = match field.cardinality {
        Cardinality::Repeated => "Repeated",
        Cardinality::Map => "Mapped",
        _ if is("pointer") => "Optional",
        _ => "Plain",
    };
    if is("inline") && (label != "Plain" || storage != Storage::AsInGo)
        || label == "Plain" && is("omit_zero") && is_boxed
    {
        return Err(format!("the runtime cannot honour the options of `{}`", field.name));
    }

    let is_removed = is("removed") || storage == Storage::Past;
    let is_items = is_list_kind(message) && field.name == "items";
    // An apiserver builds these lists apart from the others.
    let is_metadata_only = message.name == "PartialObjectMetadataList";
    let when_empty = field.options.get("when_empty");
    // k8s-openapi would make up an empty quantity, and a CRD would refuse its absence.
    let is_required_quantity = rust_type == "crate::Quantity" && !is("omit_empty") && !is_removed;
    let flags = [
        ("OMIT_EMPTY", is("omit_empty") || is("omit_zero")),
        ("INLINE", is("inline")),
        ("SENSITIVE", is("sensitive")),
        ("REMOVED", is_removed),
        ("PAST", storage == Storage::Past),
        ("NEVER_NULL", is_items && !is_metadata_only || shape == Shape::Slice),
        ("TYPED_ITEMS", is_items && is_metadata_only),
        ("V1BETA1_ITEMS", is_items && is_metadata_only && package.name.ends_with("v1beta1")),
        ("WRITTEN_WHEN_EMPTY", when_empty == Some("written") || is_required_quantity || is_items),
        ("OMITTED_WHEN_EMPTY", when_empty == Some("omitted")),
        ("OMITTED_IF_CLEARED", when_empty == Some("omitted_if_cleared")),
    ];
    let releases = field.options.get("releases").map(|set| schema.history.releases(set));
    Ok(StructField {
        field,
        name: field.rust_name(),
        rust_type,
        element_type,
        storage,
        facet,
        gained_from: None,
        releases: releases.transpose()?.filter(|releases| !releases.is_all()),
        label,
        table_type,
        flags: flags.into_iter().filter_map(|(flag, is_set)| is_set.then_some(flag)).collect(),
        always_shown: !is("omit_zero")
            && !is_removed
            && (!is("omit_empty") || label == "Plain" && is_go_struct),
        patch_strategy: patch_strategy(field)?,
    })
}

fn patch_strategy(field: &Field) -> Result<Option<&'static str>, String> {
    Ok(Some(match field.options.get("patch_strategy") {
        None => return Ok(None),
        Some("merge") => "Merge",
        Some("merge,retainKeys" | "retainKeys,merge") => "MergeRetainKeys",
        Some("retainKeys") => "RetainKeys",
        Some("replace") => "Replace",
        Some(_) => return Err(format!("the runtime has no patch strategy for `{}`", field.name)),
    }))
}
