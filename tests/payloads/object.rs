use kubewire::api::batch::v1::Job;
use kubewire::api::core::v1::{ConfigMap, List, Pod, Secret};
use kubewire::api::meta::v1::{PartialObjectMetadataList, Status};
use kubewire::stream::ListDecoder;
use kubewire::{Decoder, Encoder, ErrorKind, Format, Kind, Limits, Object, RawJson, Scope};

use crate::support::{assert_same_bytes, capture, field};
use crate::{encode, json_text};

const FORMATS: [Format; 4] = [Format::Protobuf, Format::Json, Format::Yaml, Format::Cbor];
const CAT: &str = r#"{"spec":{"lives":9,"weight":4.50,"toys":[null,{}]},"kind":"Cat","metadata":{"name":"tom"},"apiVersion":"example.com/v1"}"#;

fn read(input: impl AsRef<[u8]>) -> Object {
    kubewire::from_slice(input.as_ref()).unwrap()
}

#[test]
fn every_format_of_a_capture_gives_the_same_job() {
    let job: Job = kubewire::from_slice(&capture("job.pb")).unwrap();
    for name in ["job.pb", "job.json", "job.yaml", "job.cbor"] {
        let object = read(capture(name));
        assert_eq!((object.api_version(), object.kind()), ("batch/v1", "Job"));
        assert_eq!(object.metadata(), Some(&job.metadata), "{name}");
        assert!(object.downcast_ref::<Pod>().is_none());
        assert_eq!(object.downcast::<Pod>().unwrap_err().downcast::<Job>().unwrap(), job, "{name}");
    }
    assert_eq!(read(capture("etcd-job.bin")).metadata().unwrap().uid, job.metadata.uid);
}

#[test]
fn every_kind_goes_through_every_format() {
    for kind in Kind::all().iter().filter(|kind| kind.kind() != "WatchEvent") {
        for format in FORMATS {
            let object = kind.default_object();
            assert_eq!(read(encode(format, &object)), object, "{kind:?} in {format}");
        }
    }
}

#[test]
fn changes_are_written() {
    let mut object = Object::from(ConfigMap::default());
    object.metadata_mut().unwrap().name = "a".into();
    object.downcast_mut::<ConfigMap>().unwrap().data.insert("k", "v");
    let expected =
        r#"{"kind":"ConfigMap","apiVersion":"v1","metadata":{"name":"a"},"data":{"k":"v"}}"#;
    assert_eq!(json_text(&object), expected);
}

