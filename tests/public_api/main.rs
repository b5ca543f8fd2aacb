//! Uses the API as the README and the docs do, to guard the promise that programs keep working.
//!
//! **This program may only be added to.** If a change to the library makes a line here fail, it
//! would break users too: change the library. The type annotations are what pins the signatures.

mod constants;
mod features;
mod manual;
mod objects;
mod payloads;
mod streams;
mod traits;
mod values;

use kubewire::api::core::v1::Pod;

fn pod(name: &str) -> Pod {
    let mut pod = Pod::default();
    pod.metadata.name = name.into();
    pod
}
