//! serde in other formats, prost, and the standard traits.

use std::collections::HashSet;

use bytes::Buf;
use kubewire::api::apiextensions::v1::CustomResourceDefinition;
use kubewire::api::authorization::v1::SubjectAccessReview;
use kubewire::api::batch::v1::Job;
use kubewire::api::core::v1::{ConfigMapList, Pod, PodList, ResourceRequirements};
use kubewire::api::meta::v1::{GroupVersion, ObjectMeta, PartialObjectMetadataList};
use kubewire::{Duration, IntOrString, Message, MicroTime, Quantity, RawJson, Time, json};
use prost::{Message as _, Name};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::support::{capture, without_nulls};

/// postcard does not describe itself; ciborium does, but is not human-readable.
fn assert_binary_round_trips<T: Serialize + DeserializeOwned + PartialEq>(value: &T) {
    assert!(postcard::from_bytes::<T>(&postcard::to_stdvec(value).unwrap()).unwrap() == *value);
    let mut cbor = Vec::new();
    ciborium::into_writer(value, &mut cbor).unwrap();
    assert!(ciborium::from_reader::<T, _>(&cbor[..]).unwrap() == *value);
}

fn assert_serde_agrees<M: Message>(name: &str) {
    let text = capture(name);
    let object: M = json::from_slice(&text).unwrap();
    let value: Value = serde_json::from_slice(&text).unwrap();
    let given = without_nulls(value.clone());
    assert!(serde_json::to_value(&object).unwrap() == given, "{name}");
    assert!(serde_json::from_slice::<M>(&text).unwrap() == object, "{name}");
    let through_value: M = serde_json::from_value(value).unwrap();
    assert!(serde_json::to_value(through_value).unwrap() == given, "{name}");
    assert_binary_round_trips(&object);
}

