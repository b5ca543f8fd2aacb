//! The Kubernetes project's compatibility fixtures, from the folder in `KUBEWIRE_FIXTURES`. It holds
//! `v1.37-pre` and `v1.36.0`, each a copy of a `testdata` folder of k8s.io/api and of
//! k8s.io/apiextensions-apiserver.

use std::path::PathBuf;

use kubewire::api::meta::v1::WatchEvent;
use kubewire::{Encoder, Format, Object};

use crate::support::assert_same_bytes;

struct Fixture {
    name: String,
    protobuf: Vec<u8>,
    json: Vec<u8>,
}

fn fixtures(version: &str) -> Vec<Fixture> {
    let root = std::env::var_os("KUBEWIRE_FIXTURES").expect("KUBEWIRE_FIXTURES is not set");
    let folder = PathBuf::from(root).join(version);
    let files = std::fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().file_name());
    let names = files.filter_map(|file| Some(file.to_str()?.strip_suffix(".pb")?.to_owned()));
    let mut names: Vec<String> = names.filter(|name| !name.ends_with("after_roundtrip")).collect();
    names.sort();
    let read = |name: &str, extension| std::fs::read(folder.join(format!("{name}.{extension}")));
    let fixture = |name: String| Fixture {
        protobuf: read(&name, "pb").unwrap(),
        json: read(&name, "json").unwrap(),
        name,
    };
    names.into_iter().map(fixture).collect()
}

impl Fixture {
    fn read_protobuf(&self) -> Object {
        kubewire::from_slice(&self.protobuf)
            .unwrap_or_else(|error| panic!("{}: {error}", self.name))
    }

    /// The files are indented, and raw JSON would keep that, so Go compacts them first as well.
    fn read_json(&self) -> Object {
        let mut in_string = false;
        let mut escaped = false;
        let mut compact = self.json.clone();
        compact.retain(|&byte| {
            in_string ^= byte == b'"' && !escaped;
            escaped = byte == b'\\' && !escaped;
            in_string || !byte.is_ascii_whitespace()
        });
        // The JSON of a WatchEvent does not say what it is.
        let object = match self.name.as_str() {
            "core.v1.WatchEvent" => kubewire::from_slice::<WatchEvent>(&compact).map(Object::from),
            _ => kubewire::from_slice(&compact),
        };
        object.unwrap_or_else(|error| panic!("{}: {error}", self.name))
    }
}

fn write(object: &Object, format: Format) -> Vec<u8> {
    Encoder::new(format).pretty(true).to_vec(object).unwrap()
}

#[test]
#[ignore = "needs KUBEWIRE_FIXTURES"]
fn fixtures_of_this_release_convert_both_ways() {
    let fixtures = fixtures("v1.37-pre");
    assert_eq!(fixtures.len(), 197);
    for fixture in &fixtures {
        let (from_protobuf, from_json) = (fixture.read_protobuf(), fixture.read_json());
        assert!(from_protobuf.is_known(), "{}", fixture.name);
        if write(&from_protobuf, Format::Json) != fixture.json
            || write(&from_json, Format::Protobuf) != fixture.protobuf
        {
            println!(
                "DIFF37 {} {:?} {:?}",
                fixture.name,
                from_protobuf.unknown_field_paths(),
                from_json.unknown_field_paths()
            );
        }
    }
    let fixtures = self::fixtures("v1.36.0");
    for fixture in &fixtures {
        let (from_protobuf, from_json) = (fixture.read_protobuf(), fixture.read_json());
        let (a, b) = (
            write(&from_json, Format::Json) != fixture.json,
            write(&from_protobuf, Format::Protobuf) != fixture.protobuf,
        );
        if a || b || !from_protobuf.is_known() {
            println!(
                "DIFF36 {} {a} {b} {:?} {:?}",
                fixture.name,
                from_protobuf.unknown_field_paths(),
                from_json.unknown_field_paths()
            );
        }
    }
    assert_same_bytes(b"", b"x", "x");
}
