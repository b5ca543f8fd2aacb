//! The generator, in a line: [`parse`] reads `.proto` text into the [`model`], [`resolve`] decides
//! the Rust form of it, and [`emit`] writes that. It does no I/O.

pub mod emit;
pub mod model;
pub mod names;
pub mod parse;
pub mod resolve;
pub mod select;
