//! Bodies of any serde value.

use kubewire::api::apiextensions::v1::CustomResourceDefinition;
use kubewire::api::core::v1::{Node, Pod, PodTemplateSpec, Service, ServicePort};
use kubewire::patch::{self, apply, apply_with};
use kubewire::{ErrorKind, Message, Object, RawJson, Resource};
use serde::Serialize;
use serde_json::{Value, json};

use crate::{from_value, generated, to_value, value_of};

fn port() -> ServicePort {
    ServicePort { port: 80, ..Default::default() }
}

#[track_caller]
fn assert_alike(actual: Value, expected: Value) {
    let [actual, expected] = [actual, expected].map(|json| json.to_string().into_bytes());
    crate::support::assert_same_bytes(&actual, &expected, "the body");
}

fn same_as_apply<T: Resource + for<'a> arbitrary::Arbitrary<'a>>() {
    for seed in 0..40 {
        let object: T = generated(seed);
        let mut expected = json!(object);
        assert_eq!(json!(Object::from(object.clone())), expected);
        assert_alike(value_of(patch::from_value(&object)), expected.clone());
        if let Some(Value::Object(metadata)) = expected.get_mut("metadata") {
            metadata.remove("managedFields");
        }
        assert_alike(value_of(apply(&object)), expected);

        // Go's JSON shows zero values that a pointer can ask for.
        let mut pointers = Vec::new();
        some_pointers(&to_value(&object), "", &mut fastrand::Rng::with_seed(seed), &mut pointers);
        pointers.retain(|it| !it.contains("managedFields") && apply_with(&object, [it]).is_ok());
        let explicit = value_of(apply_with(&object, &pointers));
        assert!(pointers.iter().all(|pointer| explicit.pointer(pointer).is_some()));
        crate::assert_same::<T>(&explicit, &value_of(apply(&object)));
    }
}

fn some_pointers(value: &Value, at: &str, random: &mut fastrand::Rng, out: &mut Vec<String>) {
    if out.len() < 20 && random.u8(..6) == 0 {
        out.push(at.to_owned());
    }
    for (key, member) in value.as_object().into_iter().flatten() {
        let key = key.replace('~', "~0").replace('/', "~1");
        some_pointers(member, &format!("{at}/{key}"), random, out);
    }
    for (index, item) in value.as_array().into_iter().flatten().enumerate() {
        some_pointers(item, &format!("{at}/{index}"), random, out);
    }
}

#[test]
fn what_serde_writes_is_the_body() {
    same_as_apply::<Pod>();
    same_as_apply::<Node>();
    same_as_apply::<Service>();
    same_as_apply::<CustomResourceDefinition>();
}

#[derive(Serialize)]
struct Own {
    count: i32,
    plain: Vec<ServicePort>,
    template: Option<PodTemplateSpec>,
    #[serde(flatten)]
    flat: Tagged,
}

#[derive(Serialize)]
#[serde(tag = "type")]
enum Tagged {
    Port(ServicePort),
}

fn own() -> Own {
    let template = Some(PodTemplateSpec::default());
    Own { count: 0, plain: vec![port()], template, flat: Tagged::Port(port()) }
}

#[test]
fn a_users_type_has_its_own_zeros_and_none_of_ours() {
    let expected =
        json!({"count": 0, "plain": [{"port": 80}], "template": {}, "type": "Port", "port": 80});
    assert_eq!(json!(own()), expected);
    assert_eq!(value_of(apply(&own())), expected);
}

#[test]
fn unknown_protobuf_fields_are_not_dropped_unasked() {
    // A name, and a field 99.
    let newer: ServicePort = prost::Message::decode(&b"\x0a\x01a\x98\x06\x01"[..]).unwrap();
    let flat = Own { flat: Tagged::Port(newer.clone()), ..own() };
    let mut listed = Own { plain: vec![port(), newer], ..own() };
    for error in [apply(&listed), patch::from_value(&listed)].map(Result::unwrap_err) {
        assert_eq!(error.kind(), ErrorKind::Unsupported);
        let error = error.to_string();
        assert!(error.contains("field plain[1].99"), "{error}");
    }
    // A merge leaves alone what an object does not name, and a status says nothing of the rest.
    assert_eq!(apply(&flat).unwrap_err().kind(), ErrorKind::Unsupported);
    assert_eq!(value_of(patch::from_value(&flat))["name"], "a");
    assert_eq!(value_of(patch::apply_status(&listed, &[])), json!({}));

    listed.plain[1].discard_unknown_fields();
    assert_eq!(value_of(apply(&listed))["plain"][1], json!({"name": "a"}));
}

#[test]
fn pointers_reach_into_a_users_type() {
    let explicit = ["/count", "/name", "/plain/0/nodePort", "/template/spec/tolerations"];
    let expected = json!({
        "count": 0, "plain": [{"port": 80, "nodePort": 0}], "template": {"spec": {"tolerations": []}},
        "type": "Port", "port": 80, "name": "",
    });
    assert_eq!(value_of(apply_with(&own(), explicit)), expected);

    for pointer in
        ["count", "/count/0", "/plain/1", "/plain/00", "/template/spec/affinity/podAffinity"]
    {
        let error = apply_with(&own(), [pointer]).unwrap_err().to_string();
        assert!(error.contains(&format!("{pointer:?}")) && error.contains("this Own"), "{error}");
    }
}

#[test]
fn a_body_spells_out_what_yaml_or_a_terminal_would_misread() {
    let text = "\u{1b}\u{7f}\u{85}\u{9b}\u{2028}\u{2029}\u{feff}\u{ffff}é😀\\ud83d";
    let spelled = r#""\u001b\u007f\u0085\u009b\u2028\u2029\ufeff\uffffé😀\\ud83d""#;
    assert_eq!(apply(text).unwrap().as_bytes(), spelled.as_bytes());

    let json = format!(r#"{{"metadata":{{"name":{}}},"x":"\ud83d\ude00\ud83d"}}"#, json!(text));
    let node: Node = kubewire::json::from_slice(json.as_bytes()).unwrap();
    let body = String::from_utf8(apply(&node).unwrap().as_bytes().to_vec()).unwrap();
    assert!(body.contains(spelled) && body.contains("\"😀\u{fffd}\""), "{body}");

    assert_eq!(RawJson::from_value(text).unwrap().to_string(), spelled);
    assert_eq!(RawJson::from_wire(b"\x1b[2J\xff").to_string(), "\\u001b[2J\u{fffd}");
    assert_eq!(RawJson::default().to_string(), "null");
}

/// Scanning every pointer for each member would take minutes here.
#[test]
fn many_pointers_into_a_long_list() {
    let mut pod: Pod = from_value(&json!({"spec": {"containers": [{}]}}));
    pod.spec.containers[0].env.resize(50_000, Default::default());
    let pointers =
        || (0..10_000).map(|index| format!("/spec/containers/0/env/{}/value", index * 5));
    let body = apply_with(&pod, pointers()).unwrap();
    assert_eq!(body.to_string().matches(r#"{"value":""}"#).count(), 10_000);
}
