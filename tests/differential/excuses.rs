//! The comparison itself: a deliberate difference must not hide another one in the same input.

use kubewire::api::core::v1::Pod;
use kubewire::api::meta::v1::ManagedFieldsEntry;
use kubewire::{Format, RawJson};

use crate::allowed::Allowed;
use crate::compare::{Agreement, Case, Target};
use crate::oracle::Oracle;
use crate::run::{Run, Shares};

#[test]
#[ignore = "needs the oracle"]
fn oracle_finds_a_fault_beside_each_deliberate_difference() {
    let faulty = Target::with(|decoder, format, input| {
        let mut object: kubewire::Object = decoder.decode_as(format, input)?;
        object.metadata_mut().unwrap().generation += 1;
        Ok(object)
    });
    let deep = format!(
        r#""managedFields":[{{"fieldsV1":{}1{}}}]"#,
        r#"{"a":"#.repeat(300),
        "}".repeat(300)
    );
    let regrown = r#""finalizers":["a","b"],"finalizers":["c"],"finalizers":[null,null]"#;
    let mut oracle = Oracle::start();
    for (metadata, overhead, agreement) in [
        (r#""name":"a""#, "1e2000000000", Agreement::Equal),
        (r#""clusterName":"a""#, "1", Agreement::Allowed(Allowed::Removed)),
        (r#""clusterName":"""#, "1", Agreement::Allowed(Allowed::Removed)),
        (r#""clusterName":1"#, "1", Agreement::Allowed(Allowed::Removed)),
        (regrown, "1", Agreement::Allowed(Allowed::RevivedItem)),
        (&deep, "1", Agreement::Allowed(Allowed::Limit)),
        (r#""name":"a""#, "62.5Ki", Agreement::Allowed(Allowed::QuantityRespelled)),
    ] {
        let input = pod(metadata, overhead);
        let case = Case::new(Format::Json, input.as_bytes());
        assert_eq!(case.compare(&mut oracle), Ok(agreement), "{input}");
        let difference = Case { target: faulty, ..case }.compare(&mut oracle).unwrap_err();
        assert!(difference.contains("differs"), "{difference}");
    }

    // The string clusterName in a Pod's metadata, as a varint of several lengths and as a group.
    let varints = (0..5).map(|padding| [&[15 << 3][..], &vec![0x80; padding], &[1]].concat());
    for field in varints.chain([vec![15 << 3 | 3, 15 << 3 | 4]]) {
        let head = [0x12, field.len() as u8 + 2, 0x0a, field.len() as u8];
        let input = [&b"k8s\0\x0a\x09\x0a\x02v1\x12\x03Pod"[..], &head, &field].concat();
        let case = Case::new(Format::Protobuf, &input);
        assert!(case.read().is_err());
        assert_eq!(case.compare(&mut oracle), Ok(Agreement::Allowed(Allowed::Removed)));
        let difference = Case { target: faulty, ..case }.compare(&mut oracle).unwrap_err();
        assert!(difference.contains("differs"), "{difference}");
    }
}

#[test]
#[ignore = "needs the oracle"]
fn oracle_excuses_tagged_cbor_in_a_fields_v1_only_if_it_is_no_map() {
    let mut oracle = Oracle::start();
    for (cbor, agreement) in [
        (b"\xc6\x20", Agreement::Allowed(Allowed::FieldsV1NoObject)),
        (b"\xc6\xa0", Agreement::Equal),
    ] {
        let fields_v1 = Some(RawJson::from_wire(cbor).into());
        let mut pod = Pod::default();
        pod.metadata.managed_fields.push(ManagedFieldsEntry { fields_v1, ..Default::default() });
        let input = kubewire::protobuf::to_vec(&pod);
        assert_eq!(Case::new(Format::Protobuf, &input).compare(&mut oracle), Ok(agreement));
    }
}

#[test]
#[ignore = "needs the oracle"]
fn oracle_excuses_a_refusal_only_inside_a_removed_field() {
    let mut oracle = Oracle::start();
    let input = pod(r#""clusterName":1"#, "1");
    let case = Case::new(Format::Json, input.as_bytes());
    assert_eq!(case.compare(&mut oracle), Ok(Agreement::Allowed(Allowed::Removed)));

    let refuses_the_name = Target::with(|decoder, format, _| {
        decoder.decode_as(format, pod(r#""name":1"#, "1").as_bytes())
    });
    assert!(Case { target: refuses_the_name, ..case }.compare(&mut oracle).is_err());
}

fn pod(metadata: &str, overhead: &str) -> String {
    let spec = format!(r#"{{"overhead":{{"cpu":"{overhead}"}}}}"#);
    format!(r#"{{"kind":"Pod","apiVersion":"v1","metadata":{{{metadata}}},"spec":{spec}}}"#)
}

#[test]
#[ignore = "needs the oracle"]
fn oracle_run_fails_if_too_few_are_equal_or_too_many_excused() {
    let passes = |other| {
        let finish = move || {
            let mut run = Run::start();
            [Agreement::Equal, other].into_iter().for_each(|it| run.record(b"", Ok(it)));
            let least_equal = if other == Agreement::BothRefuse { 60 } else { 50 };
            run.finish(Shares { least_equal, most_allowed: 10 });
        };
        std::panic::catch_unwind(finish).is_ok()
    };
    assert!(passes(Agreement::Equal));
    assert!(!passes(Agreement::BothRefuse));
    assert!(!passes(Agreement::Allowed(Allowed::Limit)));
}
