//! Deployments, StatefulSets, DaemonSets and ReplicaSets.

use std::any::Any;

use super::formats::percent;
use super::place::At;
use crate::IntOrString;
use crate::api::apps::v1::*;
use crate::api::core::v1::PodTemplateSpec;
use crate::api::meta::v1::LabelSelector;
use crate::rules::ProblemKind::*;
use crate::rules::by_type;

const NO_ROLLING: &str = "it is only for the type RollingUpdate";

pub(super) fn check(message: &dyn Any, at: At<'_>) {
    by_type!(message.downcast_ref():
        DeploymentSpec => |it| deployment(it, at),
        ReplicaSetSpec => |it| template(&it.selector, &it.template, at),
        DaemonSetSpec => |it| daemon_set(it, at),
        StatefulSetSpec => |it| stateful_set(it, at),
    );
}

fn template(selector: &Option<Box<LabelSelector>>, it: &PodTemplateSpec, at: At<'_>) {
    if let Some(selector) = selector {
        let is_empty = selector.match_labels.is_empty() && selector.match_expressions.is_empty();
        at.field("selector").refuse_if(is_empty, Required, "it must select by some label");
        let misses = selector.matches(&it.metadata.labels).is_ok_and(|matches| !matches);
        at.field("template.metadata.labels")
            .conflict_if(misses, "the selector does not match them");
    }
    let (spec, at) = (&it.spec, at.field("template.spec"));
    let stops = spec.restart_policy == "Never" || spec.restart_policy == "OnFailure";
    at.field("restartPolicy").refuse_if(
        stops,
        NotAllowed,
        r#"this kind of workload takes only "Always""#,
    );
    at.field("activeDeadlineSeconds").conflict_if(
        spec.active_deadline_seconds.is_some(),
        "this kind of workload cannot have one",
    );
}

fn is_zero(amount: &IntOrString) -> bool {
    amount.as_int() == Some(0) || amount.as_str().and_then(percent) == Some(0)
}

fn deployment(it: &DeploymentSpec, at: At<'_>) {
    template(&it.selector, &it.template, at);
    at.field("strategy.type").allow(&it.strategy.type_, &["Recreate", "RollingUpdate"]);
    let is_late = it.progress_deadline_seconds.unwrap_or(600) <= it.min_ready_seconds;
    at.field("progressDeadlineSeconds")
        .conflict_if(is_late, "it must be more than minReadySeconds");
    if let Some(rolling) = &it.strategy.rolling_update {
        let at = at.field("strategy.rollingUpdate");
        at.conflict_if(it.strategy.type_ == DeploymentStrategyType::RECREATE, NO_ROLLING);
        let is_stuck = [&rolling.max_unavailable, &rolling.max_surge]
            .iter()
            .all(|it| it.as_ref().is_some_and(is_zero));
        at.field("maxUnavailable").conflict_if(is_stuck, "it cannot be 0 while maxSurge is");
    }
}

fn daemon_set(it: &DaemonSetSpec, at: At<'_>) {
    template(&it.selector, &it.template, at);
    at.field("selector").require(it.selector.is_some());
    at.field("updateStrategy.type")
        .allow(&it.update_strategy.type_, &["OnDelete", "RollingUpdate"]);
    if let Some(rolling) = &it.update_strategy.rolling_update
        && it.update_strategy.type_ != DaemonSetUpdateStrategyType::ON_DELETE
    {
        let is_alike = rolling.max_unavailable.as_ref().is_some_and(is_zero)
            == rolling.max_surge.as_ref().is_none_or(is_zero);
        let message =
            "exactly one of maxUnavailable, which is 1 by default, and maxSurge must be 0";
        at.field("updateStrategy.rollingUpdate").conflict_if(is_alike, message);
    }
}

fn stateful_set(it: &StatefulSetSpec, at: At<'_>) {
    template(&it.selector, &it.template, at);
    at.field("updateStrategy.type")
        .allow(&it.update_strategy.type_, &["OnDelete", "Recreate", "RollingUpdate"]);
    let (strategy, at) = (&it.update_strategy, at.field("updateStrategy.rollingUpdate"));
    at.conflict_if(
        strategy.rolling_update.is_some()
            && strategy.type_ == StatefulSetUpdateStrategyType::ON_DELETE,
        NO_ROLLING,
    );
}
