//! Unknown fields cannot cross between protobuf and the other formats, and no writer hides that.

use std::sync::Arc;

use kubewire::api::core::v1::{List, Pod, PodList};
use kubewire::api::meta::v1::{Status, Table};
use kubewire::api::runtime::RawExtension;
use kubewire::stream::{Bookmark, Event, ListDecoder, ListEncoder, ListHead, WatchEncoder};
use kubewire::{Encode, Encoder, ErrorKind, Format, Message, Object, Result};

use crate::support::{envelope, field};

const NAMED: [Format; 3] = [Format::Json, Format::Yaml, Format::Cbor];

fn pod_from_protobuf() -> Pod {
    kubewire::from_slice(&envelope::<Pod>(&field(2, &field(2, &field(99, b"secret"))))).unwrap()
}

fn pod_from_json() -> Pod {
    kubewire::from_slice(br#"{"spec": {"containers": [{"shiny": "secret"}]}}"#).unwrap()
}

fn as_list(encoder: Encoder, head: ListHead, items: &[impl Encode]) -> Result<Vec<u8>> {
    let (mut list, mut start, mut rest) = (ListEncoder::new(encoder, head), Vec::new(), Vec::new());
    items.iter().try_for_each(|item| list.append_item(&mut rest, item))?;
    list.append_start(&mut start)?;
    list.append_end(&mut rest)?;
    Ok([start, rest].concat())
}

fn in_every_way(encoder: Encoder, pod: &Pod) -> [Result<Vec<u8>>; 7] {
    let (watch, object) = (WatchEncoder::new(encoder), Object::from(pod.clone()));
    [
        encoder.to_vec(pod),
        encoder.to_vec(&Arc::new(pod.clone())),
        encoder.to_vec(&object),
        encoder.to_vec(&PodList::from_iter([pod.clone()])),
        watch.to_vec(&Event::Added(object)),
        watch.to_vec(&Event::Bookmark(Bookmark::new(pod.clone()).unwrap())),
        as_list(encoder, ListHead::of::<Pod>(), std::slice::from_ref(pod)),
    ]
}

#[track_caller]
fn assert_refused<T>(result: Result<T>, path: &str) {
    let error = result.err().expect("a field was dropped");
    let message = error.to_string();
    assert_eq!(error.kind(), ErrorKind::Unsupported);
    assert!(message.contains(&format!("{path}, which came without")), "{message}");
    assert!(!message.contains("secret"), "{message}");
}

#[test]
fn every_encoder_refuses_to_drop_a_field_unless_it_is_lossy() {
    for (pod, path, carried, lost) in [
        (pod_from_protobuf(), "spec.containers[0].99", &[Format::Protobuf][..], &NAMED[..]),
        (pod_from_json(), "spec.containers[0].shiny", &NAMED, &[Format::Protobuf]),
    ] {
        let mut without = pod.clone();
        without.discard_unknown_fields();
        for encoder in
            lost.iter().flat_map(|&it| [false, true].map(|to| Encoder::new(it).pretty(to)))
        {
            in_every_way(encoder, &pod).into_iter().for_each(|it| assert_refused(it, path));
            let lossy = in_every_way(encoder.lossy(true), &pod).map(Result::unwrap);
            assert_eq!(lossy, in_every_way(encoder, &without).map(Result::unwrap));
        }
        for encoder in carried.iter().map(|&format| Encoder::new(format)) {
            for body in [encoder, encoder.lossy(true)].iter().flat_map(|&it| in_every_way(it, &pod))
            {
                assert!(memchr::memmem::find(&body.unwrap(), b"secret").is_some());
            }
        }
    }
}

#[test]
fn the_refusal_says_what_to_do_and_nothing_is_written() {
    let mut out = b"kept".to_vec();
    let error = Encoder::new(Format::Json).append(&mut out, &pod_from_protobuf()).unwrap_err();
    assert_eq!(
        error.to_string(),
        "JSON cannot carry the unknown field spec.containers[0].99, which came without a name; to \
         drop it, call `Encoder::lossy` or `discard_unknown_fields`"
    );
    assert_refused(kubewire::json::to_writer(&mut out, &pod_from_protobuf()), ".99");
    assert_refused(kubewire::yaml::to_writer(&mut out, &pod_from_protobuf()), ".99");
    assert_refused(kubewire::cbor::to_writer(&mut out, &pod_from_protobuf()), ".99");
    assert_refused(kubewire::protobuf::to_writer(&mut out, &pod_from_json()), ".shiny");
    assert_eq!(out, b"kept");
}

#[test]
fn the_fields_of_a_list_a_table_and_a_status_count_too() {
    let list: PodList =
        kubewire::from_slice(&envelope::<PodList>(&field(1, &field(99, b"")))).unwrap();
    let mut head = ListHead::of::<Pod>();
    head.metadata = list.metadata.clone();
    let table = Table { metadata: list.metadata.clone(), ..Default::default() };
    let status = Status { metadata: list.metadata, ..Default::default() };
    for encoder in NAMED.map(Encoder::new) {
        assert_refused(as_list(encoder, head.clone(), &[Pod::default()]), "metadata.99");
        assert!(as_list(encoder.lossy(true), head.clone(), &[Pod::default()]).is_ok());
        assert_refused(encoder.to_vec(&table), "metadata.99");
        let event = Event::<Pod>::Error(Box::new(status.clone()));
        assert_refused(WatchEncoder::new(encoder).to_vec(&event), "metadata.99");
    }

    let mut pods = ListDecoder::<Pod>::new(Format::Json);
    assert!(pods.decode(&mut &br#"{"kind":"PodList","apiVersion":"v1","shiny":1}"#[..]).is_none());
    let (encoder, head) = (Encoder::new(Format::Protobuf), pods.finish().unwrap());
    assert_refused(as_list(encoder, head, &[Pod::default()]), "shiny");
}

#[test]
fn an_item_of_a_mixed_list_keeps_its_fields_or_is_refused() {
    assert_refused(RawExtension::from_object(&pod_from_protobuf()), ".99");
    assert_refused(List::default().push(&pod_from_protobuf()), ".99");

    let (encoder, head) = (Encoder::new(Format::Protobuf), ListHead::new("v1", "List"));
    let mut pods = [pod_from_protobuf(), pod_from_json()];
    let list: List = kubewire::from_slice(&as_list(encoder, head.clone(), &pods).unwrap()).unwrap();
    assert!(list.items.iter().map(|item| item.to_object::<Pod>().unwrap()).eq(pods.clone()));

    pods[0].spec.containers.extend(pod_from_json().spec.containers);
    assert_refused(as_list(encoder, head, &pods), ".99");
}

/// The quick search follows protobuf's fields, and JSON may have others.
#[cfg(feature = "arbitrary")]
#[test]
fn a_field_is_found_in_any_message_of_any_kind() {
    use serde_json::Value;

    fn objects(value: &Value, pointer: String, found: &mut Vec<String>) {
        let escaped = |key: &str| key.replace('~', "~0").replace('/', "~1");
        let parts: Vec<(String, &Value)> = match value {
            Value::Object(members) => members.iter().map(|(key, it)| (escaped(key), it)).collect(),
            Value::Array(items) => items.iter().take(1).map(|it| ("0".to_owned(), it)).collect(),
            _ => return,
        };
        parts.into_iter().for_each(|(key, it)| objects(it, format!("{pointer}/{key}"), found));
        found.extend(value.is_object().then_some(pointer));
    }

    let mut refused = 0;
    for (seed, kind) in (0..).zip(kubewire::Kind::all()) {
        let noise = crate::support::noise(seed);
        let mut noise = kubewire::arbitrary::Unstructured::new(&noise[..600]);
        let json = crate::encode(Format::Json, &kind.arbitrary_object(&mut noise).unwrap());
        let Ok(json) = serde_json::from_slice::<Value>(&json) else { continue };
        let mut places = Vec::new();
        objects(&json, String::new(), &mut places);
        for place in places {
            let mut json = json.clone();
            json.pointer_mut(&place).unwrap()["shiny"] = true.into();
            // A map may refuse the value, and raw JSON keeps it.
            let Ok(object) = kubewire::from_slice::<Object>(json.to_string().as_bytes()) else {
                continue;
            };
            let is_refused = Encoder::new(Format::Protobuf).to_vec(&object).is_err();
            assert_eq!(is_refused, !object.unknown_field_paths().is_empty(), "{kind:?} {place}");
            refused += usize::from(is_refused);
        }
    }
    assert!(refused > 200, "{refused}");
}
