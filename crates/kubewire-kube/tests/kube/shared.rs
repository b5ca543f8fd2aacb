//! `Shared` as a kube resource.

use kube::runtime::reflector::{self, ObjectRef};
use kube::runtime::watcher::Event;
use kube::{Resource, ResourceExt};
use kubewire::api::core::v1::{Node, Pod};
use kubewire::api::meta::v1::ObjectMeta;
use kubewire_kube::{PackedResource, Shared};
use serde_json::{Value, json};

use crate::object;

fn every_field() -> Value {
    json!({
        "name": "web", "generateName": "w", "namespace": "shop", "selfLink": "/l", "uid": "u",
        "resourceVersion": "7", "generation": 2, "creationTimestamp": "2024-05-01T10:00:00Z",
        "deletionTimestamp": "2024-05-02T10:00:00Z", "deletionGracePeriodSeconds": 0,
        "labels": {"app": "shop"}, "annotations": {"note": ""}, "finalizers": ["a/b"],
        "ownerReferences": [{"apiVersion": "apps/v1", "kind": "ReplicaSet", "name": "r", "uid": "o",
                             "controller": true, "blockOwnerDeletion": false}],
        "managedFields": [
            {"manager": "one", "operation": "Update", "apiVersion": "v1", "subresource": "status",
             "time": "2024-05-01T10:00:00Z", "fieldsType": "FieldsV1", "fieldsV1": {"f:a": {}}},
            {"manager": "two", "fieldsV1": {"f:b": {}}},
        ],
    })
}

fn full_pod() -> Shared<Pod> {
    object!("metadata": every_field(), "spec": {"nodeName": "n"})
}

#[test]
fn kube_sees_the_metadata_that_json_would_give_with_whole_managed_fields_or_none() {
    let mut expected: kube::core::ObjectMeta = serde_json::from_value(every_field()).unwrap();
    assert_eq!(*full_pod().meta_mut(), expected);
    expected.managed_fields = None;
    assert_eq!(*full_pod().meta(), expected);
    assert_eq!(*Shared::new(Pod::default()).meta(), Default::default());
}

#[test]
fn every_field_can_be_set_and_cleared_through_kube() {
    let mut pod = Shared::new(Pod::default());
    *pod.meta_mut() = serde_json::from_value(every_field()).unwrap();
    assert_eq!(pod.metadata, full_pod().metadata);

    *pod.meta_mut() = Default::default();
    assert_eq!(pod.metadata, ObjectMeta::default());
}

#[test]
fn an_edit_keeps_what_kube_cannot_see_and_leaves_clones_alone() {
    let original = full_pod();
    let mut edited = original.clone();
    edited.labels_mut().clear();
    edited.managed_fields_mut().retain(|entry| entry.manager.as_deref() == Some("two"));

    let mut expected = full_pod().into_inner();
    expected.metadata.labels.clear();
    expected.metadata.managed_fields.remove(0);
    assert_eq!(edited.clone().into_inner(), expected);
    assert_eq!(*edited, expected);
    assert_eq!(original, full_pod());
}

#[test]
fn a_packed_object_shows_whole_managed_fields_or_none() {
    let mut pod: PackedResource<Pod> =
        serde_json::from_str(&json!(full_pod()).to_string()).unwrap();
    assert_eq!(pod.meta(), full_pod().meta());
    pod.labels_mut().clear();
    assert_eq!(pod.managed_fields(), full_pod().managed_fields_mut());

    // A clone, which is what a store keeps, holds no copy of those that are unchanged.
    let mut clone = pod.clone();
    assert_eq!((&clone.meta().managed_fields, clone.labels().len()), (&None, 0));
    assert_eq!(clone.unpack().metadata.managed_fields, full_pod().metadata.managed_fields);
    clone.managed_fields_mut().remove(0);
    let metadata = clone.clone().unpack().metadata;
    assert_eq!(metadata.managed_fields, full_pod().metadata.managed_fields[1..]);
    assert!(metadata.labels.is_empty());
    clone.meta_mut().managed_fields = None;
    assert_eq!(clone.clone().unpack().metadata.managed_fields, []);
}

#[test]
fn edits_through_both_views_add_up() {
    let mut pod = full_pod();
    pod.finalizers_mut().push("c/d".into());
    pod.make_mut().metadata.name = "db".into();
    pod.annotations_mut().clear();
    assert_eq!((pod.name_any().as_str(), pod.finalizers().len()), ("db", 2));
    assert_eq!((pod.metadata.finalizers.len(), pod.metadata.annotations.len()), (2, 0));
}

#[test]
fn a_store_holds_the_same_memory_and_finds_a_cluster_object() {
    let node: Shared<Node> = object!("metadata": {"name": "worker"});
    let (store, mut writer) = reflector::store();
    writer.apply_watcher_event(&Event::Apply(node.clone()));
    let stored = store.get(&ObjectRef::new("worker")).unwrap();
    assert!(std::ptr::eq(&**stored, &*node));
}

#[test]
fn a_bare_object_answers_as_a_shared_one() {
    use kube::runtime::reflector::Lookup;
    use kubewire_kube::ObjectExt;

    let named =
        serde_json::json!({"name": "a", "namespace": "b", "uid": "c", "resourceVersion": "1"});
    for metadata in [named, serde_json::json!({"generateName": "a-"})] {
        let pod: Pod = object!("metadata": metadata);
        let shared = Shared::new(pod.clone());
        assert_eq!(pod.name_any(), shared.name_any());
        assert_eq!(pod.namespace(), ResourceExt::namespace(&shared));
        assert_eq!(pod.resource_version(), ResourceExt::resource_version(&shared));
        assert_eq!(pod.uid(), ResourceExt::uid(&shared));
        assert_eq!(pod.object_ref(&()), shared.object_ref(&()));
        assert_eq!(pod.owner_ref(&()), shared.owner_ref(&()));
        assert_eq!(pod.controller_owner_ref(&()), shared.controller_owner_ref(&()));
        if !pod.metadata.name.is_empty() {
            assert_eq!(pod.to_object_ref(()), shared.to_object_ref(()));
        }
    }
}

#[test]
fn kubes_none_is_not_mentioned_and_its_empty_list_is() {
    use kube::Resource;
    let read: kubewire::api::core::v1::ConfigMap =
        crate::object!("metadata": {"name": "a", "finalizers": ["a.b/c"], "shiny": 1});
    let mut shared = kubewire_kube::Shared::new(read);
    shared.meta_mut().finalizers = None;
    shared.meta_mut().owner_references = Some(Vec::new());
    let expected = serde_json::json!({"name": "a", "ownerReferences": [], "shiny": 1});
    assert_eq!(serde_json::json!(shared)["metadata"], expected);
}
