//! HorizontalPodAutoscalers.

use std::any::Any;

use super::place::At;
use crate::api::autoscaling::{v1, v2};
use crate::rules::ProblemKind::*;
use crate::rules::by_type;

pub(super) fn check(message: &dyn Any, at: At<'_>) {
    by_type!(message.downcast_ref():
        v1::HorizontalPodAutoscalerSpec => |it| {
            replicas(it.min_replicas, it.max_replicas, at);
            it.target_cpu_utilization_percentage.into_iter().for_each(|it| at.field("targetCPUUtilizationPercentage").at_least(it.into(), 1));
        },
        v2::HorizontalPodAutoscalerSpec => |it| {
            replicas(it.min_replicas, it.max_replicas, at);
            group(&it.scale_target_ref.api_version, &it.scale_target_ref.kind, at.field("scaleTargetRef"));
            let is_outer = |metric: &v2::MetricSpec| metric.type_ == "Object" || metric.type_ == "External";
            at.field("minReplicas").conflict_if(it.min_replicas == Some(0) && !it.metrics.iter().any(is_outer), "0 needs an Object or External metric");
        },
        v1::CrossVersionObjectReference => |it| group(&it.api_version, &it.kind, at),
        v2::MetricSpec => |it| metric(it, at),
    );
}

fn group(api_version: &str, kind: &str, at: At<'_>) {
    if !api_version.contains('/') && kind != "ReplicationController" {
        at.field("apiVersion").malformed(api_version, "a group and a version, such as apps/v1");
    }
}

fn replicas(least: Option<i32>, most: i32, at: At<'_>) {
    at.field("maxReplicas").at_least(most.into(), 0);
    at.field("maxReplicas")
        .conflict_if(most > 0 && least > Some(most), "it cannot be less than minReplicas");
}

fn metric(it: &v2::MetricSpec, at: At<'_>) {
    for (type_, name, target) in [
        (
            "ContainerResource",
            "containerResource",
            it.container_resource.as_ref().map(|it| &it.target),
        ),
        ("External", "external", it.external.as_ref().map(|it| &it.target)),
        ("Object", "object", it.object.as_ref().map(|it| &it.target)),
        ("Pods", "pods", it.pods.as_ref().map(|it| &it.target)),
        ("Resource", "resource", it.resource.as_ref().map(|it| &it.target)),
    ] {
        let at = at.field(name);
        at.require_for(it.type_ == type_ && target.is_none(), "for this type of metric");
        at.conflict_if(it.type_ != type_ && target.is_some(), "it is for another type of metric");
        let (Some(target), at) = (target, at.field("target")) else { continue };
        let (other, has_other) = match type_ {
            "Pods" => ("", false),
            "External" | "Object" => (" or value", target.value.is_some()),
            _ => (" or averageUtilization", target.average_utilization.is_some()),
        };
        match (target.average_value.is_some(), has_other) {
            (false, false) => at.report(Required, &format_args!("averageValue{other} is required")),
            (true, true) if type_ != "Object" => {
                at.report(Conflict, &format_args!("it takes averageValue{other}, and not both"))
            }
            _ => {}
        }
        for (name, amount) in [("value", &target.value), ("averageValue", &target.average_value)] {
            at.field(name).refuse_if(
                amount.as_ref().is_some_and(|it| it.is_zero()),
                OutOfRange,
                "it must be more than zero",
            );
        }
    }
}
