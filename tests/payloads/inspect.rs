use kubewire::api::batch::v1::Job;
use kubewire::api::core::v1::{ConfigMap, Secret, Service};
use kubewire::protobuf::{Entry, inspect, to_vec};
use kubewire::{ErrorKind, Result};

use crate::support::{capture, envelope, field};

fn line(entry: Result<Entry<'_>>) -> String {
    let entry = match entry {
        Ok(entry) => entry,
        Err(error) => return format!("! {error}"),
    };
    let number = entry.number().map_or(String::new(), |number| format!("{number} "));
    let name = entry.name().unwrap_or(if entry.is_unknown() { "?" } else { "-" });
    let value = entry.value().map(|value| value.to_string());
    let value = value.as_deref().or(entry.message_type()).unwrap();
    let mark = if entry.is_sensitive() { " *" } else { "" };
    format!("{} {}{number}{name} {value}{mark}", entry.offset(), ".".repeat(entry.depth()))
}

fn listing(input: &[u8]) -> Vec<String> {
    inspect(input).map(line).collect()
}

#[track_caller]
fn assert_lists(input: &[u8], ending: &str) {
    let listing = listing(input);
    assert!(listing.iter().any(|line| line.ends_with(ending)), "{ending} in {listing:#?}");
}

#[test]
fn lists_an_object_with_its_envelope() {
    let entry = [field(1, b"k"), field(2, b"v")].concat();
    let message = [field(1, &field(1, b"a")), field(2, &entry), b"\x20\x01\x98\x06\x07".into()];
    assert_eq!(
        listing(&envelope::<ConfigMap>(&message.concat())),
        [
            "0 - envelope",
            "4 .1 typeMeta TypeMeta",
            "6 ..1 apiVersion \"v1\"",
            "10 ..2 kind \"ConfigMap\"",
            "21 .2 raw ConfigMap",
            "23 ..1 metadata ObjectMeta",
            "25 ...1 name \"a\"",
            "28 ..2 data entry",
            "30 ...1 key \"k\"",
            "33 ...2 value \"v\"",
            "36 ..4 immutable true",
            "38 ..99 ? 7",
            "41 .3 contentEncoding \"\"",
            "43 .4 contentType \"\"",
        ]
    );
}

#[test]
fn captures_have_nothing_unknown_and_sizes_that_add_up() {
    for name in ["job.pb", "node.pb", "etcd-job.bin", "watch-changes.pb", "watch-error.pb"] {
        let body = capture(name);
        let entries: Vec<Entry<'_>> = inspect(&body).collect::<Result<_>>().unwrap();
        assert!(!entries.iter().any(Entry::is_unknown), "{name}");
        let outermost = entries.iter().filter(|entry| entry.depth() == 0);
        assert_eq!(outermost.map(Entry::size).sum::<usize>(), body.len(), "{name}");
    }
    assert_lists(&capture("watch-changes.pb"), ".1 type \"DELETED\"");
    assert_lists(&capture("watch-error.pb"), "...2 raw Status");
}

#[test]
fn value_types_are_spelled() {
    let json = br#"{"metadata":{"creationTimestamp":"2026-01-02T03:04:05Z"},
        "spec":{"ports":[{"port":-1,"targetPort":"a\u009b"}]}}"#;
    let body = to_vec(&kubewire::from_slice::<Service>(json).unwrap());
    assert_lists(&body, "creationTimestamp \"2026-01-02T03:04:05Z\"");
    assert_lists(&body, "3 port -1");
    assert_lists(&body, r#"targetPort "a\u{9b}""#);
}

#[test]
fn text_is_safe_for_a_terminal() {
    let name = ["é'\x1b[2J\n\u{202e}\"".as_bytes(), b"\xff"].concat();
    let body = envelope::<ConfigMap>(&field(1, &field(1, &name)));
    assert_lists(&body, r#"name "é'\u{1b}[2J\n\u{202e}\"\xff""#);
}

#[test]
fn secrets_are_marked() {
    let mut secret = Secret::default();
    secret.data.insert("password", &b"hunter2"[..]);
    let applied = "kubectl.kubernetes.io/last-applied-configuration";
    secret.metadata.annotations.insert(applied, "hunter2");
    let body = to_vec(&secret);
    assert_lists(&body, "key \"password\"");
    let renamed = body.iter().map(|&byte| if byte == b'S' { b'Z' } else { byte }).collect();
    let cuts = (1..body.len()).map(|len| body[..len].to_vec());
    for input in cuts.chain([renamed, body.clone()]) {
        for entry in inspect(&input) {
            assert!(!format!("{entry:?}").contains("hunt"));
            let line = line(entry);
            assert!(!line.contains("hunt") || line.ends_with('*'), "{line}");
        }
    }
}

#[test]
fn a_cut_payload_is_listed_up_to_the_cut() {
    for name in ["job.pb", "watch-error.pb"] {
        let body = capture(name);
        let starts: Vec<usize> = inspect(&body).map(|entry| entry.unwrap().offset()).collect();
        for len in (1..body.len() - 4).step_by(7) {
            let (entries, errors): (Vec<_>, Vec<_>) =
                inspect(&body[..len]).partition(Result::is_ok);
            let whole = starts.iter().filter(|&&start| start + 11 < len).count();
            assert!(entries.len() >= whole, "{name} cut at {len}");
            assert!(!errors.is_empty() || starts.contains(&len), "{name} cut at {len}");
            for error in errors.into_iter().map(Result::unwrap_err) {
                assert_eq!(error.kind(), ErrorKind::Truncated, "{name} cut at {len}: {error}");
            }
        }
    }
}

#[test]
fn the_listing_goes_on_after_a_damaged_message() {
    let body =
        envelope::<ConfigMap>(&[field(1, b"\x0f"), field(4, b"x"), b"\x20\x01".into()].concat());
    assert_eq!(
        listing(&body)[5..10],
        [
            "23 ..1 metadata ObjectMeta",
            "! 7 is not a wire type (byte 25)",
            "26 ..4 immutable \"x\" *",
            "! wrong wire type: expected varint, found length-delimited (byte 26)",
            "29 ..4 immutable true",
        ]
    );
}

#[test]
fn depth_is_bounded() {
    let nested = (0..2000).fold(b"\x08\x01".to_vec(), |inner, _| field(1, &inner));
    let body = envelope::<Job>(&field(99, &nested));
    assert_eq!(inspect(&body).flatten().map(|entry| entry.depth()).max(), Some(256));
    assert_eq!(inspect(&body).find_map(Result::err).unwrap().kind(), ErrorKind::Limit);
}

#[test]
fn other_input_is_named() {
    assert_eq!(listing(b""), ["! the input is empty (byte 0)"]);
    assert!(listing(b"{}")[0].contains("not Kubernetes protobuf"));
    assert!(listing(b"k8s:enc:aesgcm:v1:key:\x01")[0].contains("encrypted"));
}

#[test]
fn changed_bytes_stay_inside_the_input() {
    let body = capture("watch-changes.pb");
    let mut random = fastrand::Rng::with_seed(2);
    for _ in 0..1000 {
        let mut changed = body.clone();
        changed[random.usize(..body.len())] = random.u8(..);
        for entry in inspect(&changed).flatten() {
            assert!(entry.offset() + entry.size() <= body.len());
        }
    }
}
