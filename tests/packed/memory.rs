//! Heap bytes a pod, with the decoder's state and the cache's own vector.

use fastrand::Rng;
use kubewire::api::core::v1::{Pod, PodList};
use kubewire::{Decoder, Packed, json, protobuf};

use crate::clusters::{history, pending, replica};
use crate::counting::measure;
use crate::support::capture;

type Cache = Vec<Option<Packed<Pod>>>;

fn singles() -> Vec<Pod> {
    let list: PodList = Decoder::for_cache().decode(&capture("pods-500.pb")).unwrap();
    list.items
}

/// Deployments, StatefulSets, DaemonSets and Jobs of 1 to 100 pods.
fn cluster() -> Vec<Pod> {
    let sizes = [[1; 12], [1, 1, 1, 2, 2, 2, 3, 3, 5, 8, 20, 100]].concat();
    let kinds = ["ReplicaSet", "StatefulSet", "DaemonSet", "Job", "ReplicaSet"].into_iter().cycle();
    let (rng, mut pods) = (&mut Rng::with_seed(1), Vec::new());
    for ((mut template, size), kind) in singles().into_iter().zip(sizes).zip(kinds) {
        template.metadata.owner_references[0].kind = kind.into();
        pods.extend((0..size).map(|_| replica(&template, rng)));
    }
    pods
}

fn fill(count: usize, events: &[(usize, Vec<u8>)]) -> (Decoder, Cache) {
    let (mut decoder, mut cache) = (Decoder::for_cache(), vec![None; count]);
    for (place, body) in events {
        cache[*place] = Some(decoder.decode(body).unwrap());
    }
    (decoder, cache)
}

fn heap_of_each(count: usize, events: &[(usize, Vec<u8>)]) -> usize {
    measure(|| fill(count, events)).1.kept as usize / count
}

#[test]
fn replicas_take_little_in_any_order_and_from_json() {
    let pods = cluster();
    let in_json: Vec<_> = pods.iter().map(json::to_vec).enumerate().collect();
    for events in (0..3).map(|seed| history(&pods, 0, seed)).chain([in_json]) {
        let heap = heap_of_each(pods.len(), &events);
        assert!(heap <= 900, "{heap}");
    }
}

#[test]
fn pods_without_siblings_share_samples() {
    let heap = heap_of_each(500, &history(&singles(), 0, 0));
    assert!(heap <= 1200, "{heap}");
}

#[test]
fn rollouts_leave_nothing_behind() {
    let pods = cluster();
    let heap = heap_of_each(pods.len(), &history(&pods, 20, 0));
    assert!(heap <= 1100, "{heap}");
}

#[test]
fn a_pending_pod_does_not_stay_the_dictionary_of_running_ones() {
    let (template, rng) = (&singles()[0], &mut Rng::with_seed(0));
    let running: Vec<_> = (0..200).map(|_| replica(template, rng)).collect();
    let versions =
        running.iter().map(pending).enumerate().chain(running.iter().cloned().enumerate());
    let events: Vec<_> = versions.map(|(place, pod)| (place, protobuf::to_vec(&pod))).collect();
    let (after_pending, at_once) = (heap_of_each(200, &events), heap_of_each(200, &events[200..]));
    assert!(after_pending <= at_once + 100, "{after_pending}, {at_once}");
}

#[test]
fn dictionaries_go_with_their_users() {
    let pods = [cluster(), singles()].concat();
    let events = history(&pods, 0, 0);
    for survivors in [0, 1, 10] {
        let (_kept, heap) = measure(|| {
            let (decoder, cache) = fill(pods.len(), &events);
            (decoder, cache[cache.len() - survivors..].to_vec())
        });
        assert!(heap.kept as usize <= 3000 + survivors * 6000, "{survivors}: {heap:?}");
    }
}

#[test]
fn a_clone_allocates_nothing() {
    let pod: Packed<Pod> = kubewire::from_slice(&protobuf::to_vec(&singles()[0])).unwrap();
    assert_eq!(measure(|| pod.clone()).1.peak, 0);
}

#[test]
fn a_survivor_takes_at_most_three_times_its_fresh_size() {
    let pods = singles();
    for ((name, make), lifetime) in crate::churn::workloads(&pods).iter().zip([usize::MAX, 20, 500])
    {
        let [churned, fresh] = crate::churn::heap(make, lifetime);
        assert!(churned <= 3.0 * fresh, "{name}: {churned} against {fresh}");
    }
}
