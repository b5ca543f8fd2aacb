//! Lists of pods: the main workload.

use std::cell::LazyCell;

use k8s_pb::api::core::v1::PodList as PbPodList;
use kubewire::api::core::v1::PodList;
use kubewire::{Decoder, Format, json, protobuf};
use prost::Message;

use crate::Run;
use crate::counting::measure;
use crate::input::Pods;
use crate::objects::codecs;
use crate::timing::time;

pub type OpenapiPodList = k8s_openapi::List<k8s_openapi::api::core::v1::Pod>;

pub fn list(run: &mut Run, pods: &Pods) {
    let Pods { name, body, count } = pods;
    codecs::<PodList, PbPodList, OpenapiPodList>(run, name, pods.time(), &|| body.clone());
    heap(run, name, &|| body.clone(), *count);
    run.row(format!("{name}: heap, for a cache"), ("bytes a pod", *count), |_| {
        let mut decoder = None;
        let decode = || decoder.insert(Decoder::for_cache()).decode::<PodList>(body).unwrap();
        (kept(decode), [None; 3])
    });
    run.row(format!("{name}: protobuf decode, for a cache"), pods.time(), |_| {
        (time(|| Decoder::for_cache().decode::<PodList>(body).unwrap()), [None; 3])
    });
    run.row(format!("{name}: validate"), pods.time(), |_| {
        let ours = pods.decode();
        (time(|| ours.validate()), [None; 3])
    });
    run.row(format!("{name}: clone"), pods.time(), |go| {
        let ours = pods.decode();
        let pb = PbPodList::decode(&ours.encode_to_vec()[..]).unwrap();
        let openapi: OpenapiPodList = serde_json::from_slice(&json::to_vec(&ours)).unwrap();
        let ours = time(|| ours.clone());
        let go = go.time("deep_copy", Format::Protobuf, body);
        (ours, [Some(go), Some(time(|| pb.clone())), Some(time(|| openapi.clone()))])
    });
}

/// The same pods ten times over, to show that the cost of one stays level.
pub fn long_list(run: &mut Run, pods: &Pods) {
    let body = LazyCell::new(|| {
        let mut list = pods.decode();
        list.items = list.items.iter().cycle().take(5000).cloned().collect();
        for (index, pod) in list.items.iter_mut().enumerate() {
            pod.metadata.uid = format!("{index:036}").into();
        }
        protobuf::to_vec(&list)
    });
    let (name, body) = ("5,000 pods", || body.to_vec());
    heap(run, name, &body, 5000);
    codecs::<PodList, PbPodList, OpenapiPodList>(run, name, ("µs a pod", 5000), &body);
}

pub fn generated(run: &mut Run) {
    const COUNT: usize = 2000;
    run.row("valid pods: generate", ("µs a pod", COUNT), |_| {
        let pods = kubewire::arbitrary::valid::<kubewire::api::core::v1::Pod>();
        (
            time(|| {
                (0..COUNT as u64).map(|seed| pods.seeded(seed).spec.containers.len()).sum::<usize>()
            }),
            [None; 3],
        )
    });
}

fn kept<T>(decode: impl FnOnce() -> T) -> f64 {
    measure(decode).1.kept as f64
}

fn heap(run: &mut Run, name: &str, make_body: &dyn Fn() -> Vec<u8>, count: usize) {
    run.row(format!("{name}: heap"), ("bytes a pod", count), |go| {
        let body = &make_body();
        let pods: PodList = protobuf::from_slice(body).unwrap();
        let (bare, text) = (pods.encode_to_vec(), json::to_vec(&pods));
        let ours = kept(|| protobuf::from_slice::<PodList>(body).unwrap());
        let pb = kept(|| PbPodList::decode(&bare[..]).unwrap());
        let openapi = kept(|| serde_json::from_slice::<OpenapiPodList>(&text).unwrap());
        (ours, [Some(go.heap(body)), Some(pb), Some(openapi)])
    });
}
