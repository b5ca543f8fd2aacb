//! Valid objects, beside the apiserver's own packages.

use kubewire::Object;
use serde_json::Value;

use crate::acceptance::{Acceptance, generators};
use crate::cases::{count, judge};

/// One that is refused under any set of feature gates counts as refused.
fn assert_accepted(objects: &[Object]) {
    let mut acceptance = Acceptance::default();
    let input = Vec::from_iter(objects.iter().flat_map(|it| serde_json::to_vec(it).unwrap()));
    for (object, line) in objects.iter().zip(judge(&input).lines()) {
        let verdict: Value = serde_json::from_str(line).unwrap();
        acceptance.add(object, verdict["causes"][0].as_str());
    }
    acceptance.assert_good();
}

#[test]
#[ignore = "needs Go"]
fn go_accepts_valid_objects() {
    let seeds = 0..count(200) as u64;
    let each =
        |it: kubewire::arbitrary::Generator<Object>| seeds.clone().map(move |seed| it.seeded(seed));
    assert_accepted(&Vec::from_iter(generators().into_iter().flat_map(each)));
}

#[test]
#[ignore = "needs Go"]
fn go_accepts_shrunk_objects() {
    let mut objects = Vec::new();
    for generator in generators() {
        objects
            .extend((0..3).map(|seed| generator.shrink(generator.seeded(seed), |_| true).object));
    }
    assert_accepted(&objects);
}
