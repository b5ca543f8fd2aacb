//! Field ownership. kubewire-kube's live tests hold `is_applied` to a server.

use kubewire::api::apps::v1::{Deployment, StatefulSet};
use kubewire::api::core::v1::{Secret, Service};
use kubewire::arbitrary::{HasRules, valid};
use kubewire::{Decoder, HasMetadata, patch};
use prost::Message;
use serde_json::{Value, json};

use crate::run::{Run, compare, read};
use crate::support::{capture, field};

fn applied_by_two<K: HasMetadata + HasRules>(run: &mut Run) {
    let [mine, theirs] = [(); 2].map(|()| {
        let mut object: K = valid().seeded(run.rng.u64(..));
        object.metadata_mut().name = "a".into();
        serde_json::from_slice::<Value>(patch::apply(&object).unwrap().as_bytes()).unwrap()
    });
    let Ok(reply) = run.ask(json!({"op": "ownership", "applies": [mine, theirs]})) else {
        return run.count("refused");
    };
    let live: K = read(&reply["object"]);
    let paths = patch::owned_paths(&live, "0").unwrap();
    run.agree(json!(paths), reply["paths"].clone());
    let extracted = patch::extract(&reply["object"], "0").unwrap();
    run.agree(&extracted, &reply["extracted"]);
    run.agree(patch::extract(&live, "0").unwrap(), read(&extracted));
    if let Some(path) = run.rng.choice(paths) {
        run.agree(patch::owners(&live, &path).unwrap().first().map(String::as_str), Some("0"));
    }
    run.count(K::KIND);
}

#[test]
#[ignore = "needs Go"]
fn paths_and_extracts_are_gos() {
    compare(&["Deployment", "StatefulSet", "Service", "Secret"], |run| match run.rng.u8(..24) {
        0 => applied_by_two::<Deployment>(run),
        1 => applied_by_two::<StatefulSet>(run),
        2..=4 => applied_by_two::<Service>(run),
        5 => applied_by_two::<Secret>(run),
        _ => {}
    });
}

fn owned(mut object: Value, sets: &[(&str, Value)]) -> Value {
    let version = object["apiVersion"].clone();
    let entry = |(manager, set): &(&str, Value)| json!({"manager": manager, "operation": "Apply", "apiVersion": version, "fieldsType": "FieldsV1", "fieldsV1": set});
    object["metadata"]["managedFields"] = sets.iter().map(entry).collect();
    object
}

#[test]
fn a_field_in_an_atomic_value_has_that_values_owner() {
    let mine = json!({"f:spec": {"f:selector": {}, "f:strategy": {}}});
    let theirs = json!({"f:spec": {"f:strategy": {"f:type": {}}}});
    let live = owned(
        json!({"apiVersion": "apps/v1", "kind": "Deployment", "spec": {"selector": {}, "strategy": {}}}),
        &[("me", mine), ("you", theirs)],
    );
    let owners = |path| patch::owners(&live, path).unwrap();
    assert_eq!(owners("spec.selector.matchLabels.app"), ["me"]);
    assert_eq!(owners(".spec.strategy.type"), ["you"]);
    assert_eq!(owners(".spec.replicas"), [""; 0]);
}

#[test]
fn a_quantity_counts_as_the_server_spells_it() {
    let claim = |size| json!({"apiVersion": "v1", "kind": "PersistentVolumeClaim", "spec": {"resources": {"requests": {"storage": size}}}});
    let live = owned(
        claim("1Gi"),
        &[("me", json!({"f:spec": {"f:resources": {"f:requests": {"f:storage": {}}}}}))],
    );
    for (size, is_same) in [("1Gi", true), ("1024Mi", true), ("1073741824", false), ("2Gi", false)]
    {
        let [wanted, typed] =
            [&claim(size), &live].map(read::<kubewire::api::core::v1::PersistentVolumeClaim>);
        assert_eq!(
            [
                patch::is_applied(&claim(size), &live, "me"),
                patch::is_applied(&wanted, &typed, "me")
            ],
            [is_same; 2],
            "{size}"
        );
    }
    assert!(
        !patch::is_applied(&claim("1Gi"), &live, "you")
            && !patch::is_applied(&claim("1Gi"), &claim("1Gi"), "me")
    );
}

