//! Packed objects: what they give back, and the memory that they take.

#[path = "../support/churn.rs"]
mod churn;
#[path = "../support/clusters.rs"]
mod clusters;
#[path = "../support/counting.rs"]
mod counting;
#[allow(dead_code, reason = "the differential tests use the rest")]
#[path = "../differential/mutate.rs"]
mod mutate;
#[path = "../support/mod.rs"]
mod support;

mod agreement;
mod equality;
mod memory;
mod secrets;
