use std::collections::BTreeMap;
use std::hash::{BuildHasher, RandomState};

use serde::Deserialize;
use serde::de::value::{Error, MapDeserializer};

use super::*;

fn key(number: u32) -> String {
    format!("{number:06}")
}

fn is_tree<V>(map: &Map<V>) -> bool {
    matches!(map.store, Store::Tree(_))
}

#[test]
fn is_as_small_as_a_vec() {
    assert_eq!(size_of::<Map<Str>>(), size_of::<Vec<Str>>());
}

#[test]
fn behaves_as_a_btree_map_in_both_stores() {
    for key_count in [20, 2000] {
        let mut map = Map::<u32>::new();
        let mut model = BTreeMap::<String, u32>::new();
        let mut random = 1_u32;
        for step in 0..20_000 {
            random = random.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
            let key = key((random >> 8) % key_count);
            match random >> 29 {
                0 | 1 => assert_eq!(map.insert(key.as_str(), step), model.insert(key, step)),
                2 => assert_eq!(map.remove(&key), model.remove(&key)),
                3 => assert_eq!(map.get_mut(&key), model.get_mut(&key)),
                4 => assert_eq!(map.get(&key), model.get(&key)),
                5 => {
                    let (value, was_present) = map.slot(key.as_str().into());
                    assert_eq!(was_present, model.contains_key(&key));
                    assert_eq!(value, model.entry(key).or_default());
                }
                6 => assert_eq!(
                    map.entry(key.as_str()).and_modify(|n| *n += 1).or_insert(step),
                    model.entry(key).and_modify(|n| *n += 1).or_insert(step),
                ),
                _ => match map.entry(key.as_str()) {
                    Entry::Occupied(entry) => assert_eq!(Some(entry.remove()), model.remove(&key)),
                    Entry::Vacant(entry) => assert_eq!(entry.into_key().as_str(), key),
                },
            }
        }
        map.retain(|_, value| *value % 3 != 0);
        model.retain(|_, value| *value % 3 != 0);

        assert_eq!(is_tree(&map), key_count == 2000);
        assert_eq!(map.iter().len(), model.len());
        assert!(map.keys().map(Str::as_str).eq(model.keys()));
        assert!(map.values_mut().rev().eq(model.values_mut().rev()));
        assert_eq!(BTreeMap::<String, u32>::from(map), model);
    }
}

#[test]
fn equality_and_hash_ignore_the_order_of_insertion() {
    let rising: Map<u32> = (0..200_000).map(|n| (key(n), n)).collect();
    let falling: Map<u32> = (0..200_000).rev().map(|n| (key(n), n)).collect();
    assert!(!is_tree(&rising) && is_tree(&falling));
    assert!(rising == falling);
    let hasher = RandomState::new();
    assert_eq!(hasher.hash_one(&rising), hasher.hash_one(&falling));
}

#[test]
fn removal_from_the_front_of_a_large_map_does_not_shift() {
    let mut map: Map<u32> = (0..1000).map(|n| (key(n), n)).collect();
    assert_eq!(map.remove(&key(999)), Some(999));
    assert!(!is_tree(&map));
    assert_eq!(map.remove(&key(0)), Some(0));
    assert!(is_tree(&map));
}

#[test]
fn keys_that_are_not_utf8_stay_apart() {
    let (low, high) = (Str::from_wire(b"\xfe"), Str::from_wire(b"\xff"));
    let map = Map::<i32>::from([(high.clone(), 2), (low.clone(), 1)]);
    assert_eq!((map[&low], map[&high]), (1, 2));
    assert_eq!(map.get("\u{fffd}"), None);
}

#[test]
fn the_later_of_two_values_wins() {
    let entries = MapDeserializer::<_, Error>::new([("b", 1), ("a", 2), ("b", 3)].into_iter());
    let mut map = Map::<i32>::deserialize(entries).unwrap();
    assert_eq!(map, Map::from([("a", 2), ("b", 3)]));

    let mut other = Map::from([("a", 4), ("c", 5)]);
    map.append(&mut other);
    assert_eq!(map, Map::from([("a", 4), ("b", 3), ("c", 5)]));
    assert!(other.is_empty());
}

#[test]
fn editing_a_shared_map_leaves_its_clones_alone() {
    let original = Map::<i32>::from([("a", 1), ("c", 3)]);
    let shared = original.clone().into_shared();
    let edits: [fn(&mut Map<i32>); 6] = [
        |map| _ = map.insert("b", 2),
        |map| map.put("d".into(), 4),
        |map| *map.slot("d".into()).0 = 4,
        |map| _ = map.remove("a"),
        |map| map.values_mut().for_each(|value| *value += 1),
        |map| map.retain(|_, value| *value > 1),
    ];
    for edit in edits {
        let (mut edited, mut expected) = (shared.clone(), original.clone());
        edit(&mut edited);
        edit(&mut expected);
        assert_eq!(edited, expected);
        assert_eq!(shared, original);
    }
    assert!(shared.into_iter().eq(original));
}
