//! Decides the Rust form of each message and field.

use super::model::{Cardinality, Field, Message, Package};
use super::names;

const META: &str = "k8s.io.apimachinery.pkg.apis.meta.v1";

pub struct Module<'a> {
    pub package: &'a Package,
    pub path: Vec<&'a str>,
    pub items: Vec<Item<'a>>,
}

pub enum Item<'a> {
    /// A message that the runtime implements, and the name of its type there.
    Value(&'a str, &'static str),
    Struct(Struct<'a>),
}

pub struct Struct<'a> {
    pub message: &'a Message,
    pub shape: Shape<'a>,
    pub kind: Option<Kind<'a>>,
    pub fields: Vec<StructField<'a>>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Shape<'a> {
    Object,
    /// An alias of `List<T>`, with the name of `T`.
    ListOf(&'a str),
    Slice,
    /// Any JSON, in the field with this index.
    Raw(usize),
    /// A variant of the runtime's `Form`.
    Special(&'static str),
}

pub struct Kind<'a> {
    pub group: &'a str,
    pub version: &'a str,
    pub in_every_group: bool,
    pub has_metadata: bool,
}

pub struct StructField<'a> {
    pub field: &'a Field,
    pub name: String,
    pub rust_type: String,
    /// Variants of the runtime's `Label` and `Type`, and its flags.
    pub label: &'static str,
    pub table_type: String,
    pub flags: Vec<&'static str>,
    pub always_shown: bool,
    /// A variant of the runtime's `Strategy`.
    pub patch_strategy: Option<&'static str>,
}

impl Struct<'_> {
    /// Whether it has a field of this name that is a `rust_type`.
    pub fn has(&self, name: &str, rust_type: &str) -> bool {
        self.fields.iter().any(|field| field.name == name && field.rust_type == rust_type)
    }
}

impl StructField<'_> {
    /// Whether Go would write its zero value, had Kubernetes not removed it.
    pub fn needs_zero_check(&self) -> bool {
        self.label == "Plain" && self.field.options.is("removed")
    }
}

pub fn modules(packages: &[Package]) -> Result<Vec<Module<'_>>, String> {
    let mut modules = Vec::new();
    for package in packages.iter().filter(|package| !package.messages.is_empty()) {
        let items = package.messages.iter().map(|message| {
            item(package, message)
                .map_err(|why| format!("{}.{}: {why}", package.name, message.name))
        });
        let items = items.collect::<Result<_, _>>()?;
        modules.push(Module { package, path: names::module(&package.name), items });
    }
    modules.sort_by(|a, b| a.path.cmp(&b.path));
    Ok(modules)
}

/// The path of a message's type from the root of the crate.
pub fn rust_path(package: &str, name: &str) -> String {
    format!("api::{}::{name}", names::module(package).join("::"))
}

/// The runtime's type for a message with JSON of its own.
fn value_type(package: &str, name: &str) -> Option<&'static str> {
    let name = if name == "QuantityValue" { "Quantity" } else { name };
    let types = ["Duration", "IntOrString", "MicroTime", "Quantity", "Time"];
    types.into_iter().find(|&known| known == name && package.starts_with("k8s.io.apimachinery."))
}

fn holds_only_raw_json(name: &str) -> bool {
    matches!(name, "FieldsV1" | "JSON" | "RawExtension")
}

fn item<'a>(package: &'a Package, message: &'a Message) -> Result<Item<'a>, String> {
    if let Some(type_name) = value_type(&package.name, &message.name) {
        return Ok(Item::Value(&message.name, type_name));
    }
    if message.fields.len() > 64 {
        return Err("more fields than the runtime's 64-bit masks can hold".to_owned());
    }
    if let Some(field) = message.fields.iter().find(|field| !(1..64).contains(&field.number)) {
        return Err(format!(
            "the number of `{}` is outside the runtime's 64-bit masks",
            field.name
        ));
    }
    let shape = shape(package, message)?;
    let fields = message.fields.iter().map(|field| struct_field(package, message, shape, field));
    let fields = fields.collect::<Result<_, _>>()?;
    Ok(Item::Struct(Struct { message, shape, kind: kind(package, message), fields }))
}

fn shape<'a>(package: &Package, message: &'a Message) -> Result<Shape<'a>, String> {
    if message.options.is("slice") {
        return Ok(Shape::Slice);
    }
    if !message.options.is("custom_json") {
        return Ok(list_item(package, message).map_or(Shape::Object, Shape::ListOf));
    }
    Ok(match message.name.as_str() {
        name if holds_only_raw_json(name) => Shape::Raw(0),
        "Unknown" => Shape::Raw(1),
        "GroupVersion" => Shape::Special("GroupVersion"),
        "JSONSchemaPropsOrBool" => Shape::Special("SchemaOrBool"),
        "JSONSchemaPropsOrArray" | "JSONSchemaPropsOrStringArray" => Shape::Special("SchemaOrList"),
        _ => return Err("it has JSON of its own, which the runtime does not know".to_owned()),
    })
}

