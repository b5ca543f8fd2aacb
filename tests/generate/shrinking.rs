//! Shrinking, and how its result prints.

use kubewire::api::apps::v1::Deployment;
use kubewire::api::core::v1::Pod;
use kubewire::arbitrary::{Valid, valid, wild};
use kubewire::{Object, yaml};
use proptest::prelude::*;
use proptest::test_runner::{Config, TestError, TestRng, TestRunner};

#[test]
fn a_mount_keeps_its_volume() {
    let has_mount = |pod: &Pod| pod.spec.containers.iter().any(|it| !it.volume_mounts.is_empty());
    let case = valid().find(0..100, has_mount).unwrap();
    let spec = &case.spec;
    assert_eq!((spec.volumes.len(), spec.containers.len()), (1, 1));
    assert_eq!(spec.containers[0].volume_mounts[0].name, spec.volumes[0].name);
    assert_eq!(spec.volumes[0].name, "a");
}

#[test]
fn a_number_ends_at_the_least_that_fails() {
    let case = valid::<Deployment>().find(0..500, |it| it.spec.replicas > Some(1234)).unwrap();
    assert_eq!(case.spec.replicas, Some(1235));
}

#[test]
fn a_wild_object_loses_all_else() {
    let case = wild::<Pod>().find(0..500, |it| it.spec.host_pid).unwrap();
    let manifest = case.to_string();
    assert!(
        manifest.ends_with("\napiVersion: v1\nkind: Pod\nspec: {hostPID: true}\n"),
        "{manifest}"
    );
}

#[test]
fn a_manifest_reads_back_as_its_object() {
    for seed in 0..500 {
        let (pod, object) = (wild::<Pod>().seeded(seed), valid::<Object>().seeded(seed));
        assert_eq!(
            yaml::from_slice::<Pod>(Valid(pod.clone()).to_string().as_bytes()).unwrap(),
            pod
        );
        assert_eq!(
            yaml::from_slice::<Object>(Valid(object.clone()).to_string().as_bytes()).unwrap(),
            object
        );
    }
}

#[test]
fn proptest_reports_a_short_manifest_and_its_seed() {
    let config = Config { failure_persistence: None, ..Config::default() };
    let rng = TestRng::deterministic_rng(config.rng_algorithm);
    let result = TestRunner::new_with_rng(config, rng).run(&valid::<Pod>(), |pod| {
        prop_assert!(pod.spec.init_containers.iter().all(|it| it.restart_policy.is_none()));
        Ok(())
    });
    let Err(TestError::Fail(_, case)) = result else { panic!("it is not found") };
    assert!(case.spec.init_containers[0].restart_policy.is_some());
    let report = format!("{case:?}");
    assert!(report.starts_with("\n# seed ") && report.lines().count() <= 11, "{report}");
}

#[test]
fn a_panic_is_a_failure() {
    let case = valid::<Pod>()
        .find(0..100, |it| it.spec.containers[0].image.split_once(':').unwrap().0.is_empty())
        .unwrap();
    assert!(case == case.clone() && kubewire::arbitrary::diff(&case, &case.clone()).is_empty());
    assert_eq!(case.spec.containers[0].image, "a");
}
