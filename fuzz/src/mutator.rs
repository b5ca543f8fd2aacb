//! Changes a payload so that it mostly still decodes, since only then is there an output to compare.

use fastrand::Rng;
use kubewire::arbitrary::{Unstructured, wild};
use kubewire::{Encoder, Format, Object};

use crate::shared::mutate;

fn decodes(input: &[u8]) -> bool {
    kubewire::from_slice(input).is_ok_and(|object: Object| object.is_known())
}

/// libFuzzer's custom mutator: changes `data[..size]` in place, and returns the new size.
pub fn mutate(data: &mut [u8], size: usize, max_size: usize, seed: u32) -> usize {
    let rng = &mut Rng::with_seed(seed.into());
    let (mut start, mut result) = (data[..size].to_vec(), Vec::new());
    // One in four is left to be refused. The corpus has many inputs that no change would mend.
    for attempt in 0..if rng.u8(..4) == 0 { 0 } else { 4 } {
        if attempt == 2 {
            start = generated(rng);
        }
        result = changed(&start, rng);
        if decodes(&result) {
            break;
        }
    }
    if result.is_empty() {
        result = changed(&start, rng);
    }
    result.truncate(max_size.min(data.len()));
    data[..result.len()].copy_from_slice(&result);
    result.len()
}

fn changed(input: &[u8], rng: &mut Rng) -> Vec<u8> {
    let mut output = input.to_vec();
    if input.starts_with(b"k8s") {
        mutate::protobuf(&mut output, rng)
    } else {
        mutate::json(&mut output, rng)
    }
    output
}

fn generated(rng: &mut Rng) -> Vec<u8> {
    let noise = Vec::from_iter((0..rng.usize(..200)).map(|_| rng.u8(..)));
    let object = wild::<Object>().arbitrary(&mut Unstructured::new(&noise)).unwrap();
    Encoder::new(if rng.bool() { Format::Protobuf } else { Format::Json })
        .to_vec(&object)
        .unwrap_or_default()
}
