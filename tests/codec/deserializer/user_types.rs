use std::collections::BTreeMap;

use kubewire::api::core::v1::{Pod, PodList};
use kubewire::protobuf::deserialize;
use serde::Deserialize;
use serde_json::Value;

use crate::support::{capture, envelope, field};

#[derive(Debug, PartialEq, Deserialize)]
struct Pods<'a> {
    kind: &'a str,
    #[serde(borrow)]
    items: Vec<SlimPod<'a>>,
}

#[derive(Debug, PartialEq, Deserialize)]
struct SlimPod<'a> {
    #[serde(borrow)]
    metadata: Metadata<'a>,
    spec: Spec<'a>,
    status: Status,
}

#[derive(Debug, PartialEq, Deserialize)]
struct Metadata<'a> {
    name: Name<'a>,
    #[serde(borrow, default)]
    labels: BTreeMap<&'a str, &'a str>,
}

#[derive(Debug, PartialEq, Deserialize)]
struct Name<'a>(&'a str);

#[derive(Debug, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Spec<'a> {
    node_name: Option<&'a str>,
    priority: Option<u16>,
    containers: Vec<Container<'a>>,
}

#[derive(Debug, PartialEq, Deserialize)]
struct Container<'a> {
    #[serde(borrow)]
    resources: BTreeMap<Bound, BTreeMap<&'a str, &'a str>>,
    #[serde(flatten)]
    rest: BTreeMap<String, Value>,
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Bound {
    Limits,
    Requests,
}

#[derive(Debug, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Status {
    phase: Phase,
    #[serde(default)]
    container_statuses: Vec<ContainerStatus>,
}

#[derive(Debug, PartialEq, Deserialize)]
enum Phase {
    Pending,
    Running,
    Succeeded,
    Failed,
}

#[derive(Debug, PartialEq, Deserialize)]
struct ContainerStatus {
    state: State,
}

#[derive(Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase", rename_all_fields = "camelCase")]
enum State {
    Waiting { reason: String },
    Running { started_at: String },
    Terminated { exit_code: i32 },
}

#[test]
fn a_small_struct_borrows_what_it_asks_for() {
    let (protobuf, json) = (capture("pods-500.pb"), capture("pods-500.json"));
    let pods: Pods<'_> = deserialize(&protobuf).unwrap();
    assert_eq!((pods.kind, pods.items.len()), ("PodList", 500));
    assert_eq!(pods, serde_json::from_slice(&json).unwrap());
}

#[test]
fn our_own_types_are_filled_too() {
    let body = capture("pods-500.pb");
    assert_eq!(deserialize::<PodList>(&body).unwrap(), kubewire::from_slice(&body).unwrap());
}

#[test]
fn what_is_ignored_is_not_read() {
    #[derive(Deserialize)]
    struct Named<'a> {
        #[serde(borrow)]
        metadata: Metadata<'a>,
    }
    let body = envelope::<Pod>(&[field(1, &field(1, b"web")), field(2, b"\xff\xff")].concat());
    assert_eq!(deserialize::<Named<'_>>(&body).unwrap().metadata.name, Name("web"));
    assert_eq!(deserialize::<Value>(&body).unwrap_err().path().unwrap(), "spec");
}

#[test]
fn text_that_is_not_utf8_is_repaired_in_both_formats() {
    let protobuf = envelope::<Pod>(&field(1, &field(1, b"a\xe2\x82")));
    for body in [&protobuf[..], b"{\"metadata\":{\"name\":\"a\xe2\x82\"}}"] {
        let pod: kubewire::Serde<Value> = kubewire::from_slice(body).unwrap();
        assert_eq!(pod["metadata"]["name"], "a\u{fffd}\u{fffd}");
    }
}
