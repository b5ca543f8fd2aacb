//! How an input is cut into reads changes nothing: not the output, the messages or the status.

use crate::dumps::{map, map_in, pairs};
use crate::{FORMATS, capture, convert, dump, gzip};

/// Each member of a gzip is unpacked in reads of its own, so this cuts a read wherever it likes.
#[track_caller]
fn assert_same_in_chunks(input: &[u8], mut next_len: impl FnMut() -> usize) {
    let (mut rest, mut zipped) = (input, Vec::new());
    while !rest.is_empty() {
        zipped.extend(gzip(rest.split_off(..next_len().min(rest.len())).unwrap()));
    }
    let [whole, cut] = [input, &zipped].map(|input| convert("json", input));
    let shown = input[..input.len().min(3000)].escape_ascii();
    assert!(whole.code < 2, "{}\n{shown}", whole.stderr);
    assert_eq!((cut.code, cut.stderr), (whole.code, whole.stderr), "{shown}");
    assert!(cut.stdout == whole.stdout, "{shown}");
}

fn fragments() -> Vec<Vec<u8>> {
    let mut fragments: Vec<Vec<u8>> = FORMATS.map(|format| map_in(format, "é")).into();
    let event = format!(r#"{{"type":"ADDED","object":{}}}"#, map("a"));
    fragments.extend(FORMATS.map(|format| convert(format, event.as_bytes()).clean()));
    fragments.extend(
        ["flow-trailing-comma.yaml", "etcd-w-json.json", "etcd-encrypted-middle.bin"].map(dump),
    );
    fragments.push(pairs(&[("/a", map("a").as_bytes()), ("compact_rev_key", b"7")]));
    let between = [
        "\n",
        "\r\n",
        "\r",
        "  ",
        "---\n",
        "...\n",
        "\u{feff}",
        "# note\n",
        "a log: \"line\n",
        "/key\n",
    ];
    fragments.extend(between.map(Vec::from));
    fragments
}

#[test]
fn mixed_and_damaged_values() {
    let cases = std::env::var("KUBEWIRE_INPUTS").map_or(150, |count| count.parse().unwrap());
    let (fragments, mut random) = (fragments(), fastrand::Rng::with_seed(16));
    for _ in 0..cases {
        let mut input = map("first").into_bytes();
        input.truncate(if random.bool() { 0 } else { usize::MAX });
        for _ in 0..random.usize(1..8) {
            let mut fragment = random.choice(&fragments).unwrap().clone();
            let at = random.usize(..fragment.len());
            match random.u8(..10) {
                0 => fragment.truncate(at + 1),
                1 => fragment[at] = random.u8(..),
                _ => {}
            }
            input.extend(fragment);
        }
        let longest = random.choice([1, 7, 100]).unwrap();
        assert_same_in_chunks(&input, || random.usize(1..=longest));
    }
}

#[test]
fn big_lists_and_what_follows_them() {
    let item = format!(r#"{{"data":{{"k":"{}"}}}}"#, "x".repeat(9000));
    let items = vec![item; 120].join(",");
    let list = format!(
        r#"{{"kind":"ConfigMapList","apiVersion":"v1","metadata":{{"continue":"c"}},"items":[{items}]}}"#
    );
    let mut random = fastrand::Rng::with_seed(16);
    for format in FORMATS {
        let list = convert(format, list.as_bytes()).clean();
        for len in [list.len(), list.len() - 3000] {
            let input =
                [&list[..len], b"\n---\n", &capture("job.json"), &capture("job.pb")].concat();
            assert_same_in_chunks(&input, || random.usize(1..20_000));
        }
    }
}
