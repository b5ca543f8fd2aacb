use std::env;
use std::io::Write;
use std::process::{Command, Stdio};

use kube::{CustomResource, CustomResourceExt};
use kubewire::api::apiextensions::v1::JSONSchemaProps;
use kubewire::api::batch::v1::Job;
use kubewire::api::core::v1::{ConfigMap, Node, Pod, PodList, PodTemplateSpec, ServiceSpec};
use kubewire::api::meta::v1::Condition;
use kubewire::api::runtime::RawExtension;
use kubewire::{Duration, IntOrString, Map, Quantity, Str, Time};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::support::{assert_same_bytes, capture};

#[derive(CustomResource, Clone, Debug, Default, Deserialize, JsonSchema, Serialize)]
#[kube(group = "example.com", version = "v1", kind = "Runner")]
#[serde(rename_all = "camelCase")]
struct RunnerSpec {
    template: PodTemplateSpec,
    service: Option<ServiceSpec>,
    config: Option<ConfigMap>,
    node: Option<Node>,
    job: Option<Job>,
    pod: Option<Pod>,
    memory: Quantity,
    quota: Map<Quantity>,
    surge: Option<IntOrString>,
    conditions: Vec<Condition>,
    owner: Str,
    since: Time,
    every: Duration,
    parameters: RawExtension,
    validation: Option<JSONSchemaProps>,
}

fn spec_schema() -> Value {
    let crd = serde_json::to_value(Runner::crd()).unwrap();
    crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["properties"]["spec"].clone()
}

/// `path` has the names of properties, and `[]` for the items of a list.
fn at<'a>(schema: &'a Value, path: &str) -> &'a Value {
    let step = |schema: &'a Value, name| match name {
        "[]" => &schema["items"],
        _ => &schema["properties"][name],
    };
    path.split('.').fold(schema, step)
}

fn assert_structural(schema: &Value, path: &str) {
    let is_open = ["x-kubernetes-int-or-string", "x-kubernetes-preserve-unknown-fields"];
    let is_typed = schema["type"].is_string() || is_open.iter().any(|&key| schema[key] == true);
    assert!(is_typed && schema.get("$ref").is_none(), "{path}: {schema}");
    let named = schema["properties"].as_object().into_iter().flatten();
    named.for_each(|(name, inner)| assert_structural(inner, &format!("{path}.{name}")));
    let unnamed = ["items", "additionalProperties"].into_iter().filter_map(|key| schema.get(key));
    unnamed.for_each(|inner| assert_structural(inner, &format!("{path}.[]")));
}

#[test]
fn the_schema_is_structural_and_says_how_lists_merge() {
    let schema = spec_schema();
    assert_structural(&schema, "spec");

    let labels = json!({"type": "object", "additionalProperties": {"type": "string"}});
    assert_eq!(at(&schema, "template.metadata.labels"), &labels);
    assert_eq!(at(&schema, "template.metadata.finalizers")["x-kubernetes-list-type"], "set");
    assert_eq!(at(&schema, "template.spec.nodeSelector")["x-kubernetes-map-type"], "atomic");
    assert_eq!(at(&schema, "template.spec.containers")["nullable"], true);
    assert_eq!(at(&schema, "template.spec.volumes.[].emptyDir")["type"], "object");

    let ports = at(&schema, "template.spec.containers.[].ports");
    assert_eq!(ports["x-kubernetes-list-map-keys"], json!(["containerPort", "protocol"]));
    assert_eq!(ports["items"]["required"], json!(["containerPort"]));
    assert_eq!(at(ports, "[].protocol")["default"], "TCP");

    assert_eq!(at(&schema, "memory")["x-kubernetes-int-or-string"], true);
    assert_eq!(at(&schema, "conditions.[].lastTransitionTime")["format"], "date-time");
    assert_eq!(at(&schema, "validation.not")["x-kubernetes-preserve-unknown-fields"], true);
}

/// Posts to the apiserver of `scripts/live`, and gives its answer.
fn post(path: &str, body: &impl Serialize) -> Value {
    let live = |name| env::var(format!("KUBEWIRE_LIVE_{name}")).expect("run it with scripts/live");
    let mut curl = Command::new("curl")
        .args(["--silent", "--show-error", "--noproxy", "*", "--cacert", &live("CA")])
        .args(["--header", &format!("Authorization: Bearer {}", live("TOKEN"))])
        .args(["--header", "Content-Type: application/json", "--data-binary", "@-"])
        .arg(format!("{}{path}?fieldValidation=Strict", live("URL")))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    curl.stdin.take().unwrap().write_all(&serde_json::to_vec(body).unwrap()).unwrap();
    let answer = curl.wait_with_output().unwrap().stdout;
    let is_unserved = answer.starts_with(b"404 page not found");
    if is_unserved { json!({"code": 404}) } else { serde_json::from_slice(&answer).unwrap() }
}

#[test]
#[ignore = "needs scripts/live"]
fn live_server_accepts_the_definition_and_keeps_its_objects_whole() {
    const RUNNERS: &str = "/apis/example.com/v1/runners";
    let created = post("/apis/apiextensions.k8s.io/v1/customresourcedefinitions", &Runner::crd());
    assert_eq!(created["kind"], "CustomResourceDefinition", "{created}");

    let pods: PodList = kubewire::from_slice(&capture("pods-500.pb")).unwrap();
    let pod = pods.items[0].clone();
    let mut config = ConfigMap::default();
    config.binary_data.insert("empty", kubewire::Bytes::new());
    config.binary_data.insert("full", kubewire::Bytes::from_static(b"\xff\x00"));
    let filled = RunnerSpec {
        template: PodTemplateSpec { metadata: pod.metadata, spec: pod.spec, ..Default::default() },
        service: Some(ServiceSpec::default()),
        config: Some(config),
        node: Some(kubewire::from_slice(&capture("node.pb")).unwrap()),
        job: Some(kubewire::from_slice(&capture("job.pb")).unwrap()),
        pod: Some(pods.items[1].clone()),
        memory: "1.5Gi".parse().unwrap(),
        quota: [("cpu", Quantity::from_milli(250))].into_iter().collect(),
        surge: Some("25%".into()),
        conditions: vec![Condition { type_: "Ready".into(), ..Default::default() }],
        owner: "me".into(),
        since: Time::now(),
        every: Duration::from_micros(1_500),
        parameters: r#"[{"any": ["thing"]}]"#.parse::<kubewire::RawJson>().unwrap().into(),
        validation: serde_json::from_value(json!({"items": {"not": {"maximum": 1.5}}})).unwrap(),
    };
    for (name, spec) in [("empty", RunnerSpec::default()), ("filled", filled)] {
        let runner = Runner::new(name, spec);
        // A new definition is served after a moment.
        let pause = |_: &Value| std::thread::sleep(std::time::Duration::from_millis(100));
        let mut answers = (0..300).map(|_| post(RUNNERS, &runner)).inspect(pause);
        let stored = answers.find(|answer| answer["code"] != 404).unwrap();
        assert_eq!(stored["kind"], "Runner", "{stored}");
        let sent = serde_json::to_value(&runner.spec).unwrap().to_string();
        assert_same_bytes(stored["spec"].to_string().as_bytes(), sent.as_bytes(), name);
    }

    for (key, value) in [("memory", "lots"), ("every", "soon")] {
        let mut bad = serde_json::to_value(Runner::new("bad", RunnerSpec::default())).unwrap();
        bad["spec"][key] = value.into();
        assert_eq!(post(RUNNERS, &bad)["details"]["causes"][0]["field"], format!("spec.{key}"));
    }
}
