use crate::{run, text};

/// The page, on one line.
#[track_caller]
fn explain(line: &str) -> String {
    let arguments = Vec::from_iter(["explain"].into_iter().chain(line.split(' ')));
    Vec::from_iter(text(run(&arguments, b"").clean()).split_whitespace()).join(" ")
}

#[track_caller]
fn assert_says(line: &str, parts: &[&str]) {
    let page = explain(line);
    for part in parts {
        assert!(page.contains(part), "{line} lacks {part:?}: {page}");
    }
}

#[test]
fn the_manual_shows_the_real_output() {
    let page = text(run(&["explain", "job.status.succeeded"], b"").clean());
    let shown = format!("$ kubewire explain job.status.succeeded\n{page}```");
    assert!(include_str!("../../../../docs/cli.md").contains(&shown), "{page}");
}

#[test]
fn a_field_has_its_facts() {
    assert_says("pod.spec.restartPolicy", &[r#"RestartPolicy`: "Always", "OnFailure", "Never"."#]);
    assert_says("service.spec.ports.protocol", &[r#"The default is `"TCP"`."#]);
    assert_says("pod.status.resize", &[r#""Proposed" (no longer), "InProgress""#]);
    assert_says("pod.spec.hostnameOverride", &["It is in Kubernetes 1.34 and later."]);
    assert_says("job.spec.successPolicy.rules", &["spec.successPolicy, in Kubernetes 1.30 and"]);
    assert_says("pod.metadata.clusterName", &["field 15 of", "in no struct", "1.24 and earlier"]);
    assert_says("pod.metadata.finalizers", &["strategic merge patch merges it as a set."]);
    assert_says(
        "pod.spec.containers.ports",
        &[
            "An apply merges it by `containerPort` and `protocol`.",
            "A strategic merge patch merges it by `containerPort`.",
        ],
    );
}

#[test]
fn an_object_lists_its_fields_as_json_has_them() {
    assert_says("job", &["PLURAL: jobs", "apiVersion <string>", "status <JobStatus> = 3"]);
    assert_says("pod.spec.volumes", &["TYPE: []Volume", "configMap <ConfigMapVolumeSource> = 19"]);
    assert_says("pod.spec.volumes.configMap.name", &["1 of k8s.io.api.core.v1.LocalObjectRef"]);
    assert_says("podlist.items.spec.overhead", &["TYPE: map[string]Quantity", "Quantity: "]);
    // These two messages share a struct.
    let device = "resourceslice.spec.devices.consumesCounters.counters";
    assert_says(device, &["valueFrom <CounterValueFrom> = 2"]);
    assert!(!explain("resourceslice.spec.sharedCounters.counters").contains("valueFrom <"));
}

#[test]
fn every_spelling_of_a_path_gives_one_page() {
    let page = explain("Deployment.spec.template.spec.containers.imagePullPolicy");
    assert!(page.starts_with("KIND: Deployment of apps/v1,"));
    for kind in ["DEPLOYMENTS", "deploy", "deploy.apps", "deploy.v1.apps", "apps/v1/deployment"] {
        let path = format!("{kind}.SPEC.template.spec.containers[0].image_pull_policy");
        assert_eq!(explain(&path), page, "{kind}");
    }
}

#[test]
fn the_version_is_the_preferred_one_unless_another_is_named() {
    for (line, kind) in [
        ("hpa", "HorizontalPodAutoscaler of autoscaling/v2,"),
        ("hpa --api-version autoscaling/v1", "HorizontalPodAutoscaler of autoscaling/v1,"),
        ("hpa.v2beta2.autoscaling", "HorizontalPodAutoscaler of autoscaling/v2beta2,"),
        ("events", "Event of v1,"),
        ("events.events.k8s.io.note", "Event of events.k8s.io/v1,"),
        ("pods", "Pod of v1,"),
        ("pods.metrics.k8s.io", "PodMetrics of metrics.k8s.io/v1,"),
        ("podsecuritypolicy", "PodSecurityPolicy of policy/v1beta1,"),
    ] {
        assert_says(line, &[&format!("KIND: {kind}")]);
    }
}

#[test]
fn a_wrong_name_gets_the_nearest_ones() {
    for (path, advice) in [
        ("jbo.spec", r#"no kind "jbo"; did you mean Job?"#),
        ("job.stauts", r#"Job of batch/v1 has no field "stauts"; did you mean status?"#),
        ("job.spec.backoff", "did you mean backoffLimit or backoffLimitPerIndex?"),
        ("job.spec.zzzzzz", "`kubewire explain Job.spec` lists them"),
        ("job.status.active.count", "it has no fields"),
        ("batch/v2/job", r#"Job is not in "batch/v2", but in batch/v1"#),
        ("", "`kubewire kinds` lists them"),
        ("job.\u{1b}[2J", r#""\u{1b}""#),
    ] {
        run(&["explain", path], b"").refused(advice);
    }
}
