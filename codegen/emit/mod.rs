//! Writes the Rust, and the tables for other build scripts.

macro_rules! line {
    ($out:expr, $($format:tt)*) => {{
        let _cannot_fail = writeln!($out, $($format)*);
    }};
}

mod access;
pub mod api;
mod constants;
mod docs;
#[cfg(feature = "explanations")]
pub mod explanations;
pub mod extern_paths;
#[cfg(feature = "rules")]
mod rules;
#[cfg(feature = "setters")]
pub mod setters;
mod tables;
#[cfg(feature = "view")]
pub mod views;
