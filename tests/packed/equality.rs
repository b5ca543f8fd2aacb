use fastrand::Rng;
use kubewire::api::core::v1::{ConfigMap, Pod, PodList, PodTemplate};
use kubewire::arbitrary::Unstructured;
use kubewire::stream::{Event, WatchDecoder, WatchEncoder};
use kubewire::{
    Decoder, Encoder, ErrorKind, Format, Kind, Limits, Message, Object, Packed, QuantityFormat,
    Serde, json, protobuf,
};
use prost::Message as _;
use serde_json::{Value, json};

use crate::support::{capture, envelope, field, noise};
use crate::{agreement, mutate};

const FORMATS: [Format; 4] = [Format::Protobuf, Format::Json, Format::Yaml, Format::Cbor];

fn decoders() -> [Decoder; 3] {
    [Decoder::new(), Decoder::for_cache(), Decoder::for_cache().strict(true)]
}

fn pods(count: usize) -> PodList {
    let list: PodList = protobuf::from_slice(&capture("pods-500.pb")).unwrap();
    list.into_iter().take(count).collect()
}

#[test]
fn it_can_be_shared_between_threads() {
    fn check<T: Clone + Send + Sync + Unpin + std::panic::UnwindSafe>() {}
    check::<Packed<Pod>>();
    check::<Packed<Serde<std::rc::Rc<()>>>>();
    check::<Decoder>();
}

#[test]
fn generated_objects_of_every_kind_come_back_from_every_format() {
    let mut kept = Vec::new();
    let mut decoders = decoders();
    for (kind, seed) in Kind::all().iter().zip(0..) {
        let object = kind.arbitrary_object(&mut Unstructured::new(&noise(seed))).unwrap();
        for body in FORMATS.iter().filter_map(|&it| Encoder::new(it).to_vec(&object).ok()) {
            let decoder = &mut decoders[seed as usize % 3];
            agreement::whole::<Serde<Value>>(decoder, &body);
            kept.extend(agreement::whole::<Object>(decoder, &body));
        }
    }
    assert!(kept.len() > 3 * Kind::all().len());
    // Each outlives its decoder, and the objects that were its dictionaries.
    drop(decoders);
    kept.into_iter().for_each(|(packed, object)| assert_eq!(packed.unpack(), object));
}

#[test]
fn generated_and_mutated_pods_have_the_verdict_and_the_value_of_a_decode() {
    let (captured, mut decoders, mut kept) = (pods(4), decoders(), Vec::new());
    const CASES: u64 = 800;
    for seed in 0..CASES {
        let rng = &mut Rng::with_seed(seed);
        let pod = match rng.bool() {
            true => Unstructured::new(&noise(seed)[..1024]).arbitrary().unwrap(),
            false => captured.items[rng.usize(..4)].clone(),
        };
        let format = FORMATS[[0, 0, 0, 0, 1, 1, 2, 3][rng.usize(..8)]];
        let mut body = Encoder::new(format).to_vec(&pod).unwrap();
        for _ in 0..rng.usize(..3) {
            match format {
                Format::Protobuf => mutate::protobuf(&mut body, rng),
                Format::Json => mutate::json(&mut body, rng),
                _ => mutate::bytes(&mut body, rng),
            }
        }
        kept.extend(agreement::pod(&mut decoders[rng.usize(..3)], &body));
    }
    assert!((CASES / 3..CASES * 9 / 10).contains(&(kept.len() as u64)), "{}", kept.len());
}

#[test]
fn lists_and_watches_give_packed_objects() {
    let list = pods(20);
    for format in [Format::Protobuf, Format::Json] {
        let body = Encoder::new(format).to_vec(&list).unwrap();
        for mut decoder in decoders() {
            assert_eq!(agreement::items::<Pod>(&decoder, &body), 20);
            assert_eq!(agreement::items::<Object>(&decoder, &body), 20);
            assert_eq!(agreement::items::<Serde<Value>>(&decoder, &body), 20);
            assert_eq!(agreement::items::<ConfigMap>(&decoder, &body), 0);
            let (packed, _) = agreement::whole::<PodList>(&mut decoder, &body).unwrap();
            assert_eq!(packed.metadata(), Default::default());
        }
        let frame = WatchEncoder::new(format).to_vec(&Event::Added(list.items[0].clone())).unwrap();
        let event = WatchDecoder::<Packed<Pod>>::new(format).decode(&mut &frame[..]).unwrap();
        assert_eq!(event.unwrap().object().unwrap().unpack(), list.items[0]);
    }
}

