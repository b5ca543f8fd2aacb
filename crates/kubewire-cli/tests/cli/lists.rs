//! Lists that are big enough to be converted item by item.

use std::io::Write;

use crate::{FORMATS, capture, capture_path, convert, convert_lossy, run, text};

/// Over a megabyte of items.
fn items(name: &str) -> String {
    let item = format!(r#"{{{name}"data":{{"k":"{}"}}}}"#, "é".repeat(5000));
    format!(r#""items":[{}]"#, vec![item; 150].join(","))
}

#[test]
fn the_pods_convert_to_the_servers_bytes() {
    let json = capture("pods-500.json.gz");
    let from_file = run(&["convert", "--to", "json", &capture_path("pods-500.pb.gz")], b"");
    assert!(from_file.clean() == json);
    assert!(convert("json", &convert("protobuf", &json).clean()).clean() == json);
}

#[test]
fn nothing_is_written_of_a_list_that_is_cut() {
    for name in ["pods-500.pb.gz", "pods-500.json.gz"] {
        convert("json", &capture(name)[..2 << 20]).refused("truncated");
    }
}

#[test]
fn a_list_may_name_itself_last() {
    let (head, items) =
        (r#""kind":"ConfigMapList","apiVersion":"v1","metadata":{"continue":"c"}"#, items(""));
    let (first, last) = (format!("{{{head},{items}}}"), format!("{{{items},{head}}}"));
    let mut file = tempfile::NamedTempFile::new().unwrap();
    file.write_all(last.as_bytes()).unwrap();
    let json = convert("json", first.as_bytes()).clean();
    for format in FORMATS {
        let expected = convert(format, first.as_bytes()).clean();
        assert!(convert(format, last.as_bytes()).clean() == expected);
        assert!(
            run(&["convert", "--to", format, file.path().to_str().unwrap()], b"").clean()
                == expected
        );
        assert!(convert("json", &expected).clean() == json);
    }
    assert!(
        convert("json", [&*last, &first, &last].join("\n").as_bytes()).clean() == json.repeat(3)
    );
    let protobuf = convert("protobuf", first.as_bytes()).clean();
    assert!(convert("json", &protobuf.repeat(2)).clean() == json.repeat(2));
}

#[test]
fn custom_and_mixed_lists_keep_their_items() {
    let items = items(r#""kind":"Cat","apiVersion":"a.io/v1","#);
    let cats = format!(
        r#"{{"apiVersion":"a.io/v1",{items},"kind":"CatList","metadata":{{"continue":""}}}}"#
    ) + "\n";
    assert!(text(convert("json", cats.as_bytes()).clean()) == cats);
    convert("protobuf", cats.as_bytes()).refused(r#"no schema for "CatList""#);

    let mixed = format!(r#"{{"kind":"List","apiVersion":"v1","metadata":{{}},{items}}}"#) + "\n";
    assert!(text(convert("json", &convert("protobuf", mixed.as_bytes()).clean()).clean()) == mixed);
}

#[test]
fn a_bad_item_fails_the_list() {
    let list = format!(r#"{{"kind":"ConfigMapList","apiVersion":"v1",{}}}"#, items(r#""new":1,"#));
    assert_eq!(convert_lossy("protobuf", list.as_bytes()).stderr.lines().count(), 1);
    convert("protobuf", list.as_bytes()).refused("item 0: ");
    let bad = list.replace("]}", r#",{"metadata":{"name":"z"},"data":1}]}"#);
    convert("cbor", bad.as_bytes()).refused(r#"item 150, name "z": data: expected an object"#);
}

fn config_maps(first: &str) -> String {
    let items = items("").replacen('[', &format!("[{first},"), 1);
    format!(r#"{{"kind":"ConfigMapList","apiVersion":"v1",{items}}}"#)
}

#[test]
fn the_list_decides_the_kind_of_its_items() {
    let expected = convert("json", config_maps("{}").as_bytes()).clean();
    for item in ["null", r#"{"kind":"ConfigMap"}"#, r#"{"kind":"Service","apiVersion":"v1"}"#] {
        assert!(convert("json", config_maps(item).as_bytes()).clean() == expected, "{item}");
    }
}

#[test]
fn the_losses_of_a_big_list_fail_it() {
    let list = config_maps("{}");
    let in_last_item = list.replace("]}", r#",{"data":{"a":"1","a":"2"}}]}"#);
    let in_head = list.replace("]}", r#"],"metadata":{},"metadata":{}}"#);
    for twice in [format!("---\n{in_last_item}"), in_last_item, in_head] {
        convert("json", twice.as_bytes()).refused("duplicate field");
        let lossy = convert_lossy("json", twice.as_bytes());
        assert!(lossy.code == 0 && lossy.stderr.contains("duplicate field"), "{}", lossy.stderr);
    }

    let mut protobuf = convert("protobuf", config_maps("{}").as_bytes()).clean();
    let at = protobuf.windows(2).position(|pair| pair == "é".as_bytes()).unwrap();
    protobuf[at] = 0xff;
    convert("json", &protobuf).refused("item 1: a string is not UTF-8");
}

#[test]
fn what_follows_a_bad_list_is_still_converted() {
    let (job, expected) = (capture("job.json"), convert("cbor", &capture("job.json")).clean());
    let list = config_maps(r#"{"data":1},{},{"metadata":{"name":"z"},"immutable":2}"#);
    let input = [list.as_bytes(), b"\n", &job].concat();
    let causes = ["item 0: data: expected an object", r#"item 2, name "z": immutable"#];
    assert!(convert("cbor", &input).despite(&causes) == expected);
    assert!(convert("json", &input).despite(&causes) == job);

    let list = config_maps("{}");
    let cut = [&list.as_bytes()[..list.len() - 9], b"\n", &job].concat();
    assert!(convert("json", &cut).despite(&["bad JSON"]) == job);
}

#[test]
fn what_follows_a_list_that_cannot_be_written_is_still_converted() {
    let cats = format!(r#"{{"apiVersion":"a.io/v1","kind":"CatList",{}}}"#, items(""));
    let job = capture("job.json");
    for format in ["json", "yaml", "cbor"] {
        let both = convert(format, &[cats.as_bytes(), &job].concat()).clean();
        let output = convert("protobuf", &both).despite(&[r#"no schema for "CatList""#]);
        assert_eq!(output, convert("protobuf", &convert(format, &job).clean()).clean(), "{format}");
    }
}

#[test]
fn a_big_list_may_turn_out_to_be_yaml() {
    let items = items("");
    let head = r#""kind":"ConfigMapList","apiVersion":"v1","metadata":{"continue":"c"}"#;
    let expected = convert("json", format!("{{{head},{items}}}").as_bytes()).clean().repeat(2);
    let with_comma = items.replace("}]", ",}, # the last\n]");
    for list in [
        format!("{{{head},{with_comma}}}"),
        format!("{{{with_comma},{head},}}"),
        format!("{{\n  {},\n  {head}\n}}", items.replace(r#""data":"#, "data: ")),
    ] {
        assert!(convert("json", format!("{list}\n---\n{list}").as_bytes()).clean() == expected);
    }
}

#[test]
fn a_yaml_list_keeps_its_anchors_and_its_lines() {
    let item = format!("- data: {{<<: *first, pad: {}}}\n", "x".repeat(9000));
    let items = format!("- data: &first {{a: b}}\n{}", item.repeat(130));
    let yaml = format!("# all\napiVersion: v1\nitems:\n{items}kind: ConfigMapList\n");
    let json = text(convert("json", yaml.as_bytes()).clean());
    assert_eq!(json.matches(r#""data":{"a":"b""#).count(), 131);

    let bad = format!("kind: Pod\n---\n{}", yaml.replace("kind:", "- data:\n    c: [1]\nkind:"));
    let causes = [
        "no valid apiVersion",
        "item 131: data[\"c\"]: expected a string, found an array (line 138, column 5)",
    ];
    assert!(convert("cbor", bad.as_bytes()).despite(&causes).is_empty());
    convert("json", yaml.replace("kind: ConfigMapList\n", "").as_bytes()).refused("has no kind");
}

/// Each thread's stack counts as data, so a limit on that holds for a number of cores.
#[cfg(target_os = "linux")]
const ON_TWO_CORES: &str = "taskset -c 0,1";

/// The limit on data is below the size of the list, so nothing that holds it can pass.
#[cfg(target_os = "linux")]
#[test]
fn a_list_of_any_format_takes_less_memory_than_its_size() {
    const LIMIT_IN_KIB: usize = 10 << 10;
    let folder = tempfile::tempdir().unwrap();
    let convert_file = |from: &str, to: &str, name: &str| {
        let script = format!(
            r#"ulimit -d {LIMIT_IN_KIB} && {ON_TWO_CORES} "$0" convert -t {to} {from} -o {name}"#
        );
        let mut shell = std::process::Command::new("sh");
        shell.args(["-c", &script, env!("CARGO_BIN_EXE_kubewire")]).current_dir(&folder);
        shell
            .output()
            .unwrap()
            .status
            .success()
            .then(|| std::fs::read(folder.path().join(name)).unwrap())
    };
    let item = format!(r#"{{"metadata":{{}},"data":{{"k":"{}"}}}}"#, "x".repeat(32 << 10));
    let items = vec![item; LIMIT_IN_KIB / 32 + 1].join(",");
    let list = format!(
        r#"{{"kind":"ConfigMapList","apiVersion":"v1","metadata":{{}},"items":[{items}]}}"#
    ) + "\n";
    std::fs::write(folder.path().join("list"), &list).unwrap();
    for format in FORMATS {
        convert_file("list", format, format).unwrap();
        assert!(convert_file(format, "json", "back").unwrap() == list.as_bytes(), "{format}");
    }
    std::fs::write(folder.path().join("other"), list.replace("items", "other")).unwrap();
    assert!(convert_file("other", "json", "back").is_none());
}

/// A comment makes a list big, and changes nothing else.
#[test]
fn a_big_yaml_list_reads_as_a_small_one_does() {
    let (mut random, mut converted) = (fastrand::Rng::with_seed(21), 0);
    let padding = format!("# {}\n", "x".repeat(1000)).repeat(1100);
    for _ in 0..40 {
        let list = crate::yaml_lists::generate(&mut random);
        let [small, big] =
            ["", &padding].map(|end| convert_lossy("json", format!("{list}\n{end}").as_bytes()));
        assert_eq!((big.code, text(big.stdout)), (small.code, text(small.stdout)), "{list:?}");
        converted += usize::from(small.code == 0);
    }
    assert!(converted > 15, "{converted}");
}

#[cfg(target_os = "linux")]
#[test]
fn a_huge_string_is_refused_in_less_memory_than_its_size() {
    let mut file = tempfile::NamedTempFile::new().unwrap();
    let start = br#"{"kind":"ConfigMapList","apiVersion":"v1","items":[{},{"data":{"k":""#;
    let megabyte = crate::gzip(&vec![b'x'; 1 << 20]);
    let members = [crate::gzip(start), megabyte.repeat(150), crate::gzip(br#""}}]}"#)];
    file.write_all(&members.concat()).unwrap();
    let mut shell = std::process::Command::new("sh");
    let script = format!(r#"ulimit -d {} && {ON_TWO_CORES} "$0" convert -t json "$1""#, 140 << 10);
    let ended =
        shell.args(["-c", &script, env!("CARGO_BIN_EXE_kubewire")]).arg(file.path()).output();
    let ended = ended.unwrap();
    assert_eq!(ended.status.code(), Some(1));
    assert!(text(ended.stderr).contains("over the frame size limit"));
}

#[test]
fn a_key_that_comes_twice_is_found_among_many() {
    let many = String::from_iter((0..100).map(|index| format!(r#""k{index}":"","#)));
    for key in ["k3", "k31", "k32", "k99"] {
        let item = format!(r#"{{"data":{{{many}"{key}":""}}}}"#);
        let items = items("").replace("}]", &format!("}},{item}]"));
        let list = format!(r#"{{"kind":"ConfigMapList","apiVersion":"v1",{items}}}"#);
        convert("json", list.as_bytes())
            .refused(&format!("duplicate field items[150].data.{key}:"));
    }
}

#[test]
fn a_big_object_with_items_is_no_list() {
    let items = vec![format!("{:?}", "x".repeat(30_000)); 40].join(",");
    let widget = format!(r#"{{"apiVersion":"a.io/v1","kind":"Widget","items":[{items}]}}"#);
    assert!(text(run(&["check"], widget.as_bytes()).clean()).starts_with("checked 1 object"));
}

#[test]
fn a_key_that_a_big_yaml_list_has_twice_is_named_with_its_item() {
    let item = format!("- data:\n    k: {}\n", "x".repeat(30_000));
    let list =
        format!("apiVersion: v1\nitems:\n{}    k: b\nkind: ConfigMapList\n", item.repeat(40));
    convert("json", list.as_bytes()).refused("duplicate field items[39].data.k");
}

#[test]
fn bad_utf8_is_a_loss_in_cbor_and_in_raw_json_too() {
    let in_data = r#"{"data":{"k":"@@"}}"#;
    let in_raw_json = r#"{"metadata":{"managedFields":[{"fieldsV1":{"f:@@":{}}}]}}"#;
    for (from, item) in [("cbor", in_data), ("protobuf", in_raw_json)] {
        for items in
            [format!(r#""items":[{item}]"#), items("").replace("}]", &format!("}},{item}]"))]
        {
            let list = format!(r#"{{"kind":"ConfigMapList","apiVersion":"v1",{items}}}"#);
            let mut body = convert(from, list.as_bytes()).clean();
            let at = body.windows(2).rposition(|it| it == b"@@").unwrap();
            body[at..at + 2].fill(0xff);
            ["json", "yaml"].into_iter().for_each(|to| convert(to, &body).refused("not UTF-8"));
        }
    }
}
