//! Replies of a real apiserver.

use kubewire::{Encoder, Format, Object};

use crate::support::{assert_same_bytes, capture};

const PAIRS: &[&str] = &[
    "clusterroles-page",
    "configmaps",
    "crd",
    "job",
    "metadata-list",
    "metadata-list-empty",
    "node",
    "pods-500",
    "resourceclaims",
    "status-not-found",
    "subjectaccessreview",
    "tokenrequest",
];

fn convert(input: &[u8], format: Format) -> Vec<u8> {
    Encoder::new(format).to_vec(&kubewire::from_slice::<Object>(input).unwrap()).unwrap()
}

#[test]
fn protobuf_converts_to_the_servers_json() {
    for name in PAIRS {
        let json = convert(&capture(&format!("{name}.pb")), Format::Json);
        assert_same_bytes(&json, &capture(&format!("{name}.json")), name);
    }
}

#[test]
fn both_formats_hold_the_same_object() {
    // The server's JSON has lost a string that is not UTF-8, and the spaces in raw JSON.
    let lossy = ["configmaps", "resourceclaims"];
    for name in PAIRS.iter().filter(|name| !lossy.contains(name)) {
        let from_json = convert(&capture(&format!("{name}.json")), Format::Protobuf);
        let from_protobuf = convert(&capture(&format!("{name}.pb")), Format::Protobuf);
        assert_same_bytes(&from_json, &from_protobuf, name);
    }
}

#[test]
fn protobuf_is_written_back_as_it_came() {
    // These hold messages that have gained always-written fields since the server's version.
    let grown = ["crd"];
    for name in PAIRS {
        let body = capture(&format!("{name}.pb"));
        let written = convert(&body, Format::Protobuf);
        if grown.contains(name) {
            assert!(written.len() > body.len(), "{name}");
        } else {
            assert_same_bytes(&written, &body, name);
        }
    }
}
