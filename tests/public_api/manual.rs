//! The snippets of `docs/`, each with what it takes for granted. They hold if they compile.
#![allow(dead_code, unused_variables, unused_assignments, reason = "they are not run")]

use kubewire::api::core::v1::{Container, Pod};
use kubewire::api::meta::v1::Status;
use kubewire::stream::{Event, ListDecoder, WatchDecoder};
use kubewire::{Decoder, Encoder, Format, MediaType, Object, Result, Str};
use serde::Deserialize;

#[cfg(feature = "apps")]
fn applying() -> Result<()> {
    use kubewire::api::apps::v1::Deployment;
    let mut deployment = Deployment::default();
    deployment.metadata.name = "web".into();
    deployment.spec.replicas = Some(0);
    let body = kubewire::patch::apply(&deployment)?;
    let body = kubewire::patch::apply_with(
        &deployment,
        ["/spec/paused", "/spec/template/spec/tolerations"],
    )?;
    Ok(())
}

#[cfg(feature = "setters")]
fn giving() -> Result<()> {
    use kubewire::api::core::v1::{Node, PodSpec};
    use serde_json::json;
    let mut node: Node = kubewire::from_slice(br#"{"spec": {"unschedulable": true}}"#)?;
    node.spec.unschedulable = false;
    assert_eq!(json!(node.spec), json!({"unschedulable": false}));
    let spec = PodSpec::default()
        .with_host_network(false) // given, so an apply owns it
        .with_containers([Container::default().with_name("web").with_image("web:2")]);
    Ok(())
}

fn merging(before: Pod) -> Result<()> {
    let mut after = before.clone();
    after.metadata.finalizers.clear();
    after.metadata.labels.insert("state", "done");
    let body = kubewire::patch::merge(&before, &after)?;
    Ok(())
}

#[cfg(all(feature = "admission", feature = "json-patch"))]
fn admitting(
    request: kubewire::api::admission::v1::AdmissionRequest,
    response: &mut kubewire::api::admission::v1::AdmissionResponse,
    sidecar: Container,
) -> Result<(), Box<dyn std::error::Error>> {
    let original = request.object.as_bytes();
    let mut pod: Pod = kubewire::json::from_slice(original)?;
    pod.spec.containers.push(sidecar);

    let patch = kubewire::patch::json_patch(original, &pod)?;
    response.patch = serde_json::to_vec(&patch)?.into();
    response.patch_type = Some("JSONPatch".into());
    Ok(())
}

#[cfg(feature = "yaml")]
fn yaml_documents(file: Vec<u8>) {
    let strict = Decoder::new().strict(true);
    for object in kubewire::yaml::Documents::<Object>::new(&file).with_decoder(strict) {
        match object {
            Ok(object) => println!("{}", object.kind()),
            Err(error) => eprintln!("{error}"),
        }
    }
}

fn any_kind(body: Vec<u8>) -> Result<()> {
    let mut object: Object = kubewire::from_slice(&body)?;
    if let Some(metadata) = object.metadata_mut() {
        metadata.managed_fields.clear();
    }
    if let Some(pod) = object.downcast_ref::<Pod>() {
        println!("{}", pod.spec.node_name);
    }
    let yaml = Encoder::new(Format::Yaml).to_vec(&object)?;
    Ok(())
}

trait Cache {
    fn insert(&mut self, pod: Pod);
    fn remove(&mut self, pod: &Pod);
}

fn watching(
    body: &[u8],
    cache: &mut dyn Cache,
    mut resume_at: Str,
    relist: fn(Box<Status>) -> Result<()>,
) -> Result<()> {
    for event in WatchDecoder::<Pod>::new(Format::Protobuf).read(body) {
        match event {
            Ok(Event::Added(pod) | Event::Modified(pod)) => cache.insert(pod),
            Ok(Event::Deleted(pod)) => cache.remove(&pod),
            Ok(Event::Bookmark(bookmark)) => resume_at = bookmark.resource_version().clone(),
            Ok(Event::Error(status)) => return relist(status),
            Err(error) if error.item().is_some() => eprintln!("skipped {error}"),
            Err(error) => return Err(error),
        }
    }
    Ok(())
}

fn listing(body: &[u8]) -> Result<()> {
    let mut pods = ListDecoder::<Pod>::new(Format::Protobuf).read(body);
    for pod in &mut pods {
        println!("{}", pod?.metadata.name);
    }
    let next_page = pods.decoder().finish()?.metadata.continue_;
    Ok(())
}

fn asking(content_type: &str, body: Vec<u8>) -> Result<()> {
    let accept = MediaType::accept([Format::Protobuf, Format::Json]);
    let pod: Pod = Decoder::new().decode_body(content_type, &body)?;
    Ok(())
}

fn serving(accept: &str, pod: Pod, reply: fn(u16) -> Result<()>) -> Result<()> {
    let Some(chosen) = MediaType::negotiate(accept, [Format::Json, Format::Protobuf]) else {
        return reply(406);
    };
    let (content_type, body) = (chosen.to_string(), chosen.encoder().to_vec(&pod)?);
    Ok(())
}

fn inspecting(body: Vec<u8>) {
    for entry in kubewire::protobuf::inspect(&body) {
        match entry {
            Ok(entry) => println!("{} {:?} {:?}", entry.offset(), entry.number(), entry.name()),
            Err(damage) => println!("{damage}"),
        }
    }
}

fn a_few_fields(body: Vec<u8>) -> Result<()> {
    #[derive(Deserialize)]
    struct Pod<'a> {
        #[serde(borrow)]
        metadata: Metadata<'a>,
    }

    #[derive(Deserialize)]
    struct Metadata<'a> {
        name: &'a str,
    }

    let pod: Pod = kubewire::protobuf::deserialize(&body)?;
    Ok(())
}

