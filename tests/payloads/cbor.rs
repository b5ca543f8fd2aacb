use kubewire::api::batch::v1::Job;
use kubewire::api::core::v1::{ConfigMap, Pod, Secret};
use kubewire::api::meta::v1::FieldsV1;
use kubewire::api::runtime::RawExtension;
use kubewire::stream::{DocumentDecoder, Event, ListDecoder, WatchDecoder, WatchEncoder};
use kubewire::{Decoder, Encoder, ErrorKind, Format, Limits, Message, Object, RawJson, Str, cbor};

use crate::json_text;
use crate::support::{capture, from_hex};

/// Any item, as the JSON that it stands for.
fn read(hex: &str) -> kubewire::Result<String> {
    cbor::from_slice::<RawExtension>(&from_hex(hex)).map(|raw| json_text(&raw))
}

fn written(json: &str) -> Vec<u8> {
    let raw = RawExtension::from(json.parse::<RawJson>().unwrap());
    cbor::to_vec(&raw).strip_prefix(b"\xd9\xd9\xf7").unwrap().to_vec()
}

#[test]
fn the_capture_differs_only_in_key_order() {
    let served = capture("job.cbor");
    let job: Job = cbor::from_slice(&served).unwrap();
    let ours = cbor::to_vec(&job);
    assert_eq!(ours.len(), served.len());
    let as_json = |body| cbor::from_slice::<RawExtension>(body).unwrap();
    assert_eq!(as_json(&ours), as_json(&served));
}

