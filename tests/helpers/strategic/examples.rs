//! What the generated cases cannot show: errors, unknown fields, others' changes and large input.

use kubewire::api::apps::v1::{ControllerRevision, Deployment};
use kubewire::api::core::v1::{EnvVar, Pod, Service};
use kubewire::api::policy::v1::PodDisruptionBudget;
use kubewire::patch::{apply_strategic_merge, strategic_merge};
use kubewire::{ErrorKind, Message};
use serde_json::{Value, json};

use crate::run::read;
use crate::support::{envelope, field};

fn patch<T: Message>(before: &T, after: &T) -> Value {
    serde_json::from_slice(strategic_merge(before, after).unwrap().as_bytes()).unwrap()
}

fn patched<T: Message>(object: &T, patch: &Value) -> T {
    apply_strategic_merge(object, patch.to_string().as_bytes()).unwrap()
}

#[test]
fn emptying_a_list_or_a_map_spares_what_others_have_added() {
    let pod = |names: &[&str]| -> Pod {
        let labels: Value = names.iter().map(|&name| (name, "x")).collect();
        let owners: Value = names.iter().map(|name| json!({"uid": name})).collect();
        read(
            &json!({"metadata": {"finalizers": names, "labels": labels, "ownerReferences": owners}}),
        )
    };
    let emptying = patch(&pod(&["ours"]), &pod(&[]));
    assert_eq!(patched(&pod(&["ours", "theirs"]), &emptying), pod(&["theirs"]));
}

#[test]
fn objects_that_are_alike_have_an_empty_patch() {
    let pod: Pod = read(&json!({
        "metadata": {"finalizers": ["b", "a"]},
        "spec": {"imagePullSecrets": [{}], "containers": [{"name": "a"}, {"name": "a"}]},
    }));
    assert_eq!(patch(&pod, &pod), json!({}));
}

#[test]
fn an_entry_that_holds_the_zero_time_is_removed() {
    let before: PodDisruptionBudget = read(&json!({"status": {"disruptedPods": {"a": null}}}));
    let after = PodDisruptionBudget::default();
    assert_ne!(before, after);
    assert_eq!(patched(&before, &patch(&before, &after)), after);
}

#[test]
fn ports_with_one_number_both_survive() {
    let service = |ports| read::<Service>(&json!({"spec": {"ports": ports}}));
    let [tcp, udp] = ["TCP", "UDP"].map(|protocol| json!({"port": 53, "protocol": protocol}));
    let (one, both) = (service(json!([udp])), service(json!([tcp, udp])));
    assert_eq!(patched(&one, &patch(&one, &both)), both);
    assert_eq!(patched(&both, &patch(&both, &one)), one);
}

/// `DSN` would see the second `HOST`.
#[test]
fn an_env_list_that_a_server_would_reorder_is_refused() {
    let deployment = |env: &[(&str, &str)], image| {
        let env = Value::from_iter(env.iter().map(|it| json!({"name": it.0, "value": it.1})));
        let pod = json!({"containers": [{"name": "a", "image": image, "env": env}]});
        read::<Deployment>(&json!({"spec": {"template": {"spec": pod}}}))
    };
    let env = [("HOST", "old"), ("DSN", "db://$(HOST)"), ("HOST", "new"), ("DEBUG", "1")];
    let before = deployment(&env[..3], "a");
    for before in [&before, &deployment(&env[..2], "a")] {
        let error = strategic_merge(before, &deployment(&env, "a")).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Unsupported);
        assert_eq!(
            error.to_string(),
            "spec.template.spec.containers[0].env: a server would move the items with the same \
             `name` next to each other; replace the object, or use a JSON Patch"
        );
    }
    // The list is left alone, loses its repeat, or has it where a server puts it.
    let neighbours = [env[0], env[2], env[1]];
    for after in
        [deployment(&env[..3], "b"), deployment(&env[1..], "a"), deployment(&neighbours, "a")]
    {
        assert_eq!(patched(&before, &patch(&before, &after)), after);
    }
}