#[test]
fn malformed_managed_fields_are_an_error_or_a_no() {
    let object = json!({"apiVersion": "v1", "kind": "ConfigMap", "data": {"a": "b"}});
    let live = owned(object.clone(), &[("me", json!({"f:data": {"f:a": 1}}))]);
    assert!(!patch::is_applied(&object, &live, "me"));
    assert!(patch::extract(&live, "me").unwrap_err().to_string().contains("managedFields"));
}

#[test]
fn a_path_that_names_nothing_has_no_owner_or_is_an_error() {
    let live: Deployment = kubewire::from_slice(&capture("deployment-applied.json")).unwrap();
    let owners = |path: &str| patch::owners(&live, path);
    assert_eq!(owners("metadata.labels.app").unwrap(), ["me"]);
    assert_eq!(owners("metadata.labels.app.kubernetes.io/name").unwrap(), [""; 0]);
    assert_eq!(owners("spec.replicas.more").unwrap(), [""; 0]);
    for path in ["/spec/replicas", "spec.template.spec.containers[0].image"] {
        assert!(owners(path).unwrap_err().to_string().contains("is not a path"), "{path}");
    }
}

#[test]
fn what_a_decoder_has_left_out_is_not_taken_for_nothing() {
    let body = capture("deployment-applied.json");
    let keeping = |manager| Decoder::for_cache().keep_managed_fields_of(manager);
    for mut decoder in [Decoder::for_cache(), keeping("somebody")] {
        let live: Deployment = decoder.decode(&body).unwrap();
        assert!(patch::extract(&live, "me").is_err() && patch::owned_paths(&live, "me").is_err());
    }
    let (whole, kept): (Deployment, Deployment) =
        (kubewire::from_slice(&body).unwrap(), keeping("me").decode(&body).unwrap());
    assert_eq!(patch::extract(&kept, "me").unwrap(), patch::extract(&whole, "me").unwrap());
    assert!(patch::owners(&kept, "spec.replicas").is_err());
}

#[test]
fn an_extract_does_not_guess() {
    let app =
        json!({"apiVersion": "example.com/v1", "kind": "App", "spec": {"options": {"theirs": 1}}});
    let mut live = owned(app, &[("me", json!({"f:spec": {"f:options": {}}}))]);
    assert_eq!(patch::extract(&live, "me").unwrap()["spec"], live["spec"]);

    let mut older = live.clone();
    older["metadata"]["managedFields"][0]["apiVersion"] = "example.com/v1beta1".into();
    assert!(patch::extract(&older, "me").unwrap_err().to_string().contains("v1beta1"));
    live["metadata"]["managedFields"][0]["fieldsType"] = Value::Null;
    assert!(patch::extract(&live, "me").unwrap_err().to_string().contains("other managers"));
}

#[test]
fn a_new_null_in_an_atomic_value_is_a_change() {
    let app = |item| json!({"apiVersion": "example.com/v1", "kind": "App", "patches": [item]});
    let live = owned(app(json!({"a": 1})), &[("me", json!({"f:patches": {}}))]);
    assert!(patch::is_applied(&app(json!({"a": 1})), &live, "me"));
    assert!(!patch::is_applied(&app(json!({"a": 1, "b": null})), &live, "me"));
}

#[test]
fn a_field_that_a_newer_server_has_added_is_no_change() {
    let mut wanted: Deployment = kubewire::from_slice(&capture("deployment-wanted.json")).unwrap();
    let mut live: Deployment = kubewire::from_slice(&capture("deployment-applied.json")).unwrap();
    let newer = [live.spec.template.spec.encode_to_vec(), field(999, b"new")].concat();
    live.spec.template.spec = Message::decode(&*newer).unwrap();
    assert!(!live.spec.template.spec.unknown_fields.is_empty());
    assert!(patch::is_applied(&wanted, &live, "me"));

    wanted.spec.template.spec.containers[0].image = "example.com/web:2".into();
    assert!(!patch::is_applied(&wanted, &live, "me"));
}
