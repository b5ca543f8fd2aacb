//! Finds a bug in a function over `Pod`, and prints the smallest pod that shows it.
//!
//!     cargo run --example fuzz_pod --features arbitrary
//!
//! To let coverage guide the search, use this line in a cargo-fuzz target:
//!
//!     libfuzzer_sys::fuzz_target!(|pod: Valid<Pod>| assert!(!breaks(&pod, cap_cpu)));

use kubewire::Quantity;
use kubewire::api::core::v1::{Pod, ResourceName};
use kubewire::arbitrary::valid;

/// What a mutating webhook might do. It forgets that a request cannot be above its limit.
fn cap_cpu(pod: &mut Pod) {
    let most = Quantity::from_milli(1500);
    for container in &mut pod.spec.containers {
        let limit = container.resources.limits.entry(ResourceName::CPU).or_insert(most.clone());
        *limit = limit.clone().min(most.clone());
    }
}

fn cap_cpu_and_request(pod: &mut Pod) {
    cap_cpu(pod);
    for resources in pod.spec.containers.iter_mut().map(|it| &mut it.resources) {
        if let Some(request) = resources.requests.get_mut(ResourceName::CPU) {
            *request = request.clone().min(resources.limits[ResourceName::CPU].clone());
        }
    }
}

/// Whether a server would refuse the pod after the webhook has changed it.
fn breaks(pod: &Pod, webhook: fn(&mut Pod)) -> bool {
    let mut pod = pod.clone();
    webhook(&mut pod);
    !pod.validate().is_empty()
}

fn main() {
    let case = valid().find(0..2000, |pod| breaks(pod, cap_cpu)).expect("the bug is found");
    println!("cap_cpu breaks this pod:\n{case}");
    assert!(valid().find(0..2000, |pod| breaks(pod, cap_cpu_and_request)).is_none());
    println!("cap_cpu_and_request breaks none of 2000");
}
