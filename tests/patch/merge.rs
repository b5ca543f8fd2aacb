use kubewire::api::apiextensions::v1::CustomResourceDefinition;
use kubewire::api::core::v1::{Node, Pod, Service};
use kubewire::api::runtime::RawExtension;
use kubewire::patch::merge;
use kubewire::{ErrorKind, Message, RawJson};
use serde_json::{Value, json};

use crate::{assert_same, from_value, pairs, to_value, value_of};

/// A merge patch cannot tell a `null` member from none.
fn without_nulls(value: Value) -> Value {
    let Value::Object(members) = value else { return value };
    let members = members.into_iter().filter(|(_, member)| !member.is_null());
    members.map(|(key, member)| (key, without_nulls(member))).collect()
}

fn leads_to_after<T: Message + for<'a> arbitrary::Arbitrary<'a>>() {
    for (before, after) in pairs::<T>() {
        assert_eq!(value_of(merge(&after, &after.clone())), json!({}));
        let mut patched = to_value(&before);
        json_patch::merge(&mut patched, &value_of(merge(&before, &after)));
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
