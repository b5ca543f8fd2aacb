//! Reads a struct under `#[serde(flatten)]`.
//!
//! There, a struct that names its keys takes them away from the flattened members after it, and one
//! that reads a map shares all keys with them. No other deserializer is asked for a struct, since
//! we write a map, and some formats tell the two apart.

use std::any::type_name;
use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use crate::schema::{INLINE, MessageInfo};

pub(super) fn is_flattening<D>() -> bool {
    type_name::<D>().contains("::FlatMapDeserializer")
}

/// The keys of a message's JSON object. serde wants them for good, so each list is made once.
#[inline]
pub(super) fn keys(info: &'static MessageInfo) -> &'static [&'static str] {
    static KEYS: Mutex<BTreeMap<usize, &[&str]>> = Mutex::new(BTreeMap::new());
    let mut known = KEYS.lock().unwrap_or_else(PoisonError::into_inner);
    known.entry(std::ptr::from_ref(info).addr()).or_insert_with(|| {
        let mut keys = if info.kind.is_some() { vec!["apiVersion", "kind"] } else { Vec::new() };
        add_keys(info, &mut keys);
        keys.leak()
    })
}

#[inline]
fn add_keys(info: &MessageInfo, keys: &mut Vec<&'static str>) {
    for field in info.fields {
        match field.message() {
            Some(inner) if field.has(INLINE) => add_keys(inner, keys),
            _ => keys.push(field.json_name),
        }
    }
}
