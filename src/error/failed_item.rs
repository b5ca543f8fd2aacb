use std::fmt;

use super::quote;
use crate::Str;

/// What could be read of a watch event or list item that failed. See
/// [`Error::item`](crate::Error::item).
///
/// A controller can resume its watch after the `resource_version`, and knows from the name which
/// entry of its cache is now stale.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FailedItem {
    /// How many events or items came before it.
    pub index: usize,
    /// The event's type, such as `DELETED`. `None` outside a watch.
    pub event_type: Option<Str>,
    /// The object's name.
    pub name: Option<Str>,
    /// The object's namespace.
    pub namespace: Option<Str>,
    /// The object's resourceVersion.
    pub resource_version: Option<Str>,
    pub(crate) is_in_list: bool,
}

impl fmt::Display for FailedItem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let noun = match self.event_type {
            Some(_) => "event",
            None if self.is_in_list => "item",
            None => "object",
        };
        write!(f, "{noun} {}", self.index)?;
        let known = [
            ("name", &self.name),
            ("namespace", &self.namespace),
            ("resourceVersion", &self.resource_version),
        ];
        for (label, text) in known {
            if let Some(text) = text {
                write!(f, ", {label} {}", quote(text.wire_bytes()))?;
            }
        }
        Ok(())
    }
}
