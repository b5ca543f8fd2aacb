//! The command's reader of etcd's snapshots.

use std::fs::File;
use std::io::{Read, Write};
use std::os::unix::fs::FileExt;
use std::sync::LazyLock;

use crate::cli::snapshot::bolt::Database;
use crate::failure::Report;

const PAGE: usize = 4096;

static SNAPSHOT: LazyLock<(Vec<u8>, File)> = LazyLock::new(|| {
    let (mut bytes, mut file) = (Vec::new(), tempfile::tempfile().unwrap());
    let zipped = &include_bytes!("../../testdata/dumps/etcd-snapshot.db.gz")[..];
    flate2::read::GzDecoder::new(zipped).read_to_end(&mut bytes).unwrap();
    file.write_all(&bytes).unwrap();
    (bytes, file)
});

/// Each three bytes damage a real snapshot: a page, a place in its header or elements, and a value.
pub fn snapshot(input: &[u8]) {
    let (bytes, file) = &*SNAPSHOT;
    let edits = input.as_chunks().0.iter().take(16).map(|&[page, at, value]| {
        (usize::from(page) % (bytes.len() / PAGE) * PAGE + usize::from(at), value)
    });
    edits.clone().for_each(|(at, value)| file.write_all_at(&[value], at as u64).unwrap());
    if let Ok(mut database) = Database::open(file.try_clone().unwrap(), &mut Report::default()) {
        let mut entries = Vec::new();
        let _may_be_damaged = database.for_each(b"key", &mut |entry| {
            entries.extend(entry.map(|it| (it.extent, it.value.to_vec())));
            Ok(())
        });
        assert!(!input.is_empty() || !entries.is_empty());
        for (extent, value) in entries {
            assert!(database.read(extent).unwrap() == value);
        }
    }
    edits.for_each(|(at, _)| file.write_all_at(&bytes[at..=at], at as u64).unwrap());
}
