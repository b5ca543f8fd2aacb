//! The helpers, by example and against their Go counterparts. CONTRIBUTING.md has the method.

mod conditions;
mod metadata;
mod ownership;
mod rollout;
mod run;
mod scheduling;
mod selectors;
mod shapes;
mod strategic;
#[path = "../support/mod.rs"]
mod support;
