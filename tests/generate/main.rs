//! Generated objects, shrinking and diffs.

#[allow(dead_code, reason = "the tests of rules use the rest")]
#[path = "../rules/cases.rs"]
mod cases;
#[path = "../support/mod.rs"]
mod support;

mod acceptance;
mod against_go;
mod diff;
mod shapes;
mod shrinking;
mod webhook;
