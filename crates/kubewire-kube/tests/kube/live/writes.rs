//! A write changes only what the caller set.

use kube::api::{Patch, PatchParams, PostParams};
use kube::{CustomResource, CustomResourceExt};
use kubewire::api::apiextensions::v1::CustomResourceDefinition;
use kubewire::api::apps::v1::Deployment;
use kubewire::api::autoscaling::v1::Scale;
use kubewire::api::core::v1::{ConfigMap, Pod, PodTemplateSpec, ServicePort};
use kubewire::api::rbac::v1::Role;
use kubewire_kube::{Api, SerdeApi};
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Live, code, create, deployment, eventually, pod};
use crate::object;

#[derive(Clone, CustomResource, Debug, Default, Deserialize, JsonSchema, Serialize)]
#[kube(group = "example.com", version = "v1", kind = "Plain", namespaced, status = "PlainStatus")]
struct PlainSpec {
    #[serde(default)]
    template: PodTemplateSpec,
    #[serde(flatten)]
    ports: Ports,
}

#[derive(Clone, Debug, Default, Deserialize, JsonSchema, Serialize)]
struct Ports {
    #[serde(default)]
    port: ServicePort,
}

#[derive(Clone, Debug, Default, Deserialize, JsonSchema, Serialize)]
struct PlainStatus {
    port: ServicePort,
}

/// Defines the kind, and makes an object `a` of it with containers and a target port.
pub(super) async fn with_object<K>(live: &Live) -> kube::Api<K>
where
    K: kube::Resource<DynamicType = (), Scope = kube::core::NamespaceResourceScope>,
    K: CustomResourceExt + Clone + std::fmt::Debug + DeserializeOwned + Serialize,
{
    let definitions = Api::<CustomResourceDefinition>::all(live.client.clone());
    let definition = kubewire::convert(&K::crd()).unwrap();
    definitions.apply(&PatchParams::apply("test"), &definition).await.unwrap();
    let api = live.kube_api::<K>();
    eventually(true, async || api.list(&Default::default()).await.is_ok()).await;
    let port = json!({"port": 1, "targetPort": 8080});
    let spec = json!({"template": {"spec": pod("any").spec}, "port": port});
    let object = object!("metadata": {"name": "a"}, "spec": spec);
    api.create(&PostParams::default(), &object).await.unwrap();
    api
}

fn labelled() -> PodTemplateSpec {
    object!("metadata": {"labels": {"tier": "web"}})
}

fn port(port: i32) -> ServicePort {
    ServicePort { port, ..Default::default() }
}

#[track_caller]
fn assert_kept(template: &PodTemplateSpec, port: &ServicePort, number: i32) {
    assert_eq!(*template, PodTemplateSpec { spec: pod("any").spec, ..labelled() });
    assert_eq!((port.port, port.target_port.as_int()), (number, Some(8080)));
}

#[tokio::test]
#[ignore = "needs scripts/live"]
async fn live_a_label_leaves_a_roles_rules() {
    let live = Live::shared().await;
    let roles = live.api::<Role>();
    let rule = json!({"apiGroups": [""], "resources": ["pods"], "verbs": ["get"]});
    let rules = create(&roles, &object!("metadata": {"name": "a"}, "rules": [rule])).await.rules;

    let role = |label: &str| -> Role { object!("metadata": {"name": "a", "labels": {label: "1"}}) };
    let patches = [Patch::Merge(role("m")), Patch::Strategic(role("s")), Patch::Apply(role("a"))];
    for (index, patch) in patches.iter().enumerate() {
        let patched = roles.patch("a", &PatchParams::apply("me"), patch).await.unwrap();
        assert_eq!((patched.metadata.labels.len(), &patched.rules), (index + 1, &rules));
    }
}

#[tokio::test]
#[ignore = "needs scripts/live"]
async fn live_a_custom_resource_keeps_what_its_structs_leave_unset() {
    let live = Live::shared().await;
    let kubes = with_object::<Plain>(&live).await;
    let (api, force) = (SerdeApi::from(kubes.clone()), PatchParams::apply("me").force());
    let intent = |number| {
        Plain::new("a", PlainSpec { template: labelled(), ports: Ports { port: port(number) } })
    };
    let check = |result: kube::Result<Plain>, number| {
        let spec = result.unwrap().spec;
        assert_kept(&spec.template, &spec.ports.port, number);
    };
    check(api.patch("a", &Default::default(), &Patch::Merge(intent(2))).await, 2);
    check(api.patch("a", &force, &Patch::Apply(intent(3))).await, 3);
    check(api.apply(&force, &intent(4)).await, 4);
    check(kubes.patch("a", &force, &Patch::Apply(intent(5))).await, 5);
    let literal = Patch::Merge(json!({"spec": intent(6).spec}));
    check(kubes.patch("a", &Default::default(), &literal).await, 6);

    // An object that was read has managedFields and a namespace.
    let everywhere = SerdeApi::from(kube::Api::all(live.client.clone()));
    check(everywhere.apply(&force, &api.get("a").await.unwrap()).await, 6);

    let zeroed = api.apply_with(&force, &intent(7), &["/spec/port/targetPort"]).await.unwrap();
    assert_eq!(zeroed.spec.ports.port, port(7));

    let status = Patch::Merge(json!({"status": {"port": {"port": 1, "targetPort": 8080}}}));
    let stale = api.get("a").await.unwrap();
    let mut read = api.patch_status("a", &Default::default(), &status).await.unwrap();
    read.status = Some(PlainStatus { port: port(9) });
    let port = api.apply_status(&force, &read).await.unwrap().status.unwrap().port;
    assert_eq!((port.port, port.target_port.as_int()), (9, Some(8080)));
    read.metadata.resource_version = None;
    let zeroed = api.apply_status_with(&force, &read, &["/status/port/targetPort"]).await.unwrap();
    assert_eq!(zeroed.status.unwrap().port, self::port(9));
    assert_eq!(code(api.apply_status(&force, &stale).await), 409);
}

