//! An `Object` as a serde value, and a serde value as a payload.

use std::collections::HashSet;

use kubewire::api::core::v1::Pod;
use kubewire::{Encoder, ErrorKind, Format, Object, Serde};
use serde_json::{Value, json};

fn cat() -> Value {
    json!({"apiVersion": "example.com/v1", "kind": "Cat", "spec": {"says": "<meow>"}})
}

fn pod() -> Pod {
    let mut pod = Pod::default();
    pod.metadata.name = "web".into();
    pod
}

#[test]
fn objects_pass_through_serde() {
    let values = [cat(), serde_json::to_value(pod()).unwrap()];
    let objects: Vec<Object> = serde_json::from_value(json!(values)).unwrap();
    assert_eq!(objects[0].kind(), "Cat");
    assert_eq!(objects[1], Object::from(pod()));
    assert_eq!(serde_json::to_value(&objects).unwrap(), json!(values));
    assert_eq!(objects[0].to_value::<Value>().unwrap(), cat());
    assert_eq!(objects[1].to_value::<Pod>().unwrap(), pod());

    let bytes = postcard::to_stdvec(&objects).unwrap();
    let again: Vec<Object> = postcard::from_bytes(&bytes).unwrap();
    assert_eq!(again, objects);
    assert_eq!(objects.iter().chain(&again).collect::<HashSet<_>>().len(), 2);

    let error = serde_json::from_value::<Object>(json!({"apiVersion": "v1"})).unwrap_err();
    assert!(error.to_string().contains("kind"), "{error}");
}

#[test]
fn to_value_names_the_field_and_not_its_value() {
    #[derive(Debug, serde::Deserialize)]
    struct Numbered {
        #[serde(rename = "kind")]
        _kind: u8,
    }
    let error = Object::from(pod()).to_value::<Numbered>().unwrap_err();
    assert_eq!(error.to_string(), "kind: wrong type, expected u8");
}

#[test]
fn a_serde_value_is_written_in_the_formats_that_name_fields() {
    let write = |format| Encoder::new(format).to_vec(&Serde(cat()));
    let json = String::from_utf8(write(Format::Json).unwrap()).unwrap();
    assert!(json.ends_with("\"spec\":{\"says\":\"\\u003cmeow\\u003e\"}}\n"), "{json}");
    for (format, is_on) in
        [(Format::Yaml, cfg!(feature = "yaml")), (Format::Cbor, cfg!(feature = "cbor"))]
    {
        if is_on {
            let Serde(read): Serde<Value> = kubewire::from_slice(&write(format).unwrap()).unwrap();
            assert_eq!(read, cat());
        }
    }
    assert_eq!(write(Format::Protobuf).unwrap_err().kind(), ErrorKind::Unsupported);
}

#[test]
fn a_wrong_kind_is_named_whole_in_any_order() {
    for json in [
        r#"{"apiVersion": "apps/v1", "kind": "Deployment"}"#,
        r#"{"kind": "Deployment", "apiVersion": "apps/v1"}"#,
        r#"{"apiVersion": "apps/v1", "spec": [], "kind": "Deployment", "status": 1}"#,
    ] {
        let error = serde_json::from_str::<Pod>(json).unwrap_err().to_string();
        assert!(error.contains(r#"found "apps/v1" and "Deployment""#), "{error}");
    }
}
