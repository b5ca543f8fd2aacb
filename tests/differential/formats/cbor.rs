use fastrand::Rng;
use kubewire::{Decoder, Encoder, Error, Format, Object};
use serde_json::{Value, json};

use super::allowed::{self, Repair};
use super::cbor_items::Item;
use super::{as_json, encode, for_every_kind, small_object, splice_in};
use crate::allowed::{Allowed, with_small_exponents};
use crate::compare::{Agreement, Case, Target, Verdict, same_bytes};
use crate::mutate;
use crate::oracle::{self, Oracle, Output, format_name, format_names, to_base64};
use crate::run::{Run, Shares, inputs};

const OUTPUTS: &[Format] = &[Format::Protobuf, Format::Json, Format::Cbor];

/// 21, 22 and 23.
const RESPELLING_TAGS: [&[u8]; 3] = [b"\xd5", b"\xd6", b"\xd7"];
const IDLE_TAG: &[u8] = b"\xd8\x64";

#[rustfmt::skip]
const ITEMS: &[&[u8]] = &[
    b"\xf6", b"\xf6", b"\xf7", b"\xf4", b"\xe0", b"\xf8\x14", b"\x00", b"\x18\x01", b"\x38\xff",
    b"\x1a\x80\0\0\0", b"\x1b\x80\0\0\0\0\0\0\0", b"\x3b\x7f\xff\xff\xff\xff\xff\xff\xff",
    b"\xf9\x3c\x00", b"\xf9\x3e\x00", b"\xf9\x7c\x00", b"\xfa\x3d\xcc\xcc\xcd", b"\x40", b"\x60", b"\x411",
    b"\x41\xff", b"\x61\xff", b"\x44YQ==", b"\x64YQ==", b"\x5f\x41a\x41b\xff", b"\x7f\x61a\xff",
    b"\xd6\x41\xfb", b"\xc2\x41\x01", b"\xc1\x01", b"\xd8\x64\x01",
    b"\xc0\x742024-05-01T12:00:00Z", b"\xd9\xd9\xf7\xa0", b"\x80", b"\x9f\xff", b"\x81\xf6", b"\x82\x01\x02",
    b"\xa0", b"\xbf\x41a\x40\xff", b"\xa2\x41a\x40\x61a\x40", b"\xa1\x01\x02", b"\xff", b"\x44\x0b2k\n",
];

