//! Inputs of many values, some of them bad, of which no good one may be lost.

use std::io::{BufRead, BufReader, Write};

use base64::prelude::{BASE64_STANDARD, Engine};

use crate::{FORMATS, capture, convert, dump, run, start, text};

const STOPPED: &str = "on were not read";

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
                false => outcome.refused("expected"),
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
        "\0\0\0\0",
        &format!(r#"{{"a":{}"#, "[".repeat(300)),
        r#"{"kind":"ConfigMap","metadata":{"name":"cut"#,
        r#"{"kind":"ConfigMap","metadata":"#,
        r#"{"kind":"ConfigMap" "apiVersion":"v1"}"#,
        r#"{"kind":"ConfigMap","apiVersion":"v1"},"data":{}}"#,
        r#"{"level":"info"}"#,
    ];
    let (a, b) = (map("a"), map("b"));
    for stray in strays {
        let outcome = convert("json", format!("{a}{stray}\n{b}{b}").as_bytes());
        let place = outcome.stderr.split_once("(line ").expect(stray).1.split(',').next().unwrap();
        assert!((2..5).contains(&place.parse().unwrap()), "{}", outcome.stderr);
        assert_eq!((outcome.code, text(outcome.stdout)), (1, format!("{a}{b}{b}")), "{stray}");
    }
    let logged = format!("plain words\n{a}{b}");
    let outcome = run(&["convert", "--from", "json", "--to", "json"], logged.as_bytes());
    assert_eq!(text(outcome.despite(&["(line 1, "])), a + &b);
}

#[test]
fn a_json_line_that_is_broken_in_two_is_not_taken_for_yaml() {
    let log = text(dump("audit-split-line.jsonl"));
    let output = text(convert("json", log.as_bytes()).despite(&["(line 3, "]));
    let users: Vec<_> = output
        .lines()
        .map(|line| line.split_once("username\":\"").unwrap().1[..2].to_owned())
        .collect();
    assert_eq!(users, ["an", "bo", "cy"]);
    let alone: String = log.split_inclusive('\n').skip(2).take(2).collect();
    convert("json", alone.as_bytes()).refused("(line 1, ");
}

