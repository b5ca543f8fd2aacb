//! Refuses to drop the unknown fields that a format cannot carry.

use crate::Format;
use crate::error::{Error, ErrorKind, Result};

/// Fails if there are `paths`, which `format` would leave out. `remedy` is the call that allows it.
pub(crate) fn refuse(paths: &[String], format: Format, remedy: &str) -> Result<()> {
    let Some(path) = paths.first() else { return Ok(()) };
    let lack = if format == Format::Protobuf { "number" } else { "name" };
    let message = format_args!(
        "{format} cannot carry the unknown field {path}, which came without a {lack}; to drop it, \
         call {remedy}"
    );
    Err(Error::new(ErrorKind::Unsupported, message))
}