#[test]
#[ignore = "needs the oracle"]
fn oracle_agrees_on_cbor_of_every_kind() {
    let shares = Shares { least_equal: 87, most_allowed: 13 };
    for_every_kind(Format::Cbor, shares, |run, object, theirs| {
        let protobuf = encode(Format::Protobuf, object);
        let verdict = compare_written(&mut run.oracle, &protobuf);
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
        let agreement = compare_typed(&mut oracle, &crd_with(&schema)).unwrap();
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

/// What a tag does depends on the types below it, and larger objects have more of those.
#[test]
#[ignore = "needs the oracle"]
fn oracle_agrees_on_tags_in_cbor_of_every_kind() {
    let shares = Shares { least_equal: 75, most_allowed: 1 };
    for_every_kind(Format::Cbor, shares, |run, object, _| {
        let mut input = allowed::with_fields_v1_in_objects(&encode(Format::Cbor, object)).input;
        add_tag(&mut input, IDLE_TAG, &mut run.rng);
        let verdict = compare_typed(&mut run.oracle, &input);
        run.record(&input, verdict);
    });
}

/// The refusal is the whole difference: without the tag, both sides agree again.
#[test]
#[ignore = "needs the oracle"]
fn oracle_differs_only_in_taking_a_tag_that_respells_bytes() {
    let (mut oracle, mut rng, mut excused) = (Oracle::start(), Rng::with_seed(0), 0);
    for _ in 0..inputs() / 10 {
        let plain = encode(Format::Cbor, &small_object(&mut rng));
        let mut input = plain.clone();
        add_tag(&mut input, rng.choice(RESPELLING_TAGS).unwrap(), &mut rng);
        if input == plain {
            continue;
        }
        let error = kubewire::cbor::from_slice::<Object>(&input).unwrap_err();
        assert!(error.to_string().contains("tag 2"), "{error}");
        let verdict = compare_typed(&mut oracle, &input);
        assert!(verdict.is_ok(), "{verdict:?} on {}", input.escape_ascii());
        excused += u64::from(verdict != Ok(Agreement::BothRefuse));
    }
    assert!(excused > 0);
}

/// Few generated objects have unions.
#[test]
#[ignore = "needs the oracle"]
fn oracle_agrees_on_a_tag_anywhere_in_a_schema() {
    let mut oracle = Oracle::start();
    let inner = json!({"type": "a", "default": {"b": "c"}, "enum": ["d"], "required": ["e"]});
    let schema = json!({
        "items": [inner],
        "additionalItems": true,
        "additionalProperties": inner,
        "dependencies": {"f": ["g"], "h": inner},
        "properties": {"items": {"items": inner}},
    });
    let input = crd_with(&schema);
    let root = Item::at(&input, 0).unwrap();
    for place in root.places().iter().filter(|place| !place.is_key()) {
        for tag in RESPELLING_TAGS.into_iter().chain([IDLE_TAG]) {
            let tagged = place.item.replaced(&[tag, place.item.untagged].concat());
            let verdict = compare_typed(&mut oracle, &tagged);
            assert!(verdict.is_ok(), "{tag:x?} on {:?}: {verdict:?}", place.path);
        }
    }
}

fn crd_with(schema: &Value) -> Vec<u8> {
    let crd = json!({
        "kind": "CustomResourceDefinition",
        "apiVersion": "apiextensions.k8s.io/v1",
        "spec": {"versions": [{"schema": {"openAPIV3Schema": schema}}]},
    });
    encode(Format::Cbor, &kubewire::Serde(crd))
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
        let verdict = CUSTOM.compare_custom(&mut run.oracle, Format::Json, Format::Cbor, &json);
        run.record(&json, verdict);
        let cbor = custom_resource(&cbor);
        let verdict = CUSTOM.compare(&mut run.oracle, &cbor);
        run.record(&cbor, verdict);
    }
    run.finish(Shares { least_equal: 65, most_allowed: 2 });
}

/// Mostly puts another item in place of a scalar, so that the whole stays well formed.
fn mutate_cbor(input: &mut Vec<u8>, rng: &mut Rng) {
    let scalars = scalars(input);
    match (rng.u8(..9), rng.choice(&scalars)) {
        (0, _) | (_, None) => mutate::bytes(input, rng),
        (1, _) => {
            let starts: Vec<usize> = scalars.iter().map(|scalar| scalar.start).collect();
            splice_in(input, &[b"\xd6", b"\xd8\x64", b"\xd9\xd9\xf7"], &starts, rng);
        }
        (8, _) => add_tag(input, IDLE_TAG, rng),
        (2, Some(text)) if input[text.start] >> 5 == 2 => input[text.start] |= 0x20,
        (_, Some(scalar)) => {
            input.splice(scalar.clone(), rng.choice(ITEMS).unwrap().iter().copied());
        }
    }
}

/// Tags a map or an array, or gives bytes another tag than their 22.
fn add_tag(input: &mut Vec<u8>, tag: &[u8], rng: &mut Rng) {
    let root = Item::at(input, 0).unwrap();
    let places = root.places();
    let items = places.iter().map(|place| place.item).chain([&root]);
    let fit = items.filter(|item| item.tags == [22] || matches!(item.untagged[0] >> 5, 4 | 5));
    let item = rng.choice(Vec::from_iter(fit)).unwrap();
    *input = item.replaced(&[tag, item.untagged].concat());
}

/// The places of the keys and scalars in CBOR that we wrote.
fn scalars(input: &[u8]) -> Vec<std::ops::Range<usize>> {
    let root = Item::at(input, 0).unwrap();
    let items = root.places().into_iter().map(|place| place.item);
    let scalars = items.filter(|item| !matches!(item.untagged[0] >> 5, 4 | 5));
    scalars.map(|item| item.range.end - item.untagged.len()..item.range.end).collect()
}

pub fn custom_resource(spec: &[u8]) -> Vec<u8> {
    [b"\xa3\x44kind\x43Cat\x4aapiVersion\x44a/v1\x44spec", spec].concat()
}

/// The JSON that Go makes of an item without a schema.
pub fn ask_go_untyped(oracle: &mut Oracle, item: &[u8]) -> Option<String> {
    let json = ask_go_custom(oracle, Format::Cbor, Format::Json, &custom_resource(item)).ok()?;
    let (_, spec) = std::str::from_utf8(&json).unwrap().split_once(r#""spec":"#).unwrap();
    Some(spec.trim_end().strip_suffix('}').unwrap().to_owned())
}

pub fn ask_go_typed(oracle: &mut Oracle, input: &[u8]) -> Result<Value, String> {
    let (input, outputs) = (to_base64(input), format_names(OUTPUTS));
    oracle.ask(&json!({"op": "convert", "input": input, "format": "cbor", "outputs": outputs}))
}

fn ask_go_custom(oracle: &mut Oracle, from: Format, to: Format, input: &[u8]) -> Output {
    let reply = oracle.ask(&json!({
        "op": "unstructured",
        "input": to_base64(input),
        "format": format_name(from),
        "outputs": format_names(&[to]),
    }))?;
    oracle::output(&reply, to)
}

/// Compares the CBOR that each side writes for `protobuf`.
fn compare_written(oracle: &mut Oracle, protobuf: &[u8]) -> Verdict {
    let mut compare = |protobuf: &[u8]| {
        Case { outputs: &[Format::Cbor], ..Case::new(Format::Protobuf, protobuf) }.compare(oracle)
    };
    compare(protobuf).or_else(|difference| {
        let convert =
            |to, input: &[u8]| encode(to, &kubewire::from_slice::<Object>(input).unwrap());
        let ours = convert(Format::Cbor, protobuf);
        let repair = allowed::with_fields_v1_in_objects(&ours);
        if repair.input == ours {
            return Err(difference);
        }
        repair.judge(|repaired| {
            let protobuf = convert(Format::Protobuf, repaired);
            same_bytes(Format::Cbor, repaired, &convert(Format::Cbor, &protobuf))?;
            compare(&protobuf)
        })
    })
}

fn compare_typed(oracle: &mut Oracle, input: &[u8]) -> Verdict {
    let agreement = TYPED.compare(oracle, &with_small_exponents(input))?;
    if matches!(agreement, Agreement::Allowed(Allowed::InFormat(_)))
        && let Ok(json) = kubewire::cbor::from_slice(input).map(as_json)
    {
        // Whatever is allowed, we must still do what Go does with the JSON.
        Case { strict: false, ..Case::new(Format::Json, &json) }.compare(oracle)?;
    }
    Ok(agreement)
}

/// How both sides read CBOR.
#[derive(Clone, Copy)]
pub struct Reader {
    /// Otherwise Go reads an unstructured object.
    pub is_typed: bool,
    pub decode: fn(&mut Decoder, Format, &[u8]) -> Result<Object, Error>,
}

pub const TYPED: Reader = Reader { is_typed: true, decode: Decoder::decode_as };
pub const CUSTOM: Reader = Reader { is_typed: false, ..TYPED };

impl Reader {
    /// Repairs one deliberate difference after another, until both sides agree or none is left.
    pub fn compare(self, oracle: &mut Oracle, input: &[u8]) -> Verdict {
        let verdict = if self.is_typed {
            let target = Target::with(self.decode);
            Case { target, outputs: OUTPUTS, ..Case::new(Format::Cbor, input) }.compare(oracle)
        } else {
            self.compare_custom(oracle, Format::Cbor, Format::Json, input)
        };
        verdict.or_else(|difference| {
            let repair = self.repair(oracle, input, &difference).ok_or(difference)?;
            repair.judge(|repaired| self.compare(oracle, repaired))
        })
    }

    /// Unless it lifts a refusal, a repair must leave our result as it is.
    fn repair(self, oracle: &mut Oracle, input: &[u8], difference: &str) -> Option<Repair> {
        let root = Item::at(input, 0)?;
        let places = root.places();
        if difference.starts_with("only we refuse") {
            let mut items = places.iter().map(|place| place.item).chain([&root]);
            if difference.contains("tag 2")
                && let Some(untagged) = items.find_map(allowed::without_respelling_tags)
            {
                return Some(untagged);
            }
            let lifted = places.iter().find_map(|place| {
                let typed = || self.is_typed.then(|| allowed::refused_in_typed(place, oracle))?;
                allowed::refused_in_any(place).or_else(typed)
            });
            if lifted.is_some() {
                return lifted;
            }
        }
        let in_objects = allowed::with_fields_v1_in_objects(input);
        if self.is_typed && in_objects.input != input {
            let ours = self.convert(input, Format::Cbor);
            let expected = ours.map(|cbor| allowed::with_fields_v1_in_objects(&cbor).input);
            if self.convert(&in_objects.input, Format::Cbor) == expected {
                return Some(in_objects);
            }
        }
        let result =
            |input: &[u8]| Vec::from_iter(OUTPUTS.iter().map(|&to| self.convert(input, to)));
        let mut respelled = places.iter().filter_map(|place| {
            let typed =
                || self.is_typed.then(|| allowed::respelled_in_typed(place, difference, oracle))?;
            allowed::respelled_in_any(place).or_else(typed)
        });
        respelled.find(|repair| result(&repair.input) == result(input))
    }

    fn convert(self, input: &[u8], to: Format) -> Option<Vec<u8>> {
        let mut object = (self.decode)(&mut Decoder::new(), Format::Cbor, input).ok()?;
        object.discard_unknown_fields();
        Encoder::new(to).to_vec(&object).ok()
    }

    fn compare_custom(
        self,
        oracle: &mut Oracle,
        from: Format,
        to: Format,
        input: &[u8],
    ) -> Verdict {
        let ours = (self.decode)(&mut Decoder::new(), from, input);
        let ours = ours.and_then(|object| Encoder::new(to).to_vec(&object));
        match (ours, ask_go_custom(oracle, from, to, input)) {
            (Err(_), Err(_)) => Ok(Agreement::BothRefuse),
            (Ok(_), Err(reason)) => Err(format!("only Go refuses: {reason}")),
            (Err(error), Ok(_)) => Err(format!("only we refuse: {error}")),
            (Ok(ours), Ok(theirs)) => same_bytes(to, &ours, &theirs).map(|()| Agreement::Equal),
        }
    }
}
