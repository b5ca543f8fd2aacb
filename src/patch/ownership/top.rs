//! A whole object, and the entries of its managedFields.

use std::borrow::Cow;

use serde_json::Value;

use super::node::{Node, Shape};
use crate::api::meta::v1::info::OBJECT_META;
use crate::payload::deserialize::table_of;
use crate::reflect::{AnyMessage, Ref};
use crate::schema::type_meta::TypeMeta;
use crate::schema::{FieldInfo, Label, Type, field};
use crate::{Error, ErrorKind, Result};

pub struct Top<'a> {
    pub node: Node<'a>,
    pub shape: Shape,
    pub api_version: &'a str,
    pub kind: &'a str,
}

impl<'a> Top<'a> {
    #[inline]
    pub fn of_message(message: &'a dyn AnyMessage) -> Option<Top<'a>> {
        let (table, node) = (message.info(), Node::Typed(Ref::Message(message)));
        let (kind, shape) =
            (table.kind.as_ref()?, Shape { table: Some(table), ..Shape::default() });
        node.is_plain().then_some(Top {
            node,
            shape,
            api_version: kind.api_version,
            kind: kind.kind,
        })
    }

    #[inline]
    pub fn of_json(json: &'a Value) -> Top<'a> {
        let node = Node::Json(json);
        let (api_version, kind) = (node.member("apiVersion").text(), node.member("kind").text());
        let table = table_of(&TypeMeta { api_version: api_version.into(), kind: kind.into() });
        Top { node, shape: Shape { table, ..Shape::default() }, api_version, kind }
    }

    /// That of a custom resource too.
    #[inline]
    pub fn metadata_shape() -> Shape {
        static METADATA: FieldInfo =
            field(1, "metadata", "metadata", Label::Plain, Type::Message(&OBJECT_META), 0);
        Shape::of(&METADATA)
    }

    #[inline]
    pub fn is_secret(&self) -> bool {
        (self.api_version, self.kind) == ("v1", "Secret")
    }

    #[inline]
    pub fn entries(&self) -> Vec<Entry<'a>> {
        self.node.member("metadata").member("managedFields").items().map(Entry).collect()
    }

    /// The entries, if those of `manager`, or else all, are sure to be among them.
    #[inline]
    pub fn entries_with(&self, manager: Option<&str>) -> Result<Vec<Entry<'a>>> {
        let entries = self.entries();
        match entries.iter().any(|it| it.is_as_served() || Some(it.manager()) == manager) {
            true => Ok(entries),
            false => Err(left_out(manager.map_or("those of every manager", |_| "the manager's"))),
        }
    }
}

#[inline]
pub fn left_out(which: &str) -> Error {
    let message = format_args!(
        "of the object's managedFields, {which} are needed: read it with a decoder that keeps them"
    );
    Error::new(ErrorKind::Unsupported, message)
}

pub struct Entry<'a>(Node<'a>);

impl<'a> Entry<'a> {
    #[inline]
    pub fn manager(&self) -> &'a str {
        self.0.member("manager").text()
    }

    #[inline]
    pub fn api_version(&self) -> &'a str {
        self.0.member("apiVersion").text()
    }

    #[inline]
    pub fn subresource(&self) -> &'a str {
        self.0.member("subresource").text()
    }

    /// A decoder that keeps only some entries takes this field out of them.
    #[inline]
    pub fn is_as_served(&self) -> bool {
        !self.0.member("fieldsType").text().is_empty()
    }

    #[inline]
    pub fn is_apply_of(&self, manager: &str, subresource: &str) -> bool {
        self.manager() == manager
            && self.0.member("operation").text() == "Apply"
            && self.subresource() == subresource
    }

    /// The JSON of its set of fields.
    #[inline]
    pub fn fields(&self) -> Option<Cow<'a, [u8]>> {
        match self.0.member("fieldsV1") {
            Node::Typed(Ref::Message(holder)) if let Ref::RawJson(json) = holder.field(0) => {
                Some(json.as_bytes().into())
            }
            Node::Json(json @ Value::Object(_)) => Some(json.to_string().into_bytes().into()),
            _ => None,
        }
    }
}
