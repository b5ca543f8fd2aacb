use fastrand::Rng;
use kubewire::{Encoder, Format, Object};
use serde_json::json;

use super::{allowed, as_json, encode, for_every_kind, small_object, splice_in};
use crate::allowed::Allowed;
use crate::compare::{Agreement, Case, Verdict, same_bytes};
use crate::mutate;
use crate::oracle::{self, Oracle, format_name, format_names, to_base64};
use crate::run::{Run, Shares, inputs};

const OUTPUTS: &[Format] = &[Format::Protobuf, Format::Json, Format::Cbor];

#[rustfmt::skip]
const ITEMS: &[&[u8]] = &[
    b"\xf6", b"\xf6", b"\xf7", b"\xf4", b"\xe0", b"\xf8\x14", b"\x00", b"\x18\x01", b"\x38\xff",
    b"\x1a\x80\0\0\0", b"\x1b\x80\0\0\0\0\0\0\0", b"\x3b\x7f\xff\xff\xff\xff\xff\xff\xff",
    b"\xf9\x3c\x00", b"\xf9\x3e\x00", b"\xf9\x7c\x00", b"\xfa\x3d\xcc\xcc\xcd", b"\x40", b"\x60", b"\x411",
    b"\x41\xff", b"\x61\xff", b"\x44YQ==", b"\x64YQ==", b"\x5f\x41a\x41b\xff", b"\x7f\x61a\xff",
    b"\xd5\x41\xfb", b"\xd6\x41\xfb", b"\xd7\x41\xfb", b"\xc2\x41\x01", b"\xc1\x01", b"\xd8\x64\x01",
    b"\xc0\x742024-05-01T12:00:00Z", b"\xd9\xd9\xf7\xa0", b"\x80", b"\x9f\xff", b"\x81\xf6", b"\x82\x01\x02",
    b"\xa0", b"\xbf\x41a\x40\xff", b"\xa2\x41a\x40\x61a\x40", b"\xa1\x01\x02", b"\xff",
];

#[test]
#[ignore = "needs the oracle"]
fn oracle_agrees_on_cbor_of_every_kind() {
    let shares = Shares { least_equal: 87, most_allowed: 13 };
    for_every_kind(Format::Cbor, shares, |run, object, theirs| {
        let protobuf = encode(Format::Protobuf, object);
        let case = Case { outputs: &[Format::Cbor], ..Case::new(Format::Protobuf, &protobuf) };
        let verdict = case.compare(&mut run.oracle).or_else(|difference| {
            allowed::odd_fields_v1(&encode(Format::Json, object)).ok_or(difference)
        });
        run.record(&protobuf, verdict);
        for input in [Some(&encode(Format::Cbor, object)[..]), theirs].into_iter().flatten() {
            let verdict = compare_typed(&mut run.oracle, input);
            run.record(input, verdict);
        }
    });
}

#[test]
#[ignore = "needs the oracle"]
fn oracle_agrees_on_mutated_cbor() {
    let mut run = Run::start();
    for _ in 0..inputs() {
        let mut input = encode(Format::Cbor, &small_object(&mut run.rng));
        mutate_cbor(&mut input, &mut run.rng);
        let verdict = compare_typed(&mut run.oracle, &input);
        run.record(&input, verdict);
    }
    run.finish(Shares { least_equal: 23, most_allowed: 18 });
}

#[test]
#[ignore = "needs the oracle"]
fn oracle_refuses_an_unknown_field_only_in_a_union_of_a_schema() {
    let mut oracle = Oracle::start();
    for (schema, is_in_union) in [
        (json!({"not": {"new": 1}}), false),
        (json!({"items": [{"not": {"new": 1}}]}), true),
        (json!({"additionalItems": {"new": 1}}), true),
        (json!({"additionalProperties": {"new": 1}}), true),
        (json!({"dependencies": {"a": {"new": 1}}}), true),
    ] {
        let crd = json!({
            "kind": "CustomResourceDefinition",
            "apiVersion": "apiextensions.k8s.io/v1",
            "spec": {"versions": [{"schema": {"openAPIV3Schema": schema}}]},
        });
        let input = encode(Format::Cbor, &kubewire::Serde(crd));
        let agreement = compare_typed(&mut oracle, &input).unwrap();
        assert_eq!(matches!(agreement, Agreement::Allowed(_)), is_in_union, "{schema}");
    }
}

#[test]
#[ignore = "needs the oracle"]
fn oracle_reads_a_null_port_as_a_string() {
    let service =
        json!({"kind": "Service", "apiVersion": "v1", "spec": {"ports": [{"targetPort": null}]}});
    let input = encode(Format::Cbor, &kubewire::Serde(service));
    let expected = Agreement::Allowed(Allowed::InFormat("null for an IntOrString"));
    assert_eq!(compare_typed(&mut Oracle::start(), &input), Ok(expected));
}

