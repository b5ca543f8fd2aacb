//! The generator: `.proto` text, to a small model, to Rust. It does no I/O.

mod docs;
mod emit;
pub mod model;
mod names;
pub mod parse;
mod resolve;
pub mod select;

use model::Package;

/// The content of `kubewire::api` for these packages, which must include all that they import.
pub fn generate(packages: &[Package]) -> Result<String, String> {
    Ok(emit::api(&resolve::modules(packages)?))
}
