use kubewire::Format::{Cbor, Json, Protobuf, Yaml};
use kubewire::api::batch::v1::Job;
use kubewire::api::meta::v1::Status;
use kubewire::{Decoder, ErrorKind, MediaType, Representation};

use crate::support::capture;

const PROTOBUF: &str = "application/vnd.kubernetes.protobuf";

#[test]
fn content_types_are_read_and_written() {
    let table = MediaType::new(Json).with_representation(Representation::Table);
    for (text, media_type) in [
        (PROTOBUF, Protobuf.into()),
        (&format!("{PROTOBUF};stream=watch"), MediaType::new(Protobuf).watch(true)),
        ("application/yaml", Yaml.into()),
        ("application/cbor-seq", MediaType::new(Cbor).watch(true)),
        ("application/json;as=Table;g=meta.k8s.io;v=v1", table),
    ] {
        assert_eq!(text.parse::<MediaType>().unwrap(), media_type);
        assert_eq!(media_type.to_string(), text);
    }
    for text in ["", "Application/JSON ; charset=\"utf-8\"", "application/json;as=Other"] {
        assert_eq!(text.parse::<MediaType>().unwrap(), Json.into(), "{text}");
    }
    let error = "text/html\x1b".parse::<MediaType>().unwrap_err().to_string();
    assert_eq!(error, r#""text/html\u{1b}" is not the media type of a Kubernetes format"#);
}

#[test]
fn accept_lists_what_a_client_wants() {
    let metadata = MediaType::new(Protobuf).with_representation(Representation::Metadata);
    assert_eq!(
        MediaType::accept([metadata.watch(true), MediaType::new(Cbor).watch(true)]),
        format!("{PROTOBUF};as=PartialObjectMetadata;g=meta.k8s.io;v=v1,application/cbor"),
    );
}

#[test]
fn a_server_chooses_as_an_apiserver_does() {
    let many = "text/html,".repeat(20) + "*/*,application/json;q=0.1,application/yaml";
    for (accept, expected) in [
        ("", Some(Json)),
        ("*", Some(Json)),
        ("application/*", Some(Json)),
        (&format!("{PROTOBUF}, application/json"), Some(Protobuf)),
        ("application/json;q=0.5, application/yaml", Some(Yaml)),
        ("*/*, application/yaml;q=0.1", Some(Yaml)),
        ("application/yaml;q=0", Some(Yaml)),
        ("application/yaml;q=x, application/json;q=0.1", Some(Json)),
        ("application/json;as=Table;g=meta.k8s.io;v=v1, application/yaml", Some(Yaml)),
        ("application/yaml;stream=watch", None),
        ("application/json;stream=other", None),
        ("application/cbor, text/*, json, a/b/c,;", None),
        (&many, Some(Yaml)),
    ] {
        let chosen = MediaType::negotiate(accept, [Json, Yaml, Protobuf]);
        assert_eq!(chosen.map(|chosen| chosen.format()), expected, "{accept}");
    }
}

#[test]
fn an_offer_keeps_its_representation_and_stream() {
    let watch = |format| MediaType::new(format).watch(true);
    let metadata = watch(Protobuf).with_representation(Representation::Metadata);
    let offers = [watch(Yaml), watch(Json), metadata];
    assert_eq!(MediaType::negotiate("", offers), Some(watch(Json)));
    assert_eq!(MediaType::negotiate(&MediaType::accept([metadata]), offers), Some(metadata));
    assert_eq!(MediaType::negotiate(PROTOBUF, offers), None);
}

#[test]
fn pretty_reaches_the_encoder() {
    let chosen = MediaType::negotiate("application/json;pretty=1", [Json]).unwrap();
    assert!(chosen.encoder().to_vec(&Status::default()).unwrap().starts_with(b"{\n  \"kind\""));
}

#[test]
fn a_body_is_read_by_its_content_type() {
    let read = |content_type, name| Decoder::new().decode_body::<Job>(content_type, &capture(name));
    let job = read(PROTOBUF, "job.pb").unwrap();
    assert_eq!(read("application/cbor", "job.cbor").unwrap(), job);
    assert_eq!(read("application/yaml", "job.json").unwrap(), job);
    assert_eq!(read("application/json", "job.pb").unwrap_err().kind(), ErrorKind::Syntax);
    assert_eq!(
        read("application/cbor-seq", "job.cbor").unwrap_err().kind(),
        ErrorKind::Unsupported
    );
}

#[test]
fn a_media_type_gives_back_its_parts() {
    let rows = MediaType::new(Json).with_representation(Representation::Table).watch(true);
    assert_eq!((rows.format(), rows.representation()), (Json, Representation::Table));
    assert!(rows.is_watch() && !rows.is_pretty());
    assert_eq!(rows.encoder().format(), Json);

    let indented = MediaType::new(Json).pretty(true);
    assert_eq!(MediaType::negotiate(&MediaType::accept([indented]), [Json]), Some(indented));
}
