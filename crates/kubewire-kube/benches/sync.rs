//! Fills a reflector's store from a real server, or reconciles each of its pods once, and prints what
//! that cost this process. scripts/sync-bench runs it.

#[path = "../../../tests/support/clusters.rs"]
mod clusters;

use std::io::Read;
use std::mem::ManuallyDrop;
use std::pin::pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use futures_util::{Stream, StreamExt, TryStreamExt};
use http_body_util::BodyExt;
use k8s_openapi::ByteString;
use k8s_openapi::api::core::v1 as openapi;
use kube::Client;
use kube::client::{ClientBuilder, DynBody};
use kube::config::Kubeconfig;
use kube::runtime::controller::Action;
use kube::runtime::reflector::{self, reflector};
use kube::runtime::watcher::{self, Config, Event};
use kubewire::Decoder;
use kubewire::api::core::v1::{Pod, PodList};
use kubewire_kube::{Api, Controller, packed};
use nix::sys::resource::{UsageWho, getrusage};
use nix::sys::time::TimeValLike;
use serde_json::json;
use tower::util::MapResponseLayer;

const NAMESPACE: &str = "shop";
/// So many pods are well within etcd's limit on a request.
const BATCH: usize = 25;
/// `ru_maxrss` counts bytes on macOS, and KiB elsewhere.
const RSS_UNIT: f64 = if cfg!(target_os = "macos") { 1.0 } else { 1024.0 };

static RECEIVED: AtomicUsize = AtomicUsize::new(0);

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<()> {
    let client = connect().await?;
    let theirs = || kube::Api::<openapi::Pod>::namespaced(client.clone(), NAMESPACE);
    let ours = || Api::<Pod>::namespaced(client.clone(), NAMESPACE);
    let config = Config::default();
    let for_cache = || ours().with_decoder(Decoder::for_cache());
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [work, way, pods] = &arguments[..] else { bail!("run scripts/sync-bench") };
    let (pods, started) = (pods.parse()?, Instant::now());
    let context = Arc::new(());
    let found = match (work.as_str(), way.as_str()) {
        ("load", file) => return load(file, pods).await,
        ("sync", "kube") => sync(watcher::watcher(theirs(), config)).await,
        ("sync", "k8s-openapi") => sync(kubewire_kube::watcher(theirs(), config)).await,
        ("sync", "kubewire") => sync(kubewire_kube::watcher(ours(), config)).await,
        ("sync", "kubewire-for-cache") => sync(kubewire_kube::watcher(for_cache(), config)).await,
        ("control", "kube") => {
            let controller = kube::runtime::Controller::new(theirs(), config);
            control(controller.run(reconcile, give_up, context), pods).await
        }
        ("control", "k8s-openapi-packed") => {
            let controller = Controller::new(packed(theirs()), config);
            control(controller.run(reconcile, give_up, context), pods).await
        }
        ("control", "kubewire-packed") => {
            let controller = Controller::new(packed(ours()), config);
            control(controller.run(reconcile, give_up, context), pods).await
        }
        ("control", "kubewire-packed-for-cache") => {
            let controller = Controller::new(packed(for_cache()), config);
            control(controller.run(reconcile, give_up, context), pods).await
        }
        _ => bail!("run scripts/sync-bench"),
    }?;
    ensure!(found == pods, "found {found} pods");
    report(started)
}

/// A client of the throwaway server, never of the user's cluster, that counts the bytes of bodies.
async fn connect() -> Result<Client> {
    let path = std::env::var("KUBEWIRE_LIVE_KUBECONFIG").context("run scripts/sync-bench")?;
    let kubeconfig = Kubeconfig::read_from(path)?;
    let mut config = kube::Config::from_custom_kubeconfig(kubeconfig, &Default::default()).await?;
    config.proxy_url = None;
    let count = MapResponseLayer::new(|response: http::Response<Box<DynBody>>| {
        response.map(|body| {
            body.map_frame(|frame| {
                RECEIVED
                    .fetch_add(frame.data_ref().map_or(0, |data| data.len()), Ordering::Relaxed);
                frame
            })
        })
    });
    Ok(ClientBuilder::try_from(config)?.with_layer(&count).build())
}

