//! `Object::missing_in`.

use kubewire::api::core::v1::List;
use kubewire::{Encoder, ErrorKind, Format, Kind, Object, Release};
use serde_json::{Value, json};

fn object(value: &Value) -> Object {
    kubewire::from_slice(value.to_string().as_bytes()).unwrap()
}

fn lines(object: &Object, release: &str) -> Vec<String> {
    object.missing_in(release.parse().unwrap()).unwrap().iter().map(ToString::to_string).collect()
}

fn pod() -> Value {
    json!({
        "apiVersion": "v1",
        "kind": "Pod",
        "metadata": {"namespace": "shop", "name": "web"},
        "spec": {
            "volumes": [{"name": "v", "image": {"reference": "r"}}],
            "hostUsers": false,
            "resourceClaims": [{"source": {"resourceClaimName": "c"}}],
        },
    })
}

#[test]
fn a_release_is_read_from_any_version_of_it() {
    for text in ["1.30", "v1.30", "1.30.0", "v1.30.4+k3s1", "1.30+", "v1.30.0-rc.1"] {
        assert_eq!(text.parse::<Release>().unwrap().minor(), 30, "{text}");
    }
    let next = format!("1.{}", Release::NEWEST.minor() + 1);
    for text in ["", "30", "1.3", "1.23", "2.30", "1.300", "1.030", "1.30x", &next] {
        let message = text.parse::<Release>().unwrap_err().to_string();
        assert!(message.contains(&format!("from 1.24 to {}", Release::NEWEST)), "{message}");
    }
}

#[test]
fn fields_come_and_go_alike_in_json_and_protobuf() {
    let from_json = object(&pod());
    let body = Encoder::new(Format::Protobuf).to_vec(&from_json).unwrap();
    for pod in [from_json, kubewire::from_slice(&body).unwrap()] {
        let line = |rest: &str| format!(r#"v1 Pod "shop/web": spec.{rest}"#);
        let image = line("volumes[0].image is only in Kubernetes 1.31 and later");
        let users = line("hostUsers is only in Kubernetes 1.25 and later");
        let claims = line("resourceClaims is only in Kubernetes 1.26 and later");
        let source = line("resourceClaims[0].source is only in Kubernetes 1.26 to 1.30");
        assert_eq!(lines(&pod, "1.24"), [&*image, &users, &claims]);
        assert_eq!(lines(&pod, "1.30"), [image]);
        assert_eq!(lines(&pod, "1.31"), [source]);

        let missing = &pod.missing_in(Release::NEWEST).unwrap()[0];
        assert_eq!((missing.is_kind(), &*missing.path()), (false, "spec.resourceClaims[0].source"));
        assert!(missing.releases().map(Release::minor).eq(26..=30));
    }
}

#[test]
fn what_is_not_set_is_never_missing() {
    for kind in Kind::all() {
        for release in [Release::OLDEST, Release::NEWEST] {
            let missing = kind.default_object().missing_in(release).unwrap();
            assert!(missing.iter().all(|missing| missing.is_kind()), "{missing:?}");
        }
    }
}

#[test]
fn a_kind_is_missing_once_it_is_not_served() {
    let named = |api_version, kind| Kind::find(api_version, kind).unwrap().default_object();
    let cron_job = named("batch/v1beta1", "CronJob");
    assert_eq!(lines(&cron_job, "1.24"), [""; 0]);
    assert_eq!(
        lines(&cron_job, "1.25"),
        [
            "batch/v1beta1 CronJob: the kind is only in Kubernetes 1.24 and earlier; use batch/v1 CronJob"
        ]
    );
    assert!(lines(&named("extensions/v1beta1", "Ingress"), "1.24")[0].contains("1.21 and earlier"));

    let claim = named("resource.k8s.io/v1", "ResourceClaim");
    assert!(lines(&claim, "1.33")[0].ends_with("only in Kubernetes 1.34 and later"));
    assert_eq!(lines(&claim, "1.34"), [""; 0]);
}

#[test]
fn the_replacement_is_one_that_the_release_has() {
    let kind = Kind::find("flowcontrol.apiserver.k8s.io/v1beta1", "FlowSchema").unwrap();
    for (release, version) in [("1.26", "v1beta3"), ("1.32", "v1")] {
        let line = lines(&kind.default_object(), release).concat();
        assert!(line.ends_with(&format!("; use {}/{version} FlowSchema", kind.group())), "{line}");
    }
    let kind = Kind::find("storage.k8s.io/v1beta1", "VolumeAttributesClass").unwrap();
    assert!(lines(&kind.default_object(), "1.30")[0].ends_with("1.31 to 1.36"));
}

#[test]
fn unknown_fields_and_built_in_kinds_are_in_no_release() {
    let count = |api_version, kind| {
        let value = json!({"apiVersion": api_version, "kind": kind, "spec": {"\u{1b}x": 1}});
        let missing = object(&value).missing_in(Release::NEWEST).unwrap();
        assert!(missing.iter().all(|missing| missing.releases().next().is_none()));
        assert!(missing.iter().all(|missing| !missing.to_string().contains(char::is_control)));
        missing.len()
    };
    assert_eq!(count("v1", "Pod"), 1);
    assert_eq!(count("apps/v1", "\u{1b}Deploy"), 1);
    assert_eq!(count("batch/v2alpha1", "CronJob"), 1);
    assert_eq!(count("networking.k8s.io/v2", "Ingress"), 1);
    assert_eq!(count("gateway.networking.k8s.io/v1", "Gateway"), 0);
    assert_eq!(count("meta.k8s.io/v1", "Table"), 0);
}

#[test]
fn the_items_of_lists_are_objects_of_their_own() {
    let list = |kind, items: &[Value]| json!({"apiVersion": "v1", "kind": kind, "items": items});
    let cron_job = json!({"apiVersion": "batch/v1beta1", "kind": "CronJob"});
    let mixed = object(&list("List", &[cron_job, list("PodList", &[json!({}), pod()])]));
    let missing = mixed.missing_in("1.30".parse().unwrap()).unwrap();
    let paths = Vec::from_iter(missing.iter().map(|missing| missing.path()));
    assert_eq!(paths, ["items[0]", "items[1].items[1].spec.volumes[0].image"]);
    assert!(missing[1].to_string().starts_with(r#"items[1]: items[1]: v1 Pod "shop/web": spec"#));

    let bad =
        object(&list("List", &[pod(), json!({"kind": "Pod", "apiVersion": "v1", "spec": 1})]));
    assert_eq!(bad.missing_in(Release::NEWEST).unwrap_err().path().unwrap(), "items[1].spec");
}

#[test]
fn lists_in_lists_have_a_limit() {
    let mut list = List::default();
    for _ in 0..100 {
        let raw = kubewire::RawJson::from_wire(&kubewire::protobuf::to_vec(&list));
        list.items = vec![raw.into()];
    }
    let error = Object::from(list).missing_in(Release::NEWEST).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Limit);
}
