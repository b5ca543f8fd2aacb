//! The answers in the tables are those of Go: kubectl's reader and `JSONToYAML`.

use super::*;
use crate::error::Segment;
use crate::{Error, ErrorKind, Limits};

const READ: &[(&str, &[&str])] = &[
    ("[yes, No, on, OFF, y, n, ~, yEs]", &[r#"[true,false,true,false,true,false,null,"yEs"]"#]),
    ("[0644, 089, 0x1F, 0b11, 0o17, 1_000, -0, +1]", &["[420,89,31,3,15,1000,0,1]"]),
    (
        "[1e3, .5, 1., 1e999, 18446744073709551615]",
        &[r#"[1000,0.5,1,"1e999",18446744073709551615]"#],
    ),
    (
        r#"[2001-02-03, 1:30, "1", !!str 1, !!float 1, !x 1]"#,
        &[r#"["2001-02-03","1:30","1","1",1,"1"]"#],
    ),
    ("a: !!binary aGk=", &[r#"{"a":"hi"}"#]),
    ("1: a\nyes: b\n1e6: c\n0x10: d", &[r#"{"1":"a","16":"d","1e+06":"c","true":"b"}"#]),
    ("a: 1\na: 2", &[r#"{"a":2}"#]),
    ("a: .inf\na: 2", &[r#"{"a":2}"#]),
    ("a: &x {k: 1, j: 1}\nb: {k: 2, <<: *x, j: 2}", &[r#"{"a":{"j":1,"k":1},"b":{"j":2,"k":1}}"#]),
    (r#"x: {<<: [{k: 1}, {k: 2, j: 2}], "<<": 3}"#, &[r#"{"x":{"\u003c\u003c":3,"j":2,"k":1}}"#]),
    ("a: &x [&x 1, *x]\nb: *x", &[r#"{"a":[1,1],"b":1}"#]),
    ("---\n# none\n---\na: 1\n--- # two\nb: 2\n---\nnull\n---", &[r#"{"a":1}"#, r#"{"b":2}"#]),
    ("a: 1\n...\nb: 2", &[r#"{"a":1}"#]),
    ("\u{feff}a: |\r\n  x\r\n  y\r\n", &[r#"{"a":"x\ny\n"}"#]),
    ("a: |\r\r\n  x\r\r\n  y", &[r#"{"a":"x\ny\n"}"#]),
    ("a: \"x\ny\"\nb: [\n1]", &[r#"{"a":"x y","b":[1]}"#]),
    ("- \"it\\'s\"\n- it\\'s \\/\n- 'a\\'", &[r#"["it's","it\\'s \\/","a\\"]"#]),
    ("[hi!, 'hi!', host:, a::]", &[r#"["hi!","hi!","host:","a::"]"#]),
    ("[\"\\U000F0000!,\", \u{f0001}!, b]", &["[\"\u{f0000}!,\",\"\u{f0001}!\",\"b\"]"]),
    ("\u{ff21}: 1", &["{\"\u{ff21}\":1}"]),
];

const REFUSED: &[&str] = &[
    "a: .inf",
    "~: a",
    "? [a]\n: b",
    "a: *b",
    "&a [*a]",
    "<<: 1",
    "a: !!int x",
    "a: !!binary a",
    r#"a: "\/""#,
    r#"a: "\"#,
    "[a?b]",
    "[!<a>, b]",
    "a: b: c",
    "a:\n\tb: 1",
    "a: \u{1}",
    "--- a",
];

const WRITTEN: &[(&str, &str)] = &[
    (
        r#"{"b":[1,[2,[]],{"c":{},"d":null}],"a":true}"#,
        "a: true\nb:\n- 1\n- - 2\n  - []\n- c: {}\n  d: null\n",
    ),
    (
        r#"{"a10":1,"a2":1,"a02":1,"B":1,"_":1,"a":0,"a":1}"#,
        "_: 1\nB: 1\na: 1\na2: 1\na02: 1\na10: 1\n",
    ),
    (
        "[1.0,1000000.0,1000000,1e-5,0.0001,-0,-0.0,1e21]",
        "- 1\n- 1e+06\n- 1000000\n- 1e-05\n- 0.0001\n- 0\n- -0\n- 1e+21\n",
    ),
    (
        "[18446744073709551616,2.9802322387695312e-8]",
        "- 1.8446744073709552e+19\n- 2.9802322387695312e-08\n",
    ),
    (
        r#"["","y","0644","1e3","1:30","2001-2-28","2001-2-29"]"#,
        "- \"\"\n- \"y\"\n- \"0644\"\n- \"1e3\"\n- \"1:30\"\n- \"2001-2-28\"\n- 2001-2-29\n",
    ),
    (
        r#"["- a","a: b","a #b","*","'"," a","a:b","---"]"#,
        "- '- a'\n- 'a: b'\n- 'a #b'\n- '*'\n- ''''\n- ' a'\n- a:b\n- '---'\n",
    ),
    (
        r#"["a\nb","a\n","a\n\n"," a\nb","a \nb","\n"]"#,
        "- |-\n  a\n  b\n- |\n  a\n- |+\n  a\n\n- |2-\n   a\n  b\n- \"a \\nb\"\n- |2+\n\n",
    ),
    (
        "[\"a\\tb\",\"\\u001b\\u0001\",\"\u{e9}\u{1f600}\",\"\\ufeffa\",\"a\\u2028b\"]",
        "- \"a\\tb\"\n- \"\\e\\x01\"\n- \"\u{e9}\\U0001F600\"\n- \"\\uFEFF\\x61\"\n- 'a\u{2028}  b'\n",
    ),
    (r#"{"a\nb":[1],"y":"n"}"#, "? |-\n  a\n  b\n: - 1\n\"y\": \"n\"\n"),
];

fn read_with(yaml: &[u8], limits: Limits) -> Result<Vec<String>, Error> {
    documents(yaml, &limits)
        .map(|document| Ok(String::from_utf8(document?.json).unwrap()))
        .collect()
}

fn read(yaml: &str) -> Result<Vec<String>, Error> {
    read_with(yaml.as_bytes(), Limits::new())
}

fn write(json: &str) -> String {
    let mut out = Vec::new();
    from_json(json.as_bytes(), &mut out).unwrap();
    String::from_utf8(out).unwrap()
}

#[test]
fn reads_what_go_reads() {
    for (yaml, json) in READ {
        assert_eq!(read(yaml).unwrap(), *json, "{yaml:?}");
    }
}

#[test]
fn refuses_what_go_refuses() {
    for yaml in REFUSED {
        assert!(read(yaml).unwrap_err().line_and_column().is_some(), "{yaml:?}");
    }
}

#[test]
fn a_comma_after_a_tag_is_an_error_and_not_a_panic() {
    assert_eq!(read("[!!str, a]").unwrap_err().kind(), ErrorKind::Syntax);
}

#[test]
fn reads_utf16() {
    for unit in [u16::to_le_bytes, u16::to_be_bytes] {
        let yaml: Vec<u8> = "\u{feff}a: 😀\r\n---\r\nb: 2".encode_utf16().flat_map(unit).collect();
        assert_eq!(read_with(&yaml, Limits::new()).unwrap(), [r#"{"a":"😀"}"#, r#"{"b":2}"#]);
        let cut = read_with(&yaml[..yaml.len() - 1], Limits::new());
        assert_eq!(cut.unwrap_err().kind(), ErrorKind::Truncated);
    }
}

#[test]
fn errors_give_the_place_and_never_the_value() {
    for (yaml, place) in [
        ("a: 1\n---\né: !!int hunter2", (3, 4)),
        ("a: [b!, *hunter2]", (1, 9)),
        ("a: 'hunter2\nb: 1\n", (1, 4)),
        ("a: 1\nhunter2\nb: 1", (2, 1)),
        ("a: 1\n--- hunter2", (2, 4)),
    ] {
        let error = read(yaml).unwrap_err();
        assert_eq!(error.line_and_column(), Some(place), "{error}");
        assert!(!error.to_string().contains("hunter2"), "{error}");
    }
}

#[test]
fn reports_duplicate_keys() {
    let yaml = b"a:\n- {}\n- {x.y: 1, x.y: 2, x.y: 3}\nb: {<<: {c: 1}, c: 2}";
    let document = documents(yaml, &Limits::new()).next().unwrap().unwrap();
    assert_eq!(document.duplicate_keys, [r#"a[1]["x.y"]"#, "b.c"]);
}

#[test]
fn locates_a_field_or_its_nearest_parent() {
    let mut documents = documents(b"a: 1\n---\n# two\na:\n- x\n- b: 1\n  c: 2\n", &Limits::new());
    assert_eq!(documents.nth(1).unwrap().unwrap().line, 4);
    let paths = ["a[1].c", "a[1].missing"].map(Segment::all_of);
    assert_eq!(documents.locate(&paths), Some(vec![(7, 3), (6, 3)]));
}

#[test]
fn limits_are_named() {
    let limits = Limits::new().with_depth(4).with_memory(5000).with_input_size(9000);
    let long = "x".repeat(1000);
    let aliases = format!("[&a {long}, *a, *a]\n---\n");
    for (yaml, name) in [
        ("[".repeat(5000), "depth limit"),
        ("a: &a [[[1]]]\nb: [*a]".to_owned(), "depth limit"),
        (long.repeat(6), "memory limit"),
        (aliases.repeat(3), "memory limit"),
        (long.repeat(10), "input size limit"),
    ] {
        let error = read_with(yaml.as_bytes(), limits).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Limit);
        assert!(error.to_string().contains(name), "{error}");
    }
}

#[test]
fn aliases_cannot_multiply() {
    let levels = (0..80).map(|level| format!("- &a{} [*a{level}, *a{level}]\n", level + 1));
    let error = read(&format!("- &a0 x\n{}", levels.collect::<String>())).unwrap_err();
    assert!(error.to_string().contains("alias limit"), "{error}");
}

#[test]
fn depth_needs_no_stack() {
    let json = "[".repeat(10_000) + &"]".repeat(10_000);
    let limits = Limits::new().with_depth(usize::MAX);
    assert_eq!(read_with(write(&json).as_bytes(), limits).unwrap(), [json]);
}

#[test]
fn writes_what_go_writes() {
    for (json, yaml) in WRITTEN {
        assert_eq!(write(json), *yaml);
    }
}

#[test]
fn folds_long_text_and_sets_long_keys_apart() {
    let words = "word ".repeat(15);
    let json = format!(r#"{{"k":"{words}word word end"}}"#);
    assert_eq!(write(&json), format!("k: {words}word\n  word end\n"));
    let key = "k".repeat(129);
    assert_eq!(write(&format!(r#"{{"{key}":1}}"#)), format!("? {key}\n: 1\n"));
}

#[test]
fn keeps_text_that_go_corrupts_or_refuses() {
    let long_key = format!(r#"{{"{}":1}}"#, "k".repeat(2000));
    for json in [
        r#"{"\u003c\u003c":{"a":1}}"#,
        "[\"a\u{85}b\u{7f}\u{ffff}\"]",
        r#"["a\n\u2028"]"#,
        &long_key,
    ] {
        assert_eq!(read(&write(json)).unwrap(), [json]);
    }
}

#[test]
fn an_item_has_the_bytes_that_it_has_in_its_list() {
    for (item, _) in WRITTEN {
        let mut out = b"items:\n".to_vec();
        item_from_json(item.as_bytes(), &mut out).unwrap();
        assert_eq!(out, write(&format!(r#"{{"items":[{item}]}}"#)).as_bytes());
    }
}
