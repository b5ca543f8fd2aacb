//! The snippets of docs/helpers.md.

use kubewire::Result;
use kubewire::api::apps::v1::Deployment;
use kubewire::api::core::v1::{ConfigMap, Node, Pod, Taint};
use kubewire::api::meta::v1::{Condition, ConditionStatus};
use serde_json::json;

use crate::run::read;

fn deployment() -> Deployment {
    read(&json!({
        "metadata": {"name": "web", "namespace": "shop", "uid": "4f1c", "generation": 3},
        "spec": {
            "selector": {"matchLabels": {"app": "web"}},
            "template": {"spec": {"containers": [{"name": "web", "resources": {"requests": {"cpu": "1"}}}]}},
        },
    }))
}

#[test]
fn selectors() -> Result<()> {
    let pod: Pod = read(&json!({"metadata": {"labels": {"app": "web"}}}));
    let deployment = deployment();

    let selector: kubewire::Selector = "app in (web,db), !canary".parse()?;
    assert!(selector.matches(&pod.metadata.labels));

    let of_deployment = deployment.spec.selector.as_ref().expect("a server requires it");
    assert!(of_deployment.matches(&pod.metadata.labels)?);
    assert_eq!(of_deployment.to_string(), "app=web");
    Ok(())
}

#[test]
fn conditions() {
    let (mut conditions, generation) = (Vec::new(), 3);

    use kubewire::Conditions;

    let changed = conditions.set(Condition {
        type_: "Ready".into(),
        status: ConditionStatus::TRUE.into(),
        reason: "Deployed".into(),
        observed_generation: generation,
        ..Default::default()
    });
    assert!(changed && conditions.is_true("Ready"));
}

#[test]
fn owners_and_finalizers() -> Result<()> {
    let deployment = deployment();

    let mut config = ConfigMap::default();
    config.metadata.namespace = deployment.metadata.namespace.clone();
    config.metadata.set_controller(&deployment)?;
    config.metadata.add_finalizer("example.com/clean-up");

    assert_eq!(config.metadata.controller().unwrap().uid, "4f1c");
    assert_eq!(config.metadata.finalizers, ["example.com/clean-up"]);
    Ok(())
}

#[test]
fn scheduling() -> Result<()> {
    let pod = Pod { spec: deployment().spec.template.spec, ..Default::default() };
    let node: Node = read(&json!({
        "spec": {"taints": [{"key": "gpu", "effect": "NoSchedule"}]},
        "status": {"allocatable": {"cpu": "2"}},
    }));

    let requests = pod.spec.total_requests()?;
    let has_enough_cpu = requests.get("cpu") <= node.status.allocatable.get("cpu");

    let is_tolerated = |taint: &Taint| pod.spec.tolerations.iter().any(|it| it.tolerates(taint));
    let tolerates_all = node.spec.taints.iter().all(is_tolerated);

    assert!(has_enough_cpu && !tolerates_all);
    Ok(())
}

#[test]
fn strategic_merge_patches() -> Result<()> {
    let before = deployment();

    let mut after = before.clone();
    after.spec.template.spec.containers[0].image = "web:2".into();
    let patch = kubewire::patch::strategic_merge(&before, &after)?;

    assert_eq!(kubewire::patch::apply_strategic_merge(&before, patch.as_bytes())?, after);
    Ok(())
}
