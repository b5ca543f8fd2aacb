//! Go's rules for odd bytes, with the values spelled out.

use kubewire::api::core::v1::{Pod, Secret};
use kubewire::protobuf::{to_vec, view};
use kubewire::{Decoder, ErrorKind, Limits, Str, Time};

use crate::same::assert_agrees;
use crate::support::{capture, envelope, field};

fn entry(key: &[u8], value: &[u8]) -> Vec<u8> {
    [field(1, key), field(2, value)].concat()
}

#[test]
fn an_absent_field_has_its_zero_value() {
    let body = envelope::<Pod>(b"");
    let pod = view::<Pod>(&body).unwrap();
    assert_eq!(pod.metadata().name(), "");
    assert_eq!(pod.metadata().creation_timestamp(), Time::default());
    assert!(pod.metadata().labels().is_empty() && pod.spec().containers().is_empty());
    assert!(pod.spec().priority().is_none() && pod.spec().affinity().is_none());
}

#[test]
fn the_last_value_wins_and_the_parts_of_a_message_are_merged() {
    let first = [field(1, b"old"), field(3, b"default"), field(11, &entry(b"b", b"1"))];
    let second = [field(11, &entry(b"b", b"2")), field(11, &entry(b"a", b"3")), field(1, b"new")];
    let groups = |field_4: &[u8]| field(2, &field(14, field_4));
    let (packed, single) = (groups(&field(4, b"\x01\x02")), groups(b"\x20\x03"));
    let message = [field(1, &first.concat()), packed, field(1, &second.concat()), single].concat();
    let body = envelope::<Pod>(&message);
    let pod = view::<Pod>(&body).unwrap();
    assert_eq!(pod.metadata().name(), "new");
    assert_eq!(pod.metadata().namespace(), "default");
    let labels = pod.metadata().labels().iter().map(|(key, value)| format!("{key}={value}"));
    assert_eq!(Vec::from_iter(labels), ["a=3", "b=2"]);
    let groups = pod.spec().security_context().unwrap().supplemental_groups();
    assert_eq!(Vec::from_iter(groups), [1, 2, 3]);
}

#[test]
fn bad_utf8_reads_as_an_owned_string_does() {
    let body = envelope::<Pod>(&field(1, &field(1, b"ok\xe2\x82")));
    let pod = view::<Pod>(&body).unwrap();
    let (name, owned) = (pod.metadata().name(), Str::from_wire(b"ok\xe2\x82"));
    assert_eq!(name, "ok\u{fffd}\u{fffd}");
    assert_eq!(name, owned);
    let repaired = Str::from_wire(owned.as_bytes());
    assert!(name != "ok\u{fffd}" && name != repaired);
    assert_eq!(
        format!("{name:6}|{name:*^7}|{name:>5.3}|{name:?}"),
        format!("{owned:6}|{owned:*^7}|{owned:>5.3}|{owned:?}")
    );
}

#[test]
fn a_status_another_kind_and_a_cut_are_the_errors_of_a_decode() {
    let error = view::<Pod>(&capture("status-not-found.pb")).unwrap_err();
    assert_eq!(error.status().unwrap().code, 404);
    assert_eq!(view::<Pod>(&capture("node.pb")).unwrap_err().kind(), ErrorKind::WrongKind);
    let mut pod = Pod::default();
    pod.metadata.labels.insert("app", "web");
    let body = to_vec(&pod);
    let whole = (0..body.len()).filter(|&len| assert_agrees::<Pod>(&body[..len], Limits::new()));
    assert_eq!(whole.count(), 3, "an envelope may end after any of its fields");
    assert!(!assert_agrees::<Pod>(&body, Limits::new().with_input_size(body.len() - 1)));
}

#[test]
fn a_quantity_is_as_go_would_respell_it() {
    let long = "1".repeat(40);
    for text in ["1.5Gi", "0.5Ki", "1000E", "+1", "1e-20", "10000e2147483647", "9Ei", &long] {
        let overhead = field(32, &entry(b"cpu", &field(1, text.as_bytes())));
        assert!(assert_agrees::<Pod>(&envelope::<Pod>(&field(2, &overhead)), Limits::new()));
    }
}

#[test]
fn debug_hides_what_the_struct_hides() {
    let mut secret = Secret::default();
    secret.string_data.insert("password", "hunter2");
    let body = to_vec(&secret);
    let shown = format!("{:?}", Decoder::new().view::<Secret>(&body).unwrap());
    assert!(shown == format!("{secret:?}") && !shown.contains("hunter2"), "{shown}");
}
