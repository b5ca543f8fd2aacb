//! Lists in YAML and CBOR, which must read item by item as they do whole.

use kubewire::api::core::v1::{ConfigMap, Pod, PodList};
use kubewire::api::runtime::RawExtension;
use kubewire::stream::{ListDecoder, ListEncoder};
use kubewire::{Decoder, Encoder, ErrorKind, Format, Object};

use crate::support::{capture, from_hex};
use crate::{chunkings, items};

fn ended(yaml: &str) -> Vec<u8> {
    format!("{yaml}{}---\n", if yaml.ends_with('\n') { "" } else { "\n" }).into_bytes()
}

/// `body` is a list of custom resources, so that every byte of its JSON counts.
#[track_caller]
fn assert_same_as_whole(format: Format, body: &[u8]) {
    let whole: Object = Decoder::new().decode_as(format, body).unwrap();
    let expected = String::from_utf8(Encoder::new(Format::Json).to_vec(&whole).unwrap()).unwrap();
    for chunks in chunkings(body) {
        let (items, head) = items(ListDecoder::<RawExtension>::new(format), &chunks);
        let mut list = ListEncoder::new(Format::Json, head.unwrap()).keep_spelling(true);
        let mut json = Vec::new();
        list.append_start(&mut json).unwrap();
        items.into_iter().for_each(|item| list.append_item(&mut json, &item.unwrap()).unwrap());
        list.append_end(&mut json).unwrap();
        assert_eq!(String::from_utf8(json).unwrap(), expected, "{}", body.escape_ascii());
    }
}

#[test]
fn a_servers_pods_are_read_from_a_reader() {
    let mut pods: PodList = kubewire::from_slice(&capture("pods-500.pb")).unwrap();
    pods.items.truncate(10);
    for format in [Format::Yaml, Format::Cbor] {
        let body = Encoder::new(format).to_vec(&pods).unwrap();
        let whole: PodList = kubewire::from_slice(&body).unwrap();
        let mut reader = ListDecoder::<Pod>::new(format).read(&body[..]);
        assert_eq!(reader.by_ref().map(Result::unwrap).collect::<Vec<_>>(), whole.items);
        assert_eq!(reader.decoder().finish().unwrap().metadata, whole.metadata);

        // These wait for the list to say what they are.
        let objects = ListDecoder::<Object>::new(format).read(&body[..]);
        assert!(objects.map(|it| it.unwrap().downcast::<Pod>().unwrap()).eq(whole.items));
    }
}

#[test]
fn yaml_is_cut_right_in_every_style() {
    let bodies = [
        "items:\n- a: 1\n- b: 2\n  c:\n  - 3\n",
        "zoo: 1\nitems: # all\n\n  # first\n  - a: 1\n# between\n  -\n    b: 2\n  - null\nall: 2\n",
        "\"items\" :\r\n- a: |+\r\n    - x\r\n\r\n    # text\r\n\r\n- b: >\r\n   kind: y\r\n",
        "items:\n- a: \"one\n- two\nthree: four\"\n- b: [1,\n2]\n",
        "base: &base {a: 1}\nitems:\n- &one\n  <<: *base\n  b: &b [&c x, *c]\n- *one\n- {b: *b, c: &c y}\n- *c\nlast: *b\n",
        "other:\n  items:\n  - 1\ntext: |\n  items:\n  - 2\nitems:\n- 3\n",
        "items: [a, {b: 'it''s ], #'}, # ],\n  \"\\\",\", it's, &x \"a,b\", *x, c: d, [1, 2], a#b, a:\"b,] # end\n",
        "items: []\n",
    ];
    for body in bodies {
        let first = format!("apiVersion: a.io/v1\nkind: CatList\n{body}");
        let last = format!("---\n# cats\n{body}kind: CatList\napiVersion: a.io/v1\n");
        let indented: String =
            first.split_inclusive('\n').map(|line| format!("  {line}")).collect();
        for yaml in [&first, &format!("\u{feff}{first}"), &last, &indented] {
            assert_same_as_whole(Format::Yaml, &ended(yaml));
        }
    }
    for yaml in [
        "---\n{\n  apiVersion: \"a.io/v1\", # items: [\n  a: {items: [1]},\n  items: [{\n    b: \"]\",\n  }, {\n    c: 2,\n  }],\n  kind: \"CatList\",\n} # end\n",
        r#"{"items":[{"a":"}"},[],],"kind":"CatList","apiVersion":"a.io/v1"}"#,
    ] {
        assert_same_as_whole(Format::Yaml, &ended(yaml));
    }
}

