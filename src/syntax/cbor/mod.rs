//! CBOR in the apiserver's dialect, to and from JSON text.

mod boundary;
mod from_json;
pub(crate) mod head;
pub(crate) mod members;
mod to_json;

pub(crate) use boundary::{BREAK, Boundary};
pub(crate) use from_json::from_json;
pub(crate) use to_json::{raw_to_json, to_json};
