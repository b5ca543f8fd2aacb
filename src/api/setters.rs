//! The `with_*` methods of every struct.

#[allow(unused_imports, reason = "only some groups have a field of bytes")]
use crate::Bytes;
use crate::{Map, Str, api};

fn list<T>(items: impl IntoIterator<Item: Into<T>>) -> Vec<T> {
    items.into_iter().map(Into::into).collect()
}

fn map<V>(entries: impl IntoIterator<Item = (impl Into<Str>, impl Into<V>)>) -> Map<V> {
    entries.into_iter().map(|(key, value)| (key.into(), value.into())).collect()
}

include!(concat!(env!("OUT_DIR"), "/setters.rs"));
