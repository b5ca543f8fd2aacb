//! Messages of our own that embed Kubernetes' types.
#![allow(missing_docs, clippy::all, reason = "prost-build and pbjson-build wrote this code")]

include!(concat!(env!("OUT_DIR"), "/audit.rs"));
include!(concat!(env!("OUT_DIR"), "/audit.serde.rs"));
