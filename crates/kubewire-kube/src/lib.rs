//! Protobuf for [kube](https://kube.rs): a typed [`Api`], a [`Controller`] and a [`watcher()`] on
//! `kube::Client`, so that authentication, TLS and configuration stay kube's.
//!
//! A reflector on k8s-openapi's types moves to protobuf by changing one call:
//!
//! ```no_run
//! use k8s_openapi::api::core::v1::Pod;
//! use kube::runtime::{reflector, watcher::Config};
//!
//! # fn example(client: kube::Client) {
//! let pods: kube::Api<Pod> = kube::Api::all(client);
//! let (store, writer) = reflector::store();
//! let events = reflector(writer, kubewire_kube::watcher(pods, Config::default()));
//! # }
//! ```
//!
//! kubewire's own types also take far less time and memory. They reach kube's runtime as [`Shared`]:
//!
//! ```no_run
//! use kube::runtime::{reflector, watcher::Config};
//! use kubewire::Decoder;
//! use kubewire::api::core::v1::{Pod, PodPhase};
//! use kubewire_kube::Api;
//!
//! # fn example(client: kube::Client) {
//! let pods: Api<Pod> = Api::all(client).with_decoder(Decoder::for_cache());
//! let (store, writer) = reflector::store();
//! let events = reflector(writer, kubewire_kube::watcher(pods, Config::default()));
//! let running = store.state_filter(|pod| pod.status.phase == PodPhase::RUNNING);
//! # }
//! ```
//!
//! For a large cache of either, `packed()` keeps a pod in about a kilobyte. It is behind the default
//! feature `packed`.
//!
//! # Stability
//!
//! The API is what these pages show, and none of its traits can be implemented outside this crate.
//! It is for kube 5.3 and k8s-openapi 0.29, whose types it takes and gives, with the `Stream` and
//! the [`Either`] that kube uses.

mod api;
#[cfg(feature = "packed")]
mod cached;
mod client;
mod controller;
mod family;
mod object_ext;
mod pacer;
#[cfg(feature = "packed")]
mod packed;
mod reply;
mod shared;
mod watcher;

pub use api::{Api, IntoApi, SerdeApi};
#[cfg(feature = "packed")]
pub use cached::{CachedApi, SerdeCachedApi};
pub use client::client;
pub use controller::Controller;
/// What a deletion gives, as in kube.
#[doc(no_inline)]
pub use either::Either;
// They pick an `Api`'s codec. The aliases and the usual bounds on `K` spare users their names.
#[doc(hidden)]
pub use family::{Family, Native, Reads, ViaSerde, Watches, Writes};
pub use object_ext::ObjectExt;
#[cfg(feature = "packed")]
pub use packed::store::{Index, PackedStore, SerdePackedStore};
#[cfg(feature = "packed")]
pub use packed::{PackedResource, SerdePackedResource, packed};
pub use shared::Shared;
pub use watcher::watcher;

#[cfg(doctest)]
mod guides {
    #[doc = include_str!("../../../docs/caches.md")]
    mod caches {}
    #[doc = include_str!("../../../docs/controllers.md")]
    mod controllers {}
    #[doc = include_str!("../../../docs/custom-resources.md")]
    mod custom_resources {}
    #[doc = include_str!("../../../docs/testing.md")]
    mod testing {}
}
