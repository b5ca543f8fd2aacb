//! Protobuf into other people's serde types.
#![expect(dead_code, reason = "the fields are filled, and only that is measured")]

use kubewire::{Format, json, protobuf};
use serde::Deserialize;

use crate::Run;
use crate::input::Pods;
use crate::pods::OpenapiPodList;
use crate::timing::time;

#[derive(Deserialize)]
struct Summaries<'a> {
    #[serde(borrow)]
    items: Vec<Summary<'a>>,
}

#[derive(Deserialize)]
struct Summary<'a> {
    #[serde(borrow)]
    metadata: Name<'a>,
    spec: Node<'a>,
    status: Phase<'a>,
}

#[derive(Deserialize)]
struct Name<'a> {
    name: &'a str,
}

#[derive(Deserialize)]
struct Node<'a> {
    #[serde(default, rename = "nodeName")]
    node_name: &'a str,
}

#[derive(Deserialize)]
struct Phase<'a> {
    #[serde(default)]
    phase: &'a str,
}

pub fn from_protobuf(run: &mut Run, pods: &Pods) {
    let Pods { name, body, .. } = pods;
    run.row(format!("{name}: name, node and phase from protobuf"), pods.time(), |go| {
        let ours = time(|| protobuf::deserialize::<Summaries<'_>>(body).unwrap());
        (ours, [Some(go.time("decode", Format::Protobuf, body)), None, None])
    });
    let work = "k8s-openapi's types from protobuf, against JSON";
    run.row(format!("{name}: {work}"), pods.time(), |_| {
        let text = json::to_vec(&pods.decode());
        let ours = time(|| protobuf::deserialize::<OpenapiPodList>(body).unwrap());
        let openapi = time(|| serde_json::from_slice::<OpenapiPodList>(&text).unwrap());
        (ours, [None, None, Some(openapi)])
    });
}
