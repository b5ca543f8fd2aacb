//! Noise does not compress, so a copy of it is small only if the original is its dictionary.

use kubewire::api::core::v1::{ConfigMap, Secret, SecretList};
use kubewire::api::meta::v1::PartialObjectMetadata;
use kubewire::stream::ListDecoder;
use kubewire::{Decode, Decoder, Encode, Encoder, Format, Object, Packed, Serde};
use serde_json::{Value, json};

use crate::counting::measure;

const LAST_APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";
const LEN: usize = 3000;

fn password() -> String {
    let mut rng = fastrand::Rng::with_seed(0);
    (0..LEN).map(|_| rng.alphanumeric()).collect()
}

fn holder(kind: &str) -> Value {
    let owner = json!({"apiVersion": "v1", "kind": "Pod", "name": "owner", "uid": "1"});
    let metadata = json!({"name": "db", "namespace": "shop", "ownerReferences": [owner]});
    let data = if kind == "ConfigMap" { "data" } else { "stringData" };
    json!({"apiVersion": "v1", "kind": kind, "metadata": metadata, data: {"password": password()}})
}

fn bodies<T: Decode + Encode>(value: &Value) -> [Vec<u8>; 3] {
    let object: T = kubewire::from_slice(value.to_string().as_bytes()).unwrap();
    [Format::Protobuf, Format::Json, Format::Cbor]
        .map(|it| Encoder::new(it).to_vec(&object).unwrap())
}

/// Whether any of many copies of `body` is compressed against another.
fn is_shared<K: Decode>(body: &[u8]) -> bool {
    let (mut decoder, mut kept) = (Decoder::new(), Vec::new());
    (0..20).any(|_| {
        let (packed, heap) = measure(|| decoder.decode::<Packed<K>>(body).unwrap());
        kept.push(packed);
        (heap.kept as usize) < LEN
    })
}

#[test]
fn a_secret_is_no_dictionary_in_any_type() {
    for body in bodies::<ConfigMap>(&holder("ConfigMap")) {
        assert!(is_shared::<ConfigMap>(&body) && is_shared::<Serde<Value>>(&body));
    }
    for body in bodies::<Secret>(&holder("Secret")) {
        assert!(!is_shared::<Secret>(&body));
        assert!(!is_shared::<Object>(&body));
        assert!(!is_shared::<Serde<Value>>(&body));
    }
    let escaped = holder("Secret").to_string().replace("Secret", r"\u0053ecret");
    assert!(!is_shared::<Serde<Value>>(escaped.as_bytes()));
    let kindless = json!({"data": {"password": password()}}).to_string();
    assert!(!is_shared::<Serde<Value>>(kindless.as_bytes()));
}

#[test]
fn nor_is_one_in_a_list() {
    let list =
        json!({"apiVersion": "v1", "kind": "SecretList", "items": vec![holder("Secret"); 20]});
    for body in &bodies::<SecretList>(&list)[..2] {
        assert!(!is_shared::<SecretList>(body));
        let items = ListDecoder::<Packed<Serde<Value>>>::new(Format::detect(body).unwrap());
        let (_items, heap) =
            measure(|| items.read(&body[..]).map(Result::unwrap).collect::<Vec<_>>());
        assert!(heap.kept as usize > 20 * LEN, "{heap:?}");
    }
}

#[test]
fn nor_is_a_copy_of_one_in_another_object() {
    let annotated = |key: &str, text: String| {
        let metadata = json!({"annotations": {key: text}});
        bodies::<PartialObjectMetadata>(&json!({"metadata": metadata}))
    };
    for body in annotated("note", password()) {
        assert!(is_shared::<PartialObjectMetadata>(&body));
    }
    let manifest = format!("apiVersion: v1\nkind: Secret\ndata:\n  a: {}\n", password());
    let copies = [
        annotated(LAST_APPLIED, password()),
        annotated("a", manifest),
        annotated("a", holder("Secret").to_string()),
    ];
    for body in copies.concat() {
        assert!(!is_shared::<PartialObjectMetadata>(&body) && !is_shared::<Serde<Value>>(&body));
    }
    let wrapper = json!({"apiVersion": "example.com/v1", "kind": "App", "spec": holder("Secret")});
    assert!(!is_shared::<Serde<Value>>(wrapper.to_string().as_bytes()));
}

#[test]
fn debug_shows_only_which_object_it_is() {
    let mut secret = holder("Secret");
    secret["metadata"]["annotations"] = json!({LAST_APPLIED: password()});
    let body = secret.to_string();
    let typed: Packed<Secret> = kubewire::from_slice(body.as_bytes()).unwrap();
    assert_eq!(format!("{typed:?}"), r#"Packed<Secret> { namespace: "shop", name: "db", .. }"#);
    let untyped: Packed<Serde<Value>> = kubewire::from_slice(body.as_bytes()).unwrap();
    assert!(format!("{untyped:?}").ends_with(r#" { namespace: "shop", name: "db", .. }"#));
}
