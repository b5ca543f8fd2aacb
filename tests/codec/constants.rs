//! The constants, in each way that they are used and by each rule of their names.

use kubewire::api::batch::v1::{Job, JobCondition, JobConditionType};
use kubewire::api::core::v1::*;
use kubewire::api::meta::v1::StatusReason;

#[test]
fn they_compare_convert_and_match() {
    let pod: Pod = kubewire::json::from_slice(br#"{"status":{"phase":"Running"}}"#).unwrap();
    assert!(pod.status.phase == PodPhase::RUNNING && PodPhase::FAILED != pod.status.phase);

    let mut job = Job::default();
    job.spec.template.spec.restart_policy = RestartPolicy::NEVER.into();
    assert_eq!(job.spec.template.spec.restart_policy, "Never");

    let condition = JobCondition { type_: "Complete".into(), ..Default::default() };
    assert!(matches!(condition.type_.as_str(), JobConditionType::COMPLETE));
}

#[test]
fn each_is_named_for_its_value() {
    let pairs: [(&'static str, &str); 12] = [
        (LabelKey::HOSTNAME, "kubernetes.io/hostname"),
        (LabelKey::TOPOLOGY_ZONE, "topology.kubernetes.io/zone"),
        (AnnotationKey::CONFIG_MIRROR, "kubernetes.io/config.mirror"),
        (TaintKey::NODE_NOT_READY, "node.kubernetes.io/not-ready"),
        (ResourceName::EPHEMERAL_STORAGE, "ephemeral-storage"),
        (ResourceName::HUGEPAGES_PREFIX, "hugepages-"),
        (SecretType::TLS, "kubernetes.io/tls"),
        (SecretKey::TLS_CRT, "tls.crt"),
        (IPFamily::IPV6, "IPv6"),
        (Signal::SIGRTMAX_MINUS_1, "SIGRTMAX-1"),
        (StatusReason::UNSET, ""),
        // Kubernetes 1.33 dropped it.
        (PodResizeStatus::PROPOSED, "Proposed"),
    ];
    for (constant, value) in pairs {
        assert_eq!(constant, value);
    }
}
