//! Errors and lists of paths stay small, whatever the input.

use kubewire::api::apiextensions::v1::JSONSchemaProps;
use kubewire::api::core::v1::Pod;
use kubewire::api::meta::v1::Status;
use kubewire::stream::ListDecoder;
use kubewire::{Decoder, Format, Message, json, protobuf};

use crate::support::{envelope, field};

fn unknown_members(count: usize) -> String {
    (0..count).map(|n| format!(r#""x{n}":0"#)).collect::<Vec<_>>().join(",")
}

#[test]
fn a_repeated_unknown_field_is_named_once_in_each_message() {
    let repeated = field(99, b"").repeat(500);
    let body = envelope::<Pod>(&[field(2, &repeated), repeated, field(98, b"")].concat());
    let pod: Pod = protobuf::from_slice(&body).unwrap();
    assert_eq!(pod.unknown_field_paths(), ["spec.99", "99", "98"]);

    let pod: Pod = json::from_slice(br#"{"b":1,"a":2,"b":3}"#).unwrap();
    assert_eq!(pod.fields_lost_in(Format::Protobuf), ["b", "a"]);
}

#[test]
fn many_unknown_fields_under_long_keys_give_a_hundred_abridged_paths() {
    let down = format!(r#"{{"properties":{{"{}":"#, "k".repeat(300)).repeat(100);
    let body = format!(r#"{down}{{{}}}{}"#, unknown_members(20_000), "}}".repeat(100));
    let schema: JSONSchemaProps = json::from_slice(body.as_bytes()).unwrap();
    let paths = schema.unknown_field_paths();
    assert_eq!(paths.len(), 100);
    for (n, path) in paths.iter().enumerate() {
        assert!(path.len() < 5000 && path.contains(" ... "), "{path}");
        assert!(path.ends_with(&format!(".x{n}")), "{path}");
    }
}

#[test]
fn a_list_reports_a_hundred_of_its_own_fields() {
    let body = format!(r#"{{"metadata":{{{0}}},{0},"items":[]}}"#, unknown_members(70));
    let read =
        |decoder| ListDecoder::<Pod>::new(Format::Json).with_decoder(decoder).read(body.as_bytes());
    let error = read(Decoder::new().strict(true)).next().unwrap().unwrap_err();
    assert_eq!(error.field_problems().len(), 100);

    let mut items = read(Decoder::new());
    assert!(items.next().is_none());
    assert_eq!(items.decoder().finish().unwrap().fields_lost_in(Format::Protobuf).len(), 100);
}

/// The answer for the pod is Go's.
#[test]
fn a_repeated_problem_does_not_crowd_out_a_later_one() {
    let repeats = r#""spec":{"containers":[{"a":1}]},"#.repeat(200);
    let pod = format!(r#"{{{repeats}"status":{{"a":1}}}}"#);
    let error = Decoder::new().strict(true).decode::<Pod>(pod.as_bytes()).unwrap_err();
    let paths = Vec::from_iter(error.field_problems().iter().map(|problem| problem.path()));
    assert_eq!(paths, ["spec.containers[0].a", "spec", "status.a"]);

    let list = format!(r#"{{{}"b":1,"items":[]}}"#, r#""a":1,"metadata":{"a":1},"#.repeat(200));
    let items = ListDecoder::<Pod>::new(Format::Json).with_decoder(Decoder::new().strict(true));
    let error = items.read(list.as_bytes()).next().unwrap().unwrap_err();
    let paths = Vec::from_iter(error.field_problems().iter().map(|problem| problem.path()));
    assert_eq!(paths, ["a", "metadata.a", "b"]);
}

#[test]
fn a_long_status_is_cut_in_the_message_and_kept_whole() {
    let long = "\u{1b}long".repeat(10_000);
    let status = Status { reason: long.clone().into(), message: long.into(), ..Default::default() };
    let error = json::from_slice::<Pod>(&json::to_vec(&status)).unwrap_err();
    let text = error.to_string();
    assert!(text.len() < 1500 && !text.contains('\u{1b}'), "{text}");
    assert_eq!(error.status(), Some(&status));
}
