//! The first inputs of each target: `testdata/`, and one generated object of each kind.

use std::path::Path;
use std::{env, fs};

use kubewire::api::core::v1::Pod;
use kubewire::api::meta::v1::Table;
use kubewire::arbitrary::{Unstructured, valid};
use kubewire::{Encoder, Format, Kind, Object};
use serde_json::Value;

use crate::support::from_hex;

#[rustfmt::skip]
const TEXTS: &[&str] = &[
    "100m 1.5Gi", "-12e6 8Ei", "1e2000000000 1n", "123456789012345678901234567890.5k +.5", "1h2m3.5s",
    "2024-05-01T12:00:00.75+02:00", "2024-02-29T23:59:59.000001Z", "fifteen letters|sixteen letters.|größe",
    "application/vnd.kubernetes.protobuf;as=PartialObjectMetadata;g=meta.k8s.io;v=v1,*/*;q=0.5",
    "application/json;stream=watch;pretty=1",
];

const CBOR_EVENT: &[u8] =
    b"\xd9\xd9\xf7\xa2\x44type\x48MODIFIED\x46object\xa2\x44kind\x43Pod\x4aapiVersion\x42v1";

/// What people write and the encoder does not.
const YAML: &str = "# note\nkind: !!str ConfigMap\napiVersion: 'v1'\nmetadata: {labels: &a {b: \"\\t\"}}\n\
    data:\n  <<: *a\n  ? c\n  : >-\n    d\n  0x1f: !!binary YQ==\nx: [1e3, 0o7, ~, yes]\n---\n- 2024-05-01\n";

const TABLE: &str = r#"{"kind":"Table","apiVersion":"meta.k8s.io/v1","metadata":{"continue":"a"},
    "columnDefinitions":[{"name":"Name","type":"string","format":"name","description":"","priority":1}],
    "rows":[{"cells":["web",1.5,null],"conditions":[{"type":"Completed","status":"True","reason":"a"}],
    "object":{"kind":"PartialObjectMetadata","apiVersion":"meta.k8s.io/v1"}}]}"#;

/// Writes them to the folder in `KUBEWIRE_WRITE_SEEDS`, if that is set.
pub fn write(target: &str) {
    let Some(folder) = env::var_os("KUBEWIRE_WRITE_SEEDS") else { return };
    let seeds = match target {
        "protobuf" | "serde" | "inspect" => payloads(Format::Protobuf),
        "json" | "defaults" => payloads(Format::Json),
        "validate" => (0..100)
            .map(|seed| serde_json::to_vec(&valid::<Object>().seeded(seed)).unwrap())
            .collect(),
        "given" => (0..64).map(|seed| kubewire::json::to_vec(&pod(seed))).collect(),
        "yaml" => [payloads(Format::Yaml), vec![YAML.into()]].concat(),
        "cbor" => payloads(Format::Cbor),
        "differential" => [Format::Protobuf, Format::Json].map(payloads).concat(),
        "list" => {
            [Format::Protobuf, Format::Json, Format::Yaml, Format::Cbor].map(payloads).concat()
        }
        "packed" => [Format::Protobuf, Format::Json, Format::Cbor].map(payloads).concat(),
        "documents" => [Format::Json, Format::Cbor].map(payloads).concat(),
        "view" => crate::views::seeds(),
        "watch" => watches(),
        "patch" => (0..64).map(pair_of_pods).collect(),
        "table" => tables(),
        #[cfg(feature = "protojson")]
        "protojson" => {
            (0..64).map(|seed| kubewire::protojson::to_vec(&pod(seed)).unwrap()).collect()
        }
        "roundtrip" => (0..64).map(|seed| noise(seed, 1024)).collect(),
        "list_encoder" | "watch_encoder" => (0..32).map(|seed| noise(seed, 400)).collect(),
        "map" | "snapshot" => (0..64).map(|seed| noise(seed, 24)).collect(),
        _ => TEXTS.iter().map(|&text| text.into()).collect(),
    };
    assert!(!seeds.is_empty(), "{target} has no seeds");
    for (index, seed) in seeds.iter().enumerate() {
        fs::write(Path::new(&folder).join(format!("seed-{index}")), seed).unwrap();
    }
}

fn payloads(format: Format) -> Vec<Vec<u8>> {
    let name = format.to_string().to_lowercase();
    let extension = if format == Format::Protobuf { "pb" } else { &name };
    let mut seeds = captures(|file| file.ends_with(extension));
    for (kind, seed) in Kind::all().iter().zip(0..) {
        let object = kind.arbitrary_object(&mut Unstructured::new(&noise(seed, 300))).unwrap();
        seeds.extend(Encoder::new(format).to_vec(&object));
    }
    for line in include_str!("../../testdata/edge-cases.jsonl").lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        let input = case[format!("{name}_in")].as_str();
        seeds.extend(input.map(if format == Format::Protobuf {
            from_hex
        } else {
            |text: &str| text.into()
        }));
    }
    seeds
}

/// The captures hold no bookmark, so each also comes with its changes as bookmarks.
fn watches() -> Vec<Vec<u8>> {
    let bodies = [captures(|name| name.starts_with("watch-")), vec![CBOR_EVENT.into()]].concat();
    let as_bookmarks = |body: &Vec<u8>| {
        let mut changed = body.clone();
        for at in memchr::memmem::find_iter(body, b"MODIFIED") {
            changed[at..][..8].copy_from_slice(b"BOOKMARK");
        }
        changed
    };
    bodies.iter().map(as_bookmarks).chain(bodies.clone()).collect()
}

fn tables() -> Vec<Vec<u8>> {
    let table: Table = kubewire::from_slice(TABLE.as_bytes()).unwrap();
    let write = |format| Encoder::new(format).to_vec(&table).unwrap();
    [Format::Json, Format::Yaml, Format::Cbor].map(write).into()
}

fn pod(seed: u64) -> Pod {
    Unstructured::new(&noise(seed, 200)).arbitrary().unwrap()
}

/// Every other pair is equal, so that mutations make small differences.
fn pair_of_pods(seed: u64) -> Vec<u8> {
    let [first, second] = [seed, seed & !1].map(|seed| kubewire::json::to_vec(&pod(seed)));
    [first, second, b"/spec/hostNetwork\n/metadata/labels".into()].concat()
}

fn captures(is_wanted: impl Fn(&str) -> bool) -> Vec<Vec<u8>> {
    let folder = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../testdata/captures"));
    let mut paths: Vec<_> = folder.unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| is_wanted(&path.file_name().unwrap().to_string_lossy()));
    paths.sort();
    paths.iter().map(|path| fs::read(path).unwrap()).collect()
}

fn noise(seed: u64, len: usize) -> Vec<u8> {
    let mut rng = fastrand::Rng::with_seed(seed);
    (0..len).map(|_| rng.u8(..)).collect()
}
