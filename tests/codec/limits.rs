//! Input past a limit is refused by name, and what clusters hold is not.

use kubewire::api::apiextensions::v1::CustomResourceDefinition;
use kubewire::api::core::v1::{ConfigMap, Pod, PodList, ResourceQuota};
use kubewire::{Decoder, Error, ErrorKind, Limits, Resource, json, protobuf};

use crate::counting::measure;
use crate::support::{capture, envelope, field};

const MIB: usize = 1 << 20;

#[track_caller]
fn assert_limit(error: &Error, name: &str) {
    assert_eq!(error.kind(), ErrorKind::Limit, "{error}");
    assert!(error.to_string().contains(name) && error.to_string().len() < 1000, "{error}");
}

fn on_small_stack(work: impl FnOnce() + Send + 'static) {
    std::thread::Builder::new().stack_size(2 * MIB).spawn(work).unwrap().join().unwrap();
}

fn deep_json(open: &str, close: &str, depth: usize) -> Vec<u8> {
    let schema = format!("{}{{}}{}", open.repeat(depth), close.repeat(depth));
    format!(r#"{{"spec":{{"versions":[{{"schema":{{"openAPIV3Schema":{schema}}}}}]}}}}"#)
        .into_bytes()
}

/// A CRD whose schema is `depth` times `wrap`. The lengths are put in front last, to stay linear.
fn deep_protobuf(wrap: &[(u32, &[u8])], depth: usize) -> Vec<u8> {
    let mut reversed = Vec::new();
    let outer: [(u32, &[u8]); 4] = [(1, b""), (4, b""), (7, b""), (2, b"")];
    for (number, before) in wrap.iter().cycle().take(wrap.len() * depth).chain(&outer) {
        let mut header = before.to_vec();
        prost::encoding::encode_varint(u64::from(*number) << 3 | 2, &mut header);
        prost::encoding::encode_varint(reversed.len() as u64, &mut header);
        reversed.extend(header.iter().rev());
    }
    reversed.reverse();
    envelope::<CustomResourceDefinition>(&reversed)
}

const PROPERTY: &[(u32, &[u8])] = &[(2, b"\x0a\x01a"), (29, b"")];

#[test]
fn a_schema_100_properties_deep_fits_a_small_stack() {
    on_small_stack(|| {
        let text = deep_json(r#"{"properties":{"a":"#, "}}", 100);
        let crd: CustomResourceDefinition = json::from_slice(&text).unwrap();
        assert_eq!(
            protobuf::from_slice::<CustomResourceDefinition>(&deep_protobuf(PROPERTY, 100))
                .unwrap(),
            crd
        );
        assert_eq!(
            kubewire::from_slice::<CustomResourceDefinition>(&protobuf::to_vec(&crd)).unwrap(),
            crd
        );
        assert_eq!(
            kubewire::from_slice::<CustomResourceDefinition>(&json::to_vec(&crd)).unwrap(),
            crd.clone()
        );
    });
}

#[test]
fn every_way_to_nest_20000_deep_is_refused_on_a_small_stack() {
    on_small_stack(|| {
        let inputs = [
            deep_json(r#"{"properties":{"a":"#, "}}", 20_000),
            deep_json(r#"{"not":"#, "}", 20_000),
            deep_json(r#"{"items":"#, "}", 20_000),
            deep_json(r#"{"allOf":["#, "]}", 20_000),
            deep_json(r#"{"default":"#, "}", 20_000),
            deep_json(r#"{"unknown":"#, "}", 20_000),
            deep_protobuf(PROPERTY, 20_000),
            deep_protobuf(&[(28, b"")], 20_000),
            deep_protobuf(&[(25, b"")], 20_000),
            // After `nullable`, whose number is higher, each of these is out of order.
            deep_protobuf(&[(28, b"\xa8\x02\0")], 20_000),
            deep_protobuf(&[(25, b"\xa8\x02\0")], 20_000),
            deep_protobuf(&[PROPERTY[0], (29, b"\xa8\x02\0")], 20_000),
            deep_protobuf(&[(1, b""), (24, b"")], 20_000),
        ];
        for input in inputs {
            let error = kubewire::from_slice::<CustomResourceDefinition>(&input).unwrap_err();
            assert_limit(&error, "nesting depth limit of 256");
            let cut = &input[..input.len() - 5];
            kubewire::from_slice::<CustomResourceDefinition>(cut).unwrap_err();
        }
    });
}

fn assert_bounded<R: Resource>(input: &[u8]) {
    assert!((3 * MIB - 100..3 * MIB + 200).contains(&input.len()), "{}", input.len());
    let (result, heap) = measure(|| kubewire::from_slice::<R>(input).map(drop));
    assert!(heap.peak < 256 * MIB as isize, "{heap:?}");
    assert_limit(&result.unwrap_err(), "decoded memory limit");
}

#[test]
fn a_3_mib_body_cannot_take_256_mib() {
    let fill = |unit: &[u8]| unit.repeat(3 * MIB / unit.len());
    assert_bounded::<PodList>(&envelope::<PodList>(&fill(&field(2, b""))));
    assert_bounded::<PodList>(&envelope::<PodList>(&fill(
        &[field(2, b""), field(1, b"")].concat(),
    )));
    assert_bounded::<PodList>(&[br#"{"items":["#, &fill(b"{},")[..], b"{}]}"].concat());

    let entry = |index: usize| {
        field(
            29,
            &field(1, &[index % 128, index / 128 % 128, index / 16384].map(|digit| digit as u8)),
        )
    };
    let schema: Vec<u8> = (0..3 * MIB / 8).flat_map(entry).collect();
    let crd = [1, 4, 7, 2].iter().fold(schema, |inner, &number| field(number, &inner));
    assert_bounded::<CustomResourceDefinition>(&envelope::<CustomResourceDefinition>(&crd));
}

#[test]
fn nested_maps_share_one_memory_limit() {
    let empty_entries = field(29, b"").repeat(50_000);
    let schema = (0..20).fold(Vec::new(), |inner, _| {
        [field(29, &[field(1, b"k"), field(2, &inner)].concat()), empty_entries.clone()].concat()
    });
    let crd = [1, 4, 7, 2].iter().fold(schema, |inner, &number| field(number, &inner));
    let input = envelope::<CustomResourceDefinition>(&crd);
    let (result, heap) = measure(|| kubewire::from_slice::<CustomResourceDefinition>(&input));
    assert!(heap.peak < 256 * MIB as isize, "{heap:?}");
    assert_limit(&result.unwrap_err(), "decoded memory limit");
}

#[test]
fn a_few_huge_items_do_not_inflate_the_output_buffer() {
    let mut maps = vec![ConfigMap::default(); 64_000];
    let huge = kubewire::Str::from("x".repeat(MIB));
    maps.iter_mut().step_by(8000).for_each(|map| map.metadata.name = huge.clone());
    let list: kubewire::List<ConfigMap> = maps.into_iter().collect();
    let (_, heap) = measure(|| protobuf::to_vec(&list));
    assert!(heap.peak < 128 * MIB as isize, "{heap:?}");
}

#[test]
fn keys_in_falling_order_come_out_sorted() {
    let keys = || (0..200_000).rev().map(|index| format!("{index:06}"));
    // Another field between the entries keeps them from being sorted as one run.
    let entries =
        keys().flat_map(|key| [field(2, &field(1, key.as_bytes())), field(1, b"")].concat());
    let in_protobuf = envelope::<ConfigMap>(&entries.collect::<Vec<u8>>());
    let members: Vec<String> = keys().map(|key| format!(r#""data":{{"{key}":""}}"#)).collect();
    let in_json = format!("{{{}}}", members.join(",")).into_bytes();
    for input in [in_protobuf, in_json] {
        let map: ConfigMap = kubewire::from_slice(&input).unwrap();
        assert!(map.data.keys().rev().eq(&keys().collect::<Vec<String>>()));
    }
}

#[test]
fn a_quantity_of_a_million_digits_is_read() {
    let body = format!(r#"{{"spec":{{"hard":{{"cpu":"0.{}"}}}}}}"#, "3".repeat(1_000_000));
    let quota: ResourceQuota = json::from_slice(body.as_bytes()).unwrap();
    assert_eq!(quota.spec.hard["cpu"].as_str(), "333333334n");
}

#[test]
fn five_thousand_pods_pass() {
    let mut pods: PodList = protobuf::from_slice(&capture("pods-500.pb")).unwrap();
    pods.items = pods.items.iter().cycle().take(5000).cloned().collect();
    assert!(kubewire::from_slice::<PodList>(&protobuf::to_vec(&pods)).unwrap() == pods);
    assert!(kubewire::from_slice::<PodList>(&json::to_vec(&pods)).unwrap() == pods);
}

#[test]
fn each_limit_can_be_moved() {
    let body = br#"{"spec":{"containers":[{"name":"a"}]}}"#;
    let pod: Pod = json::from_slice(body).unwrap();
    for (input, depth) in [(body.to_vec(), 4), (protobuf::to_vec(&pod), 4)] {
        let decode = |limits| Decoder::new().with_limits(limits).decode::<Pod>(&input);
        let limits = Limits::new().with_input_size(input.len()).with_depth(depth).with_memory(1000);
        assert_eq!(decode(limits).unwrap(), pod);
        assert_limit(&decode(limits.with_input_size(input.len() - 1)).unwrap_err(), "input size");
        assert_limit(&decode(limits.with_depth(depth - 1)).unwrap_err(), "nesting depth");
        assert_limit(&decode(limits.with_memory(100)).unwrap_err(), "decoded memory");
    }
}

#[test]
fn decoding_for_a_cache_leaves_out_only_managed_fields() {
    let mut expected: PodList = protobuf::from_slice(&capture("pods-500.pb")).unwrap();
    expected.items.iter_mut().for_each(|pod| pod.metadata.managed_fields.clear());
    for name in ["pods-500.pb", "pods-500.json"] {
        let pods: PodList = Decoder::for_cache().decode(&capture(name)).unwrap();
        assert!(pods == expected);
        let path = |pod: &Pod| pod.spec.containers[0].termination_message_path.as_ptr();
        assert_eq!(path(&pods.items[498]), path(&pods.items[499]));
    }
}

#[test]
fn a_decoder_gives_back_its_limits() {
    let limits = Limits::new().with_input_size(999).with_frame_size(99).with_depth(9);
    let kept = Decoder::new().with_limits(limits.with_memory(1 << 20)).limits();
    assert_eq!([kept.input_size(), kept.frame_size(), kept.depth()], [999, 99, 9]);
    assert_eq!(kept.memory(0), 1 << 20);
}