#[test]
fn damaged_json_is_not_mended_by_reading_it_as_yaml() {
    for spec in ["12\n34", "tr\nue", r#"{"a":1 "b":2}"#, r#"{"a":"x","b"}"#] {
        let json = format!(r#"{{"apiVersion":"x.io/v1","kind":"W","spec":{spec}}}"#);
        convert("json", json.as_bytes()).refused("if this is YAML, use --from yaml");
    }
}

#[test]
fn json_lines_without_their_start_give_the_whole_lines() {
    for rest in [r#"SECRET+a=="}}"#, r#"/SECRET"}}"#, r#"a":"SECRET"}}"#] {
        let outcome = convert("json", format!("{rest}\n{}{}", map("b"), map("c")).as_bytes());
        assert!(!outcome.stderr.contains("SECRET"), "{}", outcome.stderr);
        assert_eq!(text(outcome.despite(&["(line 1, "])), map("b") + &map("c"));
    }
}

#[test]
fn a_line_that_breaks_before_a_nested_object_does_not_give_it() {
    let (a, nested, c) = (map("a"), map("nested"), map("c"));
    let broken = format!("{a}{{\"kind\":\"Event\",\"requestObject\":\n{nested},\"cut\n{c}");
    let outcome = convert("json", broken.as_bytes());
    assert!(
        outcome.code == 1 && outcome.stderr.contains("line above (line 3"),
        "{}",
        outcome.stderr
    );
    assert_eq!(text(outcome.stdout), a + &c);
}

#[test]
fn a_reply_that_a_limit_has_cut_says_so() {
    let value = BASE64_STANDARD.encode(map("a"));
    let reply = format!(
        r#"{{"header":{{"revision":5}},"kvs":[{{"key":"L2E=","value":"{value}"}}],"more":true,"count":2}}"#
    );
    let outcome = convert("json", reply.as_bytes());
    assert!(outcome.code == 0 && outcome.stderr.contains("more keys"), "{}", outcome.stderr);
}

#[test]
fn inspect_passes_over_the_custom_resources_of_a_dump() {
    let values = [map("a").as_bytes(), b"\n", &map_in("protobuf", "b"), b"\n"].concat();
    let outcome = run(&["inspect"], &values);
    assert!(outcome.code == 0 && outcome.stderr.contains("not shown: 1"), "{}", outcome.stderr);
    assert!(text(outcome.stdout).contains("ConfigMap"));
}

#[test]
fn data_is_never_taken_for_an_object() {
    convert("json", &dump("cut-configmap-with-manifests.pb"))
        .refused("the 463 bytes from byte 0 on were not read");
    let output = text(convert("json", &dump("nested-envelope.etcd")).despite(&["/d/holder"]));
    assert!(output.lines().count() == 2 && !output.contains("ghost"), "{output}");

    // As after `echo "$json"`, where the shell turns each `\n` into a line end.
    let holder =
        map("a").replace("a longer value", "\n---\napiVersion: v1\nkind: Namespace\n---\n");
    convert("json", holder.as_bytes()).refused("bad JSON");
}

/// Work that grew with the square would take hours here.
#[test]
fn long_damage_is_refused_in_one_pass() {
    convert("json", r#"{"kind":"Pod","apiVersion":"v1",}"#.repeat(300_000).as_bytes())
        .refused("bad JSON");
    convert("json", &b"\xd9\xd9\xf7".repeat(1_000_000)).refused(STOPPED);
    let cut_lines = convert("json", "{\"a\":\n".repeat(20_000).as_bytes());
    assert_eq!((cut_lines.code, cut_lines.stdout.len()), (1, 0));
}

#[test]
fn joined_files_of_one_format_give_all_their_objects() {
    let (yaml, json, mark) = (text(map_in("yaml", "a")), map("a"), "\u{feff}");
    let flow = json.replace(r#""kind":"#, "kind: ");
    let pretty = text(run(&["convert", "--to", "json", "--pretty"], json.as_bytes()).clean());
    for joined in [
        format!("{mark}---\n{yaml}{mark}---\n{yaml}"),
        format!("{mark}{json}{mark}{json}"),
        format!("{json}{pretty}"),
        format!("{pretty}{mark}{pretty}"),
        format!("{json}---\n{flow}"),
        format!("{flow}---\n{yaml}"),
        format!("{json}# a comment\n{json}"),
    ] {
        assert_eq!(text(convert("json", joined.as_bytes()).clean()), json.repeat(2), "{joined}");
    }

    // The object would look whole without its value.
    let unindented = "kind: ConfigMap\napiVersion: v1\ndata:\n  a: |\n{\"b\": 1}\n";
    convert("json", unindented.as_bytes()).refused("(line 5, column 1)");
}

#[test]
fn an_input_has_one_format() {
    for first in ["json", "protobuf", "cbor"] {
        for second in FORMATS.into_iter().filter(|format| *format != first) {
            let outcome = convert("json", &[map_in(first, "a"), map_in(second, "b")].concat());
            assert_eq!((outcome.code, text(outcome.stdout)), (1, map("a")), "{first}, {second}");
        }
    }
}

#[test]
fn damage_without_a_boundary_after_it_stops_the_reading() {
    let pretty = run(&["convert", "--to", "json", "--pretty"], map("a").as_bytes()).clean();
    for good in [map_in("protobuf", "a"), map_in("cbor", "a"), [&pretty[..], b"\n"].concat()] {
        let input = [&good, &good[..25], b"\xff\xff\xff\xff\xff\xff\xff\xff\n", &good].concat();
        let unread = format!("the {} bytes from byte {} {STOPPED}", good.len() + 34, good.len());
        assert_eq!(text(convert("json", &input).despite(&["", &unread])), map("a"));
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
fn a_bad_value_of_etcd_whose_end_is_known_costs_no_other() {
    let mut random = fastrand::Rng::with_seed(1);
    let ciphertext: Vec<u8> = (0..300_000).map(|_| random.u8(..)).collect();
    let encrypted = [&b"k8s:enc:kms:v2:vault:\n{ \n/\x01"[..], &ciphertext].concat();
    let mut damaged = map_in("protobuf", "bad");
    damaged[24] = 0x7f;
    let values =
        [&encrypted, &b"hello\n/world"[..], br#"{"health":"true"}"#, br#"{"cut"#, &damaged];
    for format in ["protobuf", "json", "cbor"] {
        let (a, b) = (map_in(format, "a"), map_in(format, "b"));
        for value in values {
            let input =
                pairs(&[("/registry/a", &a), ("/registry/bad", value), ("/registry/b", &b)]);
            let output = convert("json", &input).despite(&[r#"key "/registry/bad""#]);
            assert_eq!(text(output), map("a") + &map("b"), "{}", value.escape_ascii());
        }
        let values_only = [&a[..], &encrypted, &b, b"1234", b""].join(&b'\n');
        assert_eq!(
            text(convert("json", &values_only).despite(&["encrypted"])),
            map("a") + &map("b")
        );

        let input = pairs(&[("/k/a", &a), ("/k/bad", &ciphertext), ("/k/b", &b)]);
        assert_eq!(text(convert("json", &input).despite(&[r#"key "/k/bad""#, STOPPED])), map("a"));
    }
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
        ("progress notify: 7\n/later", &protobuf),
        ("compact_rev_key", b""),
    ]);
    assert_eq!(text(convert("json", &input).clean()), json.repeat(5));
    convert("json", b"/registry/a\n\n/registry/b\n\n").refused("no key has a value");
    let deleted = convert("json", format!("PUT\n/a\n{json}\nDELETE\n/a\n\n").as_bytes());
    assert!(deleted.code == 0 && deleted.stderr.contains(r#"key "/a": the key has no value"#));
    convert("json", b"/registry/a\n").refused("ends after the key");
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
    let reply = format!(r#"{{"header":{header},"kvs":[{}],"count":4505}}"#, values.join(","));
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
    assert_eq!(
        text(convert("json", cut.as_bytes()).despite(&["truncated", STOPPED])),
        map("a").repeat(3)
    );

    let cat = "{\"header\":{},\"kind\":\"Cat\",\"kvs\":[],\"apiVersion\":\"a.io/v1\"}\n";
    assert_eq!(text(convert("json", cat.as_bytes()).clean()), cat);
}

#[test]
fn a_watch_of_etcd_gives_the_previous_value_and_tells_of_compaction() {
    let deleted = text(convert("json", &dump("etcdctl-watch-prevkv-delete.json")).clean());
    assert!(deleted.lines().count() == 1 && deleted.contains("precious"), "{deleted}");
    convert("json", &dump("etcdctl-watch-compacted.json")).refused("before 1081 are compacted");
}

#[test]
fn the_protobuf_of_etcdctl_gives_every_object_and_tells_of_a_cut() {
    let (reply, expected) = (dump("etcd-w-protobuf.bin.gz"), dump("etcd-objects.json.gz"));
    assert!(convert("json", &reply).clean() == expected);
    assert!(convert("json", &reply[..reply.len() - 3]).despite(&["truncated"]) == expected);
    let part = convert("json", &reply[..50_000]).despite(&["truncated", STOPPED]);
    assert!(!part.is_empty() && expected.starts_with(&part));
}

#[test]
fn a_damaged_watch_goes_on_at_the_next_frame() {
    let (expected, event) = (capture("watch-error.json"), capture("watch-error.pb"));
    let mut damaged = event.clone();
    damaged[5..20].fill(0xff);
    let input = [&event[..], &damaged, &event].concat();
    assert_eq!(text(convert("json", &input).despite(&["event 1"])), text(expected.repeat(2)));
}

#[test]
fn a_hex_dump_gets_the_command_that_undoes_it() {
    let hex: String = capture("job.pb").iter().map(|byte| format!("{byte:02X}")).collect();
    for dump in [hex.clone(), format!(" value\n-------\n \\x{}\n", hex.to_lowercase())] {
        convert("json", dump.as_bytes()).refused("`xxd -r -p FILE`");
    }
    let log =
        "I0203 04:05:06.7 1 request.go:1] Response Body:\n00000000  6b 38 73 00 0a 0f  |k8s...|\n";
    convert("json", log.as_bytes()).refused("kubectl -v=9");
}

#[test]
fn objects_come_out_while_the_input_is_open() {
    let json = map("a");
    let inputs = [
        json.clone().into_bytes(),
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
fn inspect_shows_what_fills_a_dump_and_the_fields_of_one_key() {
    let dump = dump("etcd-encrypted-middle.bin");
    let usage = text(run(&["inspect"], &dump).clean());
    for row in ["1 51 v1 ServiceAccount", "1 56 (encrypted)", "61 /registry/configmaps/demo/a"] {
        assert!(usage.lines().any(|line| line.split_whitespace().eq(row.split(' '))), "{usage}");
    }
    let one = text(run(&["inspect", "--key", "/registry/serv"], &dump).clean());
    assert!(one.contains(r#"kind: "ServiceAccount""#) && !one.contains("ConfigMap"), "{one}");
    run(&["inspect", "--key", "/none"], &dump).refused("no key starts with");
    run(&["convert", "-t", "json", "--key", "/"], map("a").as_bytes()).refused("--key needs");
}
