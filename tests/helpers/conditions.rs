use kubewire::api::batch::v1::Job;
use kubewire::api::core::v1::{ComponentCondition, NodeCondition, Pod};
use kubewire::api::meta::v1::Condition;
use kubewire::{Conditions, Message, Time};
use serde_json::{Value, json};

use crate::run::{compare, read};
use crate::shapes::{KEEP, any, sample};

fn condition(types: &[&str]) -> Value {
    json!({
        KEEP: ["type", "status"],
        "type": any(types),
        "status": any(&["True", "True", "True", "False", "False", "Unknown", "true"]),
        "reason": any(&["Done", "Done", "Waiting"]),
        "message": "text",
        "observedGeneration": 2,
        "lastTransitionTime": any(&["2001-01-01T00:00:00Z", "2002-02-02T00:00:00Z"]),
    })
}

fn list(json: &Value) -> Vec<Condition> {
    json.as_array().into_iter().flatten().map(read).collect()
}

#[test]
#[ignore = "needs Go"]
fn oracle_conditions() {
    let start = Time::now();
    // The two sides read the clock one after the other.
    let at_start = |mut conditions: Vec<Condition>| {
        let now = start..=Time::now();
        let times = conditions.iter_mut().map(|condition| &mut condition.last_transition_time);
        times.filter(|time| now.contains(time)).for_each(|time| *time = start);
        conditions
    };
    let shape = condition(&["Ready", "ready", "Synced"]);
    let outcomes = ["isTrue: true", "changed: false", "removed: false", "transition", "update"];
    compare(&outcomes, |run| {
        let (old, new) = (sample(&mut run.rng, &json!([shape])), sample(&mut run.rng, &shape));
        let go = run.ask(json!({"op": "conditions", "conditions": old, "condition": new})).unwrap();
        let (old, new) = (list(&old), read::<Condition>(&new));

        let found = old.find(&new.type_);
        run.agree(found.cloned(), go["found"].is_object().then(|| read(&go["found"])));
        run.agree_on("isTrue", old.is_true(&new.type_), &go);
        run.count(
            found.map_or("new", |it| if it.status == new.status { "update" } else { "transition" }),
        );

        let [mut after_set, mut after_unset] = [old.clone(), old];
        run.agree_on("removed", after_unset.unset(&new.type_), &go);
        run.agree(after_unset, list(&go["afterUnset"]));
        run.agree_on("changed", after_set.set(new), &go);
        run.agree(at_start(after_set), at_start(list(&go["afterSet"])));
    });
}

#[test]
#[ignore = "needs Go"]
fn oracle_pods_and_jobs() {
    let types = ["Ready", "ContainersReady", "Complete", "Failed", "FailureTarget"];
    let shape = json!([condition(&types)]);
    compare(&["ready: true", "complete: true", "failed: true"], |run| {
        let conditions = sample(&mut run.rng, &shape);
        let object = json!({"status": {"conditions": conditions}});
        let request = json!({"op": "readiness", "pod": object, "jobConditions": conditions});
        let go = run.ask(request).unwrap();
        run.agree_on("ready", read::<Pod>(&object).is_ready(), &go);
        run.agree_on("complete", read::<Job>(&object).is_complete(), &go);
        run.agree_on("failed", read::<Job>(&object).is_failed(), &go);
    });
}

#[test]
fn a_kinds_own_condition_keeps_its_transition_time_and_unknown_fields() {
    let [old, new] = ["2001-01-01T00:00:00Z", "2002-02-02T00:00:00Z"];
    let ready = |status, time| json!({"type": "Ready", "status": status, "lastHeartbeatTime": time, "lastTransitionTime": time});
    let mut first = ready("True", old);
    first["shiny"] = json!(1);
    let mut conditions: Vec<NodeCondition> = vec![read(&first)];

    assert!(conditions.set(read(&ready("True", new))));
    assert!(!conditions.set(read(&ready("True", new))));
    assert_eq!(conditions[0].last_heartbeat_time.to_string(), new);
    assert_eq!(conditions[0].last_transition_time.to_string(), old);

    assert!(conditions.set(read(&ready("False", new))));
    assert_eq!(conditions[0].last_transition_time.to_string(), new);
    assert_eq!(conditions[0].unknown_field_paths(), ["shiny"]);
}

#[test]
fn a_condition_without_times_is_set_too() {
    let healthy: ComponentCondition = read(&json!({"type": "Healthy", "status": "True"}));
    let mut conditions = Vec::new();
    assert!(conditions.set(healthy.clone()) && !conditions.set(healthy));
    assert!(conditions.is_true("Healthy"));
    assert!(conditions.unset("Healthy") && conditions.is_empty());
}

/// The generator goes by a message's name, so a list of conditions under another would lack the
/// helpers.
#[test]
fn every_list_of_conditions_is_of_a_type_that_the_generator_finds() {
    let mut lists = 0;
    for file in crate::support::schema_files() {
        let text =
            std::fs::read_to_string(crate::support::root().join("proto").join(file)).unwrap();
        for line in text.lines() {
            let words: Vec<&str> = line.split_whitespace().collect();
            let ["repeated", type_name, "conditions", ..] = words[..] else { continue };
            let name = type_name.rsplit('.').next().unwrap();
            assert!(name.ends_with("Condition"), "{line}");
            if let Some((_, rest)) = text.split_once(&format!("message {name} {{")) {
                let fields = rest.split("\n}").next().unwrap();
                for field in ["string type =", "string status ="] {
                    let is_plain = |line: &str| line.contains(field) && !line.contains("pointer");
                    assert!(fields.lines().any(is_plain), "{name} has no plain {field}");
                }
            }
            lists += 1;
        }
    }
    assert!(lists > 50, "{lists}");
}
