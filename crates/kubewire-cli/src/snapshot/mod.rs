//! A snapshot of etcd, or a member's `db` file, read in place.
//!
//! Its bucket `key` has every revision that is not yet compacted, the oldest first.

mod bolt;

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read, Seek};
use std::path::Path;

use prost::Message;
use sha2::{Digest, Sha256};

use self::bolt::{Database, Extent};
use crate::failure::{Failure, Report, Result};
use crate::source::Source;
use crate::split::KeyValue;

/// A revision is two numbers with `_` between them. A deletion has a `t` after that.
const REVISION_LEN: usize = 17;

pub struct Snapshot {
    database: Database,
    /// Whether a hash vouches for every byte.
    is_sound: bool,
}

#[derive(Default)]
pub struct Index {
    /// Where the last revision of each key is, unless that deletes it.
    pub live: BTreeMap<Vec<u8>, Extent>,
    /// The other revisions.
    pub old_count: usize,
    pub old_bytes: usize,
}

/// Whether either of the first two pages says that this is such a file.
pub fn starts(source: &mut Source) -> bool {
    source.has(0, &[0; 4]) && [0, 4096].iter().any(|page| source.has(page + 16, &bolt::MAGIC))
}

impl Snapshot {
    /// Without a `path`, the file is copied from `source`, since its pages are in no order.
    pub fn open(path: Option<&Path>, source: &mut Source, report: &mut Report) -> Result<Snapshot> {
        let mut file = match path {
            Some(path) => File::open(path).map_err(Failure::input)?,
            None => tempfile::tempfile().map_err(Failure::temporary_file)?,
        };
        if path.is_none() {
            io::copy(source, &mut file).map_err(Failure::input)?;
        }
        let is_sound = matches_its_hash(&mut file).map_err(Failure::input)?;
        if is_sound == Some(false) {
            let damage = "the snapshot is damaged: it does not match the SHA-256 at its end";
            report.survive(Err(Failure::input(damage)))?;
        }
        Ok(Snapshot { database: Database::open(file, report)?, is_sound: is_sound == Some(true) })
    }

    /// A damaged page may have changed or deleted any key before it, so only `keeps_doubtful` keeps
    /// the values that came earlier.
    pub fn index(&mut self, keeps_doubtful: bool, report: &mut Report) -> Result<Index> {
        let (mut index, mut doubtful) = (Index::default(), BTreeMap::new());
        self.database.for_each(b"key", &mut |entry| {
            let entry = entry.and_then(|entry| match KeyValue::decode(entry.value) {
                Ok(pair) if !pair.key.is_empty() => Ok((pair.key, entry)),
                _ => Err(bolt::damaged(entry.page, "a record is not etcd's")),
            });
            let Ok((key, entry)) = entry else {
                doubtful.extend(std::mem::take(&mut index.live));
                return report.survive(entry.map(drop));
            };
            doubtful.remove(&key);
            (index.old_count, index.old_bytes) =
                (index.old_count + 1, index.old_bytes + entry.extent.len);
            match entry.key.get(REVISION_LEN) {
                Some(b't') => index.live.remove(&key),
                _ => index.live.insert(key, entry.extent),
            };
            Ok(())
        })?;
        if keeps_doubtful {
            index.live.append(&mut doubtful);
        } else if !doubtful.is_empty() {
            let count = doubtful.len();
            report.survive(Err(Failure::input(format_args!(
                "{count} keys are left out, since the damage may hide their change or deletion; \
                 `convert --lossy` gives their last values that can be read"
            ))))?;
        }
        index.old_count -= index.live.len();
        index.old_bytes -= index.live.values().map(|extent| extent.len).sum::<usize>();
        Ok(index)
    }

    /// The pages that only continue a value have no header by which to tell that one was lost.
    pub fn read(
        &mut self,
        extent: Extent,
        keeps_doubtful: bool,
        report: &mut Report,
    ) -> Result<Option<KeyValue>> {
        let bytes = self.database.read(extent).map_err(Failure::input)?;
        let pair = KeyValue::decode(&*bytes)
            .map_err(|_| Failure::input("the file has changed while it was read"))?;
        let blank = self.database.blank_page(extent, &bytes);
        let Some(page) = blank.filter(|_| !self.is_sound && !keeps_doubtful) else {
            return Ok(Some(pair));
        };
        let cause = format!(
            "it is all zeros, within the key {:?}; `convert --lossy` takes them for data",
            String::from_utf8_lossy(&pair.key)
        );
        report.survive(Err(bolt::damaged(page, &cause))).map(|()| None)
    }
}

/// `etcdctl snapshot save` puts a hash after the last page. A member's file has none.
fn matches_its_hash(file: &mut File) -> io::Result<Option<bool>> {
    let (len, mut hasher, mut stated) = (file.metadata()?.len(), Sha256::new(), [0; 32]);
    if len % 512 != stated.len() as u64 {
        return Ok(None);
    }
    file.rewind()?;
    io::copy(&mut file.take(len - stated.len() as u64), &mut hasher)?;
    file.read_exact(&mut stated)?;
    Ok(Some(hasher.finalize()[..] == stated))
}
