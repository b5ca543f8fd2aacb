//! Pods as a cache meets them: one at a time, in any order, and replaced by rollouts.
#![allow(dead_code, reason = "each program uses its own part")]

use fastrand::Rng;
use kubewire::Str;
use kubewire::api::core::v1::Pod;

/// Other letters and digits in place of the last `count` bytes.
fn redraw(text: &mut Str, count: usize, rng: &mut Rng) {
    let (kept, end) = text.split_at(text.floor_char_boundary(text.len().saturating_sub(count)));
    let end = end.chars().map(|old| if old == '-' { old } else { rng.digit(16) });
    *text = kept.chars().chain(end).collect::<String>().into();
}

/// Another pod of the same template: it has its own names, IDs, addresses and times.
pub fn replica(pod: &Pod, rng: &mut Rng) -> Pod {
    let mut pod = pod.clone();
    redraw(&mut pod.metadata.name, 5, rng);
    redraw(&mut pod.metadata.uid, 36, rng);
    pod.metadata.resource_version = rng.u32(1_000_000..9_999_999).to_string().into();
    pod.spec.node_name = format!("node-{}", rng.u16(..5000)).into();
    let mut address = || Str::from(format!("10.{}.{}.{}", rng.u8(..), rng.u8(..), rng.u8(..)));
    let status = &mut pod.status;
    (status.pod_ip, status.host_ip) = (address(), address());
    status.pod_ips.iter_mut().for_each(|entry| entry.ip = status.pod_ip.clone());
    status.host_ips.iter_mut().for_each(|entry| entry.ip = status.host_ip.clone());
    let start = 1_700_000_000 + rng.u64(..10_000_000);
    let time = |rng: &mut Rng| {
        (std::time::UNIX_EPOCH + std::time::Duration::from_secs(start + rng.u64(..30))).into()
    };
    pod.metadata.creation_timestamp = time(rng);
    status.start_time = Some(time(rng));
    status.conditions.iter_mut().for_each(|it| it.last_transition_time = time(rng));
    for container in status.container_statuses.iter_mut().chain(&mut status.init_container_statuses)
    {
        redraw(&mut container.container_id, 64, rng);
        container.state.running.iter_mut().for_each(|running| running.started_at = time(rng));
    }
    let token = Str::from(format!("kube-api-access-{:05x}", rng.u32(..1 << 20)));
    let containers = pod.spec.containers.iter_mut().chain(&mut pod.spec.init_containers);
    let mounts = containers.flat_map(|it| &mut it.volume_mounts).map(|mount| &mut mount.name);
    let states = status.container_statuses.iter_mut().flat_map(|it| &mut it.volume_mounts);
    let names = pod.spec.volumes.iter_mut().map(|volume| &mut volume.name);
    for name in names.chain(mounts).chain(states.map(|mount| &mut mount.name)) {
        if name.starts_with("kube-api-access-") {
            *name = token.clone();
        }
    }
    pod
}

/// A pod of the workload's next revision, which has new images, and a new owner unless that is a
/// StatefulSet or a DaemonSet. Siblings stay siblings.
pub fn rolled_out(pod: &Pod, revision: u64, rng: &mut Rng) -> Pod {
    let mut pod = replica(pod, rng);
    let owners = &mut pod.metadata.owner_references;
    let uid = owners.first().map_or(&pod.metadata.uid, |owner| &owner.uid);
    let seed = uid.bytes().fold(revision, |seed, byte| seed.wrapping_mul(257) ^ u64::from(byte));
    let of_workload = &mut Rng::with_seed(seed);
    for owner in owners.iter_mut().filter(|it| !matches!(&*it.kind, "StatefulSet" | "DaemonSet")) {
        redraw(&mut owner.uid, 36, of_workload);
        redraw(&mut owner.name, 10, of_workload);
        pod.metadata.generate_name = format!("{}-", owner.name).into();
        pod.metadata.name = format!("{}-{:05x}", owner.name, rng.u32(..1 << 20)).into();
    }
    for key in ["pod-template-hash", "controller-revision-hash"] {
        pod.metadata.labels.get_mut(key).into_iter().for_each(|it| redraw(it, 10, of_workload));
    }
    for container in &mut pod.spec.containers {
        redraw(&mut container.image, 3, of_workload);
        let states = pod.status.container_statuses.iter_mut();
        for state in states.filter(|state| state.name == container.name) {
            state.image = container.image.clone();
            redraw(&mut state.image_id, 64, of_workload);
        }
    }
    pod
}

/// The pod as it is when it has just been created.
pub fn pending(pod: &Pod) -> Pod {
    let mut pod = Pod { status: Default::default(), ..pod.clone() };
    (pod.spec.node_name, pod.status.phase) = (Str::new(), "Pending".into());
    pod
}

/// The payloads that fill a cache with `pods` in a random order and then replace each `rollouts`
/// times, each with the place of the pod that it replaces.
pub fn history(pods: &[Pod], rollouts: u64, seed: u64) -> Vec<(usize, Vec<u8>)> {
    let (mut rng, mut events) = (Rng::with_seed(seed), Vec::new());
    let mut order: Vec<usize> = (0..pods.len()).collect();
    for revision in 0..=rollouts {
        rng.shuffle(&mut order);
        for batch in order.chunks(pods.len().div_ceil(4)) {
            let next = |&place: &usize| match revision {
                0 => (place, pods[place].clone()),
                _ => (place, rolled_out(&pods[place], revision, &mut rng)),
            };
            let batch: Vec<_> = batch.iter().map(next).collect();
            let created = batch.iter().filter(|_| revision > 0);
            let created = created.map(|(place, pod)| (*place, pending(pod)));
            let versions = created.chain(batch.iter().cloned());
            events.extend(versions.map(|(place, pod)| (place, kubewire::protobuf::to_vec(&pod))));
        }
    }
    events
}
