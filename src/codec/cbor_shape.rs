//! Follows the field tables through CBOR, since what tags 21 to 23 do in Go depends on the type.

use crate::schema::{FieldInfo, Form, INLINE, Label, MessageInfo, Type};
use crate::syntax::cbor::{Guide, Spelling};

/// What an item is read into.
#[derive(Clone, Copy)]
pub(crate) enum Shape<'a> {
    /// A string, or anything that no table describes.
    Plain,
    Bytes,
    /// Go gives such a type only its own item, without the tags further out.
    Apart,
    Struct(&'static [FieldInfo]),
    Union(&'static [FieldInfo]),
    /// A list or a map.
    Many(Type),
    /// A watch event around its object.
    Event(&'a Shape<'a>),
}

impl Shape<'_> {
    pub(crate) fn of_message(info: &MessageInfo) -> Self {
        match info.form {
            Form::Object => Shape::Struct(info.fields),
            Form::Transparent(index) => Shape::of_field(&info.fields[index]),
            Form::SchemaOrBool | Form::SchemaOrList => Shape::Union(info.fields),
            Form::GroupVersion => Shape::Apart,
        }
    }

    fn of_field(field: &FieldInfo) -> Self {
        match field.label {
            Label::Plain | Label::Optional => Shape::of(field.type_),
            Label::Repeated | Label::Mapped => Shape::Many(field.type_),
        }
    }

    fn of(type_: Type) -> Self {
        match type_ {
            Type::Bool | Type::Int32 | Type::Int64 | Type::Double | Type::String => Shape::Plain,
            Type::Bytes => Shape::Bytes,
            Type::Time | Type::MicroTime | Type::Duration => Shape::Apart,
            Type::RawJson | Type::Quantity | Type::IntOrString => Shape::Apart,
            Type::Message(info) => Shape::of_message(info),
        }
    }

    fn of_member(fields: &[FieldInfo], key: &[u8]) -> Option<Self> {
        fields.iter().find_map(|field| match field.message() {
            Some(inner) if field.has(INLINE) => Shape::of_member(inner.fields, key),
            _ => (field.json_name.as_bytes() == key).then(|| Shape::of_field(field)),
        })
    }
}

impl Guide for Shape<'_> {
    fn spelling(self, outer: Spelling, own: Spelling) -> Spelling {
        match self {
            // Any of the tags says that these are the bytes themselves, which JSON has in base64.
            Shape::Bytes if own.or(outer) != Spelling::AsIs => Spelling::Base64,
            Shape::Apart => own,
            Shape::Union(_) | Shape::Event(_) => Spelling::AsIs,
            _ => own.or(outer),
        }
    }

    fn has_field_names(self) -> bool {
        matches!(self, Shape::Struct(_))
    }

    fn member(self, key: &[u8]) -> Self {
        let member = match self {
            Shape::Struct(fields) => Shape::of_member(fields, key),
            Shape::Union(fields) => {
                let schema = fields.iter().find_map(FieldInfo::message);
                schema.and_then(|schema| Shape::of_member(schema.fields, key))
            }
            Shape::Many(type_) => Some(Shape::of(type_)),
            Shape::Event(object) if key == b"object" => Some(*object),
            _ => None,
        };
        member.unwrap_or(Shape::Plain)
    }

    fn item(self) -> Self {
        match self {
            Shape::Many(type_) | Shape::Union(&[_, FieldInfo { type_, .. }]) => Shape::of(type_),
            _ => Shape::Plain,
        }
    }
}
