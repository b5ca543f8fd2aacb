//! One reflector on k8s-openapi's types, before and after the move to protobuf.
//!
//!     cargo run -p kubewire-kube --example reflector -- NAMESPACE

use futures_util::{Stream, StreamExt};
use k8s_openapi::api::core::v1::Pod;
use kube::Api;
use kube::runtime::reflector::{self, Store, reflector};
use kube::runtime::{WatchStreamExt, watcher};

/// As it is written for kube alone.
pub fn before(pods: Api<Pod>) -> Store<Pod> {
    cache(kube::runtime::watcher(pods, watcher::Config::default()))
}

/// The same over protobuf.
pub fn after(pods: Api<Pod>) -> Store<Pod> {
    cache(kubewire_kube::watcher(pods, watcher::Config::default()))
}

fn cache(
    events: impl Stream<Item = watcher::Result<watcher::Event<Pod>>> + Send + 'static,
) -> Store<Pod> {
    let (store, writer) = reflector::store();
    tokio::spawn(reflector(writer, events.default_backoff()).for_each(async |event| {
        if let Err(error) = event {
            eprintln!("{error}");
        }
    }));
    store
}

#[tokio::main]
async fn main() -> anyhow::Result<()> {
    let client = kubewire_kube::client(kube::Config::infer().await?)?;
    let namespace = std::env::args().nth(1).unwrap_or_else(|| client.default_namespace().into());
    let pods = Api::namespaced(client, &namespace);
    for (format, store) in [("JSON", before(pods.clone())), ("protobuf", after(pods))] {
        store.wait_until_ready().await?;
        println!("{} pods by {format}", store.len());
    }
    Ok(())
}
