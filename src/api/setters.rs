//! The `with_*` methods of every struct.

use crate::{Bytes, Map, Str, api};

fn list<T>(items: impl IntoIterator<Item: Into<T>>) -> Vec<T> {
    items.into_iter().map(Into::into).collect()
}

fn map<V>(entries: impl IntoIterator<Item = (impl Into<Str>, impl Into<V>)>) -> Map<V> {
    entries.into_iter().map(|(key, value)| (key.into(), value.into())).collect()
}

include!(concat!(env!("OUT_DIR"), "/setters.rs"));
