//! Protobuf's fields, and the envelope around a message.

pub(crate) mod boundary;
pub(crate) mod cursor;
pub(crate) mod envelope;
pub(crate) mod sink;
pub(crate) mod wire;
mod writer;
