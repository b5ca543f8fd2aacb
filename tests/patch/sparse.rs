use kubewire::api::apiextensions::v1::CustomResourceDefinition;
use kubewire::api::core::v1::{Node, Pod, PodTemplateSpec, Service, ServicePort};
use kubewire::patch::{Sparse, apply, apply_with};
use kubewire::{Object, RawJson, Resource};
use serde::Serialize;
use serde_json::{Value, json};

use crate::apply::drop_managed_fields;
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
        let mut json = to_value(&generated::<T>(seed));
        drop_managed_fields(&mut json);
        let object: T = from_value(&json);
        assert_alike(json!(Sparse(&object)), value_of(apply(&object)));
        assert_eq!(json!(Sparse(Object::from(object.clone()))), json!(Sparse(&object)));

        // Go's JSON shows zero values that a pointer can ask for.
        let mut pointers = Vec::new();
        some_pointers(&to_value(&object), "", &mut fastrand::Rng::with_seed(seed), &mut pointers);
        pointers.retain(|pointer| apply_with(&object, [pointer]).is_ok());
        let explicit = value_of(Sparse(&object).to_json_with(&pointers));
        assert!(pointers.iter().all(|pointer| explicit.pointer(pointer).is_some()));
        assert_alike(explicit, value_of(apply_with(&object, &pointers)));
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
fn a_sparse_object_is_its_apply_body() {
    same_as_apply::<Pod>();
    same_as_apply::<Node>();
    same_as_apply::<Service>();
    same_as_apply::<CustomResourceDefinition>();
}

#[derive(Serialize)]
struct Own {
    count: i32,
    plain: Vec<ServicePort>,
    #[serde(serialize_with = "Sparse::field")]
    marked: Option<PodTemplateSpec>,
    #[serde(flatten)]
    flat: Tagged,
}

#[derive(Serialize)]
#[serde(tag = "type")]
enum Tagged {
    Port(ServicePort),
}

fn own() -> Own {
    let marked = Some(PodTemplateSpec::default());
    Own { count: 0, plain: vec![port()], marked, flat: Tagged::Port(port()) }
}

#[test]
fn it_reaches_every_struct_of_a_users_type_and_nothing_else() {
    let sparse =
        json!({"count": 0, "plain": [{"port": 80}], "marked": {}, "type": "Port", "port": 80});
    assert_eq!(json!(Sparse(own())), sparse);

    let mut plain = sparse;
    plain["targetPort"] = 0.into();
    plain["plain"][0]["targetPort"] = 0.into();
    assert_eq!(json!(own()), plain);
    assert_eq!(json!((Sparse(port()), port())), json!([{"port": 80}, plain["plain"][0]]));
}

#[test]
fn it_ends_with_a_panic() {
    struct Panics;
    impl Serialize for Panics {
        fn serialize<S: serde::Serializer>(&self, _: S) -> Result<S::Ok, S::Error> {
            panic!("on purpose")
        }
    }
    std::panic::catch_unwind(|| json!(Sparse(Panics))).unwrap_err();
    assert_eq!(json!(port())["targetPort"], 0);
}

#[test]
fn pointers_reach_into_a_users_type() {
    let explicit = ["/count", "/name", "/plain/0/nodePort", "/marked/spec/tolerations"];
    let expected = json!({
        "count": 0, "plain": [{"port": 80, "nodePort": 0}], "marked": {"spec": {"tolerations": []}},
        "type": "Port", "port": 80, "name": "",
    });
    assert_eq!(value_of(Sparse(own()).to_json_with(explicit)), expected);

    for pointer in
        ["count", "/count/0", "/plain/1", "/plain/00", "/marked/spec/affinity/podAffinity"]
    {
        let error = Sparse(own()).to_json_with([pointer]).unwrap_err().to_string();
        assert!(error.contains(&format!("{pointer:?}")) && error.contains("this Own"), "{error}");
    }
}

#[test]
fn a_body_spells_out_what_yaml_or_a_terminal_would_misread() {
    let text = "\u{1b}\u{7f}\u{85}\u{9b}\u{2028}\u{2029}\u{feff}\u{ffff}é😀\\ud83d";
    let spelled = r#""\u001b\u007f\u0085\u009b\u2028\u2029\ufeff\uffffé😀\\ud83d""#;
    assert_eq!(Sparse(text).to_json().unwrap().as_bytes(), spelled.as_bytes());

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
    for body in [apply_with(&pod, pointers()), Sparse(&pod).to_json_with(pointers())] {
        assert_eq!(body.unwrap().to_string().matches(r#"{"value":""}"#).count(), 10_000);
    }
}
