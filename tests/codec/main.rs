//! The library as its users see it. These tests need nothing but Rust.
//!
//! They are one program because each program that reads an `Object` compiles every kind.

#[path = "../support/mod.rs"]
mod support;

mod captures;
mod edge_cases;
#[cfg(feature = "arbitrary")]
mod every_kind;
mod upstream_fixtures;
