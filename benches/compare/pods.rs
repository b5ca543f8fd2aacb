//! Lists of pods: the main workload.

use k8s_pb::api::core::v1::PodList as PbPodList;
use kubewire::api::core::v1::PodList;
use kubewire::{Decoder, Format, json, protobuf};
use prost::Message;

use crate::Run;
use crate::counting::measure;
use crate::objects::codecs;
use crate::support::capture;
use crate::timing::time;

pub type OpenapiPodList = k8s_openapi::List<k8s_openapi::api::core::v1::Pod>;

pub const TIME: (&str, usize) = ("µs a pod", 500);

pub fn list(run: &mut Run) {
    let body = capture("pods-500.pb");
    codecs::<PodList, PbPodList, OpenapiPodList>(run, "500 pods", TIME, &body);
    heap(run, "500 pods: heap", &body, 500);
    run.row("500 pods: heap, for a cache", ("bytes a pod", 500), |_| {
        let mut decoder = None;
        let decode = || decoder.insert(Decoder::for_cache()).decode::<PodList>(&body).unwrap();
        (kept(decode), [None; 3])
    });
    run.row("500 pods: protobuf decode, for a cache", TIME, |_| {
        (time(|| Decoder::for_cache().decode::<PodList>(&body).unwrap()), [None; 3])
    });
    run.row("500 pods: clone", TIME, |go| {
        let ours: PodList = protobuf::from_slice(&body).unwrap();
        let pb = PbPodList::decode(&ours.encode_to_vec()[..]).unwrap();
        let openapi: OpenapiPodList = serde_json::from_slice(&json::to_vec(&ours)).unwrap();
        let ours = time(|| ours.clone());
        let go = go.time("deep_copy", Format::Protobuf, &body);
        (ours, [Some(go), Some(time(|| pb.clone())), Some(time(|| openapi.clone()))])
    });
}

/// The same pods ten times over, to show that the cost of one stays level.
pub fn long_list(run: &mut Run) {
    let mut pods: PodList = protobuf::from_slice(&capture("pods-500.pb")).unwrap();
    pods.items = pods.items.iter().cycle().take(5000).cloned().collect();
    for (index, pod) in pods.items.iter_mut().enumerate() {
        pod.metadata.uid = format!("{index:036}").into();
    }
    let body = protobuf::to_vec(&pods);
    drop(pods);
    heap(run, "5,000 pods: heap", &body, 5000);
    codecs::<PodList, PbPodList, OpenapiPodList>(run, "5,000 pods", ("µs a pod", 5000), &body);
}

fn kept<T>(decode: impl FnOnce() -> T) -> f64 {
    measure(decode).1.kept as f64
}

fn heap(run: &mut Run, name: &str, body: &[u8], count: usize) {
    run.row(name, ("bytes a pod", count), |go| {
        let pods: PodList = protobuf::from_slice(body).unwrap();
        let (bare, text) = (pods.encode_to_vec(), json::to_vec(&pods));
        let ours = kept(|| protobuf::from_slice::<PodList>(body).unwrap());
        let pb = kept(|| PbPodList::decode(&bare[..]).unwrap());
        let openapi = kept(|| serde_json::from_slice::<OpenapiPodList>(&text).unwrap());
        (ours, [Some(go.heap(body)), Some(pb), Some(openapi)])
    });
}
