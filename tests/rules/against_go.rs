//! Generated objects, beside the apiserver's own packages.

use std::collections::BTreeMap;

use kubewire::{Encoder, Format, Object, json};
use serde_json::Value;

use crate::cases::{Tally, count, for_each_line};

/// The first path at which two values differ, without its indexes, and the values there.
fn difference(ours: &Value, theirs: &Value) -> (String, String) {
    let inner = match (ours, theirs) {
        (Value::Object(a), Value::Object(b)) => {
            let key = a.keys().chain(b.keys()).find(|key| ours[key] != theirs[key]);
            key.map(|key| (format!(".{key}"), &ours[key], &theirs[key]))
        }
        (Value::Array(a), Value::Array(b)) if a.len() == b.len() => {
            a.iter().zip(b).find(|(a, b)| a != b).map(|(a, b)| (String::new(), a, b))
        }
        _ => None,
    };
    let Some((step, ours, theirs)) = inner else {
        return (
            String::new(),
            format!("{:.90}, where Go has {:.90}", ours.to_string(), theirs.to_string()),
        );
    };
    let (path, values) = difference(ours, theirs);
    (step + &path, values)
}

#[test]
#[ignore = "needs Go"]
fn defaults_are_gos() {
    let (count, mut ours) = (count(2000), None);
    let (mut changed, mut compared, mut differences) = (0, 0, BTreeMap::new());
    for_each_line("defaults", count, |line| {
        let mut object: Object = json::from_slice(line.as_bytes()).unwrap();
        let Some((ours, was_changed)) = ours.take() else {
            let before = object.clone();
            object.set_defaults();
            let was_changed = object != before;
            return ours = Some((object, was_changed));
        };
        (compared, changed) = (compared + 1, changed + usize::from(was_changed));
        let [ours, theirs] =
            [&ours, &object].map(|it| Encoder::new(Format::Json).to_vec(it).unwrap());
        if ours != theirs {
            let [ours, theirs] = [ours, theirs].map(|it| serde_json::from_slice(&it).unwrap());
            let (path, values) = difference(&ours, &theirs);
            differences.entry(format!("{}{path}", object.kind())).or_insert(values);
        }
    });
    println!("{compared} objects, of which {changed} got a default");
    assert!(differences.is_empty(), "{differences:#?}");
    assert!(compared == count && changed > count / 4);
}

/// An object that is refused only under some feature gates counts as accepted.
#[test]
#[ignore = "needs Go"]
fn no_valid_object_is_refused_and_most_others_are() {
    let (count, mut tally) = (count(5000), Tally::default());
    for_each_line("creates", count, |line| {
        let case: Value = serde_json::from_str(&line).unwrap();
        let object = json::from_slice(case["object"].to_string().as_bytes()).unwrap();
        tally.add(
            &object,
            case["causes"][0].as_str().filter(|_| case["refusals"] == case["judges"]),
        );
    });
    tally.assert_good(count);
}
