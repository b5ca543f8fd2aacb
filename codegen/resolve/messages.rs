//! The items of each module.

use super::fields::{StructField, struct_field};
use super::releases::Releases;
use super::schema::Schema;
use super::shape::{META, Shape, value_type};
use crate::codegen::model::{Message, Package};
use crate::codegen::names;

pub struct Module<'a> {
    pub package: &'a Package,
    pub path: Vec<&'a str>,
    pub items: Vec<Item<'a>>,
}

pub enum Item<'a> {
    /// A message that the runtime implements, and the name of its type there.
    Value(&'a Message, &'static str),
    /// A message that has moved, and the path of its struct.
    Alias(&'a Message, String),
    Struct(Struct<'a>),
}

pub struct Struct<'a> {
    pub message: &'a Message,
    pub name: &'a str,
    pub is_hidden: bool,
    pub shape: Shape<'a>,
    pub kind: Option<Kind<'a>>,
    pub releases: Releases,
    pub fields: Vec<StructField<'a>>,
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

impl Kind<'_> {
    pub fn api_version(&self) -> String {
        match self.group {
            "" => self.version.to_owned(),
            group => format!("{group}/{}", self.version),
        }
    }
}

impl Struct<'_> {
    /// Whether it has a field of this name that is a `rust_type`.
    pub fn has(&self, name: &str, rust_type: &str) -> bool {
        let mut own = self.fields.iter().filter(|field| !field.is_hidden);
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
            let named = |why| format!("{}.{}: {why}", package.name, message.name);
            items.push(item(schema, package, message).map_err(named)?);
        }
        modules.push(Module { package, path: names::module(&package.name), items });
    }
    modules.sort_by(|a, b| a.path.cmp(&b.path));
    Ok(modules)
}

/// A package that upstream has moved as a whole stands in `proto/` twice, and is generated once.
fn has_module(package: &Package) -> bool {
    !package.messages.is_empty() && package.options.get("same_package_as").is_none()
}

fn item<'a>(
    schema: &Schema<'a>,
    package: &'a Package,
    message: &'a Message,
) -> Result<Item<'a>, String> {
    if let Some(type_name) = value_type(&package.name, &message.name) {
        return Ok(Item::Value(message, type_name));
    }
    if let Some((home, name)) = message.options.get("same_as").map(names::split) {
        return Ok(Item::Alias(message, names::path(home, name)));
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
    let (shape, mut fields) = (Shape::of(package, message)?, Vec::new());
    for field in &message.fields {
        fields.push(struct_field(schema, package, message, shape, field)?);
    }
    Ok(Item::Struct(Struct {
        message,
        name: &message.name,
        is_hidden: schema.is_hidden(package, message),
        shape,
        kind: kind(package, message),
        releases: schema.history.of_message(&message.options)?,
        fields,
    }))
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
