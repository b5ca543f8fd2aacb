use std::collections::{BTreeMap, HashMap};

use kubewire::api::batch::v1::Job;
use kubewire::api::core::v1::{Pod, PodList};
use kubewire::{
    Duration, HasMetadata, IntOrString, List, Listable, Map, Quantity, Resource, Scope, Str, Time,
    jiff,
};

use crate::pod;

#[test]
fn kinds() {
    assert_eq!((Job::GROUP, Job::VERSION, Job::API_VERSION), ("batch", "v1", "batch/v1"));
    assert_eq!((Job::KIND, Job::LIST_KIND), ("Job", "JobList"));
    assert_eq!((Job::PLURAL, Job::SCOPE), (Some("jobs"), Some(Scope::Namespaced)));
}

#[test]
fn lists() {
    let mut pods: PodList = [pod("a"), pod("b")].into_iter().collect::<List<Pod>>();
    for pod in &mut pods {
        pod.metadata_mut().namespace = "shop".into();
    }
    pods.iter_mut().for_each(|pod: &mut Pod| pod.metadata.generation += 1);
    assert!(pods.iter().all(|pod| pod.metadata().namespace == "shop"));
    assert_eq!(pods.into_iter().map(|pod| pod.metadata.generation).sum::<i64>(), 2);
}

#[test]
fn maps() {
    let labels: Map<Str> = Map::from([("app", "web")]);
    let found: (Option<&Str>, Option<&str>) = (labels.get("zone"), labels.get_str("app"));
    assert_eq!(found, (None, Some("web")));
    let sorted: BTreeMap<String, String> = labels.clone().into();
    let hashed: HashMap<String, String> = labels.clone().into();
    assert_eq!([Map::<Str>::from(sorted), Map::from(hashed)], [labels.clone(), labels]);
}

#[test]
fn scalars() {
    let cpu: Quantity = "250m".parse().unwrap();
    assert_eq!((cpu.to_milli(), cpu.as_str()), (Some(250), "250m"));
    let port: IntOrString = IntOrString::Int(80);
    assert_eq!((port.as_int(), IntOrString::from("http").as_str()), (Some(80), Some("http")));
    assert_eq!(Time::from(jiff::Timestamp::UNIX_EPOCH), Time::from_unix_seconds(0));
    assert_eq!(Duration::from_secs(90).to_string(), "1m30s");
}
