//! Damaged payloads: both sides must accept or refuse alike, and make the same of what they accept.

use fastrand::Rng;
use kubewire::api::{admission, apiextensions, apps, certificates, core, meta};
use kubewire::{Encoder, Format, Kind, Resource};

use crate::compare::{Case, Target};
use crate::generated::object;
use crate::run::{Run, Shares, inputs};
use crate::{kinds, mutate};

#[test]
#[ignore = "needs the oracle"]
fn oracle_agrees_on_mutated_protobuf() {
    mutated(Format::Protobuf, mutate::protobuf);
}

#[test]
#[ignore = "needs the oracle"]
fn oracle_agrees_on_mutated_json() {
    mutated(Format::Json, mutate::json);
}

/// Applies `mutate` up to three times to generated payloads. [`mutate::bytes`] suits any format.
pub fn mutated(format: Format, mutate: fn(&mut Vec<u8>, &mut Rng)) {
    // A typed read fills in a missing apiVersion or kind. These types also have the odd fields.
    let typed = [
        typed::<core::v1::Pod>(),
        typed::<core::v1::Secret>(),
        typed::<apps::v1::Deployment>(),
        typed::<apiextensions::v1::CustomResourceDefinition>(),
        typed::<admission::v1::AdmissionReview>(),
        typed::<certificates::v1::CertificateSigningRequest>(),
        typed::<meta::v1::APIResourceList>(),
        typed::<meta::v1::Status>(),
    ];
    let mut run = Run::start();
    for _ in 0..inputs() {
        let rng = &mut run.rng;
        let (kind, target) = match rng.u8(..3) {
            0 => rng.choice(typed).unwrap(),
            _ => (*rng.choice(kinds::current()).unwrap(), Target::ANY),
        };
        let mut input = Encoder::new(format).to_vec(&object(&kind, 300, rng)).unwrap();
        for _ in 0..rng.choice([1, 1, 2, 3]).unwrap() {
            mutate(&mut input, rng);
        }
        run.check(Case { target, ..Case::new(format, &input) });
    }
    run.finish(Shares { least_equal: 45, most_allowed: 5 });
}

fn typed<R: Resource>() -> (Kind, Target) {
    (Kind::find(R::API_VERSION, R::KIND).unwrap(), Target::of::<R>())
}
