use kubewire::api::core::v1::{ConfigMap, Pod, PodList};
use kubewire::stream::{ListDecoder, ListEncoder, ListHead};
use kubewire::{Decode, Decoder, Encode, Encoder, ErrorKind, Format, Limits, Object};

use crate::support::{assert_same_bytes, capture, envelope, field};
use crate::{FORMATS, chunkings, find, items};

fn encoders() -> Vec<Encoder> {
    let mut encoders = vec![Encoder::new(Format::Json), Encoder::new(Format::Json).pretty(true)];
    encoders.push(Encoder::new(Format::Protobuf));
    encoders.extend(cfg!(feature = "yaml").then_some(Encoder::new(Format::Yaml)));
    encoders.extend(cfg!(feature = "cbor").then_some(Encoder::new(Format::Cbor)));
    encoders
}

fn write<T: Encode>(mut list: ListEncoder, items: &[T]) -> kubewire::Result<Vec<u8>> {
    let (mut start, mut rest) = (Vec::new(), Vec::new());
    if !list.start_needs_items() {
        list.append_start(&mut start)?;
    }
    items.iter().try_for_each(|item| list.append_item(&mut rest, item))?;
    if list.start_needs_items() {
        list.append_start(&mut start)?;
    }
    list.append_end(&mut rest)?;
    Ok([start, rest].concat())
}

/// Item by item must give what the whole list gives, in every format that can carry it.
#[track_caller]
fn assert_same_as_whole<T: Decode + Encode>(chunks: &[&[u8]]) {
    let body = chunks.concat();
    let whole: Object = kubewire::from_slice(&body).unwrap();
    let (items, head) = items(ListDecoder::<T>::new(Format::detect(&body).unwrap()), chunks);
    let (items, head): (Vec<T>, _) =
        (items.into_iter().map(Result::unwrap).collect(), head.unwrap());
    for encoder in encoders() {
        let list = ListEncoder::new(encoder, head.clone()).keep_spelling(!whole.is_known());
        match (write(list, &items), encoder.to_vec(&whole)) {
            (Ok(actual), Ok(expected)) => {
                assert_same_bytes(&actual, &expected, format_args!("{encoder:?}"));
            }
            (actual, expected) => {
                assert_eq!(actual.unwrap_err().kind(), expected.unwrap_err().kind())
            }
        }
    }
}

fn refusal<T: Decode>(body: &[u8]) -> kubewire::Error {
    items(ListDecoder::<T>::new(Format::detect(body).unwrap()), &[body]).1.unwrap_err()
}

#[test]
fn captures_convert_as_whole_lists_do() {
    for (_, suffix) in FORMATS {
        for name in ["configmaps", "metadata-list", "metadata-list-empty"] {
            let body = capture(&format!("{name}.{suffix}"));
            chunkings(&body)
                .step_by(101)
                .for_each(|chunks| assert_same_as_whole::<Object>(&chunks));
        }
        let pods = capture(&format!("pods-500.{suffix}"));
        assert_same_as_whole::<Pod>(&pods.chunks(16_381).collect::<Vec<_>>());
    }
}

#[test]
fn every_chunk_boundary_gives_the_same_items() {
    for (format, suffix) in FORMATS {
        let body = capture(&format!("configmaps.{suffix}"));
        let whole: kubewire::List<ConfigMap> = kubewire::from_slice(&body).unwrap();
        for chunks in chunkings(&body) {
            let (items, head) = items(ListDecoder::<ConfigMap>::new(format), &chunks);
            assert_eq!(items.into_iter().flatten().collect::<Vec<_>>(), whole.items);
            assert_eq!(head.unwrap().metadata, whole.metadata);
        }
    }
}

