//! Real mistakes and real objects.

use kubewire::api::batch::v1::CronJob;
use kubewire::api::core::v1::{Container, EnvVar, Pod, Secret, Volume, VolumeMount};
use kubewire::rules::ProblemKind;
use kubewire::{Kind, Object, json};
use serde_json::{Value, json};

use crate::support::{capture, testdata};

fn read<T: kubewire::Decode>(value: &Value) -> T {
    json::from_slice(value.to_string().as_bytes()).unwrap()
}

#[test]
fn each_mistake_is_found_where_a_server_found_it() {
    let lines = String::from_utf8(testdata("manifests/mistakes.jsonl")).unwrap();
    assert_eq!(lines.lines().count(), 17);
    for line in lines.lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        let (problems, places) =
            (read::<Object>(&case["object"]).validate(), case["refused_at"].as_array().unwrap());
        let is_at = |path: &str, place: &Value| path.starts_with(place.as_str().unwrap());
        assert!(problems.iter().any(|it| is_at(it.path(), &places[0])), "{places:?}: {problems:?}");
        assert!(
            problems.iter().all(|it| places.iter().any(|place| is_at(it.path(), place))),
            "{problems:?}"
        );
    }
}

#[test]
fn what_a_server_has_stored_passes() {
    let names = "clusterroles-page configmaps crd job node pods-500 resourceclaims subjectaccessreview tokenrequest";
    let captures = names.split(' ').map(|name| capture(&format!("{name}.pb")));
    let stored = testdata("dumps/etcd-objects.json");
    for body in captures.chain(stored.split_inclusive(|&byte| byte == b'\n').map(<[u8]>::to_vec)) {
        let object: Object = kubewire::from_slice(&body).unwrap();
        assert_eq!(object.validate(), [], "{}", object.kind());
    }
}

#[test]
fn the_items_of_a_list_are_checked() {
    let list: Object = read(&json!({"apiVersion": "v1", "kind": "ConfigMapList", "items": [
        {"metadata": {"name": "a"}}, {"metadata": {"name": "A"}, "data": {"a b": ""}},
    ]}));
    let paths = Vec::from_iter(list.validate().iter().map(|it| it.path().to_owned()));
    assert_eq!(paths, ["items[1].metadata.name", r#"items[1].data["a b"]"#]);
}

#[test]
fn a_kind_without_rules_has_its_metadata_checked() {
    let has_rules = |api_version, kind| Kind::find(api_version, kind).unwrap().has_rules();
    assert!(
        has_rules("apps/v1", "Deployment")
            && has_rules("v1", "PodList")
            && !has_rules("v1", "Node")
    );
    for (api_version, kind) in [("v1", "Node"), ("example.com/v1", "Widget")] {
        let metadata = json!({"name": "a", "labels": {"a": "b c"}});
        let object: Object =
            read(&json!({"apiVersion": api_version, "kind": kind, "metadata": metadata}));
        assert_eq!(object.validate()[0].path(), r#"metadata.labels["a"]"#);
    }
}

#[test]
fn no_problem_quotes_a_secret() {
    let data = json!({".dockerconfigjson": "hunter2", "bad key": "hunter2"});
    let secret: Secret = read(
        &json!({"metadata": {"name": "a"}, "type": "kubernetes.io/dockerconfigjson", "stringData": data}),
    );
    let problems = secret.validate();
    assert!(problems.len() == 2 && !format!("{problems:?}").contains("hunter2"), "{problems:?}");
}

#[test]
fn schedules() {
    let spec = json!({"template": {"spec": {"restartPolicy": "Never", "containers": [{"name": "a", "image": "a"}]}}});
    let is_valid = |schedule: &str| {
        let job: CronJob = read(
            &json!({"metadata": {"name": "a"}, "spec": {"schedule": schedule, "jobTemplate": {"spec": spec}}}),
        );
        job.validate().is_empty()
    };
    for valid in
        ["* * * * *", " 0  3 ? Dec sun-Fri", "5/15 0-23/2 1,31 1 0", "@every 1h30m", "@weekly"]
    {
        assert!(is_valid(valid), "{valid}");
    }
    for invalid in [
        "60 * * * *",
        "* * 0 * *",
        "* * * * 7",
        "*/0 * * * *",
        "5-1 * * * *",
        "@often",
        "TZ=UTC * * * * *",
        "0 0 * * * *",
    ] {
        assert!(!is_valid(invalid), "{invalid}");
    }
}

/// Comparing each with each would take billions of steps.
#[test]
fn a_pod_of_many_parts_is_checked() {
    let mut pod = Pod::default();
    pod.metadata.name = "big".into();
    for name in (0..30_000).map(|index| kubewire::Str::from(format!("a{index}"))) {
        let mut container =
            Container { name: name.clone(), image: "a".into(), ..Default::default() };
        container.volume_mounts.push(VolumeMount {
            name: name.clone(),
            mount_path: "/a".into(),
            ..Default::default()
        });
        pod.spec
            .init_containers
            .push(Container { name: format!("i{name}").into(), ..container.clone() });
        pod.spec.containers.push(container);
        pod.spec.containers[0].env.push(EnvVar { name: name.clone(), ..Default::default() });
        pod.spec.volumes.push(Volume { name, ..Default::default() });
    }
    pod.spec.volumes.pop();
    assert_eq!(
        Vec::from_iter(pod.validate().iter().map(|it| it.kind())),
        [ProblemKind::NotFound; 2]
    );
}
