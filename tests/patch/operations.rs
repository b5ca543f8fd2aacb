use kubewire::Resource;
use kubewire::api::apiextensions::v1::CustomResourceDefinition;
use kubewire::api::core::v1::{Container, Node, Pod, Service};
use kubewire::patch::{apply, json_patch};
use serde_json::{Value, json};

use crate::{assert_same, from_value, pairs, to_value, value_of};

fn patch_for(original: &Value, change: impl FnOnce(&mut Pod)) -> Value {
    let mut pod: Pod = from_value(original);
    change(&mut pod);
    serde_json::to_value(json_patch(original.to_string().as_bytes(), &pod).unwrap()).unwrap()
}

fn leads_to_after<T: Resource + for<'a> arbitrary::Arbitrary<'a>>() {
    for (before, after) in pairs::<T>() {
        // As Go writes it, and as a person would, without the zero values.
        for mut original in [to_value(&before), value_of(apply(&before))] {
            let text = original.to_string();
            assert!(json_patch(text.as_bytes(), &from_value::<T>(&original)).unwrap().is_empty());
            json_patch::patch(&mut original, &json_patch(text.as_bytes(), &after).unwrap())
                .unwrap();
            assert_same::<T>(&original, &to_value(&after));
        }
    }
}

#[test]
fn a_patch_applies_to_the_original_and_gives_the_changed_object() {
    leads_to_after::<Pod>();
    leads_to_after::<Node>();
    leads_to_after::<Service>();
    leads_to_after::<CustomResourceDefinition>();
}

fn unusual_pod() -> Value {
    json!({
        "metadata": {"creationTimestamp": "2026-01-01T01:00:00.5+01:00", "labels": {}},
        "spec": {
            "hostNetwork": false,
            "containers": [
                {"name": "a", "shiny": 1.5, "args": [], "resources": {"limits": {"cpu": 0.5}}},
                {"name": "b", "resources": null},
            ],
        },
    })
}

#[test]
fn a_sidecar_is_one_addition_wherever_it_goes() {
    for place in 0..3 {
        let sidecar = Container { name: "proxy".into(), ..Default::default() };
        let patch = patch_for(&unusual_pod(), |pod| pod.spec.containers.insert(place, sidecar));
        let (path, value) =
            (format!("/spec/containers/{place}"), json!({"name": "proxy", "resources": {}}));
        assert_eq!(patch, json!([{"op": "add", "path": path, "value": value}]));
    }
}

#[test]
fn an_item_that_moves_and_changes_keeps_its_other_fields() {
    let patch = patch_for(&unusual_pod(), |pod| {
        pod.spec.containers[0].image = "new".into();
        pod.spec.containers.reverse();
    });
    let expected = json!([
        {"op": "move", "from": "/spec/containers/1", "path": "/spec/containers/0"},
        {"op": "add", "path": "/spec/containers/1/image", "value": "new"},
    ]);
    assert_eq!(patch, expected);
}

#[test]
fn missing_parents_are_made_and_keys_are_escaped() {
    let patch = patch_for(&unusual_pod(), |pod| {
        pod.spec.containers[1].resources.limits.insert("cpu", kubewire::Quantity::from(1));
        pod.status.phase = "Running".into();
    });
    let expected = json!([
        {"op": "replace", "path": "/spec/containers/1/resources", "value": {}},
        {"op": "add", "path": "/spec/containers/1/resources/limits", "value": {"cpu": "1"}},
        {"op": "add", "path": "/status", "value": {}},
        {"op": "add", "path": "/status/phase", "value": "Running"},
    ]);
    assert_eq!(patch, expected);

    let labelled = json!({"metadata": {"labels": {"a": "1"}}});
    let patch = patch_for(&labelled, |pod| drop(pod.metadata.labels.insert("x.io/~y", "2")));
    assert_eq!(patch, json!([{"op": "add", "path": "/metadata/labels/x.io~1~0y", "value": "2"}]));
}
