//! The layout of the `k8s\0` envelope.

use super::wire;
use crate::error::{Error, ErrorKind, Result};

pub(crate) const MAGIC: &[u8] = b"k8s\0";

pub(crate) const TYPE_META: u32 = 1;
pub(crate) const RAW: u32 = 2;
pub(crate) const CONTENT_ENCODING: u32 = 3;
pub(crate) const CONTENT_TYPE: u32 = 4;

/// The content of a RawExtension, which is how a watch event or a mixed List holds an envelope.
pub(crate) fn raw_of(extension: &[u8]) -> Result<Option<&[u8]>> {
    wire::fields(extension).try_fold(None, |raw, field| match field? {
        field if field.number == 1 => field.payload().map(Some),
        _ => Ok(raw),
    })
}

pub(crate) fn strip_magic(input: &[u8]) -> Result<&[u8]> {
    let (kind, message) = match input.strip_prefix(MAGIC) {
        Some([]) => (ErrorKind::Truncated, r"truncated: nothing follows the prefix `k8s\0`"),
        Some(rest) => return Ok(rest),
        None if input.is_empty() => (ErrorKind::Truncated, "the input is empty"),
        None if MAGIC.starts_with(input) => (ErrorKind::Truncated, "truncated inside the prefix"),
        None => (ErrorKind::Syntax, r"not Kubernetes protobuf: it does not start with `k8s\0`"),
    };
    Err(Error::new(kind, message))
}
