//! To k8s-openapi's types, and back.

use std::fmt::Debug;

use k8s_openapi::api as openapi;
use k8s_openapi::apimachinery::pkg::api::resource::Quantity as TheirQuantity;
use k8s_openapi::apimachinery::pkg::apis::meta::v1 as their_meta;
use kubewire::api::core::v1::{ObjectReference, Pod, PodSpec, Service};
use kubewire::api::meta::v1::{Condition, LabelSelector, ObjectMeta, OwnerReference};
use kubewire::arbitrary::{Arbitrary, Unstructured};
use kubewire::{List, Quantity, Time, convert};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::object;

fn read<T: DeserializeOwned>(json: &Value) -> T {
    serde_json::from_value(json.clone()).unwrap()
}

/// Each side is to get what it would read from the JSON itself.
fn both_ways<O, T>(json: Value)
where
    O: From<T> + for<'a> From<&'a T> + Clone + Debug + DeserializeOwned + PartialEq,
    T: From<O> + for<'a> From<&'a O> + Clone + Debug + DeserializeOwned + PartialEq,
{
    let (ours, theirs): (O, T) = (read(&json), read(&json));
    assert_eq!((T::from(&ours), T::from(ours.clone())), (theirs.clone(), theirs.clone()));
    assert_eq!((O::from(&theirs), O::from(theirs)), (ours.clone(), ours));
}

#[test]
fn the_small_types_have_from() {
    let time = "2024-05-01T10:00:00Z";
    let owner = json!({
        "apiVersion": "v1", "kind": "Pod", "name": "a", "uid": "1",
        "controller": false, "blockOwnerDeletion": true,
    });
    let entry = json!({
        "apiVersion": "v1", "fieldsType": "FieldsV1", "fieldsV1": {"f:spec": {}}, "manager": "m",
        "operation": "Apply", "subresource": "status", "time": time,
    });
    both_ways::<ObjectMeta, their_meta::ObjectMeta>(json!({
        "annotations": {"a": ""}, "creationTimestamp": time, "deletionGracePeriodSeconds": 0,
        "deletionTimestamp": time, "finalizers": ["f"], "generateName": "g", "generation": 2,
        "labels": {"l": "1"}, "managedFields": [entry, {}], "name": "n", "namespace": "s",
        "ownerReferences": [owner], "resourceVersion": "3", "selfLink": "/", "uid": "u",
    }));
    both_ways::<ObjectMeta, their_meta::ObjectMeta>(json!({}));
    both_ways::<ObjectMeta, their_meta::ObjectMeta>(json!({"finalizers": [], "name": ""}));
    both_ways::<OwnerReference, their_meta::OwnerReference>(owner);
    both_ways::<ObjectReference, openapi::core::v1::ObjectReference>(json!({
        "apiVersion": "v1", "fieldPath": "p", "kind": "Pod", "name": "n", "namespace": "s",
        "resourceVersion": "3", "uid": "u",
    }));
    both_ways::<LabelSelector, their_meta::LabelSelector>(json!({
        "matchLabels": {"a": "b"},
        "matchExpressions": [
            {"key": "k", "operator": "In", "values": ["v"]}, {"key": "e", "operator": "Exists"},
        ],
    }));
    both_ways::<Condition, their_meta::Condition>(json!({
        "type": "Ready", "status": "True", "reason": "r", "message": "m", "observedGeneration": 4,
        "lastTransitionTime": time,
    }));
    both_ways::<Time, their_meta::Time>(json!(time));

    let unset = their_meta::Condition::from(Condition::default());
    assert_eq!(Condition::from(unset), Condition::default());
}

#[test]
fn a_quantity_comes_back_only_if_it_parses() {
    let ours: Quantity = "1536Mi".parse().unwrap();
    assert_eq!(TheirQuantity::from(&ours).0, "1536Mi");
    let spelled = Quantity::try_from(TheirQuantity("1.5Gi".into())).unwrap();
    assert_eq!((TheirQuantity::from(&spelled).0.as_str(), spelled), ("1.5Gi", ours));
    assert!(Quantity::try_from(TheirQuantity("lots".into())).is_err());
}

