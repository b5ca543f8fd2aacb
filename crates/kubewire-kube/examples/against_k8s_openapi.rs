//! Passes generated pods through k8s-openapi's types, and prints each field that comes back changed.
//!
//!     cargo run -p kubewire-kube --example against_k8s_openapi

use std::collections::BTreeSet;

use kubewire::api::core::v1::Pod;
use kubewire::arbitrary::{diff, wild};

fn through_theirs(pod: &Pod) -> Result<Pod, Box<dyn std::error::Error>> {
    let theirs: k8s_openapi::api::core::v1::Pod =
        serde_json::from_slice(&kubewire::json::to_vec(pod))?;
    Ok(kubewire::json::from_slice(&serde_json::to_vec(&theirs)?)?)
}

fn main() -> kubewire::Result<()> {
    // Every version of k8s-openapi that kube takes knows this release.
    let (pods, mut seen) = (wild::<Pod>().release("1.34".parse()?), BTreeSet::new());
    for seed in 0..2000 {
        let pod = pods.seeded(seed);
        match through_theirs(&pod) {
            Ok(read) => {
                let mut is_new = |path: &str| seen.insert(path.replace(char::is_numeric, ""));
                diff(&pod, &read)
                    .iter()
                    .filter(|it| is_new(&it.path))
                    .for_each(|it| println!("seed {seed}: {it}"));
            }
            Err(error) if seen.insert("refused".to_owned()) => {
                println!("{error}, as in:\n{}", pods.shrink(pod, |it| through_theirs(it).is_err()));
            }
            Err(_) => {}
        }
    }
    println!("2000 pods, {} kinds of difference", seen.len());
    Ok(())
}
