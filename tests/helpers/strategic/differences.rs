//! Tells the deliberate differences from Go, which docs/helpers.md lists, from any others.

use std::collections::{BTreeSet, HashSet};

use serde_json::Value;

pub const RAW_ARRAY: &str = "differs: Go cannot patch raw JSON that is an array";

pub fn is_about_a_raw_array(gos: &Result<Value, String>) -> bool {
    gos.as_ref().is_err_and(|why| why == "expected slice or array type, but got: struct")
}

/// Gives the reason for each place where two patches differ, or `None` if there is no good one.
pub fn explain(ours: &Value, gos: &Value, reasons: &mut BTreeSet<Option<&str>>) {
    let is_whole = |value: &Value| value["$patch"] == "replace";
    let is_whole_list = |list: &Value| list.as_array().is_some_and(|it| it.iter().any(is_whole));
    let reason = match (ours, gos) {
        _ if ours == gos => return,
        _ if is_whole(ours) => Some("raw JSON is sent whole"),
        (Value::Array(ours), Value::Array(gos)) if ours.len() == gos.len() => {
            return ours.iter().zip(gos).for_each(|(ours, gos)| explain(ours, gos, reasons));
        }
        (Value::Object(_) | Value::Null, Value::Object(_) | Value::Null) => {
            let names =
                [ours, gos].into_iter().filter_map(Value::as_object).flat_map(|it| it.keys());
            for name in names.collect::<BTreeSet<_>>() {
                let list = name.rsplit('/').next().unwrap();
                let reason = match (ours.get(name), gos.get(name)) {
                    (ours, gos) if ours == gos => continue,
                    _ if is_whole_list(&ours[list]) => {
                        Some("a list with unclear keys is sent whole")
                    }
                    (_, Some(Value::Null)) if only_removes(ours, name) => Some(EMPTIED),
                    (Some(_), None) if gos.get(list) == Some(&Value::Null) => Some(EMPTIED),
                    _ if ["finalizers", "podCIDRs"].contains(&list)
                        && is_about_order(ours, gos, list) =>
                    {
                        Some("Go sorts a set, and counts its repeats")
                    }
                    (Some(_), None) if name == "resourceVersion" => Some("a list has its version"),
                    (None, Some(_)) if name == "selector" => Some("Go sends an unchanged selector"),
                    (
                        None | Some(Value::Object(_) | Value::Array(_)),
                        Some(Value::Object(_) | Value::Array(_)),
                    )
                    | (Some(Value::Object(_)), None) => {
                        explain(&ours[name], &gos[name], reasons);
                        continue;
                    }
                    _ => None,
                };
                reasons.insert(reason);
            }
            return;
        }
        _ => None,
    };
    reasons.insert(reason);
}

const EMPTIED: &str = "Go clears an emptied list or map";

fn only_removes(patch: &Value, name: &str) -> bool {
    match &patch[name] {
        Value::Object(entries) => entries.values().all(Value::is_null),
        Value::Array(items) => items.iter().all(|item| item["$patch"] == "delete"),
        _ => patch[format!("$deleteFromPrimitiveList/{name}")].is_array(),
    }
}

/// Whether the patches of a set differ only in its order, or in strings that `after` has anyway.
fn is_about_order(ours: &Value, gos: &Value, name: &str) -> bool {
    let strings = |patch: &Value, directive: &str| -> BTreeSet<String> {
        let items = patch[format!("{directive}{name}")].as_array().into_iter().flatten();
        items.map(Value::to_string).collect()
    };
    let after = &strings(ours, "$setElementOrder/") | &strings(gos, "$setElementOrder/");
    ["", "$deleteFromPrimitiveList/"]
        .into_iter()
        .all(|directive| (&strings(ours, directive) ^ &strings(gos, directive)).is_subset(&after))
}

/// Whether two results differ only in the order of a set that had repeats in `live`.
pub fn is_about_a_set_with_repeats(live: &Value, ours: &Value, gos: &Value) -> bool {
    let has_repeats = |set: &Value| {
        set.as_array().is_some_and(|it| it.iter().collect::<HashSet<_>>().len() < it.len())
    };
    let sorted = |mut object: Value| {
        for set in ["/metadata/finalizers", "/spec/podCIDRs"] {
            if let Some(Value::Array(items)) = object.pointer_mut(set)
                && live.pointer(set).is_some_and(has_repeats)
            {
                items.sort_by_cached_key(Value::to_string);
            }
        }
        object
    };
    sorted(ours.clone()) == sorted(gos.clone())
}

/// Whether two results differ only in the order of lists within an item that `patch` names twice,
/// and in which it deletes. If the item is new, Go is left with directives among its items.
pub fn is_about_idle_deletions(patch: &Value, ours: &Value, gos: &Value) -> bool {
    let containers = ["/spec/containers", "/spec/template/spec/ephemeralContainers"];
    let [mut ours, mut gos] = [ours.clone(), gos.clone()];
    for path in containers {
        let Some(Value::Array(items)) = patch.pointer(path) else { continue };
        for (index, item) in items.iter().enumerate() {
            let is_named = |other: &Value| other["name"] == item["name"];
            if !items[index + 1..].iter().any(is_named) || !item.to_string().contains("delete") {
                continue;
            }
            let lists = [&mut ours, &mut gos].map(|it| it.pointer_mut(path)?.as_array_mut());
            for result in lists.into_iter().flatten().flatten().filter(|it| is_named(it)) {
                let members = result.as_object_mut().unwrap().values_mut();
                members
                    .filter_map(Value::as_array_mut)
                    .for_each(|it| it.sort_by_key(Value::to_string));
            }
        }
    }
    ours == gos
}

pub fn for_each_value(value: &mut Value, visit: &dyn Fn(&mut Value)) {
    match value {
        Value::Object(members) => members.values_mut().for_each(|it| for_each_value(it, visit)),
        Value::Array(items) => items.iter_mut().for_each(|it| for_each_value(it, visit)),
        _ => {}
    }
    visit(value);
}
