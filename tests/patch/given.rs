//! `Serialize` writes the fields that hold something or were given.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, RandomState};

use kubewire::api::apiextensions::v1::CustomResourceDefinition;
use kubewire::api::core::v1::{
    Container, Node, Pod, PodCondition, PodSpec, Service, ServicePort, Volume,
};
use kubewire::api::meta::v1::{Condition, ObjectMeta};
use kubewire::{Conditions, Message, Resource};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::loose_json::loosen;
use crate::support::assert_same_bytes;
use crate::{from_value, generated, to_value};

fn comes_back<T: Resource + for<'a> arbitrary::Arbitrary<'a>>() {
    for seed in 0..100 {
        let mut json = to_value(&generated::<T>(seed));
        loosen(&mut json, &mut fastrand::Rng::with_seed(seed));
        let text = json.to_string();
        let read: T = serde_json::from_str(&text).unwrap();
        let stored: T = postcard::from_bytes(&postcard::to_stdvec(&read).unwrap()).unwrap();
        assert_same_bytes(json!(read).to_string().as_bytes(), text.as_bytes(), "the value");
        assert_eq!(stored, read);

        // The marks are no part of the value, or of Kubernetes' formats.
        let bare: T = kubewire::from_slice(&kubewire::protobuf::to_vec(&read)).unwrap();
        let hasher = RandomState::new();
        assert!(bare == read && hasher.hash_one(&bare) == hasher.hash_one(&read));
        assert_same_bytes(&kubewire::json::to_vec(&bare), &kubewire::json::to_vec(&read), "JSON");
    }
}

#[test]
fn what_serde_reads_it_writes_again() {
    comes_back::<Pod>();
    comes_back::<Node>();
    comes_back::<Service>();
    comes_back::<CustomResourceDefinition>();
}

#[test]
fn every_reader_notes_what_is_named() {
    let named = json!({
        "hostNetwork": false, "nodeName": "", "nodeSelector": {}, "tolerations": [],
        "overhead": {"a": "1000m", "b": 2, "c": 0.5, "d": "0.0"},
        "containers": [{"resources": {}, "livenessProbe": {"exec": {"command": []}}}],
        "volumes": [{"configMap": {"name": ""}}],
    });
    let mut with_nulls = named.clone();
    for key in ["hostPID", "hostname", "initContainers", "affinity"] {
        with_nulls[key] = Value::Null;
    }
    let compact: PodSpec = from_value(&with_nulls);
    let pretty = serde_json::to_vec_pretty(&with_nulls).unwrap();
    let mut read = vec![
        compact,
        kubewire::from_slice(&pretty).unwrap(),
        kubewire::Decoder::new().strict(true).decode(&pretty).unwrap(),
        serde_json::from_value(with_nulls.clone()).unwrap(),
    ];
    for format in [kubewire::Format::Yaml, kubewire::Format::Cbor] {
        if let Ok(body) = kubewire::Encoder::new(format).to_vec(&kubewire::Serde(&with_nulls)) {
            read.push(kubewire::Decoder::new().decode_as(format, &body).unwrap());
        }
    }
    for spec in read {
        assert_eq!(json!(spec.clone()), named);
    }
}

#[test]
fn a_field_that_held_something_is_written_when_it_is_emptied() {
    let node: Node = from_value(&json!({
        "metadata": {"finalizers": ["a"], "labels": {"a": "b"}, "resourceVersion": "1",
                     "managedFields": [{"manager": "m"}]},
        "spec": {"unschedulable": true, "podCIDR": "10.0.0.0/24"},
        "status": {"daemonEndpoints": {"kubeletEndpoint": {"Port": 1}}},
    }));
    let through_protobuf = kubewire::from_slice(&kubewire::protobuf::to_vec(&node)).unwrap();
    let through_postcard = postcard::from_bytes(&postcard::to_stdvec(&node).unwrap()).unwrap();
    for mut node in [node, through_protobuf, through_postcard] {
        node.metadata.finalizers.clear();
        node.metadata.labels = Default::default();
        node.metadata.managed_fields.clear();
        node.metadata.resource_version = "".into();
        node.spec.unschedulable = false;
        node.spec.pod_cidr = "".into();
        node.status.daemon_endpoints.kubelet_endpoint.port = 0;
        node.discard_unknown_fields();
        let expected = json!({
            "apiVersion": "v1", "kind": "Node", "metadata": {"finalizers": [], "labels": {}},
            "spec": {"unschedulable": false, "podCIDR": ""},
            "status": {"daemonEndpoints": {"kubeletEndpoint": {"Port": 0}}},
        });
        assert_eq!(json!(node), expected);
    }
}

