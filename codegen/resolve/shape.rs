//! What a message is in JSON, and so in Rust.

use crate::codegen::model::{Message, Package};

pub const META: &str = "k8s.io.apimachinery.pkg.apis.meta.v1";

#[derive(Clone, Copy, PartialEq)]
pub enum Shape<'a> {
    Object,
    /// An alias of `List<T>`, with the name of `T`.
    ListOf(&'a str),
    Slice,
    /// Any JSON, in its one field.
    Raw,
    /// Any JSON, with the fields that name it in protobuf.
    Envelope,
    /// A variant of the runtime's `Form`.
    Special(&'static str),
}

impl<'a> Shape<'a> {
    pub fn of(package: &Package, message: &'a Message) -> Result<Shape<'a>, String> {
        if message.options.is("slice") {
            return Ok(Shape::Slice);
        }
        if !message.options.is("custom_json") {
            return Ok(list_item(package, message).map_or(Shape::Object, Shape::ListOf));
        }
        Ok(match message.options.get("json_form") {
            Some("raw") => Shape::Raw,
            Some("envelope") => Shape::Envelope,
            Some("group_version") => Shape::Special("GroupVersion"),
            Some("schema_or_bool") => Shape::Special("SchemaOrBool"),
            Some("schema_or_list") => Shape::Special("SchemaOrList"),
            _ => return Err("it has JSON of its own, which the runtime does not know".to_owned()),
        })
    }
}

/// The runtime's type for a message that is a plain value in JSON.
pub fn value_type(package: &str, name: &str) -> Option<&'static str> {
    Some(match (package.strip_prefix("k8s.io.apimachinery.pkg.")?, name) {
        ("api.resource", "Quantity" | "QuantityValue") => "Quantity",
        ("apis.meta.v1", "Duration") => "Duration",
        ("apis.meta.v1", "MicroTime") => "MicroTime",
        ("apis.meta.v1", "Time") => "Time",
        ("util.intstr", "IntOrString") => "IntOrString",
        _ => return None,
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
