//! The paths of a set of fields, in the form of a server's conflicts.

use std::fmt::Write;

use serde_json::{Map, Value};

use super::field_set::FieldSet;
use super::keys::Keys;
use super::node::{Node, Shape};

/// Which item of a list is meant.
enum Item {
    Keys(Map<String, Value>),
    Value(Value),
}

impl Item {
    #[inline]
    fn of(key: &[u8]) -> Option<Item> {
        match key.split_at_checked(2)? {
            (b"k:", json) => serde_json::from_slice(json).ok().map(Item::Keys),
            (b"v:", json) => serde_json::from_slice(json).ok().map(Item::Value),
            _ => None,
        }
    }
}

/// Visits each member's path, and says whether it is a leaf whose value in `live` has parts.
#[inline]
pub fn for_each_path(
    set: &FieldSet<'_>,
    live: &Value,
    path: &mut String,
    visit: &mut dyn FnMut(&str, bool),
) {
    let mut items = vec![&Value::Null; set.children.len()];
    if let Some((list, keys)) = live.as_array().and_then(|list| Some((list, Keys::of(set)?))) {
        for item in list {
            keys.find(Node::Json(item), Shape::default())
                .into_iter()
                .for_each(|it| items[it] = item);
        }
    }
    for ((key, child), item) in set.children.iter().zip(items) {
        let len = path.len();
        let text = String::from_utf8_lossy(key.get(2..).unwrap_or_default());
        let _never_fails = match Item::of(key) {
            Some(Item::Keys(keys)) => {
                let pairs = keys.iter().map(|(name, value)| format!("{name}={value}"));
                write!(path, "[{}]", Vec::from_iter(pairs).join(","))
            }
            Some(Item::Value(value)) => write!(path, "[={value}]"),
            None if key.starts_with(b"i:") => write!(path, "[{text}]"),
            None => write!(path, ".{text}"),
        };
        let value = live.get(&*text).unwrap_or(item);
        if child.is_member {
            visit(path, child.is_leaf() && (value.is_object() || value.is_array()));
        }
        for_each_path(child, value, path, visit);
        path.truncate(len);
    }
}
