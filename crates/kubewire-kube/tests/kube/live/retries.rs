//! What a real refusal does to our client and to kube's default one.

use std::time::Duration;

use k8s_openapi::api::policy::v1::PodDisruptionBudget;
use kube::api::{Patch, PatchParams, PostParams};
use kubewire::api::core::v1::Pod;
use kubewire_kube::Api;
use serde_json::json;
use tokio::time::timeout;

use super::{Live, code, config, create, pod, variable};
use crate::object;

#[tokio::test]
#[ignore = "needs scripts/live"]
async fn live_the_eviction_of_a_protected_pod_is_refused_at_once() {
    let live = Live::shared().await;
    let (pods, params) = (live.api::<Pod>(), PatchParams::default());
    create(&pods, &pod("web")).await;
    let ready = json!({"phase": "Running", "conditions": [{"type": "Ready", "status": "True"}]});
    pods.patch_status("web", &params, &Patch::Merge(json!({"status": ready}))).await.unwrap();

    let budgets = live.kube_api::<PodDisruptionBudget>();
    let budget = object!("metadata": {"name": "web"}, "spec": {"minAvailable": 1, "selector": {}});
    budgets.create(&PostParams::default(), &budget).await.unwrap();
    // No controller runs here, and until one has seen the budget the server asks for a retry.
    let seen = json!({"status": {"observedGeneration": 1, "disruptionsAllowed": 0}});
    budgets.patch_status("web", &params, &Patch::Merge(seen)).await.unwrap();

    // kube's retries would take three minutes or more.
    let (limit, evict) = (Duration::from_secs(60), Default::default());
    let default = kube::Client::try_from(config(&variable("URL"), "TOKEN")).unwrap();
    for pods in [pods, Api::namespaced(default, &live.namespace)] {
        assert_eq!(code(timeout(limit, pods.evict("web", &evict)).await.unwrap()), 429);
    }
    let theirs = live.kube_api::<k8s_openapi::api::core::v1::Pod>();
    assert_eq!(code(timeout(limit, theirs.evict("web", &evict)).await.unwrap()), 429);
}
