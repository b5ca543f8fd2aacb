//! Generated values of every kind.

use kubewire::api::apiextensions::v1::JSONSchemaProps;
use kubewire::api::core::v1::{Pod, PodList, PodSpec, Secret};
use kubewire::arbitrary::{Arbitrary, Unstructured, assert_round_trip};
use kubewire::{Encoder, Format, Kind, Message, Object, api};
use serde_json::Value;

use crate::support::noise;

fn objects() -> impl Iterator<Item = Object> {
    Kind::all().iter().zip(0..).flat_map(|(kind, index)| {
        (0..8).map(move |round| {
            kind.arbitrary_object(&mut Unstructured::new(&noise(index * 8 + round))).unwrap()
        })
    })
}

fn pods() -> impl Iterator<Item = Pod> {
    (0..200).map(|seed| Unstructured::new(&noise(seed)).arbitrary().unwrap())
}

#[test]
fn every_kind_round_trips_in_both_formats() {
    objects().for_each(|object| assert_round_trip(&object));
}

/// A Value sorts the keys, and spells strings and numbers its own way.
#[test]
fn every_kind_round_trips_through_a_json_value() {
    // A WatchEvent's JSON does not say what it is.
    for object in objects().filter(|object| object.kind() != "WatchEvent") {
        let json = Encoder::new(Format::Json).to_vec(&object).unwrap();
        let value: Value = serde_json::from_slice(&json).unwrap();
        let respelled = kubewire::from_slice::<Object>(value.to_string().as_bytes()).unwrap();
        let json = Encoder::new(Format::Json).to_vec(&respelled).unwrap();
        assert_eq!(serde_json::from_slice::<Value>(&json).unwrap(), value);
    }
}

/// serde is written once for all types. Between them, these have each shape of field.
#[test]
fn serde_round_trips_through_a_json_value() {
    fn check<M: Message + for<'a> Arbitrary<'a>>() {
        for seed in 0..50 {
            let message: M = Unstructured::new(&noise(seed)).arbitrary().unwrap();
            let value = serde_json::to_value(&message).unwrap();
            assert_eq!(serde_json::from_value::<M>(value).unwrap(), message);
        }
    }
    check::<PodList>();
    check::<Secret>();
    check::<api::admission::v1::AdmissionReview>();
    check::<api::apiextensions::v1::CustomResourceDefinition>();
    check::<api::coordination::v1::Lease>();
    check::<api::metrics::v1beta1::PodMetrics>();
    check::<api::meta::v1::PartialObjectMetadataList>();
    check::<api::meta::v1::WatchEvent>();
}

#[test]
fn a_struct_that_is_not_a_kind_round_trips() {
    for seed in 0..50 {
        assert_round_trip(&Unstructured::new(&noise(seed)).arbitrary::<PodSpec>().unwrap());
    }
}

#[test]
fn no_input_makes_the_default_value() {
    for kind in Kind::all() {
        let object = kind.arbitrary_object(&mut Unstructured::new(&[])).unwrap();
        assert_eq!(object, kind.default_object());
    }
}

#[test]
fn endless_input_makes_a_bounded_value() {
    for byte in 0..=255 {
        let input = vec![byte; 1 << 20];
        let schema: JSONSchemaProps = Unstructured::new(&input).arbitrary().unwrap();
        assert!(kubewire::json::to_vec(&schema).len() < 1 << 20, "{byte}");
        assert_round_trip(&schema);
    }
}

#[test]
fn values_reach_the_corners() {
    let json: Vec<u8> = pods().flat_map(|pod| kubewire::json::to_vec(&pod)).collect();
    let json = String::from_utf8(json).unwrap();
    let corners =
        [":\"\"", ":0", ":false", ":-2147483648", ":9223372036854775807", "🦀", "\\u0000", "Gi\""];
    for corner in corners.into_iter().chain(["\"9999-12-31T", "\"containerStatuses\":[{"]) {
        assert!(json.contains(corner), "{corner}");
    }
}
