//! JSON's tokens, as Go reads and writes them.

pub(crate) mod base64;
pub(crate) mod boundary;
mod entries;
mod field_set;
mod nesting;
pub(crate) mod number;
pub(crate) mod printable;
pub(crate) mod scan;
mod special;
mod string;
pub(crate) mod text;

pub(crate) use entries::{Entries, Key, items, member, members};
pub(crate) use string::append_unescaped;
