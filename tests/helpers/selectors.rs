use fastrand::Rng;
use kubewire::api::meta::v1::{LabelSelector, ObjectMeta};
use kubewire::{ErrorKind, Map, Selector, Str};
use serde_json::{Value, json};

use crate::run::{compare, read};
use crate::shapes::{KEEP, any, pick, sample};

const KEYS: [&str; 4] = ["a", "B", "in", "example.com/a"];
const VALUES: [&str; 8] = ["x", "x", "y_1.z", "notin", "", "5", "007", "12"];

/// A word at or just past the edge of what a key or a value may be.
fn awkward_word(rng: &mut Rng) -> String {
    match rng.u8(..6) {
        0 => "a".repeat(rng.usize(62..66)),
        1 => format!("{}/a", "a".repeat(rng.usize(252..256))),
        2 => format!("922337203685477580{}", rng.u8(6..10)),
        _ => (0..rng.usize(1..5))
            .map(|_| *pick(rng, &['a', 'a', 'Z', '1', '-', '_', '.', '/', '+', 'é']))
            .collect(),
    }
}

fn word(rng: &mut Rng, usual: &[&str]) -> String {
    if rng.u8(..16) == 0 { awkward_word(rng) } else { (*pick(rng, usual)).to_owned() }
}

fn text(rng: &mut Rng) -> String {
    let mut tokens: Vec<String> = Vec::new();
    for _ in 0..rng.usize(..4) {
        let key = word(rng, &KEYS);
        tokens.extend(match *pick(rng, &["", "!", "=", "==", "!=", ">", "<", " in", " notin"]) {
            "" => vec![key],
            "!" => vec!["!".to_owned(), key],
            sign @ (">" | "<") => vec![key, sign.to_owned(), word(rng, &["5", "7", "010"])],
            set @ (" in" | " notin") => {
                let values: Vec<_> = (0..rng.usize(..5)).map(|_| word(rng, &VALUES)).collect();
                vec![
                    key,
                    set.to_owned(),
                    "(".to_owned(),
                    values.join(*pick(rng, &[",", " , "])),
                    ")".to_owned(),
                ]
            }
            sign => vec![key, sign.to_owned(), word(rng, &VALUES)],
        });
        tokens.push(",".to_owned());
    }
    tokens.pop();
    while rng.u8(..5) == 0 {
        let stray =
            *pick(rng, &["", "!", "=", "(", ")", ",", ">", "a", " in ", "\0", "\u{b}", "\u{a0}"]);
        let place = rng.usize(..=tokens.len());
        tokens.splice(place..(place + rng.usize(..2)).min(tokens.len()), [stray.to_owned()]);
    }
    tokens.iter().flat_map(|token| [token, *pick(rng, &["", "", "", "", " ", "\t\r\n"])]).collect()
}

fn labels(rng: &mut Rng) -> Map<Str> {
    let value = any(&[&VALUES[..], &["-3", "+9", "1_0"]].concat());
    let shape: Value = KEYS.iter().map(|key| (*key, value.clone())).collect();
    read::<ObjectMeta>(&json!({"labels": sample(rng, &shape)})).labels
}

#[test]
#[ignore = "needs Go"]
fn oracle_selector_text() {
    let outcomes = ["refused", "matches: true", "matches: false", "no LabelSelector"];
    compare(&outcomes, |run| {
        let (text, labels) = (text(&mut run.rng), labels(&mut run.rng));
        let go = run.ask(json!({"op": "selector_text", "text": text, "labels": labels}));
        let ours = text.parse::<Selector>();
        if text.contains('\0') && ours.is_err() && go.is_ok() {
            return run.count("differs: Go takes a NUL");
        }
        let Some((selector, go)) = run.both(ours, go) else { return };
        run.agree(Some(&*selector.to_string()), go["text"].as_str());
        run.agree_on("matches", selector.matches(&labels), &go);
        run.agree(selector.to_string().parse().ok().as_ref(), Some(&selector));

        let gos = go["labelSelector"].is_object().then(|| read(&go["labelSelector"]));
        let Ok(ours) = text.parse::<LabelSelector>() else {
            run.count("no LabelSelector");
            return run.agree(None, gos);
        };
        run.agree(ours.matches(&labels).ok(), go["matches"].as_bool());
        let size = |it: &LabelSelector| it.match_labels.len() + it.match_expressions.len();
        let values_of = |key: &Str| {
            let printed = selector.to_string().replace("==", "=");
            printed.split(',').filter(|it| it.starts_with(&format!("{key}="))).count()
        };
        if gos.as_ref().is_some_and(|gos| size(gos) < size(&ours))
            && ours.match_labels.keys().any(|key| values_of(key) > 1)
        {
            return run.count("differs: Go drops one of two values for a key");
        }
        run.agree(Some(ours), gos);
    });
}

