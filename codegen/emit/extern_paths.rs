//! Writes a line for each message, with the two arguments of prost-build's `extern_path`. Whole
//! packages would not do, since prost-build respells names such as `CSIDriver`.

use std::fmt::Write;

use crate::codegen::model::Package;
use crate::codegen::names;

pub fn generate(packages: &[Package]) -> String {
    let mut out = String::new();
    for package in packages {
        for message in &package.messages {
            let type_name = package.full_name(message);
            let (home, name) = names::split(message.options.get("same_as").unwrap_or(&type_name));
            line!(out, "{type_name} ::kubewire::{}", names::path(home, name));
        }
    }
    out
}
