//! Random JSON from a shape: a JSON value that shows everything that the result may hold.
//!
//! An object gives some of its members, and a list gives a few items like any of its own.

use fastrand::Rng;
use serde_json::{Map, Value, json};

/// In a shape, the key of a choice.
const ANY: &str = "(any)";
/// In a shape, lists the members that are nearly always there. The first one seldom repeats in a
/// list.
pub const KEEP: &str = "(keep)";

/// A shape that gives one of `choices`.
pub fn any<T: Into<Value> + Clone>(choices: &[T]) -> Value {
    json!({ ANY: choices.iter().cloned().map(T::into).collect::<Vec<Value>>() })
}

pub fn pick<'a, T>(rng: &mut Rng, choices: &'a [T]) -> &'a T {
    &choices[rng.usize(..choices.len())]
}

pub fn sample(rng: &mut Rng, shape: &Value) -> Value {
    match shape {
        Value::Object(members) if members.contains_key(ANY) => {
            let choice = pick(rng, members[ANY].as_array().unwrap());
            sample(rng, choice)
        }
        Value::Object(members) => {
            let mut object = Map::new();
            for (name, member) in members.iter().filter(|(name, _)| *name != KEEP) {
                if rng.u32(..1000) < if is_kept(shape, name) { 995 } else { 600 } {
                    object.insert(name.clone(), sample(rng, member));
                }
            }
            object.into()
        }
        Value::Array(shapes) if !shapes.is_empty() => {
            let mut items = Vec::new();
            (0..rng.usize(..5)).for_each(|_| insert(rng, &mut items, shapes));
            items.into()
        }
        _ => shape.clone(),
    }
}

/// Changes `value` here and there, within its shape.
pub fn vary(rng: &mut Rng, value: &mut Value, shape: &Value) {
    match (value, shape) {
        (Value::Object(object), Value::Object(members)) if !members.contains_key(ANY) => {
            for (name, member) in members.iter().filter(|(name, _)| *name != KEEP) {
                let is_kept = is_kept(shape, name);
                match (object.get_mut(name), rng.u32(..if is_kept { 400 } else { 24 })) {
                    (_, 0) => drop(object.remove(name)),
                    (_, 1) => drop(object.insert(name.clone(), sample(rng, member))),
                    (Some(value), _) if !is_kept || member.get(ANY).is_none() => {
                        vary(rng, value, member);
                    }
                    _ => {}
                }
            }
        }
        (Value::Array(items), Value::Array(shapes)) if !shapes.is_empty() => {
            items.retain(|_| rng.u32(..8) > 0);
            for item in items.iter_mut().filter(|item| item.is_object()) {
                let shape = pick(rng, shapes);
                vary(rng, item, shape);
            }
            while rng.u32(..4) == 0 {
                insert(rng, items, shapes);
            }
            if rng.u32(..6) == 0 {
                rng.shuffle(items);
            }
        }
        (value, _) if rng.u32(..6) == 0 => *value = sample(rng, shape),
        _ => {}
    }
}

fn is_kept(shape: &Value, name: &str) -> bool {
    shape[KEEP].as_array().is_some_and(|kept| kept.iter().any(|kept| kept == name))
}

fn insert(rng: &mut Rng, items: &mut Vec<Value>, shapes: &[Value]) {
    let shape = pick(rng, shapes);
    let item = sample(rng, shape);
    let repeats = |other: &Value| match shape[KEEP][0].as_str() {
        Some(key) => other[key] == item[key],
        None => *other == item,
    };
    if !items.iter().any(repeats) || rng.u32(..12) == 0 {
        items.insert(rng.usize(..=items.len()), item);
    }
}