#[test]
fn a_repeated_finalizer_can_stay_or_go() {
    let pod = |names: &[&str]| read::<Pod>(&json!({"metadata": {"finalizers": names}}));
    let before = pod(&["b", "a", "d", "a"]);
    for after in [pod(&["a", "a", "b"]), pod(&["a", "b"])] {
        assert_eq!(patched(&before, &patch(&before, &after)), after);
    }
}

#[test]
fn a_value_that_a_server_would_not_take_as_it_is_is_refused() {
    fn refusal<T: Message>(before: Value, after: Value) -> String {
        strategic_merge::<T>(&read(&before), &read(&after)).unwrap_err().to_string()
    }
    let finalizers = |names: &[&str]| json!({"metadata": {"finalizers": names}});
    let disrupted = json!({"status": {"disruptedPods": {"a": null}}});
    for (error, start) in [
        (
            refusal::<Pod>(finalizers(&["a"]), finalizers(&["a", "b", "b"])),
            "metadata.finalizers: a server would not repeat a string",
        ),
        (
            refusal::<PodDisruptionBudget>(json!({}), disrupted),
            r#"status.disruptedPods["a"]: a server would not keep this value"#,
        ),
        (
            refusal::<ControllerRevision>(json!({}), json!({"data": {"a": {"b": null}}})),
            "data: a server would not keep this value",
        ),
        (
            refusal::<ControllerRevision>(json!({"data": [1]}), json!({"data": [2]})),
            "data: a server would refuse to patch raw JSON that is an array",
        ),
    ] {
        assert!(error.starts_with(start), "{error}");
    }
}

#[test]
fn what_a_patch_cannot_say_is_refused_with_its_place() {
    let before: Pod = read(&json!({"spec": {"imagePullSecrets": [{"name": "a"}], "shiny": [1]}}));
    for (change, message) in [
        (json!({"imagePullSecrets": [{}]}), "spec.imagePullSecrets[0]: the item has no `name`"),
        (
            json!({"nodeSelector": {"$retainKeys": "x"}}),
            r#"spec.nodeSelector: a server would take the key "$retainKeys""#,
        ),
        (
            json!({"volumes": [{"name": "v", "csi": {"volumeAttributes": {"$patch": "x"}}}]}),
            r#"spec.volumes: a server would take the key "$patch""#,
        ),
        (json!({"shiny": [2]}), "spec.shiny: this unknown field changed"),
    ] {
        let error = strategic_merge(&before, &read(&json!({"spec": change}))).unwrap_err();
        assert!(error.to_string().starts_with(message), "{error}");
    }
}

#[test]
fn unknown_json_fields_are_patched_and_kept() {
    let pod = |shiny, host| {
        read::<Pod>(&json!({"spec": {"hostname": host, "dull": {"a": [1]}, "shiny": shiny}}))
    };
    let (before, after) = (pod(1, "a"), pod(2, "b"));
    assert_eq!(patch(&before, &after), json!({"spec": {"hostname": "b", "shiny": 2}}));
    assert_eq!(patched(&before, &patch(&before, &after)), after);
}

#[test]
fn unknown_protobuf_fields_are_never_dropped_in_silence() {
    let (name, unknown) = (field(1, b"a"), field(99, b"new"));
    let container = field(2, &[name.clone(), unknown.clone()].concat());
    let volume = field(1, &[name, field(2, &unknown)].concat());
    let spec = [volume, container, field(22, &unknown)].concat();
    let before: Pod = kubewire::from_slice(&envelope::<Pod>(&field(2, &spec))).unwrap();
    let changed = |change: fn(&mut Pod)| {
        let mut after = before.clone();
        change(&mut after);
        strategic_merge(&before, &after)
    };

    // The server merges a container, replaces the tolerations, and prunes a volume.
    assert!(changed(|pod| pod.spec.containers[0].image = "b".into()).is_ok());
    let error = changed(|pod| pod.spec.tolerations[0].key = "b".into()).unwrap_err();
    assert_eq!(error.path().unwrap(), "spec.tolerations[0]");
    let error = changed(|pod| pod.spec.volumes[0].volume_source.empty_dir = Some(Box::default()));
    assert_eq!(error.unwrap_err().path().unwrap(), "spec.volumes[0]");

    let error = apply_strategic_merge(&before, b"{}").unwrap_err();
    assert!(error.to_string().contains("unknown protobuf field spec.volumes[0].99"), "{error}");
}

