//! What each fuzz target checks. It is one library so that the kinds are compiled once.

#[allow(dead_code, reason = "the differential tests use the rest")]
#[path = "../../tests/differential"]
mod shared {
    pub mod allowed;
    pub mod compare;
    pub mod mutate;
    pub mod oracle;
    pub mod removed;
    pub mod strict;
}

#[path = "../../tests/support/mod.rs"]
mod support;

// The command is no library, so its reader of snapshots is compiled here too.
#[allow(dead_code, reason = "the command uses the rest")]
#[path = "../../crates/kubewire-cli/src"]
mod cli {
    pub mod failure;
    pub mod snapshot {
        pub mod bolt;
    }
}

mod against_go;
mod encoders;
mod map;
mod mutator;
mod packing;
mod patches;
mod payload;
#[cfg(feature = "protojson")]
mod protojson;
mod rules;
pub mod seeds;
mod snapshots;
mod stream;
mod values;
mod views;

pub use against_go::differential;
use cli::failure;
pub use encoders::{list_encoder, watch_encoder};
pub use map::map;
pub use mutator::mutate;
pub use packing::packed;
pub use patches::{given, patch};
pub use payload::{cbor, inspect, json, protobuf, roundtrip, serde, table, yaml};
#[cfg(feature = "protojson")]
pub use protojson::protojson;
pub use rules::{defaults, validate};
use shared::{allowed, compare, oracle, removed, strict};
pub use snapshots::snapshot;
pub use stream::{documents, list, watch};
pub use values::{media_type, quantity, str};
pub use views::view;

/// A target that calls the function of its name.
#[macro_export]
macro_rules! target {
    ($name:ident) => {
        libfuzzer_sys::fuzz_target!(
            init: $crate::seeds::write(stringify!($name)),
            |input: &[u8]| $crate::$name(input)
        );
    };
}