#[test]
#[ignore = "needs Go"]
fn oracle_label_selectors() {
    compare(&["refused", "matches: true", "matches: false"], |run| {
        let rng = &mut run.rng;
        let (key, value) =
            (any(&[0; 3].map(|_| word(rng, &KEYS))), any(&[0; 3].map(|_| word(rng, &VALUES))));
        let expression = |operators: &[&str], values: Value| json!({KEEP: ["key", "operator", "values"], "key": key, "operator": any(operators), "values": values});
        let shape = json!({
            "matchLabels": {word(rng, &KEYS): value, word(rng, &KEYS): value},
            "matchExpressions": [
                expression(&["In", "NotIn"], json!([value])),
                expression(&["Exists", "DoesNotExist"], json!([])),
                expression(&["Exists", "NotIn", "NotIn", "NotIn", "In", "in", "Gt"], json!([value])),
            ],
        });
        let (selector, labels) = (read::<LabelSelector>(&sample(rng, &shape)), labels(rng));
        let go = run.ask(json!({"op": "label_selector", "selector": selector, "labels": labels}));
        let text = go.as_ref().map_or("<error>", |go| go["text"].as_str().unwrap());
        run.agree(&*selector.to_string(), text);
        if let Some((matches, go)) = run.both(selector.matches(&labels), go) {
            run.agree_on("matches", matches, &go);
        }
    });
}

#[test]
fn bad_text_is_refused_with_its_cause_and_place() {
    for (text, kind, message) in [
        ("a=b,", ErrorKind::Syntax, "expected a label key, found its end (line 1, column 5)"),
        ("a in (b c)", ErrorKind::Syntax, r#"expected `,` or `)`, found "c" (line 1, column 9)"#),
        ("a>b", ErrorKind::Syntax, r#"expected a 64-bit integer, found "b" (line 1, column 3)"#),
        ("a=b\0,c", ErrorKind::InvalidValue, r#""b\0" is not a label value: it must be up to 63"#),
        ("X/a", ErrorKind::InvalidValue, r#""X/a" is not a label key: what stands before the `/`"#),
    ] {
        let error = text.parse::<Selector>().unwrap_err();
        assert!(error.to_string().contains(message), "{error}");
        assert_eq!(error.kind(), kind);
    }
}

#[test]
fn a_value_cannot_pass_for_more_requirements() {
    let expression = json!({"key": "a", "operator": "In", "values": ["b", "c),!d,e in (f"]});
    let selector: LabelSelector = read(&json!({"matchExpressions": [expression]}));
    let error = selector.matches(&Map::new()).unwrap_err();
    assert_eq!(error.path().unwrap(), "matchExpressions[0].values[1]");
    assert!(selector.to_string().parse::<Selector>().is_err());
}

#[test]
fn a_label_selector_holds_all_of_its_text_or_is_refused() {
    assert_eq!("a=1,a=2,a=1".parse::<LabelSelector>().unwrap().to_string(), "a=1,a in (2)");
    assert_eq!(
        "a>1".parse::<LabelSelector>().unwrap_err().to_string(),
        r#"a LabelSelector cannot compare "a" with `>` or `<`; a Selector can"#,
    );
}

/// Reading the label again for each requirement would take 10^11 steps.
#[test]
fn a_long_selector_matches_a_long_label() {
    let selector: Selector = vec!["a>1"; 100_000].join(",").parse().unwrap();
    let mut labels = Map::<Str>::new();
    labels.insert("a", "0".repeat(1_000_000) + "2");
    assert!(selector.matches(&labels));
}
