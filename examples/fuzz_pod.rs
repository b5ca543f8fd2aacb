//! Fuzzes a function of your own over `Pod`.
//!
//!     cargo run --example fuzz_pod --features arbitrary
//!
//! `main` feeds `check` with seeded noise, which needs no tools. To let coverage guide the search,
//! replace it with this line in a cargo-fuzz target:
//!
//!     libfuzzer_sys::fuzz_target!(|pod: Pod| check(pod));

use kubewire::Quantity;
use kubewire::api::core::v1::{Pod, ResourceName};
use kubewire::arbitrary::{Unstructured, assert_round_trip};

/// The code under test: what a mutating webhook might do.
fn cap_cpu(pod: &mut Pod, most: &Quantity) {
    for container in &mut pod.spec.containers {
        let limit =
            container.resources.limits.entry(ResourceName::CPU).or_insert_with(|| most.clone());
        if *limit > *most {
            *limit = most.clone();
        }
    }
}

fn check(mut pod: Pod) {
    let most = Quantity::from_milli(1500);
    cap_cpu(&mut pod, &most);
    assert!(
        pod.spec
            .containers
            .iter()
            .all(|container| container.resources.limits[ResourceName::CPU] <= most)
    );

    let once = pod.clone();
    cap_cpu(&mut pod, &most);
    assert_eq!(pod, once, "a webhook may be called again on its own result");

    assert_round_trip(&pod);
}

fn main() {
    const RUNS: u64 = 1000;
    for seed in 0..RUNS {
        let mut noise = [0; 4096];
        fastrand::Rng::with_seed(seed).fill(&mut noise);
        check(Unstructured::new(&noise).arbitrary().expect("any bytes make a pod"));
    }
    println!("{RUNS} pods passed");
}
