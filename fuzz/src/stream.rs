//! Where the chunks of a stream are cut makes no difference to what comes out of it.

use std::fmt::Debug;

use kubewire::stream::{DocumentDecoder, ListDecoder, WatchDecoder};
use kubewire::{Format, Object, Result};

macro_rules! chunking {
    ($name:ident, $decoder:ident) => {
        pub fn $name(input: &[u8]) {
            same_in_any_chunks(input, |chunks| {
                let mut decoder = $decoder::<Object>::new(format_of(input));
                let mut results = Vec::new();
                for mut chunk in chunks {
                    results.extend(std::iter::from_fn(|| decoder.decode(&mut chunk)).map(shown));
                    assert!(chunk.is_empty());
                }
                (results, shown(decoder.finish()))
            });
        }
    };
}

chunking!(watch, WatchDecoder);
chunking!(list, ListDecoder);
chunking!(documents, DocumentDecoder);

fn format_of(input: &[u8]) -> Format {
    match input.trim_ascii_start() {
        [b'{', ..] => Format::Json,
        [0xd9, ..] => Format::Cbor,
        [b'a', b'p', b'i', ..] => Format::Yaml,
        _ => Format::Protobuf,
    }
}

/// The text of an error has its cause, its item and its place.
fn shown<T>(result: Result<T>) -> Result<T, String> {
    result.map_err(|error| format!("{error:?}"))
}

fn same_in_any_chunks<T: PartialEq + Debug>(input: &[u8], read: impl Fn(Vec<&[u8]>) -> T) {
    let whole = read(input.chunks(usize::MAX).collect());
    assert_eq!(read(input.chunks(1).collect()), whole);

    let mut rng = fastrand::Rng::with_seed(input.iter().copied().map(u64::from).sum());
    let (mut rest, longest) = (input, 2_usize << rng.u8(..10));
    let uneven = std::iter::from_fn(|| {
        let len = rng.usize(..=longest).min(rest.len());
        (!rest.is_empty()).then(|| rest.split_off(..len))?
    });
    assert_eq!(read(uneven.collect()), whole);
}