#[test]
fn a_conversion_invents_no_zero_value() {
    let json = json!({
        "apiVersion": "v1", "kind": "Service", "metadata": {"name": "web"},
        "spec": {"ports": [{"port": 80}], "allocateLoadBalancerNodePorts": false},
    });
    let theirs: openapi::core::v1::Service = read(&json);
    let ours: Service = convert(&theirs).unwrap();
    assert_eq!(ours, read(&json));
    assert_eq!(json!(convert::<openapi::core::v1::Service>(&ours).unwrap()), json);
}

#[test]
fn a_required_quantity_of_zero_stays_a_quantity() {
    let ours: kubewire::api::autoscaling::v1::ExternalMetricStatus = object!();
    let json: Value = convert(&ours).unwrap();
    assert_eq!(json, json!({"currentValue": "0"}));
}

#[test]
fn real_pods_go_there_and_back() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../testdata/captures/pods-500.json.gz");
    let json = flate2::read::GzDecoder::new(std::fs::File::open(path).unwrap());
    let mut ours: List<Pod> =
        kubewire::from_slice(std::io::read_to_string(json).unwrap().as_bytes()).unwrap();
    ours.items.truncate(20);
    let theirs: k8s_openapi::List<openapi::core::v1::Pod> = convert(&ours).unwrap();
    assert_eq!(theirs.items.len(), 20);
    assert_eq!(json!(convert::<List<Pod>>(&theirs).unwrap().items.first()), json!(ours.items[0]));
    assert_eq!(convert::<List<Pod>>(&theirs).unwrap(), ours);
}

fn comes_back_equal<O, T>()
where
    O: kubewire::Resource + for<'a> Arbitrary<'a>,
    T: Debug + DeserializeOwned + PartialEq + Serialize,
{
    let mut compared = 0;
    for seed in 0..150 {
        let (mut random, mut noise) = (fastrand::Rng::with_seed(seed), vec![0; 8 << (seed % 10)]);
        random.fill(&mut noise);
        let ours: O = Unstructured::new(&noise).arbitrary().unwrap();
        let mut json = serde_json::from_slice(&kubewire::json::to_vec(&ours)).unwrap();
        crate::loose_json::loosen(&mut json, &mut random);
        // jiff ends before the year 9999 does.
        let Ok(theirs) = serde_json::from_value::<T>(json) else { continue };
        assert_eq!(convert::<T>(&convert::<O>(&theirs).unwrap()).unwrap(), theirs);
        compared += 1;
    }
    assert!(compared > 75, "{compared}");
}

#[test]
fn their_values_come_back_equal() {
    comes_back_equal::<Pod, openapi::core::v1::Pod>();
    comes_back_equal::<Service, openapi::core::v1::Service>();
    comes_back_equal::<kubewire::api::apps::v1::StatefulSet, openapi::apps::v1::StatefulSet>();
}

#[test]
fn a_conversion_names_what_is_wrong() {
    let error = convert::<openapi::core::v1::ServiceSpec>(&PodSpec::default()).unwrap_err();
    assert_eq!(error.to_string(), "cannot convert PodSpec to ServiceSpec");
    let error = convert::<PodSpec>(&openapi::core::v1::ServiceSpec::default()).unwrap_err();
    assert_eq!(error.to_string(), "cannot convert ServiceSpec to PodSpec");

    let error = convert::<Vec<openapi::core::v1::Volume>>(&[Some(Box::new(PodSpec::default()))]);
    assert_eq!(error.unwrap_err().to_string(), "cannot convert PodSpec to Volume");

    let theirs: openapi::core::v1::Pod = object!("spec": {"overhead": {"cpu": "lots"}});
    let error = convert::<Pod>(&theirs).unwrap_err().to_string();
    assert!(error.contains("spec.overhead") && error.contains("lots"), "{error}");
}
