//! The status of what runs pods from a template.

use std::any::Any;

use super::{after, condition, part_of};
#[cfg(feature = "apps")]
use crate::api::apps::v1::*;
#[cfg(feature = "batch")]
use crate::api::batch::v1::*;
use crate::arbitrary::valid::dice::Dice;
use crate::rules::by_type;

pub fn fill(object: &mut dyn Any, mut dice: Dice<'_>) {
    // How many pods are wanted, up to date and ready.
    let mut counts = |wanted: Option<i32>| {
        let wanted = wanted.unwrap_or(1);
        (wanted, part_of(wanted, &mut dice), part_of(wanted, &mut dice))
    };
    #[cfg(feature = "apps")]
    by_type!(object.downcast_mut():
        Deployment => |Deployment { spec, status: it, .. }| {
            (it.replicas, it.updated_replicas, it.ready_replicas) = counts(spec.replicas);
            (it.available_replicas, it.unavailable_replicas) = (it.ready_replicas, it.replicas - it.ready_replicas);
            let is_done = it.updated_replicas == it.replicas && it.unavailable_replicas == 0;
            let is_stuck = !is_done && it.ready_replicas == 0;
            let progress = if is_done { "NewReplicaSetAvailable" } else if is_stuck { "ProgressDeadlineExceeded" } else { "ReplicaSetUpdated" };
            let availability = if is_stuck { "MinimumReplicasUnavailable" } else { "MinimumReplicasAvailable" };
            it.conditions = vec![
                condition!(DeploymentCondition, "Available", !is_stuck, availability),
                condition!(DeploymentCondition, "Progressing", !is_stuck, progress),
            ];
            it.conditions.iter_mut().for_each(|it| it.last_update_time = after(60));
        },
        ReplicaSet => |ReplicaSet { spec, status: it, .. }| {
            (it.replicas, _, it.ready_replicas) = counts(spec.replicas);
            (it.fully_labeled_replicas, it.available_replicas) = (it.replicas, it.ready_replicas);
        },
        StatefulSet => |StatefulSet { spec, status: it, .. }| {
            (it.replicas, it.updated_replicas, it.ready_replicas) = counts(spec.replicas);
            let is_done = it.updated_replicas == it.replicas;
            it.current_replicas = if is_done { it.replicas } else { it.replicas - it.updated_replicas };
            (it.current_revision, it.update_revision) = (if is_done { "web-2" } else { "web-1" }.into(), "web-2".into());
            it.available_replicas = it.ready_replicas;
        },
        DaemonSet => |DaemonSet { status: it, .. }| {
            (it.desired_number_scheduled, it.updated_number_scheduled, it.number_ready) = counts(Some(6));
            (it.current_number_scheduled, it.number_available) = (it.desired_number_scheduled, it.number_ready);
            it.number_unavailable = it.desired_number_scheduled - it.number_ready;
        },
    );
    #[cfg(feature = "batch")]
    by_type!(object.downcast_mut():
        Job => |it| job(&it.spec, &mut it.status, dice),
        CronJob => |CronJob { status: it, .. }| {
            it.last_schedule_time = Some(after(0));
            it.last_successful_time = dice.chance(75).then(|| after(60));
        },
    );
}

#[cfg(feature = "batch")]
fn job(spec: &JobSpec, it: &mut JobStatus, mut dice: Dice<'_>) {
    if spec.suspend == Some(true) {
        return it.conditions.push(condition!(JobCondition, "Suspended", true, "JobSuspended"));
    }
    let (wanted, retries) = (spec.completions.unwrap_or(1), spec.backoff_limit.unwrap_or(6));
    it.start_time = Some(after(0));
    it.succeeded = part_of(wanted, &mut dice);
    it.failed = part_of(retries.min(100), &mut dice);
    (it.ready, it.terminating) = (Some(0), Some(0));
    let uncounted = it.uncounted_terminated_pods.get_or_insert_default();
    let mut end = |types: [&str; 2], reason: &str| {
        it.conditions = types.map(|type_| condition!(JobCondition, type_, true, reason)).into();
    };
    if it.succeeded == wanted {
        end(["SuccessCriteriaMet", "Complete"], "CompletionsReached");
        it.completion_time = Some(after(60));
    } else if it.failed == retries && dice.chance(75) {
        end(["FailureTarget", "Failed"], "BackoffLimitExceeded");
        it.failed += 1;
    } else {
        it.active = spec.parallelism.unwrap_or(1).min(wanted - it.succeeded);
        it.ready = Some(part_of(it.active, &mut dice));
        uncounted.failed.extend(dice.chance(25).then(|| crate::arbitrary::valid::uid(&mut dice)));
    }
    if spec.completion_mode.as_deref() == Some(CompletionMode::INDEXED) {
        it.completed_indexes = match it.succeeded {
            0 => "".into(),
            1 => "0".into(),
            count => format!("0-{}", count - 1).into(),
        };
        it.failed_indexes = spec.backoff_limit_per_index.map(|_| "".into());
    }
}
