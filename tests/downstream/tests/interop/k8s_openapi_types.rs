use std::fmt::Debug;

use k8s_openapi::List;
use k8s_openapi::api::batch::v1::Job;
use k8s_openapi::api::core::v1::{ConfigMap, Node, Pod};
use k8s_openapi::apiextensions_apiserver::pkg::apis::apiextensions::v1::CustomResourceDefinition;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::Status;
use kubewire::arbitrary::{Arbitrary, Unstructured};
use kubewire::protobuf::deserialize;
use kubewire::{Decoder, ErrorKind, Resource, Serde, api};
use serde::de::DeserializeOwned;

use crate::support::{capture, noise};

fn assert_same_as_from_json<T: DeserializeOwned + PartialEq + Debug>(name: &str) {
    let [protobuf, json] = ["pb", "json"].map(|extension| capture(&format!("{name}.{extension}")));
    let expected: T = serde_json::from_slice(&json).unwrap();
    assert_eq!(deserialize::<T>(&protobuf).unwrap(), expected);
    assert_eq!(*kubewire::from_slice::<Serde<T>>(&json).unwrap(), expected);
}

#[test]
fn captures_fill_them_as_their_json_does() {
    assert_same_as_from_json::<List<Pod>>("pods-500");
    assert_same_as_from_json::<List<ConfigMap>>("configmaps");
    assert_same_as_from_json::<Job>("job");
    assert_same_as_from_json::<Node>("node");
    assert_same_as_from_json::<CustomResourceDefinition>("crd");
    assert_same_as_from_json::<Status>("status-not-found");
}

/// k8s-openapi refuses some of what Go writes, such as a `null` item. Then both ways must fail.
fn assert_generated_agree<Ours, Theirs>()
where
    Ours: Resource + for<'a> Arbitrary<'a>,
    Theirs: DeserializeOwned + PartialEq + Debug,
{
    let accepted = (0..100).filter(|&seed| {
        let object: Ours = Unstructured::new(&noise(seed)).arbitrary().unwrap();
        let body = kubewire::protobuf::to_vec(&object);
        let json = kubewire::json::to_vec(&kubewire::from_slice::<Ours>(&body).unwrap());
        let expected = serde_json::from_slice::<Theirs>(&json).ok();
        assert_eq!(deserialize::<Theirs>(&body).ok(), expected, "{} {seed}", Ours::KIND);
        expected.is_some()
    });
    assert!(accepted.count() >= 20, "{}", Ours::KIND);
}

#[test]
fn generated_objects_fill_them_as_their_json_does() {
    assert_generated_agree::<api::core::v1::Pod, Pod>();
    assert_generated_agree::<api::core::v1::Node, Node>();
    assert_generated_agree::<api::batch::v1::Job, Job>();
}

#[test]
fn a_cache_gets_no_managed_fields_and_no_empty_namespace() {
    let Serde(node): Serde<Node> = Decoder::for_cache().decode(&capture("node.pb")).unwrap();
    assert_eq!((node.metadata.managed_fields, node.metadata.namespace), (None, None));
}

#[test]
fn another_kind_or_a_status_is_an_error() {
    let error = deserialize::<Pod>(&capture("node.pb")).unwrap_err();
    assert_eq!(error.to_string(), "kind: invalid value, expected Pod");
    let error = deserialize::<Pod>(&capture("status-not-found.pb")).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Status);
    assert!(error.to_string().starts_with("expected Pod, found a Status"), "{error}");
}
