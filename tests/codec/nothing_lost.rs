//! Unknown fields and text that is not UTF-8 survive, and credentials stay out of messages.

use kubewire::api::admission::v1::AdmissionReview;
use kubewire::api::authentication::v1::{TokenRequest, TokenReview};
use kubewire::api::core::v1::{ConfigMapList, Pod, Secret};
use kubewire::{Format, Message, Object, json, protobuf};
use prost::Message as _;

use crate::support::{capture, envelope, field};

fn contains(bytes: &[u8], part: &[u8]) -> bool {
    bytes.windows(part.len()).any(|window| window == part)
}

#[test]
fn unknown_protobuf_fields_survive_a_change_at_any_depth() {
    let every_wire_type = b"\x98\x06\x07\xa1\x0612345678\xad\x061234\xb3\x06\x08\x01\xb4\x06";
    let volume = field(1, &field(2, &field(99, b"new source")));
    let spec = [volume, field(2, &[field(1, b"app"), every_wire_type.to_vec()].concat())].concat();
    let body = envelope::<Pod>(&[field(2, &spec), field(9, b"new part")].concat());

    let mut pod: Pod = protobuf::from_slice(&body).unwrap();
    let container = |number| format!("spec.containers[0].{number}");
    let paths =
        [&["spec.volumes[0].99".into()][..], &[99, 100, 101, 102].map(container), &["9".into()]];
    assert_eq!(pod.unknown_field_paths(), paths.concat());
    assert_eq!(pod.fields_lost_in(Format::Json), paths.concat());
    assert!(pod.fields_lost_in(Format::Protobuf).is_empty());

    pod.spec.containers[0].image = "changed".into();
    let written = protobuf::to_vec(&pod);
    assert!(contains(&written, every_wire_type) && contains(&written, &field(99, b"new source")));
    assert_eq!(protobuf::from_slice::<Pod>(&written).unwrap(), pod);

    let through_json: Pod = json::from_slice(&json::to_vec(&pod)).unwrap();
    pod.discard_unknown_fields();
    assert_eq!(pod, through_json);
}

#[test]
fn unknown_json_fields_survive_at_any_depth() {
    let body = concat!(
        r#"{"kind":"Pod","apiVersion":"v1","metadata":{},"spec":{"volumes":[{"name":"v","#,
        r#""warp":{"z":1.50,"a":[null]}}],"containers":null},"status":{},"a b":"\u003c"}"#,
        "\n"
    );
    let pod: Pod = json::from_slice(body.as_bytes()).unwrap();
    assert_eq!(String::from_utf8(json::to_vec(&pod)).unwrap(), body);
    assert_eq!(pod.fields_lost_in(Format::Protobuf), ["spec.volumes[0].warp", r#"["a b"]"#]);

    let value: serde_json::Value = serde_json::from_str(body).unwrap();
    let through_serde: Pod = serde_json::from_value(value.clone()).unwrap();
    assert_eq!(serde_json::to_value(&through_serde).unwrap(), crate::support::without_nulls(value));
}

#[test]
fn a_string_that_is_not_utf8_survives_protobuf() {
    let body = capture("configmaps.pb");
    let list: ConfigMapList = protobuf::from_slice(&body).unwrap();
    let mut values = list.items.iter().flat_map(|map| map.data.values());
    assert!(values.any(|text| !text.is_utf8() && text.contains('\u{fffd}')));
    assert_eq!(protobuf::to_vec(&list), body);
}

#[test]
fn a_decoded_object_does_not_hold_the_input() {
    let secret = Secret { data: [("k", vec![7; 100])].into(), ..Default::default() };
    let input = bytes::Bytes::from(secret.encode_to_vec());
    let decoded = Secret::decode(input.clone()).unwrap();
    assert!(input.is_unique());
    assert_eq!(decoded, secret);
}

#[test]
fn debug_hides_credentials() {
    let secret = br#"{"kind":"Secret","apiVersion":"v1","metadata":{"annotations":
        {"kubectl.kubernetes.io/last-applied-configuration":"hunter2"}},
        "data":{"a":"aHVudGVyMg=="},"stringData":{"b":"hunter2"},"newField":"hunter2"}"#;
    let admission = [br#"{"request":{"object":"#, &secret[..], b"}}"].concat();
    let custom = br#"{"kind":"Vault","apiVersion":"a.b/v1","spec":{"key":"hunter2"}}"#;
    let shown = [
        format!("{:?}", json::from_slice::<Secret>(secret).unwrap()),
        format!("{:#?}", json::from_slice::<Object>(secret).unwrap()),
        format!("{:?}", json::from_slice::<Object>(custom).unwrap()),
        format!("{:?}", json::from_slice::<AdmissionReview>(&admission).unwrap()),
        format!(
            "{:?}",
            json::from_slice::<TokenReview>(br#"{"spec":{"token":"hunter2"}}"#).unwrap()
        ),
        format!(
            "{:?}",
            json::from_slice::<TokenRequest>(br#"{"status":{"token":"hunter2"}}"#).unwrap()
        ),
    ];
    assert!(shown[0].contains(r#"data: {"a": <hidden>}"#), "{}", shown[0]);
    for text in shown {
        assert!(!text.contains("hunter2") && !text.contains("aHVudGVy"), "{text}");
    }
}

#[test]
fn errors_hide_credentials() {
    let inputs = [
        r#"{"data":{"a":"hunter2!"}}"#,
        r#"{"data":"hunter2"}"#,
        r#"{"data":{"a":["hunter2"]}}"#,
        r#"{"data":{"a":[271828]}}"#,
        r#"{"stringData":{"a":271828}}"#,
        r#"{"stringData":{"a":hunter2}}"#,
        r#"{"stringData":{"a":"hunter2"#,
    ];
    for input in inputs {
        let ours = json::from_slice::<Secret>(input.as_bytes()).unwrap_err();
        let through_serde = serde_json::from_str::<Secret>(input).unwrap_err();
        let text = format!("{ours} {ours:?} {through_serde}");
        assert!(!text.contains("hunter2") && !text.contains("271828"), "{text}");
    }
}
