use base64::prelude::{BASE64_STANDARD, Engine};
use fastrand::Rng;
use kubewire::Format;
use kubewire::api::runtime::RawExtension;
use kubewire::yaml::Documents;
use serde_json::{Value, json};

use super::{allowed, as_json, encode, for_every_kind, small_object, splice_in};
use crate::compare::{Agreement, Case, Verdict, same_bytes};
use crate::mutate;
use crate::oracle::{self, Oracle, to_base64};
use crate::run::{Run, Shares, inputs};

#[rustfmt::skip]
const PIECES: &[&[u8]] = &[
    b"yes", b"Off", b"~", b"0644", b"0x1F", b"1_000", b"1e3", b"-.5", b".inf", b"1:30", b"2001-01-01",
    b"18446744073709551615", b"&a ", b"&a ", b"*a", b"*a ", b"<<: *a\n", b"<<: {x: 1}\n", b"!!str ",
    b"!!int ", b"!!float ", b"!!binary ", b"!x ", b"|\n  ", b">-\n  ", b"|+2\n", b"# c", b"? ", b"- ", b": ",
    b"[a, b]", b"{a: 1, a: 2}", b"'", b"\"", b"\"\\u00e9\\x41\\N\"", b"\n", b"\r\n", b"\t", b"  ", b"---\n",
    b"\n---\n", b"...\n", b"%YAML 1.1\n", b"\xef\xbb\xbf", b"\xc2\x85", b"\xff",
];

#[test]
#[ignore = "needs the oracle"]
fn oracle_agrees_on_yaml_of_every_kind() {
    let shares = Shares { least_equal: 96, most_allowed: 4 };
    for_every_kind(Format::Yaml, shares, |run, object, theirs| {
        let ours = encode(Format::Yaml, object);
        let verdict = compare_written(&mut run.oracle, &encode(Format::Json, object), &ours);
        run.record(&ours, verdict);
        for input in [Some(&ours[..]), theirs].into_iter().flatten() {
            run.check(Case::new(Format::Yaml, input));
        }
    });
}

/// `ours` is our YAML for `json`.
pub fn compare_written(oracle: &mut Oracle, json: &[u8], ours: &[u8]) -> Verdict {
    let reply = oracle.ask(&json!({"op": "json_to_yaml", "input": to_base64(json)}));
    let compared = reply.and_then(|reply| oracle::bytes_of(&reply)).and_then(|theirs| {
        same_bytes(Format::Yaml, ours, &theirs)
            .map(|()| Agreement::Equal)
            .or_else(|difference| allowed::yaml_order(ours, &theirs).ok_or(difference))
    });
    compared.or_else(|difference| {
        let repair = allowed::without_what_go_spoils(json);
        if repair.input == json {
            return Err(difference);
        }
        repair.judge(|json| {
            let rest: RawExtension = kubewire::json::from_slice(json).unwrap();
            let rest = encode(Format::Yaml, &rest);
            if meaning_unspoiled(ours)? != meaning_unspoiled(&rest)? {
                return Err("our YAML differs in more".to_owned());
            }
            compare_written(oracle, json, &rest)
        })
    })
}

fn meaning_unspoiled(yaml: &[u8]) -> Result<Value, String> {
    let json = kubewire::yaml::from_slice(yaml).map(as_json).map_err(|error| error.to_string())?;
    Ok(serde_json::from_slice(&allowed::without_what_go_spoils(&json).input).unwrap())
}

/// A typed read is that of the JSON, which has its own runs, so this compares the JSON itself.
#[test]
#[ignore = "needs the oracle"]
fn oracle_agrees_on_mutated_yaml() {
    let mut run = Run::start();
    for _ in 0..inputs() {
        let mut input = encode(Format::Yaml, &small_object(&mut run.rng));
        for _ in 0..run.rng.u8(1..4) {
            mutate_yaml(&mut input, &mut run.rng);
        }
        // Without the comment, kubectl would take a first `{` for JSON.
        input.splice(..0, *b"#\n");
        let verdict = compare_read(&mut run.oracle, &input, read);
        run.record(&input, verdict);
    }
    run.finish(Shares { least_equal: 19, most_allowed: 3 });
}

fn mutate_yaml(input: &mut Vec<u8>, rng: &mut Rng) {
    if rng.u8(..4) == 0 {
        return mutate::bytes(input, rng);
    }
    let after_space = |&at: &usize| matches!(input[at - 1], b' ' | b'\n');
    let places: Vec<usize> = (1..=input.len()).filter(after_space).collect();
    splice_in(input, PIECES, &places, rng);
}

/// The JSON of each document, one on a line.
pub fn read(input: &[u8]) -> kubewire::Result<Vec<u8>> {
    let documents = Documents::new(input).map(|document| document.map(as_json));
    Ok(documents.collect::<kubewire::Result<Vec<_>>>()?.join(&b'\n'))
}

pub fn compare_read(
    oracle: &mut Oracle,
    input: &[u8],
    read: fn(&[u8]) -> kubewire::Result<Vec<u8>>,
) -> Verdict {
    let mut ask =
        |input: &[u8]| oracle.ask(&json!({"op": "yaml_documents", "input": to_base64(input)}));
    let verdict = match (read(input), ask(input)) {
        (Err(_), Err(_)) => Ok(Agreement::BothRefuse),
        (Ok(_), Err(reason)) => Err(format!("only Go refuses: {reason}")),
        (Err(error), reply @ Ok(_)) => {
            match allowed::yaml_refused(input, &error, |other| ask(other) == reply) {
                Some(repair) => repair.judge(|repaired| compare_read(oracle, repaired, read)),
                None => Err(format!("only we refuse: {error}")),
            }
        }
        (Ok(ours), Ok(reply)) => {
            let decode = |text: &Value| BASE64_STANDARD.decode(text.as_str().unwrap());
            let theirs = reply["documents"].as_array().unwrap().iter().flat_map(decode);
            let theirs: Vec<Vec<u8>> = theirs.collect();
            same_bytes(Format::Json, &ours, &theirs.join(&b'\n')).map(|()| Agreement::Equal)
        }
    };
    verdict.or_else(|difference| {
        let repair = allowed::without_marks(input);
        let unmarked = |input| read(input).ok().map(|json| allowed::without_marks(&json).input);
        if repair.input == input || unmarked(input) != unmarked(&repair.input) {
            return Err(difference);
        }
        repair.judge(|repaired| compare_read(oracle, repaired, read))
    })
}