#[test]
fn unusual_lists_convert_as_whole_lists_do() {
    let bodies = [
        r#"{"kind":"PodList","apiVersion":"v1","items":null}"#,
        r#"{"kind":"PodList","apiVersion":"v1","metadata":{"new":1},"items":[ ],"extra":[1, 2]}"#,
        r#"{"apiVersion":"v1","items":[{"spec":{"new":{}}},{}],"kind":"PodList","a":"items: []"}"#,
        r#"{"apiVersion":"a.io/v1","items":[{"apiVersion":"a.io/v1","kind":"Cat","n":1.50},
           {"kind":"Cat","apiVersion":"a.io/v1","z":0}],"kind":"Cats","metadata":{"continue":""}}"#,
        #[cfg(feature = "beta")]
        r#"{"kind":"PartialObjectMetadataList","apiVersion":"meta.k8s.io/v1beta1",
           "metadata":{"continue":"c"},"items":[{"metadata":{"name":"a"}},{}]}"#,
    ];
    for body in bodies {
        chunkings(body.as_bytes())
            .step_by(3)
            .for_each(|chunks| assert_same_as_whole::<Object>(&chunks));
        let whole: Object = kubewire::from_slice(body.as_bytes()).unwrap();
        if let Ok(protobuf) = Encoder::new(Format::Protobuf).to_vec(&whole) {
            chunkings(&protobuf).for_each(|chunks| assert_same_as_whole::<Object>(&chunks));
        }
    }
    let unknown = [field(2, &field(99, b"in")), field(98, b"out"), b"\x78\x01".to_vec()].concat();
    chunkings(&envelope::<PodList>(&unknown))
        .for_each(|chunks| assert_same_as_whole::<Pod>(&chunks));
}

#[test]
fn the_mixed_list_holds_objects_of_any_kind() {
    use kubewire::api::runtime::RawExtension;

    let json = br#"{"apiVersion":"v1","items":[{"apiVersion":"v1","kind":"Pod"},null,{"apiVersion":"a.io/v1","kind":"Cat"}],"kind":"List"}"#;
    let mut list: kubewire::api::core::v1::List = kubewire::from_slice(json).unwrap();
    assert_same_as_whole::<RawExtension>(&[json]);
    assert_same_as_whole::<RawExtension>(&[&kubewire::protobuf::to_vec(&list)]);

    list.items[1].raw = kubewire::RawJson::from_wire(&envelope::<ConfigMap>(b""));
    let protobuf = kubewire::protobuf::to_vec(&list);
    assert_same_as_whole::<RawExtension>(&[&protobuf]);
    let (objects, _) = items(ListDecoder::<Object>::new(Format::Protobuf), &[&protobuf]);
    let kinds: Vec<&str> = objects.iter().flatten().map(Object::kind).collect();
    assert_eq!(kinds, ["Pod", "ConfigMap", "Cat"]);
}

