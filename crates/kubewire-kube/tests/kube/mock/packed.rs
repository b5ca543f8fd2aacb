//! The watcher, the store and the controller of a packed API. The clock is virtual.

use std::fmt::Debug;
use std::io::Read;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use futures_util::{Stream, StreamExt, TryStreamExt, stream};
use k8s_openapi::api::core::v1 as openapi;
use kube::ResourceExt;
use kube::api::{ApiResource, DynamicObject, GroupVersionKind};
use kube::runtime::WatchStreamExt;
use kube::runtime::controller::Action;
use kube::runtime::reflector::ObjectRef;
use kube::runtime::watcher::Config;
use kubewire::api::core::v1::{ConfigMap, Pod, PodList};
use kubewire::{Decoder, Selector, json, protobuf};
use kubewire_kube::{Api, Controller, PackedResource, PackedStore, Shared, packed, watcher};
use serde_json::{Value, json};

use super::{End, JSON, Mock, PROTOBUF, Reply, capture};
use crate::counting::measure;

fn object(namespace: &str, name: &str, app: &str) -> Value {
    let labels = json!({"app": app});
    let metadata =
        json!({"namespace": namespace, "name": name, "labels": labels, "resourceVersion": "2"});
    json!({"apiVersion": "v1", "kind": "Pod", "metadata": metadata})
}

fn list(items: &[Value]) -> Reply {
    Reply::json(json!({"metadata": {"resourceVersion": "1"}, "items": items}))
}

fn events(events: &[(&str, Value)]) -> Reply {
    let line =
        |(kind, object): &(&str, Value)| format!("{}\n", json!({"type": kind, "object": object}));
    Reply::new(200, JSON, events.iter().map(line).collect::<String>()).then(End::Silence)
}

fn serving(list: Reply) -> kube::Client {
    Mock::new([list, events(&[])]).client
}

fn captured(count: usize) -> (PodList, Reply) {
    let mut body = Vec::new();
    flate2::read::GzDecoder::new(&capture("pods-500.pb.gz")[..]).read_to_end(&mut body).unwrap();
    let mut pods: PodList = protobuf::from_slice(&body).unwrap();
    pods.items.truncate(count);
    let reply = Reply::new(200, PROTOBUF, protobuf::to_vec(&pods));
    (pods, reply)
}

/// The items of the first minute.
async fn drain<T, E: Debug>(items: impl Stream<Item = Result<T, E>>) -> Vec<T> {
    items.take_until(tokio::time::sleep(Duration::from_secs(60))).try_collect().await.unwrap()
}

type Log<K> = Arc<Mutex<Vec<Arc<K>>>>;

async fn note<K>(object: Arc<K>, log: Log<K>) -> kube::Result<Action> {
    log.lock().unwrap().push(object);
    Ok(Action::await_change())
}

fn give_up<K, Context>(_: Arc<K>, _: &kube::Error, _: Arc<Context>) -> Action {
    Action::await_change()
}

fn by_name<K: ResourceExt + Clone>(log: &Log<K>) -> Vec<K> {
    let mut objects: Vec<K> = log.lock().unwrap().iter().map(|it| K::clone(it)).collect();
    objects.sort_by_key(K::name_any);
    objects
}

#[tokio::test(start_paused = true)]
async fn a_reconciler_gets_the_objects_that_it_would_without_packing() {
    let (pods, reply) = captured(5);
    let log: Log<Shared<Pod>> = Log::default();
    let ours = Controller::new(packed(Api::<Pod>::all(serving(reply))), Config::default());
    let results = drain(ours.run(note, give_up, log.clone())).await;
    assert_eq!(by_name(&log), pods.iter().cloned().map(Shared::new).collect::<Vec<_>>());
    assert!(results.iter().any(|(key, _)| *key == ObjectRef::from_obj(&by_name(&log)[0])));

    let log: Log<openapi::Pod> = Log::default();
    let theirs = Controller::new(packed(kube::Api::all(serving(captured(5).1))), Config::default());
    drain(theirs.run(note, give_up, log.clone())).await;
    let expected = pods.iter().map(|pod| serde_json::from_slice(&json::to_vec(pod)).unwrap());
    assert_eq!(by_name(&log), expected.collect::<Vec<openapi::Pod>>());
}

#[tokio::test(start_paused = true)]
async fn a_custom_resource_is_packed_whole() {
    let metadata = json!({"name": "web", "resourceVersion": "1", "labels": {"app": "shop"}});
    let app =
        json!({"apiVersion": "example.com/v1", "kind": "App", "metadata": metadata, "size": 3});
    let kind = ApiResource::from_gvk(&GroupVersionKind::gvk("example.com", "v1", "App"));
    let api =
        kube::Api::<DynamicObject>::all_with(serving(list(std::slice::from_ref(&app))), &kind);
    let controller = Controller::new_with(packed(api), Config::default(), kind.clone());
    let (store, log) = (controller.store(), Log::default());
    drain(controller.run(note, give_up, log.clone())).await;
    assert_eq!(json!(by_name(&log)), json!([app]));
    assert_eq!(store.get(&ObjectRef::new_with("web", kind)).unwrap().unpack().data["size"], 3);
    assert_eq!(store.select(None, &"app=shop".parse().unwrap()).len(), 1);
}

