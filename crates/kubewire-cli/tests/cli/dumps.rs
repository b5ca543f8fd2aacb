//! Inputs of many values, some of them bad, of which no good one may be lost.

use std::io::{BufRead, BufReader, Write};

use base64::prelude::{BASE64_STANDARD, Engine};

use crate::{FORMATS, capture, convert, dump, run, start, text};

/// The output for a ConfigMap of this name, with its newline.
pub fn map(name: &str) -> String {
    format!(
        r#"{{"kind":"ConfigMap","apiVersion":"v1","metadata":{{"name":"{name}"}},"data":{{"k":"a longer value"}}}}"#
    ) + "\n"
}

pub fn map_in(format: &str, name: &str) -> Vec<u8> {
    convert(format, map(name).as_bytes()).clean()
}

/// As `etcdctl get` prints them.
pub fn pairs(pairs: &[(&str, &[u8])]) -> Vec<u8> {
    pairs.iter().flat_map(|(key, value)| [key.as_bytes(), b"\n", value, b"\n"].concat()).collect()
}

#[test]
fn the_samples_give_their_objects() {
    for name in [
        "big-list-then-separator.json.gz",
        "bom-after-separator.yaml",
        "etcd-other-prefix.bin",
        "etcd-w-json.json",
        "flow-bare-keys.yaml",
        "flow-trailing-comma.yaml",
        "helm-comments-only.yaml",
    ] {
        let (stem, suffix) = name.split_once('.').unwrap();
        let gz = if suffix.ends_with("gz") { ".gz" } else { "" };
        assert!(
            convert("json", &dump(name)).clean() == dump(&format!("{stem}.expected.json{gz}")),
            "{name}"
        );
    }
    let cause =
        r#"key "/registry/secrets/demo/s": the value is encrypted by the provider "aescbc""#;
    let output = convert("json", &dump("etcd-encrypted-middle.bin")).despite(&[cause]);
    assert_eq!(output, dump("etcd-encrypted-middle.expected.json"));
    let output = convert("json", &dump("json-lines-with-log-text.jsonl")).despite(&["(line 2, "]);
    assert_eq!(output, dump("json-lines-with-log-text.expected.json"));
}

#[test]
fn from_names_the_format() {
    let from = |format, input: &[u8]| run(&["convert", "--from", format, "--to", "json"], input);
    for format in FORMATS {
        let input = map_in(format, "a");
        for named in FORMATS {
            let outcome = from(named, &input);
            match named == format || (named, format) == ("yaml", "json") {
                true => assert_eq!(text(outcome.clean()), map("a")),
                false => assert!(outcome.despite(&[""]).is_empty(), "{format} as {named}"),
            }
        }
    }
    from("json", &dump("flow-bare-keys.yaml")).refused("bad JSON");
    from("json", &dump("flow-trailing-comma.yaml")).refused("bad JSON");
    from("pb", &dump("etcd-other-prefix.bin")).clean();
    let check = ["check", "--kubernetes", "1.30", "--from", "json"];
    run(&check, &dump("flow-bare-keys.yaml")).refused("bad JSON");
}