/// Puts copies of the pods of `file` into the throwaway etcd, as the apiserver would store them. That
/// keeps their status and managedFields, and takes a fraction of the time of two requests a pod.
async fn load(file: &str, count: usize) -> Result<()> {
    let mut capture = std::fs::read(file).with_context(|| format!("reading {file}"))?;
    if file.ends_with(".gz") {
        let zipped = std::mem::take(&mut capture);
        flate2::read::GzDecoder::new(&zipped[..]).read_to_end(&mut capture)?;
    }
    let originals: PodList = kubewire::from_slice(&capture)?;
    ensure!(!originals.items.is_empty(), "{file} has no pods");

    let url = std::env::var("KUBEWIRE_LIVE_ETCD").context("run scripts/sync-bench")?;
    let etcd = Client::try_from(kube::Config::new(url.parse()?))?;
    let rng = &mut fastrand::Rng::with_seed(0);
    let mut put = |index: usize| {
        // Equal IDs and times would flatter what shares or compresses them.
        let mut pod = clusters::replica(&originals.items[index % originals.items.len()], rng);
        pod.metadata.name = format!("{}{index:05}", pod.metadata.generate_name).into();
        (pod.metadata.namespace, pod.metadata.resource_version) = (NAMESPACE.into(), "".into());
        let key = format!("/registry/pods/{NAMESPACE}/{}", pod.metadata.name);
        let [key, value] = [key.into_bytes(), kubewire::protobuf::to_vec(&pod)].map(ByteString);
        json!({"requestPut": {"key": key, "value": value}})
    };
    for start in (0..count).step_by(BATCH) {
        let puts: Vec<_> = (start..count.min(start + BATCH)).map(&mut put).collect();
        let body = serde_json::to_vec(&json!({"success": puts}))?;
        etcd.request_text(http::Request::post("/v3/kv/txn").body(body)?).await?;
    }
    Ok(())
}

/// Gives the number of pods in the store. Freeing them is no part of the work.
async fn sync<K>(events: impl Stream<Item = watcher::Result<Event<K>>>) -> Result<usize>
where
    K: kube::Resource<DynamicType = ()> + Clone + 'static,
{
    let (store, writer) = reflector::store();
    let mut events = pin!(reflector(writer, events));
    while !matches!(events.try_next().await?, Some(Event::InitDone) | None) {}
    Ok(ManuallyDrop::new(store).len())
}

/// Holds its pod for as long as a quick request would take.
async fn reconcile<K>(pod: Arc<K>, _: Arc<()>) -> kube::Result<Action> {
    tokio::time::sleep(Duration::from_millis(5)).await;
    drop(pod);
    Ok(Action::await_change())
}

fn give_up<K>(_: Arc<K>, _: &kube::Error, _: Arc<()>) -> Action {
    Action::await_change()
}

/// Gives the number of reconciliations, which ends at `pods`.
async fn control<T, E>(results: impl Stream<Item = Result<T, E>>, pods: usize) -> Result<usize>
where
    E: std::error::Error + Send + Sync + 'static,
{
    let mut results = ManuallyDrop::new(Box::pin(results.take(pods)));
    Ok(results.as_mut().try_fold(0, async |count, _| Ok(count + 1)).await?)
}

/// Prints seconds, CPU seconds, MB received and peak MB resident.
fn report(started: Instant) -> Result<()> {
    let (seconds, usage) = (started.elapsed().as_secs_f64(), getrusage(UsageWho::RUSAGE_SELF)?);
    let cpu = (usage.user_time() + usage.system_time()).num_microseconds() as f64 / 1e6;
    let received = RECEIVED.load(Ordering::Relaxed) as f64 / 1e6;
    println!("{seconds} {cpu} {received} {}", usage.max_rss() as f64 * RSS_UNIT / 1e6);
    Ok(())
}
