//! What a list after the first does to a cache and to reconciliations. The clock is virtual.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use futures_util::stream::LocalBoxStream;
use futures_util::{Stream, StreamExt, TryStreamExt, future};
use k8s_openapi::api::core::v1 as openapi;
use kube::ResourceExt;
use kube::runtime::controller::Action;
use kube::runtime::watcher::{Config, Event};
use kube::runtime::{WatchStreamExt, reflector};
use kubewire::api::core::v1::{ConfigMap, Pod};
use kubewire_kube::{Api, Controller, PackedStore, Shared, packed, watcher};
use serde_json::Value;
use tokio::time::sleep;

use super::changing::Collection;
use super::watcher::{bad_pod, end_of_list, events, page, pod};
use super::{End, Mock, Reply, status};

#[derive(Default)]
struct World {
    pods: Collection,
    children: Collection,
    /// The versions of each pod and of its child, as its last reconciliation saw them.
    seen: Mutex<BTreeMap<String, (usize, Option<usize>)>>,
}

async fn reconcile(pod: Arc<Shared<Pod>>, world: Arc<World>) -> kube::Result<Action> {
    let version = pod.metadata.resource_version.parse().unwrap();
    let child = world.children.versions().get(&pod.name_any()).copied();
    world.seen.lock().unwrap().insert(pod.name_any(), (version, child));
    sleep(Duration::from_millis(version as u64 % 50)).await;
    Ok(Action::await_change())
}

fn give_up<K, Context>(_: Arc<K>, _: &kube::Error, _: Arc<Context>) -> Action {
    Action::await_change()
}

async fn drain(items: impl Stream) {
    items.take_until(sleep(Duration::from_secs(1000))).for_each(async |_| ()).await;
}

/// Where a controller's objects come from.
#[derive(Clone, Copy, Debug)]
enum Source {
    Plain,
    Packed,
    Stream,
    PackedStream,
    /// Another task fills the store, and passes the objects on.
    Channel,
}

fn controller(
    source: Source,
    config: Config,
    world: &Arc<World>,
    random: &mut fastrand::Rng,
) -> LocalBoxStream<'static, ()> {
    let pods = Api::<Pod>::all(world.pods.client(random.fork()));
    let children = Api::<ConfigMap>::all(world.children.client(random.fork()));
    let children_config = config.clone();
    macro_rules! run {
        ($controller:expr) => {{
            let controller = $controller.owns(children, children_config);
            controller.run(reconcile, give_up, world.clone()).map(drop).boxed_local()
        }};
    }
    let (store, writer) = reflector::store();
    match source {
        Source::Plain => run!(Controller::new(pods, config)),
        Source::Packed => run!(Controller::new(packed(pods), config)),
        Source::Stream => {
            let changed = watcher(pods, config).reflect(writer).applied_objects();
            run!(Controller::for_stream(changed, store))
        }
        Source::PackedStream => {
            let (store, events) = PackedStore::reflect(watcher(packed(pods), config));
            run!(Controller::for_stream(events.applied_objects(), store))
        }
        Source::Channel => {
            let (sender, changed) = futures_channel::mpsc::unbounded();
            let objects = watcher(pods, config).default_backoff().reflect(writer).touched_objects();
            let objects = objects.filter(|it| future::ready(it.is_ok()));
            tokio::spawn(drain(objects.map(move |it| sender.unbounded_send(it).is_ok())));
            run!(Controller::for_stream(changed, store))
        }
    }
}

async fn each_last_reconciliation_sees_the_last_version(source: Source) {
    for seed in 0..20 {
        // For the jitter of the backoff.
        fastrand::seed(seed);
        let (world, mut random) = (Arc::<World>::default(), fastrand::Rng::with_seed(seed));
        for index in 0..12 {
            world.pods.change(index.to_string(), false, false);
            world.children.change(index.to_string(), false, false);
        }
        let config = Config::default();
        let config = if seed % 2 == 0 { config } else { config.streaming_lists() };
        let results = controller(source, config, &world, &mut random);
        // Children that are listed again reconcile everything, which would hide a loss.
        let children_expire = seed % 4 >= 2;
        let changes = async {
            for _ in 0..80 {
                sleep(Duration::from_millis(random.u64(1..300))).await;
                let is_pod = random.bool();
                let collection = if is_pod { &world.pods } else { &world.children };
                let expires = (is_pod || children_expire) && random.u8(..8) == 0;
                collection.change(random.u8(..24).to_string(), random.u8(..4) == 0, expires);
            }
        };
        future::join(drain(results), changes).await;

        let (seen, children) = (world.seen.lock().unwrap(), world.children.versions());
        for (name, version) in world.pods.versions() {
            let last = (version, children.get(&name).copied());
            assert_eq!(seen.get(&name), Some(&last), "{source:?}, seed {seed}, pod {name}");
        }
    }
}

#[tokio::test(start_paused = true)]
async fn a_controller_loses_no_change() {
    each_last_reconciliation_sees_the_last_version(Source::Plain).await;
}

