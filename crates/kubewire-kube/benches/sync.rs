//! Fills a reflector's store from a real server, and prints what that cost this process.
//! scripts/sync-bench runs it.

use std::io::Read;
use std::pin::pin;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Instant;

use anyhow::{Context, Result, bail, ensure};
use futures_util::{Stream, StreamExt, TryStreamExt, stream};
use http_body_util::BodyExt;
use k8s_openapi::api::core::v1 as openapi;
use kube::Client;
use kube::api::PostParams;
use kube::client::{ClientBuilder, DynBody};
use kube::config::Kubeconfig;
use kube::runtime::reflector::{self, reflector};
use kube::runtime::watcher::{self, Config, Event};
use kubewire::Decoder;
use kubewire::api::core::v1::{Namespace, Pod, PodList};
use kubewire_kube::Api;
use nix::sys::resource::{UsageWho, getrusage};
use nix::sys::time::TimeValLike;
use tower::util::MapResponseLayer;

const NAMESPACE: &str = "shop";
const PODS: usize = 5000;
/// `ru_maxrss` counts bytes on macOS, and KiB elsewhere.
const RSS_UNIT: f64 = if cfg!(target_os = "macos") { 1.0 } else { 1024.0 };

static RECEIVED: AtomicUsize = AtomicUsize::new(0);

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<()> {
    let client = connect().await?;
    let theirs = || kube::Api::<openapi::Pod>::namespaced(client.clone(), NAMESPACE);
    let ours = || Api::<Pod>::namespaced(client.clone(), NAMESPACE);
    let config = Config::default();
    match std::env::args().nth(1).as_deref() {
        Some("load") => load(client.clone()).await,
        Some("kube") => sync(watcher::watcher(theirs(), config)).await,
        Some("k8s-openapi") => sync(kubewire_kube::watcher(theirs(), config)).await,
        Some("kubewire") => sync(kubewire_kube::watcher(ours(), config)).await,
        Some("kubewire-for-cache") => {
            sync(kubewire_kube::watcher(ours().with_decoder(Decoder::for_cache()), config)).await
        }
        _ => bail!("run scripts/sync-bench"),
    }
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

/// Creates copies of the captured pods. They keep their managedFields, which the server accepts
/// from a client, and get their status from the same manager as the originals.
async fn load(client: Client) -> Result<()> {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../testdata/captures/pods-500.pb.gz");
    let mut capture = Vec::new();
    flate2::read::GzDecoder::new(std::fs::File::open(path)?).read_to_end(&mut capture)?;
    let originals: PodList = kubewire::from_slice(&capture)?;

    let mut namespace = Namespace::default();
    namespace.metadata.name = NAMESPACE.into();
    Api::all(client.clone()).create(&PostParams::default(), &namespace).await?;

    let pods = Api::<Pod>::namespaced(client, NAMESPACE);
    let by = |name: &str| PostParams { field_manager: Some(name.into()), ..Default::default() };
    let copy = async |(index, original): (usize, &Pod)| {
        let mut pod = original.clone();
        pod.metadata.name = format!("{}{index:05}", pod.metadata.generate_name).into();
        (pod.metadata.uid, pod.metadata.resource_version) = Default::default();
        // Equal strings would flatter the decoder that shares them.
        let status = &mut pod.status;
        for container in
            status.container_statuses.iter_mut().chain(&mut status.init_container_statuses)
        {
            let kept = container.container_id.len().saturating_sub(5);
            container.container_id =
                format!("{}{index:05}", &container.container_id[..kept]).into();
        }
        let mut created = pods.create(&by("kube-controller-manager"), &pod).await?;
        created.status = pod.status;
        pods.replace_status(&created.metadata.name, &by("kubelet"), &created).await.map(drop)
    };
    let copies = stream::iter(originals.items.iter().cycle().take(PODS).enumerate());
    Ok(copies.map(Ok).try_for_each_concurrent(8, copy).await?)
}

/// Prints seconds, CPU seconds, MB received and peak MB resident.
async fn sync<K>(events: impl Stream<Item = watcher::Result<Event<K>>>) -> Result<()>
where
    K: kube::Resource<DynamicType = ()> + Clone + 'static,
{
    let (store, writer) = reflector::store();
    let mut events = pin!(reflector(writer, events));
    let started = Instant::now();
    while !matches!(events.try_next().await?, Some(Event::InitDone) | None) {}
    let (seconds, usage) = (started.elapsed().as_secs_f64(), getrusage(UsageWho::RUSAGE_SELF)?);
    ensure!(store.len() == PODS, "the store holds {} pods", store.len());

    let cpu = (usage.user_time() + usage.system_time()).num_microseconds() as f64 / 1e6;
    let received = RECEIVED.load(Ordering::Relaxed) as f64 / 1e6;
    println!("{seconds} {cpu} {received} {}", usage.max_rss() as f64 * RSS_UNIT / 1e6);
    Ok(())
}
