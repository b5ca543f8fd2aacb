//! YAML to JSON text and back, as `sigs.k8s.io/yaml` does it.
//!
//! Reading goes `source` -> `parser` -> `compose` -> `tree`, and writing goes `json_tree` ->
//! `emit`. Neither recurses, so no nesting can exhaust the stack.

mod budget;
mod compose;
mod dialect;
mod documents;
mod emit;
mod fault;
mod json_tree;
mod key_order;
mod number;
mod parser;
mod quoting;
mod scalar;
mod source;
#[cfg(test)]
mod tests;
mod timestamp;
mod tree;

pub(crate) use documents::{Document, Documents, documents};
pub(crate) use emit::{from_json, item_from_json};
pub(crate) use tree::Step;