#[test]
fn generated_yaml_lists_have_the_same_items_and_fields_as_when_read_whole() {
    let (mut random, mut with_items) = (fastrand::Rng::with_seed(21), 0);
    for _ in 0..400 {
        let yaml = ended(&crate::yaml_lists::generate(&mut random));
        let whole: Object = Decoder::new().decode_as(Format::Yaml, &yaml).unwrap();
        if whole.to_value::<serde_json::Value>().unwrap()["items"].is_array() {
            assert_same_as_whole(Format::Yaml, &yaml);
            with_items += 1;
        } else {
            assert!(items(ListDecoder::<RawExtension>::new(Format::Yaml), &[&yaml]).0.is_empty());
        }
    }
    assert!(with_items > 200, "{with_items}");
}

#[test]
fn the_end_of_a_reader_adds_nothing_to_the_last_item() {
    for (yaml, text) in
        [("items:\n- data:\n    a: |+\n      x\n", "x\n"), ("items:\n- data: {a: x}", "x")]
    {
        let maps: Vec<_> =
            ListDecoder::<ConfigMap>::new(Format::Yaml).read(yaml.as_bytes()).collect();
        assert_eq!((maps.len(), maps[0].as_ref().unwrap().data["a"].as_str()), (1, text));
    }
}

#[test]
fn a_bad_yaml_item_has_its_line_and_fails_alone() {
    let yaml = "items:\n- data:\n    a: [1]\n- data: {a: *none}\n- {}\n- data: {a: x, a: z}\nkind: ConfigMapList\n";
    for chunks in chunkings(&ended(yaml)) {
        let strict =
            ListDecoder::<ConfigMap>::new(Format::Yaml).with_decoder(Decoder::new().strict(true));
        let (results, head) = items(strict, &chunks);
        let errors: Vec<_> =
            results.iter().map(|it| it.as_ref().err().map(ToString::to_string)).collect();
        let expected = [
            Some(r#"item 0: data["a"]: expected a string, found an array (line 3, column 5)"#),
            Some("item 1: an alias names no earlier anchor (line 4, column 13)"),
            None,
            Some("item 3: duplicate field data.a (line 6, column 3)"),
        ];
        assert_eq!(errors.iter().map(Option::as_deref).collect::<Vec<_>>(), expected);
        head.unwrap();
    }
}

#[test]
fn what_is_wrong_with_a_yaml_list_itself_ends_it() {
    let cases = [
        ("items:\n- {}\n- {}\nkind: [\n", "(line 5, column 1)"),
        ("items:\n- {}\nitems:\n- {}\n", "`items` twice"),
        ("kind: A\nitems:\n- {}\nkind: B\n", "`kind` twice"),
        ("items: &all [{}]\n", "can only be read whole"),
        ("items: [{}, {a: @}, {}]\n", "(line 1, column 17)"),
        ("{items: [{}]} x\n", "the end of the input after the list"),
        ("- 1\n", "expected an object"),
    ];
    for (yaml, cause) in cases {
        let (_, head) = items(ListDecoder::<RawExtension>::new(Format::Yaml), &[&ended(yaml)]);
        let error = head.unwrap_err().to_string();
        assert!(error.contains(cause), "{yaml:?}: {error}");
    }
}

#[test]
fn aliases_are_counted_over_the_whole_list() {
    let yaml = format!("items:\n- &a {}\n{}", "x".repeat(100_000), "- *a\n".repeat(400));
    let (results, _) = items(ListDecoder::<RawExtension>::new(Format::Yaml), &[&ended(&yaml)]);
    assert!(results[100].is_ok());
    assert_eq!(results[400].as_ref().unwrap_err().kind(), ErrorKind::Limit);
}

#[test]
fn cbor_is_cut_right_with_any_order_and_lengths() {
    let kind = "446b696e64 474361744c697374";
    let version = "4a61706956657273696f6e 47612e696f2f7631";
    let items = "456974656d73";
    for hex in [
        format!("d9d9f7 a4 {kind} {items} 82 a1416101 f6 417a 01 {version}"),
        format!("a3 {version} {kind} {items} 9802 d9d9f7a0 80"),
        format!("bf 656974656d73 9f a0 9fff ff {kind} 4161 a0 {version} ff"),
        format!("a3 {version} {kind} {items} 80"),
    ] {
        assert_same_as_whole(Format::Cbor, &from_hex(&hex));
    }
}

#[test]
fn a_bad_cbor_item_fails_alone_and_a_cut_ends_the_list() {
    // The second item has NaN in it.
    let body = from_hex("a1 456974656d73 83 a0 a14161f97e00 a0");
    for chunks in chunkings(&body) {
        let (results, head) = items(ListDecoder::<ConfigMap>::new(Format::Cbor), &chunks);
        let failed = |it: &kubewire::Result<_>| {
            Some((it.as_ref().err()?.item()?.index, it.as_ref().err()?.offset()?))
        };
        assert_eq!(results.iter().map(failed).collect::<Vec<_>>(), [None, Some((1, 12)), None]);
        head.unwrap();
    }
    for len in 0..body.len() {
        let (_, head) = items(ListDecoder::<ConfigMap>::new(Format::Cbor), &[&body[..len]]);
        assert_eq!(head.unwrap_err().kind(), ErrorKind::Truncated);
    }
}
