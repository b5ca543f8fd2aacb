//! The defaults of `apps` and `batch` that depend on other fields.

use std::any::Any;

#[cfg(feature = "apps")]
use crate::api::apps::v1::*;
#[cfg(feature = "batch")]
use crate::api::batch::v1::*;
use crate::rules::by_type;

pub(super) fn fill(message: &mut dyn Any) {
    #[cfg(feature = "apps")]
    by_type!(message.downcast_mut():
        DeploymentStrategy => |it| if it.type_ == DeploymentStrategyType::ROLLING_UPDATE {
            let rolling = it.rolling_update.get_or_insert_default();
            rolling.max_unavailable.get_or_insert("25%".into());
            rolling.max_surge.get_or_insert("25%".into());
        },
        DaemonSetUpdateStrategy => |it| if it.type_ == DaemonSetUpdateStrategyType::ROLLING_UPDATE {
            let rolling = it.rolling_update.get_or_insert_default();
            rolling.max_unavailable.get_or_insert(1.into());
            rolling.max_surge.get_or_insert(0.into());
        },
        StatefulSetSpec => |it| stateful_set(&mut it.update_strategy),
    );
    #[cfg(feature = "batch")]
    by_type!(message.downcast_mut(): Job => |it| job(it),);
}

/// Only a strategy without a type gets a `rollingUpdate`, so this comes before its own defaults.
#[cfg(feature = "apps")]
fn stateful_set(strategy: &mut StatefulSetUpdateStrategy) {
    if strategy.type_.is_empty() {
        strategy.type_ = StatefulSetUpdateStrategyType::ROLLING_UPDATE.into();
        strategy.rolling_update.get_or_insert_default();
    }
    if strategy.type_ == StatefulSetUpdateStrategyType::ROLLING_UPDATE
        && let Some(rolling) = &mut strategy.rolling_update
    {
        rolling.partition.get_or_insert(0);
        rolling.max_unavailable.get_or_insert(1.into());
    }
}

/// A CronJob's template does not get these.
#[cfg(feature = "batch")]
fn job(Job { metadata, spec, .. }: &mut Job) {
    if spec.parallelism.is_none() {
        spec.completions.get_or_insert(1);
        spec.parallelism = Some(1);
    }
    spec.backoff_limit.get_or_insert(if spec.backoff_limit_per_index.is_some() {
        i32::MAX
    } else {
        6
    });
    if metadata.labels.is_empty() {
        metadata.labels = spec.template.metadata.labels.clone();
    }
    spec.completion_mode.get_or_insert(CompletionMode::NON_INDEXED.into());
    spec.suspend.get_or_insert(false);
    spec.manual_selector.get_or_insert(false);
    let replacement = match spec.pod_failure_policy {
        Some(_) => PodReplacementPolicy::FAILED,
        None => PodReplacementPolicy::TERMINATING_OR_FAILED,
    };
    spec.pod_replacement_policy.get_or_insert(replacement.into());
}