#[test]
fn a_list_cannot_change_its_kind_after_its_items() {
    let end_of = |body: &str| {
        let pods = ListDecoder::<Pod>::new(Format::Json).assume("v1", "PodList");
        items(pods, &[body.as_bytes()]).1.map(|head| head.kind).map_err(|error| error.kind())
    };
    let service = r#"{"kind":"Service","apiVersion":"v1"}"#;
    assert_eq!(
        end_of(&format!(r#"{{"items":[{service}],"kind":"List"}}"#)),
        Err(ErrorKind::WrongKind)
    );
    assert_eq!(end_of(r#"{"items":[],"kind":"List"}"#), Ok("List".into()));
    assert_eq!(end_of(r#"{"items":[{}],"kind":"PodList"}"#), Ok("PodList".into()));
}

#[test]
fn a_known_list_decides_the_kind_of_its_items() {
    let odd = r#""items":[null,{"kind":"Pod"},{"kind":"Service","apiVersion":"v1"}]"#;
    let named_first = format!(r#"{{"kind":"PodList","apiVersion":"v1",{odd}}}"#);
    let named_last = format!(r#"{{"apiVersion":"v1",{odd},"kind":"PodList"}}"#);
    for body in [&named_first, &named_last] {
        assert_same_as_whole::<Object>(&[body.as_bytes()]);
    }
    assert_same_as_whole::<Pod>(&[named_first.as_bytes()]);
}

#[test]
fn a_custom_list_fills_in_what_its_items_leave_out() {
    let body = br#"{"kind":"CatList","apiVersion":"a.io/v1",
        "items":[{},{"kind":"Lion"},{"apiVersion":"a.io/v2"}]}"#;
    let (cats, _) = items(ListDecoder::<Object>::new(Format::Json), &[body]);
    let names: Vec<_> = cats.iter().flatten().map(|cat| (cat.api_version(), cat.kind())).collect();
    assert_eq!(names, [("a.io/v1", "Cat"), ("a.io/v1", "Lion"), ("a.io/v2", "Cat")]);
}

#[test]
fn a_list_that_is_told_its_kind_holds_no_item_back() {
    let start = br#"{"items":[{},"#;
    assert!(ListDecoder::<Object>::new(Format::Json).decode(&mut &start[..]).is_none());
    let mut told = ListDecoder::<Object>::new(Format::Json).assume("v1", "PodList");
    assert_eq!(told.decode(&mut &start[..]).unwrap().unwrap().kind(), "Pod");
}

#[test]
fn a_bad_item_fails_alone() {
    let json = br#"{"items":[{},
        {"metadata":{"name":"web"},"spec":{"priority":"high"}}, 7, {}]}"#;
    let bad = [field(1, &field(1, b"web")), field(2, &field(25, b"high"))].concat();
    let protobuf =
        envelope::<PodList>(&[&b""[..], &bad, b"\xff", b""].map(|pod| field(2, pod)).concat());
    for (format, body, before) in [(Format::Json, &json[..], 1), (Format::Protobuf, &protobuf, 3)] {
        for chunks in chunkings(body) {
            let (results, head) = items(ListDecoder::<Pod>::new(format), &chunks);
            let ([Ok(_), Err(error), Err(_), Ok(_)], Ok(_)) = (&results[..], head) else {
                panic!()
            };
            assert!(error.to_string().starts_with(r#"item 1, name "web": spec.priority: "#));
            assert_eq!(error.offset(), Some(find(body, b"high") - before));
        }
    }
}

#[test]
fn a_list_that_is_cut_never_seems_whole() {
    for (format, suffix) in FORMATS {
        let body = capture(&format!("configmaps.{suffix}"));
        for len in 0..body.len() {
            let (_, head) = items(ListDecoder::<ConfigMap>::new(format), &[&body[..len]]);
            let whole = kubewire::from_slice::<kubewire::List<ConfigMap>>(&body[..len]);
            match head {
                Ok(_) => assert!(whole.is_ok() && len >= body.len() - 4, "{format} {len}"),
                Err(error) => assert_eq!(error.kind(), ErrorKind::Truncated, "{format} {len}"),
            }
        }
    }
}

#[test]
fn what_is_not_the_expected_list_is_refused() {
    for (_, suffix) in FORMATS {
        let body = capture(&format!("status-not-found.{suffix}"));
        let status = kubewire::from_slice(&body).unwrap();
        assert_eq!(refusal::<Pod>(&body).status(), Some(&status));
        assert_eq!(refusal::<Object>(&body).status(), Some(&status));
        assert_eq!(
            refusal::<Pod>(&capture(&format!("configmaps.{suffix}"))).kind(),
            ErrorKind::WrongKind
        );
        assert_eq!(
            refusal::<Object>(&capture(&format!("node.{suffix}"))).kind(),
            ErrorKind::WrongKind
        );
    }
    let cases = [
        (r#"{"items":[{}],"kind":"NodeList"}"#, ErrorKind::WrongKind),
        (r#"{"items":[],"items":[]}"#, ErrorKind::InvalidValue),
        (r#"{"items":{}}"#, ErrorKind::WrongType),
        (r#"{"metadata":{"continue":1}}"#, ErrorKind::WrongType),
        (r#"{"items":[{},]}"#, ErrorKind::Syntax),
        (r#"{"items":[{} {}]}"#, ErrorKind::Syntax),
        (r#"{"items":[{"a":[}]}"#, ErrorKind::Syntax),
        (r#"{"a":tru}"#, ErrorKind::Syntax),
        (r#"{"items":[tru]}"#, ErrorKind::Syntax),
        (r#"{"items":[],}"#, ErrorKind::Syntax),
        (r#"{"items":[]} x"#, ErrorKind::Syntax),
    ];
    for (body, kind) in cases {
        assert_eq!(refusal::<Pod>(body.as_bytes()).kind(), kind, "{body}");
    }
}

#[test]
fn limits_and_strictness_hold() {
    let with = |decoder, body: &[u8]| {
        items(ListDecoder::<Pod>::new(Format::detect(body).unwrap()).with_decoder(decoder), &[body])
    };
    for (_, suffix) in FORMATS {
        let small = Decoder::new().with_limits(Limits::new().with_frame_size(1000));
        let (results, head) = with(small, &capture(&format!("pods-500.{suffix}")));
        assert_eq!((results.len(), head.unwrap().kind.as_str()), (500, "PodList"));
        assert!(results.iter().all(|it| it.as_ref().unwrap_err().kind() == ErrorKind::Limit));
    }
    let body = br#"{"metadata":{"x":1},"items":[{"y":1}],"z":1}"#;
    let (results, head) = with(Decoder::new().strict(true), body);
    assert_eq!(results[0].as_ref().unwrap_err().kind(), ErrorKind::Strict);
    assert_eq!(head.unwrap_err().to_string(), "unknown field metadata.x, unknown field z");
}

#[test]
fn an_item_over_the_limit_is_named_and_fails_alone() {
    let mut maps = ["a", "in-data", "b", "in-metadata"].map(|name| {
        let mut map = ConfigMap::default();
        map.metadata.name = name.into();
        map
    });
    maps[1].data.insert("k", "}\"x".repeat(100));
    maps[3].metadata.annotations.insert("k", "}\"x".repeat(100));
    let list: kubewire::List<ConfigMap> = maps.iter().cloned().collect();
    for format in encoders().iter().map(Encoder::format) {
        let mut body = Encoder::new(format).to_vec(&list).unwrap();
        body.extend(if format == Format::Yaml { &b"---\n"[..] } else { b"" });
        for chunks in chunkings(&body) {
            let decoder = Decoder::new().with_limits(Limits::new().with_frame_size(150));
            let decoder = ListDecoder::<ConfigMap>::new(format).with_decoder(decoder);
            let (results, head) = items(decoder, &chunks);
            assert_eq!((results.len(), head.unwrap().kind.as_str()), (4, "ConfigMapList"));
            for index in [0, 2] {
                assert_eq!(results[index].as_ref().unwrap(), &maps[index]);
                let error = results[index + 1].as_ref().unwrap_err();
                let item = error.item().unwrap();
                let is_named = matches!(format, Format::Json | Format::Protobuf);
                let name = is_named.then(|| maps[index + 1].metadata.name.clone());
                assert_eq!(
                    (error.kind(), item.index, &item.name),
                    (ErrorKind::Limit, index + 1, &name)
                );
            }
        }
        let decoder = Decoder::new().with_limits(Limits::new().with_frame_size(150));
        let decoder = ListDecoder::<ConfigMap>::new(format).with_decoder(decoder);
        let (_, head) = items(decoder, &[&body[..body.len() - 60]]);
        assert_eq!(head.unwrap_err().kind(), ErrorKind::Truncated, "{format}");
    }
}

#[test]
fn the_encoder_refuses_what_would_corrupt_the_list() {
    for encoder in encoders() {
        let list = ListEncoder::new(encoder, ListHead::of::<Pod>());
        let error = write(list, &[ConfigMap::default()]).unwrap_err();
        assert_eq!(error.to_string(), r#"items[0]: a "PodList" cannot hold a "ConfigMap" of "v1""#);
    }
    let mut list = ListEncoder::new(Encoder::new(Format::Protobuf), ListHead::of::<Pod>());
    list.append_start(&mut Vec::new()).unwrap();
    assert!(list.append_item(&mut Vec::new(), &Pod::default()).is_err());

    let mut list = ListEncoder::new(Format::Json, ListHead::of::<Pod>());
    list.append_end(&mut Vec::new()).unwrap();
    assert!(list.append_item(&mut Vec::new(), &Pod::default()).is_err());
}

#[test]
fn a_head_can_change_until_it_is_written() {
    let mut late = ListHead::of::<Pod>();
    late.metadata.continue_ = "next".into();
    for encoder in encoders() {
        let mut list = ListEncoder::new(encoder, ListHead::of::<Pod>());
        assert!(list.set_head(ListHead::of::<ConfigMap>()).is_err());
        list.set_head(late.clone()).unwrap();

        let mut body = Vec::new();
        list.append_start(&mut body).unwrap();
        list.append_end(&mut body).unwrap();
        assert_eq!(kubewire::from_slice::<PodList>(&body).unwrap().metadata, late.metadata);
        assert!(list.set_head(ListHead::of::<Pod>()).is_err());
    }
}

#[test]
#[cfg(feature = "cbor")]
fn a_head_that_cannot_be_written_says_why_and_can_be_replaced() {
    let body = br#"{"kind":"PodList","apiVersion":"v1","items":[],"x":1e999}"#;
    let unwritable = items(ListDecoder::<Pod>::new(Format::Json), &[body]).1.unwrap();
    let mut list = ListEncoder::new(Format::Cbor, unwritable.clone());
    let cause = list.append_end(&mut Vec::new()).unwrap_err().to_string();

    list.set_head(ListHead::of::<Pod>()).unwrap();
    list.append_item(&mut Vec::new(), &Pod::default()).unwrap();
    list.append_end(&mut Vec::new()).unwrap();
    assert_eq!(list.set_head(unwritable).unwrap_err().to_string(), cause);
}

#[test]
fn a_limit_may_fall_inside_an_item() {
    let mut list = ListDecoder::<Pod>::new(Format::Json);
    assert!(list.decode(&mut &br#"{"items":[{"metadata":{"#[..]).is_none());
    let mut list = list.with_decoder(Decoder::new().with_limits(Limits::new().with_frame_size(2)));
    assert_eq!(list.decode(&mut &b"}}]}"[..]).unwrap().unwrap_err().kind(), ErrorKind::Limit);
}

#[test]
fn each_item_knows_what_it_would_lose() {
    let newer = field(2, &field(99, b""));
    let body = envelope::<PodList>(&[field(2, &newer), field(2, b""), field(7, b"")].concat());
    let (results, head) = items(ListDecoder::<Object>::new(Format::Protobuf), &[&body]);
    assert_eq!(head.unwrap().fields_lost_in(Format::Json), ["7"]);
    let [Ok(first), Ok(mut second)] = <[_; 2]>::try_from(results).unwrap() else { panic!() };
    assert_eq!(first.fields_lost_in(Format::Json), ["spec.99"]);
    assert!(second.fields_lost_in(Format::Json).is_empty());

    *second.downcast_mut::<Pod>().unwrap() = first.downcast().unwrap();
    assert_eq!(second.fields_lost_in(Format::Json), ["spec.99"]);
}

#[cfg(feature = "beta")]
#[test]
fn typed_items_take_the_version_of_a_v1beta1_list() {
    let json = String::from_utf8(capture("metadata-list.json")).unwrap();
    let json = json.replace("meta.k8s.io/v1", "meta.k8s.io/v1beta1");
    let whole: Object = kubewire::from_slice(json.as_bytes()).unwrap();
    for body in [Encoder::new(Format::Protobuf).to_vec(&whole).unwrap(), json.into_bytes()] {
        assert_same_as_whole::<kubewire::api::meta::v1::PartialObjectMetadata>(&[&body]);
        assert_same_as_whole::<Object>(&[&body]);
    }
}

#[test]
fn an_empty_list_ends_with_its_head() {
    let mut list = ListDecoder::<ConfigMap>::new(Format::Json);
    assert!(list.decode(&mut &br#"{"metadata":{"continue":"a"},"items":[]"#[..]).is_none());
    assert!(!list.has_ended());
    assert!(list.decode(&mut &b"}"[..]).is_none() && list.has_ended());
    assert_eq!(list.head().metadata.continue_, "a");
}
