//! The Kubernetes API, by group and version: `api::core::v1::Pod`, `api::batch::v1::Job`.
//!
//! The structs mirror Go's. A field is an `Option` only where Go has a pointer; elsewhere one that
//! is not set has its zero value. Kubernetes adds fields in every release, so always end a struct literal
//! with `..Default::default()`, and a pattern with `..`.
//!
//! ```
//! # #[cfg(feature = "core")] {
//! use kubewire::api::core::v1::{Container, Pod};
//!
//! let mut pod = Pod::default();
//! pod.metadata.labels.insert("app", "web");
//! pod.spec.containers.push(Container { image: "nginx".into(), ..Default::default() });
//! assert_eq!(pod.spec.containers[0].image, "nginx");
//! # }
//! ```
//!
//! # Given fields
//!
//! A struct remembers which fields it was given: those that held something when it was read, that
//! its JSON, YAML or CBOR named with anything but `null`, or that a setter set. `Serialize`, and so
//! every patch and apply, writes the fields that hold something or were given. A zero in a struct
//! literal is not mentioned, and neither is a `None`.
//!
//! ```
//! # #[cfg(feature = "core")] {
//! use kubewire::api::core::v1::NodeSpec;
//! use serde_json::json;
//!
//! let mut read: NodeSpec = kubewire::json::from_slice(br#"{"unschedulable": true}"#)?;
//! read.unschedulable = false;
//! assert_eq!(json!(read), json!({"unschedulable": false}));
//! assert_eq!(json!(NodeSpec { unschedulable: false, ..Default::default() }), json!({}));
//! # }
//! # Ok::<(), kubewire::Error>(())
//! ```
//!
//! `==`, `Hash` and Kubernetes' own formats, such as [`json::to_vec`](crate::json::to_vec), take no
//! notice of what was given.
//!
//! # Setters
//!
//! With the feature `setters`, each field has a method `with_NAME`. It converts and boxes its
//! argument, and replaces the field's value, a whole list or map too. A struct also has the setters
//! of the structs that it embeds, and of its `metadata`.
//!
//! ```
//! # #[cfg(all(feature = "core", feature = "setters"))] {
//! use kubewire::api::core::v1::{Container, Pod, PodSpec};
//!
//! let spec = PodSpec::default()
//!     .with_host_network(false) // given, so an apply owns it
//!     .with_containers([Container::default().with_name("web").with_image("web:2")]);
//! let pod = Pod::default().with_name("web").with_labels([("app", "shop")]).with_spec(spec);
//! assert_eq!(serde_json::json!(pod)["spec"]["hostNetwork"], false);
//! # }
//! ```
//!
//! # Constants
//!
//! A field with a fixed set of values is a [`Str`](crate::Str) all the same, so that a value from a newer
//! server never fails to decode. Each value that Go names is a `&str` constant, and the field's
//! documentation links to it.
//!
//! ```
//! # #[cfg(feature = "batch")] {
//! use kubewire::api::batch::v1::{Job, JobCondition, JobConditionType};
//! use kubewire::api::core::v1::{LabelKey, Pod, PodPhase, RestartPolicy};
//!
//! fn is_running(pod: &Pod) -> bool {
//!     pod.status.phase == PodPhase::RUNNING
//! }
//!
//! fn outcome(condition: &JobCondition) -> &str {
//!     match condition.type_.as_str() {
//!         JobConditionType::COMPLETE => "done",
//!         JobConditionType::FAILED => "given up",
//!         _ => "under way",
//!     }
//! }
//!
//! let mut job = Job::default();
//! job.spec.template.spec.restart_policy = RestartPolicy::NEVER.into();
//! job.spec.template.spec.node_selector.insert(LabelKey::TOPOLOGY_ZONE, "a");
//! assert_eq!(job.spec.template.spec.node_selector["topology.kubernetes.io/zone"], "a");
//! # }
//! ```
//!
//! A constant's name is its value in capitals, without `kubernetes.io` or `k8s.io`. `*` is `ALL`,
//! the empty string is `UNSET`, and a value that others start with ends in `_PREFIX`. Its set has
//! the name of Go's type. Well-known strings are in the module of the group that defines them, in
//! sets such as `LabelKey`, `AnnotationKey`, `TaintKey`, `FinalizerName` and `SecretKey`. A
//! constant stays when Kubernetes drops it.
//!
//! # Releases
//!
//! One schema covers every [`Release`](crate::Release) of Kubernetes since 1.24. Each struct says
//! which releases have it, and so does each field that came later or went earlier than its struct.
//!
//! No struct has a field that Kubernetes removed before 1.37, such as `metadata.clusterName`, but
//! every format reads and writes it by name. The kinds that went as early need the feature `removed`.
#![allow(clippy::match_single_binding, reason = "a message may have no fields")]
#![allow(clippy::let_and_return, clippy::module_inception, reason = "generated code is uniform")]

pub(crate) mod helpers;
pub(crate) mod kind;
pub(crate) mod list;
pub(crate) mod message;
mod prelude;
pub(crate) mod release;
#[cfg(feature = "setters")]
mod setters;
mod status;
pub(crate) mod table;
#[cfg(feature = "view")]
mod views;
pub(crate) mod wrappers;

include!(concat!(env!("OUT_DIR"), "/api.rs"));

/// What generated field tables refer to.
mod table_prelude {
    pub(crate) use crate::api;
    pub(crate) use crate::schema::Label::*;
    #[cfg(feature = "rules")]
    pub(crate) use crate::schema::rules::*;
    pub(crate) use crate::schema::*;
}
