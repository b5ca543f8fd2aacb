//! Each watch has a mock of its own, and the clock is virtual.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use futures_util::StreamExt;
use k8s_openapi::api::core::v1 as openapi;
use kube::api::{ApiResource, DynamicObject};
use kube::runtime::controller::Action;
use kube::runtime::reflector::ObjectRef;
use kube::runtime::watcher::Config;
use kubewire::api::core::v1::{ConfigMap, Pod, Secret};
use kubewire_kube::{Api, Controller, Shared};
use serde_json::{Value, json};
use tokio::time::Instant;

use super::{End, JSON, Mock, Reply, status};

fn object(name: &str) -> Value {
    let owner = json!({"apiVersion": "v1", "kind": "Pod", "name": "owner", "uid": "1"});
    json!({"metadata": {"name": name, "resourceVersion": "1", "ownerReferences": [owner]}})
}

fn list(names: &[&str]) -> Reply {
    let items: Vec<_> = names.iter().copied().map(object).collect();
    Reply::json(json!({"metadata": {"resourceVersion": "1"}, "items": items}))
}

fn quiet() -> Reply {
    Reply::new(200, JSON, "").then(End::Silence)
}

fn failures(count: usize, code: u16) -> impl Iterator<Item = Reply> {
    (0..count).map(move |_| Reply::failure(code))
}

fn of_owner() -> Controller<Shared<Pod>> {
    Controller::new(
        Api::<Pod>::all(Mock::new([list(&["owner"]), quiet()]).client),
        Config::default(),
    )
}

/// The seconds at which it reconciles, and at which a watch fails, in so many.
async fn run<K>(controller: Controller<K>, seconds: u64) -> (Vec<f64>, Vec<f64>)
where
    K: kube::Resource + Clone + std::fmt::Debug + serde::de::DeserializeOwned + Send + Sync,
    K::DynamicType: Clone + std::fmt::Debug + Eq + std::hash::Hash + Unpin,
{
    let (start, log) = (Instant::now(), Mutex::new((Vec::new(), Vec::new())));
    let reconcile = async |_, _| Ok::<_, kube::Error>(Action::await_change());
    let results = controller.run(reconcile, |_, _, _| Action::await_change(), Arc::new(()));
    let results = results.take_until(tokio::time::sleep(Duration::from_secs(seconds)));
    results
        .for_each(async |result| {
            let (reconciled, failed) = &mut *log.lock().unwrap();
            if result.is_ok() { reconciled } else { failed }.push(start.elapsed().as_secs_f64());
        })
        .await;
    log.into_inner().unwrap()
}

#[tokio::test(start_paused = true)]
async fn failing_watches_hold_up_no_other() {
    let mut controller = of_owner();
    for _ in 0..4 {
        let refusing = Mock::new(failures(100, 403)).client;
        controller = controller.owns(Api::<Secret>::all(refusing), Config::default());
    }
    let recovering = Mock::new(failures(3, 403).chain([list(&["child"]), quiet()])).client;
    let controller = controller.owns(Api::<ConfigMap>::all(recovering), Config::default());
    let (reconciled, _) = run(controller, 60).await;
    assert!(matches!(reconciled[..], [..0.1, 3.5..5.5]), "{reconciled:?}");
}

#[tokio::test(start_paused = true)]
async fn a_pause_grows_to_a_limit_that_depends_on_whether_the_server_answers() {
    for (replies, limit) in [(100, 30.0), (0, 4.0)] {
        let api = Api::<Secret>::all(Mock::new(failures(replies, 500)).client);
        let (_, failed) = run(of_owner().owns(api, Config::default()), 200).await;
        assert!(failed.len() > 7, "{failed:?}");
        for (index, pair) in failed.windows(2).enumerate() {
            let least = f64::min(0.5 * 2_f64.powi(index as i32), limit);
            assert!((least..least * 1.5 + 0.01).contains(&(pair[1] - pair[0])), "{failed:?}");
        }
    }
}

#[tokio::test(start_paused = true)]
async fn a_child_that_went_unseen_still_reconciles_its_owner() {
    let expired = json!({"type": "ERROR", "object": status(410)});
    let replies = [list(&[])].into_iter().chain(failures(4, 429));
    let replies = replies.chain([Reply::json(expired), list(&[]), quiet()]);
    let api = Api::<Secret>::all(Mock::new(replies).client);
    let (reconciled, failed) = run(of_owner().owns(api, Config::default()), 60).await;
    assert_eq!((reconciled.len(), failed.len()), (2, 5));
    assert!((0.5..0.8).contains(&(reconciled[1] - failed[4])), "{reconciled:?} {failed:?}");
}

#[tokio::test(start_paused = true)]
async fn a_child_that_went_before_the_first_whole_list_reconciles_its_owner() {
    let api = Api::<Secret>::all(Mock::new([Reply::failure(500), list(&[]), quiet()]).client);
    let (reconciled, _) = run(of_owner().owns(api, Config::default()), 60).await;
    assert!(matches!(reconciled[..], [..0.1, 0.5..0.8]), "{reconciled:?}");
}

#[tokio::test(start_paused = true)]
async fn kubes_types_are_watched_by_protobuf_where_they_have_it() {
    let config = Config::default;
    let after_a_pause = || Mock::new([Reply::failure(500), list(&["child"]), quiet()]);
    let resource = ApiResource::erase::<openapi::Secret>(&());
    for way in 0..4 {
        let (owners, related) = (Mock::new([list(&["owner"]), quiet()]), after_a_pause());
        let controller =
            Controller::new(kube::Api::<openapi::Pod>::all(owners.client.clone()), config());
        let typed = kube::Api::<openapi::Secret>::all(related.client.clone());
        let dynamic = kube::Api::<DynamicObject>::all_with(related.client.clone(), &resource);
        let owner = || Some(ObjectRef::new("owner"));
        let controller = match way {
            0 => controller.owns(typed, config()),
            1 => controller.owns_with(dynamic, resource.clone(), config()),
            2 => controller.watches(typed, config(), move |_| owner()),
            _ => controller.watches_with(dynamic, resource.clone(), config(), move |_| owner()),
        };
        assert_eq!(run(controller, 10).await.0.len(), 2, "way {way}");
        assert!(owners.headers("accept")[0].contains("protobuf"));
        let accept = &related.headers("accept")[0];
        assert_eq!((accept.contains("protobuf"), accept.contains("Metadata")), (way < 3, way < 2));
    }
}
