//! Finds the items of a list that a set of fields names.

use std::collections::HashMap;

use serde_json::Value;

use super::field_set::{FieldSet, Item};
use super::node::{Node, Shape};

pub struct Keys {
    /// The names of the list's keys. A set has none.
    names: Vec<String>,
    /// The place among the set's children, by the JSON of each key, or of the item itself.
    places: HashMap<Vec<String>, usize>,
}

impl Keys {
    /// `None` if the set is not that of a list.
    #[inline]
    pub fn of(set: &FieldSet<'_>) -> Option<Keys> {
        let items =
            set.children.iter().map(|(key, _)| Item::of(key)).collect::<Option<Vec<_>>>()?;
        let keyed =
            items.iter().filter_map(|it| if let Item::Keys(keys) = it { Some(keys) } else { None });
        let mut names = Vec::from_iter(keyed.flat_map(|it| it.keys().cloned()));
        names.sort_unstable();
        names.dedup();
        let key = |item: &Item| match item {
            Item::Keys(keys) => {
                names.iter().map(|name| text(keys.get(name).unwrap_or(&Value::Null))).collect()
            }
            Item::Value(value) => vec![text(value)],
        };
        let places = items.iter().map(key).zip(0..).collect();
        Some(Keys { names, places })
    }

    /// The place of a live item among the set's children.
    #[inline]
    pub fn find(&self, item: Node<'_>, shape: Shape) -> Option<usize> {
        let of = |node: Node<'_>| node.json().map(|it| text(&it));
        let key = |name: &String| {
            let default = || shape.member(name).field?.merging.default_json.map(String::from);
            of(item.member(name)).map(|it| if it.is_empty() { default().unwrap_or(it) } else { it })
        };
        let key = match self.names.is_empty() {
            true => vec![of(item)?],
            false => self.names.iter().map(key).collect::<Option<_>>()?,
        };
        self.places.get(&key).copied()
    }
}

/// An empty key is left out of an item, and may be stated in its entry.
#[inline]
fn text(value: &Value) -> String {
    if value.is_null() || *value == "" { String::new() } else { value.to_string() }
}
