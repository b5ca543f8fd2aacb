//! A custom resource that embeds kubewire's types.

mod damage;
mod property;

use futures_util::{StreamExt, TryStreamExt};
use k8s_openapi::apiextensions_apiserver::pkg::apis::apiextensions::v1::CustomResourceDefinition;
use kube::api::{Patch, PatchParams, PostParams};
use kube::runtime::{WatchStreamExt, watcher::Config};
use kube::{CustomResource, CustomResourceExt};
use kubewire::api::core::v1::{ConfigMap, PodTemplateSpec};
use kubewire::api::meta::v1::Condition;
use kubewire::{Duration, IntOrString, Quantity};
use kubewire_kube::SerdeApi;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{Live, code, eventually, pod};
use crate::object;

#[derive(Clone, CustomResource, Debug, Deserialize, JsonSchema, PartialEq, Serialize)]
#[kube(group = "example.com", version = "v1", kind = "Workload", namespaced)]
#[kube(status = "WorkloadStatus", derive = "PartialEq")]
struct WorkloadSpec {
    template: PodTemplateSpec,
    storage: Quantity,
    surge: IntOrString,
    timeout: Option<Duration>,
    config: Option<ConfigMap>,
}

#[derive(Clone, Debug, Deserialize, JsonSchema, PartialEq, Serialize)]
struct WorkloadStatus {
    conditions: Vec<Condition>,
}

#[tokio::test]
#[ignore = "needs scripts/live"]
async fn live_a_custom_resource_embeds_our_types() {
    let live = Live::shared().await;
    let definitions = kube::Api::<CustomResourceDefinition>::all(live.client.clone());
    let (post, patch) = (PostParams::default(), PatchParams::apply("test"));
    let definition = Patch::Apply(Workload::crd());
    definitions.patch(Workload::crd_name(), &patch, &definition).await.unwrap();
    let workloads = SerdeApi::from(live.kube_api::<Workload>());
    eventually(true, async || workloads.list(&Default::default()).await.is_ok()).await;

    let template = json!({"metadata": {"labels": {"app": "shop"}}, "spec": pod("web").spec});
    let spec = object!("template": template, "storage": "1536Mi", "surge": "25%");
    let workload = Workload::new("web", spec);
    let mut created = workloads.create(&post, &workload).await.unwrap();
    assert_eq!(created.spec, workload.spec);

    let events = kubewire_kube::watcher(live.kube_api::<Workload>(), Config::default());
    let mut seen = events.applied_objects().boxed();
    assert_eq!(seen.try_next().await.unwrap().unwrap(), created);
    created.status = Some(object!("conditions": [{
        "type": "Ready", "status": "True", "reason": "Done", "message": "",
        "lastTransitionTime": "2024-05-01T10:00:00Z",
    }]));
    let replaced = workloads.replace_status("web", &post, &created).await.unwrap();
    assert_eq!(replaced.status, created.status);
    assert_eq!(seen.try_next().await.unwrap().unwrap(), replaced);
    assert_eq!(workloads.metadata_only().get("web").await.unwrap().metadata, replaced.metadata);

    for bad in [
        json!({"storage": "lots"}),
        json!({"storage": "1e9999999999"}),
        json!({"surge": 1_i64 << 31}),
        json!({"template": {"spec": {"hostPID": "yes"}}}),
        json!({"template": {"spec": {"priority": 3_000_000_000_u32}}}),
        json!({"template": {"metadata": {"creationTimestamp": "2024-01-01t00:00:00z"}}}),
        json!({"template": {"metadata": {"creationTimestamp": "2024-01-01T00:00:00+25:00"}}}),
        json!({"timeout": "9999999999h"}),
        json!({"config": {"kind": "Secret"}}),
        json!({"config": {"apiVersion": "apps/v1"}}),
    ] {
        let bad = Patch::Merge(json!({"spec": bad}));
        assert_eq!(code(workloads.patch("web", &PatchParams::default(), &bad).await), 422);
    }
}
