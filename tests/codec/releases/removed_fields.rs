//! Fields that only older releases have.

use std::hash::{BuildHasher, RandomState};

use kubewire::api::core::v1::{Pod, PodResourceClaim, PodSpec};
use kubewire::api::meta::v1::ObjectMeta;
use kubewire::{Decoder, ErrorKind, Limits, Message, UnknownFields, json, patch, protobuf};
use prost::Message as _;
use serde_json::{Value, json};

use crate::counting::measure;
use crate::support::{envelope, field};

fn old_pod() -> Value {
    json!({
        "apiVersion": "v1",
        "kind": "Pod",
        "metadata": {"name": "web", "clusterName": "west"},
        "spec": {
            "containers": [{"name": "app", "resources": {}}],
            "resourceClaims": [{"name": "gpu", "source": {"resourceClaimName": "shared"}}],
            "workloadRef": {"name": "train", "podGroup": "workers"},
        },
        "status": {},
    })
}

fn read(value: &Value) -> Pod {
    Decoder::new().strict(true).decode(value.to_string().as_bytes()).unwrap()
}

#[test]
fn they_cross_formats_and_are_not_unknown() {
    let mut pod = read(&old_pod());
    assert!(pod.unknown_field_paths().is_empty() && pod.spec.unknown_fields.is_empty());
    pod.discard_unknown_fields();

    let body = protobuf::to_vec(&pod);
    let again: Pod = protobuf::from_slice(&body).unwrap();
    assert_eq!(again, pod);
    assert_eq!(serde_json::from_slice::<Value>(&json::to_vec(&again)).unwrap(), old_pod());
    assert_eq!(protobuf::deserialize::<Value>(&body).unwrap(), old_pod());
    assert_eq!(serde_json::to_value(&pod).unwrap(), old_pod());
    assert_eq!(serde_json::from_value::<Pod>(old_pod()).unwrap(), pod);
    assert!(format!("{pod:?}").contains(r#"cluster_name: "west""#));

    let applied: Value = patch::apply(&pod).unwrap().to_value().unwrap();
    assert_eq!(applied["spec"]["workloadRef"], old_pod()["spec"]["workloadRef"]);
}

#[test]
fn they_stand_in_protobuf_in_the_order_of_their_numbers() {
    let meta = read(
        &json!({"metadata": {"clusterName": "c", "finalizers": ["f"], "managedFields": [{}]}}),
    );
    let expected = [field(14, b"f"), field(15, b"c"), vec![0x8a, 0x01]].concat();
    assert!(meta.metadata.encode_to_vec().windows(expected.len()).any(|part| part == expected));
}

#[test]
fn they_count_in_equality_until_they_are_cleared() {
    let spec = |name: &str| read(&json!({"spec": {"workloadRef": {"name": name}}})).spec;
    assert_eq!(spec("a"), spec("a"));
    assert_ne!(spec("a"), spec("b"));
    assert_ne!(read(&json!({"spec": {"workloadRef": {}}})).spec, PodSpec::default());

    let mut cleared = spec("a");
    cleared.unknown_fields.clear();
    assert_eq!(cleared, PodSpec::default());
}

#[test]
fn an_empty_one_is_nothing() {
    let from_1_24 = field(15, b"");
    let (meta, heap) = measure(|| ObjectMeta::decode(&*from_1_24).unwrap());
    assert_eq!((meta, heap.peak), (ObjectMeta::default(), 0));
    assert_eq!(size_of::<UnknownFields>(), size_of::<usize>());

    let claim = field(39, &[field(1, b""), field(2, b"")].concat());
    let body = envelope::<Pod>(&[field(1, &from_1_24), field(2, &claim)].concat());
    let named = json!({"metadata": {"clusterName": ""}, "spec": {"resourceClaims": [{"source": {}}], "workloadRef": null}});
    let mut plain = Pod::default();
    plain.spec.resource_claims.push(PodResourceClaim::default());
    let hasher = RandomState::new();
    for pod in [protobuf::from_slice(&body).unwrap(), read(&named)] {
        assert_eq!(pod, plain);
        assert_eq!(hasher.hash_one(&pod), hasher.hash_one(&plain));
        assert_eq!(protobuf::to_vec(&pod), protobuf::to_vec(&plain));
        assert_eq!(json::to_vec(&pod), json::to_vec(&plain));
    }
    assert_eq!(
        protobuf::deserialize::<Value>(&body).unwrap(),
        serde_json::from_slice::<Value>(&json::to_vec(&plain)).unwrap()
    );
}

#[test]
fn one_that_is_given_twice_is_merged() {
    let parts = [field(42, &field(1, b"train")), field(42, &field(2, b"workers"))].concat();
    assert_eq!(
        PodSpec::decode(&*parts).unwrap().unknown_fields,
        read(&old_pod()).spec.unknown_fields
    );
}

#[test]
fn a_bad_one_is_an_error_with_its_path() {
    let error = json::from_slice::<Pod>(br#"{"spec":{"workloadRef":{"name":7}}}"#).unwrap_err();
    assert_eq!(error.path().unwrap(), "spec.workloadRef.name");
    let body = envelope::<Pod>(&field(2, &field(42, b"\x08\x07")));
    assert_eq!(
        protobuf::from_slice::<Pod>(&body).unwrap_err().path().unwrap(),
        "spec.workloadRef.name"
    );
}

#[test]
fn they_count_against_the_memory_limit() {
    let claims = vec![json!({"source": {"resourceClaimName": "a"}}); 1000];
    let pod = read(&json!({"spec": {"resourceClaims": claims}}));
    for body in [json::to_vec(&pod), protobuf::to_vec(&pod)] {
        let kept = measure(|| kubewire::from_slice::<Pod>(&body)).1.kept;
        let limits = Limits::new().with_memory(kept as usize * 3 / 4);
        let error = Decoder::new().with_limits(limits).decode::<Pod>(&body).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Limit);
    }
}

#[test]
#[cfg(feature = "protojson")]
fn they_cross_protojson() {
    use kubewire::protojson::{from_slice, to_vec};

    let pod = read(&old_pod());
    assert_eq!(from_slice::<Pod>(&to_vec(&pod).unwrap()).unwrap(), pod);
}
