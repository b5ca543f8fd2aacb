//! The Kubernetes project's compatibility fixtures, read in place from Go's module cache.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::process::Command;

use kubewire::api::meta::v1::WatchEvent;
use kubewire::{Decoder, Encoder, Format, Object, Release};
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
    let fixtures = Vec::from_iter(names.map(|name| Fixture::load(folder, name)));
    assert!(!fixtures.is_empty(), "{}", folder.display());
    fixtures
}

/// The fixtures of each release, the oldest first.
fn history() -> impl Iterator<Item = (Release, Vec<Fixture>)> {
    (Release::OLDEST.minor()..=Release::NEWEST.minor()).map(|minor| {
        let mut fixtures =
            fixtures(&module(&format!("k8s.io/api@v0.{minor}.0")).join("testdata/HEAD"));
        // Its protobuf is an envelope that older releases name, and that no server sends.
        fixtures.retain(|fixture| !fixture.name.ends_with(".WatchEvent"));
        assert!(fixtures.len() > 100, "1.{minor} has {} fixtures", fixtures.len());
        (format!("1.{minor}").parse().unwrap(), fixtures)
    })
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
    assert!(fixtures.len() > 150, "{} fixtures", fixtures.len());
    for fixture in &fixtures {
        let name = &fixture.name;
        assert_same_bytes(&write(&fixture.read_protobuf(), Format::Json), &fixture.json, name);
        assert_same_bytes(&write(&fixture.read_json(), Format::Protobuf), &fixture.protobuf, name);
    }
}

/// The first place where `ours` lacks a value of `theirs`, or adds one that is not a zero.
fn difference(ours: &Value, theirs: &Value) -> Option<String> {
    match (ours, theirs) {
        (Value::Object(members), Value::Object(_) | Value::Null) => {
            let keys =
                members.keys().chain(theirs.as_object().into_iter().flat_map(|it| it.keys()));
            let mut keys = BTreeSet::from_iter(keys).into_iter();
            keys.find_map(|key| Some(format!(".{key}{}", difference(&ours[key], &theirs[key])?)))
        }
        (Value::Array(items), Value::Array(others)) if items.len() == others.len() => {
            let mut pairs = items.iter().zip(others);
            pairs.find_map(|(ours, theirs)| Some(format!("[]{}", difference(ours, theirs)?)))
        }
        (_, Value::Null) if *ours == "" || *ours == 0 || *ours == false => None,
        _ => (ours != theirs).then(|| format!(": {ours}, not {theirs}")),
    }
}

#[test]
#[ignore = "needs Go"]
fn fixtures_of_every_release_cross_formats_whole() {
    let (mut count, mut faults) = (0, Vec::new());
    let json_of = |object: &Object| serde_json::from_slice(&write(object, Format::Json)).unwrap();
    for (release, fixtures) in history() {
        for fixture in &fixtures {
            let name = format!("{release} {}", fixture.name);
            let (from_protobuf, from_json) = (fixture.read_protobuf(), fixture.read_json());
            assert!(from_protobuf.is_known(), "{name} is unknown: is the feature `removed` on?");
            assert_eq!(from_protobuf.unknown_field_paths(), [""; 0], "{name}");
            assert_eq!(from_protobuf, from_json, "{name}");
            let strict = Decoder::new().strict(true).decode::<Object>(&fixture.json);
            strict.unwrap_or_else(|error| panic!("{name}: {error}"));

            let through = |format| json_of(&fixture.read(&write(&from_json, format)));
            let mut ways: Vec<(&str, Value)> = vec![
                ("protobuf to JSON", json_of(&from_protobuf)),
                ("through protobuf", through(Format::Protobuf)),
                #[cfg(feature = "yaml")]
                ("through YAML", through(Format::Yaml)),
                #[cfg(feature = "cbor")]
                ("through CBOR", through(Format::Cbor)),
            ];
            // To serde, a Status is an error that holds it.
            if from_protobuf.kind() != "Status" {
                let value = kubewire::protobuf::deserialize(&fixture.protobuf).unwrap();
                ways.push(("protobuf to serde", value));
            }
            let expected = serde_json::from_slice(&fixture.json).unwrap();
            for (way, ours) in ways {
                faults
                    .extend(difference(&ours, &expected).map(|at| format!("{name}, {way}: {at}")));
            }
            count += 1;
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    println!("{count} fixtures cross whole");
}

/// The paths in `ours` at which `theirs` has nothing. Each list of a fixture has one item.
fn lacking(ours: &Value, theirs: &Value, path: &str, found: &mut BTreeSet<String>) {
    match ours {
        Value::Null => {}
        _ if theirs.is_null() => drop(found.insert(path.to_owned())),
        Value::Object(members) => members.iter().for_each(|(key, value)| {
            lacking(value, &theirs[key], format!("{path}.{key}").trim_start_matches('.'), found);
        }),
        Value::Array(items) => items.iter().for_each(|item| {
            lacking(item, &theirs[0], &format!("{path}[0]"), found);
        }),
        _ => {}
    }
}

/// A fixture sets every field, so two releases' fixtures of a kind show which fields differ.
#[test]
#[ignore = "needs Go"]
fn fixtures_of_two_releases_differ_by_the_fields_that_are_missing() {
    let mut kinds = BTreeMap::<String, Vec<(Release, Object, Value)>>::new();
    for (release, fixtures) in history() {
        for fixture in fixtures {
            let json = serde_json::from_slice(&fixture.json).unwrap();
            let entry = (release, fixture.read_protobuf(), json);
            kinds.entry(fixture.name).or_default().push(entry);
        }
    }
    let (mut fields, mut faults) = (0, Vec::new());
    for (name, versions) in &kinds {
        for (written_in, object, json) in versions {
            for (release, _, other) in versions {
                let missing = object.missing_in(*release).unwrap();
                if missing.iter().any(|missing| missing.is_kind()) {
                    continue;
                }
                let as_member = |path: String| path.replace("[\"", ".").replace("\"]", "");
                let found = BTreeSet::from_iter(missing.iter().map(|it| as_member(it.path())));
                let mut expected = BTreeSet::new();
                lacking(json, other, "", &mut expected);
                fields += found.len();
                let wrong = found.symmetric_difference(&expected);
                faults.extend(
                    wrong.map(|path| format!("{name} of {written_in} in {release}: {path}")),
                );
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    assert!(fields > 1000, "{fields} fields");
}
