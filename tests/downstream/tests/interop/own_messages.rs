use kubewire::api::batch::v1::JobList;
use kubewire::api::core::v1::{PodList, SleepAction};
use kubewire::api::storage::v1::CSIDriver;
use kubewire_downstream::record::Cause;
use kubewire_downstream::{Record, Retry};
use prost::Message;

use crate::support::{capture, field};

fn records() -> [Record; 2] {
    let pods: PodList = kubewire::from_slice(&capture("pods-500.pb")).unwrap();
    let jobs: JobList = [kubewire::from_slice(&capture("job.pb")).unwrap()].into_iter().collect();
    let retry = Retry { policy: Some(Box::new(SleepAction { seconds: 5, ..Default::default() })) };
    [Cause::Jobs(jobs), Cause::Retry(retry)].map(|cause| Record {
        sequence: 7,
        pod: Some(pods.items[0].clone()),
        seen_at: Some("2026-01-02T03:04:05Z".parse().unwrap()),
        usage: [("cpu".to_owned(), "250m".parse().unwrap())].into(),
        drivers: vec![CSIDriver::default()],
        cause: Some(cause),
    })
}

#[test]
fn an_embedded_pod_has_the_bytes_that_go_writes() {
    for record in records() {
        let bytes = record.encode_to_vec();
        let pod = field(2, &record.pod.as_ref().unwrap().encode_to_vec());
        assert!(bytes.starts_with(&[b"\x08\x07", &pod[..]].concat()));
        assert_eq!(Record::decode(&*bytes).unwrap(), record);
    }
}

#[test]
fn in_pbjson_the_embedded_types_keep_kubernetes_json() {
    for record in records() {
        let json = serde_json::to_value(&record).unwrap();
        assert_eq!(json["sequence"], "7");
        assert_eq!(json["seenAt"], "2026-01-02T03:04:05Z");
        assert_eq!(json["usage"]["cpu"], "250m");
        assert_eq!(json["pod"]["kind"], "Pod");
        let read: Record = serde_json::from_value(json.clone()).unwrap();
        assert_eq!(serde_json::to_value(&read).unwrap(), json);
    }
}
