//! A container's environment, probes and security.

use std::any::Any;

use crate::Str;
use crate::api::core::v1::*;
use crate::rules::ProblemKind::Required;
use crate::rules::by_type;
use crate::rules::validation::place::At;

pub(super) fn check(message: &dyn Any, at: At<'_>) {
    by_type!(message.downcast_ref():
        Container => |it| probes(it, at),
        EnvVar => |it| if let Some(source) = &it.value_from {
            at.field("valueFrom").conflict_if(!it.value.is_empty(), "it cannot be set beside value");
            at.field("valueFrom").refuse_if(**source == EnvVarSource::default(), Required, "it names no source");
            if let Some(selector) = &source.field_ref {
                field_path(selector, ENV_FIELDS, at.field("valueFrom.fieldRef"));
            }
        },
        ResourceFieldSelector => |it| if !it.resource.contains(".hugepages-") {
            at.field("resource").allow(&it.resource, RESOURCE_FIELDS);
        },
        SecurityContext => |it| {
            let is_admin = it.capabilities.iter().any(|it| it.add.iter().any(|it| it == "CAP_SYS_ADMIN"));
            let escalates = it.allow_privilege_escalation == Some(false) && (it.privileged == Some(true) || is_admin);
            at.field("allowPrivilegeEscalation").conflict_if(escalates, "it cannot be false beside privileged or CAP_SYS_ADMIN");
        },
        ContainerResizePolicy => |it| {
            at.field("resourceName").require(!it.resource_name.is_empty());
            at.field("resourceName").allow(&it.resource_name, &["cpu", "memory"]);
            at.field("restartPolicy").require(!it.restart_policy.is_empty());
            at.field("restartPolicy").allow(&it.restart_policy, &["NotRequired", "RestartContainer"]);
        },
        HTTPHeader => |it| at.field("name").required_format(&it.name, crate::schema::rules::TextFormat::HeaderName),
        SeccompProfile => |it| profile(&it.type_, &it.localhost_profile, at),
        AppArmorProfile => |it| profile(&it.type_, &it.localhost_profile, at),
    );
}

const ENV_FIELDS: &[&str] = &[
    "metadata.name",
    "metadata.namespace",
    "metadata.uid",
    "spec.nodeName",
    "spec.serviceAccountName",
    "status.hostIP",
    "status.hostIPs",
    "status.podIP",
    "status.podIPs",
];

const RESOURCE_FIELDS: &[&str] = &[
    "limits.cpu",
    "limits.ephemeral-storage",
    "limits.memory",
    "requests.cpu",
    "requests.ephemeral-storage",
    "requests.memory",
];

/// One label or annotation can be asked for anywhere, and `spec.host` is an old spelling.
pub(super) fn field_path(it: &ObjectFieldSelector, allowed: &[&str], at: At<'_>) {
    at.field("apiVersion").allow(&it.api_version, &["v1"]);
    let is_entry = ["metadata.labels['", "metadata.annotations['"]
        .iter()
        .any(|start| it.field_path.starts_with(start));
    if !(is_entry && it.field_path.ends_with("']") || it.field_path == "spec.host") {
        at.field("fieldPath").allow(&it.field_path, allowed);
    }
}

fn profile(type_: &str, name: &Option<Str>, at: At<'_>) {
    let (at, is_local) = (at.field("localhostProfile"), type_ == "Localhost");
    at.require_for(is_local && name.is_none(), "for the type Localhost");
    at.conflict_if(!is_local && name.is_some(), "it is only for the type Localhost");
}

fn probes(it: &Container, at: At<'_>) {
    for (name, probe) in
        [("livenessProbe", &it.liveness_probe), ("startupProbe", &it.startup_probe)]
    {
        if let Some(probe) = probe {
            at.field(name).field("successThreshold").at_most(probe.success_threshold.into(), 1);
        }
    }
    let has_grace =
        it.readiness_probe.iter().any(|it| it.termination_grace_period_seconds.is_some());
    at.field("readinessProbe.terminationGracePeriodSeconds")
        .conflict_if(has_grace, "a readiness probe stops no container");
}

pub(super) fn init(it: &Container, at: At<'_>) {
    for (name, is_set) in [
        (
            "lifecycle",
            it.lifecycle.iter().any(|it| it.post_start.is_some() || it.pre_stop.is_some()),
        ),
        ("livenessProbe", it.liveness_probe.is_some()),
        ("readinessProbe", it.readiness_probe.is_some()),
        ("startupProbe", it.startup_probe.is_some()),
    ] {
        at.field(name).conflict_if(
            is_set && it.restart_policy.is_none(),
            "an init container has this only if its restartPolicy is Always",
        );
    }
}
