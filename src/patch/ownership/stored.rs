//! Whether a value that an apply replaces whole would be stored as the value that is there.

use serde_json::Value;

use super::node::{Node, Shape};
use crate::Quantity;
use crate::reflect::equality::equal_values;
use crate::reflect::{Ref, indexes};
use crate::schema::{Form, Label, Type};

#[inline]
pub fn is_stored_as(wanted: Node<'_>, live: Node<'_>, shape: Shape) -> bool {
    matches!((wanted, live), (Node::Typed(a), Node::Typed(b)) if is_plainly_stored_as(a, b))
        || wanted
            .json()
            .zip(live.json())
            .is_some_and(|(wanted, live)| settles_as(&wanted, &live, shape))
}

/// The usual case, without JSON: they are the same but for strings that have taken their defaults.
/// `==` takes `1Ki` for `1024`, but a server stores the two differently.
#[inline]
fn is_plainly_stored_as(a: Ref<'_>, b: Ref<'_>) -> bool {
    match (a, b) {
        (Ref::Quantity(a), Ref::Quantity(b)) => a.as_str() == b.as_str(),
        (Ref::Message(a), Ref::Message(b)) => {
            let (ours, fields) = (a.set_fields(), a.info().fields);
            let is_default =
                |index: usize| match (fields[index].merging.server_default, b.field(index)) {
                    (Some(json), Ref::String(text)) if ours >> index & 1 == 0 => {
                        json.strip_prefix('"').and_then(|it| it.strip_suffix('"')) == Some(text)
                    }
                    _ => false,
                };
            a.unknown() == b.unknown()
                && indexes(ours | b.set_fields()).all(|index| {
                    is_plainly_stored_as(a.field(index), b.field(index)) || is_default(index)
                })
        }
        (Ref::List(a), Ref::List(b)) => {
            a.len() == b.len() && a.items().zip(b.items()).all(|(a, b)| is_plainly_stored_as(a, b))
        }
        (Ref::Map(a), Ref::Map(b)) => {
            let mut all = a.len() == b.len();
            a.for_each(|key, a| {
                all = all && b.get(key).is_some_and(|b| is_plainly_stored_as(a, b))
            });
            all
        }
        _ => equal_values(a, b),
    }
}

#[inline]
fn settles_as(wanted: &Value, live: &Value, shape: Shape) -> bool {
    let Some(field) = shape.field else { return are_alike(wanted, live) };
    if is_unset(wanted, shape) && !shape.is_part {
        let default = field.merging.server_default.and_then(|it| serde_json::from_str(it).ok());
        if is_unset(live, shape)
            || default
                .is_some_and(|it: Value| !is_unset(&it, shape) && settles_as(&it, live, shape))
        {
            return true;
        }
    }
    match (shape.label(), shape.table, field.type_) {
        (Some(Label::Repeated), ..) => {
            wanted.as_array().zip(live.as_array()).is_some_and(|(a, b)| {
                a.len() == b.len() && a.iter().zip(b).all(|(a, b)| settles_as(a, b, shape.part()))
            })
        }
        (Some(Label::Mapped), ..) => {
            wanted.as_object().zip(live.as_object()).is_some_and(|(a, b)| {
                a.len() == b.len()
                    && a.iter()
                        .all(|(key, a)| b.get(key).is_some_and(|b| settles_as(a, b, shape.part())))
            })
        }
        (_, Some(table), _) if table.form == Form::Object => {
            let is_part_of_parent = shape.label() == Some(Label::Plain);
            let names =
                [wanted, live].into_iter().flat_map(Value::as_object).flat_map(|it| it.keys());
            let mut names = names.filter(|name| {
                table.kind.is_none() || !matches!(name.as_str(), "apiVersion" | "kind")
            });
            (is_part_of_parent || wanted.is_null() == live.is_null())
                && names.all(|name| {
                    settles_as(&wanted[name], &live[name], shape.member(name))
                        || is_unset(&wanted[name], shape.member(name))
                            && dependent_default(table.name, name, wanted)
                                .is_some_and(|it| it == live[name])
                })
        }
        (.., Type::Quantity) => {
            let [wanted, live] =
                [wanted, live].map(|it| stored_text(it, field.merging.in_thousandths));
            wanted.is_some() && wanted == live
        }
        _ => are_alike(wanted, live),
    }
}

/// Whether Go cannot tell it from a value that is left out.
#[inline]
fn is_unset(value: &Value, shape: Shape) -> bool {
    let is_quantity = shape.field.is_some_and(|it| matches!(it.type_, Type::Quantity));
    match (value, shape.label()) {
        (Value::Null, _) => true,
        (Value::Array(items), Some(Label::Repeated)) => items.is_empty(),
        (Value::Object(entries), Some(Label::Mapped)) => entries.is_empty(),
        (_, Some(Label::Plain)) => {
            *value == false || *value == 0 || *value == "" || is_quantity && *value == "0"
        }
        _ => false,
    }
}

/// The defaults inside atomic values that depend on another field.
#[inline]
fn dependent_default(message: &str, field: &str, wanted: &Value) -> Option<Value> {
    match (message, field) {
        ("Subject", "apiGroup") if wanted["kind"] == "User" || wanted["kind"] == "Group" => {
            Some("rbac.authorization.k8s.io".into())
        }
        ("ExactDeviceRequest" | "DeviceSubRequest", "count")
            if wanted["allocationMode"] != "All" =>
        {
            Some(1.into())
        }
        _ => None,
    }
}

#[inline]
fn stored_text(value: &Value, is_in_thousandths: bool) -> Option<String> {
    let amount: Quantity =
        value.as_str().map_or_else(|| value.to_string().parse(), |it| it.trim().parse()).ok()?;
    let rounded =
        amount.to_milli().map(Quantity::from_milli).filter(|it| is_in_thousandths && *it != amount);
    // A few spellings settle only when read twice: `62.5Ki` is `64000`, and that is `64k`.
    Some(rounded.unwrap_or(amount).as_str().parse::<Quantity>().ok()?.as_str().to_owned())
}

/// Equal JSON, in which `1.0` is `1`.
#[inline]
fn are_alike(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::Number(x), Value::Number(y)) if x.is_f64() || y.is_f64() => {
            x.as_f64() == y.as_f64()
        }
        (Value::Array(a), Value::Array(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| are_alike(a, b))
        }
        // A `null` counts, since a custom resource's schema may keep it.
        (Value::Object(a), Value::Object(b)) => {
            a.len() == b.len()
                && a.iter().all(|(name, a)| b.get(name).is_some_and(|b| are_alike(a, b)))
        }
        _ => a == b,
    }
}
