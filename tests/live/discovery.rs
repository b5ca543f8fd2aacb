use kubewire::api::apidiscovery::v2::APIGroupDiscoveryList;
use kubewire::api::meta::v1::PartialObjectMetadataList;
use kubewire::{Encoder, Format, Kind, MediaType, Object, Representation, Scope};

use crate::client::get;
use crate::support::{assert_same_bytes, capture};

struct Served {
    api_version: String,
    kind: String,
    plural: String,
    scope: Scope,
    can_list: bool,
}

/// The server's own resources. Those of custom resource definitions come and go with other tests.
fn served() -> Vec<Served> {
    let discovery = MediaType::new(Format::Json).with_representation(Representation::Discovery);
    let read = |path| get(path).accept(discovery).send().read::<APIGroupDiscoveryList>();
    let mut served = Vec::new();
    for group in ["/api", "/apis"].into_iter().flat_map(read) {
        let name = group.metadata.name;
        if name.contains('.') && !name.ends_with(".k8s.io") {
            continue;
        }
        for version in group.versions {
            let api_version = format!("{name}/{}", version.version);
            served.extend(version.resources.into_iter().map(|resource| Served {
                api_version: api_version.trim_start_matches('/').into(),
                kind: resource.response_kind.unwrap().kind.to_string(),
                plural: resource.resource.to_string(),
                scope: if resource.scope == "Cluster" { Scope::Cluster } else { Scope::Namespaced },
                can_list: resource.verbs.iter().any(|verb| verb == "list"),
            }));
        }
    }
    assert!(served.len() > 70, "{} resources", served.len());
    served
}

#[test]
#[ignore = "needs scripts/live"]
fn live_plurals_and_scopes_are_those_of_discovery() {
    let mut unknown = Vec::new();
    let mut different = Vec::new();
    for Served { api_version, kind, plural, scope, .. } in served() {
        match Kind::find(&api_version, &kind) {
            Some(ours) if (ours.plural(), ours.scope()) == (Some(&plural), Some(scope)) => {}
            Some(ours) => different.push((ours, ours.plural(), ours.scope())),
            None => unknown.push(format!("{api_version} {kind}")),
        }
    }
    assert_eq!((different, unknown), (vec![], vec![]));
}

/// The server has every version of every group turned on.
#[test]
#[ignore = "needs scripts/live"]
fn live_the_kinds_of_a_release_are_those_of_discovery() {
    let version: serde_json::Value =
        serde_json::from_slice(&get("/version").accept(Format::Json).send().body).unwrap();
    let release = version["gitVersion"].as_str().unwrap().parse().unwrap();
    let served = served();
    let is_wrong = |kind: &&Kind| {
        let is_it = |it: &Served| it.api_version == kind.api_version() && it.kind == kind.kind();
        served.iter().any(is_it) != kind.default_object().missing_in(release).unwrap().is_empty()
    };
    // Other servers have the metrics.
    let is_resource =
        |kind: &&Kind| kind.plural().is_some() && !kind.group().ends_with("metrics.k8s.io");
    let wrong = Vec::from_iter(Kind::all().iter().filter(is_resource).filter(is_wrong));
    assert_eq!(Vec::from_iter(wrong.iter().map(|kind| format!("{kind:?}"))), [""; 0]);
}

#[test]
#[ignore = "needs scripts/live"]
fn live_every_resource_lists_alike_in_every_format() {
    let mut items = 0;
    for resource in served() {
        // ComponentStatus is not stored: to list it, the server probes ports that are not ours.
        let can_list = resource.can_list && resource.kind != "ComponentStatus";
        if !can_list || Kind::find(&resource.api_version, &resource.kind).is_none() {
            continue;
        }
        let root = if resource.api_version == "v1" { "api" } else { "apis" };
        let mut path = format!("/{root}/{}/{}", resource.api_version, resource.plural);
        let metadata =
            MediaType::new(Format::Protobuf).with_representation(Representation::MetadataList);
        let first: PartialObjectMetadataList = get(&path).accept(metadata).send().read();
        items += first.items.len();
        // The server and other tests keep writing, so all formats list one revision.
        let version = &first.metadata.resource_version;
        path += &format!("?resourceVersion={version}&resourceVersionMatch=Exact");
        compare_formats(&path);
    }
    assert!(items > 100, "{items} items");
}

fn compare_formats(path: &str) {
    let write = |format, list: &Object| Encoder::new(format).to_vec(list).unwrap();
    let [protobuf, json, yaml, cbor] = [Format::Protobuf, Format::Json, Format::Yaml, Format::Cbor]
        .map(|format| get(path).accept(format).send());
    let list: Object = protobuf.read();
    assert!(list.is_known(), "{path}");
    assert_eq!(list.unknown_field_paths(), [""; 0], "{path}");
    assert_same_bytes(&write(Format::Json, &list), &json.body, path);
    assert_same_bytes(&write(Format::Yaml, &list), &yaml.body, path);
    assert_same_bytes(&write(Format::Json, &json.read()), &json.body, path);
    // YAML and CBOR sort the keys of raw JSON, so compare them where all keys are sorted.
    assert_same_bytes(&write(Format::Yaml, &yaml.read()), &yaml.body, path);
    assert_same_bytes(&write(Format::Yaml, &cbor.read()), &yaml.body, path);
    let [ours, theirs] = [&write(Format::Cbor, &list), &cbor.body].map(|it| in_key_order(it));
    assert_same_bytes(&ours, &theirs, path);
}

#[test]
fn cbor_in_key_order_differs_only_where_a_value_does() {
    let theirs = capture("job.cbor");
    let mut job: Object = kubewire::from_slice(&capture("job.pb")).unwrap();
    let write = |job: &Object| in_key_order(&Encoder::new(Format::Cbor).to_vec(job).unwrap());
    assert_same_bytes(&write(&job), &in_key_order(&theirs), "job");

    job.metadata_mut().unwrap().generation += 1;
    assert_eq!(write(&job).len(), theirs.len());
    assert_ne!(write(&job), in_key_order(&theirs));
}

/// The server writes the entries of a CBOR map in any order. This moves them, and changes no byte.
fn in_key_order(mut cbor: &[u8]) -> Vec<u8> {
    let sorted = take_item(&mut cbor);
    assert!(cbor.is_empty(), "bytes follow the item");
    sorted
}

fn take_item(cbor: &mut &[u8]) -> Vec<u8> {
    let (major_type, info) = (cbor[0] >> 5, cbor[0] & 0x1f);
    assert!(info < 28, "Kubernetes writes every length");
    let width = if info < 24 { 0 } else { 1 << (info - 24) };
    let head = cbor.split_off(..=width).unwrap();
    let small = if info < 24 { usize::from(info) } else { 0 };
    let number = head[1..].iter().fold(small, |number, &byte| number << 8 | usize::from(byte));
    let content = match major_type {
        2 | 3 => cbor.split_off(..number).unwrap().to_vec(),
        4 => (0..number).flat_map(|_| take_item(cbor)).collect(),
        5 => {
            let entry = |_| [take_item(cbor), take_item(cbor)].concat();
            let mut entries: Vec<Vec<u8>> = (0..number).map(entry).collect();
            entries.sort();
            entries.concat()
        }
        6 => take_item(cbor),
        _ => Vec::new(),
    };
    [head, &content].concat()
}
