//! The library as its users see it. These tests need nothing but Rust.
//!
//! They are one program because each program that reads an `Object` compiles every kind.

#[path = "../support/counting.rs"]
mod counting;
#[path = "../support/mod.rs"]
mod support;

mod bad_input;
mod captures;
mod constants;
#[cfg(feature = "arbitrary")]
mod deserializer;
mod edge_cases;
#[cfg(feature = "arbitrary")]
mod every_kind;
mod limits;
mod nothing_lost;
#[cfg(feature = "protojson")]
mod protojson;
mod regressions;
mod releases;
mod reports;
mod short_ways;
mod stored;
mod through_serde;
mod traits;
mod upstream_fixtures;
mod values;
