//! examples/operator. The server has no controllers, so the test plays their part.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use kube::api::{DeleteParams, ListParams, Patch, PatchParams, PostParams};
use kubewire::Conditions;
use kubewire::api::apps::v1::Deployment;
use kubewire::api::batch::v1::Job;
use kubewire::api::core::v1::{ConfigMap, Service};
use kubewire::api::events::v1::Event;
use serde_json::{Value, json};

use super::{Live, create, eventually, pod};
use crate::examples::operator::{self, app::App};
use crate::object;

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs scripts/live"]
async fn live_the_operator_from_creation_to_deletion() {
    let mut live = Live::alone().await;
    operator::install(live.client.clone()).await.unwrap();
    let running = tokio::spawn(operator::run(live.client.clone()));

    let (apps, params) = (live.kube_api::<App>(), PatchParams::default());
    let (deployments, services) = (live.api::<Deployment>(), live.api::<Service>());
    let (jobs, maps) = (live.api::<Job>(), live.api::<ConfigMap>());
    let deployment = async || deployments.get_opt("shop").await.unwrap().unwrap_or_default();
    let replicas = async || deployment().await.spec.replicas;
    let ports = async || {
        let ports = services.get_opt("shop").await.unwrap().unwrap_or_default().spec.ports;
        ports.iter().map(|it| (it.port, it.target_port.as_int())).collect::<Vec<_>>()
    };
    let ready = async || {
        let conditions = apps.get("shop").await.unwrap().status.unwrap_or_default().conditions;
        conditions.find("Ready").cloned().unwrap_or_default()
    };
    let reason = async || ready().await.reason;

    // Creation.
    let template = json!({"spec": pod("any").spec});
    let spec = object!(
        "replicas": 2, "template": template, "setup": template, "ports": [{"port": 80}],
        "config": "settings",
    );
    let app = apps.create(&PostParams::default(), &App::new("shop", spec)).await.unwrap();
    eventually("SettingUp".into(), reason).await;
    assert_eq!((replicas().await, ports().await), (Some(2), vec![(80, Some(80))]));
    for metadata in [
        deployment().await.metadata,
        services.get("shop").await.unwrap().metadata,
        jobs.get("shop").await.unwrap().metadata,
    ] {
        assert_eq!(Some(metadata.controller().unwrap().uid.to_string()), app.metadata.uid);
    }

    // The children's progress.
    let since = ready().await.last_transition_time;
    let now = kubewire::Time::now();
    let done = |type_| json!({"type": type_, "status": "True"});
    let status = json!({
        "startTime": now, "completionTime": now, "succeeded": 1,
        "conditions": [done("SuccessCriteriaMet"), done("Complete")],
    });
    jobs.patch_status("shop", &params, &Patch::Merge(json!({"status": status}))).await.unwrap();
    eventually("Starting".into(), reason).await;
    assert_eq!(ready().await.last_transition_time, since);
    let status = json!({"status": {"replicas": 2, "readyReplicas": 2, "availableReplicas": 2}});
    deployments.patch_status("shop", &params, &Patch::Merge(status)).await.unwrap();
    eventually("True".into(), async || ready().await.status).await;

    // The ConfigMap that it follows.
    let config_version = async || {
        deployment().await.spec.template.metadata.annotations["example.com/config-version"].clone()
    };
    let version = create(&maps, &object!("metadata": {"name": "settings"})).await.metadata;
    eventually(version.resource_version, config_version).await;

    // Drift. What the operator has no opinion on stays.
    let foreign = Patch::Strategic(json!({"spec": {"ports": [{"port": 80, "targetPort": 8080}]}}));
    services.patch("shop", &params, &foreign).await.unwrap();
    deployments.scale("shop", &params, 7).await.unwrap();
    eventually(Some(2), replicas).await;

    // Scale to zero, and back.
    for (count, generation) in [(0, 2), (1, 3)] {
        let patch = Patch::Merge(json!({"spec": {"replicas": count}}));
        apps.patch("shop", &params, &patch).await.unwrap();
        eventually(generation, async || ready().await.observed_generation).await;
        assert_eq!((replicas().await, ports().await), (Some(count), vec![(80, Some(8080))]));
    }

    // A restart. Each change waits until the operator is idle, so that it takes its own watch.
    let idle = async || tokio::time::sleep(Duration::from_millis(500)).await;
    idle().await;
    live.restart(&[]).await;
    let back = Instant::now();
    services.delete("shop", &DeleteParams::default()).await.unwrap();
    eventually(vec![(80, Some(80))], ports).await;
    idle().await;
    deployments.scale("shop", &params, 7).await.unwrap();
    eventually(Some(1), replicas).await;
    idle().await;
    maps.delete("settings", &DeleteParams::default()).await.unwrap();
    eventually("".into(), config_version).await;
    eprintln!("recovered {:?} after the restart", back.elapsed());
    assert!(back.elapsed() < Duration::from_secs(15), "recovered after {:?}", back.elapsed());

    // Deletion.
    let deleting = apps.delete("shop", &DeleteParams::default()).await.unwrap().unwrap_left();
    assert_eq!(deleting.metadata.finalizers.unwrap(), ["example.com/app-operator"]);
    eventually(true, async || apps.get_opt("shop").await.unwrap().is_none()).await;
    assert_eq!(replicas().await, Some(0));
    let events = live.api::<Event>().list(&ListParams::default()).await.unwrap();
    let events = events.into_iter().filter(|event| event.regarding.kind == "App");
    let mut reasons: Vec<_> = events.map(|event| event.reason).collect();
    reasons.dedup();
    assert_eq!(reasons, ["SettingUp", "Starting", "Available", "Stopped"]);
    running.abort();
}

