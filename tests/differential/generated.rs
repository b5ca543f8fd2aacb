//! Values of every kind, made on one side and read on the other.

use fastrand::Rng;
use kubewire::arbitrary::Unstructured;
use kubewire::{Decoder, Encoder, Format, Kind, Object};
use serde_json::{Value, json};

use crate::compare::{Agreement, BOTH, Case, Target, Verdict, same_bytes};
use crate::kinds::shared_with_go;
use crate::oracle::{self, format_name, format_names, to_base64};
use crate::run::{Run, Shares, values_per_kind};

#[test]
#[ignore = "needs the oracle"]
fn oracle_agrees_on_values_made_in_rust() {
    made_in_rust(BOTH);
}

#[test]
#[ignore = "needs the oracle"]
fn oracle_agrees_on_values_made_in_go() {
    made_in_go(BOTH);
}

/// A value from up to `most_noise` bytes, which sets its size.
pub fn object(kind: &Kind, most_noise: usize, rng: &mut Rng) -> Object {
    let mut noise = vec![0; rng.usize(..=most_noise)];
    rng.fill(&mut noise);
    kind.arbitrary_object(&mut Unstructured::new(&noise)).unwrap()
}

/// Go reads each of `formats`, and must write our bytes in all of them. No difference is allowed.
pub fn made_in_rust(formats: &[Format]) {
    let mut run = Run::start();
    for kind in shared_with_go() {
        for _ in 0..values_per_kind() {
            let object = object(kind, 2048, &mut run.rng);
            let written = |&format| (format, Encoder::new(format).to_vec(&object).unwrap());
            let ours: Vec<(Format, Vec<u8>)> = formats.iter().map(written).collect();
            for (format, input) in &ours {
                let reply = run.oracle.ask(&json!({
                    "op": "convert",
                    "input": to_base64(input),
                    "format": format_name(*format),
                    "apiVersion": kind.api_version(),
                    "kind": kind.kind(),
                    "outputs": format_names(formats),
                }));
                run.record(input, reply.and_then(|reply| all_equal(&ours, &reply)));
            }
        }
    }
    run.finish(Shares { least_equal: 100, most_allowed: 0 });
}

fn all_equal(ours: &[(Format, Vec<u8>)], reply: &Value) -> Verdict {
    for (format, bytes) in ours {
        same_bytes(*format, bytes, &oracle::output(reply, *format)?)?;
    }
    Ok(Agreement::Equal)
}

/// We read each of `formats`, and must write Go's bytes in all of them. The JSON that we read has
/// not been through protobuf, so it still has Go's empty lists and nil values.
pub fn made_in_go(formats: &[Format]) {
    let mut run = Run::start();
    for kind in shared_with_go() {
        for _ in 0..values_per_kind() {
            let request = json!({
                "op": "random",
                "apiVersion": kind.api_version(),
                "kind": kind.kind(),
                "seed": run.rng.u64(..),
                "outputs": format_names(formats),
            });
            let reply = run.oracle.ask(&request).unwrap();
            for &format in formats {
                let input = match format {
                    Format::Json => oracle::bytes_of(&reply["directJson"]),
                    _ => oracle::output(&reply, format),
                };
                // Go cannot write every value in every format.
                let Ok(input) = input else { continue };
                match rewritten(format, &input, formats).map(|ours| all_equal(&ours, &reply)) {
                    Ok(equal @ Ok(_)) => run.record(&input, equal),
                    // The format may have lost something, so what counts is how Go reads it.
                    _ => run.check(Case {
                        target: target_of(kind),
                        outputs: formats,
                        ..Case::new(format, &input)
                    }),
                }
            }
        }
    }
    run.finish(Shares { least_equal: 97, most_allowed: 3 });
}

fn rewritten(
    format: Format,
    input: &[u8],
    formats: &[Format],
) -> kubewire::Result<Vec<(Format, Vec<u8>)>> {
    let mut object: Object = Decoder::new().strict(true).decode_as(format, input)?;
    object.discard_unknown_fields();
    formats.iter().map(|&format| Ok((format, Encoder::new(format).to_vec(&object)?))).collect()
}

/// A WatchEvent's JSON does not say what it is.
fn target_of(kind: &Kind) -> Target {
    match kind.kind() {
        "WatchEvent" => Target::of::<kubewire::api::meta::v1::WatchEvent>(),
        _ => Target::ANY,
    }
}
