//! Random rounds of get, edit and merge.

use fastrand::Rng;
use k8s_openapi::api as theirs;
use k8s_openapi::apimachinery::pkg::api::resource::Quantity;
use kubewire::HasMetadata;
use kubewire::api::{apps, core, networking, rbac};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::{Theirs, Triplets, binding, nodes, service, subject};
use crate::live::{Live, deployment};

const ROUNDS_OF_A_KIND: usize = 170;

/// The same edit of both types. It takes a small number, and empties its field for zero.
type Edit<O, T> = (fn(&mut O, u8), fn(&mut T, u8));

fn read<T: DeserializeOwned>(json: Value) -> T {
    serde_json::from_value(json).unwrap()
}

fn list<T: DeserializeOwned>(len: u8, item: impl Fn(u8) -> Value) -> Vec<T> {
    read((0..len).map(item).collect())
}

fn text(number: u8) -> String {
    "x".repeat(number.into())
}

/// Adds `item`, or else takes the last one away.
fn grow_or_shrink<T: DeserializeOwned>(
    items: &mut Vec<T>,
    number: u8,
    item: impl Fn(String) -> Value,
) {
    match number {
        2 => items.push(read(item(format!("n{}", items.len())))),
        _ => drop(items.pop()),
    }
}

async fn play<O: HasMetadata, T: Theirs>(all: &Triplets<O, T>, seed: u64, edits: &[Edit<O, T>]) {
    let mut edits = edits.to_vec();
    edits.push((
        |it, n| {
            grow_or_shrink(&mut it.metadata_mut().finalizers, n, |it| json!(format!("a.b/{it}")))
        },
        |it, n| {
            grow_or_shrink(it.meta_mut().finalizers.get_or_insert_default(), n, |it| {
                json!(format!("a.b/{it}"))
            })
        },
    ));
    edits.push((
        |it, n| drop(it.metadata_mut().labels.insert("a", text(n))),
        |it, n| drop(it.meta_mut().labels.get_or_insert_default().insert("a".into(), text(n))),
    ));
    edits.push((|it, _| it.metadata_mut().labels.clear(), |it, _| it.meta_mut().labels = None));
    edits.push((|it, _| it.metadata_mut().uid = "".into(), |it, _| it.meta_mut().uid = None));
    edits.push((
        |it, _| it.metadata_mut().resource_version = "".into(),
        |it, _| it.meta_mut().resource_version = None,
    ));
    let (mut random, mut last, mut changes) = (Rng::with_seed(seed), Value::Null, 0);
    for _ in 0..ROUNDS_OF_A_KIND {
        let chosen = Vec::from_iter(
            (0..random.u8(1..4)).map(|_| (random.choice(&edits).unwrap(), random.u8(..3))),
        );
        all.merge(
            |it| chosen.iter().for_each(|(edit, number)| edit.0(it, *number)),
            |it| chosen.iter().for_each(|(edit, number)| edit.1(it, *number)),
        )
        .await;
        let stored = all.stored().await;
        changes += usize::from(stored != last);
        last = stored;
    }
    assert!(changes > ROUNDS_OF_A_KIND / 4, "only {changes} rounds changed a {}", O::KIND);
    all.merge(
        |it| it.metadata_mut().finalizers.clear(),
        |it| it.meta_mut().finalizers = Some(vec![]),
    )
    .await;
}

fn their_pods(deployment: &mut theirs::apps::v1::Deployment) -> &mut theirs::core::v1::PodSpec {
    deployment.spec.template.spec.as_mut().unwrap()
}

async fn deployments(live: &Live) {
    let all = Triplets::<apps::v1::Deployment, theirs::apps::v1::Deployment>::namespaced(
        live,
        json!(deployment()),
    )
    .await;
    let edits: &[Edit<apps::v1::Deployment, theirs::apps::v1::Deployment>] = &[
        (|it, n| it.spec.paused = n > 0, |it, n| it.spec.paused = Some(n > 0)),
        (|it, n| it.spec.replicas = Some(n.into()), |it, n| it.spec.replicas = Some(n.into())),
        (|it, _| it.spec.replicas = None, |it, _| it.spec.replicas = None),
        (
            |it, n| it.spec.min_ready_seconds = n.into(),
            |it, n| it.spec.min_ready_seconds = Some(n.into()),
        ),
        (
            |it, n| it.spec.template.spec.host_pid = n > 0,
            |it, n| their_pods(it).host_pid = Some(n > 0),
        ),
        (
            |it, n| it.spec.template.spec.hostname = text(n).into(),
            |it, n| their_pods(it).hostname = Some(text(n)),
        ),
        (
            |it, n| it.spec.template.spec.tolerations = list(n, |n| json!({"key": text(n + 1)})),
            |it, n| their_pods(it).tolerations = Some(list(n, |n| json!({"key": text(n + 1)}))),
        ),
        (
            |it, n| {
                grow_or_shrink(
                    &mut it.spec.template.spec.containers[0].env,
                    n,
                    |it| json!({"name": it}),
                )
            },
            |it, n| {
                grow_or_shrink(
                    their_pods(it).containers[0].env.get_or_insert_default(),
                    n,
                    |it| json!({"name": it}),
                )
            },
        ),
        (
            |it, n| {
                drop(
                    it.spec.template.spec.containers[0]
                        .resources
                        .limits
                        .insert("cpu", format!("{n}000m").parse::<kubewire::Quantity>().unwrap()),
                )
            },
            |it, n| {
                let resources = their_pods(it).containers[0].resources.get_or_insert_default();
                resources
                    .limits
                    .get_or_insert_default()
                    .insert("cpu".into(), Quantity(format!("{n}000m")));
            },
        ),
    ];
    play(&all, 1, edits).await;
}

