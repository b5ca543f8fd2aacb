//! Generated objects, whole and with their bytes changed.

use fastrand::Rng;
use kubewire::api::apiextensions::v1::CustomResourceDefinition;
use kubewire::api::coordination::v1::Lease;
use kubewire::api::core::v1::{Pod, PodList, Secret, Service};
use kubewire::api::resource::v1::*;
use kubewire::arbitrary::{Arbitrary, Unstructured};
use kubewire::{Decoder, Limits, Resource, View, protobuf};
use prost::encoding::encode_varint;

use crate::counting::measure;
use crate::same::{Compare, Same, assert_agrees, messages};
use crate::support::{envelope, field, noise, split};

// Maps of messages, and lists of bools.
messages! {
    ResourceSlice: metadata spec;
    ResourceSliceSpec: devices shared_counters;
    Device: name attributes consumes_counters;
    DeviceAttribute: bools ints;
    DeviceCounterConsumption: counters;
    CounterSet: name counters;
    Counter: value;
    CounterRequirement: value value_from;
    CounterValueFrom: capacity_name;
}

const TEXTS: [&[u8]; 9] = [
    b"",
    b"\xff",
    b"a\xe2\x82 is cut short",
    b"1.5Gi",
    b"0.5Ki",
    b"1e3",
    b"9223372036854775807",
    b"10000e2147483647",
    b"1x",
];

/// Changes one field, at any depth.
fn change(message: &[u8], random: &mut Rng) -> Vec<u8> {
    let fields = split(message).filter(|fields| !fields.is_empty());
    let Some(fields) = fields else { return random.choice(TEXTS).unwrap().to_vec() };
    let mut parts: Vec<Vec<u8>> = fields.iter().map(|(_, whole, _)| whole.to_vec()).collect();
    let [at, other] = [(); 2].map(|()| random.usize(..parts.len()));
    let (number, whole, payload) = fields[at];
    match (random.u8(..28), payload) {
        (0, _) => parts[at].clear(),
        (1, _) => parts.insert(other, whole.to_vec()),
        (2, _) => parts.swap(at, other),
        (3, _) => parts.insert(at, field(number + random.u32(..2) * 70, b"\x08\x01")),
        (4, _) => parts.push(field(random.u32(1..70), random.choice(TEXTS).unwrap())),
        (5, _) => parts[at][random.usize(..whole.len())] ^= 1 << random.u8(..8),
        (6, Some(payload)) => parts.insert(other, field(number, &change(payload, random))),
        (7, Some(payload)) if let Some(inner) = split(payload) => {
            let half: usize = inner[..inner.len() / 2].iter().map(|field| field.1.len()).sum();
            parts[at] = field(number, &payload[..half]);
            parts.push(field(number, &payload[half..]));
        }
        (_, Some(payload)) => parts[at] = field(number, &change(payload, random)),
        (..12, None) => parts[at] = field(number, b"\x01\x80\x01"),
        (_, None) => {
            parts[at].clear();
            encode_varint(u64::from(number) << 3, &mut parts[at]);
            encode_varint(random.u64(..) >> random.u8(..64), &mut parts[at]);
        }
    }
    parts.concat()
}

fn generated<R: Resource + for<'a> Arbitrary<'a>>(seed: u64) -> Vec<u8> {
    prost::Message::encode_to_vec(&R::arbitrary(&mut Unstructured::new(&noise(seed))).unwrap())
}

fn is_read_in_place<R: Resource>(body: &[u8]) -> bool {
    let (view, heap) = measure(|| protobuf::view::<R>(body));
    view.is_ok() && heap.kept == 0
}

/// The least value of a limit at which a decode succeeds.
fn least(decodes: impl Fn(usize) -> bool) -> usize {
    let (mut low, mut high) = (0, 1 << 22);
    while low < high {
        let middle = (low + high) / 2;
        if decodes(middle) { high = middle } else { low = middle + 1 }
    }
    low
}

fn check<R: Resource + for<'a> Arbitrary<'a>>(seeds: u64)
where
    for<'a> &'a View<R>: Same<R>,
{
    let (mut in_place, mut copied, mut refused) = (0, 0, 0);
    for seed in 0..seeds {
        let (message, mut random) = (generated::<R>(seed), Rng::with_seed(seed));
        assert!(is_read_in_place::<R>(&envelope::<R>(&message)), "{seed}");
        let mut messages = vec![[message.clone(), generated::<R>(seed + 1000)].concat()];
        for changes in [0, 1, 1, 1, 1, 1, 1, 1, 1, 2, 2, 3, 5] {
            messages.push((0..changes).fold(message.clone(), |from, _| change(&from, &mut random)));
        }
        for body in messages.iter().map(|message| envelope::<R>(message)) {
            match (assert_agrees::<R>(&body, Limits::new()), is_read_in_place::<R>(&body)) {
                (false, _) => refused += 1,
                (true, false) => copied += 1,
                (true, true) => in_place += 1,
            }
        }
        let body = envelope::<R>(&messages[1 + seed as usize % 4]);
        for with in [Limits::with_memory, Limits::with_depth] {
            let decodes = |limit| {
                Decoder::new().with_limits(with(Limits::new(), limit)).decode::<R>(&body).is_ok()
            };
            let least = least(decodes);
            for limit in [least.saturating_sub(1), least] {
                assert_agrees::<R>(&body, with(Limits::new(), limit));
            }
        }
    }
    let counts = [in_place, copied, refused];
    assert!(counts.iter().all(|&count| count > seeds / 2), "{counts:?}");
}

#[test]
fn pods() {
    check::<Pod>(80);
    check::<PodList>(20);
}

#[test]
fn other_kinds() {
    check::<CustomResourceDefinition>(60);
    check::<Lease>(60);
    check::<ResourceSlice>(60);
    check::<Secret>(60);
    check::<Service>(60);
}