#[tokio::test(start_paused = true)]
async fn the_store_follows_the_watch_and_finds_by_name_namespace_and_labels() {
    let listed = [object("a", "one", "web"), object("a", "two", "web"), object("b", "one", "web")];
    let changes = [
        ("MODIFIED", object("a", "two", "db")),
        ("ADDED", object("b", "three", "db")),
        ("DELETED", object("b", "one", "web")),
    ];
    let api = Api::<Pod>::all(Mock::new([list(&listed), events(&changes)]).client);
    let (store, events) = PackedStore::reflect(watcher(packed(api), Config::default()));
    assert!(store.is_empty());
    drain(events).await;
    store.wait_until_ready().await.unwrap();

    let select = |namespace, labels: &str| {
        let found = store.select(namespace, &labels.parse().unwrap());
        let mut names: Vec<_> = found.iter().map(PackedResource::name_any).collect();
        names.sort();
        names.join(" ")
    };
    assert_eq!(select(None, ""), "one three two");
    assert_eq!(select(None, "app=db"), "three two");
    assert_eq!(select(Some("a"), "app in (web)"), "one");
    assert_eq!(select(Some("b"), ""), "three");
    assert_eq!(select(Some("c"), ""), "");
    let key = ObjectRef::new("two").within("a");
    assert_eq!(store.get(&key).unwrap().key(), key);
    assert_eq!(store.get(&key).unwrap().unpack().metadata.labels["app"], "db");
    assert!(store.get(&key).unwrap().view(|pod| pod.metadata().name() == "two"));
    assert!(store.get(&ObjectRef::new("one").within("b")).is_none());
}

#[tokio::test(start_paused = true)]
async fn changes_to_the_metadata_reach_the_store_and_the_object() {
    let api = kube::Api::<openapi::Pod>::all(serving(list(&[object("a", "one", "web")])));
    let events = watcher(packed(api), Config::default())
        .modify(|pod| drop(pod.labels_mut().insert("seen".into(), "yes".into())));
    let (store, events) = PackedStore::reflect(events);
    let log = Log::default();
    let controller = Controller::for_stream(events.applied_objects(), store.clone());
    drain(controller.run(note, give_up, log.clone())).await;
    assert_eq!(store.select(None, &"seen,app=web".parse().unwrap()).len(), 1);
    assert_eq!(by_name(&log)[0].labels().len(), 2);
}

#[tokio::test(start_paused = true)]
async fn other_objects_trigger_a_packed_controller() {
    let mut map = json!({"metadata": object("a", "settings", "db")["metadata"]});
    map["metadata"]["ownerReferences"] =
        json!([{"apiVersion": "v1", "kind": "Pod", "name": "one", "uid": "1"}]);
    let maps = || Api::<ConfigMap>::all(serving(list(std::slice::from_ref(&map))));
    let pods = serving(list(&[object("a", "one", "web"), object("a", "two", "db")]));
    let controller = Controller::new(packed(Api::<Pod>::all(pods)), Config::default());
    let (store, log) = (controller.store(), Log::default());
    let late = |api: Api<ConfigMap>| {
        let changed = watcher(packed(api), Config::default()).touched_objects();
        changed.then(async |map| (tokio::time::sleep(Duration::from_secs(9)).await, map).1)
    };
    let controller =
        controller.owns_stream(late(maps())).watches_stream(late(maps()), move |map| {
            let same_app = format!("app={}", map.labels()["app"]).parse().unwrap();
            store.select(map.namespace().as_deref(), &same_app).into_iter().map(|pod| pod.key())
        });
    drain(controller.run(note, give_up, log.clone())).await;
    let names: Vec<_> = by_name(&log).iter().map(Shared::name_any).collect();
    assert_eq!(names, ["one", "one", "two", "two"]);
}

#[tokio::test(start_paused = true)]
async fn few_objects_are_unpacked_at_once_unless_another_limit_is_set() {
    let second = Some(Duration::from_secs(1));
    for (limit, debounce, most) in [
        (None, None, 64),
        (None, second, 64),
        (Some(90), None, 90),
        (Some(90), second, 90),
        (Some(0), None, 100),
    ] {
        let pods: Vec<_> = (0..100).map(|index| object("a", &index.to_string(), "web")).collect();
        let controller =
            Controller::new(packed(Api::<Pod>::all(serving(list(&pods)))), Config::default());
        let controller = limit.into_iter().fold(controller, Controller::concurrency);
        let controller = debounce.into_iter().fold(controller, Controller::debounce);
        let never_ends = async |_, begun: Arc<AtomicUsize>| {
            begun.fetch_add(1, Relaxed);
            std::future::pending::<kube::Result<Action>>().await
        };
        let begun = Arc::new(AtomicUsize::new(0));
        drain(controller.run(never_ends, give_up, begun.clone())).await;
        assert_eq!(begun.load(Relaxed), most);
    }
}

