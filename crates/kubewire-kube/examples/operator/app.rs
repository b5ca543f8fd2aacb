//! The custom resource.

use kube::CustomResource;
use kubewire::api::core::v1::{PodTemplateSpec, ServicePort};
use kubewire::api::meta::v1::Condition;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A service that is set up once, and then runs.
#[derive(CustomResource, Clone, Debug, Deserialize, JsonSchema, Serialize)]
#[kube(group = "example.com", version = "v1", kind = "App", namespaced, status = "AppStatus")]
pub struct AppSpec {
    /// How many pods serve.
    pub replicas: i32,
    /// The pods that serve.
    pub template: PodTemplateSpec,
    /// The ports of the Service.
    pub ports: Vec<ServicePort>,
    /// The pod that runs once, as a Job.
    pub setup: PodTemplateSpec,
    /// The name of a ConfigMap. The pods are replaced when it changes.
    pub config: String,
}

/// What the operator last saw.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema, Serialize)]
pub struct AppStatus {
    /// `Ready` is true once the Job is complete and the pods are available.
    #[serde(default)]
    #[schemars(schema_with = "Condition::list_schema")]
    pub conditions: Vec<Condition>,
}
