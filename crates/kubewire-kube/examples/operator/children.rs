//! The objects that an App owns, each with only the fields that the operator has an opinion on.

use kube::{Resource, ResourceExt};
use kubewire::api::apps::v1::Deployment;
use kubewire::api::batch::v1::Job;
use kubewire::api::core::v1::{ConfigMap, RestartPolicy, Service};
use kubewire::{HasMetadata, Result};

use super::app::App;

const LABEL: &str = "example.com/app";

fn child<K: HasMetadata>(app: &App) -> Result<K> {
    let mut child = K::default();
    let metadata = child.metadata_mut();
    metadata.name = app.name_any().into();
    metadata.namespace = app.namespace().unwrap_or_default().into();
    metadata.set_controller(app.object_ref(&()))?;
    Ok(child)
}

pub fn deployment(app: &App, config: &ConfigMap) -> Result<Deployment> {
    let mut deployment: Deployment = child(app)?;
    let spec = &mut deployment.spec;
    spec.replicas = Some(app.spec.replicas);
    spec.selector.get_or_insert_default().match_labels.insert(LABEL, app.name_any());
    spec.template = app.spec.template.clone();
    let pods = &mut spec.template.metadata;
    pods.labels.insert(LABEL, app.name_any());
    pods.annotations.insert("example.com/config-version", &config.metadata.resource_version);
    Ok(deployment)
}

pub fn service(app: &App) -> Result<Service> {
    let mut service: Service = child(app)?;
    service.spec.selector.insert(LABEL, app.name_any());
    service.spec.ports = app.spec.ports.clone();
    Ok(service)
}

pub fn job(app: &App) -> Result<Job> {
    let mut job: Job = child(app)?;
    job.spec.template = app.spec.setup.clone();
    job.spec.template.spec.restart_policy = RestartPolicy::NEVER.into();
    Ok(job)
}
