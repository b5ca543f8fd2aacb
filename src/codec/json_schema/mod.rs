//! `JsonSchema` for every type: structural schemas, as a CustomResourceDefinition needs them.
//!
//! A schema is whole in itself, without references, since a structural one may have none.
//!
//! It accepts what its type writes, and refuses what that cannot read, since one such object would
//! fail every list. It has no CEL rules, whose cost an apiserver refuses in an unbounded list.

mod patterns;

use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde_json::{Value, json};

use crate::schema::type_meta::META_V1BETA1;
use crate::schema::{
    FieldInfo, Form, HIDDEN, INLINE, KindInfo, Label, MessageInfo, NEVER_NULL, REQUIRED, Type,
    WRITTEN_WHEN_EMPTY,
};
use crate::{Duration, IntOrString, Map, MicroTime, Quantity, RawJson, Str, Time};

macro_rules! impl_json_schema {
    ($(<$T:ident: $bound:path>)? for $type:ty, $package:expr, $name:expr, $table:expr) => {
        impl$(<$T: $bound>)? ::schemars::JsonSchema for $type {
            #[inline]
            fn schema_name() -> ::std::borrow::Cow<'static, str> {
                $name.into()
            }

            #[inline]
            fn schema_id() -> ::std::borrow::Cow<'static, str> {
                $crate::codec::json_schema::id($package, $name)
            }

            #[inline]
            fn json_schema(_: &mut ::schemars::SchemaGenerator) -> ::schemars::Schema {
                $crate::codec::json_schema::of($crate::schema::Type::Message($table))
            }
        }
    };
}
pub(crate) use impl_json_schema;

macro_rules! value_types {
    ($($type:ident => $variant:ident),*) => {$(
        impl JsonSchema for $type {
            fn inline_schema() -> bool {
                true
            }

            fn schema_name() -> Cow<'static, str> {
                stringify!($type).into()
            }

            fn schema_id() -> Cow<'static, str> {
                id("kubewire", stringify!($type))
            }

            fn json_schema(_: &mut SchemaGenerator) -> Schema {
                of(Type::$variant)
            }
        }
    )*};
}

value_types! {
    Duration => Duration, IntOrString => IntOrString, MicroTime => MicroTime, Quantity => Quantity,
    RawJson => RawJson, Str => String, Time => Time
}

impl<V: JsonSchema> JsonSchema for Map<V> {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        format!("Map_of_{}", V::schema_name()).into()
    }

    fn schema_id() -> Cow<'static, str> {
        format!("kubewire.Map<{}>", V::schema_id()).into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        schemars::json_schema!({
            "type": "object",
            "additionalProperties": generator.subschema_for::<V>(),
        })
    }
}

pub(crate) fn id(package: &str, name: &str) -> Cow<'static, str> {
    format!("{package}.{name}").into()
}

pub(crate) fn of(type_: Type) -> Schema {
    let mut schema = Builder::default().value(type_);
    if let Type::Message(table) = type_ {
        accept_default(&mut schema, table);
    }
    Schema::try_from(schema).unwrap_or_default()
}

/// `#[serde(default)]` on a user's field puts the default value in the schema, and an apiserver
/// refuses a definition whose default lacks a required member.
fn accept_default(schema: &mut Value, table: &'static MessageInfo) {
    let fields = || members(table).into_iter().map(|(field, _)| field);
    if fields().any(|field| field.has(REQUIRED) && !field.has(WRITTEN_WHEN_EMPTY))
        && let Some(required) = schema.as_object_mut().and_then(|it| it.remove("required"))
    {
        let written = fields().filter(|field| field.has(WRITTEN_WHEN_EMPTY)).count();
        schema["anyOf"] = json!([{"required": required}, {"maxProperties": written}]);
    }
}

#[inline]
pub(crate) fn keyed_list(item: &'static MessageInfo, keys: &[&str]) -> Schema {
    let items = with_keys(&Builder::default().object(item), item, keys);
    schemars::json_schema!({
        "type": "array", "items": items, "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": keys,
    })
}

#[derive(Default)]
struct Builder {
    /// The messages on the way here. One that holds itself is left open where it recurs.
    ancestors: Vec<&'static MessageInfo>,
}

impl Builder {
    fn value(&mut self, type_: Type) -> Value {
        match type_ {
            Type::Bool => json!({"type": "boolean"}),
            // Not every apiserver looks at an integer's format.
            Type::Int32 => json!({
                "type": "integer", "format": "int32", "minimum": i32::MIN, "maximum": i32::MAX,
            }),
            Type::Int64 => json!({"type": "integer", "format": "int64"}),
            Type::Double => json!({"type": "number", "format": "double"}),
            Type::String => json!({"type": "string"}),
            Type::Bytes => json!({"type": "string", "pattern": patterns::BASE64}),
            Type::RawJson => any_value(),
            Type::Time => time(patterns::TIME),
            Type::MicroTime => time(patterns::MICRO_TIME),
            Type::Duration => json!({"type": "string", "pattern": patterns::DURATION}),
            Type::Quantity => {
                json!({"x-kubernetes-int-or-string": true, "pattern": patterns::QUANTITY})
            }
            Type::IntOrString => {
                json!({"x-kubernetes-int-or-string": true, "minimum": i32::MIN, "maximum": i32::MAX})
            }
            Type::Message(table) => match table.form {
                Form::Object => self.object(table),
                Form::Transparent(index) => self.field(&table.fields[index]),
                Form::GroupVersion => json!({"type": "string", "pattern": patterns::GROUP_VERSION}),
                // A structural schema cannot offer a choice of types.
                Form::SchemaOrBool | Form::SchemaOrList => any_value(),
            },
        }
    }

