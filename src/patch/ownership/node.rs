//! A value in an object, which is either one of our structs or some other type's JSON.

use std::borrow::Cow;

use serde_json::Value;

use crate::codec::json::write::json_of;
use crate::reflect::given::{self, Selection};
use crate::reflect::{AnyMessage, Ref};
use crate::schema::{FieldInfo, Form, INLINE, Label, MessageInfo};

#[derive(Clone, Copy)]
pub enum Node<'a> {
    Typed(Ref<'a>),
    Json(&'a Value),
}

/// That of a member, with its field if it comes from a struct.
#[derive(Clone, Copy)]
pub struct Name<'a> {
    pub text: &'a str,
    pub field: Option<&'static FieldInfo>,
}

pub const ABSENT: Node<'static> = Node::Typed(Ref::Absent);

impl<'a> Node<'a> {
    #[inline]
    pub fn is_absent(self) -> bool {
        matches!(self, Node::Typed(Ref::Absent) | Node::Json(Value::Null))
    }

    #[inline]
    pub fn member(self, name: &str) -> Node<'a> {
        match self {
            Node::Typed(Ref::Message(message)) => Node::Typed(member(message, name)),
            Node::Typed(Ref::Map(map)) => map.get(name).map_or(ABSENT, Node::Typed),
            Node::Json(value) => value.get(name).map_or(ABSENT, Node::Json),
            Node::Typed(_) => ABSENT,
        }
    }

    /// The same, without a search if this is a struct that has the field.
    #[inline]
    pub fn at(self, name: Name<'_>) -> Node<'a> {
        if let (Node::Typed(Ref::Message(message)), Some(field)) = (self, name.field)
            && let Some(index) = message.info().fields.element_offset(field)
        {
            return Node::Typed(message.field(index));
        }
        self.member(name.text)
    }

    /// Whether `holds` is true of each member that an apply would state. `None` if it is no object.
    #[inline]
    pub fn all_members(self, holds: &mut dyn FnMut(Name<'a>, Node<'a>) -> bool) -> Option<bool> {
        let mut all = true;
        let mut visit = |text: &'a str, field, value: Ref<'a>| {
            all = all && holds(Name { text, field }, Node::Typed(value))
        };
        match self {
            Node::Typed(Ref::Message(message)) => {
                let known = &mut |field: &'static FieldInfo, value| {
                    visit(field.json_name, Some(field), value)
                };
                given::for_each_member(message, Selection::Stated, known, &mut |_| {});
            }
            Node::Typed(Ref::Map(map)) => map.for_each(|key, value| visit(key, None, value)),
            Node::Json(Value::Object(members)) => {
                return Some(
                    members
                        .iter()
                        .all(|(text, value)| holds(Name { text, field: None }, Node::Json(value))),
                );
            }
            _ => return None,
        }
        Some(all)
    }

    /// `None` if it is no list.
    #[inline]
    pub fn len(self) -> Option<usize> {
        match self {
            Node::Typed(Ref::List(list)) => Some(list.len()),
            Node::Json(Value::Array(items)) => Some(items.len()),
            _ => None,
        }
    }

    #[inline]
    pub fn items(self) -> impl Iterator<Item = Node<'a>> {
        (0..self.len().unwrap_or(0)).map(move |index| match self {
            Node::Typed(Ref::List(list)) => Node::Typed(list.item(index)),
            Node::Json(items) => Node::Json(&items[index]),
            Node::Typed(_) => ABSENT,
        })
    }

    #[inline]
    pub fn text(self) -> &'a str {
        match self {
            Node::Typed(Ref::String(text)) => text,
            Node::Json(Value::String(text)) => text,
            _ => "",
        }
    }

    /// Whether a struct can be walked as its JSON would be.
    #[inline]
    pub fn is_plain(self) -> bool {
        match self {
            Node::Typed(Ref::Message(it)) => it.info().form == Form::Object && !has_unknown(it),
            _ => true,
        }
    }

    /// The JSON of what it states. `None` if there can be none.
    #[inline]
    pub fn json(self) -> Option<Cow<'a, Value>> {
        Some(Cow::Owned(match self {
            Node::Json(value) => return Some(Cow::Borrowed(value)),
            Node::Typed(Ref::Absent) => Value::Null,
            Node::Typed(Ref::String(text)) => text.as_str().into(),
            Node::Typed(Ref::Int32(number)) => number.into(),
            Node::Typed(Ref::Message(message)) => {
                let has_json =
                    crate::reflect::unknown::lost_in(message, crate::Format::Json).is_empty();
                serde_json::from_slice(
                    &crate::codec::serde::ser::stated_json(message).ok().filter(|_| has_json)?,
                )
                .ok()?
            }
            Node::Typed(Ref::List(_)) => {
                self.items().map(|it| it.json().map(Cow::into_owned)).collect::<Option<_>>()?
            }
            Node::Typed(value) => serde_json::from_slice(&json_of(value).ok()?).ok()?,
        }))
    }
}

#[inline]
fn has_unknown(message: &dyn AnyMessage) -> bool {
    let has_any = |index| matches!(message.field(index), Ref::Message(it) if has_unknown(it));
    !message.unknown().is_empty() || message.info().inline_fields().any(has_any)
}

#[inline]
fn member<'a>(message: &'a dyn AnyMessage, name: &str) -> Ref<'a> {
    let Some(index) = message.info().index_of(name.as_bytes(), 0) else { return Ref::Absent };
    match message.field(index) {
        Ref::Message(inner) if message.info().fields[index].has(INLINE) => member(inner, name),
        value => value,
    }
}

/// What the schema says of a value. It says nothing of a custom resource's spec, or of a newer field.
#[derive(Clone, Copy, Default)]
pub struct Shape {
    pub field: Option<&'static FieldInfo>,
    /// Whether the value is an item or an entry of that field, and not the whole.
    pub is_part: bool,
    /// The message that it is.
    pub table: Option<&'static MessageInfo>,
}

impl Shape {
    #[inline]
    pub fn of(field: &'static FieldInfo) -> Shape {
        let is_one = matches!(field.label, Label::Plain | Label::Optional);
        Shape { field: Some(field), is_part: false, table: field.message().filter(|_| is_one) }
    }

    #[inline]
    pub fn part(self) -> Shape {
        Shape { is_part: true, table: self.field.and_then(FieldInfo::message), ..self }
    }

    #[inline]
    pub fn member(self, name: &str) -> Shape {
        match self.table {
            Some(table) if table.form == Form::Object => {
                table.field_named(name.as_bytes()).map(Shape::of).unwrap_or_default()
            }
            None if self.label() == Some(Label::Mapped) => self.part(),
            _ => Shape::default(),
        }
    }

    #[inline]
    pub fn label(self) -> Option<Label> {
        self.field.filter(|_| !self.is_part).map(|field| field.label)
    }

    /// Whether an apply merges what is in it, in place of replacing it. `None` if that is not known.
    #[inline]
    pub fn is_granular(self) -> Option<bool> {
        let merging = self.field?.merging;
        let map_type = merging.map_type.filter(|_| !self.is_part);
        match (self.label(), self.table) {
            (Some(Label::Repeated), _) => Some(matches!(merging.list_type, Some("map" | "set"))),
            (Some(Label::Mapped), _) => Some(map_type != Some("atomic")),
            (_, Some(table)) if table.form != Form::Object => None,
            (_, Some(table)) => Some(map_type.map_or(!table.is_atomic, |it| it != "atomic")),
            (_, None) => Some(false),
        }
    }
}