#[test]
fn a_zero_in_a_literal_is_not_mentioned() {
    assert_eq!(
        json!(ServicePort { port: 80, node_port: 0, ..Default::default() }),
        json!({"port": 80})
    );
    assert_eq!(json!(Node::default().status), json!({}));
    assert_eq!(json!(Condition::default()), json!({"message": ""}));
}

#[test]
fn a_spelling_lasts_as_long_as_its_value() {
    let json = json!({"creationTimestamp": "2024-05-01T12:00:00.5+02:00"});
    let mut metadata: ObjectMeta = serde_json::from_value(json.clone()).unwrap();
    assert_eq!(json!(metadata), json);
    metadata.creation_timestamp = kubewire::Time::from_unix_seconds(0);
    assert_eq!(json!(metadata), json!({"creationTimestamp": "1970-01-01T00:00:00Z"}));

    let duration: kubewire::Duration = serde_json::from_value(json!("5m")).unwrap();
    assert_eq!((json!(duration), duration.to_string()), (json!("5m"), "5m0s".to_owned()));
    let quantity: kubewire::Quantity = serde_json::from_value(json!("1000m")).unwrap();
    assert_eq!((json!(quantity), quantity.as_str()), (json!("1000m"), "1"));
    assert_eq!(json!(&quantity + &quantity), "2");

    // No number that serde has could carry these.
    for digits in ["1e400", "123456789012345678901.5"] {
        let body = format!(r#"{{"overhead":{{"a":{digits}}}}}"#);
        let spec: PodSpec = kubewire::json::from_slice(body.as_bytes()).unwrap();
        assert_eq!(json!(spec), json!({"overhead": {"a": digits}}));
    }
}

#[test]
fn flattened_members_do_not_repeat_each_others_keys() {
    #[derive(Deserialize, Serialize)]
    struct Flat {
        #[serde(flatten)]
        container: Container,
        #[serde(flatten)]
        port: kubewire::api::core::v1::PodDNSConfig,
        #[serde(flatten)]
        rest: BTreeMap<String, Value>,
    }
    let text = r#"{"image":"old","tty":false,"searches":["a"],"other":1}"#;
    let mut flat: Flat = serde_json::from_str(text).unwrap();
    assert_eq!(serde_json::to_string(&flat).unwrap(), text);
    flat.container.image = "new".into();
    flat.rest.insert("other".into(), 2.into());
    assert_eq!(json!(flat), json!({"image": "new", "tty": false, "searches": ["a"], "other": 2}));

    #[derive(Deserialize, Serialize)]
    struct Embedding {
        #[serde(flatten)]
        volume: Volume,
        #[serde(flatten)]
        rest: BTreeMap<String, Value>,
    }
    let embedding: Embedding = serde_json::from_str(r#"{"emptyDir":{},"other":1}"#).unwrap();
    assert!(embedding.volume.volume_source.empty_dir.is_some());
    assert_eq!(json!(embedding.rest), json!({"other": 1}));
}

#[test]
fn what_a_helper_clears_is_written() {
    let mut metadata = ObjectMeta::default();
    metadata.add_finalizer("a");
    metadata.remove_finalizer("a");
    assert_eq!(json!(metadata), json!({"finalizers": []}));

    let ready = PodCondition::default().with_type("Ready");
    let mut conditions = vec![PodCondition { reason: "Old".into(), ..ready.clone() }];
    conditions.set(ready.with_message(""));
    assert_eq!(json!(conditions), json!([{"type": "Ready", "reason": "", "message": ""}]));
}
