//! Watches, and lists item by item.

use std::cell::LazyCell;
use std::hint::black_box;
use std::io::{self, Read};

use kubewire::api::core::v1::Pod;
use kubewire::stream::{Event, ListDecoder, ListEncoder, ListHead, WatchDecoder, WatchEncoder};
use kubewire::{Encoder, Format, Object};
use prost::Message;

use crate::Run;
use crate::counting::measure;
use crate::input::Pods;
use crate::timing::time;

type PbPod = k8s_pb::api::core::v1::Pod;
type OpenapiEvent =
    k8s_openapi::apimachinery::pkg::apis::meta::v1::WatchEvent<k8s_openapi::api::core::v1::Pod>;

/// The calls that `kubewire convert --to json` makes for a list.
pub fn conversion(run: &mut Run, pods: &Pods) {
    let Pods { name, body, .. } = pods;
    run.row(format!("{name}: protobuf to JSON"), pods.time(), |go| {
        let mut out = Vec::new();
        let ours = time(|| {
            let mut decoder = ListDecoder::<Object>::new(Format::Protobuf);
            let mut encoder = ListEncoder::new(Encoder::new(Format::Json), ListHead::of::<Pod>());
            let mut input = &body[..];
            out.clear();
            encoder.append_start(&mut out).unwrap();
            while let Some(item) = decoder.decode(&mut input) {
                let item = item.unwrap();
                black_box(item.fields_lost_in(Format::Json));
                encoder.append_item(&mut out, &item).unwrap();
            }
            encoder.append_end(&mut out).unwrap();
        });
        (ours, [Some(go.time("protobuf_to_json", Format::Protobuf, body)), None, None])
    });
}

/// Up to 500 pods as events. k8s-pb has no frames, so it is given the bare messages.
pub fn watch(run: &mut Run, pods: &Pods) {
    let (name, count) = (&pods.name, pods.count.min(500));
    let unit = ("µs a pod", count);
    let bare =
        LazyCell::new(|| Vec::from_iter(pods.sample(count).items.iter().map(Pod::encode_to_vec)));
    let events =
        LazyCell::new(|| Vec::from_iter(pods.sample(count).into_iter().map(Event::Modified)));
    let write = |format: Format, out: &mut Vec<u8>| {
        out.clear();
        events.iter().for_each(|event| WatchEncoder::new(format).append(out, event).unwrap());
    };
    let read = |format: Format, mut body: &[u8]| {
        let mut decoder = WatchDecoder::<Pod>::new(format);
        while let Some(event) = decoder.decode(&mut body) {
            black_box(event.unwrap());
        }
    };
    let written = |format: Format| {
        let mut body = Vec::new();
        write(format, &mut body);
        body
    };
    let frames = LazyCell::new(|| written(Format::Protobuf));
    let lines = LazyCell::new(|| written(Format::Json));
    let mut out = Vec::new();
    let openapi_events = || {
        let lines = lines.split_inclusive(|&byte| byte == b'\n');
        lines.map(|line| serde_json::from_slice::<OpenapiEvent>(line).unwrap())
    };
    let pb_pods = || bare.iter().map(|message| PbPod::decode(&message[..]).unwrap());

    run.row(format!("{name}: watch, protobuf decode"), unit, |go| {
        let ours = time(|| read(Format::Protobuf, &frames));
        let pb = time(|| pb_pods().for_each(|pod| drop(black_box(pod))));
        (ours, [Some(go.time("watch_decode", Format::Protobuf, &frames)), Some(pb), None])
    });
    run.row(format!("{name}: watch, protobuf encode"), unit, |go| {
        let ours = time(|| write(Format::Protobuf, &mut out));
        let pods: Vec<PbPod> = pb_pods().collect();
        let pb = time(|| {
            out.clear();
            pods.iter().for_each(|pod| pod.encode(&mut out).unwrap());
        });
        (ours, [Some(go.time("watch_encode", Format::Protobuf, &frames)), Some(pb), None])
    });
    run.row(format!("{name}: watch, JSON decode"), unit, |go| {
        let ours = time(|| read(Format::Json, &lines));
        let openapi = time(|| openapi_events().for_each(|event| drop(black_box(event))));
        (ours, [Some(go.time("watch_decode", Format::Json, &lines)), None, Some(openapi)])
    });
    run.row(format!("{name}: watch, JSON encode"), unit, |go| {
        let ours = time(|| write(Format::Json, &mut out));
        let events: Vec<OpenapiEvent> = openapi_events().collect();
        let openapi = time(|| {
            out.clear();
            events.iter().for_each(|event| serde_json::to_writer(&mut out, event).unwrap());
        });
        (ours, [Some(go.time("watch_encode", Format::Json, &lines)), None, Some(openapi)])
    });
    run.row(format!("{name}: watch, heap"), ("bytes a pod", count), |_| {
        let mut pods = Vec::with_capacity(count);
        let mut decoder = WatchDecoder::<Pod>::new(Format::Protobuf);
        let mut body = &frames[..];
        let (_, heap) = measure(|| pods.extend(std::iter::from_fn(|| decoder.decode(&mut body))));
        ((heap.kept as usize + count * size_of::<Pod>()) as f64, [None; 3])
    });
}

/// Kubernetes' stated maximum, from a reader that makes the list as it goes.
pub fn largest_cluster(run: &mut Run, pods: &Pods) {
    const COPIES: usize = 300;
    let pods = LazyCell::new(|| pods.decode());
    for format in [Format::Protobuf, Format::Json] {
        run.row(format!("150,000 pods item by item: {format}"), ("KiB at the peak", 1024), |_| {
            let mut encoder = ListEncoder::new(Encoder::new(format), ListHead::of::<Pod>());
            let (mut start, mut batch, mut end) = (Vec::new(), Vec::new(), Vec::new());
            if !encoder.start_needs_items() {
                encoder.append_start(&mut start).unwrap();
            }
            let mut first = Vec::new();
            for copy in 0..COPIES {
                batch.clear();
                let out = if copy == 0 { &mut first } else { &mut batch };
                pods.items.iter().for_each(|pod| encoder.append_item(out, pod).unwrap());
            }
            if encoder.start_needs_items() {
                encoder.append_start(&mut start).unwrap();
            }
            encoder.append_end(&mut end).unwrap();

            let mut parts = vec![&end[..]];
            parts.extend([&batch[..]; COPIES - 1].into_iter().chain([&first[..], &start[..]]));
            let items = ListDecoder::<Pod>::new(format).read(LastToFirst(parts));
            let (count, heap) = measure(|| items.map(Result::unwrap).map(black_box).count());
            assert_eq!(count, 500 * COPIES);
            (heap.peak as f64, [None; 3])
        });
    }
}

/// Reads a stack of parts.
struct LastToFirst<'a>(Vec<&'a [u8]>);

impl Read for LastToFirst<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.0.pop_if(|part| part.is_empty()).is_some() {}
        self.0.last_mut().map_or(Ok(0), |part| part.read(buffer))
    }
}
