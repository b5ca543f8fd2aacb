//! Messages in Go's JSON.

mod lengths;
pub(crate) mod read;
pub(crate) mod strict;
pub(crate) mod type_meta;
pub(crate) mod write;
