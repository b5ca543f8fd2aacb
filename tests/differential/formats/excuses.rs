//! The comparison itself: a deliberate difference in YAML or CBOR must not hide another one.

use kubewire::{Decoder, Error, Format, Object, Serde};
use serde_json::{Value, json};

use super::cbor::{CUSTOM, Reader, TYPED};
use super::cbor_items::Item;
use super::{allowed, encode, yaml};
use crate::allowed::Allowed;
use crate::compare::{Agreement, Verdict};
use crate::oracle::Oracle;

fn allowed_as(name: &'static str) -> Verdict {
    Ok(Agreement::Allowed(Allowed::InFormat(name)))
}

/// An object with `item` in place of the key or value `"@"`.
fn cbor_with(api_version: &str, kind: &str, mut fields: Value, item: &[u8]) -> Vec<u8> {
    fields["apiVersion"] = api_version.into();
    let kind_key = if fields.get("@").is_some() { "@" } else { "kind" };
    fields[kind_key] = kind.into();
    fields["metadata"]["name"] = "right".into();
    let cbor = encode(Format::Cbor, &Serde(fields));
    let root = Item::at(&cbor, 0).unwrap();
    let places = root.places();
    places.iter().find(|place| place.item.bytes() == b"\x41@").unwrap().item.replaced(item)
}

#[rustfmt::skip]
fn cbor_differences() -> Vec<(&'static str, Reader, Vec<u8>)> {
    let core = |kind, fields, item: &[u8]| cbor_with("v1", kind, fields, item);
    let pod = |spec, item: &[u8]| core("Pod", json!({"spec": spec}), item);
    let secret = |item: &[u8]| core("Secret", json!({"data": {"a": "@"}}), item);
    let cat = |spec, item: &[u8]| cbor_with("a/v1", "Cat", json!({"spec": spec}), item);
    let crd = |schema, item: &[u8]| {
        let fields = json!({"spec": {"versions": [{"schema": {"openAPIV3Schema": schema}}]}});
        cbor_with("apiextensions.k8s.io/v1", "CustomResourceDefinition", fields, item)
    };
    let managed = json!({"metadata": {"managedFields": [{"fieldsV1": "@"}]}});
    let port = json!({"spec": {"ports": [{"targetPort": "@"}]}});
    let skipped = "a bad value that Go skips";
    let union_tag = "a tag on a schema's union";
    let respelling = "a tag that respells bytes";
    vec![
        ("a whole float for an integer", TYPED, pod(json!({"priority": "@"}), b"\xf9\x3c\x00")),
        ("a text string for bytes", TYPED, secret(b"\x64YQ==")),
        ("a number for a Quantity", TYPED, pod(json!({"overhead": {"cpu": "@"}}), b"\xf9\x3e\x00")),
        ("a tag on a field name", TYPED, pod(json!({"@": "a"}), b"\xd8\x64\x48hostname")),
        ("a key that is no string", TYPED, pod(json!({"@": "a"}), b"\x01")),
        ("a key that is no string", CUSTOM, cat(json!({"@": "a"}), b"\xf6")),
        (skipped, TYPED, pod(json!({"new": "@"}), b"\xf7")),
        (skipped, TYPED, pod(json!({"new": "@"}), b"\xa2\x41a\x40\x61a\x40")),
        (skipped, TYPED, crd(json!({"items": "@"}), b"\xe0")),
        ("undefined for a pointer", TYPED, pod(json!({"priority": "@"}), b"\xf7")),
        ("an unknown field in a schema's union", TYPED, crd(json!({"items": {"new": "@"}}), b"\x01")),
        (union_tag, TYPED, crd(json!({"additionalProperties": "@"}), b"\xd8\x64\xf5")),
        (union_tag, TYPED, crd(json!({"items": "@"}), b"\xd8\x64\xa1\x44type\x41a")),
        (union_tag, TYPED, crd(json!({"dependencies": {"a": "@"}}), b"\xd8\x64\x81\x41b")),
        (respelling, TYPED, secret(b"\xd7\x44YQ==")),
        (respelling, TYPED, pod(json!({"nodeSelector": "@"}), b"\xd6\xa1\x41a\x41b")),
        (respelling, CUSTOM, cat(json!("@"), b"\xd5\x41\xfb")),
        ("null in a map", TYPED, pod(json!({"nodeSelector": {"a": "b", "c": "@"}}), b"\xf6")),
        ("null for an IntOrString", TYPED, core("Service", port, b"\xf6")),
        ("a time tag", TYPED, crd(json!({"default": "@"}), b"\xc1\x01")),
        ("a time tag", CUSTOM, cat(json!("@"), b"\xc1\x01")),
        ("a tag on null", TYPED, pod(json!({"priority": "@"}), b"\xd8\x64\xf6")),
        ("kind or apiVersion in another case", TYPED, core("Pod", json!({"@": ""}), b"\x44Kind")),
        ("a FieldsV1 that is no object", TYPED, core("Pod", managed, b"\x82\x01\x02")),
    ]
}

