//! Several threads give what one does.

use std::collections::HashSet;
use std::sync::{Condvar, Mutex};
use std::time::Duration;

use fastrand::Rng;
use kubewire::api::core::v1::{Pod, PodList};
use kubewire::stream::{ListDecoder, ListEncoder, ListHead};
use kubewire::{Decode, Decoder, Encoder, Format, Limits, Message, Object, Result};

use crate::support::capture;

const FORMATS: [Format; 4] = [Format::Protobuf, Format::Json, Format::Cbor, Format::Yaml];

fn pods() -> PodList {
    let mut pods: PodList = kubewire::from_slice(&capture("pods-500.pb")).unwrap();
    pods.items.truncate(70);
    pods
}

fn shown<T>(result: Result<T>) -> Result<T, String> {
    result.map_err(|error| format!("{error:?} {error}"))
}

/// The body as it is, and damaged in several ways.
fn bodies(format: Format) -> impl Iterator<Item = Vec<u8>> {
    let sound = Encoder::new(format).to_vec(&pods()).unwrap();
    (0..8).map(move |seed| {
        let (mut body, mut rng) = (sound.clone(), Rng::with_seed(seed));
        for _ in 0..seed % 4 {
            let at = rng.usize(..body.len());
            body[at] = *rng.choice(b"\"{}[]:\n\x08\xff7").unwrap();
        }
        body.truncate(if seed == 4 { body.len() / 2 } else { body.len() });
        body
    })
}

#[test]
fn a_decoder_gives_the_same_list_or_error() {
    for format in &FORMATS[..2] {
        for (body, is_strict) in bodies(*format).zip([false, true].into_iter().cycle()) {
            let [one, three] = [1, 3].map(|count| {
                let list = Decoder::new().strict(is_strict).threads(count).decode::<PodList>(&body);
                shown(list.map(|list| (serde_json::to_vec(&list).ok(), list)))
            });
            assert!(one == three, "{format}: {:?}", [one.err(), three.err()]);
        }
    }
}

#[test]
fn the_limits_are_the_same_to_the_byte() {
    for format in &FORMATS[..2] {
        let body = Encoder::new(*format).to_vec(&pods()).unwrap();
        let decode = |limits, count| {
            shown(
                Decoder::new()
                    .with_limits(limits)
                    .threads(count)
                    .decode::<PodList>(&body)
                    .map(drop),
            )
        };
        let sizes = Vec::from_iter(0..4 << 20);
        let least = sizes.partition_point(|&it| decode(Limits::new().with_memory(it), 1).is_err());
        assert!(least < sizes.len());
        let memory = [least - 1, least, 3 * least].map(|it| Limits::new().with_memory(it));
        for limits in memory.into_iter().chain((1..14).map(|it| Limits::new().with_depth(it))) {
            assert_eq!(decode(limits, 3), decode(limits, 1), "{format}");
        }
    }
}

#[test]
fn an_encoder_gives_the_same_bytes_or_error() {
    let odd: [&[u8]; 2] = [br#"{"shiny": 1}"#, &crate::support::envelope::<Pod>(b"\xf8\x07\x01")];
    let mut lists = vec![pods(); 3];
    for (list, odd) in lists.iter_mut().zip(odd) {
        list.items[50] = kubewire::from_slice(odd).unwrap();
        assert_eq!(list.unknown_field_paths().len(), 1);
    }
    for (list, is_lossy) in lists.iter().flat_map(|list| [(list, false), (list, true)]) {
        for encoder in [Format::Protobuf, Format::Json].map(|it| Encoder::new(it).lossy(is_lossy)) {
            let write = |count| {
                let mut out = b"before".to_vec();
                (shown(encoder.threads(count).append(&mut out, list)), out)
            };
            assert!(write(1) == write(3), "{encoder:?}");
            let object = shown(encoder.threads(3).to_vec(&Object::from(list.clone())));
            assert!(object == shown(encoder.to_vec(list)), "{encoder:?}");
        }
    }
}

fn stream_agrees<T: Decode + PartialEq + Send>(format: Format, body: &[u8]) {
    let open = |count| {
        let decoder = Decoder::new().strict(true).threads(count);
        ListDecoder::<T>::new(format).with_decoder(decoder).read(body)
    };
    let (mut one, mut three, mut taken) = (open(1), open(3), Vec::new());
    let expected = one.by_ref().enumerate().map(|(index, it)| shown(it.map(|it| (index, it))));
    let expected = Vec::from_iter(expected);
    let take = |item| {
        taken.push(shown(item));
        Ok::<(), ()>(())
    };
    three.for_each_in_order(|index, item| (index, item), take).unwrap();
    assert!(taken == expected, "{format}");
    let [ours, theirs] = [&three, &one].map(|it| it.decoder().finish().map_err(|it| it.kind()));
    assert_eq!(ours, theirs, "{format}");
    if let Ok(head) = one.decoder().finish() {
        assert_eq!(open(1).skip_items().unwrap(), head);
    }
}

#[test]
fn a_stream_gives_the_same_items_and_errors_in_order() {
    for format in FORMATS {
        bodies(format).for_each(|body| stream_agrees::<Pod>(format, &body));
        stream_agrees::<Object>(format, &bodies(format).next().unwrap());
    }
}

#[test]
fn a_stream_uses_its_threads_and_ends_with_the_first_refusal() {
    let (body, seen, joined) = (capture("pods-500.pb"), Mutex::new(HashSet::new()), Condvar::new());
    let work = |index, _: Pod| {
        let mut seen = seen.lock().unwrap();
        seen.insert(std::thread::current().id());
        joined.notify_all();
        drop(
            joined.wait_timeout_while(seen, Duration::from_secs(1), |it| index > 0 && it.len() < 2),
        );
        index
    };
    let mut items =
        ListDecoder::new(Format::Protobuf).with_decoder(Decoder::new().threads(2)).read(&body[..]);
    let ended = items
        .for_each_in_order(work, |index| if index.unwrap() < 499 { Ok(()) } else { Err("no") });
    assert_eq!((ended, seen.lock().unwrap().len()), (Err("no"), 2));
    assert!(items.next().is_none() && items.decoder().finish().is_err());
}

#[test]
fn an_item_may_be_encoded_apart_for_its_own_list_only() {
    let new = |format| ListEncoder::new(format, ListHead::of::<Pod>());
    for format in FORMATS {
        let (mut direct, mut apart) = ((new(format), Vec::new()), (new(format), Vec::new()));
        for pod in &pods().items[..3] {
            direct.0.append_item(&mut direct.1, pod).unwrap();
            apart.0.append_encoded(&mut apart.1, &new(format).encode_item(pod).unwrap()).unwrap();
        }
        for (list, out) in [&mut direct, &mut apart] {
            list.append_start(out).unwrap();
        }
        assert!(direct.1 == apart.1, "{format}");
    }
    let item = new(Format::Json).encode_item(&Pod::default()).unwrap();
    assert!(new(Format::Yaml).append_encoded(&mut Vec::new(), &item).is_err());
}

#[test]
#[should_panic(expected = "item 300")]
fn a_panic_on_any_thread_reaches_the_caller() {
    let body = capture("pods-500.pb");
    let list = ListDecoder::<Pod>::new(Format::Protobuf).with_decoder(Decoder::new().threads(4));
    list.read(&body[..])
        .for_each_in_order(|index, _| assert!(index < 300, "item {index}"), |it| it)
        .unwrap();
}
