use kubewire::api::batch::v1::Job;
use kubewire::api::core::v1::{ConfigMap, Pod, Secret};
use kubewire::api::meta::v1::FieldsV1;
use kubewire::api::runtime::RawExtension;
use kubewire::stream::{Event, ListDecoder, ListEncoder, ListHead, WatchEncoder};
use kubewire::yaml::{self, Documents};
use kubewire::{Decoder, Encoder, Error, ErrorKind, Format, Limits, Message, Object, RawJson};

use crate::support::{assert_same_bytes, capture};

fn refusal<T: Message>(input: &str) -> Error {
    yaml::from_slice::<T>(input.as_bytes()).unwrap_err()
}

#[test]
fn writes_what_the_server_wrote() {
    let job: Job = kubewire::from_slice(&capture("job.pb")).unwrap();
    assert_same_bytes(&yaml::to_vec(&job), &capture("job.yaml"), "to_vec");
    let mut written = Vec::new();
    yaml::to_writer(&mut written, &job).unwrap();
    assert_same_bytes(&written, &capture("job.yaml"), "to_writer");
}

#[test]
fn files_saved_in_other_ways_read_alike() {
    let text = String::from_utf8(capture("job.yaml")).unwrap();
    let job: Job = yaml::from_slice(text.as_bytes()).unwrap();
    let marked = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    for (name, file) in [
        ("no last newline", text.trim_end().into()),
        ("blank documents", format!("---\n# none\n---\n{text}---\nnull\n---\n").into_bytes()),
        ("UTF-16LE", marked.encode_utf16().flat_map(u16::to_le_bytes).collect()),
        ("UTF-16BE", marked.encode_utf16().flat_map(u16::to_be_bytes).collect()),
        ("a byte order mark and CRLF", marked.into_bytes()),
    ] {
        assert_eq!(kubewire::from_slice::<Job>(&file).unwrap(), job, "{name}");
    }
}

