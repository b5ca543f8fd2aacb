//! An older server's protobuf fills the fields that Kubernetes has since removed.

use std::pin::pin;

use futures_util::TryStreamExt;
use k8s_openapi::api::core::v1::Pod;
use kube::runtime::WatchStreamExt;
use kube::runtime::watcher::Config;
use kubewire::{Encoder, Format, Object};
use kubewire_kube::SerdeApi;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Mock, PROTOBUF, Reply};

/// What k8s-openapi has under its feature `v1_35`, which cannot be on together with `latest`.
#[derive(Clone, Debug, Deserialize, kube::Resource)]
#[resource(inherit = Pod)]
struct OlderPod {
    metadata: kube::api::ObjectMeta,
    spec: OlderSpec,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
struct OlderSpec {
    workload_ref: Option<Value>,
}

fn in_protobuf(value: &Value) -> Reply {
    let object: Object = kubewire::from_slice(value.to_string().as_bytes()).unwrap();
    Reply::new(200, PROTOBUF, Encoder::new(Format::Protobuf).to_vec(&object).unwrap())
}

#[tokio::test]
async fn a_get_and_a_watcher_fill_workload_ref() {
    let workload = json!({"name": "train", "podGroup": "workers"});
    let pod = json!({"apiVersion": "v1", "kind": "Pod", "spec": {"workloadRef": workload}});
    let metadata = json!({"resourceVersion": "1"});
    let list = json!({"apiVersion": "v1", "kind": "PodList", "metadata": metadata, "items": [pod]});
    let mock = Mock::new([in_protobuf(&pod), in_protobuf(&list)]);
    let api = kube::Api::<OlderPod>::default_namespaced(mock.client.clone());

    let got = SerdeApi::from(api.clone()).get("web").await.unwrap();
    let mut watched = pin!(kubewire_kube::watcher(api, Config::default()).applied_objects());
    for pod in [got, watched.try_next().await.unwrap().unwrap()] {
        assert_eq!(pod.spec.workload_ref.as_ref(), Some(&workload));
    }
}
