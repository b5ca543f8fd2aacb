//! The accessors and conversions of kinds, lists and the types of fields.

use std::collections::{BTreeMap, HashMap};

use kubewire::api::batch::v1::Job;
use kubewire::api::core::v1::{Pod, PodList};
use kubewire::map::{Entry, OccupiedEntry, VacantEntry};
use kubewire::{
    Duration, HasMetadata, List, Listable, Map, MicroTime, Quantity, QuantityFormat, Resource,
    Scope, Str, Time,
};

#[test]
fn kinds() {
    assert_eq!((Job::GROUP, Job::VERSION, Job::API_VERSION), ("batch", "v1", "batch/v1"));
    assert_eq!((Job::KIND, Job::LIST_KIND), ("Job", "JobList"));
    assert_eq!((Job::PLURAL, Job::SCOPE), (Some("jobs"), Some(Scope::Namespaced)));
}

#[test]
fn lists() {
    let mut pods: PodList = [Pod::default(), Pod::default()].into_iter().collect::<List<Pod>>();
    for pod in &mut pods {
        pod.metadata_mut().namespace = "shop".into();
    }
    pods.iter_mut().for_each(|pod: &mut Pod| pod.metadata.generation += 1);
    assert!(pods.iter().all(|pod| pod.metadata().namespace == "shop"));
    assert_eq!(pods.into_iter().map(|pod| pod.metadata.generation).sum::<i64>(), 2);
}

#[test]
fn maps() {
    let labels: Map<Str> = Map::from([("app", "web")]);
    let found: (Option<&Str>, Option<&str>) = (labels.get("zone"), labels.get_str("app"));
    assert_eq!(found, (None, Some("web")));
    let sorted: BTreeMap<String, String> = labels.clone().into();
    let hashed: HashMap<String, String> = labels.clone().into();
    assert_eq!([Map::<Str>::from(sorted), Map::from(hashed)], [labels.clone(), labels]);
}

#[test]
fn map_entries() {
    let mut counts: Map<i64> = Map::new();
    *counts.entry("a").or_default() += 1;
    counts.entry("a").and_modify(|count: &mut i64| *count += 1).or_insert(9);
    match counts.entry("b") {
        Entry::Vacant(entry) => assert_eq!(*entry.insert(3), 3),
        Entry::Occupied(entry) => panic!("{}", entry.key()),
    }
    counts.retain(|_: &Str, count: &mut i64| *count > 2);
    assert_eq!(counts.iter().collect::<Vec<(&Str, &i64)>>(), [(&"b".into(), &3)]);
    assert_eq!((counts.remove("b"), counts.contains_key("b"), counts.len()), (Some(3), false, 0));
}

#[test]
fn quantities() {
    let (gibibyte, half): (Quantity, Quantity) =
        (Quantity::binary(1 << 30), Quantity::from_milli(500));
    assert_eq!(gibibyte.format(), QuantityFormat::BinarySi);
    let whole: Option<Quantity> = half.checked_add(&half);
    assert_eq!((whole.unwrap().to_i64(), half.to_f64()), (Some(1), 0.5));
    let debt: Option<Quantity> = Quantity::ZERO.checked_sub(&gibibyte);
    assert_eq!((debt.unwrap().signum(), half.is_zero()), (-1, false));
}

#[test]
fn times() {
    let minute = std::time::Duration::from_secs(60);
    let (start, now): (Time, Time) = (Time::from_unix_seconds(0), Time::now());
    let later: Option<Time> = start.checked_add(minute);
    assert_eq!(later.unwrap().duration_since(start), Some(minute));
    assert!(now.checked_sub(minute).unwrap().unix_seconds() > 0 && Time::ZERO.is_zero());

    let precise: MicroTime = MicroTime::from_unix_micros(1_000_002);
    assert_eq!((precise.unix_micros(), precise.subsec_micros()), (1_000_002_i128, 2_u32));
    let left: Option<Duration> = Duration::ZERO.checked_sub(Duration::from_millis(1500));
    assert_eq!(left.map(|left| (left.as_secs(), left.is_negative())), Some((-1, true)));
}

#[test]
fn a_map_in_order() {
    let mut map: Map<i64> = Map::from([("b", 2), ("a", 1)]);
    map.append(&mut Map::from([("c", 3)]));
    *map.get_mut("c").unwrap() += 1;
    map.values_mut().for_each(|value: &mut i64| *value *= 10);
    let ends: [Option<(&Str, &i64)>; 2] = [map.first_key_value(), map.last_key_value()];
    assert_eq!(ends, [map.get_key_value("a"), Some((&"c".into(), &40))]);
    assert_eq!(map.remove_entry("b"), Some(("b".into(), 20)));
    assert!(map.keys().cloned().eq(map.clone().into_keys()));
    assert!(map.values().copied().eq(map.clone().into_values()));

    let Entry::Occupied(entry) = map.entry("a") else { panic!() };
    let mut entry: OccupiedEntry<'_, i64> = entry;
    assert_eq!((entry.insert(5), *entry.get(), entry.remove()), (10, 5, 5));
    let Entry::Vacant(entry) = map.entry("a") else { panic!() };
    assert_eq!(VacantEntry::into_key(entry), "a");
}

#[test]
fn durations() {
    let span: Duration = Duration::from_micros(1_500_000);
    let units: [i64; 3] = [span.as_millis(), span.as_micros(), span.as_nanos()];
    assert_eq!((units, span.as_secs_f64()), ([1_500, 1_500_000, 1_500_000_000], 1.5));
    assert_eq!(Duration::MAX.checked_add(Duration::MIN), Some(Duration::from_nanos(-1)));
}
