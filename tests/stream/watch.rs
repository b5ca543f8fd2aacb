use kubewire::api::core::v1::{ConfigMap, Pod};
use kubewire::stream::{Bookmark, Event, WatchDecoder, WatchEncoder};
use kubewire::{Decode, Decoder, Encode, ErrorKind, Format, Limits, Object, Result};

use crate::support::{assert_same_bytes, capture, envelope, field};
use crate::{FORMATS, chunkings, events, find};

fn read<T: Decode>(format: Format, body: &[u8]) -> Vec<Result<Event<T>>> {
    events(WatchDecoder::new(format), &[body])
}

fn write<T: Encode>(format: Format, events: &[Result<Event<T>>]) -> Vec<u8> {
    let encoder = WatchEncoder::new(format);
    events.iter().flat_map(|event| encoder.to_vec(event.as_ref().unwrap()).unwrap()).collect()
}

fn frame(event_type: &str, object: &[u8]) -> Vec<u8> {
    let event = [field(1, event_type.as_bytes()), field(2, &field(1, object))].concat();
    [&(event.len() as u32).to_be_bytes(), &event[..]].concat()
}

#[test]
fn captures_convert_both_ways_at_every_chunk_boundary() {
    for name in ["watch-changes", "watch-error"] {
        let bodies = FORMATS.map(|(format, suffix)| (format, capture(&format!("{name}.{suffix}"))));
        for (from, body) in &bodies {
            for chunks in chunkings(body) {
                let typed = events(WatchDecoder::<ConfigMap>::new(*from), &chunks);
                let any = events(WatchDecoder::<Object>::new(*from), &chunks);
                for (to, expected) in &bodies {
                    assert_same_bytes(&write(*to, &typed), expected, name);
                    assert_same_bytes(&write(*to, &any), expected, name);
                }
            }
        }
    }
}

#[test]
fn a_cut_anywhere_inside_an_event_says_so() {
    for (format, suffix) in FORMATS {
        let body = capture(&format!("watch-changes.{suffix}"));
        let mut clean_cuts = 0;
        for len in 1..=body.len() {
            match read::<ConfigMap>(format, &body[..len]).pop().unwrap() {
                Ok(_) => clean_cuts += 1,
                Err(error) => {
                    assert_eq!((error.kind(), error.offset()), (ErrorKind::Truncated, Some(len)));
                    assert!(error.item().is_none());
                }
            }
        }
        assert_eq!(clean_cuts, if format == Format::Json { 6 } else { 3 });
    }
}

#[test]
fn json_is_split_by_value_and_not_by_line() {
    let body = capture("watch-changes.json");
    let parsed = read::<ConfigMap>(Format::Json, &body);
    let pretty = WatchEncoder::new(kubewire::Encoder::new(Format::Json).pretty(true));
    let indented = parsed.iter().flat_map(|event| pretty.to_vec(event.as_ref().unwrap()).unwrap());
    let text = String::from_utf8(body.clone()).unwrap();
    for variant in
        [indented.collect(), text.replace('\n', "").into(), text.replace('\n', "\r\n\r\n").into()]
    {
        let variant: Vec<u8> = variant;
        for chunks in chunkings(&variant).step_by(7) {
            let again = events(WatchDecoder::<ConfigMap>::new(Format::Json), &chunks);
            assert_same_bytes(&write(Format::Json, &again), &body, "respaced");
        }
    }
}

#[test]
fn members_may_come_in_any_order() {
    let body = br#"{"object":{"metadata":{"name":"a"}},"more":[{}],"type":"DELETED"}
{"type":"ADDED","object":{"metadata":{"name":"b"}},"more":{}}
"#;
    let [Ok(Event::Deleted(a)), Ok(Event::Added(b))] = &read::<Pod>(Format::Json, body)[..] else {
        panic!()
    };
    assert_eq!([&a.metadata.name, &b.metadata.name], ["a", "b"]);
}