/// The metadata of one of these pods would take over a kilobyte more.
#[test]
fn no_copy_of_the_metadata_stays_behind() {
    const PODS: usize = 100;
    let mut runtime = tokio::runtime::Builder::new_current_thread();
    let runtime = runtime.enable_time().start_paused(true).build().unwrap();
    let store = runtime.block_on(async {
        let api = Api::<Pod>::all(serving(captured(PODS).1)).with_decoder(Decoder::for_cache());
        let later = stream::once(tokio::time::sleep(Duration::from_secs(9)));
        let controller = Controller::new(packed(api), Config::default()).reconcile_all_on(later);
        let store = controller.store();
        assert_eq!(drain(controller.run(note, give_up, Log::default())).await.len(), 2 * PODS);
        store
    });
    drop(runtime);
    for pod in [store.state(), store.select(Some("shop"), &Selector::default())].concat() {
        assert!(!store.get(&pod.key()).unwrap().labels().is_empty());
    }
    let each = -measure(|| drop(store)).1.kept as usize / PODS;
    assert!((500..1800).contains(&each), "{each}");
}

#[tokio::test(start_paused = true)]
async fn indexes_agree_with_a_scan_through_changes_and_lists() {
    use kube::runtime::watcher::Event;

    let rng = &mut fastrand::Rng::with_seed(0);
    let pod = |rng: &mut fastrand::Rng| -> PackedResource<Pod> {
        let mut pod = object(
            &format!("n{}", rng.u8(..3)),
            &format!("p{}", rng.u8(..15)),
            &format!("a{}", rng.u8(..4)),
        );
        let owners = (0..rng.u8(..3)).map(|_| json!({"uid": format!("u{}", rng.u8(..3))}));
        pod["metadata"]["ownerReferences"] = owners.collect();
        pod["spec"] = json!({"nodeName": format!("node{}", rng.u8(..3))});
        serde_json::from_str(&pod.to_string()).unwrap()
    };
    let (sender, receiver) = futures_channel::mpsc::unbounded();
    let (store, events) = PackedStore::<Pod>::reflect(receiver);
    let (mut events, by_node) =
        (Box::pin(events), store.index(|it| [it.spec().node_name().to_string()]));
    for round in 0..300 {
        let batch = match rng.u8(..10) {
            0 => [Event::Init]
                .into_iter()
                .chain((0..20).map(|_| Event::InitApply(pod(rng))))
                .chain([Event::InitDone])
                .collect(),
            1..=3 => vec![Event::Delete(pod(rng))],
            _ => vec![Event::Apply(pod(rng))],
        };
        let count = batch.len();
        batch.into_iter().for_each(|it| sender.unbounded_send(Ok(it)).unwrap());
        assert_eq!(events.by_ref().take(count).count().await, count);

        let sorted = |pods: Vec<PackedResource<Pod>>| {
            let mut all = Vec::from_iter(pods.iter().map(|it| json!(it.unpack()).to_string()));
            all.sort();
            all
        };
        let scan = |keeps: &dyn Fn(&Pod) -> bool| {
            sorted(store.state().into_iter().filter(|it| keeps(&it.unpack())).collect())
        };
        assert_eq!(sorted(by_node.get("node1")), scan(&|it| it.spec.node_name == "node1"));
        // The other indexes are first asked for when the store has objects.
        if round > 30 {
            assert_eq!(
                sorted(store.owned_by("u1")),
                scan(&|it| it.metadata.owner_references.iter().any(|it| it.uid == "u1"))
            );
            let labels: Selector = rng
                .choice(["", "app=a1", "app in (a1,a2,a1)", "app!=a1", "app=a1,x=y"])
                .unwrap()
                .parse()
                .unwrap();
            let namespace = rng.bool().then_some("n1");
            let is_selected = |it: &Pod| {
                labels.matches(&it.metadata.labels)
                    && namespace.is_none_or(|name| it.metadata.namespace == name)
            };
            assert_eq!(sorted(store.select(namespace, &labels)), scan(&is_selected));
        }
    }
    assert!(!store.is_empty());
}

#[tokio::test(start_paused = true)]
async fn an_index_takes_under_100_bytes_a_pod() {
    let pods = packed(Api::<Pod>::all(serving(captured(500).1)));
    let (store, events) = PackedStore::reflect(watcher(pods, Config::default()));
    drain(events).await;
    let selector = "app=none".parse().unwrap();
    let sizes = [
        measure(|| store.index(|it| [it.spec().node_name().to_string()])).1.kept,
        measure(|| store.owned_by("none")).1.kept,
        measure(|| store.select(Some("none"), &Selector::default())).1.kept,
        measure(|| store.select(None, &selector)).1.kept,
    ];
    assert!(sizes[0] > 500 && sizes.iter().all(|&size| size < 100 * 500), "{sizes:?}");
}

#[tokio::test]
async fn an_api_can_keep_to_json() {
    let mock = Mock::new([Reply::json(object("shop", "a", "web"))]);
    let pods = Api::<Pod>::namespaced(mock.client.clone(), "shop").with_json();
    pods.create(&Default::default(), &Pod::default()).await.unwrap();
    assert_eq!([mock.headers("content-type"), mock.headers("accept")], [[JSON], [JSON]]);
}
