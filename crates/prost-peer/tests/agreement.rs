//! kubewire against prost's derive, which shares no code with it and knows only the `.proto` files.

use kubewire::api::core::v1::Pod;
use kubewire::arbitrary::Unstructured;
use kubewire::{Encoder, Format, Kind, Object};
use prost::Message;
use stock::k8s;
use stock::k8s::io::apimachinery::pkg::runtime::Unknown;

#[allow(warnings, clippy::all, reason = "prost-build's output")]
mod stock {
    include!(concat!(env!("OUT_DIR"), "/packages.rs"));
}

type Rewrite = fn(&[u8]) -> Vec<u8>;

const KINDS: &[(&str, &str, &str, Rewrite)] = include!(concat!(env!("OUT_DIR"), "/kinds.rs"));

/// prost drops the fields that it does not know, and refuses those of the wrong wire type.
fn rewrite<M: Message + Default>(message: &[u8]) -> Vec<u8> {
    M::decode(message).unwrap().encode_to_vec()
}

fn noise(seed: u64) -> Vec<u8> {
    let mut rng = fastrand::Rng::with_seed(seed);
    std::iter::repeat_with(|| rng.u8(..)).take(4096).collect()
}

#[test]
fn every_kind_survives_a_pass_through_prost() {
    let mut seeds = 0..;
    // This list lacks WatchEvent, and has meta's twin of the `v1` List, which no payload names.
    assert_eq!(KINDS.len(), Kind::all().len());
    for (group, version, name, rewrite) in
        KINDS.iter().filter(|it| (it.0, it.2) != ("meta.k8s.io", "List"))
    {
        let kind = Kind::find(&format!("{group}/{version}"), name).expect(name);
        for seed in seeds.by_ref().take(10) {
            let object = kind.arbitrary_object(&mut Unstructured::new(&noise(seed))).unwrap();
            let ours = Encoder::new(Format::Protobuf).to_vec(&object).unwrap();
            let mut envelope = Unknown::decode(&ours[4..]).unwrap();
            envelope.raw = Some(rewrite(envelope.raw()));
            let theirs = [&ours[..4], &envelope.encode_to_vec()].concat();
            assert_eq!(kubewire::from_slice::<Object>(&theirs).unwrap(), object);
        }
    }
}

#[test]
fn fields_of_one_name_hold_the_same() {
    for seed in 0..50 {
        let ours: Pod = Unstructured::new(&noise(seed)).arbitrary().unwrap();
        let theirs = k8s::io::api::core::v1::Pod::decode(&*ours.encode_to_vec()).unwrap();
        let (metadata, spec) = (theirs.metadata.unwrap(), theirs.spec.unwrap());
        assert_eq!(ours.metadata.name, metadata.name());
        assert_eq!(ours.metadata.generation, metadata.generation());
        assert_eq!(ours.spec.priority, spec.priority);
        assert_eq!(ours.spec.containers.len(), spec.containers.len());
        for (ours, theirs) in ours.spec.containers.iter().zip(spec.containers) {
            assert_eq!(ours.args, theirs.args);
            for (name, limit) in theirs.resources.unwrap().limits {
                assert_eq!(ours.resources.limits[name.as_str()].as_str(), limit.string());
            }
        }
    }
}