#[test]
fn a_bad_json_object_fails_its_own_event() {
    let body = r#"{"type":"ADDED","object":{}}
{"type":"MODIFIED","object":{"spec":{"hostname":"é","priority":"high"},"metadata":{"name":"web","namespace":"shop","resourceVersion":"7"}}}
{"type":"RENAMED","object":{"metadata":{"resourceVersion":"8"}}}
{"type":"ADDED"}
{"type":"DELETED","object":{}}
"#
    .as_bytes();
    for chunks in chunkings(body) {
        let results = events(WatchDecoder::<Pod>::new(Format::Json), &chunks);
        let [Ok(_), Err(error), Err(renamed), Err(empty), Ok(Event::Deleted(_))] = &results[..]
        else {
            panic!("{results:?}")
        };
        assert_eq!(
            error.to_string(),
            r#"event 1, name "web", namespace "shop", resourceVersion "7": spec.priority: expected an integer, found a string (line 2, column 64)"#
        );
        assert_eq!(error.offset(), Some(find(body, b"\"high")));
        assert_eq!(error.item().unwrap().event_type.as_deref(), Some("MODIFIED"));
        assert_eq!(renamed.item().unwrap().resource_version.as_deref(), Some("8"));
        assert!(empty.to_string().contains("has no object") && empty.item().is_some());
    }
}

#[test]
fn a_bad_protobuf_object_fails_its_own_event() {
    let metadata = field(1, &[field(1, b"web"), field(3, b"shop"), field(6, b"7")].concat());
    let bad = envelope::<Pod>(&[metadata, field(2, &field(25, b"high"))].concat());
    let good = frame("ADDED", &envelope::<Pod>(b""));
    let body = [&good[..], &frame("MODIFIED", &bad), b"\0\0\0\x01\xff\0\0\0\0", &good].concat();
    for chunks in chunkings(&body) {
        let results = events(WatchDecoder::<Pod>::new(Format::Protobuf), &chunks);
        let [Ok(_), Err(error), Err(garbled), Err(empty), Ok(_)] = &results[..] else { panic!() };
        let item = error.item().unwrap();
        let known = [&item.name, &item.namespace, &item.resource_version].map(Option::as_deref);
        assert_eq!((item.index, known), (1, [Some("web"), Some("shop"), Some("7")]));
        assert_eq!(error.path().unwrap(), "spec.priority");
        assert_eq!(error.offset(), Some(find(&body, b"high") - 3));
        assert_eq!([garbled, empty].map(|error| error.item().unwrap().index), [2, 3]);
    }
}

