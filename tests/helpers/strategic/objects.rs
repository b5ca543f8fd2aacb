//! Objects that have much in common, and patches as people might write them.

use fastrand::Rng;
use serde_json::{Map, Value, json};

use crate::shapes::{KEEP, any, pick};

const NAMES: [&str; 6] = ["a", "b", "c", "d", "a-b", "é<"];
const MERGE_KEYS: [&str; 5] = ["containerPort", "port", "uid", "type", "name"];

/// One of each way to merge, with so few values that objects overlap.
pub fn usual_shape(kind: &str) -> Value {
    let (name, port) = (any(&NAMES), any(&[53, 80, 443, 8080, 9]));
    let labels = json!({"app": name, "tier": name});
    let metadata = json!({
        "labels": labels,
        "finalizers": [name],
        "ownerReferences": [{KEEP: ["uid"], "uid": name, "controller": any(&[true, false])}],
    });
    let selector = json!({"matchLabels": labels, "matchExpressions": [{"key": name}]});
    let conditions = json!([{KEEP: ["type"], "type": name, "status": any(&["True", "False"])}]);
    let pod = json!({
        "containers": [{
            KEEP: ["name"],
            "name": name,
            "image": name,
            "args": [name],
            "env": [{KEEP: ["name"], "name": name, "value": name}],
            "ports": [{KEEP: ["containerPort"], "containerPort": port, "protocol": any(&["TCP", "UDP"])}],
            "resources": {"limits": {"cpu": any(&["1", "500m"])}},
        }],
        "volumes": [{KEEP: ["name"], "name": name, "emptyDir": {}, "secret": {"secretName": name}}],
        "imagePullSecrets": [{KEEP: ["name"], "name": name}],
        "tolerations": [{"key": name}],
    });
    let (spec, status) = match kind {
        "Pod" => (pod, json!({"conditions": conditions})),
        "Deployment" => {
            let rolling = json!({"maxSurge": any(&[json!(1), json!("25%")])});
            let strategy = json!({"type": name, "rollingUpdate": rolling});
            let template = json!({"spec": {"ephemeralContainers": pod["containers"]}});
            (
                json!({"replicas": any(&[0, 3]), "strategy": strategy, "template": template}),
                json!({}),
            )
        }
        "Service" => {
            let ports = json!([{KEEP: ["port"], "port": port, "protocol": any(&["TCP", "UDP"])}]);
            (json!({"ports": ports, "selector": labels}), json!({"conditions": conditions}))
        }
        "Node" => {
            (json!({"podCIDRs": [name], "unschedulable": true}), json!({"conditions": conditions}))
        }
        "PodDisruptionBudget" => (json!({"selector": selector}), json!({})),
        "ControllerRevision" => {
            let data = any(&[
                json!({"a": name, "b": {"c": name}, "d": [name]}),
                json!({"a": port}),
                json!(1),
            ]);
            return json!({"metadata": metadata, "data": data});
        }
        _ => return json!({"metadata": metadata}),
    };
    json!({KEEP: ["spec"], "metadata": metadata, "spec": spec, "status": status})
}

/// Puts nulls, directives and mistakes into a patch.
pub fn add_directives(rng: &mut Rng, patch: &mut Value) {
    match patch {
        Value::Array(items) => {
            items.iter_mut().for_each(|item| add_directives(rng, item));
            if items.first().is_some_and(Value::is_object) && rng.u8(..12) == 0 {
                items.insert(rng.usize(..=items.len()), json!({"$patch": "replace"}));
            }
        }
        Value::Object(members) => {
            members.values_mut().for_each(|member| add_directives(rng, member));
            let names: Vec<String> =
                members.keys().filter(|it| !it.starts_with('$')).cloned().collect();
            for name in &names {
                edit_member(rng, members, name);
            }
            match rng.u32(..400) {
                0..12 => members.insert("$patch".into(), json!("delete")),
                12..18 => members.insert("$patch".into(), json!("replace")),
                18 => members
                    .insert("$patch".into(), pick(rng, &[json!("merge"), json!(null)]).clone()),
                19..30 => {
                    let kept = names
                        .iter()
                        .map(String::as_str)
                        .chain(["secret"])
                        .filter(|_| rng.u8(..12) > 0);
                    members.insert("$retainKeys".into(), kept.collect())
                }
                _ => None,
            };
        }
        _ => {}
    }
}

fn edit_member(rng: &mut Rng, members: &mut Map<String, Value>, name: &str) {
    let order_directive = format!("$setElementOrder/{name}");
    let items = members[name].as_array().cloned().unwrap_or_default();
    match rng.u32(..300) {
        0..6 => members[name] = Value::Null,
        6 => members[name] = pick(rng, &[json!(3.0), json!("a"), json!([]), json!({})]).clone(),
        7..50 if !items.is_empty() => {
            let key = |item: &Value| match MERGE_KEYS.iter().find(|key| item.get(**key).is_some()) {
                Some(key) => json!({*key: item[key]}),
                None => item.clone(),
            };
            let mut order: Vec<Value> = items.iter().map(key).collect();
            match rng.u8(..6) {
                0 => rng.shuffle(&mut order),
                1 | 2 => drop(members.remove(name)),
                _ => {}
            }
            members.insert(order_directive, order.into());
        }
        50..100 if items.first().is_some_and(Value::is_string) => {
            members.remove(name);
            members.insert(format!("$deleteFromPrimitiveList/{name}"), items.into());
        }
        100..130 => drop(members.remove(&order_directive)),
        _ => {}
    }
}
