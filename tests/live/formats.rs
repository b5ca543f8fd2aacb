use kubewire::api::apps::v1::Deployment;
use kubewire::api::core::v1::Secret;
use kubewire::api::meta::v1::{PartialObjectMetadata, Table};
use kubewire::yaml::Documents;
use kubewire::{Encoder, Format, Kind, MediaType, Object, Representation};

use crate::client::{get, get_both, manifest, new_namespace, request};
use crate::support::assert_same_bytes;
use crate::workloads::{new_config_maps, new_job};

const FORMATS: [Format; 4] = [Format::Json, Format::Yaml, Format::Protobuf, Format::Cbor];

const MANIFESTS: &str = "
# A web server.
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  replicas: 0
  selector:
    matchLabels: &labels {app: web}
  strategy:
    rollingUpdate: {maxSurge: 50%, maxUnavailable: 0}
  template:
    metadata: {labels: *labels}
    spec:
      automountServiceAccountToken: no
      containers: [{name: web, image: nginx, resources: {requests: {cpu: 0.1}}}]
      volumes: [{name: key, secret: {secretName: web, defaultMode: 0400}}]
---
apiVersion: v1
kind: Secret
metadata: {name: web}
data: {binary: /wA=, empty: ''}
stringData:
  text: |
    two
    lines
";

#[test]
#[ignore = "needs scripts/live"]
fn live_manifests_are_accepted_in_every_format() {
    let made = FORMATS.map(|format| {
        let namespace = new_namespace("manifests");
        let paths = Documents::<Object>::new(MANIFESTS.as_bytes()).map(|object| {
            let object = object.unwrap();
            let kind = Kind::find(object.api_version(), object.kind()).unwrap();
            let root = if kind.group().is_empty() { "api" } else { "apis" };
            let (version, plural) = (kind.api_version(), kind.plural().unwrap());
            let path = format!("/{root}/{version}/namespaces/{namespace}/{plural}");
            let post = request("POST", &format!("{path}?fieldValidation=Strict"));
            let made: Object = post.body(format, &object).accept(format).send().read();
            format!("{path}/{}", made.metadata().unwrap().name)
        });
        let paths: Vec<String> = paths.collect();
        (get_both::<Deployment>(&paths[0]).spec, get_both::<Secret>(&paths[1]).data)
    });
    assert!(made.iter().all(|other| *other == made[0]), "{made:#?}");
    let (spec, data) = &made[0];
    assert_eq!(
        (spec.replicas, spec.template.spec.automount_service_account_token),
        (Some(0), Some(false))
    );
    assert_eq!(
        spec.template.spec.containers[0].resources.requests.get("cpu").unwrap().as_str(),
        "100m"
    );
    assert_eq!(data.get("binary").unwrap()[..], *b"\xff\0");
    assert_eq!(data.get("text").unwrap(), "two\nlines\n");
}

#[test]
#[ignore = "needs scripts/live"]
fn live_tables_keep_the_bytes_of_the_server() {
    let (job, path) = new_job("table");
    let table = |format| MediaType::new(format).with_representation(Representation::Table);
    for path in [path.clone(), format!("{path}?includeObject=None"), new_config_maps("table", 0)] {
        for format in [Format::Json, Format::Yaml] {
            let reply = get(&path).accept(table(format)).send();
            let written = Encoder::new(format).to_vec(&reply.read::<Table>()).unwrap();
            assert_same_bytes(&written, &reply.body, &path);
        }
    }
    let Table { column_definitions, rows, .. } =
        get(&path).accept(table(Format::Json)).send().read();
    assert_eq!(column_definitions[0].name, "Name");
    assert_eq!(rows[0].cells[0].to_value::<String>().unwrap(), "pi");
    let row: PartialObjectMetadata = rows[0].object.to_object().unwrap();
    assert_eq!(row.metadata.uid, job.metadata.uid);
    assert_eq!(get(&path).accept(table(Format::Protobuf)).send().code, 406);
}

#[test]
#[ignore = "needs scripts/live"]
fn live_negotiation_chooses_what_the_server_chooses() {
    let (_, path) = new_job("accept");
    let offer = |format, representation| MediaType::new(format).with_representation(representation);
    let offers: Vec<MediaType> = [Representation::Full, Representation::Metadata]
        .into_iter()
        .flat_map(|representation| FORMATS.map(|format| offer(format, representation)))
        .chain([Format::Json, Format::Yaml].map(|format| offer(format, Representation::Table)))
        .collect();
    let names =
        ["*/*", "*", "application/*", "text/html", "Application/JSON", "application/cbor-seq"];
    let names = [&names[..], &FORMATS.map(Format::media_type)].concat();
    let parameters = [
        "",
        "",
        "",
        ";q=0.5",
        "; q=0.9",
        ";q=0",
        ";q=x",
        ";stream=watch",
        ";stream=other",
        ";sv=v9",
        ";charset=utf-8",
        ";as=Table",
        ";as=Table;g=meta.k8s.io;v=v1",
        ";v=v1;as=PartialObjectMetadata;g=meta.k8s.io",
    ];
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..120 {
        let count = random.usize(1..5);
        let mut clause = || {
            let [name, first, second] = [&names[..], &parameters, &parameters[..7]]
                .map(|choices| *random.choice(choices).unwrap());
            format!("{name}{first}{second}")
        };
        let clauses = (0..count).map(|_| clause()).collect::<Vec<_>>().join(", ");
        // The server's router refuses a header without a type that it knows, such as
        // `application/*`, before any negotiation. The last clause gets past it and fits nothing.
        let header = clauses + ", application/json;as=Nothing";
        let reply = get(&path).accept_header(&header).send();
        let theirs = (reply.code != 406).then(|| {
            let representation = match reply.read::<Object>().kind() {
                "Table" => Representation::Table,
                "PartialObjectMetadata" => Representation::Metadata,
                _ => Representation::Full,
            };
            offer(reply.content_type.parse::<MediaType>().unwrap().format(), representation)
        });
        assert_eq!(MediaType::negotiate(&header, offers.iter().copied()), theirs, "{header}");
    }
}

#[test]
#[ignore = "needs scripts/live"]
fn live_a_status_says_why_an_object_is_invalid() {
    let path = format!("/api/v1/namespaces/{}/secrets", new_namespace("invalid"));
    let secret: Secret = manifest("metadata: {name: Not_A_Name}");
    for format in FORMATS {
        let reply = request("POST", &path).body(format, &secret).accept(format).send();
        assert_eq!(reply.content_type, format.media_type());
        let error = reply.try_read::<Secret>().unwrap_err();
        let details = error.status().unwrap().details.as_ref().unwrap();
        assert_eq!(details.causes[0].field, "metadata.name");
    }
}
