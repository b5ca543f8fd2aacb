//! Protobuf into other people's serde types.
#![expect(dead_code, reason = "the fields are filled, and only that is measured")]

use kubewire::{Format, protobuf};
use serde::Deserialize;

use crate::Run;
use crate::pods::{OpenapiPodList, TIME};
use crate::support::capture;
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
    #[serde(rename = "nodeName")]
    node_name: &'a str,
}

#[derive(Deserialize)]
struct Phase<'a> {
    phase: &'a str,
}

pub fn from_protobuf(run: &mut Run) {
    let (body, text) = (capture("pods-500.pb"), capture("pods-500.json"));
    run.row("500 pods: name, node and phase from protobuf", TIME, |go| {
        let ours = time(|| protobuf::deserialize::<Summaries<'_>>(&body).unwrap());
        (ours, [Some(go.time("decode", Format::Protobuf, &body)), None, None])
    });
    run.row("500 pods: k8s-openapi's types from protobuf, against JSON", TIME, |_| {
        let ours = time(|| protobuf::deserialize::<OpenapiPodList>(&body).unwrap());
        (
            ours,
            [None, None, Some(time(|| serde_json::from_slice::<OpenapiPodList>(&text).unwrap()))],
        )
    });
}
