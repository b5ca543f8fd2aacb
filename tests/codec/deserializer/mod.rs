//! Protobuf into any serde type, held to what the same type reads from the JSON.

mod errors;
mod same_as_json;
mod user_types;
