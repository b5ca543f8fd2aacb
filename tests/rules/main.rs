//! Defaults and validation.

#[path = "../support/mod.rs"]
mod support;

mod against_go;
mod cases;
mod examples;