#[test]
fn values_take_their_shortest_form() {
    for (json, hex) in [
        ("23", "17"),
        ("-25", "3818"),
        ("9223372036854775807", "1b7fffffffffffffff"),
        ("9223372036854775808", "fa5f000000"),
        ("1.0", "f93c00"),
        ("5.960464477539063e-8", "f90001"),
        ("100000.0", "fa47c35000"),
        ("1.1", "fb3ff199999999999a"),
        (r#"["é",true,null,[]]"#, "84 42c3a9 f5 f6 80"),
        (r#"{"aa":1,"b":2,"aa":3}"#, "a2 4162 02 426161 03"),
    ] {
        assert_eq!(written(json), from_hex(hex), "{json}");
    }
}

#[test]
fn bytes_have_their_tag_and_text_keeps_its_bytes() {
    let mut secret = Secret::default();
    secret.data.insert("k", &b"\xff\x00"[..]);
    let body = cbor::to_vec(&secret);
    assert!(body.starts_with(&from_hex("d9d9f7 a4 4464617461 a1 416b d6 42ff00")));
    assert_eq!(cbor::from_slice::<Secret>(&body).unwrap(), secret);

    let message = crate::support::field(1, &crate::support::field(1, b"\xff"));
    let map: ConfigMap = prost::Message::decode(&message[..]).unwrap();
    assert!(cbor::to_vec(&map).windows(7).any(|part| part == b"\x44name\x41\xff"));
}

#[test]
fn text_that_is_not_utf8_reads_back_with_its_bytes() {
    let bad = |bytes: &[u8]| Str::from_wire(bytes);
    let mut map = ConfigMap::default();
    map.metadata.name = bad(b"\"a\xe2\x82\n\xe2\x82\xac");
    map.data.insert(bad(b"\xfe"), bad(b"\\\xff"));
    map.data.insert(bad(b"\xff"), "\u{fffd}");
    let mut decoder = Decoder::new().strict(true);
    assert_eq!(decoder.decode::<ConfigMap>(&cbor::to_vec(&map)).unwrap(), map);

    let event = Event::Added(map);
    let body = WatchEncoder::new(Format::Cbor).to_vec(&event).unwrap();
    let mut watch = WatchDecoder::new(Format::Cbor).with_decoder(decoder);
    assert_eq!(watch.decode(&mut &body[..]).unwrap().unwrap(), event);

    // JSON is text, also to a decoder that has just read CBOR.
    let json = b"{\"metadata\":{\"name\":\"\xff\"}}";
    let map: ConfigMap = watch.into_decoder().decode(json).unwrap();
    assert_eq!(map.metadata.name.wire_bytes(), "\u{fffd}".as_bytes());
}

#[test]
fn text_that_is_not_utf8_is_replaced_where_it_is_kept_as_json() {
    assert_eq!(read("a1 41fe 4261ff").unwrap(), "{\"\u{fffd}\":\"a\u{fffd}\"}");
    for (version, kind) in [(&b"\x42v1"[..], b"Pod"), (b"\x44a/v1", b"Cat")] {
        let body =
            [b"\xa3\x4aapiVersion", version, b"\x44kind\x43", kind, b"\x41x\x41\xff"].concat();
        let object: Object = cbor::from_slice(&body).unwrap();
        let json = Encoder::new(Format::Json).to_vec(&object).unwrap();
        assert!(json.ends_with("\"x\":\"\u{fffd}\"}\n".as_bytes()), "{}", json.escape_ascii());
    }
}

#[test]
fn raw_cbor_is_read_into_a_serde_type() {
    let raw = RawJson::from_wire(&from_hex("d9d9f7 a1 4161 01"));
    assert_eq!(raw.to_value::<serde_json::Value>().unwrap(), serde_json::json!({"a": 1}));
    assert_eq!(raw.to_value::<kubewire::Map<bool>>().unwrap_err().path().unwrap(), "a");
}

#[test]
fn reads_what_other_encoders_write() {
    for (hex, json) in [
        ("bf 6162 9f 01 ff 7f 6161 6161 ff 5f 4178 ff ff", r#"{"aa":"x","b":[1]}"#),
        ("1b0000000000000001", "1"),
        ("83 d6 42fbff d6 d864 42fbff d6 5f 41fb 41ff ff", r#"["+/8=","+/8=","+/8="]"#),
        ("a1 d6 4161 01", r#"{"YQ==":1}"#),
        ("d9d9f7 d864 f93e00", "1.5"),
    ] {
        assert_eq!(read(hex).unwrap(), json);
    }
}

/// An object of `v1` with one member.
fn object_with(kind: &str, member: &[u8]) -> Vec<u8> {
    let kind = [&[0x60 + kind.len() as u8], kind.as_bytes()].concat();
    [b"\xa3\x44kind", &kind[..], b"\x4aapiVersion\x62v1", member].concat()
}

#[test]
fn no_reader_takes_bytes_under_a_tag_that_respells_them() {
    /// The Secret alone, in a watch, in a list and among documents.
    fn read_all<T: kubewire::Decode>(data: &[u8]) -> [kubewire::Result<T>; 4] {
        let member = [b"\x44data", data].concat();
        let secret = object_with("Secret", &member);
        let event = [b"\xa2\x44type\x45ADDED\x46object", &secret[..]].concat();
        let event = WatchDecoder::new(Format::Cbor).decode(&mut &event[..]).unwrap();
        let list = object_with("SecretList", &[b"\x45items\x81\xa1", &member[..]].concat());
        [
            cbor::from_slice(&secret),
            event.map(|event| match event {
                Event::Added(added) => added,
                _ => panic!("another event"),
            }),
            ListDecoder::new(Format::Cbor).decode(&mut &list[..]).unwrap(),
            DocumentDecoder::new(Format::Cbor).decode(&mut &secret[..]).unwrap(),
        ]
    }
    fn check<T: kubewire::Decode + kubewire::Encode>() {
        for secret in read_all::<T>(b"\xa1\x41a\xd6\x42\xab\xcd") {
            assert!(json_text(&secret.unwrap()).contains(r#""data":{"a":"q80="}"#));
        }
        for (data, message) in [
            (&b"\xa1\x41a\xd5\x42\xab\xcd"[..], "data.a: tag 21 is not allowed"),
            (b"\xa1\x41a\xd7\x42\xab\xcd", "data.a: tag 23 is not allowed"),
            (b"\xd7\xa1\x41a\xd6\x42\xab\xcd", "data: tag 23 is not allowed"),
            (b"\xd6\xa1\x41a\x42\xab\xcd", "data: tag 22 is allowed only on a byte string"),
        ] {
            for error in read_all::<T>(data).map(|secret| secret.err().unwrap()) {
                assert!(error.to_string().contains(message), "{error}");
            }
        }
    }
    check::<Secret>();
    check::<Object>();
    check::<kubewire::Serde<Secret>>();
    check::<kubewire::Serde<serde_json::Value>>();

    let list = object_with("SecretList", b"\x48metadata\xd6\xa1\x48continue\x41a");
    let error = ListDecoder::<Secret>::new(Format::Cbor).decode(&mut &list[..]).unwrap();
    assert!(error.unwrap_err().to_string().starts_with("metadata: tag 22 is allowed only"));
}

#[test]
fn refuses_what_the_dialect_lacks() {
    for (hex, message) in [
        ("", "the input is empty (byte 0)"),
        ("a2 4161 01 6161 02", "a: CBOR must not have a key twice (byte 4)"),
        ("a1 01 02", "a key must be a string (byte 1)"),
        ("a1 4161 81 61ff", "a[0]: a text string is not UTF-8 (byte 4)"),
        ("f97e00", "JSON has no number NaN (byte 0)"),
        ("c2 4101", "a bignum is not allowed (byte 0)"),
        ("a1 d5 4161 01", "tag 21 is not allowed: bytes take tag 22 (byte 1)"),
        ("81 d7 d6 4161", "[0]: tag 23 is not allowed: bytes take tag 22 (byte 1)"),
        ("d6 6161", "tag 22 is allowed only on a byte string (byte 0)"),
        ("c0 01", "a time tag is not on a time (byte 0)"),
        ("1b8000000000000000", "an integer does not fit in 64 bits (byte 0)"),
        ("f7", "a simple value must be true, false or null (byte 0)"),
        ("81 ff", "[0]: bad CBOR: expected an item, found a break (byte 1)"),
        ("5f 6161 ff", "bad CBOR: a string has a chunk of another type (byte 0)"),
        ("7c", "bad CBOR: no item starts with this byte (byte 0)"),
        ("01 01", "bad CBOR: expected the end of the input after the item (byte 1)"),
        ("9b ffffffffffffffff", "[0]: truncated: the CBOR ends too early (byte 9)"),
        ("5b ffffffffffffffff", "truncated: the CBOR ends too early (byte 0)"),
    ] {
        assert_eq!(read(hex).unwrap_err().to_string(), message);
    }
}

#[test]
fn a_cut_payload_is_truncated_and_a_changed_one_never_panics() {
    let body = capture("job.cbor");
    for len in 0..body.len() {
        let error = cbor::from_slice::<Job>(&body[..len]).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Truncated, "{len}: {error}");
    }
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..2000 {
        let mut changed = body.clone();
        changed[random.usize(..body.len())] = random.u8(..);
        if let Ok(job) = cbor::from_slice::<Job>(&changed) {
            cbor::from_slice::<Job>(&cbor::to_vec(&job)).unwrap();
        }
    }
}

#[test]
fn unknown_fields_are_kept_and_reported() {
    let map: ConfigMap = kubewire::from_slice(br#"{"metadata":{"z":[1.5],"name":"a"}}"#).unwrap();
    let body = cbor::to_vec(&map);
    assert!(body.windows(4).any(|part| part == b"\xa2\x41z\x81"));
    assert_eq!(cbor::from_slice::<ConfigMap>(&body).unwrap(), map);
    assert!(map.fields_lost_in(Format::Cbor).is_empty());
    let error = Decoder::new().strict(true).decode::<ConfigMap>(&body).unwrap_err();
    assert_eq!(crate::support::problems(&error), ["unknown field metadata.z"]);
}

#[test]
fn a_raw_holder_of_cbor_becomes_json() {
    let bytes = from_hex("d9d9f7 a2 4162 a0 426161 a0");
    let raw = RawExtension::from(RawJson::from_wire(&bytes));
    assert_eq!(json_text(&raw), r#"{"aa":{},"b":{}}"#);
    assert_eq!(serde_json::to_string(&raw).unwrap(), r#"{"aa":{},"b":{}}"#);
    assert!(cbor::to_vec(&raw).ends_with(&bytes));
    assert_eq!(json_text(&FieldsV1::from(RawJson::from_wire(&bytes[3..]))), r#"{"aa":{},"b":{}}"#);
}

#[test]
fn only_to_vec_writes_what_the_dialect_cannot_carry() {
    let deep = "[".repeat(5000) + &"]".repeat(5000);
    for raw in [&b"{x"[..], b"1e999", b"\xa1", deep.as_bytes()] {
        let raw = RawExtension::from(RawJson::from_wire(raw));
        assert!(cbor::to_writer(Vec::new(), &raw).is_err());
        assert!(
            json_text(&cbor::from_slice::<RawExtension>(&cbor::to_vec(&raw)).unwrap())
                .starts_with('"')
        );
    }
}

#[test]
fn bad_bytes_of_a_custom_resource_count_as_what_they_become() {
    let cat = |byte| {
        let start = b"\xa3\x44kind\x43Cat\x4aapiVersion\x44x/v1\x41a\x59\x10\x00";
        let mut decoder = Decoder::new().with_limits(Limits::new().with_memory(10_000));
        decoder.decode_as::<kubewire::Object>(Format::Cbor, &[&start[..], &[byte; 0x1000]].concat())
    };
    assert_eq!(cat(b'a').unwrap().kind(), "Cat");
    assert_eq!(cat(0xff).unwrap_err().kind(), ErrorKind::Limit);
}

#[test]
fn limits_hold() {
    let refusal = |limits, input: &[u8]| {
        Decoder::new()
            .with_limits(limits)
            .decode_as::<Pod>(Format::Cbor, input)
            .unwrap_err()
            .to_string()
    };
    assert!(refusal(Limits::new(), &[0x81; 20_000]).contains("nesting depth limit"));
    assert!(refusal(Limits::new(), &[0xd6; 200_000]).contains("truncated"));
    assert!(refusal(Limits::new().with_input_size(1), b"\xa0\xa0").contains("input size limit"));
    let containers =
        [b"\xa1\x44spec\xa1\x4acontainers\x9f", &[0xa0; 300_000][..], b"\xff"].concat();
    assert!(refusal(Limits::new(), &containers).contains("decoded memory limit"));
}

#[test]
fn a_quantity_may_have_any_white_space_around_it() {
    let pod = b"\xa1\x44spec\xa1\x48overhead\xa1\x43cpu\x44\x0b2k\n";
    assert_eq!(cbor::from_slice::<Pod>(pod).unwrap().spec.overhead["cpu"].as_str(), "2k");
}