#[test]
fn serde_has_the_servers_shape_in_any_format() {
    assert_serde_agrees::<Job>("job.json");
    assert_serde_agrees::<PodList>("pods-500.json");
    assert_serde_agrees::<ConfigMapList>("configmaps.json");
    assert_serde_agrees::<CustomResourceDefinition>("crd.json");
    assert_serde_agrees::<SubjectAccessReview>("subjectaccessreview.json");
    assert_serde_agrees::<PartialObjectMetadataList>("metadata-list.json");
    assert_binary_round_trips(
        &json::from_slice::<Pod>(br#"{"a":null,"spec":{"b":[{}]}}"#).unwrap(),
    );
}

#[test]
fn value_types_stand_on_their_own() {
    fn check<T: Serialize + DeserializeOwned + PartialEq>(input: Value, output: Value) {
        let value: T = serde_json::from_value(input).unwrap();
        assert_eq!(serde_json::to_value(&value).unwrap(), output);
        assert_binary_round_trips(&value);
    }
    check::<Quantity>(json!(0.25), json!(0.25));
    check::<Quantity>(json!(" 3072Mi "), json!(" 3072Mi "));
    check::<IntOrString>(json!(80), json!(80));
    check::<IntOrString>(json!("80"), json!("80"));
    check::<Time>(json!("9999-12-31T22:59:59-01:00"), json!("9999-12-31T23:59:59Z"));
    check::<Time>(json!(null), json!(null));
    check::<MicroTime>(json!("2031-05-06T07:08:09.500000Z"), json!("2031-05-06T07:08:09.500000Z"));
    check::<Duration>(json!("90m"), json!("90m"));
    check::<RawJson>(json!({"a": [1, 1.5, null, "<"]}), json!({"a": [1, 1.5, null, "<"]}));
    check::<GroupVersion>(json!("apps/v1"), json!("apps/v1"));
}

#[test]
fn serde_errors_have_the_path_and_check_the_kind() {
    let pod = json!({"spec": {"containers": [{"resources": {"limits": {"cpu": true}}}]}});
    assert_eq!(
        serde_json::from_value::<Pod>(pod).unwrap_err().to_string(),
        r#"spec.containers[0].resources.limits["cpu"]: expected a quantity, found a boolean"#
    );
    let error = serde_json::from_slice::<Pod>(&capture("job.json")).unwrap_err();
    assert!(error.to_string().contains(r#""Job""#), "{error}");
    assert!(serde_json::from_str::<Pod>(r#"{"spec":{"nodeName":"a"#).unwrap_err().is_eof());
}

#[test]
fn prost_reads_a_message_in_pieces_and_inside_another() {
    let job: Job = kubewire::from_slice(&capture("job.pb")).unwrap();
    let bytes = job.encode_to_vec();
    assert_eq!(job.encoded_len(), bytes.len());
    assert_eq!(Job::decode(Buf::chain(&bytes[..99], &bytes[99..])).unwrap(), job);

    let delimited = job.encode_length_delimited_to_vec();
    let pieces = Buf::chain(&delimited[..99], &delimited[99..]);
    assert_eq!(Job::decode_length_delimited(pieces).unwrap(), job);

    let time: MicroTime = "2031-05-06T07:08:09.500000Z".parse().unwrap();
    let delimited = time.encode_length_delimited_to_vec();
    assert_eq!(MicroTime::decode_length_delimited(&delimited[..]).unwrap(), time);

    let error = ObjectMeta::decode(&b"\x08\x01"[..]).unwrap_err();
    assert!(error.to_string().contains("name: wrong wire type"), "{error}");
    assert_eq!(PodList::full_name(), "k8s.io.api.core.v1.PodList");
}

#[test]
fn objects_with_equal_quantities_are_equal_and_hash_alike() {
    let with = |memory: &str| {
        let limits = [("memory", memory.parse::<Quantity>().unwrap())].into();
        ResourceRequirements { limits, ..Default::default() }
    };
    assert_eq!(HashSet::from([with("1Ki"), with("1024"), with("1k")]).len(), 2);
}

#[test]
fn a_long_list_has_the_same_bytes_however_uneven_its_items() {
    for (count, long_item) in [(63, 0), (64, 0), (64, 1), (200, 199)] {
        let mut pods: PodList = (0..count).map(|_| Pod::default()).collect();
        pods.items[long_item].spec.node_name = "n".repeat(3 << 20).into();
        let expected = crate::support::envelope::<PodList>(&pods.encode_to_vec());
        assert!(kubewire::protobuf::to_vec(&pods) == expected, "{count} items");
    }
}

/// Version 0.1.0 stored each member that it did not know as a string of JSON.
#[test]
fn what_the_first_version_stored_as_unknown_opens_as_a_field() {
    use kubewire::api::core::v1::{PersistentVolumeClaimStatus, PodResourceClaim};

    fn opens<M: Message>(name: &str, text: &str) {
        let stored = std::collections::BTreeMap::from([(name, Some(text))]);
        let stored = postcard::to_stdvec(&Some(stored)).unwrap();
        let object: M = postcard::from_bytes(&stored).unwrap();
        assert_eq!(json!(object)[name], serde_json::from_str::<Value>(text).unwrap());
        assert_eq!(object.unknown_field_paths(), [""; 0]);
        assert_binary_round_trips(&object);
    }
    opens::<PersistentVolumeClaimStatus>("resizeStatus", r#""InProgress""#);
    opens::<PodResourceClaim>("source", r#"{"resourceClaimName":"a"}"#);
    opens::<kubewire::api::apps::v1::DeploymentSpec>("scheduling", "{}");
}

#[test]
fn a_writer_gets_the_bytes_of_to_vec_also_from_an_arc() {
    let job: Job = kubewire::from_slice(&capture("job.pb")).unwrap();
    let expected = [kubewire::protobuf::to_vec(&job), json::to_vec(&job)].concat();
    let mut written = Vec::new();
    kubewire::protobuf::to_writer(&mut written, &job).unwrap();
    json::to_writer(&mut written, &std::sync::Arc::new(job)).unwrap();
    assert_eq!(written, expected);
}
