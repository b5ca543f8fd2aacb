//! A `CachedApi` that is shared, used early, or cannot list. The clock is virtual.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use fastrand::Rng;
use futures_util::StreamExt;
use kube::runtime::controller::Action;
use kube::runtime::watcher::Config;
use kubewire::api::core::v1::{ConfigMap, Pod};
use kubewire_kube::{Api, CachedApi, Controller, Shared};
use tokio::time::sleep;

use super::changing::Collection;
use super::{Mock, Reply};

fn controller(
    pods: &Collection,
    maps: &CachedApi<ConfigMap>,
    seed: u64,
) -> Controller<Shared<Pod>> {
    let pods = Api::<Pod>::all(pods.client(Rng::with_seed(seed)));
    Controller::new(pods, Config::default()).owns_cached(maps)
}

/// The version of each pod's child that the last reconciliation of a minute saw.
async fn run(pods: &Collection, maps: &CachedApi<ConfigMap>, seed: u64) -> BTreeMap<String, usize> {
    let seen = Arc::new(Mutex::new(BTreeMap::new()));
    let reconcile = |pod: Arc<Shared<Pod>>, seen: Arc<Mutex<BTreeMap<_, _>>>| {
        let maps = maps.clone();
        async move {
            let mut found = maps.store().await.unwrap().state().into_iter().map(|it| it.unpack());
            let child = found.find(|it| it.metadata.name == pod.metadata.name).unwrap().metadata;
            seen.lock()
                .unwrap()
                .insert(child.name.to_string(), child.resource_version.parse().unwrap());
            kube::Result::<_>::Ok(Action::await_change())
        }
    };
    let results =
        controller(pods, maps, seed).run(reconcile, |_, _, _| Action::await_change(), seen.clone());
    results.take_until(sleep(Duration::from_secs(60))).count().await;
    seen.lock().unwrap().clone()
}

fn world(seed: u64) -> (Collection, Collection, CachedApi<ConfigMap>) {
    let (pods, children) = (Collection::default(), Collection::default());
    for name in 0..8 {
        pods.change(name.to_string(), false, false);
        children.change(name.to_string(), false, false);
    }
    let maps = CachedApi::new(Api::all(children.client(Rng::with_seed(seed))), Config::default());
    (pods, children, maps)
}

#[tokio::test(start_paused = true)]
async fn every_controller_sees_the_last_change_even_after_another_has_ended() {
    for seed in 0..20 {
        let ((pods, children, maps), mut rng) = (world(seed), Rng::with_seed(seed));
        for _round in 0..2 {
            let change = async {
                for _ in 0..20 {
                    sleep(Duration::from_millis(rng.u64(..300))).await;
                    children.change(rng.u8(..8).to_string(), false, rng.u8(..10) == 0);
                }
            };
            let (first, second, ()) =
                tokio::join!(run(&pods, &maps, seed), run(&pods, &maps, !seed), change);
            assert_eq!([first, second], [children.versions(), children.versions()], "seed {seed}");
            assert!(maps.store().await.is_none());
        }
    }
}

#[tokio::test(start_paused = true)]
async fn the_store_is_there_before_the_controller_runs() {
    let (pods, _children, maps) = world(0);
    let _not_run = controller(&pods, &maps, 0);
    assert_eq!(maps.store().await.unwrap().len(), 8);
}

#[tokio::test(start_paused = true)]
async fn a_cache_that_cannot_list_gives_the_servers_error() {
    let mock = Mock::new((0..4).map(|_| Reply::failure(403)));
    let maps = CachedApi::new(Api::<ConfigMap>::all(mock.client), Config::default());
    let _not_run = controller(&Collection::default(), &maps, 0);
    let error = maps.get_opt("default", "a").await.unwrap_err();
    assert!(matches!(error, kube::Error::Api(status) if status.code == 403));
}
