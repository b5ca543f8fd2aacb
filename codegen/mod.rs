//! The generator: `.proto` text, to a small model, to Rust. It does no I/O.

mod docs;
mod emit;
pub mod model;
pub mod names;
pub mod parse;
pub mod resolve;
pub mod select;

use model::Package;

/// How much the field tables say.
#[derive(Clone, Copy, PartialEq)]
pub enum Detail {
    /// What the codecs need.
    Wire,
    /// Also how a server-side apply merges each field, which only JSON schemas need.
    WithMerging,
}

/// The content of `kubewire::api` for these packages, which must include all that they import.
pub fn generate(packages: &[Package], detail: Detail) -> Result<String, String> {
    Ok(emit::api(&resolve::modules(packages)?, detail))
}

/// A line for each message, with the two arguments of prost-build's `extern_path`. Whole packages
/// would not do, since prost-build respells names such as `CSIDriver`.
pub fn extern_paths(packages: &[Package]) -> String {
    let mut table = String::new();
    for Package { name: package, messages, .. } in packages {
        for name in messages.iter().map(|message| &message.name) {
            table +=
                &format!(".{package}.{name} ::kubewire::{}\n", resolve::rust_path(package, name));
        }
    }
    table
}
