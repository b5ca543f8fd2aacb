//! YAML to JSON text and back, as `sigs.k8s.io/yaml` does it.
//!
//! Reading goes `source` -> `parser` -> `compose` -> `tree`, and writing goes `from_json` ->
//! `tree` -> `emit`. Neither recurses, so no nesting can exhaust the stack. A `list` is read in the parts
//! that `cut` makes. Most input never reaches the parser, since `block` takes it first.

mod anchors;
mod block;
mod budget;
mod compose;
mod cut;
mod dialect;
mod documents;
mod emit;
mod encoding;
mod fault;
mod from_json;
mod key_order;
pub(crate) mod list;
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
pub use encoding::to_utf8;