fn is_list_kind(message: &Message) -> bool {
    let has = |name: &str| message.fields.iter().any(|field| field.name == name);
    message.options.is("kind") && message.name.ends_with("List") && has("items") && has("metadata")
}

/// The item of a list kind that has the usual form.
fn list_item<'a>(package: &Package, message: &'a Message) -> Option<&'a str> {
    let item = message.name.strip_suffix("List").filter(|_| is_list_kind(message))?;
    let [metadata, items] = message.fields.as_slice() else { return None };
    let is_kind = |other: &Message| other.name == item && other.options.is("kind");
    let is_usual = (metadata.number, items.number) == (1, 2)
        && metadata.type_name == format!(".{META}.ListMeta")
        && items.type_name == format!(".{}.{item}", package.name)
        && package.messages.iter().any(is_kind);
    is_usual.then_some(item)
}

fn kind<'a>(package: &'a Package, message: &Message) -> Option<Kind<'a>> {
    // Go registers WatchEvent as a kind, though it never states its apiVersion or kind.
    (message.options.is("kind") || package.name == META && message.name == "WatchEvent")
        .then_some(())?;
    let in_every_group = package.name == META && !message.name.starts_with("PartialObjectMetadata");
    let object_meta = format!(".{META}.ObjectMeta");
    Some(Kind {
        group: if in_every_group { "" } else { package.options.get("group").unwrap_or("") },
        version: package.options.get("version")?,
        in_every_group,
        has_metadata: message.fields.iter().any(|field| {
            field.name == "metadata"
                && field.type_name == object_meta
                && !field.options.is("pointer")
        }),
    })
}

/// A field's type apart from its cardinality.
struct Element {
    rust_type: String,
    table_type: String,
    /// `omitempty` never leaves out a Go struct.
    is_go_struct: bool,
    is_boxed: bool,
}

fn element(from: &Package, type_name: &str, shape: Shape<'_>) -> Result<Element, String> {
    let simple = |rust_type: &str, table_type: &str, is_go_struct: bool| Element {
        rust_type: rust_type.to_owned(),
        table_type: format!("Type::{table_type}"),
        is_go_struct,
        is_boxed: false,
    };
    let Some((package, name)) = type_name.trim_start_matches('.').rsplit_once('.') else {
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
    };
    if let Some(value) = value_type(package, name) {
        return Ok(simple(&format!("crate::{value}"), value, true));
    }
    let module = format!("api::{}", names::module(package).join("::"));
    let table = names::table(name);
    let (rust_type, table) = if package == from.name {
        (name.to_owned(), table)
    } else {
        (format!("{module}::{name}"), format!("{module}::info::{table}"))
    };
    let table_type = format!("Type::Message(&{table})");
    Ok(Element { rust_type, table_type, is_go_struct: true, is_boxed: !holds_only_raw_json(name) })
}

fn struct_field<'a>(
    package: &Package,
    message: &Message,
    shape: Shape<'_>,
    field: &'a Field,
) -> Result<StructField<'a>, String> {
    let Element { rust_type, table_type, is_go_struct, is_boxed } =
        element(package, &field.type_name, shape)?;
    let is = |option: &str| field.options.is(option);
    let (label, rust_type) = match field.cardinality {
        Cardinality::Repeated => ("Repeated", format!("Vec<{rust_type}>")),
        Cardinality::Map => ("Mapped", format!("Map<{rust_type}>")),
        _ if is("pointer") && is_boxed => ("Optional", format!("Option<Box<{rust_type}>>")),
        _ if is("pointer") => ("Optional", format!("Option<{rust_type}>")),
        _ => ("Plain", rust_type),
    };
    if label != "Plain" && is("inline") || label == "Plain" && is("omit_zero") && is_boxed {
        return Err(format!("the runtime cannot honour the options of `{}`", field.name));
    }

    let is_items = is_list_kind(message) && field.name == "items";
    // An apiserver builds these lists apart from the others.
    let is_metadata_only = message.name == "PartialObjectMetadataList";
    let flags = [
        ("OMIT_EMPTY", is("omit_empty") || is("omit_zero")),
        ("INLINE", is("inline")),
        ("SENSITIVE", is("sensitive")),
        ("REMOVED", is("removed")),
        ("NEVER_NULL", is_items && !is_metadata_only || shape == Shape::Slice),
        ("TYPED_ITEMS", is_items && is_metadata_only),
        ("V1BETA1_ITEMS", is_items && is_metadata_only && package.name.ends_with("v1beta1")),
    ];
    Ok(StructField {
        field,
        name: names::field(field.json_name()),
        rust_type,
        label,
        table_type,
        flags: flags.into_iter().filter_map(|(flag, is_set)| is_set.then_some(flag)).collect(),
        always_shown: !is("omit_zero")
            && !is("removed")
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
