//! After each kind of trouble, every cache must equal the server's list.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use futures_util::{Stream, StreamExt, stream};
use k8s_openapi::api::core::v1 as openapi;
use kube::api::{Patch, PatchParams};
use kube::runtime::reflector::{self, reflector};
use kube::runtime::watcher::{self, Config, Error, Event};
use kube::{Client, ResourceExt};
use kubewire::api::core::v1::ConfigMap;
use kubewire_kube::Api;
use serde::Serialize;
use serde_json::{Value, json};

use super::proxy::Proxy;
use super::{Live, create, eventually};
use crate::object;

type Contents = BTreeMap<String, Value>;

fn contents<'a, K: ResourceExt + Serialize + 'a>(objects: impl Iterator<Item = &'a K>) -> Contents {
    objects.map(|object| (object.name_any(), serde_json::to_value(object).unwrap())).collect()
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Counts {
    lists: usize,
    changes: usize,
    expiries: usize,
}

struct Cache {
    contents: Box<dyn Fn() -> Contents>,
    counts: Arc<Mutex<Counts>>,
}

impl Cache {
    async fn new<K>(events: impl Stream<Item = watcher::Result<Event<K>>> + Send + 'static) -> Cache
    where
        K: kube::Resource<DynamicType = ()> + Clone + Serialize + Send + Sync + 'static,
    {
        let (store, writer) = reflector::store();
        let counts = Arc::new(Mutex::new(Counts::default()));
        let shared_counts = counts.clone();
        tokio::spawn(reflector(writer, events).for_each(move |event| {
            let mut counts = shared_counts.lock().unwrap();
            match &event {
                Ok(Event::InitDone) => counts.lists += 1,
                Ok(Event::Apply(_) | Event::Delete(_)) => counts.changes += 1,
                Err(Error::WatchError(status)) if status.code == 410 => counts.expiries += 1,
                _ => {}
            }
            let failed = event.is_err();
            async move {
                if failed {
                    tokio::time::sleep(Duration::from_millis(200)).await;
                }
            }
        }));
        eventually(1, async || counts.lock().unwrap().lists).await;
        Cache { contents: Box::new(move || contents(store.state().iter().map(|k| &**k))), counts }
    }

    fn counts(&self) -> Counts {
        *self.counts.lock().unwrap()
    }
}

/// Fills the namespace, and caches it with both families of types, by pages and by streaming.
async fn caches(live: &Live, client: &Client) -> Vec<Cache> {
    for index in 0..10 {
        create(&live.api(), &config_map(&format!("map-{index}"))).await;
    }
    let mut caches = Vec::new();
    for config in [Config::default().page_size(3), Config::default().streaming_lists()] {
        let ours = Api::<ConfigMap>::namespaced(client.clone(), &live.namespace);
        let theirs = kube::Api::<openapi::ConfigMap>::namespaced(client.clone(), &live.namespace);
        caches.push(Cache::new(kubewire_kube::watcher(ours, config.clone())).await);
        caches.push(Cache::new(kubewire_kube::watcher(theirs, config)).await);
    }
    assert_caught_up(live, &caches).await;
    caches
}

fn config_map(name: &str) -> ConfigMap {
    object!("metadata": {"name": name}, "data": {"value": "first"})
}

/// Makes three changes: adds one object, edits one and deletes one.
async fn change(live: &Live, round: usize) {
    let maps = live.api();
    create(&maps, &config_map(&format!("new-{round}"))).await;
    edit(&maps, "map-9", round).await;
    maps.delete(&format!("map-{round}"), &Default::default()).await.unwrap();
}

async fn edit(maps: &Api<ConfigMap>, name: &str, value: usize) {
    let patch = Patch::Merge(json!({"data": {"value": value.to_string()}}));
    maps.patch(name, &PatchParams::default(), &patch).await.unwrap();
}

/// The list comes from kube alone, by JSON.
async fn assert_caught_up(live: &Live, caches: &[Cache]) {
    let list = live.kube_api::<openapi::ConfigMap>().list(&Default::default()).await.unwrap();
    let expected = contents(list.iter());
    assert!(expected.len() >= 10);
    for cache in caches {
        eventually(expected.clone(), async || (cache.contents)()).await;
    }
}

#[tokio::test]
#[ignore = "needs scripts/live"]
async fn live_caches_survive_a_restart() {
    let mut live = Live::alone().await;
    let caches = caches(&live, &live.client).await;
    change(&live, 0).await;
    live.restart(&[]).await;
    change(&live, 1).await;
    assert_caught_up(&live, &caches).await;
}

#[tokio::test]
#[ignore = "needs scripts/live"]
async fn live_caches_resume_after_a_cut_connection() {
    let (live, proxy) = (Live::shared().await, Proxy::start().await);
    let caches = caches(&live, &proxy.client).await;
    for round in 0..3 {
        proxy.cut().await;
        let before = (caches[0].contents)();
        change(&live, round).await;
        assert_eq!((caches[0].contents)(), before);
        proxy.mend().await;
        assert_caught_up(&live, &caches).await;
    }
    for cache in caches {
        assert_eq!(cache.counts(), Counts { lists: 1, changes: 9, expiries: 0 });
    }
}

#[tokio::test]
#[ignore = "needs scripts/live"]
async fn live_caches_list_again_after_their_version_expires() {
    let (mut live, proxy) = (Live::alone().await, Proxy::start().await);
    let caches = caches(&live, &proxy.client).await;
    proxy.cut().await;
    change(&live, 0).await;
    // A new apiserver remembers no event from before its start.
    live.restart(&[]).await;
    proxy.mend().await;
    assert_caught_up(&live, &caches).await;
    for cache in caches {
        assert_eq!(cache.counts(), Counts { lists: 2, changes: 0, expiries: 1 });
    }
}

/// Alone, since the server drops a watcher that falls behind, and may forget what it missed.
#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs scripts/live"]
async fn live_caches_follow_2000_quick_changes() {
    let live = Live::alone().await;
    let (caches, maps) = (caches(&live, &live.client).await, live.api::<ConfigMap>());
    let four_changes = async |index: usize| {
        let name = format!("quick-{index}");
        create(&maps, &config_map(&name)).await;
        edit(&maps, &name, index).await;
        edit(&maps, &format!("map-{}", index % 10), index).await;
        if index.is_multiple_of(10) {
            edit(&maps, &name, index + 1).await;
        } else {
            maps.delete(&name, &Default::default()).await.unwrap();
        }
    };
    stream::iter(0..500).for_each_concurrent(8, four_changes).await;
    assert_caught_up(&live, &caches).await;
    for cache in caches {
        eventually(Counts { lists: 1, changes: 2000, expiries: 0 }, async || cache.counts()).await;
    }
}

#[tokio::test]
#[ignore = "needs scripts/live"]
async fn live_a_streaming_list_needs_no_right_to_list() {
    use kubewire::api::rbac::v1::{Role, RoleBinding};
    let live = Live::shared().await;
    let metadata = json!({"name": "watch-only"});
    let rules = json!([{"apiGroups": [""], "resources": ["configmaps"], "verbs": ["watch"]}]);
    create::<Role>(&live.api(), &object!("metadata": metadata, "rules": rules)).await;
    let binding = object!(
        "metadata": metadata,
        "roleRef": {"kind": "Role", "name": "watch-only"},
        "subjects": [{"kind": "User", "name": "user"}],
    );
    create::<RoleBinding>(&live.api(), &binding).await;
    create(&live.api(), &config_map("only")).await;

    // So a fallback to pages cannot pass for streaming.
    let user = super::client(&super::variable("URL"), "USER_TOKEN");
    let maps = Api::<ConfigMap>::namespaced(user, &live.namespace);
    eventually("Init InitApply(only) InitDone".to_owned(), async || {
        let events = kubewire_kube::watcher(maps.clone(), Config::default().streaming_lists());
        let words = events.map(|event| event.map_or_else(|e| e.to_string(), |e| e.to_string()));
        words.take(3).collect::<Vec<_>>().await.join(" ")
    })
    .await;
}

#[tokio::test]
#[ignore = "needs scripts/live"]
async fn live_a_metadata_watcher_outlasts_the_servers_timeout() {
    let live = Live::shared().await;
    let maps = live.api::<ConfigMap>();
    let first = create(&maps, &config_map("first")).await;
    let cache = kubewire_kube::watcher(maps.metadata_only(), Config::default().timeout(1));
    let cache = Cache::new(cache).await;
    tokio::time::sleep(Duration::from_millis(2500)).await;
    create(&maps, &config_map("second")).await;
    eventually(Counts { lists: 1, changes: 1, expiries: 0 }, async || cache.counts()).await;
    let expected = json!({
        "apiVersion": "meta.k8s.io/v1", "kind": "PartialObjectMetadata", "metadata": first.metadata,
    });
    assert_eq!((cache.contents)()["first"], expected);
}

/// What a watcher meets after etcd is restored from a backup.
#[tokio::test]
#[ignore = "needs scripts/live"]
async fn live_a_watch_from_a_future_version_is_accepted_and_silent() {
    let live = Live::shared().await;
    let (maps, params) = (live.kube_api::<openapi::ConfigMap>(), kube::api::WatchParams::default());
    let now: u64 =
        create(&live.api(), &config_map("a")).await.metadata.resource_version.parse().unwrap();
    let params = params.timeout(5).disable_bookmarks();
    let present = maps.watch(&params, &now.to_string()).await.unwrap();
    let future = maps.watch(&params, &(now + 1_000_000).to_string()).await.unwrap();
    create(&live.api(), &config_map("b")).await;
    assert_eq!(tokio::join!(present.count(), future.count()), (1, 0));
}
