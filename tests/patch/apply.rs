use kubewire::api::apiextensions::v1::CustomResourceDefinition;
use kubewire::api::core::v1::{Node, Pod, Service};
use kubewire::patch::{apply, apply_with};
use kubewire::{ErrorKind, Resource};
use serde_json::json;

use crate::{assert_same, from_value, generated, to_value, value_of};

fn loses_nothing<T: Resource + for<'a> arbitrary::Arbitrary<'a>>() {
    for seed in 0..150 {
        let object: T = generated(seed);
        let mut expected = to_value(&object);
        expected["metadata"].as_object_mut().unwrap().remove("managedFields");
        assert_same::<T>(&value_of(apply(&object)), &expected);
    }
}

#[test]
fn a_body_decodes_to_its_object() {
    loses_nothing::<Pod>();
    loses_nothing::<Node>();
    loses_nothing::<Service>();
    loses_nothing::<CustomResourceDefinition>();
}

#[test]
fn a_body_has_just_what_was_set() {
    let set = json!({
        "apiVersion": "v1",
        "kind": "Pod",
        "metadata": {"name": "web", "labels": {"empty": ""}},
        "spec": {
            "automountServiceAccountToken": false,
            "priority": 0,
            "shiny": [null],
            "containers": [{"name": "a", "args": [""], "readinessProbe": {"tcpSocket": {}}}, {}],
            "volumes": [{"name": "scratch", "emptyDir": {}}],
        },
    });
    assert_eq!(value_of(apply(&from_value::<Pod>(&set))), set);
    assert_eq!(value_of(apply(&Node::default())), json!({"apiVersion": "v1", "kind": "Node"}));
}

#[test]
fn zero_values_are_sent_on_request() {
    let pod: Pod = from_value(&json!({
        "metadata": {"labels": {"a/b": ""}},
        "spec": {"containers": [{"name": "a"}, {"name": "b", "livenessProbe": {"exec": {}}}]},
    }));
    let explicit = [
        "/metadata/labels/a~1b",
        "/spec/hostNetwork",
        "/spec/nodeName",
        "/spec/nodeSelector",
        "/spec/priority",
        "/spec/containers/1/args",
        "/spec/containers/1/resources",
        "/spec/containers/1/livenessProbe/exec/command",
        "/spec/containers/1/livenessProbe/periodSeconds",
        "/status/conditions",
    ];
    let probe = json!({"exec": {"command": []}, "periodSeconds": 0});
    let expected = json!({
        "apiVersion": "v1",
        "kind": "Pod",
        "metadata": {"labels": {"a/b": ""}},
        "spec": {
            "hostNetwork": false,
            "nodeName": "",
            "nodeSelector": {},
            "priority": null,
            "containers": [
                {"name": "a"},
                {"name": "b", "args": [], "resources": {}, "livenessProbe": probe},
            ],
        },
        "status": {"conditions": []},
    });
    assert_eq!(value_of(apply_with(&pod, explicit)), expected);
}

#[test]
fn a_pointer_to_nothing_is_an_error() {
    let pointers = [
        "spec/hostNetwork",
        "/spec/hostnetwork",
        "/spec/hostNetwork/",
        "/spec/containers/0/stdin",
        "/spec/securityContext/runAsUser",
        "/metadata/labels/missing",
    ];
    for pointer in pointers {
        let error = apply_with(&Pod::default(), ["/spec/hostPID", pointer]).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::InvalidValue);
        assert!(error.to_string().contains(&format!("{pointer:?}")), "{error}");
    }
}

#[test]
#[cfg(feature = "autoscaling")]
fn a_scale_states_no_replicas() {
    let scale = kubewire::api::autoscaling::v1::Scale::default();
    let expected =
        json!({"apiVersion": "autoscaling/v1", "kind": "Scale", "spec": {"replicas": 0}});
    assert_eq!(value_of(apply(&scale)), expected);
    assert_eq!(json!(scale), expected);
}
