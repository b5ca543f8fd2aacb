//! The short ways through usual input give what the general ones do, up to their edges.

use kubewire::api::apiextensions::v1::JSONSchemaProps;
use kubewire::api::core::v1::{ConfigMap, Pod, PodList, ResourceQuota};
use kubewire::stream::{Event, WatchDecoder, WatchEncoder};
use kubewire::{Decoder, ErrorKind, Format, Limits, Resource, Time, json, protobuf};

use crate::counting::measure;
use crate::support::{assert_same_bytes, capture, envelope, field, split};

fn config_map(len: usize) -> ConfigMap {
    let mut map = ConfigMap::default();
    map.metadata.name = "short".into();
    map.data.insert("key", "x".repeat(len));
    map
}

#[test]
fn objects_around_the_size_that_is_not_measured_are_written_whole() {
    for len in (24 << 10) - 200..(24 << 10) + 50 {
        let map = config_map(len);
        let bytes = protobuf::to_vec(&map);
        let bare = prost::Message::encode_to_vec(&map);
        assert_same_bytes(&bytes, &envelope::<ConfigMap>(&bare), len);
        assert!(protobuf::from_slice::<ConfigMap>(&bytes).unwrap() == map, "{len}");
    }
}

#[test]
fn a_watch_event_has_a_header_of_any_length() {
    for len in (0..140).chain(16_250..16_400) {
        let event = Event::Added(config_map(len));
        let object = field(1, &protobuf::to_vec(&config_map(len)));
        let expected = [field(1, b"ADDED"), field(2, &object)].concat();
        let frame = WatchEncoder::new(Format::Protobuf).to_vec(&event).unwrap();
        assert_same_bytes(&frame[4..], &expected, len);
        let read = WatchDecoder::<ConfigMap>::new(Format::Protobuf).decode(&mut &frame[..]);
        assert!(read.unwrap().is_ok(), "{len}");
    }
}

fn entry(number: u32, key: &str, value: &[u8]) -> Vec<u8> {
    field(number, &[field(1, key.as_bytes()), field(2, value)].concat())
}

/// A decoder keeps a map when it sees it for the second time, and uses it the third.
fn assert_sharing_changes_nothing<R: Resource + PartialEq>(messages: &[Vec<u8>], limits: Limits) {
    let mut sharing = Decoder::new().with_limits(limits).share_values(true);
    for message in messages.iter().cycle().take(4 * messages.len()) {
        let input = envelope::<R>(message);
        let read = |decoder: &mut Decoder| decoder.decode::<R>(&input).map_err(|it| it.to_string());
        let alone = read(&mut Decoder::new().with_limits(limits));
        assert!(read(&mut sharing) == alone, "{}", message.escape_ascii());
    }
}

#[test]
fn a_map_that_is_known_by_its_bytes_equals_one_that_is_read() {
    let [a, b] = ["a", "b"].map(|key| entry(2, key, b"a value too long to be inline"));
    // This entry's value is the two bytes after the entry, which are a field too.
    let overrun = field(2, &[&field(1, b"c")[..], &[0x12, 2]].concat());
    let messages = [
        [&a[..], &b].concat(),
        [&b[..], &a, &a].concat(),
        [&a[..], &b, &field(1, b""), &entry(2, "a", b"later")].concat(),
        [&a[..], &b, &entry(3, "a", b"bytes")].concat(),
        [&a[..], &field(2, &field(1, b"no value"))].concat(),
        [&a[..], &overrun, &[0x20, 0]].concat(),
        [&a[..], &overrun, &[0x20, 1]].concat(),
        [&a[..], &b[..b.len() - 1]].concat(),
    ];
    for memory in (0..400).step_by(8) {
        assert_sharing_changes_nothing::<ConfigMap>(&messages, Limits::new().with_memory(memory));
    }
    assert_sharing_changes_nothing::<ConfigMap>(&messages, Limits::new());

    let merged: ConfigMap = protobuf::from_slice(&envelope::<ConfigMap>(&messages[2])).unwrap();
    assert_eq!((merged.data.len(), merged.data.get_str("a")), (2, Some("later")));

    let quota = |text: &str| field(2, &entry(1, "cpu", &field(1, text.as_bytes())));
    let quotas = ["1", "1000m", "1Ki", "many"].map(quota);
    assert_sharing_changes_nothing::<ResourceQuota>(&quotas, Limits::new());
}

/// The same field with one more byte in its key.
fn with_long_key(field: &[u8]) -> Vec<u8> {
    let last = field.iter().position(|byte| *byte < 0x80).unwrap();
    [&field[..last], &[field[last] | 0x80, 0], &field[last + 1..]].concat()
}

fn assert_any_order_and_spelling<M: prost::Message + Default + PartialEq>(message: &M) {
    let bytes = message.encode_to_vec();
    let mut fields = split(&bytes).unwrap();
    let assert_read = |parts: Vec<Vec<u8>>| {
        let input = parts.concat();
        assert!(M::decode(&input[..]).unwrap() == *message, "{}", input.escape_ascii());
    };
    for odd in 0..fields.len() {
        let mut parts = Vec::from_iter(fields.iter().map(|field| field.1.to_vec()));
        parts[odd] = with_long_key(&parts[odd]);
        assert_read(parts);
    }
    for seed in 0..20 {
        // The items of one list keep their order.
        fields
            .sort_by_key(|field| fastrand::Rng::with_seed(seed << 32 | u64::from(field.0)).u8(..));
        assert_read(fields.iter().map(|field| field.1.to_vec()).collect());
    }
}

