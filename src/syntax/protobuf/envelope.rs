//! The layout of the `k8s\0` envelope.

use super::wire::{self, Field, LEN};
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

/// What the fields of an envelope have said so far. A later one overrides an earlier.
#[derive(Default)]
pub(crate) struct Parts<'a> {
    pub(crate) api_version: Option<&'a [u8]>,
    pub(crate) kind: Option<&'a [u8]>,
    pub(crate) message: Option<&'a [u8]>,
}

impl<'a> Parts<'a> {
    #[inline]
    pub(crate) fn take(&mut self, field: Field<'a>) -> Result<()> {
        match field.number {
            TYPE_META => wire::fields(field.payload()?).try_for_each(|part| match part? {
                part if part.number == 1 => part.payload().map(|it| self.api_version = Some(it)),
                part if part.number == 2 => part.payload().map(|it| self.kind = Some(it)),
                part => wire::check_number(part),
            }),
            RAW => field.payload().map(|message| self.message = Some(message)),
            CONTENT_ENCODING | CONTENT_TYPE => field.expect(LEN).map(drop),
            _ => wire::check_number(field),
        }
    }

    /// What can be read of an envelope that may be damaged. `None` if it lacks the prefix.
    #[cold]
    pub(crate) fn salvage(envelope: &'a [u8]) -> Option<Parts<'a>> {
        let mut parts = Parts::default();
        wire::fields(envelope.strip_prefix(MAGIC)?).flatten().for_each(|it| drop(parts.take(it)));
        Some(parts)
    }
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
