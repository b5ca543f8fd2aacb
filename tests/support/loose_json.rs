//! JSON as people write it, and Go does not.

use serde_json::{Value, json};

/// Takes the `null`s out of Go's JSON, and puts in zeros that Go omits and other spellings.
pub fn loosen(value: &mut Value, random: &mut fastrand::Rng) {
    let is_emptied = random.u8(..5) == 0;
    match value {
        Value::Object(members) => {
            members.retain(|_, member| !member.is_null());
            for (key, member) in members {
                match (key.as_str(), member) {
                    ("managedFields", _) => {}
                    ("name" | "image" | "reason", Value::String(text)) if random.bool() => {
                        text.clear()
                    }
                    ("limits" | "requests" | "capacity" | "overhead", Value::Object(amounts)) => {
                        let spellings = [
                            json!("1000m"),
                            json!("0.5Gi"),
                            json!("+1e3"),
                            json!(2),
                            json!(0.25),
                            json!(1.0),
                        ];
                        for amount in amounts.values_mut() {
                            *amount = random.choice(&spellings).unwrap().clone();
                        }
                    }
                    (_, member) => loosen(member, random),
                }
            }
        }
        Value::Array(items) if is_emptied => items.clear(),
        Value::Array(items) => items.iter_mut().for_each(|item| loosen(item, random)),
        Value::Bool(_) if is_emptied => *value = false.into(),
        Value::Number(_) if is_emptied => *value = 0.into(),
        _ => {}
    }
}
