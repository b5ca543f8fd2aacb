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

pub(crate) use entries::{Entries, at_member, items, member, members, text_member};
pub(crate) use special::bits_of;
