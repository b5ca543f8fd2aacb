//! Views, against the owned decode.

#[allow(dead_code, reason = "the tests of views use the rest")]
#[path = "../../tests/view/same.rs"]
mod same;

use kubewire::api::apiextensions::v1::CustomResourceDefinition;
use kubewire::api::coordination::v1::Lease;
use kubewire::api::core::v1::{Pod, PodList, Secret, Service};
use kubewire::arbitrary::{Arbitrary, Unstructured};
use kubewire::{Limits, Resource, View};

use self::same::{Same, assert_agrees};
use crate::support::{envelope, noise};

/// How to check a bare message of one kind, and how to generate one.
type Kind = (fn(&[u8], Limits), fn(u64) -> Vec<u8>);

const KINDS: [Kind; 6] = [
    kind::<Pod>(),
    kind::<PodList>(),
    kind::<CustomResourceDefinition>(),
    kind::<Lease>(),
    kind::<Secret>(),
    kind::<Service>(),
];

const fn kind<R: Resource + for<'a> Arbitrary<'a>>() -> Kind
where
    for<'a> &'a View<R>: Same<R>,
{
    let check = |message: &[u8], limits| _ = assert_agrees::<R>(&envelope::<R>(message), limits);
    let generate = |seed| {
        let object: R = Unstructured::new(&noise(seed)[..600]).arbitrary().unwrap();
        prost::Message::encode_to_vec(&object)
    };
    (check, generate)
}

/// The first byte chooses the kind, and the second the limits. The rest is a message.
pub fn view(input: &[u8]) {
    let [kind, limit, message @ ..] = input else { return };
    let limits = match usize::from(*limit) {
        0 => Limits::new(),
        depth @ ..16 => Limits::new().with_depth(depth),
        memory => Limits::new().with_memory((memory - 16).pow(2)),
    };
    KINDS[usize::from(*kind) % KINDS.len()].0(message, limits);
}

pub(crate) fn seeds() -> Vec<Vec<u8>> {
    let seed = |index: u8| {
        let message = KINDS[usize::from(index) % KINDS.len()].1(index.into());
        [vec![index, 0], message].concat()
    };
    (0..96).map(seed).collect()
}
