//! What the stream encoders write is what the whole would be, and the stream decoders read it.

use kubewire::api::core::v1::{Pod, PodList};
use kubewire::api::meta::v1::{ListMeta, Status};
use kubewire::arbitrary::Unstructured;
use kubewire::stream::{
    Bookmark, Event, ListDecoder, ListEncoder, ListHead, WatchDecoder, WatchEncoder,
};
use kubewire::{Decode, Decoder, Encode, Encoder, Format};

use crate::payload::FORMATS;

/// The first byte chooses the encoder. The rest is noise, cut at each `|`, for up to five values.
fn encoder_and_noise(input: &[u8]) -> (Format, Encoder, impl Iterator<Item = Unstructured<'_>>) {
    let (&choice, rest) = input.split_first().unwrap_or((&0, &[]));
    let format = FORMATS[usize::from(choice) % FORMATS.len()];
    let noise = rest.splitn(5, |&byte| byte == b'|').map(Unstructured::new);
    (format, Encoder::new(format).pretty(choice >= 0x80), noise)
}

pub fn list_encoder(input: &[u8]) {
    let (format, encoder, mut noise) = encoder_and_noise(input);
    let metadata: ListMeta = noise.next().unwrap().arbitrary().unwrap();
    let mut pods: PodList = noise.map(|mut noise| noise.arbitrary::<Pod>().unwrap()).collect();
    pods.metadata = metadata.clone();
    let mut head = ListHead::of::<Pod>();
    head.metadata = metadata;

    let mut list = ListEncoder::new(encoder, head);
    let (mut start, mut rest) = (Vec::new(), Vec::new());
    let start_is_last = list.start_needs_items();
    if !start_is_last {
        list.append_start(&mut start).unwrap();
    }
    pods.items.iter().for_each(|pod| list.append_item(&mut rest, pod).unwrap());
    if start_is_last {
        list.append_start(&mut start).unwrap();
    }
    list.append_end(&mut rest).unwrap();
    let body = [start, rest].concat();
    assert!(body == encoder.to_vec(&pods).unwrap(), "{format}: {}", body.escape_ascii());

    // These two formats are read item by item.
    if matches!(format, Format::Protobuf | Format::Json) {
        let whole: PodList = Decoder::new().decode_as(format, &body).unwrap();
        let (mut decoder, mut body) = (ListDecoder::<Pod>::new(format), &body[..]);
        let items = std::iter::from_fn(|| decoder.decode(&mut body)).map(Result::unwrap);
        assert_eq!(items.collect::<Vec<_>>(), whole.items);
        assert_eq!(decoder.finish().unwrap().metadata, whole.metadata);
    }
}

pub fn watch_encoder(input: &[u8]) {
    let (format, encoder, noise) = encoder_and_noise(input);
    let (mut body, mut expected) = (Vec::new(), Vec::new());
    for mut noise in noise {
        let event_type = noise.int_in_range(0..=4).unwrap();
        let (pod, status): (Pod, Status) = noise.arbitrary().unwrap();
        let event = |pod, status| match event_type {
            0 => Event::Added(pod),
            1 => Event::Modified(pod),
            2 => Event::Deleted(pod),
            3 => Event::Bookmark(Bookmark::new(pod).unwrap()),
            _ => Event::Error(Box::new(status)),
        };
        expected.push(event(alone(format, &pod), alone(format, &status)));
        WatchEncoder::new(encoder).append(&mut body, &event(pod, status)).unwrap();
    }
    // No decoder reads a watch in YAML, since no apiserver sends one.
    if format == Format::Yaml {
        let events = kubewire::yaml::Documents::<kubewire::Serde<serde_json::Value>>::new(&body);
        let types = events.map(|event| event.unwrap().0["type"].take());
        assert!(types.eq(expected.iter().map(Event::event_type)));
        return;
    }
    let (mut decoder, mut body) = (WatchDecoder::<Pod>::new(format), &body[..]);
    let events = std::iter::from_fn(|| decoder.decode(&mut body)).map(Result::unwrap);
    let written: Vec<_> = events.map(|event| in_compact_json(&event)).collect();
    assert_eq!(written, expected.iter().map(in_compact_json).collect::<Vec<_>>());
    decoder.finish().unwrap();
}

/// Raw JSON keeps the indentation that it came with, which this takes out.
fn in_compact_json(event: &Event<Pod>) -> (&'static str, String) {
    let json = match event {
        Event::Bookmark(bookmark) => kubewire::json::to_vec(bookmark.object().unwrap()),
        Event::Error(status) => kubewire::json::to_vec(&**status),
        _ => kubewire::json::to_vec(event.object().unwrap()),
    };
    (event.event_type(), String::from_utf8(json).unwrap())
}

/// The value after a pass through `format` on its own, which may respell its raw JSON.
fn alone<T: Encode + Decode>(format: Format, value: &T) -> T {
    Decoder::new().decode_as(format, &Encoder::new(format).to_vec(value).unwrap()).unwrap()
}
