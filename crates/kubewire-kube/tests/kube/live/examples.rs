//! The programs in examples/.

use std::path::Path;

use kube::api::{Patch, PatchParams, PostParams};
use kubewire::api::admissionregistration::v1::MutatingWebhookConfiguration;
use kubewire::api::coordination::v1::Lease;
use kubewire::api::core::v1::{Pod, Secret};
use kubewire_kube::Api;
use serde_json::json;
use tokio::net::TcpListener;

use super::{Live, client, code, create, eventually, pod, variable};
use crate::examples::sidecar_webhook::https;
use crate::examples::{authorization_webhook, crash_loop, reflector, sidecar_webhook};
use crate::object;

/// Serves on loopback, and gives the URL and the throwaway certificate.
async fn start_webhook(handler: https::Handler) -> (String, String) {
    let identity = rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()]).unwrap();
    let (certificate, key) = (identity.cert.pem(), identity.signing_key.serialize_pem());
    let tls = https::tls(certificate.as_bytes(), key.as_bytes()).unwrap();
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("https://{}", listener.local_addr().unwrap());
    tokio::spawn(https::serve(listener, tls, handler));
    (url, certificate)
}

#[tokio::test]
#[ignore = "needs scripts/live"]
async fn live_the_reflector_holds_the_same_before_and_after() {
    let live = Live::shared().await;
    create(&live.api(), &pod("listed")).await;
    let (before, after) = (reflector::before(live.kube_api()), reflector::after(live.kube_api()));
    after.wait_until_ready().await.unwrap();
    create(&live.api(), &pod("watched")).await;
    eventually((2, 2), async || (before.len(), after.len())).await;
    for pod in before.state() {
        assert_eq!(after.get(&(&*pod).into()), Some(pod));
    }
}

#[tokio::test]
#[ignore = "needs scripts/live"]
async fn live_the_leader_marks_crash_loops_and_a_rival_takes_over() {
    let live = Live::shared().await;
    let (pods, leases) = (live.api::<Pod>(), live.api::<Lease>());
    let start = |identity| {
        let (client, namespace) = (live.client.clone(), live.namespace.clone());
        tokio::spawn(async move { crash_loop::run(client, &namespace, identity).await })
    };
    let lease = async || leases.get_opt(crash_loop::LEASE).await.unwrap().unwrap_or_default().spec;
    let set_waiting = async |name, reason| {
        let container = json!({"name": "setup", "state": {"waiting": {"reason": reason}}});
        let patch = Patch::Merge(json!({"status": {"initContainerStatuses": [container]}}));
        pods.patch_status(name, &PatchParams::default(), &patch).await.unwrap()
    };
    let marked = async || {
        let list = pods.list(&kube::api::ListParams::default().labels(crash_loop::LABEL)).await;
        list.unwrap().into_iter().map(|pod| pod.metadata.name.to_string()).collect::<String>()
    };
    for name in ["a", "b"] {
        create(&pods, &pod(name)).await;
    }
    let crashing = set_waiting("a", "CrashLoopBackOff").await;
    set_waiting("b", "PodInitializing").await;

    let leader = start("first");
    eventually("a".to_owned(), marked).await;
    let after = pods.get("a").await.unwrap();
    assert_eq!((after.spec, after.status), (crashing.spec, crashing.status));
    assert_eq!(after.metadata.labels["app"], "shop");

    let _rival = start("second");
    for _ in 0..2 {
        let renewed = lease().await.renew_time;
        eventually(true, async || lease().await.renew_time > renewed).await;
    }
    assert_eq!(lease().await.holder_identity.unwrap(), "first");

    leader.abort();
    assert!(leader.await.unwrap_err().is_cancelled());
    set_waiting("a", "PodInitializing").await;
    set_waiting("b", "CrashLoopBackOff").await;
    eventually("b".to_owned(), marked).await;
    let lease = lease().await;
    assert_eq!((lease.holder_identity, lease.lease_transitions), (Some("second".into()), Some(1)));
}

#[tokio::test]
#[ignore = "needs scripts/live"]
async fn live_the_apiserver_applies_the_sidecar_patch() {
    let live = Live::shared().await;
    let pods = live.api::<Pod>();
    let dry_run = PostParams { dry_run: true, ..Default::default() };
    let plain = pods.create(&dry_run, &pod("web")).await.unwrap();

    let (url, certificate) = start_webhook(sidecar_webhook::review).await;
    let mut configuration: MutatingWebhookConfiguration = object!(
        "metadata": {"name": live.namespace},
        "webhooks": [{
            "name": "sidecar.example.com", "clientConfig": {"url": url}, "timeoutSeconds": 30,
            "admissionReviewVersions": ["v1"], "sideEffects": "None",
            "namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": live.namespace}},
            "rules": [{
                "operations": ["CREATE"], "apiGroups": [""], "apiVersions": ["v1"],
                "resources": ["pods"],
            }],
        }],
    );
    configuration.webhooks[0].client_config.ca_bundle = certificate.into();
    let configurations = Api::all(live.client.clone());
    create(&configurations, &configuration).await;
    let containers =
        async || pods.create(&dry_run, &pod("web")).await.unwrap().spec.containers.len();
    eventually(2, containers).await;

    let mut mutated = create(&pods, &pod("web")).await;
    let mut again = pod("again");
    again.spec = mutated.spec.clone();
    assert_eq!(create(&pods, &again).await.spec, mutated.spec);
    assert_eq!(mutated.spec.containers.pop().unwrap().name, sidecar_webhook::SIDECAR);
    assert_eq!((mutated.spec, mutated.metadata.labels), (plain.spec, plain.metadata.labels));
    configurations.delete(&live.namespace, &Default::default()).await.unwrap();
}

#[tokio::test]
#[ignore = "needs scripts/live"]
async fn live_the_apiserver_obeys_the_authorization_webhook() {
    let mut live = Live::alone().await;
    let user = || client(&variable("URL"), "USER_TOKEN");
    let list_pods = async |namespace| {
        Api::<Pod>::namespaced(user(), namespace).list(&Default::default()).await.map(drop)
    };
    assert_eq!(code(list_pods("sandbox-user").await), 403);

    let (url, certificate) = start_webhook(authorization_webhook::review).await;
    // Beside the server's other files, which are removed with it.
    let file = |name| Path::new(&variable("CA")).with_file_name(name);
    let cluster = json!({"server": url, "certificate-authority": file("webhook.crt")});
    let config = json!({
        "apiVersion": "v1", "kind": "Config", "current-context": "a",
        "clusters": [{"name": "a", "cluster": cluster}],
        "contexts": [{"name": "a", "context": {"cluster": "a"}}],
    });
    std::fs::write(file("webhook.crt"), certificate).unwrap();
    std::fs::write(file("webhook.json"), config.to_string()).unwrap();
    let config = format!("--authorization-webhook-config-file={}", file("webhook.json").display());
    let flags = ["--authorization-mode=Webhook", "--authorization-webhook-version=v1", &config];
    live.restart(&flags).await;

    let (own, other) = (list_pods("sandbox-user").await, list_pods("sandbox-other").await);
    let write =
        Api::<Pod>::namespaced(user(), "sandbox-user").delete("a", &Default::default()).await;
    let secret = Api::<Secret>::namespaced(user(), "sandbox-user").get("a").await;
    live.restart(&[]).await;

    own.unwrap();
    assert_eq!((code(other), code(write)), (403, 403));
    let refusal = secret.unwrap_err().to_string();
    assert!(refusal.contains("the secrets of a sandbox are closed"), "{refusal}");
}