#[test]
fn scalars_and_anchors_mean_what_they_do_to_kubectl() {
    let pod = "
metadata:
  labels: &labels {app: web}
  annotations: {<<: *labels, tier: front}
spec:
  hostNetwork: yes
  volumes:
  - secret: {defaultMode: 0644}
";
    let pod: Pod = yaml::from_slice(pod.as_bytes()).unwrap();
    assert!(pod.spec.host_network);
    assert_eq!(pod.metadata.annotations.get("app").unwrap(), "web");
    assert!(crate::json_text(&pod).contains(r#""defaultMode":420"#));
}

#[test]
fn errors_are_placed_in_the_yaml() {
    let error = refusal::<Pod>("# a pod\nspec:\n  containers:\n  - name: a\n  - name: no\n");
    assert_eq!(
        error.to_string(),
        "spec.containers[1].name: expected a string, found a boolean (line 5, column 5)",
    );
    assert_eq!(error.offset(), None);
    assert_eq!(refusal::<Pod>("a: 1\nb: ]\n").kind(), ErrorKind::Syntax);
    assert_eq!(refusal::<Pod>("\n\nkind: Job\n").line_and_column(), Some((3, 1)));
    assert_eq!(refusal::<Pod>("kind: Status\ncode: 404\n").status().unwrap().code, 404);
    assert!(!refusal::<Secret>("data: {a: hunter2!}").to_string().contains("hunter2"));
}

#[test]
fn one_object_is_one_document() {
    assert_eq!(refusal::<Pod>("# nothing\n---\n").to_string(), "the input holds no document");
    let error = refusal::<Pod>("kind: Pod\n---\n\nkind: Pod\n");
    assert!(error.to_string().starts_with("expected one document"), "{error}");
    assert_eq!(error.line_and_column(), Some((4, 1)));
}

#[test]
fn documents_go_on_after_a_bad_one() {
    let file = b"data: {a: b}\n---\ndata: {a: 1}\n---\ndata: ]\n---\n\ndata: {c: d}\n";
    let mut documents = Documents::<ConfigMap>::new(file);
    assert_eq!(documents.next().unwrap().unwrap().data.get("a").unwrap(), "b");
    assert_eq!(documents.next().unwrap().unwrap_err().line_and_column(), Some((3, 8)));
    assert_eq!(documents.next().unwrap().unwrap_err().kind(), ErrorKind::Syntax);
    assert_eq!(documents.next().unwrap().unwrap().data.get("c").unwrap(), "d");
    assert_eq!(documents.line(), 8);
    assert!(documents.next().is_none());
}

#[test]
fn an_error_has_an_item_unless_it_ends_the_file() {
    let file = b"data: ]\n---\nmetadata: {name: web}\ndata: 1\n---\ndata: {}\n--- junk\ndata: {}\n";
    let errors: Vec<Error> = Documents::<ConfigMap>::new(file).map(Result::unwrap_err).collect();
    let items: Vec<_> = errors.iter().map(|error| error.item().map(ToString::to_string)).collect();
    let items: Vec<_> = items.iter().map(Option::as_deref).collect();
    assert_eq!(items, [Some("object 0"), Some(r#"object 1, name "web""#), None]);
}

#[test]
fn documents_without_a_separator_are_an_error() {
    let block = "kind: ConfigMap\ndata: {a: b}\n";
    for (joined, line) in [(block.repeat(2), 1), (format!("{block}...\n{block}"), 4)] {
        let file = format!("{joined}---\ndata: {{c: d}}\n");
        let mut documents = Documents::<ConfigMap>::new(file.as_bytes());
        let error = documents.next().unwrap().unwrap_err();
        assert!(error.to_string().contains("put a line `---` between objects"), "{error}");
        assert_eq!(error.line_and_column(), Some((line, 1)));
        assert_eq!(documents.next().unwrap().unwrap().data.get_str("c"), Some("d"));
    }
}

#[test]
fn every_reader_refuses_objects_without_a_separator() {
    fn refusals<T: kubewire::Decode>(file: &[u8]) -> [Option<Error>; 4] {
        [
            kubewire::from_slice::<T>(file).err(),
            yaml::from_slice::<T>(file).err(),
            Decoder::for_cache().decode_body::<T>("application/yaml", file).err(),
            RawExtension::from(RawJson::from_wire(file)).to_object::<T>().err(),
        ]
    }
    let block = "apiVersion: v1\nkind: ConfigMap\ndata: {a: b}\n";
    let flow = "{apiVersion: v1, kind: ConfigMap}\n";
    for (file, line) in [
        (block.repeat(2), 1),
        (format!("{block}...\n{block}"), 5),
        (format!("# not JSON\n{flow}{flow}"), 3),
    ] {
        let file = file.as_bytes();
        let all = [
            refusals::<ConfigMap>(file),
            refusals::<Object>(file),
            refusals::<RawExtension>(file),
            refusals::<kubewire::Serde<serde_json::Value>>(file),
        ];
        for error in all.into_iter().flatten().map(Option::unwrap) {
            assert!(error.to_string().contains("put a line `---` between objects"), "{error}");
            assert_eq!(error.line_and_column(), Some((line, 1)));
        }
    }
    let ended = format!("{block}...\n# the end\n");
    assert_eq!(yaml::from_slice::<ConfigMap>(ended.as_bytes()).unwrap().data["a"], "b");
}

#[test]
fn a_list_that_is_read_item_by_item_refuses_a_second_object() {
    let read = |file: &str| {
        let items = ListDecoder::<ConfigMap>::new(Format::Yaml).read(file.as_bytes());
        items.collect::<Result<Vec<_>, _>>().map(|items| items.len())
    };
    let block = "apiVersion: v1\nitems:\n- {}\nkind: ConfigMapList\n";
    let flow = "{apiVersion: v1, kind: ConfigMapList, items: [{}]}\n";
    for list in [block, flow] {
        assert_eq!(read(&format!("{list}...\n--- # the end\n")).unwrap(), 1);
        for second in [list, "kind: Pod\n", "...\nkind: Pod\n", "... {kind: Pod}\n"] {
            assert!(read(&format!("{list}{second}")).is_err(), "{list}{second}");
        }
        assert!(read(&format!("{list}---\n--- {{kind: Pod}}\n")).is_err(), "{list}");
    }
}

#[test]
fn each_of_many_bad_documents_has_its_line() {
    let file = "data: 1\n---\n".repeat(20_000);
    let errors = Documents::<ConfigMap>::new(file.as_bytes()).map(Result::unwrap_err);
    assert!(errors.map(|error| error.line_and_column().unwrap().0).eq((1..40_000).step_by(2)));
}

#[test]
fn strict_reports_duplicates_and_unknown_fields() {
    let file = b"metadata: {name: a, name: b}\ndatta: {}\n";
    assert_eq!(yaml::from_slice::<ConfigMap>(file).unwrap().metadata.name, "b");
    let strict = |file| {
        let mut documents =
            Documents::<ConfigMap>::new(file).with_decoder(Decoder::new().strict(true));
        crate::support::problems(&documents.next().unwrap().unwrap_err())
    };
    let duplicate = "duplicate field metadata.name";
    assert_eq!(strict(file), [duplicate, "unknown field datta"]);
    assert_eq!(strict(b"metadata: {name: a, name: b}"), [duplicate]);
}

#[test]
fn limits_hold() {
    let refusal = |limits, input: &str| {
        let read =
            Decoder::new().with_limits(limits).decode_as::<Pod>(Format::Yaml, input.as_bytes());
        read.unwrap_err().to_string()
    };
    let doubling = (0..60).map(|n| format!("a{0}: &a{0} [*a{n}, *a{n}]\n", n + 1));
    let bomb = format!("a0: &a0 x\n{}", doubling.collect::<String>());
    assert!(refusal(Limits::new(), &bomb).contains("alias limit"));
    assert!(refusal(Limits::new(), &"[".repeat(20_000)).contains("depth limit"));
    assert!(refusal(Limits::new().with_input_size(4), "kind: Pod").contains("input size limit"));
}

#[test]
fn only_to_vec_writes_what_json_cannot_carry() {
    let broken = RawExtension::from(RawJson::from_wire(b"{x"));
    assert_eq!(yaml::to_vec(&broken), b"e3g=\n");
    assert_eq!(yaml::to_writer(Vec::new(), &broken).unwrap_err().kind(), ErrorKind::InvalidValue);
}

#[test]
fn a_byte_order_mark_may_follow_a_separator() {
    let file = "\u{feff}data:\n  a: b\n---\n\u{feff}data:\n  a: c\n";
    let maps = Documents::<ConfigMap>::new(file.as_bytes());
    assert!(maps.map(|map| map.unwrap().data["a"].clone()).eq(["b", "c"]));
}

#[test]
fn raw_json_is_indented_only_up_to_the_depth_limit() {
    let job_with = |depth: usize| {
        let mut job = Job::default();
        job.metadata.managed_fields.push(Default::default());
        let raw = "[".repeat(depth) + &"]".repeat(depth);
        job.metadata.managed_fields[0].fields_v1 =
            Some(FieldsV1 { raw: raw.parse().unwrap(), ..Default::default() });
        job
    };
    let (deep, deeper) = (job_with(256), job_with(257));
    for encoder in [Encoder::new(Format::Yaml), Encoder::new(Format::Json).pretty(true)] {
        encoder.to_vec(&deep).unwrap();
        let mut list = ListEncoder::new(encoder, ListHead::of::<Job>());
        let refusals = [
            encoder.to_vec(&deeper).err(),
            encoder.to_vec(&Object::from(deeper.clone())).err(),
            WatchEncoder::new(encoder).to_vec(&Event::Added(deeper.clone())).err(),
            list.append_item(&mut Vec::new(), &deeper).err(),
        ];
        assert_eq!(refusals.map(|error| error.unwrap().kind()), [ErrorKind::Limit; 4]);
    }
    assert_eq!(yaml::to_vec(&deeper), kubewire::json::to_vec(&deeper));
}

#[test]
fn a_last_line_of_4096_bytes_is_kept() {
    let value = "x".repeat(4096 - "  a: ".len());
    let map: ConfigMap = yaml::from_slice(format!("data:\n  a: {value}").as_bytes()).unwrap();
    assert_eq!(map.data["a"].as_str(), value);
}
