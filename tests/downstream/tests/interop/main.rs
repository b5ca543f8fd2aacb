//! kubewire beside other crates: prost, protox, k8s-openapi and kube-derive.

#[path = "../../../support/mod.rs"]
mod support;

mod custom_resource;
mod k8s_openapi_types;
mod own_messages;
mod protox_agrees;
