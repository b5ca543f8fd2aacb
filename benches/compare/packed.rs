//! Packed pods, beside structs that the same decoder makes.

use std::cell::LazyCell;
use std::hint::black_box;

use fastrand::Rng;
use kubewire::api::core::v1::Pod;
use kubewire::{Decode, Decoder, Packed, View, protobuf};

use crate::counting::measure;
use crate::input::Pods;
use crate::timing::time;
use crate::{Run, clusters};

/// Kubernetes' stated maximum.
pub const LARGEST_CLUSTER: usize = 150_000;

/// The pods arrive one at a time, in a random order.
pub fn rows(run: &mut Run, list: &Pods) {
    let (name, count) = (&list.name, list.count);
    let (micros, bytes) = (list.time(), ("bytes a pod", count));
    let pods = LazyCell::new(|| list.decode().items);
    let arrivals = LazyCell::new(|| clusters::history(&pods, 0, 0));
    let packed = LazyCell::new(|| fill::<Packed<Pod>>(count, &arrivals).1);
    let mut row = |work: &str, unit, figure: &dyn Fn() -> f64| {
        run.row(format!("{name}: {work}"), unit, |_| {
            // The set-up must not count as a row's heap.
            LazyCell::force(&packed);
            (figure(), [None; 3])
        });
    };

    row("heap of a cache, structs", bytes, &|| heap(|| fill::<Pod>(count, &arrivals)));
    row("heap of a cache, packed", bytes, &|| heap(|| fill::<Packed<Pod>>(count, &arrivals)));
    row("heap of a cache, packed, after 20 rollouts", bytes, &|| {
        let history = clusters::history(&pods, 20, 0);
        heap(|| fill::<Packed<Pod>>(count, &history))
    });
    row("heap of a cache, packed, with 150,000 pods", ("bytes a pod", LARGEST_CLUSTER), &|| {
        heap(|| largest_cluster(&pods))
    });
    row("filling a cache, structs", micros, &|| time(|| fill::<Pod>(count, &arrivals)));
    row("filling a cache, packed", micros, &|| time(|| fill::<Packed<Pod>>(count, &arrivals)));
    row("packed, name, node and phase", micros, &|| {
        let read = |pod: &View<Pod>| {
            black_box((pod.metadata().name(), pod.spec().node_name(), pod.status().phase()));
        };
        time(|| packed.iter().flatten().for_each(|pod| pod.view(read)))
    });
    row("packed, unpack", micros, &|| {
        time(|| packed.iter().flatten().for_each(|pod| drop(black_box(pod.unpack()))))
    });
}

fn heap<T>(work: impl FnOnce() -> T) -> f64 {
    measure(work).1.kept as f64
}

fn fill<T: Decode + Clone>(len: usize, history: &[(usize, Vec<u8>)]) -> (Decoder, Vec<Option<T>>) {
    let (mut decoder, mut cache) = (Decoder::for_cache(), vec![None; len]);
    for (place, body) in history {
        cache[*place] = Some(decoder.decode(body).unwrap());
    }
    (decoder, cache)
}

/// The workloads of `pods` over and over, each time with other owners and images.
fn largest_cluster(pods: &[Pod]) -> (Decoder, Vec<Packed<Pod>>) {
    let (mut decoder, rng) = (Decoder::for_cache(), &mut Rng::with_seed(0));
    let pack = |index: usize| {
        let (pod, round) = (&pods[index % pods.len()], (index / pods.len()) as u64);
        decoder.decode(&protobuf::to_vec(&clusters::rolled_out(pod, round, rng))).unwrap()
    };
    let cache = (0..LARGEST_CLUSTER).map(pack).collect();
    (decoder, cache)
}

/// The worse of two lifetimes of the objects that go.
pub fn churn(run: &mut Run, list: &Pods) {
    let pods = list.sample(5).items;
    for (workload, make) in crate::churn::workloads(&pods) {
        let heaps = LazyCell::new(|| [100, usize::MAX].map(|it| crate::churn::heap(&make, it)));
        let name = format!("{}: churn of {workload}", list.name);
        let churned = || heaps[0][0].max(heaps[1][0]);
        run.row(&name, ("bytes a survivor", 1), |_| (churned(), [None; 3]));
        run.row(name + ", against fresh", ("times", 1), |_| (churned() / heaps[0][1], [None; 3]));
    }
}