/// Any object, damaged or not, is as good as any other for the `spec` of a custom resource.
#[test]
#[ignore = "needs the oracle"]
fn oracle_agrees_on_custom_resources_in_cbor() {
    let mut run = Run::start();
    for _ in 0..inputs() / 2 {
        let spec = small_object(&mut run.rng);
        let (mut json, mut cbor) = (encode(Format::Json, &spec), encode(Format::Cbor, &spec));
        mutate::json(&mut json, &mut run.rng);
        mutate_cbor(&mut cbor, &mut run.rng);
        let json = [br#"{"kind":"Cat","apiVersion":"a/v1","spec":"#, &json[..], b"}"].concat();
        let cbor = [b"\xa3\x44kind\x43Cat\x4aapiVersion\x44a/v1\x44spec", &cbor[..]].concat();
        for (from, to, input) in
            [(Format::Json, Format::Cbor, json), (Format::Cbor, Format::Json, cbor)]
        {
            let verdict = compare_custom(&mut run.oracle, from, to, &input);
            run.record(&input, verdict);
        }
    }
    run.finish(Shares { least_equal: 65, most_allowed: 2 });
}

/// Mostly puts another item in place of a scalar, so that the whole stays well formed.
fn mutate_cbor(input: &mut Vec<u8>, rng: &mut Rng) {
    let scalars = scalars(input);
    match (rng.u8(..8), rng.choice(&scalars)) {
        (0, _) | (_, None) => mutate::bytes(input, rng),
        (1, _) => {
            let starts: Vec<usize> = scalars.iter().map(|scalar| scalar.start).collect();
            splice_in(input, &[b"\xd6", b"\xd8\x64", b"\xd9\xd9\xf7"], &starts, rng);
        }
        (2, Some(text)) if input[text.start] >> 5 == 2 => input[text.start] |= 0x20,
        (_, Some(scalar)) => {
            input.splice(scalar.clone(), rng.choice(ITEMS).unwrap().iter().copied());
        }
    }
}

/// The places of the keys and scalars in CBOR that we wrote.
fn scalars(input: &[u8]) -> Vec<std::ops::Range<usize>> {
    let (mut scalars, mut at) = (Vec::new(), 0);
    while let Some(&first) = input.get(at) {
        let size = if first & 0x1f < 24 { 0 } else { 1 << ((first & 0x1f) - 24) };
        let small = if size == 0 { usize::from(first & 0x1f) } else { 0 };
        let number =
            input[at + 1..][..size].iter().fold(small, |n, &byte| n << 8 | usize::from(byte));
        let end = at + 1 + size + if first >> 5 == 2 { number } else { 0 };
        if !matches!(first >> 5, 4..=6) {
            scalars.push(at..end);
        }
        at = end;
    }
    scalars
}

fn compare_typed(oracle: &mut Oracle, input: &[u8]) -> Verdict {
    let case = Case { outputs: OUTPUTS, ..Case::new(Format::Cbor, input) };
    case.compare(oracle).or_else(|difference| {
        let Ok(json) = kubewire::cbor::from_slice(input).map(as_json) else {
            let untyped = compare_custom(oracle, Format::Cbor, Format::Json, input);
            return allowed::cbor_unconverted(&difference, untyped == Ok(Agreement::BothRefuse))
                .ok_or(difference);
        };
        // Whatever is allowed, we must still do what Go does with the JSON.
        Case { strict: false, ..Case::new(Format::Json, &json) }.compare(oracle)?;
        allowed::cbor_as_json(input, &json, &difference).ok_or(difference)
    })
}

fn compare_custom(oracle: &mut Oracle, from: Format, to: Format, input: &[u8]) -> Verdict {
    let ours = kubewire::Decoder::new().decode_as::<Object>(from, input);
    let ours = ours.and_then(|object| Encoder::new(to).to_vec(&object));
    let reply = oracle.ask(&json!({
        "op": "unstructured",
        "input": to_base64(input),
        "format": format_name(from),
        "outputs": format_names(&[to]),
    }));
    let difference = match (ours, reply.and_then(|reply| oracle::output(&reply, to))) {
        (Err(_), Err(_)) => return Ok(Agreement::BothRefuse),
        (Ok(_), Err(reason)) => format!("only Go refuses: {reason}"),
        (Err(error), Ok(_)) => format!("only we refuse: {error}"),
        (Ok(ours), Ok(theirs)) => match same_bytes(to, &ours, &theirs) {
            Ok(()) => return Ok(Agreement::Equal),
            Err(difference) => difference,
        },
    };
    allowed::cbor_untyped(input, &difference).ok_or(difference)
}
