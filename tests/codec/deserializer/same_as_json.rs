use std::fmt;

use kubewire::arbitrary::Unstructured;
use kubewire::protobuf::deserialize;
use kubewire::{Decoder, Encoder, ErrorKind, Format, Kind, Object, Serde};
use serde::de::{MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use crate::support::{capture, field, noise, split};

/// Every call that a visitor gets, so that order, repeats and the types of numbers count too.
#[derive(Debug, PartialEq)]
enum Calls {
    Scalar(String),
    Array(Vec<Calls>),
    Object(Vec<(String, Calls)>),
}

struct Recorder;

macro_rules! record {
    ($($method:ident($type:ty)),*) => {$(
        fn $method<E>(self, value: $type) -> Result<Calls, E> {
            Ok(Calls::Scalar(format!("{}({value:?})", stringify!($method))))
        }
    )*};
}

impl<'de> Visitor<'de> for Recorder {
    type Value = Calls;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("JSON")
    }

    record!(visit_bool(bool), visit_u64(u64), visit_i64(i64), visit_f64(f64), visit_str(&str));

    fn visit_unit<E>(self) -> Result<Calls, E> {
        Ok(Calls::Scalar("null".into()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Calls, A::Error> {
        let items = std::iter::from_fn(|| items.next_element().transpose());
        items.collect::<Result<_, _>>().map(Calls::Array)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut members: A) -> Result<Calls, A::Error> {
        let members = std::iter::from_fn(|| members.next_entry().transpose());
        members.collect::<Result<_, _>>().map(Calls::Object)
    }
}

impl<'de> Deserialize<'de> for Calls {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Calls, D::Error> {
        input.deserialize_any(Recorder)
    }
}

/// Whether the body has JSON. If it has none, the deserializer must merely come to an end.
#[track_caller]
fn assert_same_as_json(body: &[u8]) -> bool {
    let actual = deserialize::<Calls>(body);
    let Ok(mut object) = kubewire::protobuf::from_slice::<Object>(body) else { return false };
    if object.kind() == "Status" {
        assert!(actual.is_err_and(|error| error.kind() == ErrorKind::Status));
        return false;
    }
    if !object.is_known() {
        return false;
    }
    object.discard_unknown_fields();
    let json = Encoder::new(Format::Json).to_vec(&object).ok();
    let expected = json.and_then(|json| serde_json::from_slice::<Calls>(&json).ok());
    assert_eq!(actual.as_ref().ok(), expected.as_ref(), "{actual:?} of {}", body.escape_ascii());
    expected.is_some()
}

fn generated(kind: Kind, seed: u64) -> Vec<u8> {
    let object = kind.arbitrary_object(&mut Unstructured::new(&noise(seed))).unwrap();
    // The envelope is made here, since Go leaves that of a WatchEvent without a kind.
    enveloped(kind, message_of(&Encoder::new(Format::Protobuf).to_vec(&object).unwrap()))
}

fn kinds() -> impl Iterator<Item = Kind> {
    Kind::all().iter().copied().filter(|kind| kind.kind() != "Status")
}

fn enveloped(kind: Kind, message: &[u8]) -> Vec<u8> {
    let name = [field(1, kind.api_version().as_bytes()), field(2, kind.kind().as_bytes())];
    [b"k8s\0".to_vec(), field(1, &name.concat()), field(2, message)].concat()
}

fn message_of(body: &[u8]) -> &[u8] {
    split(&body[4..]).unwrap()[1].2.unwrap()
}

/// Drops, repeats, halves and shuffles fields, at every depth.
fn disorder(message: &[u8], random: &mut fastrand::Rng) -> Vec<u8> {
    let Some(fields) = split(message) else { return message.to_vec() };
    let mut out = Vec::new();
    for (number, whole, payload) in fields {
        match (random.u8(..12), payload) {
            (0, _) => {}
            (1, _) => out.extend([whole.to_vec(), whole.to_vec()]),
            (2, Some(payload)) => {
                out.extend([(); 2].map(|()| field(number, &disorder(payload, random))));
            }
            (_, Some(payload)) => out.push(field(number, &disorder(payload, random))),
            (_, None) => out.push(whole.to_vec()),
        }
    }
    if random.bool() {
        random.shuffle(&mut out);
    }
    out.concat()
}

#[test]
fn every_kind() {
    for kind in kinds() {
        assert!(assert_same_as_json(&enveloped(kind, b"")), "{kind:?}");
        for seed in 0..6 {
            assert!(assert_same_as_json(&generated(kind, seed)), "{kind:?} {seed}");
        }
    }
}

#[test]
fn a_kind_of_every_group_keeps_the_api_version_that_it_came_with() {
    for kind in ["APIGroup", "DeleteOptions"] {
        for api_version in ["v1", "/v1", "apps/v1", "rbac.authorization.k8s.io/v1beta1"] {
            let name = [field(1, api_version.as_bytes()), field(2, kind.as_bytes())].concat();
            assert!(assert_same_as_json(&[b"k8s\0", &*field(1, &name)].concat()));
        }
    }
}

#[test]
fn captures() {
    let names = ["clusterroles-page", "configmaps", "crd", "job", "metadata-list", "node"];
    for name in names.into_iter().chain(["metadata-list-empty", "pods-500", "resourceclaims"]) {
        let body = capture(&format!("{name}.pb"));
        assert!(assert_same_as_json(&body), "{name}");
    }
}

#[test]
fn merged_and_disordered_messages() {
    let (mut compared, mut total) = (0, 0);
    for (position, kind) in kinds().enumerate() {
        for seed in 0..6 {
            let [first, second] = [seed, seed + 100].map(|seed| generated(kind, seed));
            let merged = [message_of(&first), message_of(&second)].concat();
            let mut random = fastrand::Rng::with_seed(seed << 16 | position as u64);
            for message in [disorder(message_of(&first), &mut random), merged] {
                compared += usize::from(assert_same_as_json(&enveloped(kind, &message)));
                total += 1;
            }
        }
    }
    assert!(compared > total * 3 / 4, "{compared} of {total}");
}

#[test]
fn mutated_bytes() {
    let (mut compared, mut total) = (0, 0);
    let mut random = fastrand::Rng::with_seed(1);
    for kind in kinds() {
        let body = generated(kind, 7);
        for _ in 0..25 {
            let mut mutated = body.clone();
            for _ in 0..random.u8(1..3) {
                mutated[random.usize(4..body.len())] ^= 1 << random.u8(..8);
            }
            compared += usize::from(assert_same_as_json(&mutated));
            total += 1;
        }
    }
    assert!(compared > total / 5, "{compared} of {total}");
}

#[test]
fn packed_numbers_and_messages_past_the_reach_of_the_index() {
    let pod = Kind::find("v1", "Pod").unwrap();
    let groups = |packed: &[u8]| field(2, &field(14, &field(4, packed)));
    for message in
        [groups(b""), groups(b"\x01\x80\x01\x00"), [groups(b""), groups(b"\x07")].concat()]
    {
        assert!(assert_same_as_json(&enveloped(pod, &message)));
    }
    let metadata =
        [field(1, &[b'n'; 70_000]), field(3, b"default"), field(14, b"a"), field(14, b"b")];
    assert!(assert_same_as_json(&enveloped(pod, &field(1, &metadata.concat()))));
}

#[test]
fn managed_fields_are_skipped_in_both_formats() {
    for name in ["job", "configmaps", "metadata-list"] {
        for extension in ["pb", "json"] {
            let body = capture(&format!("{name}.{extension}"));
            let Serde(whole): Serde<Value> = kubewire::from_slice(&body).unwrap();
            assert!(whole.to_string().contains("managedFields"));

            let Serde(slim): Serde<Value> = Decoder::for_cache().decode(&body).unwrap();
            let object: Object = Decoder::for_cache().decode(&body).unwrap();
            let json = Encoder::new(Format::Json).to_vec(&object).unwrap();
            assert_eq!(slim, serde_json::from_slice::<Value>(&json).unwrap(), "{name}.{extension}");
        }
    }
    let members = [r#""managedFields":[]"#, r#" "managedFields" : [{}] "#, r#""name":"a""#];
    for order in [&[0][..], &[0, 1], &[0, 2], &[2, 1], &[1, 0, 2], &[2, 0, 1], &[0, 2, 1]] {
        let metadata: Vec<&str> = order.iter().map(|&index| members[index]).collect();
        let body = format!(r#"{{"metadata":{{{}}}}}"#, metadata.join(","));
        let Serde(slim): Serde<Value> = Decoder::for_cache().decode(body.as_bytes()).unwrap();
        assert_eq!(slim["metadata"].as_object().unwrap().len(), usize::from(order.contains(&2)));
    }
}