    fn object(&mut self, table: &'static MessageInfo) -> Value {
        if self.ancestors.iter().any(|&ancestor| std::ptr::eq(ancestor, table)) {
            return json!({"type": "object", "x-kubernetes-preserve-unknown-fields": true});
        }
        self.ancestors.push(table);
        let mut schema = json!({"type": "object", "properties": {}});
        if let Some(kind) = table.kind.as_ref().filter(|kind| kind.is_named) {
            schema["properties"] = type_meta(kind);
        }
        for (field, is_always_shown) in members(table) {
            let mut property = self.field(field);
            let may_be_nil = match field.label {
                Label::Plain => matches!(field.type_, Type::Bytes),
                _ => !field.has(NEVER_NULL),
            };
            if is_always_shown && may_be_nil {
                allow_null(&mut property);
            }
            schema["properties"][field.json_name] = property;
        }
        let required = members(table).into_iter().filter(|(field, _)| field.has(REQUIRED));
        let required = Vec::from_iter(required.map(|(field, _)| field.json_name));
        if !required.is_empty() {
            schema["required"] = required.into();
        }
        if table.is_atomic {
            schema["x-kubernetes-map-type"] = "atomic".into();
        }
        self.ancestors.pop();
        schema
    }

    fn field(&mut self, field: &FieldInfo) -> Value {
        let value = self.value(field.type_);
        let mut schema = match field.label {
            Label::Plain | Label::Optional => value,
            Label::Mapped => json!({"type": "object", "additionalProperties": value}),
            Label::Repeated => list(field, value),
        };
        if let Some(map_type) = field.merging.map_type.filter(|_| schema["type"] == "object") {
            schema["x-kubernetes-map-type"] = map_type.into();
        }
        schema
    }
}

/// The fields of a message's JSON object, and whether it always shows each.
fn members(table: &'static MessageInfo) -> Vec<(&'static FieldInfo, bool)> {
    let fields = table.fields.iter().enumerate().filter(|(_, field)| !field.has(HIDDEN));
    let flattened = fields.flat_map(|(index, field)| match field.message() {
        Some(inner) if field.has(INLINE) => members(inner),
        _ => vec![(field, table.always_shown >> index & 1 != 0)],
    });
    flattened.collect()
}

/// An embedded object need not say what it is, but may not claim to be something else.
fn type_meta(kind: &KindInfo) -> Value {
    let api_version = if kind.in_every_group {
        json!({"type": "string", "pattern": patterns::API_VERSION})
    } else {
        let is_in_beta = kind.api_version != META_V1BETA1 && kind.is_in("meta.k8s.io", "v1beta1");
        let versions = [Some(kind.api_version), is_in_beta.then_some(META_V1BETA1)];
        json!({"type": "string", "enum": Vec::from_iter(versions.into_iter().flatten())})
    };
    json!({"apiVersion": api_version, "kind": {"type": "string", "enum": [kind.kind]}})
}

/// The format knows the calendar, and the pattern the spelling, of which the format is careless.
fn time(pattern: &str) -> Value {
    json!({
        "type": ["string", "null"],
        "format": "date-time",
        "pattern": pattern,
        // An apiserver takes an array for a string that has a format. No array has this length.
        "minItems": 1,
        "maxItems": 0,
    })
}

fn any_value() -> Value {
    json!({"x-kubernetes-preserve-unknown-fields": true, "nullable": true})
}

fn allow_null(schema: &mut Value) {
    match schema.get_mut("type") {
        Some(name @ Value::String(_)) => *name = json!([name.take(), "null"]),
        Some(_) => {}
        None => schema["nullable"] = true.into(),
    }
}

/// A list whose way of merging a CustomResourceDefinition cannot state is atomic.
fn list(field: &FieldInfo, items: Value) -> Value {
    let keys = field.merging.list_map_keys;
    let mut schema = json!({"type": "array", "items": items});
    let list_type = match (field.merging.list_type, field.message()) {
        (Some("map"), Some(item)) if let Some(keyed) = with_keys(&schema["items"], item, keys) => {
            schema["items"] = keyed;
            schema["x-kubernetes-list-map-keys"] = keys.into();
            "map"
        }
        (Some("set"), None) => "set",
        (Some(_), _) => "atomic",
        (None, _) => return schema,
    };
    schema["x-kubernetes-list-type"] = list_type.into();
    schema
}

/// An apiserver wants each key to be a scalar that is required or has a default.
fn with_keys(items: &Value, table: &'static MessageInfo, keys: &[&str]) -> Option<Value> {
    let (mut items, members) = (items.clone(), members(table));
    let mut required = items["required"].as_array().cloned().unwrap_or_default();
    for &key in keys {
        let &(field, is_always_shown) = members.iter().find(|(field, _)| field.json_name == key)?;
        let zero = match field.type_ {
            Type::String => json!(""),
            Type::Int32 | Type::Int64 => json!(0),
            _ => return None,
        };
        let property = items.get_mut("properties")?.get_mut(key)?;
        match (field.merging.default_json, field.label) {
            (Some(default), _) => property["default"] = serde_json::from_str(default).ok()?,
            _ if field.has(REQUIRED) => {}
            (None, Label::Plain) if is_always_shown => required.push(key.into()),
            (None, Label::Plain) => property["default"] = zero,
            _ => return None,
        }
    }
    if !required.is_empty() {
        items["required"] = required.into();
    }
    Some(items)
}
