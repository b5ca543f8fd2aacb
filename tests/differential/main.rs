//! The codecs against Kubernetes' Go code. `CONTRIBUTING.md` says how to run and scale this.

#[path = "../support/mod.rs"]
mod support;

mod allowed;
mod compare;
mod mutate;
mod oracle;
mod run;
mod strict;

mod excuses;
#[cfg(all(feature = "cbor", feature = "yaml"))]
mod formats;
mod generated;
mod kinds;
mod mutated;
mod removed;
mod values;
