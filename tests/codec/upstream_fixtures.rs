//! The Kubernetes project's compatibility fixtures, from the Go modules that the oracle pins.

use std::path::{Path, PathBuf};
use std::process::Command;

use kubewire::api::meta::v1::WatchEvent;
use kubewire::{Encoder, Format, Object};
use serde_json::Value;

use crate::support::{assert_same_bytes, root};

struct Fixture {
    name: String,
    protobuf: Vec<u8>,
    json: Vec<u8>,
}

fn module(name: &str) -> PathBuf {
    let mut go = Command::new("go");
    go.args(["mod", "download", "-json", name]).current_dir(root().join("oracle"));
    let output = go.output().expect("go does not run");
    assert!(output.status.success(), "{output:?}");
    serde_json::from_slice::<Value>(&output.stdout).unwrap()["Dir"].as_str().unwrap().into()
}

fn fixtures(folder: &Path) -> Vec<Fixture> {
    let files = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().file_name());
    let names = files.filter_map(|file| Some(file.to_str()?.strip_suffix(".pb")?.to_owned()));
    let names = names.filter(|name| !name.ends_with("after_roundtrip"));
    names.map(|name| Fixture::load(folder, name)).collect()
}

impl Fixture {
    fn load(folder: &Path, name: String) -> Fixture {
        let read = |extension| std::fs::read(folder.join(format!("{name}.{extension}"))).unwrap();
        Fixture { protobuf: read("pb"), json: read("json"), name }
    }

    fn read(&self, input: &[u8]) -> Object {
        // A WatchEvent does not say what it is.
        let object = match self.name.as_str() {
            "core.v1.WatchEvent" => kubewire::from_slice::<WatchEvent>(input).map(Object::from),
            _ => kubewire::from_slice(input),
        };
        object.unwrap_or_else(|error| panic!("{}: {error}", self.name))
    }

    fn read_protobuf(&self) -> Object {
        self.read(&self.protobuf)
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
        self.read(&compact)
    }
}

fn write(object: &Object, format: Format) -> Vec<u8> {
    Encoder::new(format).pretty(true).to_vec(object).unwrap()
}

/// The pinned Go modules agree with every one of these fixtures.
#[test]
#[ignore = "needs Go"]
fn fixtures_of_this_release_convert_both_ways() {
    let folders = [
        module("k8s.io/api").join("testdata/HEAD"),
        module("k8s.io/apiextensions-apiserver").join("pkg/apis/testdata/HEAD"),
    ];
    let fixtures: Vec<Fixture> = folders.iter().flat_map(|folder| fixtures(folder)).collect();
    assert_eq!(fixtures.len(), 197);
    for fixture in &fixtures {
        let name = &fixture.name;
        assert_same_bytes(&write(&fixture.read_protobuf(), Format::Json), &fixture.json, name);
        assert_same_bytes(&write(&fixture.read_json(), Format::Protobuf), &fixture.protobuf, name);
    }
}

#[test]
#[ignore = "needs Go"]
fn fixtures_of_the_last_release_lose_no_field() {
    let removed = ["scheduling.k8s.io.v1alpha2.PodGroup", "scheduling.k8s.io.v1alpha2.Workload"];
    // These have gained fields that are always written, as upstream's files of Go's output show.
    let grown = ["storage.k8s.io.v1.CSINode", "storage.k8s.io.v1beta1.CSINode"];
    let folder = module("k8s.io/api").join("testdata/v1.36.0");
    let fixtures = fixtures(&folder);
    assert_eq!(fixtures.len(), 184);
    let mut with_removed_fields = 0;
    for fixture in &fixtures {
        let name = fixture.name.as_str();
        let (from_protobuf, from_json) = (fixture.read_protobuf(), fixture.read_json());
        assert_eq!(from_protobuf.is_known(), !removed.contains(&name), "{name}");
        with_removed_fields += usize::from(!from_protobuf.unknown_field_paths().is_empty());
        let expected = match grown.contains(&name) {
            true => &Fixture::load(&folder, format!("{name}.after_roundtrip")),
            false => fixture,
        };
        assert_same_bytes(&write(&from_protobuf, Format::Protobuf), &expected.protobuf, name);
        assert_same_bytes(&write(&from_json, Format::Json), &expected.json, name);
    }
    assert_eq!(with_removed_fields, 4);
}