#[test]
fn unknown_fields_are_kept() {
    let pod = &pods(1).items[0];
    let newer = envelope::<Pod>(&[pod.encode_to_vec(), field(60, b"new")].concat());
    let mut value: Value = serde_json::from_slice(&json::to_vec(pod)).unwrap();
    value["spec"]["shiny"] = json!({"a": [1]});
    for (body, path) in [(newer, "60"), (value.to_string().into_bytes(), "spec.shiny")] {
        let packed = agreement::pod(&mut Decoder::for_cache(), &body).unwrap();
        assert_eq!(packed.unpack().unknown_field_paths(), [path]);
        assert_eq!(packed.metadata().name, pod.metadata.name);
        assert_eq!(packed.metadata().managed_fields, []);
    }
}

#[test]
fn a_quantity_keeps_what_its_text_does_not_show() {
    let body = br#"{"spec": {"overhead": {"memory": "0.5Ki"}}}"#;
    let pod = kubewire::from_slice::<Packed<Pod>>(body).unwrap().unpack();
    assert_eq!(pod.spec.overhead["memory"].format(), QuantityFormat::BinarySi);
}

#[test]
fn the_managed_fields_of_a_template_are_skipped_too() {
    let mut template = PodTemplate::default();
    template.template.metadata = pods(1).items.remove(0).metadata;
    let body = protobuf::to_vec(&template);
    let (packed, _) = agreement::whole::<PodTemplate>(&mut Decoder::for_cache(), &body).unwrap();
    assert_eq!(packed.unpack().template.metadata.managed_fields, []);
    assert!(packed.view(|view| view.template().metadata().managed_fields().is_empty()));
}

/// Go lets the value run on, and then reads the same bytes again as the next field.
#[test]
fn a_label_that_runs_into_the_managed_fields_keeps_its_value() {
    let managed = field(17, b"");
    let entry = [field(1, b"a"), vec![0x12, managed.len() as u8]].concat();
    let metadata = [field(11, &entry), managed, field(1, b"web")].concat();
    let body = envelope::<Pod>(&field(1, &metadata));
    assert!(agreement::pod(&mut Decoder::for_cache(), &body).is_some());
}

#[test]
fn limits_hold_when_it_is_packed_and_not_again() {
    let body = protobuf::to_vec(&pods(1).items[0]);
    for limits in [Limits::new().with_depth(3), Limits::new().with_memory(500)] {
        let error = Decoder::new().with_limits(limits).decode::<Packed<Pod>>(&body).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Limit);
    }
    let deep = format!(r#"{{"deep": {}{}}}"#, "[".repeat(300), "]".repeat(300));
    let mut generous = Decoder::new().with_limits(Limits::new().with_depth(400));
    assert!(agreement::whole::<Pod>(&mut generous, deep.as_bytes()).is_some());
}

#[test]
fn the_metadata_of_a_custom_resource_is_read_as_far_as_it_is_valid() {
    let metadata = json!({"generation": "many", "labels": {"a": "b"}, "name": "web"});
    let body = json!({"apiVersion": "example.com/v1", "kind": "App", "metadata": metadata});
    let app: Packed<Serde<Value>> = kubewire::from_slice(body.to_string().as_bytes()).unwrap();
    assert_eq!((&*app.metadata().name, &*app.metadata().labels["a"]), ("web", "b"));
    assert_eq!(app.unpack().0, body);
}

#[test]
fn one_managers_entries_are_kept_alike_by_every_reader() {
    use kubewire::api::core::v1::{Pod, PodList};
    use kubewire::{Decoder, Encoder, Format, Serde};

    let pods: PodList = kubewire::from_slice(&crate::support::capture("pods-500.pb")).unwrap();
    let first = &pods.items[0].metadata.managed_fields;
    assert!(first.len() > 1);
    for manager in first.iter().map(|it| &*it.manager).chain(["nobody"]) {
        let mut decoder = Decoder::for_cache().keep_managed_fields_of(manager);
        for (pod, format) in
            pods.items.iter().zip([Format::Protobuf, Format::Json, Format::Yaml, Format::Cbor])
        {
            let (input, mut expected) = (Encoder::new(format).to_vec(pod).unwrap(), pod.clone());
            expected.metadata.managed_fields.retain(|it| it.manager == manager);
            expected.metadata.managed_fields.iter_mut().for_each(|it| it.fields_type = "".into());
            let packed = crate::agreement::pod(&mut decoder, &input).unwrap();
            assert_eq!(kubewire::arbitrary::diff(&packed.unpack(), &expected), [], "{format}");
            let Serde::<serde_json::Value>(foreign) = decoder.decode(&input).unwrap();
            assert_eq!(
                serde_json::from_value::<Pod>(foreign).unwrap().metadata,
                expected.metadata,
                "{format}"
            );
        }
    }
}