async fn services(live: &Live) {
    let edits: &[Edit<core::v1::Service, theirs::core::v1::Service>] = &[
        (
            |it, n| it.spec.publish_not_ready_addresses = n > 0,
            |it, n| it.spec.as_mut().unwrap().publish_not_ready_addresses = Some(n > 0),
        ),
        (
            |it, n| it.spec.ports = list(n, |n| json!({"name": text(n + 1), "port": 80 + n})),
            |it, n| {
                it.spec.as_mut().unwrap().ports =
                    Some(list(n, |n| json!({"name": text(n + 1), "port": 80 + n})))
            },
        ),
        (
            |it, n| it.spec.external_ips = list(n, |n| json!(format!("192.0.2.{n}"))),
            |it, n| {
                it.spec.as_mut().unwrap().external_ips =
                    Some(list(n, |n| json!(format!("192.0.2.{n}"))))
            },
        ),
    ];
    play(&Triplets::namespaced(live, service()).await, 2, edits).await;
}

async fn bindings(live: &Live) {
    let edits: &[Edit<rbac::v1::RoleBinding, theirs::rbac::v1::RoleBinding>] = &[(
        |it, n| grow_or_shrink(&mut it.subjects, n, |it| subject(&it)),
        |it, n| grow_or_shrink(it.subjects.get_or_insert_default(), n, |it| subject(&it)),
    )];
    play(&Triplets::namespaced(live, binding()).await, 3, edits).await;
}

async fn policies(live: &Live) {
    let edits: &[Edit<networking::v1::NetworkPolicy, theirs::networking::v1::NetworkPolicy>] = &[
        (
            |it, n| it.spec.ingress = list(n, |_| json!({"from": [{"podSelector": {}}]})),
            |it, n| {
                it.spec.as_mut().unwrap().ingress =
                    Some(list(n, |_| json!({"from": [{"podSelector": {}}]})))
            },
        ),
        (
            |it, n| grow_or_shrink(&mut it.spec.egress, n, |_| json!({})),
            |it, n| {
                grow_or_shrink(it.spec.as_mut().unwrap().egress.get_or_insert_default(), n, |_| {
                    json!({})
                })
            },
        ),
    ];
    play(&Triplets::namespaced(live, json!({"spec": {"podSelector": {}}})).await, 4, edits).await;
}

async fn secrets(live: &Live) {
    let edits: &[Edit<core::v1::Secret, theirs::core::v1::Secret>] = &[
        (
            |it, n| drop(it.data.insert("a", kubewire::Bytes::from(text(n)))),
            |it, n| {
                drop(
                    it.data
                        .get_or_insert_default()
                        .insert("a".into(), k8s_openapi::ByteString(text(n).into())),
                )
            },
        ),
        (|it, _| it.data.clear(), |it, _| it.data = Some([].into())),
    ];
    play(&Triplets::namespaced(live, json!({})).await, 5, edits).await;
}

async fn cluster_nodes(live: &Live) {
    fn taint(key: String) -> Value {
        json!({"key": key, "effect": "NoSchedule"})
    }
    let edits: &[Edit<core::v1::Node, theirs::core::v1::Node>] = &[
        (
            |it, n| it.spec.unschedulable = n > 0,
            |it, n| it.spec.as_mut().unwrap().unschedulable = Some(n > 0),
        ),
        (
            |it, n| grow_or_shrink(&mut it.spec.taints, n, taint),
            |it, n| {
                grow_or_shrink(it.spec.as_mut().unwrap().taints.get_or_insert_default(), n, taint)
            },
        ),
    ];
    let all = nodes(live).await;
    play(&all, 6, edits).await;
    all.delete().await;
}

#[tokio::test]
#[ignore = "needs scripts/live"]
async fn live_a_thousand_random_edits_end_as_with_k8s_openapi() {
    let live = &Live::shared().await;
    tokio::join!(
        deployments(live),
        services(live),
        bindings(live),
        policies(live),
        secrets(live),
        cluster_nodes(live)
    );
}
