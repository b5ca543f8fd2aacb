//! Inputs on which the differential tests or the fuzz targets once found a fault.

use std::collections::HashSet;

use kubewire::api::apiextensions::v1::JSONSchemaProps;
use kubewire::api::core;
use kubewire::api::meta::v1::{APIResourceList, PartialObjectMetadata, WatchEvent};
use kubewire::api::meta::v1beta1::PartialObjectMetadataList;
use kubewire::{Decoder, Encoder, ErrorKind, Format, Kind, Object};
use serde_json::Value;

fn rewritten(json: &str) -> String {
    let object: Object = kubewire::from_slice(json.as_bytes()).unwrap();
    assert!(object.is_known());
    String::from_utf8(Encoder::new(Format::Json).to_vec(&object).unwrap()).unwrap()
}

#[test]
fn no_two_kinds_have_one_name() {
    let names: HashSet<_> = Kind::all().iter().map(|it| (it.api_version(), it.kind())).collect();
    assert_eq!(names.len(), Kind::all().len());
    let list = Kind::find("v1", "List").unwrap().default_object();
    assert!(list.downcast_ref::<core::v1::List>().is_some());
}

#[test]
fn partial_metadata_is_also_v1beta1() {
    let json =
        r#"{"kind":"PartialObjectMetadata","apiVersion":"meta.k8s.io/v1beta1","metadata":{}}"#;
    assert_eq!(rewritten(json).trim_end(), json);
    kubewire::from_slice::<PartialObjectMetadata>(json.as_bytes()).unwrap();
}

#[test]
fn the_items_of_a_v1beta1_metadata_list_say_v1beta1() {
    let list = PartialObjectMetadataList { items: vec![Default::default()], ..Default::default() };
    let values: [Value; 3] = [
        serde_json::from_slice(&kubewire::json::to_vec(&list)).unwrap(),
        serde_json::to_value(&list).unwrap(),
        kubewire::protobuf::deserialize(&kubewire::protobuf::to_vec(&list)).unwrap(),
    ];
    for value in values {
        assert_eq!(value["items"][0]["apiVersion"], "meta.k8s.io/v1beta1");
    }
}

#[test]
fn an_empty_group_is_written_without_its_slash() {
    assert_eq!(
        rewritten(r#"{"kind":"UpdateOptions","apiVersion":"/v1"}"#),
        "{\"kind\":\"UpdateOptions\",\"apiVersion\":\"v1\"}\n"
    );
}

#[test]
fn a_kind_of_every_group_still_needs_a_version() {
    let error = kubewire::from_slice::<APIResourceList>(br#"{"apiVersion":"apps/"}"#).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::WrongKind);
}

#[test]
fn strict_decoding_does_not_look_inside_a_schema_union() {
    let mut decoder = Decoder::new().strict(true);
    decoder.decode::<JSONSchemaProps>(br#"{"items":{"id":7}}"#).unwrap_err();
    let json = br#"{"items":{"a":1},"additionalProperties":{"id":"","id":""},"not":{"b":1}}"#;
    let error = decoder.decode::<JSONSchemaProps>(json).unwrap_err();
    assert_eq!(crate::support::problems(&error), ["unknown field not.b"]);
}

#[test]
fn strict_decoding_knows_no_kind_in_a_watch_event() {
    let json = br#"{"kind":"WatchEvent","apiVersion":"v1","kind":"WatchEvent","type":"ADDED"}"#;
    assert_eq!(kubewire::from_slice::<WatchEvent>(json).unwrap().type_, "ADDED");
    let error = Decoder::new().strict(true).decode::<Object>(json).unwrap_err();
    let problems = crate::support::problems(&error);
    assert_eq!(problems, ["unknown field kind", "unknown field apiVersion"]);
}

#[test]
fn a_message_goes_on_after_a_packed_number_that_overran() {
    let read = |message: &[u8]| {
        let body = crate::support::envelope::<core::v1::PodPortForwardOptions>(message);
        let as_value = kubewire::protobuf::deserialize::<Value>(&body);
        assert!(as_value.unwrap_err().to_string().contains("runs past the end"));
        kubewire::from_slice::<core::v1::PodPortForwardOptions>(&body).map(|it| it.ports)
    };
    assert_eq!(read(b"\x0a\x01\x81\x01\x08\x07").unwrap(), [129, 7]);
    assert_eq!(read(b"\x0a\x02\xff\xfe\x08A").unwrap_err().kind(), ErrorKind::Truncated);
}

/// Go brings back the `b`, as docs/compatibility.md says.
#[test]
fn an_item_that_a_shorter_array_has_cut_off_stays_away() {
    let json = r#"{"kind":"Pod","apiVersion":"v1",
        "metadata":{"finalizers":["a","b"],"finalizers":["c"],"finalizers":[null,null]}}"#;
    assert!(rewritten(json).contains(r#""finalizers":["c",""]"#));
}

#[test]
fn null_in_an_array_of_bytes_keeps_the_earlier_byte() {
    let json = r#"{"kind":"CertificateSigningRequest","apiVersion":"certificates.k8s.io/v1",
        "spec":{"request":"YWJj","request":[null,120]}}"#;
    assert!(rewritten(json).contains(r#""request":"YXg=""#));
}
