//! A view shows what a decode gives.

#[path = "../support/counting.rs"]
mod counting;
#[path = "../support/mod.rs"]
mod support;

mod allocation;
mod changed;
mod rules;
mod same;
