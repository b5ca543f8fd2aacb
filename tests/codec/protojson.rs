//! Protobuf's own JSON mapping.

use kubewire::api::apiextensions::v1::CustomResourceDefinition;
use kubewire::api::core::v1::{Container, Pod, PodList, Secret};
use kubewire::api::storage::v1::CSIDriver;
use kubewire::protojson::{ProtoJson, from_slice, to_vec};
use kubewire::{ErrorKind, Resource, Str};
use serde_json::{Value, json};

use crate::support::{assert_same_bytes, capture};

fn assert_survives<T: Resource + ProtoJson>(name: &str) {
    let object: T = kubewire::from_slice(&capture(name)).unwrap();
    let read: T = from_slice(&to_vec(&object).unwrap()).unwrap();
    let [actual, expected] = [&read, &object].map(kubewire::protobuf::to_vec);
    assert_same_bytes(&actual, &expected, name);
}

#[test]
fn captures_come_back_with_the_same_protobuf() {
    assert_survives::<PodList>("pods-500.pb");
    assert_survives::<CustomResourceDefinition>("crd.pb");
    assert_eq!(from_slice::<CSIDriver>(b"{}").unwrap(), CSIDriver::default());
}

#[test]
fn the_shape_is_that_of_the_protobuf() {
    let pod = br#"{
        "metadata": {"creationTimestamp": "1970-01-01T00:01:00Z", "generation": 3},
        "spec": {"overhead": {"cpu": "1"}, "volumes": [{"emptyDir": {}}]}
    }"#;
    let pod: Pod = kubewire::from_slice(pod).unwrap();
    let text: Value = serde_json::from_slice(&to_vec(&pod).unwrap()).unwrap();
    assert_eq!(text.get("kind"), None);
    assert_eq!(text["metadata"]["generation"], "3");
    assert_eq!(text["metadata"]["creationTimestamp"], json!({"seconds": "60", "nanos": 0}));
    assert_eq!(text["spec"]["overhead"], json!({"cpu": {"string": "1"}}));
    assert_eq!(text["spec"]["volumes"][0]["volumeSource"], json!({"emptyDir": {"medium": ""}}));
}

#[test]
fn errors_are_placed_and_quote_no_secret() {
    let cases: [(&[u8], &str); 4] = [
        (br#"{"immutable": "hunter2"}"#, "immutable"),
        (br#"{"data": "hunter2"}"#, "data"),
        (br#"{"data": {"password": "hunter2!"}}"#, "data.password"),
        // pbjson parses this number after reading it, and serde_json then knows only its object.
        (br#"{"metadata": {"generation": "hunter2"}}"#, "metadata"),
    ];
    for (text, path) in cases {
        let error = from_slice::<Secret>(text).unwrap_err();
        assert_eq!(error.path().unwrap(), path, "{error}");
        assert!(!format!("{error:?}").contains("hunter2"), "{error}");
    }
    let error = from_slice::<Pod>(br#"{"spec":{"overhead":{"cpu":{"string":"x"}}}}"#).unwrap_err();
    assert_eq!(error.path().unwrap(), r#"spec.overhead["cpu"]"#);
    assert!(from_slice::<Pod>(br#"{"kind": "Pod"}"#).unwrap_err().to_string().contains("kind"));

    let container = Container { image: Str::from_wire(b"\xff"), ..Default::default() };
    let error = to_vec(&container).unwrap_err();
    assert!(error.kind() == ErrorKind::Unsupported && error.to_string().contains("image"));
}

#[test]
fn a_writer_gets_the_bytes_of_to_vec() {
    let container = Container { name: "web".into(), ..Default::default() };
    let mut written = Vec::new();
    kubewire::protojson::to_writer(&mut written, &container).unwrap();
    assert_eq!(written, to_vec(&container).unwrap());
}