#[test]
fn stray_text_costs_no_json_line() {
    let strays = [
        "plain words",
        "level=info msg: a: b",
        "[INFO an open bracket",
        "\"an open quote",
        "panic: x\n\tmain.go:1\n\ngoroutine 1:",
        "--- FAIL: a test",
        "/usr/bin/app has stopped",
        &format!(r#"{{"a":{}"#, "[".repeat(300)),
        r#"{"kind":"ConfigMap","metadata":{"name":"cut"#,
        r#"{"kind":"ConfigMap","metadata":"#,
        r#"{"kind":"ConfigMap" "apiVersion":"v1"}"#,
        r#"{"level":"info"}"#,
    ];
    let (a, b) = (map("a"), map("b"));
    for stray in strays {
        for (input, line) in [(format!("{stray}\n{a}{b}"), 1), (format!("{a}{stray}\n{b}"), 2)] {
            let outcome = convert("json", input.as_bytes());
            let place =
                outcome.stderr.rsplit_once("(line ").expect(&input).1.split(',').next().unwrap();
            assert!((line..line + 3).contains(&place.parse().unwrap()), "{}", outcome.stderr);
            assert_eq!(text(outcome.despite(&[""])), format!("{a}{b}"), "{input}");
        }
    }
    let glued = format!(r#"{{"kind" 1}}{},"spec":{{}}}}"#, a.trim_end());
    let causes = ["(line 1, column 9)", &format!("(line 1, column {})", 10 + a.len())];
    assert_eq!(text(convert("json", glued.as_bytes()).despite(&causes)), a);
}

#[test]
fn joined_files_give_all_their_objects() {
    let (yaml, json, mark) = (text(map_in("yaml", "a")), map("a"), "\u{feff}");
    let flow = json.replace(r#""kind":"#, "kind: ");
    for joined in [
        format!("{mark}---\n{yaml}{mark}---\n{yaml}"),
        format!("{mark}{json}{mark}{json}"),
        format!("{json}{yaml}"),
        format!("{yaml}{json}"),
        format!("{json}---\n{flow}"),
        format!("{flow}{flow}"),
        format!("{json}# a comment\n{json}...\n"),
        format!("---\n{json}{json}--- # end"),
    ] {
        assert_eq!(text(convert("json", joined.as_bytes()).clean()), json.repeat(2), "{joined}");
    }
    let binary =
        [map_in("protobuf", "a"), map_in("cbor", "a"), json.clone().into(), map_in("pb", "a")];
    assert_eq!(text(convert("json", &binary.concat()).clean()), json.repeat(4));

    // The object would look whole without its value.
    let unindented = "kind: ConfigMap\napiVersion: v1\ndata:\n  a: |\n{\"b\": 1}\n";
    convert("json", unindented.as_bytes()).refused("(line 5, column 1)");
}

#[test]
fn json_inside_yaml_stays_there_after_a_json_object() {
    let yaml = format!("kind: ConfigMap\napiVersion: v1\ndata:\n  c.json: |\n    {}", map("inner"));
    let expected = map("a") + &text(convert("json", yaml.as_bytes()).clean());
    assert!(expected.contains(r#"\"inner\""#));
    assert_eq!(text(convert("json", (map("a") + &yaml).as_bytes()).clean()), expected);
}

#[test]
fn text_and_binary_are_found_after_each_other() {
    let (json, yaml, protobuf) = (map("a"), map_in("yaml", "a"), map_in("pb", "a"));
    let pretty = run(&["convert", "--to", "json", "--pretty"], &yaml).clean();
    let good: [&[&[u8]]; 3] = [
        &[&protobuf, &yaml, b"---\n", &yaml],
        &[&protobuf, &pretty, &protobuf],
        &[b"compact_rev_key\n12\n", &yaml, b"---\n", &yaml, &protobuf],
    ];
    for parts in good {
        assert_eq!(text(convert("json", &parts.concat()).clean()), json.repeat(3));
    }
    let encrypted = b"k8s:enc:aescbc:v1:k:xxxx\n";
    let with_one_bad: [&[&[u8]]; 4] = [
        &[encrypted, b"---\n", &yaml, &protobuf],
        &[encrypted, &pretty, &protobuf],
        &[&json.as_bytes()[..30], &protobuf, &protobuf],
        &[json.as_bytes(), b"/usr/bin/app\n", json.as_bytes()],
    ];
    for parts in with_one_bad {
        assert_eq!(text(convert("json", &parts.concat()).despite(&[""])), json.repeat(2));
    }
}

#[test]
fn cbor_that_is_cut_anywhere_costs_no_other() {
    let [a, b, c] = ["a", "b", "c"].map(|name| map_in("cbor", name));
    for len in 4..a.len() {
        let outcome = convert("json", &[&a[..len], &b, &c].concat());
        assert_eq!((outcome.code, text(outcome.stdout)), (1, map("b") + &map("c")), "{len}");
    }
}

#[test]
fn each_of_many_bad_documents_has_its_line() {
    let input = "a: @\n---\n".repeat(2000) + &text(map_in("yaml", "a"));
    let places: Vec<String> = (0..2000).map(|index| format!("(line {}, ", 2 * index + 1)).collect();
    let places: Vec<&str> = places.iter().map(String::as_str).collect();
    assert_eq!(text(convert("json", input.as_bytes()).despite(&places)), map("a"));
}

#[test]
fn a_bad_value_of_etcd_costs_no_other() {
    let (protobuf, cbor) = (map_in("protobuf", "bad"), map_in("cbor", "bad"));
    let mut random = fastrand::Rng::with_seed(1);
    let ciphertext: Vec<u8> = (0..3000).map(|_| random.u8(..)).collect();
    let encrypted = [&b"k8s:enc:kms:v2:vault:\n{ \n/\x01"[..], &ciphertext].concat();
    let values = [
        &encrypted,
        &ciphertext,
        &b"hello"[..],
        br#"{"health":"true"}"#,
        &protobuf[..30],
        &protobuf[..protobuf.len() - 8],
        &cbor[..20],
    ];
    for format in ["protobuf", "json", "cbor"] {
        let (a, b) = (map_in(format, "a"), map_in(format, "b"));
        for value in values {
            let input = pairs(&[("/k/a", &a), ("/k/bad", value), ("/k/b", &b)]);
            let output = convert("json", &input).despite(&[r#"key "/k/bad""#]);
            assert_eq!(text(output), map("a") + &map("b"), "{}", value.escape_ascii());
        }
        let values_only = [&a[..], &encrypted, &b, b""].join(&b'\n');
        assert_eq!(
            text(convert("json", &values_only).despite(&["encrypted"])),
            map("a") + &map("b")
        );
    }
    let junk = [map_in("pb", "a"), b"junk".into(), map_in("pb", "b")].concat();
    assert_eq!(
        text(convert("json", &junk).despite(&["no object starts here (byte "])),
        map("a") + &map("b")
    );
}

#[test]
fn etcd_has_other_keys_too() {
    let (protobuf, json) = (map_in("protobuf", "a"), map("a"));
    let input = pairs(&[
        ("/openshift.io/roles/a b: c", &protobuf),
        ("compact_rev_key", b"1234"),
        ("word", json.as_bytes()),
        ("/yaml", &map_in("yaml", "a")),
        ("PUT\n/watched", &protobuf),
        ("/newer", &[&protobuf[..], b"\x2a\x01x"].concat()),
        ("compact_rev_key", b""),
    ]);
    assert_eq!(text(convert("json", &input).clean()), json.repeat(5));
    let deleted = convert("json", b"DELETE\n/a\n\n");
    assert!(deleted.code == 0 && deleted.stderr.contains(r#"key "/a": the key has no value"#));
    convert("json", b"/a\n").refused("ends after the key");
}

#[test]
fn the_json_of_etcdctl_is_read_value_by_value() {
    let pair = |key: &str, value: &[u8]| {
        let (key, value) = (BASE64_STANDARD.encode(key), BASE64_STANDARD.encode(value));
        format!(r#"{{"key":"{key}","create_revision":2,"version":1,"value":"{value}"}}"#)
    };
    let header = r#"{"cluster_id":14841639068965178418,"revision":5}"#;
    let good =
        ["protobuf", "json", "cbor"].map(|format| pair("/a", &map_in(format, "a"))).join(",");
    let secret = pair("/secret", b"k8s:enc:aescbc:v1:key1:\nk8s\0");
    let values =
        [good.clone(), secret, pair("compact_rev_key", b"7"), vec![&*good; 1500].join(",")];
    let reply =
        format!(r#"{{"header":{header},"kvs":[{}],"more":true,"count":9}}"#, values.join(","));
    let output =
        convert("json", reply.as_bytes()).despite(&[r#"key "/secret": the value is encrypted"#]);
    assert!(text(output) == map("a").repeat(4503));

    let event = format!(
        r#"{{"Header":{header},"Events":[{{"kv":{}}}],"Created":false}}"#,
        pair("/a", map("a").as_bytes())
    );
    let replies = format!("{event}\n{{\"header\":{header}}}\n{event}\n");
    assert_eq!(text(convert("json", replies.as_bytes()).clean()), map("a").repeat(2));
    let cut = format!(r#"{{"header":{header},"kvs":[{good},{{"ke"#);
    assert_eq!(text(convert("json", cut.as_bytes()).despite(&["truncated"])), map("a").repeat(3));

    let cat = "{\"header\":{},\"kind\":\"Cat\",\"kvs\":[],\"apiVersion\":\"a.io/v1\"}\n";
    assert_eq!(text(convert("json", cat.as_bytes()).clean()), cat);
}

#[test]
fn a_damaged_watch_goes_on_at_the_next_event() {
    let expected = capture("watch-error.json");
    for format in ["protobuf", "cbor"] {
        let event = convert(format, &expected).clean();
        let input = [&event[..], &event[..event.len() / 2], &event, &event].concat();
        assert_eq!(
            text(convert("json", &input).despite(&[""])),
            text(expected.repeat(3)),
            "{format}"
        );
    }
}

#[test]
fn objects_come_out_while_the_input_is_open() {
    let json = map("a");
    let inputs = [
        json.trim_end().as_bytes().to_vec(),
        map_in("protobuf", "a"),
        map_in("cbor", "a"),
        [map_in("yaml", "a"), b"---\n".into()].concat(),
        format!("{json}stray {{\n{{\"cut\":\"\n").into_bytes(),
        pairs(&[("/a", b"k8s:enc:aescbc:v1:key1:\xfe"), ("/b", &map_in("protobuf", "a"))]),
    ];
    for input in inputs {
        let mut child = start(&["convert", "--to", "json"]);
        let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
        for _ in 0..3 {
            child.stdin.as_ref().unwrap().write_all(&input).unwrap();
            assert_eq!(lines.next().unwrap().unwrap(), json.trim_end());
        }
        child.wait().unwrap();
    }
}

#[test]
fn a_kind_that_its_group_lacks_gets_the_nearest() {
    let cases = [
        ("batch/v1", "JOB", "Job of batch/v1"),
        ("apps/v1", "Deploymnet", "Deployment of apps/v1"),
        ("v1", "Deployment", "Deployment of apps/v1"),
        ("batch/v2", "CronJob", "CronJob of batch/v1"),
    ];
    for (version, kind, nearest) in cases {
        let object = format!(r#"{{"apiVersion":"{version}","kind":"{kind}"}}"#) + "\n";
        let list = format!(r#"{{"apiVersion":"v1","kind":"List","items":[{object}]}}"#);
        let warning = format!(
            "kubewire: warning: standard input: {version:?} has no kind {kind:?}: the nearest is {nearest}\n"
        );
        let outcome = convert("json", object.repeat(2).as_bytes());
        assert_eq!(
            (outcome.code, &outcome.stderr, text(outcome.stdout)),
            (0, &warning, object.repeat(2))
        );
        assert_eq!(convert("yaml", list.as_bytes()).stderr, warning);
    }
    convert("json", br#"{"apiVersion":"meta.k8s.io/v1","kind":"Table"}"#).clean();
}

#[test]
fn inspect_reads_dumps_too() {
    let tree = run(&["inspect"], &dump("etcd-encrypted-middle.bin")).despite(&["encrypted"]);
    assert!(text(tree).contains(r#"kind: "ServiceAccount""#));
    assert!(text(run(&["inspect"], &dump("etcd-w-json.json")).clean()).contains(r#"name: "a""#));
}