/// A client that notes each request but the lists and watches of the whole cluster.
fn counting(client: &kube::Client) -> (kube::Client, Arc<Mutex<Vec<String>>>) {
    let (client, requests) = (client.clone(), Arc::new(Mutex::new(Vec::new())));
    let log = requests.clone();
    let service = tower::service_fn(move |request: http::Request<kube::client::Body>| {
        let (client, path) = (client.clone(), request.uri().path());
        if request.method() != "GET"
            || path.contains("/namespaces/")
            || path.ends_with(".example.com")
        {
            log.lock().unwrap().push(format!("{} {path}", request.method()));
        }
        async move { client.send(request).await }
    });
    (kube::Client::new(service, "default"), requests)
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs scripts/live"]
async fn live_the_operator_is_silent_at_rest() {
    let live = Live::alone().await;
    let (client, requests) = counting(&live.client);
    let start = async || {
        operator::install(client.clone()).await.unwrap();
        tokio::spawn(operator::run(client.clone())).abort_handle()
    };
    let made = async || {
        tokio::time::sleep(Duration::from_secs(2)).await;
        std::mem::take(&mut *requests.lock().unwrap())
    };
    let running = start().await;
    let (apps, deployments, params) =
        (live.kube_api::<App>(), live.api::<Deployment>(), PatchParams::default());
    let env = async || {
        let deployment = deployments.get_opt("shop").await.unwrap().unwrap_or_default();
        let variables = deployment.spec.template.spec.containers.into_iter().flat_map(|it| it.env);
        variables.map(|it| format!("{}={}", it.name, it.value)).collect::<Vec<_>>().join(" ")
    };
    let template = |env: Value| {
        let container = json!({"name": "app", "image": "app", "env": env, "resources": {"limits": {"cpu": "0.5"}}});
        json!({"spec": {"containers": [container]}})
    };
    let node = json!({"name": "NODE", "valueFrom": {"fieldRef": {"fieldPath": "spec.nodeName"}}});
    let first = template(json!([node, {"name": "A", "value": "1"}]));
    let spec = object!("replicas": 2, "template": first, "setup": first, "ports": [{"port": 80}], "config": "none");
    apps.create(&PostParams::default(), &App::new("shop", spec)).await.unwrap();
    eventually("NODE= A=1".to_owned(), env).await;
    eventually(true, async || made().await.is_empty()).await;

    // Each of these reconciles the App. The second controller's condition is no conflict.
    let condition = json!({"type": "Scanned", "status": "True", "reason": "Done", "message": "", "lastTransitionTime": kubewire::Time::now()});
    let status = json!({"apiVersion": "example.com/v1", "kind": "App", "status": {"conditions": [condition]}});
    let app = apps
        .patch_status("shop", &PatchParams::apply("scanner"), &Patch::Apply(status))
        .await
        .unwrap();
    assert_eq!(app.status.unwrap().conditions.len(), 2);
    let note = Patch::Merge(json!({"metadata": {"annotations": {"a": "b"}}}));
    deployments.patch("shop", &params, &note).await.unwrap();
    assert_eq!(made().await, [""; 0]);

    running.abort();
    let running = start().await;
    assert_eq!(made().await, [""; 0]);

    // Drift takes one request.
    let drift = json!({"spec": {"template": template(json!([{"name": "A", "value": "2"}]))}});
    deployments.patch("shop", &params, &Patch::Strategic(drift)).await.unwrap();
    eventually("NODE= A=1".to_owned(), env).await;
    let repair = format!("PATCH /apis/apps/v1/namespaces/{}/deployments/shop", live.namespace);
    assert_eq!(made().await, [repair]);

    let fewer = json!({"spec": {"template": template(json!([node]))}});
    apps.patch("shop", &params, &Patch::Merge(fewer)).await.unwrap();
    eventually("NODE=".to_owned(), env).await;
    apps.delete("shop", &DeleteParams::default()).await.unwrap();
    eventually(true, async || apps.get_opt("shop").await.unwrap().is_none()).await;
    running.abort();
}