#[test]
fn fields_are_read_in_any_order_and_with_keys_of_any_length() {
    let pods: PodList = protobuf::from_slice(&capture("pods-500.pb")).unwrap();
    let pod = pods.iter().max_by_key(|pod| pod.spec.containers.len()).unwrap();
    assert_any_order_and_spelling(&pod.metadata);
    assert_any_order_and_spelling(&pod.spec);
    assert_any_order_and_spelling(&pod.spec.containers[0]);
    assert_any_order_and_spelling(&pod.status);
}

#[test]
fn an_error_in_a_later_item_or_entry_is_placed_at_that_one() {
    let containers = |bad: Vec<u8>| field(2, &[field(2, &field(1, b"good")), bad].concat());
    let labels = |bad: Vec<u8>| field(1, &[entry(11, "a", b"good"), bad].concat());
    let bad_entry = field(11, &[0x0a, 9]);
    for (message, path, from_end) in [
        (containers(field(2, &[0x08, 1])), "spec.containers[1].name", 2),
        (containers(vec![0x10, 1]), "spec.containers[1]", 2),
        (labels(bad_entry), "metadata.labels", 4),
    ] {
        let input = envelope::<Pod>(&message);
        let error = protobuf::from_slice::<Pod>(&input).unwrap_err();
        // The envelope ends with two empty fields.
        let offset = input.len() - 4 - from_end;
        assert_eq!((error.path().as_deref(), error.offset()), (Some(path), Some(offset)));
    }
}

#[test]
fn times_of_every_length_come_back() {
    for seconds in (0..40).flat_map(|bits| [(1 << bits) - 1, 1 << bits, -(1 << bits)]) {
        let mut pod = Pod::default();
        pod.metadata.creation_timestamp = Time::from_unix_seconds(seconds);
        assert_eq!(protobuf::from_slice::<Pod>(&protobuf::to_vec(&pod)).unwrap(), pod);
    }
}

/// The short ways look ahead, so the last bytes of the input take the general ones.
#[test]
fn json_means_the_same_at_the_end_of_the_input() {
    let numbers = "0 7 00 01 -1 -0 1.0 1e2 1E2 2147483647 2147483648 99999999999999999 \
                   999999999999999999 9223372036854775807 9223372036854775808 1x";
    let keys =
        ["priority", "activeDeadlineSeconds", "priorit", "priorityy", r"priorit\u0079", "    "];
    for (key, number) in keys.iter().flat_map(|key| numbers.split(' ').map(move |it| (key, it))) {
        let text = format!(r#"{{"spec":{{"{key}":{number}}}}}"#);
        let read =
            |text: &str| json::from_slice::<Pod>(text.as_bytes()).map_err(|it| it.to_string());
        assert_eq!(read(&format!("{text}{:40}", "")), read(&text), "{text}");
    }
}

#[test]
fn a_wrong_guess_at_a_length_leaves_no_spare_room() {
    let lengths = [5, 2, 0, 40, 1, 3];
    let container = |len| format!(r#"{{"args":{:?}}}"#, vec!["x"; len]);
    let text = format!(r#"{{"spec":{{"containers":[{}]}}}}"#, lengths.map(container).join(","));
    let pod: Pod = json::from_slice(text.as_bytes()).unwrap();
    let room = pod.spec.containers.iter().map(|it| (it.args.len(), it.args.capacity()));
    assert_eq!(Vec::from_iter(room), lengths.map(|len| (len, len)));
}

#[test]
fn schemas_that_are_read_in_turn_in_one_room_keep_their_own_entries_and_no_more() {
    fn schema(lengths: &[usize]) -> serde_json::Value {
        let [len, rest @ ..] = lengths else { return serde_json::json!({"type": "string"}) };
        let inner = |index: usize| schema(rest.get(index..).unwrap_or_default());
        let properties = (0..*len).map(|index| (format!("p{index}"), inner(index)));
        serde_json::json!({"properties": serde_json::Map::from_iter(properties)})
    }
    let text = schema(&[5, 2, 65, 0, 64, 1, 3]).to_string();
    let read = || json::from_slice::<JSONSchemaProps>(text.as_bytes()).unwrap();
    let (schema, heap) = measure(read);
    let exact = serde_json::from_str::<JSONSchemaProps>(&text).unwrap();
    assert_eq!(schema, exact);
    assert_eq!(heap.kept, measure(|| exact.clone()).1.kept);
}

#[test]
fn base64_may_have_escapes_but_no_raw_line_break() {
    let read = |text: &str| {
        let json = format!(r#"{{"binaryData":{{"a":"{text}"}},"immutable":true}}"#);
        let map = json::from_slice::<ConfigMap>(json.as_bytes()).map_err(|error| error.kind())?;
        assert_eq!(map.immutable, Some(true));
        Ok(map.binary_data["a"].to_vec())
    };
    assert_eq!(read(""), Ok(vec![]));
    for text in ["/w==", r"\/w==", r"/\r\nw==", r"/w\u003d="] {
        assert_eq!(read(text), Ok(vec![0xff]), "{text}");
    }
    assert_eq!(read("/\nw=="), Err(ErrorKind::Syntax));
    assert_eq!(read(r#"/w==\""#), Err(ErrorKind::InvalidValue));
}
