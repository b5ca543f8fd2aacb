//! Lines that people write with k8s-openapi every day.

use k8s_openapi::api as theirs;
use kube::CustomResource;
use kube::api::{Patch, PatchParams, PostParams};
use kubewire::api::apps::v1::Deployment;
use kubewire::api::core::v1::{NodeStatus, PodTemplateSpec, Service, ServicePort, ServiceSpec};
use kubewire::api::networking::v1::NetworkPolicy;
use kubewire::api::rbac::v1::{Role, RoleBinding};
use kubewire_kube::SerdeApi;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Triplets, binding, nodes, service};
use crate::live::{Live, deployment, writes};
use crate::object;

#[tokio::test]
#[ignore = "needs scripts/live"]
async fn live_the_last_item_of_a_list_can_be_removed() {
    let live = Live::shared().await;
    let all =
        Triplets::<RoleBinding, theirs::rbac::v1::RoleBinding>::namespaced(&live, binding()).await;
    all.merge(|it| it.subjects.clear(), |it| it.subjects.as_mut().unwrap().clear()).await;
    all.merge(|it| it.metadata.finalizers.clear(), |it| it.metadata.finalizers = Some(vec![]))
        .await;
    let stored = all.stored().await;
    assert_eq!([&stored["subjects"], &stored["metadata"]["finalizers"]], [&Value::Null; 2]);
}

#[tokio::test]
#[ignore = "needs scripts/live"]
async fn live_a_node_is_uncordoned_and_keeps_its_kubelets_version() {
    let live = Live::shared().await;
    let all = nodes(&live).await;
    all.merge(
        |it| it.spec.unschedulable = false,
        |it| it.spec.as_mut().unwrap().unschedulable = Some(false),
    )
    .await;
    let ours = NodeStatus { phase: "Running".into(), ..Default::default() };
    let theirs =
        theirs::core::v1::NodeStatus { phase: Some("Running".into()), ..Default::default() };
    all.patch(
        "status",
        Patch::Merge(json!({"status": ours})),
        Patch::Merge(json!({"status": theirs})),
    )
    .await;
    let stored = all.stored().await;
    assert_eq!(stored["spec"]["unschedulable"], Value::Null);
    assert_eq!(stored["status"]["phase"], "Running");
    assert_eq!(stored["status"]["nodeInfo"]["kubeletVersion"], "v1.34.3");
    all.delete().await;
}

#[tokio::test]
#[ignore = "needs scripts/live"]
async fn live_a_count_in_a_status_can_go_to_zero() {
    let live = Live::shared().await;
    let all = Triplets::<Deployment, theirs::apps::v1::Deployment>::namespaced(
        &live,
        json!(deployment()),
    )
    .await;
    let ready = || Patch::Merge(json!({"status": {"replicas": 2, "readyReplicas": 2}}));
    all.patch("status", ready(), ready()).await;
    let mut ours = all.ours.get(&all.names[1]).await.unwrap().status;
    let mut theirs = all.theirs.get(&all.names[0]).await.unwrap().status.unwrap();
    (ours.ready_replicas, theirs.ready_replicas) = (0, Some(0));
    all.patch(
        "status",
        Patch::Merge(json!({"status": ours})),
        Patch::Merge(json!({"status": theirs})),
    )
    .await;
    assert_eq!(all.stored().await["status"], json!({"replicas": 2}));
}

#[tokio::test]
#[ignore = "needs scripts/live"]
async fn live_an_opened_network_policy_is_closed_again() {
    let live = Live::shared().await;
    let open = json!({"podSelector": {"matchLabels": {"a": "b"}}, "ingress": [{}], "policyTypes": ["Ingress"]});
    let all = Triplets::<NetworkPolicy, theirs::networking::v1::NetworkPolicy>::namespaced(
        &live,
        json!({"spec": open}),
    )
    .await;
    let yaml = b"apiVersion: networking.k8s.io/v1\nkind: NetworkPolicy\nspec:\n  podSelector: {}\n  ingress: []\n";
    let ours: NetworkPolicy = kubewire::from_slice(yaml).unwrap();
    let theirs: theirs::networking::v1::NetworkPolicy =
        object!("spec": {"podSelector": {}, "ingress": []});
    all.patch("", Patch::Apply(ours), Patch::Apply(theirs)).await;
    let closed = json!({"podSelector": {}, "policyTypes": ["Ingress"]});
    assert_eq!(all.stored().await["spec"], closed);
    assert_eq!(json!(all.ours.get(&all.names[1]).await.unwrap().spec), closed);
}

