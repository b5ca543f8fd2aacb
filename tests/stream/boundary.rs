use kubewire::stream::Boundary;
use kubewire::{ErrorKind, Format, Result};

use crate::chunkings;
use crate::support::capture;

fn end_of(format: Format, chunks: &[&[u8]]) -> Result<Option<usize>> {
    let (mut boundary, mut seen) = (Boundary::new(format), 0);
    for chunk in chunks {
        match boundary.find(chunk)? {
            Some(len) => return Ok(Some(seen + len)),
            None => seen += chunk.len(),
        }
    }
    Ok(None)
}

#[test]
fn a_payload_ends_with_its_last_byte() {
    let mut payloads = vec![
        (Format::Protobuf, capture("job.pb")),
        (Format::Protobuf, capture("watch-error.pb")),
        (Format::Json, capture("job.json").trim_ascii_end().to_vec()),
    ];
    if cfg!(feature = "cbor") {
        payloads.push((Format::Cbor, capture("job.cbor")));
        let open = b"\xbf\x7f\x61a\xff\x9f\xfb\xff\xff\0\0\0\0\0\0\x40\xff\xff";
        payloads.push((Format::Cbor, open.to_vec()));
    }
    for (format, payload) in payloads {
        for body in [payload.clone(), payload.repeat(2)] {
            for chunks in chunkings(&body) {
                assert_eq!(end_of(format, &chunks).unwrap(), Some(payload.len()), "{format}");
            }
        }
        assert_eq!(end_of(format, &[&payload[..payload.len() - 1]]).unwrap(), None);
    }
}

#[test]
fn an_envelope_without_its_last_fields_ends_before_what_follows() {
    let envelope = b"k8s\0\n\x09\n\x02v1\x12\x03Pod\x12\x00";
    for follower in [&b"\n\x09"[..], b"k8s\0", b"{", b"/a"] {
        for chunks in chunkings(&[envelope, follower].concat()) {
            assert_eq!(end_of(Format::Protobuf, &chunks).unwrap(), Some(envelope.len()));
        }
    }
    for chunks in chunkings(&[envelope, &b"\xff"[..]].concat()) {
        let error = end_of(Format::Protobuf, &chunks).unwrap_err();
        assert_eq!((error.kind(), error.offset()), (ErrorKind::Syntax, Some(envelope.len())));
    }
}

#[test]
fn what_is_not_of_the_format_is_refused() {
    for format in [Format::Protobuf, Format::Json, Format::Yaml, Format::Cbor] {
        assert!(end_of(format, &[b"\xfc"]).is_err(), "{format}");
    }
    assert!(end_of(Format::Protobuf, &[&[0; 4]]).is_err());
}
