//! Every Kubernetes API type, in protobuf and JSON, with the same bytes as Kubernetes' Go code.
//!
//! ```
//! # #[cfg(feature = "batch")] {
//! use kubewire::api::batch::v1::Job;
//!
//! let body = br#"{"kind": "Job", "apiVersion": "batch/v1", "status": {"succeeded": 3}}"#;
//! let mut job: Job = kubewire::from_slice(body)?;
//! assert_eq!(job.status.succeeded, 3);
//!
//! job.metadata.labels.insert("done", "true");
//! let protobuf = kubewire::protobuf::to_vec(&job);
//! assert_eq!(kubewire::from_slice::<Job>(&protobuf)?, job);
//! # }
//! # Ok::<(), kubewire::Error>(())
//! ```
//!
//! | To | Use |
//! |---|---|
//! | Find a type | [`api`] |
//! | Read or write one object | [`from_slice`], [`protobuf`], [`json`] |
//! | Set limits, be strict, or choose the format at run time | [`Decoder`], [`Encoder`] |
//! | Handle a kind that is not known in advance | [`Object`], [`Kind`] |
//! | Read or write a watch, or a list item by item | [`stream`] |
//! | Read protobuf into your own serde types | [`protobuf::deserialize`], [`Serde`] |
//! | Make an apply body or a patch | [`patch`] |
//! | Find what a release of Kubernetes lacks | [`Object::missing_in`] |
//! | Match labels, or keep the conditions of a status | [`Selector`], [`Conditions`] |
//! | Negotiate a content type | [`MediaType`] |
//!
//! # Features
//!
//! Features only add. The default is every API group that has a stable version. A kind that is
//! enabled, by any crate of the build, is one that [`Object`] holds as its struct and checks.
//!
//! | Feature | Adds |
//! |---|---|
//! | `core`, `apps`, `batch` and so on | That module of [`api`]: its stable versions, and what they need |
//! | `beta`, `alpha` | The other versions of the enabled groups |
//! | `full` | Every group, with `beta` and `alpha`. It lacks `removed`, and the features below |
//! | `removed` | The enabled groups' kinds that Kubernetes 1.24 to 1.36 had and 1.37 did not, with `beta` and `alpha` |
//! | `setters` | [A method `with_NAME`](api#setters) for each field |
//! | `rules` | `set_defaults` and `validate` on every kind: what a server would fill in and refuse |
//! | `ownership` | `patch::is_applied`, `patch::extract`, and who owns which field |
//! | `yaml`, `cbor` | Those formats |
//! | `view` | `protobuf::view`, which reads fields in place, without a decode |
//! | `packed` | `Packed`, which holds an object in a fraction of the memory |
//! | `threads` | `Decoder::threads` and `Encoder::threads`, for long lists |
//! | `jiff` | `From` and `TryFrom` between times and durations and jiff 1's |
//! | `json-patch` | JSON Patches for admission responses |
//! | `tokio` | tokio-util's codec traits for [`stream`] |
//! | `schemars` | Structural schemas, so that a CRD can embed these types |
//! | `k8s-openapi` | `convert` and `From`, to and from the types of k8s-openapi 0.29 |
//! | `arbitrary` | Generated objects, for fuzzing and property tests. It turns on `rules` |
//! | `proptest` | The generators as strategies of proptest |
//! | `protojson` | Protobuf's canonical JSON, which an apiserver does not speak |
//!
//! `apiserverinternal`, `custom_metrics`, `extensions`, `external_metrics`, `imagepolicy` and
//! `lifecycle` have no stable version, so each needs `beta` or `alpha` too.
//!
//! # Stability
//!
//! The API is what these pages show. Items that are hidden from them are not API, even where the
//! compiler lets you reach them, as it does the methods behind [`Message`], [`Decode`] and
//! [`Encode`]: any release may change them.

// The traits without serde's derive support, which every build would have to wait for.
extern crate serde_core as serde;

pub mod api;
#[cfg(feature = "arbitrary")]
pub mod arbitrary;
#[cfg(feature = "cbor")]
pub mod cbor;
pub mod json;
pub mod patch;
pub mod protobuf;
#[cfg(feature = "protojson")]
pub mod protojson;
#[cfg(feature = "rules")]
pub mod rules;
pub mod stream;
#[cfg(feature = "view")]
pub mod view;
#[cfg(feature = "yaml")]
pub mod yaml;

mod codec;
mod context;
#[cfg(feature = "packed")]
mod dictionary;
mod error;
#[cfg(doctest)]
mod manual;
#[cfg(feature = "k8s-openapi")]
mod openapi;
#[cfg(feature = "packed")]
mod packed;
mod payload;
mod reflect;
mod schema;
mod string;
mod syntax;
#[cfg(feature = "threads")]
mod threads;
mod value;

#[cfg(feature = "apps")]
pub use api::helpers::Rollout;
pub use api::helpers::{Conditions, Selector};
pub use api::kind::{HasMetadata, Resource};
pub use api::list::{List, Listable};
pub use api::message::Message;
pub use api::release::Release;
#[doc(no_inline)]
pub use bytes::Bytes;
#[cfg(feature = "view")]
pub use codec::view::View;
pub use error::limits::Limits;
pub use error::{Error, ErrorKind, FieldProblem, Place, Result};
#[cfg(feature = "jiff")]
#[doc(no_inline)]
pub use jiff;
#[cfg(feature = "k8s-openapi")]
pub use openapi::convert;
#[cfg(feature = "packed")]
pub use packed::Packed;
pub use payload::decoder::{Decode, Decoder, from_slice};
pub use payload::encoder::{Encode, Encoder};
pub use payload::media_type::{MediaType, Representation};
pub use payload::object::{Kind, Missing, Object};
pub use payload::serde::Serde;
pub use reflect::unknown_fields::UnknownFields;
pub use schema::Scope;
pub use string::Str;
pub use syntax::format::Format;
pub use value::{
    Duration, IntOrString, Map, MicroTime, Quantity, QuantityFormat, RawJson, Time, map,
};
/// The versions whose types and traits are part of this API.
#[doc(no_inline)]
pub use {bytes, prost};

#[cfg(all(doctest, feature = "authorization", feature = "batch"))]
#[doc = include_str!("../README.md")]
struct Readme;