#[test]
fn raw_json_that_a_patch_leaves_alone_keeps_its_spelling() {
    let body = br#"{"data":{"z":1.0,"a":[123456789012345678901234567890]},"revision":1}"#;
    let revision: ControllerRevision = kubewire::json::from_slice(body).unwrap();
    let after = patched(&revision, &json!({"revision": 2.0}));
    assert_eq!((after.data, after.revision), (revision.data, 2));
}

#[test]
fn a_bad_patch_is_refused_with_its_cause_and_place() {
    let pod: Pod = read(&json!({"spec": {"containers": [{"name": "a"}]}}));
    let containers = |items: &str| format!(r#"{{"spec": {{"containers": [{items}]}}}}"#);
    for (patch, message) in [
        ("{\n]".to_owned(), "bad JSON: expected a key in double quotes (line 2, column 1)"),
        ("[]".to_owned(), "expected an object, found an array"),
        (containers(r#"{"image": "b"}"#), "spec.containers[0]: the item has no `name`"),
        (
            containers(r#"{"$patch": "merge"}"#),
            r#"spec.containers[0].$patch: expected "replace" or"#,
        ),
        (containers(r#"{"name": "a", "tty": 1}"#), "spec.containers[0].tty: expected a boolean"),
        (
            containers(&[r#"{"name": "a"}"#; 17].join(",")),
            "spec.containers[16]: the patch names this item over 16",
        ),
        (r#"{"$deleteFromPrimitiveList/spec": null}"#.to_owned(), "expected an array, found null"),
        (containers(r#"{"name": null}, {"name": null}"#), "spec.containers[1]: the item has no"),
        (
            r#"{"spec": {"$setElementOrder/volumes": [{"name": "a"}], "volumes": []}}"#.to_owned(),
            "spec.volumes: `$setElementOrder` is for a list that has no items",
        ),
        (r#"{"$retainKeys": [], "spec": {}}"#.to_owned(), r#"$retainKeys: it lacks "spec""#),
    ] {
        let error = apply_strategic_merge(&pod, patch.as_bytes()).unwrap_err();
        assert!(error.to_string().contains(message), "{error}");
    }
}

#[test]
fn deep_json_is_refused() {
    let deep = |levels| r#"{"a":"#.repeat(levels) + "1" + &"}".repeat(levels);
    let blank = ControllerRevision::default();
    assert!(apply_strategic_merge(&blank, deep(250).as_bytes()).is_ok());
    let error = apply_strategic_merge(&blank, deep(9000).as_bytes()).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Limit);

    let mut after = blank.clone();
    after.data = kubewire::RawJson::from_wire(deep(9000).as_bytes()).into();
    assert_eq!(strategic_merge(&blank, &after).unwrap_err().kind(), ErrorKind::Limit);
}

/// A search through a list for each of its items would take billions of steps.
#[test]
fn long_lists_are_patched() {
    let pod = |numbers: Vec<u32>| {
        let mut pod: Pod = read(&json!({"spec": {"containers": [{"name": "a"}]}}));
        pod.metadata.finalizers = numbers.iter().map(|number| number.to_string().into()).collect();
        let variable = |name| EnvVar { name, ..Default::default() };
        pod.spec.containers[0].env =
            pod.metadata.finalizers.iter().cloned().map(variable).collect();
        pod
    };
    let (before, after) = (pod((0..40_000).collect()), pod((20_000..60_000).rev().collect()));
    let patch = strategic_merge(&before, &after).unwrap();
    assert!(apply_strategic_merge(&before, patch.as_bytes()).unwrap() == after);
}
