//! The objects that an App owns, each with only the fields that the operator has an opinion on.

use kube::{Resource, ResourceExt};
use kubewire::Result;
use kubewire::api::apps::v1::{Deployment, DeploymentSpec};
use kubewire::api::batch::v1::{Job, JobSpec};
use kubewire::api::core::v1::{ConfigMap, RestartPolicy, Service, ServiceSpec};
use kubewire::api::meta::v1::{LabelSelector, ObjectMeta};

use super::app::App;

const LABEL: &str = "example.com/app";

fn metadata(app: &App) -> Result<ObjectMeta> {
    let mut metadata = ObjectMeta::default()
        .with_name(app.name_any())
        .with_namespace(app.namespace().unwrap_or_default());
    metadata.set_controller(app.object_ref(&()))?;
    Ok(metadata)
}

pub fn deployment(app: &App, config: &ConfigMap) -> Result<Deployment> {
    let mut template = app.spec.template.clone();
    let pods = &mut template.metadata;
    pods.labels.insert(LABEL, app.name_any());
    pods.annotations.insert("example.com/config-version", &config.metadata.resource_version);
    let spec = DeploymentSpec::default()
        .with_replicas(app.spec.replicas)
        .with_selector(LabelSelector::default().with_match_labels([(LABEL, app.name_any())]))
        .with_template(template);
    Ok(Deployment::default().with_metadata(metadata(app)?).with_spec(spec))
}

pub fn service(app: &App) -> Result<Service> {
    let spec = ServiceSpec::default()
        .with_selector([(LABEL, app.name_any())])
        .with_ports(app.spec.ports.clone());
    Ok(Service::default().with_metadata(metadata(app)?).with_spec(spec))
}

pub fn job(app: &App) -> Result<Job> {
    let mut template = app.spec.setup.clone();
    template.spec = template.spec.with_restart_policy(RestartPolicy::NEVER);
    let spec = JobSpec::default().with_template(template);
    Ok(Job::default().with_metadata(metadata(app)?).with_spec(spec))
}
