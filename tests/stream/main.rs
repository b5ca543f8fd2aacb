//! Watches, and lists item by item.

#[path = "../support/mod.rs"]
mod support;
#[cfg(all(feature = "cbor", feature = "yaml"))]
#[path = "../support/yaml_lists.rs"]
mod yaml_lists;

mod boundary;
mod documents;
mod list;
#[cfg(all(feature = "cbor", feature = "yaml"))]
mod list_formats;
#[cfg(all(feature = "cbor", feature = "threads", feature = "yaml"))]
mod threads;
#[cfg(feature = "tokio")]
mod tokio;
mod watch;

use kubewire::stream::{Event, ListDecoder, ListHead, WatchDecoder};
use kubewire::{Decode, Format, Result};

const FORMATS: [(Format, &str); 2] = [(Format::Json, "json"), (Format::Protobuf, "pb")];

/// `body` in two chunks, cut at every place, and in chunks of several sizes.
fn chunkings(body: &[u8]) -> impl Iterator<Item = Vec<&[u8]>> {
    let halves = (0..=body.len()).map(|at| vec![&body[..at], &body[at..]]);
    halves.chain([1, 2, 3, 63, 64, 65].map(|size| body.chunks(size).collect()))
}

/// All that a watch gives, with the error of its end if it has one of its own.
fn events<T: Decode>(mut watch: WatchDecoder<T>, chunks: &[&[u8]]) -> Vec<Result<Event<T>>> {
    let mut results = Vec::new();
    for mut chunk in chunks.iter().copied() {
        results.extend(std::iter::from_fn(|| watch.decode(&mut chunk)));
        assert!(chunk.is_empty());
    }
    match results.last() {
        Some(Err(error)) if error.item().is_none() => assert!(watch.finish().is_err()),
        _ => results.extend(watch.finish().err().map(Err)),
    }
    results
}

/// The items of a list, and its head or the error that ended it.
fn items<T: Decode>(
    mut list: ListDecoder<T>,
    chunks: &[&[u8]],
) -> (Vec<Result<T>>, Result<ListHead>) {
    let mut results = Vec::new();
    for mut chunk in chunks.iter().copied() {
        while let Some(result) = list.decode(&mut chunk) {
            match result {
                Err(error) if error.item().is_none() => return (results, Err(error)),
                result => results.push(result),
            }
        }
    }
    (results, list.finish())
}

fn find(haystack: &[u8], needle: &[u8]) -> usize {
    haystack.windows(needle.len()).position(|window| window == needle).unwrap()
}
