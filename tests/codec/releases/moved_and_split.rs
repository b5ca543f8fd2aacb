//! Types that Kubernetes has moved, or replaced in one field.

use kubewire::api::batch::v1::JobSchedulingConfiguration;
use kubewire::api::resource::v1::{
    CounterRequirement, CounterSet, CounterValueFrom, DeviceCounterConsumption,
};
use kubewire::api::scheduling::{v1, v1alpha3};
use kubewire::{Format, Message, json};
use prost::Message as _;

use crate::support::field;

#[test]
fn a_moved_type_is_one_type_under_both_paths() {
    let claim =
        v1alpha3::WorkloadPodGroupResourceClaim { name: "gpu".into(), ..Default::default() };
    let job = JobSchedulingConfiguration { resource_claims: vec![claim], ..Default::default() };
    let claim: &v1::WorkloadPodGroupResourceClaim = &job.resource_claims[0];
    assert_eq!(claim.name, "gpu");
    assert!(std::any::type_name_of_val(claim).contains("::scheduling::v1::"));
}

/// A set of counters or a consumption, in protobuf, with one counter.
fn holder(counter: &[u8]) -> Vec<u8> {
    [field(1, b""), field(2, &[field(1, b"a"), field(2, counter)].concat())].concat()
}

#[track_caller]
fn assert_forms<M: Message>(json: &str, counter: &[u8]) -> M {
    let message = M::decode(&*holder(counter)).unwrap();
    assert_eq!(String::from_utf8(json::to_vec(&message)).unwrap().trim_end(), json);
    assert_eq!(message.encode_to_vec(), holder(counter));
    assert_eq!(json::from_slice::<M>(json.as_bytes()).unwrap().encode_to_vec(), holder(counter));
    message
}

#[test]
fn field_2_of_a_counter_depends_on_what_holds_it() {
    let amount = field(1, &field(1, b"8"));
    let set: CounterSet = assert_forms(
        r#"{"name":"","counters":{"a":{"value":"8","consumptionPolicy":{"default":"8"}}}}"#,
        &[amount.clone(), field(2, &amount)].concat(),
    );
    assert_eq!(set.counters["a"].consumption_policy.as_ref().unwrap().default, Some(8.into()));

    let consumption: DeviceCounterConsumption = assert_forms(
        r#"{"counterSet":"","counters":{"a":{"valueFrom":{"capacityName":"memory"}}}}"#,
        &field(2, &field(1, b"memory")),
    );
    let value_from = CounterValueFrom { capacity_name: "memory".into(), ..Default::default() };
    let counter = CounterRequirement { value_from: Some(value_from.into()), ..Default::default() };
    assert_eq!(consumption.counters["a"], counter);
    assert!(format!("{counter:?}").contains("memory"));
}

#[test]
fn a_consumption_tells_zero_from_nothing() {
    let zero = field(1, &field(1, b"0"));
    let check = assert_forms::<DeviceCounterConsumption>;
    check(r#"{"counterSet":"","counters":{"a":{"value":"0"}}}"#, &zero);
    check(r#"{"counterSet":"","counters":{"a":{}}}"#, b"");
    let blank = DeviceCounterConsumption::decode(&*holder(&field(1, b""))).unwrap();
    assert_eq!(blank.encode_to_vec(), holder(&zero));
}

#[test]
fn the_other_types_member_is_an_unknown_field() {
    let set: CounterSet = json::from_slice(br#"{"counters":{"a":{"valueFrom":{}}}}"#).unwrap();
    assert_eq!(set.fields_lost_in(Format::Protobuf), [r#"counters["a"].valueFrom"#]);
}
