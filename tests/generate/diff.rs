//! The differences between two objects.

use kubewire::api::core::v1::{Pod, Secret};
use kubewire::arbitrary::{assert_round_trip, diff, wild};
use kubewire::{Object, json};

fn lines<T: kubewire::Message>(left: &str, right: &str) -> Vec<String> {
    let [left, right] = [left, right].map(|it| json::from_slice::<T>(it.as_bytes()).unwrap());
    Vec::from_iter(diff(&left, &right).iter().map(ToString::to_string))
}

#[test]
fn each_difference_has_its_path_and_both_values() {
    let left = r#"{"spec": {"priority": 1, "containers": [{"name": "a", "readinessProbe": {"exec": {}}}]}}"#;
    let right = r#"{"spec": {"containers": [{"name": "b", "readinessProbe": {}}, {"name": "c"}]}}"#;
    assert_eq!(
        lines::<Pod>(left, right),
        [
            r#"spec.containers[0].name: "a" != "b""#,
            "spec.containers[0].readinessProbe.exec: ExecAction { .. } != None",
            r#"spec.containers[1]: None != Container { name: "c", .. }"#,
            "spec.priority: 1 != None",
        ]
    );
}

#[test]
fn secrets_stay_hidden() {
    let secret = |word: &str| {
        let annotations =
            serde_json::json!({"kubectl.kubernetes.io/last-applied-configuration": word});
        serde_json::json!({"metadata": {"annotations": annotations}, "stringData": {"key": word}, "data": {word.len().to_string(): word}, "x": word}).to_string()
    };
    let lines = lines::<Secret>(&secret("hunter22"), &secret("sesamesesame"));
    assert_eq!(lines.len(), 5, "{lines:?}");
    assert!(lines.contains(&r#"stringData["key"]: <hidden> != <hidden>"#.to_owned()));
    assert!(lines.iter().all(|it| !it.contains("hunter") && !it.contains("sesame")), "{lines:?}");
}

#[test]
fn there_are_none_exactly_between_equal_objects() {
    for seed in 0..300 {
        let [a, b] = [seed, seed + 1].map(|seed| wild::<Object>().seeded(seed));
        assert_eq!((diff(&a, &a).is_empty(), diff(&a, &b).is_empty()), (true, a == b));
    }
}

#[test]
#[should_panic(
    expected = "JSON changed the value, from the left to the right:\nstatus.startTime: "
)]
fn a_failed_round_trip_names_the_field() {
    let mut pod = Pod::default();
    pod.status.start_time = Some(kubewire::Time::ZERO);
    assert_round_trip(&pod);
}