fn with_wrong_name(input: &[u8]) -> Vec<u8> {
    let at = memchr::memmem::find(input, b"right");
    at.map_or(input.to_vec(), |at| [&input[..at], b"wrong", &input[at + 5..]].concat())
}

fn misread(decoder: &mut Decoder, format: Format, input: &[u8]) -> Result<Object, Error> {
    decoder.decode_as(format, &with_wrong_name(input))
}

/// A fault that no repaired input would show.
fn misread_unrepaired(
    decoder: &mut Decoder,
    format: Format,
    input: &[u8],
) -> Result<Object, Error> {
    let is_unrepaired = cbor_differences().iter().any(|(_, _, original)| original == input);
    if is_unrepaired { misread(decoder, format, input) } else { decoder.decode_as(format, input) }
}

#[test]
#[ignore = "needs the oracle"]
fn oracle_finds_a_fault_beside_each_difference_in_cbor() {
    let mut oracle = Oracle::start();
    for (name, reader, input) in cbor_differences() {
        assert_eq!(reader.compare(&mut oracle, &input), allowed_as(name));
        let mut compare = |decode| Reader { decode, ..reader }.compare(&mut oracle, &input);

        let difference = compare(misread).expect_err(name);
        assert!(difference.contains("wrong"), "{name}: {difference}");
        if kubewire::cbor::from_slice::<Object>(&input).is_ok() {
            compare(misread_unrepaired).expect_err(name);
        }
    }
}

#[test]
#[ignore = "needs the oracle"]
fn oracle_finds_a_fault_beside_each_difference_in_reading_yaml() {
    let mut oracle = Oracle::start();
    let far = "# far\n".repeat(400);
    // Go fills its buffer 512 bytes at a time.
    let marked = format!("b: {}{}\nc: d\n", "x".repeat(480), "\u{feff}".repeat(12));
    for (name, rest) in [
        ("objects without a separator", "kind: A\nkind: B\n"),
        ("objects without a separator", "...\nb: c\n"),
        ("a bad character after the end", &format!("...\n{far}\x01\n")),
        ("more after an empty root", "---\n[]: b\n"),
        ("a tag with a flow indicator", "b: !c,d e\n"),
        ("U+FEFF inside a document", &marked),
    ] {
        let input = format!("a: right\n{rest}").into_bytes();
        assert_eq!(yaml::compare_read(&mut oracle, &input, yaml::read), allowed_as(name));
        let misread = |input: &[u8]| yaml::read(&with_wrong_name(input));
        let difference = yaml::compare_read(&mut oracle, &input, misread).expect_err(name);
        assert!(difference.contains("wrong"), "{name}: {difference}");
    }
}

#[test]
#[ignore = "needs the oracle"]
fn oracle_finds_a_fault_beside_text_that_go_spoils() {
    let mut oracle = Oracle::start();
    let (json, ours) = (br#"{"\u003c\u003c":1,"a":"right"}"#, b"\"<<\": 1\na: right\n");
    assert_eq!(yaml::compare_written(&mut oracle, json, ours), allowed_as("text that Go spoils"));
    assert!(yaml::compare_written(&mut oracle, json, &with_wrong_name(ours)).is_err());
}

#[test]
fn only_odd_keys_may_move_in_yaml() {
    let is_allowed = |ours: &str| {
        let theirs = "a1:\n  x: a\na2:\n  x: b\nb: c\nd: e\n";
        allowed::yaml_order(ours.as_bytes(), theirs.as_bytes()).is_some()
    };
    assert!(is_allowed("a2:\n  x: b\na1:\n  x: a\nb: c\nd: e\n"));
    assert!(!is_allowed("a2:\n  x: b\na1:\n  x: a\nd: e\nb: c\n"));
    assert!(!is_allowed("a2:\n  x: a\na1:\n  x: b\nb: c\nd: e\n"));
}
