//! `Map` against `BTreeMap`.

use std::collections::BTreeMap;

use kubewire::api::meta::v1::PartialObjectMetadata;
use kubewire::map::Entry;
use kubewire::{Decoder, Map, Str};

type Model = BTreeMap<Str, Str>;

/// Each three bytes are an edit, its key and its value.
pub fn map(input: &[u8]) {
    let (mut map, mut model) = (Map::<Str>::new(), Model::new());
    // Maps that may share their entries with `map`, and must not change with it.
    let mut copies = Vec::new();
    for &[edit, key, value] in input.as_chunks().0.iter().take(64) {
        let (count, key, value) = (key, text(key.into()), text(value.into()));
        match edit % 12 {
            0 => assert_eq!(map.insert(&key, &value), model.insert(key.clone(), value)),
            1 => assert_eq!(map.remove_entry(&key), model.remove_entry(&key)),
            2 => assert_eq!(
                map.entry(&key).or_insert(&value),
                model.entry(key.clone()).or_insert(value)
            ),
            3 => match map.entry(&key) {
                Entry::Occupied(entry) => assert_eq!(Some(entry.remove()), model.remove(&key)),
                Entry::Vacant(entry) => assert!(!model.contains_key(entry.key())),
            },
            4 => {
                let replace = |old: &mut Str| std::mem::replace(old, value.clone());
                assert_eq!(map.get_mut(&key).map(replace), model.get_mut(&key).map(replace));
            }
            5 => {
                map.retain(|own_key, own_value| *own_key < key || *own_value < value);
                model.retain(|own_key, own_value| *own_key < key || *own_value < value);
            }
            6 => map.values_mut().chain(model.values_mut()).for_each(|old| *old = value.clone()),
            // Enough of them, and out of order, to turn the map into a tree.
            7 => {
                map.extend(many(count, &value));
                model.extend(many(count, &value));
            }
            8 => {
                let mut other: Map<Str> = many(count, &value).collect();
                map.append(&mut other);
                model.extend(many(count, &value));
                assert!(other.is_empty());
            }
            9 => copies.push((map.clone(), model.clone())),
            10 => {
                let [first, second] = decoded_twice(map);
                copies.push((first, model.clone()));
                map = second;
            }
            _ => {
                map.clear();
                model.clear();
            }
        }
        assert_eq!((map.len(), map.get(&key)), (model.len(), model.get(&key)));
        assert_eq!(map.first_key_value(), model.first_key_value());
        assert_eq!(map.last_key_value(), model.last_key_value());
    }
    copies.push((map, model));
    for (map, model) in copies {
        assert!(map.iter().eq(&model) && map.iter().rev().eq(model.iter().rev()));
        assert_eq!(map, model.clone().into_iter().collect::<Map<Str>>());
        assert!(map.into_iter().eq(model));
    }
}

/// Every third is too long for a `Str` to hold inline.
fn text(number: u16) -> Str {
    format!("{number}{}", if number.is_multiple_of(3) { ".example.com/long" } else { "" }).into()
}

fn many(count: u8, value: &Str) -> impl Iterator<Item = (Str, Str)> {
    (0..u16::from(count)).map(move |index| (text(index * 151 % 400), value.clone()))
}

/// A decoder that shares values gives both the same entries.
fn decoded_twice(labels: Map<Str>) -> [Map<Str>; 2] {
    let mut object = PartialObjectMetadata::default();
    object.metadata.labels = labels;
    let (bytes, mut decoder) = (kubewire::protobuf::to_vec(&object), Decoder::for_cache());
    [(); 2].map(|()| decoder.decode::<PartialObjectMetadata>(&bytes).unwrap().metadata.labels)
}
