//! What fills a snapshot or a dump of etcd.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use kubewire::{Decoder, Object};

use crate::split::ENCRYPTED;

const LARGEST_SHOWN: usize = 10;

#[derive(Default)]
pub struct Usage {
    /// The count and the bytes of each kind.
    kinds: BTreeMap<String, (usize, usize)>,
    largest: BTreeSet<(Reverse<usize>, String)>,
    /// The same of a snapshot's old revisions.
    pub history: Option<(usize, usize)>,
}

impl Usage {
    pub fn is_empty(&self) -> bool {
        self.kinds.is_empty()
    }

    pub fn add(&mut self, key: &str, value: &[u8]) {
        let kind = match Decoder::new().skip_managed_fields(true).decode::<Object>(value) {
            Ok(object) => {
                format!("{} {}", object.api_version(), object.kind()).escape_debug().to_string()
            }
            Err(_) if value.starts_with(ENCRYPTED) => "(encrypted)".to_owned(),
            Err(_) => "(not readable as an object)".to_owned(),
        };
        let (count, bytes) = self.kinds.entry(kind).or_default();
        (*count, *bytes) = (*count + 1, *bytes + value.len());
        self.largest.insert((Reverse(value.len()), key.to_owned()));
        if self.largest.len() > LARGEST_SHOWN {
            self.largest.pop_last();
        }
    }
}

impl fmt::Display for Usage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_empty() && self.history.is_none() {
            return Ok(());
        }
        let mut rows = Vec::from_iter(self.kinds.iter().map(|(kind, size)| (kind.as_str(), *size)));
        rows.sort_by_key(|(_, (_, bytes))| Reverse(*bytes));
        let total = rows.iter().fold((0, 0), |sum, (_, size)| (sum.0 + size.0, sum.1 + size.1));
        rows.push(("in all", total));
        rows.extend(
            self.history.map(|size| ("old revisions and deletions in the whole file", size)),
        );
        writeln!(f, "{:>9} {:>13}  KIND", "COUNT", "BYTES")?;
        for (kind, (count, bytes)) in rows {
            writeln!(f, "{count:>9} {bytes:>13}  {kind}")?;
        }
        writeln!(f, "\n{:>23}  LARGEST KEYS", "BYTES")?;
        let mut largest = self.largest.iter();
        largest.try_for_each(|(Reverse(bytes), key)| {
            writeln!(f, "{bytes:>23}  {}", key.escape_debug())
        })
    }
}
