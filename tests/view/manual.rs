//! The snippets of docs/views.md.

use kubewire::api::core::v1::{Pod, PodList};
use kubewire::{Result, Selector, View};

use crate::support::capture;

fn cpu_of(pod: &View<Pod>) -> i64 {
    let requests = pod.spec().containers().iter().map(|of| of.resources().requests());
    requests.filter_map(|requests| requests.get("cpu")?.to_milli()).sum()
}

#[test]
fn views() -> Result<()> {
    let body = capture("pods-500.pb");
    let list = kubewire::protobuf::view::<PodList>(&body)?;
    for pod in list.items() {
        println!("{} {} {}", pod.metadata().name(), pod.spec().node_name(), pod.status().phase());
    }

    let selector: Selector = "!canary".parse()?;
    let chosen = list.items().iter().filter(|pod| selector.matches(pod.metadata().labels()));
    let pods: Vec<Pod> = chosen.map(|pod| pod.to_owned()).collect();

    assert!(pods == kubewire::from_slice::<PodList>(&body)?.items);
    assert!(list.items().iter().map(cpu_of).sum::<i64>() > 0);
    Ok(())
}