#[test]
fn a_shared_kind_keeps_its_api_version() {
    let options = read(r#"{"kind":"DeleteOptions","apiVersion":"batch/v1","dryRun":["All"]}"#);
    for format in FORMATS {
        let again = read(encode(format, &options));
        assert_eq!((again.api_version(), again.is_known()), ("batch/v1", true), "{format}");
    }
    assert!(read(capture("status-not-found.pb")).downcast_ref::<Status>().is_some());
    assert!(!read(r#"{"kind":"Status","apiVersion":"example.com/v1"}"#).is_known());
}

#[test]
fn a_custom_resource_passes_through() {
    let cat = read(CAT);
    assert_eq!((cat.is_known(), cat.metadata().unwrap().name.as_str()), (false, "tom"));
    assert_eq!(json_text(&cat), CAT);
    let sorted = r#"{"apiVersion":"example.com/v1","kind":"Cat","metadata":{"name":"tom"},"spec":{"lives":9,"toys":[null,{}],"weight":4.5}}"#;
    for format in [Format::Yaml, Format::Cbor] {
        assert_eq!(json_text(&read(encode(format, &cat))), sorted, "{format}");
    }
    let error = Encoder::new(Format::Protobuf).to_vec(&cat).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Unsupported);
    assert!(error.to_string().contains(r#"no schema for "Cat" of "example.com/v1""#), "{error}");
    assert!(!format!("{cat:?}").contains("lives"));
}

#[test]
fn an_unknown_protobuf_kind_stays_protobuf() {
    let type_meta = [field(1, b"example.com/v1"), field(2, b"Cat")].concat();
    let message = [field(1, &field(1, b"tom")), field(2, b"\xff")].concat();
    let body = [b"k8s\0".to_vec(), field(1, &type_meta), field(2, &message)].concat();
    let cat = read(&body);
    assert_eq!(cat.metadata().unwrap().name, "tom");
    assert_eq!(encode(Format::Protobuf, &cat), body);
    for format in [Format::Json, Format::Yaml, Format::Cbor] {
        let error = Encoder::new(format).to_vec(&cat).unwrap_err();
        assert!(error.to_string().contains("can only stay protobuf"), "{error}");
    }
}

#[test]
fn an_object_must_say_what_it_is() {
    for (json, cause) in [
        (r#"{"apiVersion":"v1"}"#, "has no kind"),
        (r#"{"kind":"Pod"}"#, "has no valid apiVersion"),
        (r#"{"kind":"Pod","apiVersion":"a/b/c"}"#, "has no valid apiVersion"),
        (r#"{"kind":"Pod","apiVersion":"v1","kind":""}"#, "has no kind"),
        (r#"{"kind":"Pod","apiVersion":"v1","spec":7}"#, "spec: expected an object"),
        (r#"{"kind":"Pod","apiVersion":"v1"} x"#, "the end of the input"),
    ] {
        let error = kubewire::from_slice::<Object>(json.as_bytes()).unwrap_err();
        assert!(error.to_string().contains(cause), "{json}: {error}");
    }
}

#[test]
fn the_last_kind_wins_wherever_it_stands() {
    for json in [
        r#"{"kind":"Secret","apiVersion":"v1","type":"t"}"#,
        r#"{"type":"t","apiVersion":"v1","kind":"Secret"}"#,
        r#"{"kind":"Pod","apiVersion":"v1","type":"t","kind":"Secret"}"#,
        r#"{"kind":"Job","apiVersion":"batch/v1","type":"t","KIND":"Secret","apiVersion":"v1"}"#,
    ] {
        assert_eq!(read(json).downcast::<Secret>().unwrap().type_, "t", "{json}");
    }
    let moved = read(r#"{"kind":"Status","apiVersion":"v1","apiVersion":"batch/v1"}"#);
    assert_eq!(moved.api_version(), "batch/v1");
}

#[test]
fn a_wrong_first_guess_costs_no_memory() {
    let value = "x".repeat(6000);
    let json = format!(
        r#"{{"kind":"Pod","apiVersion":"v1","metadata":{{"name":"{value}"}},"kind":"Secret"}}"#
    );
    let mut decoder = Decoder::new().with_limits(Limits::new().with_memory(10_000));
    assert_eq!(decoder.decode::<Object>(json.as_bytes()).unwrap().kind(), "Secret");
}

#[test]
fn list_items_have_the_kind_of_their_list_as_in_go() {
    let list =
        br#"{"kind":"PodList","apiVersion":"v1","items":[{},{"kind":"Secret","apiVersion":"v1"}]}"#;
    let items = ListDecoder::<Object>::new(Format::Json).read(&list[..]);
    let kinds: Vec<String> = items.map(|item| item.unwrap().kind().to_owned()).collect();
    assert_eq!(kinds, ["Pod", "Pod"]);
}

#[test]
fn the_registry_has_plurals_and_scopes() {
    let facts = |api_version, kind| Kind::find(api_version, kind).map(|k| (k.plural(), k.scope()));
    assert_eq!(facts("v1", "Endpoints"), Some((Some("endpoints"), Some(Scope::Namespaced))));
    assert_eq!(facts("v1", "Node"), Some((Some("nodes"), Some(Scope::Cluster))));
    assert_eq!(facts("batch/v1", "JobList"), Some((None, None)));
    assert_eq!(facts("batch/v1", "Pod"), None);
}

#[test]
fn metadata_lists_convert_both_ways() {
    for name in ["metadata-list", "metadata-list-empty"] {
        let (protobuf, json) = (capture(&format!("{name}.pb")), capture(&format!("{name}.json")));
        assert!(read(&json).downcast_ref::<PartialObjectMetadataList>().is_some());
        assert_same_bytes(&encode(Format::Json, &read(&protobuf)), &json, name);
        assert_same_bytes(&encode(Format::Protobuf, &read(&json)), &protobuf, name);
    }
}

#[test]
fn a_mixed_list_gives_objects() {
    let mut list = List::default();
    list.push(&Pod::default()).unwrap();
    list.push(&read(CAT)).unwrap();
    for format in FORMATS {
        let list: List = read(encode(format, &list)).downcast().unwrap();
        let kinds: Vec<String> = list.objects().map(|item| item.unwrap().kind().into()).collect();
        assert_eq!(kinds, ["Pod", "Cat"], "{format}");
    }
}

#[test]
fn a_mixed_list_reads_each_item_alone() {
    let bad = br#"{"kind":"Pod","apiVersion":"v1","spec":{"nodeName":1}}"#;
    let items = [bad.to_vec(), capture("job.pb")].map(|raw| RawJson::from_wire(&raw).into());
    let list = List { items: items.into(), ..Default::default() };
    let objects: Vec<_> = list.objects().collect();
    assert_eq!(objects[0].as_ref().unwrap_err().path().unwrap(), "items[0].spec.nodeName");
    assert_eq!(objects[1].as_ref().unwrap().kind(), "Job");
}
