//! Lists of pods: the main workload.

use std::cell::LazyCell;
use std::hint::black_box;
use std::path::Path;
use std::process::Command;

use k8s_pb::api::core::v1::PodList as PbPodList;
use kubewire::api::core::v1::{Pod, PodList};
use kubewire::stream::ListDecoder;
use kubewire::{Decoder, Encoder, Format, json, protobuf};
use prost::Message;

use crate::Run;
use crate::counting::measure;
use crate::input::Pods;
use crate::objects::codecs;
use crate::timing::{time, time_without_drop};

pub type OpenapiPodList = k8s_openapi::List<k8s_openapi::api::core::v1::Pod>;

pub fn list(run: &mut Run, pods: &Pods) {
    let Pods { name, body, count } = pods;
    codecs::<PodList, PbPodList, OpenapiPodList>(run, name, pods.time(), &|| body.clone());
    heap(run, name, &|| body.clone(), *count);
    with_mimalloc(run, name, pods.time(), &|| body.clone(), 1);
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
    run.row(format!("{name}: validate, against our JSON decode"), ("%", 1), |_| {
        let (ours, text) = (pods.decode(), json::to_vec(&pods.decode()));
        let decoding = time(|| json::from_slice::<PodList>(&text).unwrap());
        (100.0 * time(|| ours.validate()) / decoding, [None; 3])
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

/// The same pods over and over, to show whether the cost of one stays level.
pub fn long_list(run: &mut Run, pods: &Pods) {
    let body = LazyCell::new(|| protobuf::to_vec(&pods.repeated(5000)));
    let (name, unit) = ("5,000 pods", ("µs a pod", 5000));
    heap(run, name, &|| body.to_vec(), 5000);
    codecs::<PodList, PbPodList, OpenapiPodList>(run, name, unit, &|| body.to_vec());
    for format in [Format::Protobuf, Format::Json] {
        let list = || protobuf::from_slice::<PodList>(&body).unwrap();
        let encoder = Encoder::new(format).threads(2);
        let body = LazyCell::new(|| encoder.to_vec(&list()).unwrap());
        let mut row = |work: &str, operation: &str, ours: &dyn Fn() -> f64| {
            run.row(format!("{name}, two threads: {format} {work}"), unit, |go| {
                (ours(), [Some(go.time(operation, format, &body)), None, None])
            });
        };
        row("decode", "decode", &|| {
            time(|| Decoder::new().threads(2).decode::<PodList>(&body).unwrap())
        });
        row("decode, without the drop", "decode", &|| {
            time_without_drop(|| Decoder::new().threads(2).decode::<PodList>(&body).unwrap())
        });
        row("decode, item by item", "decode", &|| {
            time(|| {
                let list = ListDecoder::<Pod>::new(format).with_decoder(Decoder::new().threads(2));
                list.read(&body[..])
                    .for_each_in_order(|_, pod| drop(black_box(pod)), |it| it)
                    .unwrap()
            })
        });
        row("encode", "encode", &|| {
            let list = list();
            time(|| encoder.to_vec(&list).unwrap())
        });
        row("encode, into a reused buffer", "encode", &|| {
            let (list, mut out) = (list(), Vec::new());
            time(|| {
                out.clear();
                encoder.append(&mut out, &list).unwrap()
            })
        });
    }
    with_mimalloc(run, name, unit, &|| body.to_vec(), 1);
    with_mimalloc(run, "5,000 pods, two threads", unit, &|| body.to_vec(), 2);
}

/// A program has one allocator, so these are timed in another.
fn with_mimalloc(
    run: &mut Run,
    name: &str,
    unit: (&'static str, usize),
    body: &dyn Fn() -> Vec<u8>,
    threads: usize,
) {
    for operation in ["decode", "encode"] {
        run.row(format!("{name}, mimalloc: protobuf {operation}"), unit, |go| {
            let (body, file) = (body(), Path::new(env!("CARGO_TARGET_TMPDIR")).join("pods.pb"));
            std::fs::write(&file, &body).unwrap();
            let mut child = Command::new(env!("CARGO_BIN_EXE_with_mimalloc"));
            let reply = child.args([operation, &threads.to_string()]).arg(file).output().unwrap();
            let ours = str::from_utf8(&reply.stdout).unwrap().trim().parse().unwrap();
            (ours, [Some(go.time(operation, Format::Protobuf, &body)), None, None])
        });
    }
}

pub fn generated(run: &mut Run) {
    const COUNT: usize = 2000;
    run.row("valid pods: generate", ("µs a pod", COUNT), |_| {
        let pods = kubewire::arbitrary::valid::<Pod>();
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
