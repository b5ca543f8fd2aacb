//! A controller that labels the pods whose init container is crash-looping. Of several replicas,
//! only the holder of a Lease works.
//!
//!     cargo run -p kubewire-kube --example crash_loop -- NAMESPACE IDENTITY

mod leadership;

use std::sync::Arc;
use std::time::Duration;

use futures_util::StreamExt;
use kube::api::PatchParams;
use kube::runtime::controller::Action;
use kube::runtime::watcher;
use kubewire::Decoder;
use kubewire::api::core::v1::Pod;
use kubewire_kube::{Api, Controller, Shared};
use leadership::Leadership;

/// The label of a crash-looping pod.
pub const LABEL: &str = "example.com/init-crash-loop";
/// The name of the Lease.
pub const LEASE: &str = "crash-loop-marker";

/// Waits for the Lease, and works until it is lost.
pub async fn run(client: kube::Client, namespace: &str, identity: &str) -> anyhow::Result<()> {
    let leases = Api::namespaced(client.clone(), namespace);
    let leadership = Leadership::acquire(leases, LEASE, identity).await;

    let pods: Api<Pod> = Api::namespaced(client, namespace).with_decoder(Decoder::for_cache());
    let controller = Controller::new(pods.clone(), watcher::Config::default())
        .run(reconcile, |_, _, _| Action::requeue(Duration::from_secs(5)), Arc::new(pods))
        .for_each(async |result| {
            if let Err(error) = result {
                eprintln!("{:#}", anyhow::Error::new(error));
            }
        });

    tokio::select! {
        () = controller => Ok(()),
        () = leadership.hold() => anyhow::bail!("lost the lease"),
    }
}

async fn reconcile(pod: Arc<Shared<Pod>>, pods: Arc<Api<Pod>>) -> kube::Result<Action> {
    let mut wanted = Pod::clone(&pod);
    if is_crash_looping(&pod) {
        wanted.metadata.labels.insert(LABEL, "true");
    } else {
        wanted.metadata.labels.remove(LABEL);
    }
    if wanted != **pod {
        // A merge patch of just the label.
        pods.patch_changes(&PatchParams::default(), &pod, &wanted).await?;
    }
    Ok(Action::await_change())
}

fn is_crash_looping(pod: &Pod) -> bool {
    let states = pod.status.init_container_statuses.iter().map(|container| &container.state);
    states.filter_map(|state| state.waiting.as_ref()).any(|wait| wait.reason == "CrashLoopBackOff")
}

#[tokio::main]
async fn main() -> anyhow::Result<()> {
    let [_, namespace, identity] = &std::env::args().collect::<Vec<_>>()[..] else {
        anyhow::bail!("expected the arguments NAMESPACE IDENTITY");
    };
    run(kubewire_kube::client(kube::Config::infer().await?)?, namespace, identity).await
}
