//! What the generators make.

use std::collections::BTreeSet;

use kubewire::api::batch::v1::{Job, JobStatus};
use kubewire::api::core::v1::{Pod, PodList};
use kubewire::api::meta::v1::ListMeta;
use kubewire::arbitrary::{Unstructured, Valid, assert_round_trip, diff, valid, wild};
use kubewire::{Kind, Object, Release};
use serde_json::Value;

use crate::acceptance::generators;

fn noise(seed: u64, len: usize) -> Vec<u8> {
    let mut rng = fastrand::Rng::with_seed(seed);
    Vec::from_iter((0..len).map(|_| rng.u8(..)))
}

#[test]
fn any_bytes_make_a_valid_object_that_survives_the_formats() {
    for generator in generators() {
        let plain = (0..=255).step_by(15).map(|byte| vec![byte; 1024]);
        let short = (0..12).map(|seed| noise(seed, seed as usize));
        for bytes in plain.chain(short).chain((0..30).map(|seed| noise(seed, 700))) {
            let object = generator.arbitrary(&mut Unstructured::new(&bytes)).unwrap();
            assert_eq!(object.validate(), []);
            assert_round_trip(&object);
        }
    }
}

fn leaves(value: &Value, path: String, all: &mut BTreeSet<String>) {
    const MAPS: [&str; 8] = [
        "labels",
        "annotations",
        "limits",
        "requests",
        "nodeSelector",
        "matchLabels",
        "options",
        "volumeAttributes",
    ];
    match value {
        Value::Array(items) => items.iter().for_each(|it| leaves(it, path.clone(), all)),
        Value::Object(members) if !MAPS.iter().any(|it| path.ends_with(it)) => {
            members.iter().for_each(|(key, it)| leaves(it, format!("{path}.{key}"), all));
        }
        _ => drop(all.insert(path)),
    }
}

#[test]
fn a_thousand_pods_set_400_paths() {
    let (pods, mut paths) = (valid::<Pod>().release("1.34".parse().unwrap()), BTreeSet::new());
    for seed in 0..1000 {
        leaves(&serde_json::to_value(&pods.seeded(seed).spec).unwrap(), String::new(), &mut paths);
    }
    println!("{} paths", paths.len());
    assert!(paths.len() >= 400, "{}", paths.len());
}

#[test]
fn both_generators_make_what_real_pods_have() {
    type Has = fn(&Pod) -> bool;
    let features: [(&str, Has); 5] = [
        ("sidecar", |it| {
            it.spec.init_containers.iter().any(|it| it.restart_policy.as_deref() == Some("Always"))
        }),
        ("cpu", |it| it.spec.containers.iter().any(|it| it.resources.limits.contains_key("cpu"))),
        ("running", |it| it.status.phase == "Running"),
        ("latest", |it| it.spec.containers.iter().any(|it| it.image.ends_with(":latest"))),
        ("mount", |it| {
            let mut mounts = it.spec.containers.iter().flat_map(|it| &it.volume_mounts);
            mounts.any(|mount| {
                !mount.name.is_empty() && it.spec.volumes.iter().any(|it| it.name == mount.name)
            })
        }),
    ];
    for generator in [valid::<Pod>(), wild()] {
        for (name, has) in features {
            assert!((0..5000).any(|seed| has(&generator.seeded(seed))), "{name} in {generator:?}");
        }
    }
}

#[test]
fn a_changed_or_added_byte_changes_little() {
    let pod = |bytes: &[u8]| Unstructured::new(bytes).arbitrary::<Valid<Pod>>().unwrap().0;
    let mut sizes = Vec::new();
    for seed in 0..400 {
        let mut bytes = noise(seed, 300);
        let before = pod(&bytes);
        match seed % 2 {
            0 => bytes[seed as usize % 300] ^= 0x55,
            _ => bytes.push(seed as u8),
        }
        sizes.push(diff(&before, &pod(&bytes)).len());
    }
    sizes.sort_unstable();
    let shares = [200, 300, 360, 396].map(|index| sizes[index]);
    assert!(shares[0] <= 2 && (1..=10).contains(&shares[2]), "{shares:?}");
}

#[test]
fn an_object_that_is_held_to_a_release_has_nothing_newer() {
    for release in ["1.24", "1.30", "1.34"].map(|it| it.parse::<Release>().unwrap()) {
        for seed in 0..400 {
            for generator in [valid::<Object>(), wild()] {
                let object = generator.release(release).seeded(seed);
                // The raw items of a wild one are seldom objects.
                if object.kind() == "List" {
                    continue;
                }
                let missing = object.missing_in(release).unwrap();
                assert!(missing.is_empty(), "{release} {seed}: {missing:?}");
            }
        }
    }
    assert!((0..400).any(|seed| {
        !valid::<Object>().seeded(seed).missing_in(Release::OLDEST).unwrap().is_empty()
    }));
}

#[test]
fn a_status_suits_its_spec() {
    let mut outcomes = BTreeSet::new();
    for seed in 0..300 {
        let pod = valid::<Pod>().seeded(seed);
        if pod.status.phase == "Running" {
            let names = pod.status.container_statuses.iter().map(|it| &it.name);
            assert!(
                names.eq(pod.spec.containers.iter().map(|it| &it.name))
                    && !pod.spec.node_name.is_empty()
            );
        }
        let job = valid::<Job>().seeded(seed);
        assert_eq!(job.is_complete(), job.status.completion_time.is_some());
        assert!(job.status.succeeded <= job.spec.completions.unwrap_or(1));
        assert_eq!(valid::<JobStatus>().seeded(seed), job.status);
        outcomes.insert((job.is_complete(), job.is_failed(), job.status.active > 0));
    }
    assert_eq!(outcomes.len(), 4, "{outcomes:?}");
}

#[test]
fn lists_and_their_metadata_are_made_too() {
    let lists = Vec::from_iter((0..20).map(|seed| valid::<PodList>().seeded(seed)));
    assert!(
        lists.iter().all(|it| it.validate().is_empty())
            && lists.iter().any(|it| it.items.len() > 1)
    );
    let all = Vec::from_iter((0..20).map(|seed| valid::<ListMeta>().seeded(seed)));
    assert!(all.iter().all(|it| it.remaining_item_count.is_none() || !it.continue_.is_empty()));
    assert!(all.iter().any(|it| it.remaining_item_count.is_some()));
    assert!(valid().of_kind(Kind::find("v1", "Node").unwrap()).is_none());
}
