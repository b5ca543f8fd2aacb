use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use kubewire::api::batch::v1::Job;
use kubewire::api::core::v1::{ConfigMap, ConfigMapList};
use kubewire::api::resource::v1::ResourceClaim;
use kubewire::{Format, Object};

use crate::client::{etcd, get_both, manifest, new_namespace, send};

/// Makes a Job, and gives it with its path.
pub fn new_job(purpose: &str) -> (Job, String) {
    let job = "
        metadata: {name: pi, labels: {empty: ''}, annotations: {note: '<é> & \"so\" on'}}
        spec:
          completions: 3
          backoffLimit: 0
          template:
            spec:
              restartPolicy: Never
              containers:
              - name: pi
                image: perl
                resources: {limits: {cpu: 0.5, memory: 1.5Gi}}
                livenessProbe: {tcpSocket: {port: http}}";
    let jobs = format!("/apis/batch/v1/namespaces/{}/jobs", new_namespace(purpose));
    (send("POST", &jobs, &manifest(job)), format!("{jobs}/pi"))
}

#[test]
#[ignore = "needs scripts/live"]
fn live_job_status_keeps_uncounted_pods() {
    let (mut job, path) = new_job("job");
    job.status = manifest(
        "{startTime: '2026-01-02T03:04:05Z', active: 1, ready: 0,
          uncountedTerminatedPods: {succeeded: [uid-1, uid-2], failed: [uid-3]}}",
    );
    send("PUT", &format!("{path}/status"), &job);
    let served: Job = get_both(&path);
    assert_eq!((&served.spec, &served.status), (&job.spec, &job.status));
    assert_eq!(served.status.uncounted_terminated_pods.unwrap().succeeded, ["uid-1", "uid-2"]);
    assert_eq!(served.spec.backoff_limit, Some(0));
}

#[test]
#[ignore = "needs scripts/live"]
fn live_a_claim_is_allocated_and_reserved() {
    let namespace = new_namespace("claim");
    let claims = format!("/apis/resource.k8s.io/v1/namespaces/{namespace}/resourceclaims");
    let claim = "
        metadata: {name: gpu}
        spec:
          devices:
            requests: [{name: one, exactly: {deviceClassName: gpu.example.com}}]
            config: [{opaque: {driver: gpu.example.com, parameters: {cores: 2, mode: fast}}}]";
    let mut claim: ResourceClaim = send("POST", &claims, &manifest(claim));
    claim.status = manifest(
        "
        allocation:
          devices:
            results: [{request: one, driver: gpu.example.com, pool: node-1, device: gpu-0}]
          nodeSelector:
            nodeSelectorTerms: [{matchFields: [{key: metadata.name, operator: In, values: [a]}]}]
        reservedFor: [{resource: pods, name: trainer, uid: uid-1}]",
    );
    send("PUT", &format!("{claims}/gpu/status"), &claim);
    let served: ResourceClaim = get_both(&format!("{claims}/gpu"));
    assert_eq!((&served.spec, &served.status), (&claim.spec, &claim.status));
    assert_eq!(served.status.reserved_for[0].name, "trainer");
    assert_eq!(served.status.allocation.unwrap().devices.results[0].device, "gpu-0");
}

/// Makes ConfigMaps named `map-0` and so on in a new namespace, and gives the path of their list.
pub fn new_config_maps(purpose: &str, count: usize) -> String {
    let path = format!("/api/v1/namespaces/{}/configmaps", new_namespace(purpose));
    for index in 0..count {
        let map = format!("{{metadata: {{name: map-{index}}}, binaryData: {{key: /wA=}}}}");
        send::<ConfigMap>("POST", &path, &manifest(&map));
    }
    path
}

#[test]
#[ignore = "needs scripts/live"]
fn live_pages_follow_list_meta() {
    let path = new_config_maps("pages", 7);
    let first: ConfigMapList = crate::client::get(&format!("{path}?limit=1")).send().read();
    assert_eq!((first.items.len(), first.metadata.remaining_item_count), (1, Some(6)));

    // A token pins the resourceVersion, so that both formats give the same page.
    let (mut token, mut names, mut remaining) = (first.metadata.continue_, vec![], vec![]);
    while !token.is_empty() {
        let page: ConfigMapList = get_both(&format!("{path}?limit=2&continue={token}"));
        assert_eq!(page.metadata.resource_version, first.metadata.resource_version);
        names.extend(page.items.into_iter().map(|map| map.metadata.name));
        remaining.push(page.metadata.remaining_item_count);
        token = page.metadata.continue_;
    }
    assert_eq!(names, ["map-1", "map-2", "map-3", "map-4", "map-5", "map-6"]);
    assert_eq!(remaining, [Some(4), Some(2), None]);
}

#[test]
#[ignore = "needs scripts/live"]
fn live_a_value_in_etcd_is_the_served_object() {
    let (job, _) = new_job("etcd");
    let key = STANDARD.encode(format!("/registry/jobs/{}/pi", job.metadata.namespace));
    let reply = etcd("/v3/kv/range", format!(r#"{{"key":"{key}"}}"#)).send();
    let entry = &serde_json::from_slice::<serde_json::Value>(&reply.body).unwrap()["kvs"][0];
    let value = STANDARD.decode(entry["value"].as_str().unwrap()).unwrap();
    assert_eq!(Format::detect(&value).unwrap(), Format::Protobuf);
    assert!(kubewire::protobuf::inspect(&value).all(|entry| !entry.unwrap().is_unknown()));

    let mut stored: Object = kubewire::from_slice(&value).unwrap();
    // etcd holds the resourceVersion beside the value.
    stored.metadata_mut().unwrap().resource_version =
        entry["mod_revision"].as_str().unwrap().into();
    assert_eq!(stored, job.into());
}
