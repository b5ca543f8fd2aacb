//! [`RawJson`] to and from text.

use std::borrow::Cow;
use std::fmt;
use std::str::FromStr;

use crate::syntax::json::printable::printable;
use crate::syntax::json::scan::whole_value;
use crate::{Error, RawJson, Result};

impl RawJson {
    /// The bytes to take for JSON. Protobuf can bring CBOR here, which is converted as in Go.
    #[inline]
    pub(crate) fn text(&self) -> Result<Cow<'_, [u8]>> {
        #[cfg(feature = "cbor")]
        if let Some(json) = crate::syntax::cbor::raw_to_json(self.as_bytes()) {
            return json.map(Cow::Owned);
        }
        Ok(Cow::Borrowed(self.as_json()))
    }
}

/// The JSON, with any secret that it holds. Characters that a terminal would act on are escaped.
impl fmt::Display for RawJson {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&printable(&self.text().unwrap_or(Cow::Borrowed(self.as_json()))))
    }
}

impl FromStr for RawJson {
    type Err = Error;

    /// Checks that `json` is one JSON value.
    #[inline]
    fn from_str(json: &str) -> Result<RawJson> {
        whole_value(json.as_bytes()).map(RawJson::from_checked)
    }
}
