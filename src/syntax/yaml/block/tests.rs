//! The fast path is held to the parser.

use fastrand::Rng;
use serde_json::{Value, json};

use super::super::budget::Budget;
use super::super::compose::compose;
use super::super::{from_json, tree};
use super::to_json;
use crate::Limits;

#[rustfmt::skip]
const PIECES: &[&str] = &[
    "a", "b", "key", " ", " ", "  ", "\n", "\n", "\n\n", "\n ", "\n  ", "\n    ", ":", ": ", ":\n", "- ", "-", "\n- ",
    "#", " #", "'", "''", "\"", "\\", "\\n", "\\\n", "\\ ", "\\x4", "\\u00e9", "\\/", "\\'", "|", "|\n", "|-\n", "|+\n",
    "|2\n", ">", "{}", "[]", "{", "]", ",", "?", "? ", "!", "&a ", "*a", "<<", "%", "@", "---", "...", "1", "0x1", "1.5",
    "~", "yes", ".inf", "é", "\u{a0}", "\u{2028}", "\t", "\r", "a long line that the writer has to fold at some place",
];

fn text(rng: &mut Rng, most: usize) -> String {
    (0..rng.usize(..=most)).map(|_| *rng.choice(PIECES).unwrap()).collect()
}

fn value(rng: &mut Rng, levels: u8) -> Value {
    match rng.u8(if levels == 0 { 3..6 } else { 0..6 }) {
        0 | 1 => (0..rng.u8(..4)).map(|_| (text(rng, 2), value(rng, levels - 1))).collect(),
        2 => (0..rng.u8(..3)).map(|_| value(rng, levels - 1)).collect(),
        3 => rng.choice([json!(null), json!(true), json!(7), json!(0.5)]).unwrap(),
        _ => text(rng, 6).into(),
    }
}

/// Whether the fast path has taken it.
fn agrees(yaml: &[u8], limits: &Limits) -> bool {
    let budget = || Budget::new(limits, yaml.len());
    let Some(fast) = to_json(yaml, &mut budget()) else { return false };
    let shown = String::from_utf8_lossy(yaml);
    let Ok(Some(tree)) = compose(yaml, &mut budget()) else { panic!("{shown:?} is refused") };
    let json = tree.to_json(tree.root, limits.memory(yaml.len())).ok().map(String::from_utf8);
    assert_eq!(Some(String::from_utf8(fast.json)), json, "{shown:?}");
    assert!(tree.duplicate_keys.is_empty() && tree.end >= yaml.len(), "{shown:?}");
    assert_eq!(fast.start, tree.root.offset, "{shown:?}");
    if let Some(offset) = fast.only_item {
        let root = &tree.values[tree.root.value];
        assert!(
            matches!(root, tree::Value::Sequence(it) if it.len() == 1 && it[0].offset == offset),
            "{shown:?}"
        );
    }
    true
}

#[test]
fn what_it_takes_the_parser_reads_alike() {
    let cases = std::env::var("KUBEWIRE_CASES").map_or(20_000, |it| it.parse().unwrap());
    let mut taken = 0;
    for seed in 0..cases {
        let (rng, mut yaml) = (&mut Rng::with_seed(seed), Vec::new());
        let root =
            if rng.bool() { json!([value(rng, 3)]) } else { json!({"a": value(rng, 3), "b": 1}) };
        from_json(root.to_string().as_bytes(), &mut yaml).unwrap();
        for _ in 0..rng.u8(..3) {
            let at = rng.usize(..=yaml.len());
            yaml.splice(at..yaml.len().min(at + rng.usize(..3)), text(rng, 2).bytes());
        }
        taken += u64::from(agrees(&yaml, &Limits::new()));
        agrees(&yaml, &Limits::new().with_depth(rng.usize(..5)).with_memory(rng.usize(..2000)));
        agrees(format!("a: {}", text(rng, 12)).as_bytes(), &Limits::new());
    }
    assert!(taken > cases / 3, "{taken}");
}

#[test]
fn it_takes_what_kubectl_writes() {
    let long = "word ".repeat(40);
    let object = json!({"items": [{
        "f:ports": {"k:{\"port\":80}": {".": {}}}, "args": ["--a=b", ":80", "1", "", [], null],
        "plain": long.trim(), "single": format!("'{long}"), "double": format!("\t{long}"), "lines": "é\n\n b\n",
    }]});
    let mut yaml = b"---\n# A comment.\n".to_vec();
    from_json(object.to_string().as_bytes(), &mut yaml).unwrap();
    assert!(agrees(&yaml, &Limits::new()));
}
