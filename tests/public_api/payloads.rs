use std::sync::Arc;

use kubewire::api::batch::v1::Job;
use kubewire::api::core::v1::Pod;
use kubewire::api::meta::v1::{Status, Table};
use kubewire::prost::Message as _;
use kubewire::{
    Decoder, Encoder, Error, ErrorKind, FieldProblem, Format, Limits, MediaType, Message, RawJson,
    Representation, Result, Serde, json, patch, protobuf,
};
use serde_json::Value;

use crate::pod;

#[test]
fn one_object() -> Result<()> {
    let body = br#"{"kind":"Pod","apiVersion":"v1","spec":{"containers":[{"image":"nginx"}]}}"#;
    let mut pod: Pod = kubewire::from_slice(body)?;
    assert_eq!(pod.spec.containers[0].image, "nginx");
    pod.metadata.labels.insert("app", "web");

    let (binary, text): (Vec<u8>, Vec<u8>) = (protobuf::to_vec(&pod), json::to_vec(&pod));
    assert_eq!(protobuf::from_slice::<Pod>(&binary)?, pod);
    assert_eq!(json::from_slice::<Pod>(&text)?, pod);
    assert_eq!(Format::detect(&binary)?, Format::Protobuf);
    assert_eq!(Pod::decode(&*pod.encode_to_vec()).unwrap(), pod);

    let mut written = Vec::new();
    protobuf::to_writer(&mut written, &pod)?;
    json::to_writer(&mut written, &Arc::new(pod))?;
    assert_eq!(written, [binary, text].concat());
    Ok(())
}

#[test]
#[cfg(all(feature = "yaml", feature = "cbor"))]
fn other_formats() -> Result<()> {
    use kubewire::{cbor, yaml};
    let pod = pod("web");
    let (text, binary): (Vec<u8>, Vec<u8>) = (yaml::to_vec(&pod), cbor::to_vec(&pod));
    assert_eq!(yaml::from_slice::<Pod>(&text)?, cbor::from_slice::<Pod>(&binary)?);
    let documents = yaml::Documents::<Pod>::new(&text).with_decoder(Decoder::new().strict(true));
    assert_eq!(documents.collect::<Result<Vec<Pod>>>()?, [pod]);
    Ok(())
}

#[test]
fn options() -> Result<()> {
    let limits: Limits = Limits::new().with_input_size(999).with_frame_size(999).with_depth(9);
    let decoder: Decoder = Decoder::for_cache().with_limits(limits.with_memory(1 << 20));
    let mut decoder = decoder.strict(true).skip_managed_fields(false).share_values(true);
    let encoder: Encoder = Encoder::new(Format::Json).pretty(true);
    let mut body: Vec<u8> = Vec::new();
    encoder.append(&mut body, &pod("web"))?;
    assert_eq!(decoder.decode::<Pod>(&body)?, decoder.decode_as::<Pod>(Format::Json, &body)?);

    let error: Error = decoder.decode::<Pod>(br#"{"sepc":{}}"#).unwrap_err();
    let problems: &[FieldProblem] = error.field_problems();
    let [problem] = problems else { panic!("{problems:?}") };
    assert_eq!(
        (problem.path(), problem.is_unknown(), problem.is_duplicate()),
        ("sepc", true, false)
    );
    let kept: Limits = decoder.limits();
    assert_eq!(
        [kept.input_size(), kept.frame_size(), kept.depth(), kept.memory(0)],
        [999, 999, 9, 1 << 20]
    );
    assert_eq!(
        (encoder.format(), Encoder::from(Format::Cbor).format()),
        (Format::Json, Format::Cbor)
    );
    Ok(())
}

#[test]
fn errors() {
    let error: Error = json::from_slice::<Job>(br#"{"spec":7}"#).unwrap_err();
    let place: (Option<String>, Option<usize>) = (error.path(), error.offset());
    assert_eq!(place, (Some("spec".into()), Some(8)));
    assert_eq!((error.kind(), error.line_and_column()), (ErrorKind::WrongType, Some((1, 9))));

    let body = json::to_vec(&Status { code: 404, ..Default::default() });
    let error: Error = json::from_slice::<Job>(&body).unwrap_err();
    let status: Option<&Status> = error.status();
    assert_eq!(status.unwrap().code, 404);
}

#[test]
fn unknown_fields() -> Result<()> {
    let mut pod: Pod = json::from_slice(br#"{"shiny":true}"#)?;
    let paths: [Vec<String>; 2] = [pod.unknown_field_paths(), pod.fields_lost_in(Format::Protobuf)];
    assert_eq!(paths, [["shiny"], ["shiny"]]);
    pod.discard_unknown_fields();
    assert!(pod.unknown_fields.is_empty());
    Ok(())
}

#[test]
fn serde_types() -> Result<()> {
    let body = protobuf::to_vec(&pod("web"));
    let value: Value = protobuf::deserialize(&body)?;
    let wrapped: Serde<Value> = kubewire::from_slice(&body)?;
    assert_eq!(wrapped.0, value);
    assert!(protobuf::can_deserialize("v1", "pods"));
    let text: Vec<u8> = Encoder::new(Format::Json).to_vec(&wrapped)?;
    assert_eq!(serde_json::from_slice::<Pod>(&text).unwrap(), pod("web"));
    Ok(())
}

#[test]
fn negotiation() -> Result<()> {
    let accept: String = MediaType::accept([Format::Protobuf, Format::Json]);
    let chosen: MediaType = MediaType::negotiate(&accept, [Format::Json]).unwrap();
    let body: Vec<u8> = chosen.encoder().to_vec(&Table::default())?;
    let table: Table = Decoder::new().decode_body(&chosen.to_string(), &body)?;
    assert!(table.rows.is_empty());

    let rows: MediaType = chosen.with_representation(Representation::Table).watch(true);
    assert_eq!((rows.format(), rows.representation()), (Format::Json, Representation::Table));
    assert!(rows.is_watch() && !rows.is_pretty());
    let indented: MediaType = MediaType::new(Format::Json).pretty(true);
    assert_eq!(
        MediaType::negotiate(&MediaType::accept([indented]), [Format::Json]),
        Some(indented)
    );
    assert_eq!(Format::Json.media_type().parse::<MediaType>()?, Format::Json.into());
    Ok(())
}

#[test]
fn patches() -> Result<()> {
    let apply: RawJson = patch::apply(&pod("a"))?;
    assert_eq!(apply, patch::apply_with(&pod("a"), ["/metadata/name"])?);
    let merge: RawJson = patch::merge(&pod("a"), &pod("b"))?;
    assert_eq!(merge.to_value::<Value>()?["metadata"]["name"], "b");
    Ok(())
}

#[test]
fn inspection() -> Result<()> {
    let body = protobuf::to_vec(&pod("web"));
    let inspection: protobuf::Inspection<'_> = protobuf::inspect(&body);
    let entries: Vec<protobuf::Entry<'_>> = inspection.collect::<Result<_>>()?;
    let name = entries.iter().find(|entry| entry.name() == Some("name")).unwrap();
    let place: [usize; 3] = [name.offset(), name.size(), name.depth()];
    assert!(place.iter().all(|&number| number > 0));
    let kind: (Option<u32>, Option<&'static str>) = (name.number(), name.message_type());
    assert_eq!(kind, (Some(1), None));
    assert_eq!(name.value().unwrap().to_string(), r#""web""#);
    assert!(!name.is_unknown() && !name.is_sensitive());
    Ok(())
}
