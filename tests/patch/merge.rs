use kubewire::api::apiextensions::v1::CustomResourceDefinition;
use kubewire::api::core::v1::{Node, Pod, Service};
use kubewire::api::runtime::RawExtension;
use kubewire::patch::{merge, strategic_merge};
use kubewire::{ErrorKind, HasMetadata, RawJson};
use serde_json::{Value, json};

use crate::{assert_same, from_value, pairs, to_value, value_of};

/// A merge patch cannot tell a `null` member from none.
fn without_nulls(value: Value) -> Value {
    let Value::Object(members) = value else { return value };
    let members = members.into_iter().filter(|(_, member)| !member.is_null());
    members.map(|(key, member)| (key, without_nulls(member))).collect()
}

fn leads_to_after<T: HasMetadata + for<'a> arbitrary::Arbitrary<'a>>() {
    for (before, mut after) in pairs::<T>() {
        after.metadata_mut().resource_version = before.metadata().resource_version.clone();
        assert_eq!(value_of(merge(&after, &after.clone())), json!({}));
        let mut patched = to_value(&before);
        json_patch::merge(&mut patched, &value_of(merge(&before, &after)));
        // Go's JSON has `null` for a union that was given `[]`.
        let patched = to_value(&from_value::<T>(&patched));
        let [patched, after] = [patched, to_value(&after)].map(without_nulls);
        assert_same::<T>(&patched, &after);
    }
}

#[test]
fn a_patch_turns_before_into_after() {
    leads_to_after::<Pod>();
    leads_to_after::<Node>();
    leads_to_after::<Service>();
    leads_to_after::<CustomResourceDefinition>();
}

#[test]
fn what_is_emptied_is_cleared() {
    let before: Pod = from_value(&json!({
        "metadata": {"name": "web", "annotations": {"mine": "1"}, "finalizers": ["a"]},
        "spec": {"hostNetwork": true, "affinity": {}, "containers": [{"name": "a"}], "shiny": 1},
    }));
    let after: Pod = from_value(&json!({
        "metadata": {"name": "web"},
        "spec": {"securityContext": {}, "shiny": 1},
    }));
    let expected = json!({
        "metadata": {"annotations": {"mine": null}, "finalizers": null},
        "spec": {"hostNetwork": null, "affinity": null, "containers": null, "securityContext": {}},
    });
    assert_eq!(value_of(merge(&before, &after)), expected);
}

#[test]
fn raw_json_is_compared_by_member_and_keeps_its_numbers() {
    let raw = |json: &str| RawExtension::from(json.parse::<RawJson>().unwrap());
    let patch = merge(
        &raw(r#"{"a": "\u0041", "b": {"x": 1, "y": 2}, "c": 1}"#),
        &raw(r#"{"c": 123456789012345678901234567890, "b": {"y": 2, "x": 1}, "a": "A"}"#),
    );
    assert_eq!(patch.unwrap().as_bytes(), br#"{"c":123456789012345678901234567890}"#);
}

#[test]
fn very_deep_raw_json_is_refused() {
    let deep = |leaf: u8| {
        let json = format!("{}{leaf}{}", r#"{"a":"#.repeat(5_000), "}".repeat(5_000));
        RawExtension::from(RawJson::from_wire(json.as_bytes()))
    };
    assert_eq!(merge(&deep(1), &deep(2)).unwrap_err().kind(), ErrorKind::Limit);
}

#[test]
fn a_list_goes_with_the_version_that_it_was_read_at() {
    let before: Pod = from_value(&json!({
        "metadata": {"resourceVersion": "7", "finalizers": ["a"]},
        "spec": {"containers": [{"name": "a"}]},
    }));
    type Edit = fn(&mut Pod);
    let edits: [(Edit, [bool; 2]); 6] = [
        (|pod| pod.metadata.finalizers.push("b".into()), [true, false]),
        (|pod| pod.metadata.finalizers.clear(), [true, false]),
        (|pod| pod.spec.containers[0].image = "web".into(), [true, false]),
        (|pod| pod.spec.containers[0].args.push("-v".into()), [true, true]),
        (|pod| pod.spec.tolerations.push(Default::default()), [true, true]),
        (|pod| drop(pod.metadata.labels.insert("a", "b")), [false, false]),
    ];
    for (edit, has_version) in edits {
        let mut after = before.clone();
        edit(&mut after);
        let patches = [merge(&before, &after), strategic_merge(&before, &after)].map(value_of);
        let found = patches.each_ref().map(|patch| patch["metadata"]["resourceVersion"] == "7");
        assert_eq!(found, has_version, "{patches:?}");
    }
}

#[test]
fn a_list_is_sent_as_it_was_given() {
    let container = json!({"name": "a", "tty": false, "resources": {"limits": {"cpu": "1000m"}}});
    let before: Pod = from_value(&json!({"spec": {"containers": [container]}}));
    let mut after = before.clone();
    after.spec.containers.push(Default::default());
    assert_eq!(value_of(merge(&before, &after)), json!({"spec": {"containers": [container, {}]}}));
}
