//! Decides the Rust form of each field.

use super::releases::Releases;
use super::schema::Schema;
use super::shape::{Shape, is_list_kind, value_type};
use crate::codegen::model::{Cardinality, Field, Message, Package};
use crate::codegen::names;

pub struct StructField<'a> {
    pub field: &'a Field,
    pub name: String,
    pub rust_type: String,
    /// The type of one value, without an `Option` or a collection around it.
    #[cfg_attr(not(any(feature = "setters", feature = "view")), allow(dead_code))]
    pub element_type: String,
    /// Whether it is a removed field that lives behind the struct's `unknown_fields`.
    pub is_hidden: bool,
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

/// A field's type apart from its cardinality.
struct Element {
    rust_type: String,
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
        table_type: format!("Type::{table_type}"),
        is_go_struct,
        is_boxed: false,
    };
    let (package, name) = names::split(schema.struct_of(type_name));
    if package.is_empty() {
        return Ok(match type_name {
            "bool" => simple("bool", "Bool", false),
            "int32" => simple("i32", "Int32", false),
            "int64" => simple("i64", "Int64", false),
            "double" => simple("f64", "Double", false),
            "string" => simple("Str", "String", false),
            "bytes" if matches!(shape, Shape::Raw | Shape::Envelope) => {
                simple("RawJson", "RawJson", false)
            }
            "bytes" => simple("Bytes", "Bytes", false),
            other => return Err(format!("the runtime has no type for `{other}`")),
        });
    }
    if let Some(value) = value_type(package, name) {
        return Ok(simple(&format!("crate::{value}"), value, true));
    }
    let path = |below: &str, name: &str| match package == from.name {
        true => name.to_owned(),
        false => names::path(package, &format!("{below}{name}")),
    };
    Ok(Element {
        rust_type: path("", name),
        table_type: format!("Type::Message(&{})", path("info::", &names::table(name))),
        is_go_struct: true,
        is_boxed: schema.option_of(type_name, "json_form") != Some("raw"),
    })
}

pub fn struct_field<'a>(
    schema: &Schema<'_>,
    package: &Package,
    message: &Message,
    shape: Shape<'_>,
    field: &'a Field,
) -> Result<StructField<'a>, String> {
    let Element { rust_type: element_type, table_type, is_go_struct, is_boxed } =
        element(schema, package, &field.type_name, shape)?;
    let is = |option: &str| field.options.is(option);
    let (is_option, is_removed, is_hidden) = (is("pointer"), is("removed"), is("hidden"));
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
    if is("inline") && (label != "Plain" || is_hidden)
        || label == "Plain" && is("omit_zero") && is_boxed
    {
        return Err(format!("the runtime cannot honour the options of `{}`", field.name));
    }

    let is_items = is_list_kind(message) && field.name == "items";
    let typed_items = field.options.get("typed_items");
    let when_empty = field.options.get("when_empty");
    // k8s-openapi would make up an empty quantity, and a CRD would refuse its absence.
    let is_required_quantity = rust_type == "crate::Quantity" && !is("omit_empty") && !is_removed;
    let flags = [
        ("OMIT_EMPTY", is("omit_empty") || is("omit_zero")),
        ("INLINE", is("inline")),
        ("SENSITIVE", is("sensitive")),
        ("REMOVED", is_removed),
        ("HIDDEN", is_hidden),
        ("NEVER_NULL", is_items && typed_items.is_none() || shape == Shape::Slice),
        ("TYPED_ITEMS", typed_items.is_some()),
        ("V1BETA1_ITEMS", typed_items == Some("v1beta1")),
        ("WRITTEN_WHEN_EMPTY", when_empty == Some("written") || is_required_quantity || is_items),
        ("REQUIRED", is("required") && !is("omit_empty") && !is("inline") && !is_option),
        ("OMITTED_WHEN_EMPTY", when_empty == Some("omitted")),
        ("OMITTED_IF_CLEARED", when_empty == Some("omitted_if_cleared")),
    ];
    let releases = field.options.get("releases").map(|set| schema.history.releases(set));
    Ok(StructField {
        field,
        name: names::field(field.json_name()),
        rust_type,
        element_type,
        is_hidden,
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
