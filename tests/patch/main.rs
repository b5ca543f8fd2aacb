//! Apply bodies, merge patches and JSON Patches.

#[path = "../support/counting.rs"]
mod counting;
#[path = "../support/loose_json.rs"]
mod loose_json;
#[path = "../support/mod.rs"]
mod support;

mod any_value;
mod apply;
mod given;
mod limits;
mod merge;
mod operations;
mod setters;

use kubewire::arbitrary::Unstructured;
use kubewire::{Message, RawJson};
use serde_json::Value;

fn generated<T: for<'a> arbitrary::Arbitrary<'a>>(seed: u64) -> T {
    Unstructured::new(&support::noise(seed)).arbitrary().unwrap()
}

fn from_value<T: Message>(value: &Value) -> T {
    kubewire::json::from_slice(value.to_string().as_bytes()).unwrap()
}

fn to_value<T: Message>(object: &T) -> Value {
    serde_json::from_slice(&kubewire::json::to_vec(object)).unwrap()
}

fn value_of(body: kubewire::Result<RawJson>) -> Value {
    body.unwrap().to_value().unwrap()
}

/// Compares what a server would decode from each, as reading respells some quantities.
#[track_caller]
fn assert_same<T: Message>(actual: &Value, expected: &Value) {
    let [actual, expected] =
        [actual, expected].map(|json| to_value(&from_value::<T>(json)).to_string().into_bytes());
    support::assert_same_bytes(&actual, &expected, "the patched object");
}

/// Pairs of objects: unrelated ones, and ones that differ by a few edits.
fn pairs<T: Message + for<'a> arbitrary::Arbitrary<'a>>() -> impl Iterator<Item = (T, T)> {
    (0..60).flat_map(|seed| {
        let before: T = generated(seed);
        let mut edited = to_value(&before);
        edit(&mut edited, &mut fastrand::Rng::with_seed(seed));
        [generated(seed + 1000), from_value(&edited)].map(|after| (before.clone(), after))
    })
}

/// Drops members, and drops, repeats and reorders items.
fn edit(value: &mut Value, random: &mut fastrand::Rng) {
    match value {
        Value::Object(members) => {
            members.retain(|_, _| random.u8(..12) > 0);
            members.values_mut().for_each(|member| edit(member, random));
        }
        Value::Array(items) if !items.is_empty() => {
            let (from, to) = (random.usize(..items.len()), random.usize(..items.len()));
            match random.u8(..4) {
                0 => drop(items.remove(from)),
                1 => items.insert(to, items[from].clone()),
                2 => random.shuffle(items),
                _ => {}
            }
            items.iter_mut().for_each(|item| edit(item, random));
        }
        _ => {}
    }
}
