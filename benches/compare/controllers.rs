//! What a controller does in each reconciliation.

use std::cell::LazyCell;
use std::convert::Infallible;

use fastrand::Rng;
use futures_util::{StreamExt, stream};
use kube::runtime::watcher::Event;
use kubewire::api::apps::v1::Deployment;
use kubewire::api::core::v1::{Pod, PodList};
use kubewire::{Decoder, Format, json, patch, protobuf};
use kubewire_kube::{Api, PackedStore, packed};

use crate::counting::measure;
use crate::input::Pods;
use crate::packed::LARGEST_CLUSTER;
use crate::support::capture;
use crate::timing::time;
use crate::{Run, clusters};

pub fn is_applied(run: &mut Run) {
    run.row("Deployment: is_applied, against our JSON decode", ("%", 1), |_| {
        let body = capture("deployment-applied.json");
        let live: Deployment = json::from_slice(&body).unwrap();
        let wanted: Deployment = json::from_slice(&capture("deployment-wanted.json")).unwrap();
        let asking = time(|| assert!(patch::is_applied(&wanted, &live, "me")));
        (100.0 * asking / time(|| json::from_slice::<Deployment>(&body).unwrap()), [None; 3])
    });
}

pub fn index(run: &mut Run, pods: &Pods) {
    const NODE: &str = "node-7";
    let store = LazyCell::new(|| largest_cluster(pods.decode()));
    let by_node = || store.index(|pod| [pod.spec().node_name().to_string()]);
    run.row(
        "150,000 pods: one node's by an index, against a scan",
        ("parts in a million", 1),
        |_| {
            let (index, all) = (by_node(), store.state());
            let scan =
                || all.iter().filter(|pod| pod.view(|it| it.spec().node_name() == NODE)).count();
            assert!(index.get(NODE).len() == scan() && scan() > 0);
            (1e6 * time(|| index.get(NODE)) / time(scan), [None; 3])
        },
    );
    run.row("150,000 pods: heap of an index", ("bytes a pod", LARGEST_CLUSTER), |_| {
        LazyCell::force(&store);
        (measure(by_node).1.kept as f64, [None; 3])
    });
}

/// Each list that the client gets is a new revision of the same pods, on 5,000 nodes.
fn largest_cluster(pods: PodList) -> PackedStore<Pod> {
    let (lists, mut rng) = (LARGEST_CLUSTER.div_ceil(pods.items.len()), Rng::with_seed(0));
    let server = tower::service_fn(move |_: http::Request<kube::client::Body>| {
        let revision = rng.u64(..);
        let list = PodList::from_iter(
            pods.iter().map(|pod| clusters::rolled_out(pod, revision, &mut rng)),
        );
        let reply = http::Response::builder().header("content-type", Format::Protobuf.media_type());
        std::future::ready(Ok::<_, Infallible>(
            reply.body(kube::client::Body::from(protobuf::to_vec(&list))).unwrap(),
        ))
    });
    tokio::runtime::Builder::new_current_thread().enable_time().build().unwrap().block_on(async {
        let api = packed(
            Api::<Pod>::all(kube::Client::new(server, "")).with_decoder(Decoder::for_cache()),
        );
        let mut events = Vec::new();
        for _ in 0..lists {
            events.extend(
                api.list(&Default::default()).await.unwrap().items.into_iter().map(Event::Apply),
            );
        }
        let (store, filling) = PackedStore::reflect(stream::iter(events).map(Ok));
        filling.count().await;
        store
    })
}
