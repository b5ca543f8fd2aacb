//! What the release stored, in `testdata/stored/`, opens whole.

use kubewire::api::batch::v1::Job;
use kubewire::api::core::v1::{Pod, Secret};
use kubewire::api::resource::v1::{Counter, CounterRequirement, ResourceSlice};
use kubewire::{Message, Quantity, json};

use crate::support::testdata;

type Objects = (ResourceSlice, Job, Pod, Secret);

fn stored(name: &str) -> Vec<u8> {
    testdata(&format!("stored/{name}"))
}

fn objects() -> Objects {
    let lines = String::from_utf8(stored("cli.json")).unwrap();
    let lines = Vec::from_iter(lines.split_inclusive('\n').map(str::as_bytes));
    fn read<M: Message>(line: &[u8]) -> M {
        let object: M = json::from_slice(line).unwrap();
        assert_eq!((object.unknown_field_paths(), &*json::to_vec(&object)), (vec![], line));
        object
    }
    (read(lines[0]), read(lines[1]), read(lines[2]), read(lines[3]))
}

#[test]
fn both_kinds_of_counter_have_their_values() {
    let spec = objects().0.spec;
    let policy = spec.shared_counters[0].counters["memory"].consumption_policy.as_ref().unwrap();
    assert_eq!(policy.default.as_ref().unwrap().as_str(), "10Gi");
    let used = &spec.devices[0].consumes_counters[0].counters;
    assert_eq!((&used["zero"].value, &used["claimed"].value), (&Some(Quantity::ZERO), &None));
    assert_eq!(used["claimed"].value_from.as_ref().unwrap().capacity_name, "memory");
}

#[test]
fn what_serde_wrote_opens() {
    let opened: [Objects; 3] = [
        serde_json::from_slice(&stored("serde.json")).unwrap(),
        postcard::from_bytes(&stored("serde.postcard")).unwrap(),
        ciborium::from_reader(&*stored("serde.ciborium")).unwrap(),
    ];
    assert_eq!(opened, [objects(), objects(), objects()]);
}

/// The release had one struct for both, which always wrote a `value` when it stood alone.
#[test]
fn counters_that_were_stored_alone_open() {
    let spec = objects().0.spec;
    let used = &spec.devices[0].consumes_counters[0].counters;
    let opened: [(Counter, CounterRequirement, CounterRequirement); 2] = [
        serde_json::from_slice(&stored("counters.json")).unwrap(),
        postcard::from_bytes(&stored("counters.postcard")).unwrap(),
    ];
    for (shared, fixed, claimed) in opened {
        assert_eq!(
            (&shared, &fixed),
            (&spec.shared_counters[0].counters["memory"], &used["fixed"])
        );
        assert_eq!(claimed.value_from, used["claimed"].value_from);
    }
}