#[test]
fn malformed_json_ends_the_watch_and_shows_where() {
    for bad in
        [r#"{"type":"ADDED","object":{"a":tru}}"#, r#"{"type":"ADDED,"object":{}}"#, "<html>"]
    {
        let body = format!("{0}\n{bad}\n{0}\n", r#"{"type":"ADDED","object":{}}"#);
        for chunks in chunkings(body.as_bytes()) {
            let results = events(WatchDecoder::<Pod>::new(Format::Json), &chunks);
            let [Ok(_), Err(error)] = &results[..] else { panic!("{results:?}") };
            assert_eq!((error.kind(), error.item()), (ErrorKind::Syntax, None));
            assert_eq!(error.line_and_column().unwrap().0, 2);
        }
    }
}

#[test]
fn a_frame_over_the_limit_is_refused_by_its_length() {
    let error = WatchDecoder::<Pod>::new(Format::Protobuf).decode(&mut &[0xff; 4][..]);
    assert_eq!(error.unwrap().unwrap_err().kind(), ErrorKind::Limit);

    for (format, suffix) in FORMATS {
        let body = capture(&format!("watch-error.{suffix}"));
        let size = body.len() - if format == Format::Json { 1 } else { 4 };
        for chunks in chunkings(&body) {
            let limited = |limit| {
                let decoder = Decoder::new().with_limits(Limits::new().with_frame_size(limit));
                events(WatchDecoder::<Pod>::new(format).with_decoder(decoder), &chunks).remove(0)
            };
            assert!(matches!(limited(size), Ok(Event::Error(status)) if status.code == 500));
            assert_eq!(limited(size - 1).unwrap_err().kind(), ErrorKind::Limit);
        }
    }
}

#[test]
fn a_status_in_place_of_the_watch_is_an_error() {
    let error = read::<Pod>(Format::Json, &capture("status-not-found.json")).remove(0).unwrap_err();
    assert_eq!((error.status().unwrap().code, error.item()), (404, None));
    let error = read::<Pod>(Format::Protobuf, &capture("status-not-found.pb")).remove(0);
    assert!(error.unwrap_err().to_string().contains("found an object"));
}

#[test]
fn bookmarks_keep_their_annotations_and_their_object() {
    let mut pod = Pod::default();
    pod.metadata.resource_version = "12".into();
    pod.metadata.annotations.insert("k8s.io/initial-events-end", "true");
    let event = Event::Bookmark(Bookmark::new(pod.clone()).unwrap());
    let expected = frame("BOOKMARK", &kubewire::protobuf::to_vec(&pod));
    assert_eq!(WatchEncoder::new(Format::Protobuf).to_vec(&event).unwrap(), expected);

    for (format, _) in FORMATS {
        let body = WatchEncoder::new(format).to_vec(&event).unwrap();
        let [Ok(Event::Bookmark(bookmark))] = &read::<Pod>(format, &body)[..] else { panic!() };
        assert_eq!((bookmark.resource_version().as_str(), bookmark.object()), ("12", Some(&pod)));
        assert!(bookmark.ends_initial_events());

        let other = read::<ConfigMap>(format, &body);
        let [Ok(Event::Bookmark(bookmark))] = &other[..] else { panic!() };
        assert_eq!((bookmark.annotations(), bookmark.object()), (&pod.metadata.annotations, None));
        assert_eq!(write(format, &other), body);
    }
}

#[test]
fn the_decoders_options_hold_and_it_comes_back() {
    let mut watch = WatchDecoder::<ConfigMap>::new(Format::Json).with_decoder(Decoder::for_cache());
    let event = watch.decode(&mut &capture("watch-changes.json")[..]).unwrap().unwrap();
    assert!(event.object().unwrap().metadata.managed_fields.is_empty());
    assert!(format!("{:?}", watch.into_decoder()).contains("share_values: true"));
}

/// Scanning from the start at each byte, or to the end at each event, would take hours.
#[test]
fn time_is_linear() {
    let text = "x".repeat(1 << 20);
    let body = format!(r#"{{"type":"ADDED","object":{{"data":{{"k":"{text}"}}}}}}"#);
    let bytes: Vec<&[u8]> = body.as_bytes().chunks(1).collect();
    let results = events(WatchDecoder::<ConfigMap>::new(Format::Json), &bytes);
    assert_eq!(results[0].as_ref().unwrap().object().unwrap().data.get("k").unwrap(), &text);

    let body = r#"{"type":"ADDED","object":{}}"#.repeat(100_000);
    let watch = WatchDecoder::<ConfigMap>::new(Format::Json);
    assert_eq!(events(watch, &[body.as_bytes()]).iter().flatten().count(), 100_000);
}

#[cfg(feature = "cbor")]
#[test]
fn cbor_watches_convert_at_every_chunk_boundary() {
    let json = [capture("watch-changes.json"), capture("watch-error.json")].concat();
    let cbor = write(Format::Cbor, &read::<ConfigMap>(Format::Json, &json));
    assert!(cbor.starts_with(b"\xd9\xd9\xf7\xa2\x44type\x45ADDED\x46object\xd9\xd9\xf7"));
    for chunks in chunkings(&cbor) {
        let again = events(WatchDecoder::<ConfigMap>::new(Format::Cbor), &chunks);
        assert_same_bytes(&write(Format::Json, &again), &json, "through CBOR");
    }

    let results = read::<Pod>(Format::Cbor, &cbor[..cbor.len() - 1]);
    let errors: Vec<_> = results.iter().map(|result| result.as_ref().unwrap_err()).collect();
    assert_eq!(errors[1].item().unwrap().resource_version.as_deref(), Some("1294"));
    assert_eq!(errors[1].offset(), Some(find(&cbor, b"MODIFIED") - 10));
    assert_eq!((errors.len(), errors[3].kind()), (4, ErrorKind::Truncated));
}

#[test]
fn an_event_gives_its_type_and_its_object() {
    let mut pod = Pod::default();
    pod.metadata.name = "web".into();
    let event = Event::Deleted(pod.clone());
    assert_eq!((event.event_type(), event.object()), ("DELETED", Some(&pod)));
    assert_eq!(event.into_object(), Some(pod));
}
