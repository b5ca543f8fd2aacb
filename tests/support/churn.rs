//! Caches in which one object in 50 outlives its siblings, as the pods of Jobs do.

use std::collections::VecDeque;

use fastrand::Rng;
use kubewire::api::core::v1::{ConfigMap, Pod};
use kubewire::{Decoder, Object, Packed, protobuf};
use serde_json::json;

use crate::clusters::rolled_out;
use crate::counting::measure;

const OBJECTS: usize = 10_000;
const OF_AN_OWNER: usize = 10;
const FOR_A_SURVIVOR: usize = 50;

/// The payload of an object, from the number of its owner.
pub type Make<'a> = Box<dyn Fn(u64, &mut Rng) -> Vec<u8> + 'a>;

/// Each has its name. `pods` are the templates of Jobs.
pub fn workloads(pods: &[Pod]) -> [(&'static str, Make<'_>); 3] {
    let pod = |owner: u64, rng: &mut Rng| {
        protobuf::to_vec(&rolled_out(&pods[owner as usize % pods.len().min(5)], owner, rng))
    };
    let metadata = |owner: u64, rng: &mut Rng| {
        let uid = |rng: &mut Rng| String::from_iter((0..36).map(|_| rng.digit(16)));
        let (name, owners_uid) = (format!("run-{owner}"), uid(&mut Rng::with_seed(owner)));
        let owner =
            json!({"apiVersion": "a.io/v1", "kind": "Run", "name": name, "uid": owners_uid});
        let version = rng.u32(..).to_string();
        json!({"name": format!("{name}-{version}"), "uid": uid(rng), "resourceVersion": version, "ownerReferences": [owner]})
    };
    let text = |len: usize| {
        let mut rng = Rng::with_seed(0);
        String::from_iter(
            (0..len / 16).map(|_| format!("key{:04}: {:06}\n", rng.u16(..9999), rng.u16(..))),
        )
    };
    let (script, settings) = (text(4500), text(35_000));
    let custom = move |owner, rng: &mut Rng| {
        let (metadata, spec) =
            (metadata(owner, rng), json!({"script": script, "index": rng.u8(..)}));
        let task =
            json!({"apiVersion": "a.io/v1", "kind": "Task", "metadata": metadata, "spec": spec});
        task.to_string().into_bytes()
    };
    let config_map = move |owner, rng: &mut Rng| {
        let metadata = serde_json::from_value(metadata(owner, rng)).unwrap();
        let mut map = ConfigMap { metadata, ..Default::default() };
        map.data.insert("settings", &*settings);
        protobuf::to_vec(&map)
    };
    [
        ("pods, 10 for each owner", Box::new(pod)),
        ("owned custom resources", Box::new(custom)),
        ("owned ConfigMaps of 35 KB", Box::new(config_map)),
    ]
}

/// The bytes of a survivor after churn, and when packed afresh. Each other object stays while the
/// next `lifetime` come.
pub fn heap(make: &Make<'_>, lifetime: usize) -> [f64; 2] {
    let fill = |has_churn: bool| {
        let (mut decoder, mut survivors) = (Decoder::for_cache(), Vec::new());
        let mut others = VecDeque::new();
        for index in (0..OBJECTS).filter(|&index| has_churn || survives(index)) {
            let body = make((index / OF_AN_OWNER) as u64, &mut Rng::with_seed(!index as u64));
            let object: Packed<Object> = decoder.decode(&body).unwrap();
            if survives(index) {
                survivors.push(object)
            } else {
                others.push_back(object)
            }
            others.drain(..others.len().saturating_sub(lifetime));
        }
        (decoder, survivors)
    };
    // What an empty decoder keeps is no object's.
    let empty = measure(|| {
        let mut decoder = Decoder::for_cache();
        decoder.decode::<Packed<Object>>(&make(0, &mut Rng::with_seed(0))).map(|_| decoder).unwrap()
    });
    [true, false].map(|has_churn| {
        let ((_, survivors), heap) = measure(|| fill(has_churn));
        (heap.kept - empty.1.kept) as f64 / survivors.len() as f64
    })
}

fn survives(index: usize) -> bool {
    Rng::with_seed((index / FOR_A_SURVIVOR) as u64).usize(..FOR_A_SURVIVOR)
        == index % FOR_A_SURVIVOR
}
