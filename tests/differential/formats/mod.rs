//! YAML and CBOR against Go.

mod allowed;
mod cbor;
mod cbor_items;
mod excuses;
mod yaml;

use fastrand::Rng;
use kubewire::api::runtime::RawExtension;
use kubewire::{Encoder, Format, Object};
use serde_json::json;

use crate::generated::object;
use crate::kinds::{self, shared_with_go};
use crate::oracle::{self, format_names};
use crate::run::{Run, Shares, values_per_kind};

fn encode(format: Format, object: &impl kubewire::Encode) -> Vec<u8> {
    Encoder::new(format).to_vec(object).unwrap()
}

/// Gives `check` values of every kind, and each time a payload that Go made of that kind.
fn for_every_kind(
    format: Format,
    shares: Shares,
    mut check: impl FnMut(&mut Run, &Object, Option<&[u8]>),
) {
    let mut run = Run::start();
    // A WatchEvent does not say what it is. The tests of streams cover it.
    for kind in shared_with_go().filter(|kind| kind.kind() != "WatchEvent") {
        for _ in 0..values_per_kind() {
            let request = json!({
                "op": "random",
                "apiVersion": kind.api_version(),
                "kind": kind.kind(),
                "seed": run.rng.u64(..),
                "outputs": format_names(&[format]),
            });
            let theirs = oracle::output(&run.oracle.ask(&request).unwrap(), format).ok();
            let ours = object(kind, 2048, &mut run.rng);
            check(&mut run, &ours, theirs.as_deref());
        }
    }
    run.finish(shares);
}

fn small_object(rng: &mut Rng) -> Object {
    object(rng.choice(kinds::current()).unwrap(), 300, rng)
}

/// The JSON that a payload stands for, without any schema.
fn as_json(value: RawExtension) -> Vec<u8> {
    encode(Format::Json, &value).trim_ascii_end().to_vec()
}

/// Puts one of `pieces` at some place, or in place of a few bytes.
fn splice_in(input: &mut Vec<u8>, pieces: &[&[u8]], places: &[usize], rng: &mut Rng) {
    let Some(&at) = rng.choice(places) else { return };
    let end = input.len().min(at + rng.choice([0, 0, 1, 2]).unwrap());
    input.splice(at..end, rng.choice(pieces).unwrap().iter().copied());
}
