//! Each error names the cause and the place.

use kubewire::api::apiextensions::v1::JSONSchemaProps;
use kubewire::api::apps::v1::ControllerRevision;
use kubewire::api::batch::v1::Job;
use kubewire::api::core::v1::{Pod, PodList, Service};
use kubewire::api::meta::v1::{DeleteOptions, ListMeta};
use kubewire::{Decoder, Encoder, ErrorKind, Format, RawJson, json, protobuf};

use crate::support::{capture, envelope, field};

#[test]
fn a_bad_quantity_has_one_path_in_both_formats() {
    let limits = field(1, &[field(1, b"cpu"), field(2, &field(1, b"lots"))].concat());
    let containers = [field(2, b""), field(2, b""), field(2, &field(8, &limits))].concat();
    let in_protobuf = envelope::<Pod>(&field(2, &containers));
    let in_json = br#"{"spec":{"containers":[{},{},{"resources":{"limits":{"cpu":"lots"}}}]}}"#;
    for input in [&in_protobuf[..], in_json] {
        let error = kubewire::from_slice::<Pod>(input).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::InvalidValue);
        assert_eq!(error.path().unwrap(), r#"spec.containers[2].resources.limits["cpu"]"#);
        assert!(error.to_string().contains(r#""lots""#), "{error}");
        assert!(input[error.offset().unwrap()..].windows(4).any(|text| text == b"lots"));
    }
}

#[test]
fn a_wrong_wire_type_is_named() {
    let error = protobuf::from_slice::<Pod>(&envelope::<Pod>(&field(1, b"\x08\x01"))).unwrap_err();
    assert_eq!(
        error.to_string(),
        "metadata.name: wrong wire type: expected length-delimited, found varint (byte 19)"
    );
}

#[test]
fn an_inline_field_is_not_in_the_path() {
    let volume = field(1, &field(2, &field(1, b"\x08\x01")));
    let error = protobuf::from_slice::<Pod>(&envelope::<Pod>(&field(2, &volume))).unwrap_err();
    assert_eq!(error.path().unwrap(), "spec.volumes[0].hostPath.path");
}

#[test]
fn every_cut_of_a_payload_is_truncated() {
    let (in_protobuf, in_json) = (capture("job.pb"), capture("job.json"));
    let message_start = in_protobuf.windows(4).position(|text| text == b"Job\x12").unwrap() + 4;
    // Go also accepts an envelope that ends between two of its own fields.
    let cuts = (message_start..in_protobuf.len() - 4).map(|len| &in_protobuf[..len]);
    for cut in cuts.chain((0..in_json.len() - 1).map(|len| &in_json[..len])) {
        let error = kubewire::from_slice::<Job>(cut).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Truncated, "{} bytes: {error}", cut.len());
    }
}

#[test]
fn a_cut_names_the_field_that_it_goes_through() {
    let mut pods = PodList::from_iter([Pod::default(), Pod::default()]);
    pods.items[1].spec.node_name = "the-cut-is-here".into();
    for input in [protobuf::to_vec(&pods), json::to_vec(&pods)] {
        let cut = input.windows(7).position(|text| text == b"is-here").unwrap();
        let error = kubewire::from_slice::<PodList>(&input[..cut]).unwrap_err();
        assert_eq!(error.path().unwrap(), "items[1].spec.nodeName", "{error}");
    }
}

#[test]
fn another_kind_is_refused() {
    for name in ["job.pb", "job.json"] {
        let error = kubewire::from_slice::<Pod>(&capture(name)).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::WrongKind);
        assert_eq!(
            error.to_string(),
            r#"expected apiVersion "v1" and kind "Pod", found "batch/v1" and "Job""#
        );
    }
    let late_kind = br#"{"spec":{"ports":7},"kind":"Widget"}"#;
    assert_eq!(json::from_slice::<Service>(late_kind).unwrap_err().kind(), ErrorKind::WrongKind);
    let other_version = br#"{"kind":"Job","apiVersion":"batch/v2"}"#;
    assert_eq!(json::from_slice::<Job>(other_version).unwrap_err().kind(), ErrorKind::WrongKind);
}

#[test]
fn a_kind_of_every_group_has_any_api_version() {
    let body = br#"{"kind":"DeleteOptions","apiVersion":"apps/v1","gracePeriodSeconds":0}"#;
    assert_eq!(json::from_slice::<DeleteOptions>(body).unwrap().grace_period_seconds, Some(0));
}

#[test]
fn a_status_in_place_of_the_object_is_held_by_the_error() {
    for name in ["status-not-found.pb", "status-not-found.json"] {
        let error = kubewire::from_slice::<Job>(&capture(name)).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Status);
        let status = error.status().unwrap();
        assert_eq!((status.code, status.reason.as_str()), (404, "NotFound"));
        assert!(error.to_string().starts_with("expected Job, found a Status: code 404"), "{error}");
    }
}

#[test]
fn a_part_of_an_object_has_no_envelope() {
    let error = Encoder::new(Format::Protobuf).to_vec(&ListMeta::default()).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Unsupported);
}

#[test]
fn input_cannot_put_control_characters_in_a_message() {
    let inputs: [&[u8]; 3] = [
        br#"{"kind":"\u001b[2J"}"#,
        br#"{"metadata":{"labels":{"\u001b[2J":1}}}"#,
        br#"{"kind":"Status","message":"\u001b[2J\n"}"#,
    ];
    for input in inputs {
        let message = json::from_slice::<Pod>(input).unwrap_err().to_string();
        assert!(message.contains(r"\u{1b}[2J") && !message.contains(char::is_control), "{message}");
    }
}

#[test]
fn what_json_cannot_hold_is_refused_with_its_path() {
    let data = RawJson::from_wire(b"k8s\0").into();
    let revision = ControllerRevision { data, ..Default::default() };
    let mut buffer = b"earlier".to_vec();
    let error = Encoder::new(Format::Json).append(&mut buffer, &revision).unwrap_err();
    assert_eq!((error.path().unwrap().as_str(), &buffer[..]), ("data", &b"earlier"[..]));
    assert!(String::from_utf8(json::to_vec(&revision)).unwrap().contains(r#""data":"azhzAA==""#));

    let schema = JSONSchemaProps { maximum: Some(f64::NAN), ..Default::default() };
    let error = json::to_writer(Vec::new(), &schema).unwrap_err();
    assert_eq!(error.to_string(), "maximum: JSON has no number NaN");
    assert_eq!(schema, schema.clone());
}

#[test]
fn strict_decoding_reports_unknown_and_duplicate_fields() {
    let body = br#"{"Kind":"Pod","metadata":{"name":"a","name":"b","labels":{"x":"1","x":"2"}},
        "spec":{"volumes":[{"emptyDir":{},"emptyDir":{}},{"nfs":{"sever":"s"}}]}}"#;
    assert_eq!(json::from_slice::<Pod>(body).unwrap().metadata.name, "b");
    let error = Decoder::new().strict(true).decode::<Pod>(body).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Strict);
    assert_eq!(
        crate::support::problems(&error),
        [
            "unknown field Kind",
            "duplicate field metadata.name",
            r#"duplicate field metadata.labels["x"]"#,
            "duplicate field spec.volumes[0].emptyDir",
            "unknown field spec.volumes[1].nfs.sever",
        ]
    );
    Decoder::new().strict(true).decode::<Job>(&capture("job.json")).unwrap();
}
