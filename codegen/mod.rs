//! The generator: `.proto` text, to a small model, to Rust. It does no I/O.

macro_rules! line {
    ($out:expr, $($format:tt)*) => {{
        let _cannot_fail = writeln!($out, $($format)*);
    }};
}

mod access;
mod constants;
mod docs;
mod emit;
mod explain;
mod fields;
pub mod model;
pub mod names;
pub mod parse;
mod releases;
pub mod resolve;
pub mod schema;
pub mod select;
#[cfg(feature = "setters")]
pub mod setters;
mod tables;
#[cfg(feature = "view")]
pub mod views;

use model::Package;
use schema::{Schema, full_name, split_name};

/// How much the field tables say.
#[derive(Clone, Copy, PartialEq)]
pub enum Detail {
    /// What the codecs need.
    Wire,
    /// Also how a server-side apply merges each field, which only JSON schemas need.
    WithMerging,
}

/// The content of `kubewire::api` for these packages, which must include all that they need.
pub fn generate(packages: &[Package], detail: Detail) -> Result<String, String> {
    let schema = Schema::new(packages)?;
    Ok(emit::api(&resolve::modules(&schema, packages)?, &schema, detail))
}

/// The documentation of every message and field, as a table for the CLI's `explain`.
pub fn explanations(packages: &[Package]) -> Result<String, String> {
    let schema = Schema::new(packages)?;
    Ok(explain::table(&resolve::modules(&schema, packages)?, &schema))
}

/// A line for each message, with the two arguments of prost-build's `extern_path`. Whole packages
/// would not do, since prost-build respells names such as `CSIDriver`.
pub fn extern_paths(packages: &[Package]) -> Result<String, String> {
    let (schema, mut table) = (Schema::new(packages)?, String::new());
    for package in packages {
        for message in &package.messages {
            let type_name = full_name(package, message);
            let (home, name) = split_name(schema.struct_of(&type_name));
            let path = match message.options.get("split_from") {
                // The struct has the numbers of the message that it was first.
                Some(_) => resolve::rust_path(&package.name, &names::facet(&message.name)),
                None => resolve::rust_path(home, name),
            };
            table += &format!("{type_name} ::kubewire::{path}\n");
        }
    }
    Ok(table)
}
