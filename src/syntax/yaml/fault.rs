//! An error whose line and column are not worked out yet.

use std::borrow::Cow;

use crate::ErrorKind;

/// What is wrong with a document. The message never holds a value: it may be a Secret's.
pub(super) struct Fault {
    pub(super) kind: ErrorKind,
    pub(super) message: Cow<'static, str>,
    /// In bytes from the start of the document.
    pub(super) offset: usize,
}

impl Fault {
    pub(super) fn new(
        kind: ErrorKind,
        message: impl Into<Cow<'static, str>>,
        offset: usize,
    ) -> Self {
        Self { kind, message: message.into(), offset }
    }

    pub(super) fn syntax(message: &'static str, offset: usize) -> Self {
        Self::new(ErrorKind::Syntax, message, offset)
    }

    pub(super) fn invalid(message: &'static str, offset: usize) -> Self {
        Self::new(ErrorKind::InvalidValue, message, offset)
    }

    pub(super) fn over_memory(what: &str, limit: usize, offset: usize) -> Self {
        let message = format!("{what} would exceed the memory limit of {limit} bytes");
        Self::new(ErrorKind::Limit, message, offset)
    }
}
