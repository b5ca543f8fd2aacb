//! A Status as an error.

use super::meta::v1::Status;
use crate::error::{Error, quote};

impl Error {
    /// The Status that came in place of the expected object.
    pub fn status(&self) -> Option<&Status> {
        self.untyped_status()?.downcast_ref()
    }

    #[cold]
    pub(crate) fn from_status(status: Status, expected_kind: &str) -> Error {
        let message = format!(
            "expected {expected_kind}, found a Status: code {}, reason {}, message {}",
            status.code,
            quote(status.reason.wire_bytes()),
            quote(status.message.wire_bytes())
        );
        Error::with_status(message, Box::new(status))
    }
}
