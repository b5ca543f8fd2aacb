//! The library against a real apiserver and etcd. Run these with `scripts/live`.
//!
//! Other tests may use the same server at the same time, so each test has a namespace of its own,
//! and what is outside namespaces has a name that starts with one.

#[path = "../support/mod.rs"]
mod support;

#[path = "../generate/acceptance.rs"]
mod acceptance;
#[path = "../rules/cases.rs"]
mod cases;
mod client;

mod auth;
mod custom_resources;
mod discovery;
mod formats;
mod validation;
mod watch;
mod workloads;
