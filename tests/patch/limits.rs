//! A strategic merge patch keeps to the default limits.

use kubewire::api::apiextensions::v1::JSONSchemaProps;
use kubewire::api::core::v1::Pod;
use kubewire::patch::apply_strategic_merge;
use kubewire::{ErrorKind, Limits};

use crate::counting::measure;

#[test]
fn a_patch_of_tiny_values_is_refused_within_the_memory_limit() {
    let many = |item: &str| vec![item; 1_000_000 / (item.len() + 1)].join(",");
    for patch in [
        format!(r#"{{"x":[{}]}}"#, many(r#"{"a":{"a":{"a":1}}}"#)),
        format!(r#"{{"metadata":{{"finalizers":[{}]}}}}"#, many(r#""""#)),
    ] {
        let (result, heap) = measure(|| apply_strategic_merge(&Pod::default(), patch.as_bytes()));
        assert_eq!(result.unwrap_err().kind(), ErrorKind::Limit);
        assert!(heap.peak as usize <= Limits::new().memory(patch.len()), "{heap:?}");
    }
}

#[test]
fn a_large_patch_and_a_deep_one_are_applied() {
    let env = Vec::from_iter((0..20_000).map(|it| format!(r#"{{"name":"N{it}","value":"v"}}"#)));
    let patch =
        format!(r#"{{"spec":{{"containers":[{{"name":"a","env":[{}]}}]}}}}"#, env.join(","));
    let pod = apply_strategic_merge(&Pod::default(), patch.as_bytes()).unwrap();
    let (again, heap) = measure(|| apply_strategic_merge(&pod, patch.as_bytes()).unwrap());
    assert!(again == pod && pod.spec.containers[0].env.len() == 20_000);
    assert!(heap.peak as usize <= Limits::new().memory(2 * patch.len()), "{heap:?}");

    let deep = |leaf: &str| format!("{}{leaf}{}", r#"{"not":"#.repeat(100), "}".repeat(100));
    let read = |leaf| kubewire::from_slice::<JSONSchemaProps>(deep(leaf).as_bytes()).unwrap();
    let patched =
        apply_strategic_merge(&read(r#"{"id":"a"}"#), deep(r#"{"title":"b"}"#).as_bytes());
    assert!(patched.unwrap() == read(r#"{"id":"a","title":"b"}"#));
}
