//! Objects, several of them, and watches.

use std::io::{BufRead, BufReader, Write};

use crate::{FORMATS, capture, convert, convert_lossy, run, start, text};

const POD: &str = r#"{"kind":"Pod","apiVersion":"v1","metadata":{"name":"a"},"spec":{"containers":null},"status":{}}"#;

#[test]
fn a_job_converts_among_all_formats() {
    let files = ["job.json", "job.pb", "job.yaml", "job.cbor"].map(capture);
    for input in &files {
        assert_eq!(convert("yaml", input).clean(), files[2]);
        for format in FORMATS {
            assert_eq!(convert("yaml", &convert(format, input).clean()).clean(), files[2]);
        }
    }
    assert_eq!(convert("json", &files[1]).clean(), files[0]);
    let pretty = text(run(&["convert", "--to", "json", "--pretty"], &files[1]).clean());
    assert!(pretty.starts_with("{\n  \"kind\": \"Job\",\n") && pretty.ends_with("\n}"));
}

#[test]
fn values_from_etcd_convert() {
    let value = capture("etcd-job.bin");
    let json = convert("json", &value).clean();
    assert!(json.starts_with(br#"{"kind":"Job","apiVersion":"batch/v1""#));
    for ending in ["\n", "\r\n"] {
        assert_eq!(convert("json", &[&value, ending.as_bytes()].concat()).clean(), json);
    }
    let with_key = [b"/registry/jobs/demo/a\n", &value[..], b"\n"].concat();
    assert_eq!(convert("json", &with_key.repeat(2)).clean(), json.repeat(2));
    convert("json", &[&capture("job.cbor"), &b"\n"[..]].concat()).clean();
    convert("json", b"k8s:enc:aescbc:v1:key1:\x01\xfe\n")
        .refused(r#"encrypted by the provider "aescbc""#);
}

#[test]
fn values_from_etcd_may_each_have_their_own_format() {
    let cat = b"{\"apiVersion\":\"a.io/v1\",\"kind\":\"Cat\"}\n".to_vec();
    let manifests = br#"{"kind":"ConfigMap","apiVersion":"v1","data":{"a":"b\n---\nc"}}"#;
    let [cbor, protobuf] = ["cbor", "protobuf"].map(|format| convert(format, manifests).clean());
    let job = capture("etcd-job.bin");
    let values = [&cat, &cat, &protobuf, &cat, &job, &cbor, &cbor, &cat, &cbor, &job];
    let expected = values.map(|value| convert("json", value).clean()).concat();
    for key in ["/registry/a\n", ""] {
        let dump = values.map(|value| [key.as_bytes(), value, b"\n"].concat()).concat();
        assert_eq!(text(convert("json", &dump).clean()), text(expected.clone()));
    }
    let outcome = convert("json", &[&cat, &b"\nk8s:enc:aescbc:v1:key1:\xfe\n"[..]].concat());
    assert!(outcome.stdout == cat && outcome.stderr.contains("encrypted"), "{}", outcome.stderr);

    // Wherever a read ends near the key.
    for before_end in 0..12 {
        let mut file = tempfile::NamedTempFile::new().unwrap();
        let blanks = vec![b'\n'; (128 << 10) - cat.len() - before_end];
        file.write_all(&[b"/registry/a\n", &cat[..], &blanks, b"/registry/a\n", &cat].concat())
            .unwrap();
        let output = run(&["convert", "--to", "json", file.path().to_str().unwrap()], b"");
        assert_eq!(output.clean(), cat.repeat(2));
    }
}

#[test]
fn watches_convert_both_ways() {
    for name in ["watch-changes", "watch-error"] {
        let [json, protobuf] = ["json", "pb"].map(|suffix| capture(&format!("{name}.{suffix}")));
        assert_eq!(convert("json", &protobuf).clean(), json);
        assert_eq!(convert("protobuf", &json).clean(), protobuf);
        let pretty = run(&["convert", "--to", "json", "--pretty"], &protobuf).clean();
        assert_eq!(convert("json", &pretty).clean(), json);
        let yaml = convert("yaml", &json).clean();
        for format in FORMATS {
            assert_eq!(convert("yaml", &convert(format, &yaml).clean()).clean(), yaml);
        }
    }
}

#[test]
fn events_come_out_while_the_input_is_open() {
    let expected = text(capture("watch-error.json"));
    for format in ["json", "protobuf", "cbor"] {
        let event = convert(format, expected.as_bytes()).clean();
        let mut child = start(&["convert", "--to", "json"]);
        let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
        for _ in 0..2 {
            child.stdin.as_ref().unwrap().write_all(&event).unwrap();
            assert_eq!(lines.next().unwrap().unwrap(), expected.trim_end());
        }
        assert!(child.wait().unwrap().success());
    }
}

#[test]
fn a_watch_goes_on_after_a_bad_event_and_tells_of_a_cut() {
    let good = capture("watch-error.json");
    let bad = br#"{"type":"ADDED","object":{"kind":"Pod","apiVersion":"v1","metadata":{"name":"a"},"spec":1}}"#;
    let outcome = convert("json", &[&bad[..], b"\n", &good, &good[..9]].concat());
    assert_eq!((outcome.code, outcome.stdout), (1, good));
    assert_eq!(
        outcome.stderr,
        "kubewire: error: standard input: event 0, name \"a\": spec: expected an object, found a number (line 1, column 89)\n\
         kubewire: error: standard input: truncated: the stream ends inside event 2 (line 3, column 10)\n"
    );
}

#[test]
fn several_documents_stay_several() {
    let json = format!("{POD}\n").repeat(3);
    let yaml = text(convert("yaml", json.as_bytes()).clean());
    assert_eq!(yaml.matches("\n---\n").count(), 2);
    let spaced = format!("---\n# none\n---\n{yaml}---\n");
    for input in [&yaml, &spaced, &POD.repeat(3), &[POD; 3].join("\n---\n")] {
        assert_eq!(text(convert("json", input.as_bytes()).clean()), json);
    }
    assert_eq!(text(convert("json", &convert("cbor", json.as_bytes()).clean()).clean()), json);

    let protobuf = convert("protobuf", yaml.as_bytes());
    assert!(protobuf.code == 0 && protobuf.stderr.contains("several objects"));
    assert_eq!(text(convert("json", &protobuf.stdout).clean()), json);
}

#[test]
fn an_object_with_a_type_is_no_watch() {
    let secret = br#"{"type":"Opaque","kind":"Secret","apiVersion":"v1"}"#;
    assert!(convert("json", secret).clean().starts_with(br#"{"kind":"Secret""#));
}

#[test]
fn a_custom_resource_passes_through_but_not_to_protobuf() {
    let cat = b"{\"apiVersion\":\"a.io/v1\",\"kind\":\"Cat\",\"lives\":9}\n";
    for format in ["json", "yaml", "cbor"] {
        assert_eq!(convert("json", &convert(format, cat).clean()).clean(), cat);
    }
    convert("protobuf", cat).refused(r#"no schema for "Cat""#);
}

#[test]
fn dropping_unknown_fields_warns_or_fails() {
    let pod = br#"{"kind":"Pod","apiVersion":"v1","spec":{"containers":[{"new":1},{"new":2}]}}"#;
    let outcome = convert_lossy("protobuf", pod);
    let warning = "kubewire: warning: standard input: protobuf drops the unknown field spec.containers[0].new\n";
    assert_eq!((outcome.code, outcome.stderr.as_str()), (0, warning));
    convert("protobuf", pod).refused("spec.containers[1].new; --lossy allows that");
    run(&["convert", "--to", "protobuf", "--lossy", "--strict"], pod).refused("--lossy");
    assert_eq!(run(&["convert", "--to", "protobuf", "--strict", "--lossy"], pod).code, 0);
    assert!(text(run(&["convert", "--to", "yaml", "--strict"], pod).clean()).contains("new: 2"));

    let newer = b"k8s\0\n\x09\n\x02v1\x12\x03Pod\x12\x02\x78\x01";
    run(&["convert", "--to", "json", "--strict"], newer).refused("unknown fields: 15");
}

#[track_caller]
fn assert_loses(format: &str, input: &[u8], loss: &str) {
    let outcome = convert_lossy(format, input);
    assert!(outcome.code == 0 && !outcome.stdout.is_empty(), "{}", outcome.stderr);
    assert_eq!(outcome.stderr.matches(loss).count(), 1, "{}", outcome.stderr);
    convert(format, input).refused(loss);
    convert(format, input).refused("--lossy");
}

#[test]
fn duplicate_keys_warn_or_fail() {
    let json = r#"{"kind":"ConfigMap","apiVersion":"v1","new":1,"data":{"a":"1","a":"2"}}"#;
    let yaml = "kind: ConfigMap\napiVersion: v1\ndata:\n  a: x\n  a: z\n";
    let event = format!(r#"{{"type":"ADDED","object":{json}}}"#);
    let custom = r#"{"kind":"Cat","apiVersion":"a.io/v1","toys":[{"a\\":"\"","\u0061\\":2}]}"#;
    let mixed = format!(r#"{{"kind":"List","apiVersion":"v1","items":[{json}]}}"#);
    assert_loses("yaml", custom.replace(r"\u0061", r"\ud83d").as_bytes(), "surrogate");
    for input in [json, yaml, custom, &mixed, &event, &format!("type: ADDED\nobject: {json}\n")] {
        assert_loses("json", input.as_bytes(), "duplicate field");
    }
}

#[test]
fn extra_members_of_an_event_warn_or_fail() {
    let json = format!(r#"{{"type":"ADDED","object":{POD},"surplus":1}}"#);
    for input in [json, format!("type: ADDED\nobject: {POD}\nsurplus: 1\n")] {
        assert_loses("json", input.as_bytes(), "surplus");
    }
}

#[test]
fn strings_that_are_not_utf8_warn_or_fail() {
    let pod = POD.replace(r#""a""#, r#""~~ \\ufffd \ufffd""#);
    let event = format!(r#"{{"type":"ADDED","object":{pod}}}"#);
    for json in [pod, event] {
        let mut protobuf = convert("protobuf", json.as_bytes()).clean();
        for format in FORMATS {
            convert(format, &protobuf).clean();
        }
        let at = protobuf.windows(2).position(|pair| pair == b"~~").unwrap();
        protobuf[at] = 0xff;
        assert_loses("json", &protobuf, "a string is not UTF-8");
        assert_loses("yaml", &protobuf, "a string is not UTF-8");
        assert!(convert("cbor", &protobuf).clean().windows(2).any(|pair| pair == b"\xff~"));
    }
}

#[test]
fn cbor_without_a_schema_warns_or_fails_if_it_is_not_utf8() {
    let custom = r#"{"kind":"Cat","apiVersion":"a.io/v1","name":"~~ \ufffd"}"#;
    let filler = format!(r#",{{"kind":"Cat","apiVersion":"a.io/v1","a":"{}"}}"#, "a".repeat(9000));
    let list =
        |items: &str| format!(r#"{{"kind":"CatList","apiVersion":"a.io/v1","items":[{items}]}}"#);
    for json in [
        custom.to_owned(),
        format!(r#"{{"type":"ADDED","object":{custom}}}"#),
        r#"{"kind":"Pod","apiVersion":"v1","new":"~~ \ufffd"}"#.to_owned(),
        r#"{"kind":"Secret","apiVersion":"v1","data":{"a":"77+9"},"new":"~~"}"#.to_owned(),
        list(custom),
        list(&filler.repeat(150)[1..]).replacen('{', r#"{"new":"~~","#, 1),
        list(&format!("{custom}{}", filler.repeat(150))),
    ] {
        let mut cbor = convert("cbor", json.as_bytes()).clean();
        let at = cbor.windows(2).position(|pair| pair == b"~~").unwrap();
        for format in ["json", "yaml", "cbor"] {
            cbor[at] = b'~';
            convert(format, &cbor).clean();
            cbor[at] = 0xff;
            assert_loses(format, &cbor, "a string is not UTF-8");
        }
    }
}

#[test]
fn a_number_with_the_bytes_of_a_replacement_character_is_no_loss() {
    let metadata =
        r#""metadata":{"creationTimestamp":"2025-02-15T02:11:00Z","generation":15712189}"#;
    let object = format!(r#"{{"kind":"ConfigMap","apiVersion":"v1",{metadata}}}"#);
    let items =
        vec![format!(r#"{{{metadata},"data":{{"a":"{}"}}}}"#, "a".repeat(9000)); 150].join(",");
    let list = format!(r#"{{"kind":"ConfigMapList","apiVersion":"v1","items":[{items}]}}"#);
    for json in [object, list] {
        let cbor = convert("cbor", json.as_bytes()).clean();
        for format in ["protobuf", "cbor"] {
            assert!(
                convert(format, &cbor).clean().windows(3).any(|it| it == "\u{fffd}".as_bytes())
            );
        }
    }
}

#[test]
fn bad_input_gets_its_place_and_cause_and_no_output() {
    let job = capture("job.pb");
    let cases: [(&[u8], &str); 7] = [
        (b"", "standard input: the input is empty"),
        (b" \n", "the input is empty"),
        (b"k8", "truncated"),
        (&job[..job.len() / 2], "truncated"),
        (b"{\"kind\":\"Pod\",\n\"apiVersion\":@v1}", "(line 2, column 14)"),
        (
            b"kind: Pod\napiVersion: v1\nspec:\n  priority: high\n",
            "spec.priority: expected an integer, found a string (line 4",
        ),
        (b"name: a\n", "has no kind"),
    ];
    for (input, cause) in cases {
        convert("json", input).refused(cause);
    }
    run(&["convert", "--to", "json", "no-such-file"], b"").refused("no-such-file: ");
}

#[test]
fn what_the_release_wrote_converts_to_the_same_bytes() {
    let stored = |format: &str| capture(&format!("../stored/cli.{format}"));
    for (from, to) in FORMATS.into_iter().flat_map(|from| FORMATS.map(|to| (from, to))) {
        let outcome = convert(to, &stored(from));
        assert!(outcome.code == 0 && outcome.stdout == stored(to), "{from} to {to}");
    }
}