#[tokio::test]
#[ignore = "needs scripts/live"]
async fn live_a_merge_changes_only_what_a_literal_sets() {
    let live = Live::shared().await;
    let rules = json!([{"apiGroups": [""], "resources": ["pods"], "verbs": ["get"]}]);
    let roles =
        Triplets::<Role, theirs::rbac::v1::Role>::namespaced(&live, json!({"rules": rules})).await;
    let (mut ours, mut theirs) = (Role::default(), theirs::rbac::v1::Role::default());
    ours.metadata.labels.insert("a", "b");
    theirs.metadata.labels = Some([("a".into(), "b".into())].into());
    roles.patch("", Patch::Merge(kubewire_kube::Shared::new(ours)), Patch::Merge(theirs)).await;
    let stored = roles.stored().await;
    assert_eq!((&stored["rules"], &stored["metadata"]["labels"]), (&rules, &json!({"a": "b"})));

    let services =
        Triplets::<Service, theirs::core::v1::Service>::namespaced(&live, service()).await;
    let port = ServicePort { name: "b".into(), port: 80, ..Default::default() };
    let ours = ServiceSpec { ports: vec![port], ..Default::default() };
    let theirs: theirs::core::v1::ServiceSpec = object!("ports": [{"name": "b", "port": 80}]);
    services
        .patch(
            "",
            Patch::Strategic(json!({"spec": ours})),
            Patch::Strategic(json!({"spec": theirs})),
        )
        .await;
    let port = &services.stored().await["spec"]["ports"][0];
    assert_eq!((&port["name"], &port["targetPort"]), (&json!("b"), &json!(8080)));
}

#[derive(Clone, CustomResource, Debug, Default, Deserialize, JsonSchema, Serialize)]
#[kube(group = "example.com", version = "v1", kind = "Habit", namespaced)]
struct HabitSpec {
    template: PodTemplateSpec,
    #[serde(default)]
    port: ServicePort,
    #[serde(skip_serializing_if = "Option::is_none")]
    key: Option<kubewire::api::core::v1::SecretKeySelector>,
}

#[derive(Clone, CustomResource, Debug, Deserialize, Serialize)]
#[kube(
    group = "example.com",
    version = "v1",
    kind = "Habit",
    root = "TheirHabit",
    namespaced,
    schema = "disabled"
)]
struct TheirHabitSpec {
    template: theirs::core::v1::PodTemplateSpec,
}

#[tokio::test]
#[ignore = "needs scripts/live"]
async fn live_a_custom_resources_template_is_left_as_its_owner_wrote_it() {
    let live = Live::shared().await;
    let kubes = writes::with_object::<Habit>(&live).await;
    let (ours, theirs) = (SerdeApi::from(kubes.clone()), live.kube_api::<TheirHabit>());
    let container = json!({
        "name": "a", "resources": {"limits": {"cpu": "1000m"}},
        "volumeMounts": [{"name": "v", "mountPath": "/v", "readOnly": false}],
    });
    let spec = json!({"template": {"spec": {"containers": [container]}}, "port": {}});
    let (owner, post) = (PatchParams::apply("owner"), PostParams::default());
    for way in ["ours", "kubes", "theirs"] {
        let manifest = Patch::Apply(json!({
            "apiVersion": "example.com/v1", "kind": "Habit", "metadata": {"name": way}, "spec": spec,
        }));
        kubes.patch(way, &owner, &manifest).await.unwrap();
        let mut read =
            if way == "ours" { ours.get(way).await } else { kubes.get(way).await }.unwrap();
        read.metadata.finalizers = Some(vec!["a.b/c".into()]);
        let generation = match way {
            "ours" => ours.replace(way, &post, &read).await.unwrap().metadata.generation,
            "kubes" => kubes.replace(way, &post, &read).await.unwrap().metadata.generation,
            _ => {
                let mut same = theirs.get(way).await.unwrap();
                same.metadata.finalizers = read.metadata.finalizers;
                theirs.patch(way, &owner, &Patch::Merge(same)).await.unwrap().metadata.generation
            }
        };
        assert_eq!(generation, Some(1), "{way}");
        assert_eq!(json!(kubes.patch(way, &owner, &manifest).await.unwrap().spec), spec);
    }

    for (spec, is_accepted) in [
        (json!({"key": {"name": "a", "key": "b"}}), true),
        (json!({"key": {"name": "a"}}), false),
        (json!({"port": {"name": "a"}}), false),
    ] {
        let reply = kubes.patch("ours", &owner, &Patch::Merge(json!({"spec": spec}))).await;
        assert_eq!(reply.is_ok(), is_accepted, "{spec}");
        let cleared = Patch::Merge(json!({"spec": {"key": null}}));
        kubes.patch("ours", &owner, &cleared).await.unwrap();
    }

    let mut labelled = Habit::new("kubes", HabitSpec::default());
    labelled.spec.template.metadata.labels.insert("a", "b");
    let merged = kubes.patch("kubes", &owner, &Patch::Merge(labelled)).await.unwrap();
    assert_eq!(json!(merged.spec.template.spec), spec["template"]["spec"]);
}

#[tokio::test]
#[ignore = "needs scripts/live"]
async fn live_applying_a_stateful_set_that_was_read_is_no_conflict() {
    let live = Live::shared().await;
    let storage =
        json!({"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}});
    let mut object = json!(deployment());
    object["kind"] = "StatefulSet".into();
    object["spec"]["volumeClaimTemplates"] =
        json!([{"metadata": {"name": "data"}, "spec": storage}]);
    let sets = live.api::<kubewire::api::apps::v1::StatefulSet>();
    crate::live::create(&sets, &serde_json::from_value(object).unwrap()).await;
    let labelled = sets.get("web").await.unwrap().with_labels([("a", "b")]);
    assert_eq!(
        sets.apply(&PatchParams::apply("other"), &labelled).await.unwrap().metadata.labels["a"],
        "b"
    );
}
