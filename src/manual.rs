//! The guides of `docs/`, whose Rust code runs as doctests under the features that it needs.
//!
//! Rustdoc takes an indented block for Rust too, so every other block needs a fence with a language.

#[cfg(all(feature = "core", feature = "threads", feature = "yaml"))]
#[doc = include_str!("../docs/payloads.md")]
struct Payloads;

#[cfg(all(
    feature = "admission",
    feature = "apps",
    feature = "json-patch",
    feature = "ownership",
    feature = "setters"
))]
#[doc = include_str!("../docs/patches.md")]
struct Patches;

#[cfg(feature = "apps")]
#[doc = include_str!("../docs/helpers.md")]
struct Helpers;

#[cfg(all(feature = "core", feature = "protojson"))]
#[doc = include_str!("../docs/protobuf.md")]
struct Protobuf;

#[cfg(all(feature = "core", feature = "view"))]
#[doc = include_str!("../docs/views.md")]
struct Views;

#[cfg(all(feature = "batch", feature = "proptest"))]
#[doc = include_str!("../docs/fuzzing.md")]
struct Fuzzing;

#[cfg(feature = "core")]
#[doc = include_str!("../docs/releases.md")]
struct Releases;

#[cfg(all(feature = "apps", feature = "rules"))]
#[doc = include_str!("../docs/rules.md")]
struct Rules;