#[tokio::test]
#[ignore = "needs scripts/live"]
async fn live_every_way_to_scale_reaches_zero() {
    let live = Live::shared().await;
    let deployments = live.api::<Deployment>();
    create(&deployments, &deployment()).await;
    let (plain, force) = (PatchParams::default(), PatchParams::apply("me").force());
    let none: Scale = object!("metadata": {"name": "web"});
    let body = kubewire::patch::apply(&none).unwrap();
    for way in 0..5 {
        assert_eq!(deployments.scale("web", &plain, 3).await.unwrap().spec.replicas, 3);
        let scaled = match way {
            0 => deployments.patch_scale("web", &plain, &Patch::Merge(&none)).await,
            1 => deployments.patch_scale("web", &plain, &Patch::Strategic(&none)).await,
            2 => deployments.patch_scale("web", &force, &Patch::Apply(&none)).await,
            3 => deployments.patch_scale("web", &force, &Patch::Apply(&body)).await,
            _ => deployments.scale("web", &plain, 0).await,
        };
        assert_eq!(scaled.unwrap().spec.replicas, 0, "way {way}");
        assert_eq!(deployments.get("web").await.unwrap().spec.replicas, Some(0), "way {way}");
    }
}

#[tokio::test]
#[ignore = "needs scripts/live"]
async fn live_an_apply_stores_any_text_as_given() {
    let live = Live::shared().await;
    let mut map: ConfigMap = object!("metadata": {"name": "a"});
    let every = ('\0'..='\u{10010}').chain(['😀', '\u{1ffff}', char::MAX]);
    map.data.insert("spaced", every.clone().flat_map(|it| [' ', it]).collect::<String>());
    map.data.insert("dense", every.collect::<String>());
    for (index, text) in ["null", "~", "yes", "1e3", "<<", r"\ud83d", " \n\n "].iter().enumerate() {
        map.data.insert(index.to_string(), *text);
    }
    let (api, params) = (live.api::<ConfigMap>(), PatchParams::apply("me").dry_run());
    assert!(api.apply(&params, &map).await.unwrap().data == map.data);

    let theirs: k8s_openapi::api::core::v1::ConfigMap = kubewire::convert(&map).unwrap();
    let serde_api = SerdeApi::from(live.kube_api());
    assert!(serde_api.apply(&params, &theirs).await.unwrap().data == theirs.data);
    let literal = Patch::Apply(json!(theirs));
    assert!(api.patch("a", &params, &literal).await.unwrap().data == map.data);

    // The bytes, as another client would send them.
    let urls =
        kube::core::Request::new(format!("/api/v1/namespaces/{}/configmaps", live.namespace));
    let request = urls.patch("a", &params, &Patch::Apply(())).unwrap();
    let body = kubewire::patch::apply(&map).unwrap().as_bytes().to_vec();
    let stored: Value = live.client.request(request.map(|_| body)).await.unwrap();
    assert!(stored["data"] == json!(map.data));
}

#[tokio::test]
#[ignore = "needs scripts/live"]
async fn live_a_status_is_written_by_its_own_call_and_no_other() {
    let live = Live::shared().await;
    let (pods, params) = (live.api::<Pod>(), PatchParams::apply("me"));
    let before = create(&pods, &pod("web")).await;
    let mut after = before.clone();
    after.metadata.labels.insert("tier", "web");
    after.status.message = "seen".into();

    let error = pods.patch_changes(&params, &before, &after).await.unwrap_err().to_string();
    assert!(error.contains("status of this Pod") && error.contains("apply_status"), "{error}");
    assert_eq!(pods.get("web").await.unwrap(), before);

    let applied = pods.apply_status(&params, &after).await.unwrap();
    assert_eq!((applied.status, applied.metadata.labels), (after.status, before.metadata.labels));
}

#[tokio::test]
#[ignore = "needs scripts/live"]
async fn live_changes_to_a_stale_list_are_a_conflict() {
    let live = Live::shared().await;
    let (maps, params) = (live.api::<ConfigMap>(), PatchParams::default());
    let before = create(&maps, &ConfigMap::default().with_name("a")).await;
    let [first, second] =
        ["a.b/first", "a.b/second"].map(|it| before.clone().with_finalizers([it]));
    maps.patch_changes(&params, &before, &first).await.unwrap();
    assert_eq!(code(maps.patch_changes(&params, &before, &second).await), 409);

    let labelled = before.clone().with_labels([("tier", "web")]);
    let labelled = maps.patch_changes(&params, &before, &labelled).await.unwrap();
    assert_eq!(labelled.metadata.finalizers, first.metadata.finalizers);
}

#[tokio::test]
#[ignore = "needs scripts/live"]
async fn live_a_paused_deployment_is_not_restarted() {
    let live = Live::shared().await;
    let (deployments, mut paused) = (live.api::<Deployment>(), deployment());
    paused.spec.paused = true;
    let paused = create(&deployments, &paused).await;
    let by_metadata = deployments.metadata_only().restart("web").await.map(drop);
    for result in [deployments.restart("web").await.map(drop), by_metadata] {
        assert!(result.unwrap_err().to_string().contains("paused"));
    }
    assert_eq!(deployments.get("web").await.unwrap(), paused);
}