#[cfg(feature = "protojson")]
fn protojson(pod: Pod) -> Result<()> {
    let text = kubewire::protojson::to_vec(&pod)?;
    let pod: Pod = kubewire::protojson::from_slice(&text)?;
    Ok(())
}

fn checking(body: Vec<u8>) -> Result<()> {
    let object: Object = kubewire::from_slice(&body)?;
    let release: kubewire::Release = "1.30".parse()?;
    for missing in object.missing_in(release)? {
        println!("{missing}");
    }
    Ok(())
}

fn a_past_field(pod: Pod) -> serde_json::Result<()> {
    let spec = serde_json::to_value(&pod.spec)?;
    let workload = spec["workloadRef"]["name"].as_str();
    Ok(())
}

fn the_usual_calls(body: Vec<u8>) -> Result<()> {
    let pod: Pod = kubewire::from_slice(&body)?;
    let protobuf = kubewire::protobuf::to_vec(&pod);

    let mut decoder = Decoder::new().strict(true).skip_managed_fields(true);
    let pod: Pod = decoder.decode(&body)?;
    let text = Encoder::new(Format::Json).pretty(true).to_vec(&pod)?;
    Ok(())
}

fn show(value: &[u8]) -> kubewire::Result<()> {
    use kubewire::{Encoder, Format, Object};

    let object: Object = kubewire::from_slice(value)?;
    let name = object.metadata().map_or("", |metadata| &metadata.name);
    println!("# {} {} {name}", object.api_version(), object.kind());
    for path in object.fields_lost_in(Format::Yaml) {
        eprintln!("{path} is newer than the schema, and has no name to write");
    }
    Encoder::new(Format::Yaml).to_writer(std::io::stdout(), &object)
}

mod lossy {
    fn show(value: &[u8]) -> kubewire::Result<()> {
        use kubewire::{Encoder, Format, Object};

        let object: Object = kubewire::from_slice(value)?;
        let name = object.metadata().map_or("", |metadata| &metadata.name);
        println!("# {} {} {name}", object.api_version(), object.kind());
        for path in object.fields_lost_in(Format::Yaml) {
            eprintln!("{path} is newer than the schema, and has no name to write");
        }
        Encoder::new(Format::Yaml).lossy(true).to_writer(std::io::stdout(), &object)
    }
}