#[tokio::test(start_paused = true)]
async fn a_packed_controller_loses_no_change() {
    each_last_reconciliation_sees_the_last_version(Source::Packed).await;
}

#[tokio::test(start_paused = true)]
async fn a_controller_for_a_stream_loses_no_change() {
    for source in [Source::Stream, Source::PackedStream, Source::Channel] {
        each_last_reconciliation_sees_the_last_version(source).await;
    }
}

#[tokio::test(start_paused = true)]
async fn a_stream_that_lags_behind_its_store_loses_no_change() {
    let pod =
        |name, version| Shared::<Pod>::new(serde_json::from_value(pod(name, version)).unwrap());
    let (world, (store, mut writer)) = (Arc::<World>::default(), reflector::store());
    let (sender, changed) = futures_channel::mpsc::unbounded();
    let results = Controller::for_stream(changed, store).run(reconcile, give_up, world.clone());
    let mut store = |events: &[_]| events.iter().for_each(|it| writer.apply_watcher_event(it));
    let send = async |pod| {
        sender.unbounded_send(Ok(pod)).unwrap();
        sleep(Duration::from_millis(100)).await;
    };
    let changes = async {
        store(&[Event::Init, Event::InitApply(pod("old", "1")), Event::InitDone]);
        // Two deletions, and then changes that leave the store its size and are not passed on.
        send(pod("back", "2")).await;
        send(pod("gone", "3")).await;
        store(&[Event::Apply(pod("back", "4")), Event::Delete(pod("old", "5"))]);
        store(&[Event::Init, Event::InitApply(pod("new", "6"))]);
        send(pod("new", "6")).await;
        sleep(Duration::from_secs(10)).await;
        store(&[Event::InitDone]);
    };
    future::join(drain(results), changes).await;
    assert_eq!(world.seen.lock().unwrap().get("new"), Some(&(6, None)));
}

/// Two lists, by pages or streamed, between which the watch expires.
fn listing(first: &[Value], second: &[Value], streams: bool) -> (kube::Client, Config) {
    let expired = || ("ERROR", status(410));
    let streamed = |objects: &[Value], then: Option<_>| {
        let added = objects.iter().map(|object| ("ADDED", object.clone()));
        events(&added.chain([end_of_list("9")]).chain(then).collect::<Vec<_>>())
    };
    let replies: Vec<Reply> = match streams {
        true => vec![streamed(first, Some(expired())), streamed(second, None).then(End::Silence)],
        false => vec![page("5", "", first), events(&[expired()]), page("9", "", second)],
    };
    let config = if streams { Config::default().streaming_lists() } else { Config::default() };
    (Mock::new(replies).client, config)
}

#[tokio::test(start_paused = true)]
async fn a_cache_keeps_the_earlier_version_of_a_listed_object_that_does_not_decode() {
    fn summary<'a, K: ResourceExt + 'a>(objects: impl Iterator<Item = &'a K>) -> String {
        let describe = |it: &K| {
            let version = it.resource_version().unwrap();
            format!("{}/{}@{version}", it.namespace().unwrap_or_default(), it.name_any())
        };
        let mut objects: Vec<_> = objects.map(describe).collect();
        objects.sort();
        objects.join(" ")
    }
    let within = |namespace: &str, mut pod: Value| {
        pod["metadata"]["namespace"] = namespace.into();
        pod
    };
    let first =
        [pod("a", "1"), pod("b", "2"), within("x", pod("c", "3")), within("y", pod("c", "4"))];
    let second =
        [bad_pod("a", "6"), pod("b", "7"), within("x", bad_pod("c", "8")), bad_pod("d", "9")];
    let expected = "/a@1 /b@7 x/c@3";
    let idle = || future::ok(Action::await_change());
    for streams in [false, true] {
        let (client, config) = listing(&first, &second, streams);
        let controller = Controller::new(kube::Api::<openapi::Pod>::all(client), config);
        let store = controller.store();
        drain(controller.run(|_, _| idle(), give_up, Arc::new(()))).await;
        assert_eq!(summary(store.state().iter().map(|it| &**it)), expected);

        let (client, config) = listing(&first, &second, streams);
        let (store, events) =
            PackedStore::reflect(watcher(packed(Api::<Pod>::all(client)), config));
        drain(events.default_backoff()).await;
        assert_eq!(summary(store.state().iter()), expected);
        assert_eq!(store.select(Some("x"), &Default::default()).len(), 1);
    }
}

#[tokio::test(start_paused = true)]
async fn a_packed_store_has_each_object_by_the_time_that_its_event_comes() {
    let (client, config) = listing(&[pod("a", "1")], &[pod("a", "6"), pod("b", "7")], false);
    let (store, events) = PackedStore::reflect(watcher(packed(Api::<Pod>::all(client)), config));
    let mut stored = Vec::new();
    let events = events.default_backoff().inspect_ok(|event| {
        if let Event::InitApply(pod) = event {
            stored.push(store.get(&pod.key()).and_then(|it| it.resource_version()));
        }
    });
    drain(events).await;
    assert_eq!(stored, ["1", "6", "7"].map(|it| Some(it.to_owned())));
}
