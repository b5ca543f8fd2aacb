//! Decides the Rust form of each message.

use super::fields::{Storage, StructField, struct_field};
use super::model::{Field, Message, Package};
use super::names;
use super::releases::Releases;
use super::schema::{Schema, full_name, split_name};

const META: &str = "k8s.io.apimachinery.pkg.apis.meta.v1";

pub struct Module<'a> {
    pub package: &'a Package,
    pub path: Vec<&'a str>,
    pub items: Vec<Item<'a>>,
}

pub enum Item<'a> {
    /// A message that the runtime implements, and the name of its type there.
    Value(&'a str, &'static str),
    /// A message that has moved or split, and the path of the struct that it shares.
    Alias(&'a Message, Releases, String),
    Struct(Struct<'a>),
}

pub struct Struct<'a> {
    pub message: &'a Message,
    pub name: String,
    /// If it only shows a shared struct as `message`, the path of that struct.
    pub facet_of: Option<String>,
    pub is_hidden: bool,
    pub shape: Shape<'a>,
    pub kind: Option<Kind<'a>>,
    pub releases: Releases,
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

impl<'a> Module<'a> {
    pub fn structs(&self) -> impl Iterator<Item = &Struct<'a>> {
        self.items.iter().filter_map(|item| match item {
            Item::Struct(item) => Some(item),
            Item::Value(..) | Item::Alias(..) => None,
        })
    }
}

impl Struct<'_> {
    /// Whether it has a field of this name that is a `rust_type`.
    pub fn has(&self, name: &str, rust_type: &str) -> bool {
        let mut own = self.fields.iter().filter(|field| field.storage != Storage::Past);
        own.any(|field| field.name == name && field.rust_type == rust_type)
    }
}

pub fn modules<'a>(
    schema: &Schema<'a>,
    packages: &'a [Package],
) -> Result<Vec<Module<'a>>, String> {
    let mut modules = Vec::new();
    for package in packages.iter().filter(|package| has_module(package)) {
        let mut items = Vec::new();
        for message in &package.messages {
            add_items(schema, package, message, &mut items)
                .map_err(|why| format!("{}.{}: {why}", package.name, message.name))?;
        }
        modules.push(Module { package, path: names::module(&package.name), items });
    }
    modules.sort_by(|a, b| a.path.cmp(&b.path));
    Ok(modules)
}

/// A package that upstream has moved as a whole stands in `proto/` twice, and is generated once.
pub fn has_module(package: &Package) -> bool {
    !package.messages.is_empty() && package.options.get("same_package_as").is_none()
}

/// The path of a message's type from the root of the crate.
pub fn rust_path(package: &str, name: &str) -> String {
    format!("api::{}::{name}", names::module(package).join("::"))
}

/// The runtime's type for a message with JSON of its own.
pub fn value_type(package: &str, name: &str) -> Option<&'static str> {
    let name = if name == "QuantityValue" { "Quantity" } else { name };
    let types = ["Duration", "IntOrString", "MicroTime", "Quantity", "Time"];
    types.into_iter().find(|&known| known == name && package.starts_with("k8s.io.apimachinery."))
}

pub fn holds_only_raw_json(name: &str) -> bool {
    matches!(name, "FieldsV1" | "JSON" | "RawExtension")
}

fn add_items<'a>(
    schema: &Schema<'a>,
    package: &'a Package,
    message: &'a Message,
    items: &mut Vec<Item<'a>>,
) -> Result<(), String> {
    if let Some(type_name) = value_type(&package.name, &message.name) {
        items.push(Item::Value(&message.name, type_name));
        return Ok(());
    }
    let type_name = full_name(package, message);
    let (home_package, home_name) = split_name(schema.struct_of(&type_name));
    let home = format!("crate::{}", rust_path(home_package, home_name));
    items.push(match message.shares_struct_of() {
        Some(_) => Item::Alias(message, schema.history.of_message(&message.options)?, home.clone()),
        None => Item::Struct(struct_(schema, package, message, schema.gained_by(&type_name))?),
    });
    if schema.facet_of(&type_name) == Some(&type_name) {
        let (name, facet_of) = (names::facet(&message.name), Some(home));
        let own = struct_(schema, package, message, &[])?;
        items.push(Item::Struct(Struct { name, facet_of, is_hidden: true, kind: None, ..own }));
    }
    Ok(())
}

fn struct_<'a>(
    schema: &Schema<'_>,
    package: &'a Package,
    message: &'a Message,
    gained: &[(&'a Message, &'a Field)],
) -> Result<Struct<'a>, String> {
    if message.fields.len() + gained.len() > 64 {
        return Err("more fields than the runtime's 64-bit masks can hold".to_owned());
    }
    if let Some(field) = message.fields.iter().find(|field| !(1..64).contains(&field.number)) {
        return Err(format!(
            "the number of `{}` is outside the runtime's 64-bit masks",
            field.name
        ));
    }
    let shape = shape(package, message)?;
    let own = message.fields.iter().map(|field| (None, field));
    let all = own.chain(gained.iter().map(|&(split, field)| (Some(split), field)));
    let fields = all.map(|(gained_from, field)| {
        Ok(StructField { gained_from, ..struct_field(schema, package, message, shape, field)? })
    });
    Ok(Struct {
        message,
        name: message.name.clone(),
        facet_of: None,
        is_hidden: schema.is_hidden(package, message),
        shape,
        kind: kind(package, message),
        releases: schema.history.of_message(&message.options)?,
        fields: fields.collect::<Result<_, String>>()?,
    })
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

pub fn is_list_kind(message: &Message) -> bool {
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
