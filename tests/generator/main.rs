//! The generator that build.rs runs, and the schema and features that it is given.

#[path = "../../codegen/mod.rs"]
mod codegen;
#[path = "../support/mod.rs"]
mod support;

mod features;
mod golden;
mod names;
mod refusals;
