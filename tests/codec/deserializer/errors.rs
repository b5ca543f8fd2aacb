use std::collections::BTreeMap;

use kubewire::api::apiextensions::v1::CustomResourceDefinition;
use kubewire::api::core::v1::{Pod, Secret};
use kubewire::protobuf::deserialize;
use kubewire::{Decoder, Error, ErrorKind, Limits, Serde};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::support::{capture, envelope, field};

fn error_of<T: DeserializeOwned>(decoder: &mut Decoder, body: &[u8]) -> Error {
    decoder.decode::<Serde<T>>(body).err().expect("an error")
}

#[test]
fn a_status_is_an_error_unless_it_is_asked_for() {
    #[derive(Deserialize)]
    struct Status {
        code: u16,
    }
    for name in ["status-not-found.pb", "status-not-found.json"] {
        let body = capture(name);
        assert_eq!(error_of::<Value>(&mut Decoder::new(), &body).status().unwrap().code, 404);
        assert_eq!(kubewire::from_slice::<Serde<Status>>(&body).unwrap().code, 404);
    }
}

#[test]
fn a_wrong_type_is_placed_and_its_value_is_not_quoted() {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Wanted<T> {
        #[serde(rename = "stringData")]
        _data: BTreeMap<String, T>,
    }
    #[derive(Deserialize)]
    enum Mode {
        Open,
    }
    let mut secret = Secret::default();
    secret.string_data.insert("password", "hunter2");
    for body in [kubewire::protobuf::to_vec(&secret), kubewire::json::to_vec(&secret)] {
        let errors = [
            (error_of::<Wanted<i32>>(&mut Decoder::new(), &body), ErrorKind::WrongType),
            (error_of::<Wanted<char>>(&mut Decoder::new(), &body), ErrorKind::InvalidValue),
            (error_of::<Wanted<Mode>>(&mut Decoder::new(), &body), ErrorKind::InvalidValue),
        ];
        for (error, kind) in errors {
            let path = error.path().unwrap();
            assert!(path.starts_with("stringData") && path.contains("password"), "{error}");
            assert_eq!(error.kind(), kind, "{error}");
            assert!(error.offset().is_some() && !format!("{error:?}").contains("hunter2"));
        }
    }
}

#[test]
fn bad_protobuf_has_the_path_that_the_typed_decoder_gives() {
    let limit = [field(1, b"cpu"), field(2, &field(1, b"2e2Mi"))].concat();
    let container = field(2, &field(8, &field(1, &limit)));
    let bad_quantity = envelope::<Pod>(&field(2, &[field(2, b""), container].concat()));
    let wrong_wire_type = envelope::<Pod>(&field(1, b"\x08\x00"));
    let job = capture("job.pb");
    for body in [&bad_quantity, &wrong_wire_type, &job[..job.len() - 200]] {
        let ours = deserialize::<Value>(body).unwrap_err();
        let typed = kubewire::from_slice::<kubewire::Object>(body).unwrap_err();
        assert_eq!(ours.to_string(), typed.to_string());
    }
}

#[test]
fn an_unknown_kind_is_named() {
    let name = [field(1, b"example.com/v1"), field(2, b"Widget")].concat();
    let error = deserialize::<Value>(&[b"k8s\0".to_vec(), field(1, &name)].concat()).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Unsupported);
    assert!(error.to_string().contains("Widget"), "{error}");
}

/// A schema whose every level takes 32 KiB of stack, as k8s-openapi's can in a debug build.
struct Heavy(usize);

impl<'de> Deserialize<'de> for Heavy {
    fn deserialize<D: serde::Deserializer<'de>>(input: D) -> Result<Heavy, D::Error> {
        #[derive(Deserialize)]
        struct Schema {
            #[serde(alias = "spec", alias = "schema", alias = "openAPIV3Schema")]
            not: Option<Box<Heavy>>,
            versions: Option<Vec<Heavy>>,
        }
        let frame = [0_u8; 32 << 10];
        std::hint::black_box(&frame);
        let Schema { not, versions } = Schema::deserialize(input)?;
        std::hint::black_box(&frame);
        let inner = not.map(|not| *not).or_else(|| versions?.pop());
        Ok(Heavy(1 + inner.map_or(0, |inner| inner.0)))
    }
}

#[test]
fn a_type_with_large_frames_is_refused_before_it_fills_the_stack() {
    let read = |stack_size: usize, limits: Limits| {
        let schema = (0..100).fold(Vec::new(), |inner, _| field(28, &inner));
        let deep = field(2, &field(7, &field(4, &field(1, &schema))));
        let body = envelope::<CustomResourceDefinition>(&deep);
        let work = move || Decoder::new().with_limits(limits).decode::<Serde<Heavy>>(&body);
        std::thread::Builder::new().stack_size(stack_size).spawn(work).unwrap().join().unwrap()
    };
    let error = read(2 << 20, Limits::new()).err().unwrap();
    assert_eq!(error.kind(), ErrorKind::Limit, "{error}");
    assert!(error.to_string().contains("bytes of stack"), "{error}");
    assert_eq!(read(16 << 20, Limits::new().with_depth(2048)).unwrap().into_inner().0, 105);
}

#[test]
fn limits_hold() {
    let schema = (0..5_000).fold(Vec::new(), |inner, _| field(28, &inner));
    let deep = field(2, &field(7, &field(4, &field(1, &schema))));
    let error = deserialize::<Value>(&envelope::<CustomResourceDefinition>(&deep)).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Limit, "{error}");

    let mut shallow = Decoder::new().with_limits(Limits::new().with_depth(2));
    for name in ["job.pb", "job.json"] {
        assert_eq!(error_of::<Value>(&mut shallow, &capture(name)).kind(), ErrorKind::Limit);
    }

    let many = envelope::<Pod>(&field(2, &field(2, b"").repeat(10_000)));
    let mut small = Decoder::new().with_limits(Limits::new().with_memory(100_000));
    assert_eq!(error_of::<Value>(&mut small, &many).kind(), ErrorKind::Limit);
}
