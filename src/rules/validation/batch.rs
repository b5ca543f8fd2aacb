//! Jobs and CronJobs.

use std::any::Any;

use super::cron;
use super::place::At;
use crate::api::batch::v1::*;
use crate::api::core::v1::RestartPolicy;
use crate::rules::ProblemKind::*;
use crate::rules::by_type;

const ONLY_INDEXED: &str = "it is only for the completionMode Indexed";

pub(super) fn check(message: &dyn Any, at: At<'_>) {
    by_type!(message.downcast_ref():
        Job => |it| job(it, at),
        JobSpec => |it| spec(it, at),
        CronJob => |it| cron_job(it, at),
    );
}

fn job(it: &Job, at: At<'_>) {
    let (spec, selector) = (&it.spec, at.field("spec.selector"));
    if spec.manual_selector != Some(true) {
        // It becomes the value of a label.
        at.field("metadata.name").no_longer(it.metadata.name.len(), 63, "characters");
        return;
    }
    selector.require_for(spec.selector.is_none(), "beside manualSelector");
    let misses = spec
        .selector
        .iter()
        .any(|it| it.matches(&spec.template.metadata.labels).is_ok_and(|matches| !matches));
    at.field("spec.template.metadata.labels")
        .conflict_if(misses, "the selector does not match them");
}

fn spec(it: &JobSpec, at: At<'_>) {
    let (restart, at_restart) =
        (&it.template.spec.restart_policy, at.field("template.spec.restartPolicy"));
    at_restart.require_for(restart.is_empty(), r#"in a Job: use "Never" or "OnFailure""#);
    at_restart.refuse_if(
        restart == RestartPolicy::ALWAYS,
        NotAllowed,
        r#"a Job takes only "Never" or "OnFailure""#,
    );

    let is_indexed = it.completion_mode.as_deref() == Some(CompletionMode::INDEXED);
    at.field("completions").require_for(
        is_indexed && it.completions.is_none() && it.parallelism.is_some(),
        "in an Indexed Job",
    );
    for (name, is_set) in [
        ("backoffLimitPerIndex", it.backoff_limit_per_index.is_some()),
        ("maxFailedIndexes", it.max_failed_indexes.is_some()),
        ("successPolicy", it.success_policy.is_some()),
    ] {
        at.field(name).conflict_if(is_set && !is_indexed, ONLY_INDEXED);
    }
    let completions = it.completions.unwrap_or(1);
    if let Some(most) = it.max_failed_indexes {
        at.field("backoffLimitPerIndex")
            .require_for(it.backoff_limit_per_index.is_none(), "beside maxFailedIndexes");
        at.field("maxFailedIndexes")
            .conflict_if(most > completions, "it cannot be more than completions");
    }
    if let Some(policy) = &it.success_policy {
        at.each("successPolicy.rules", &policy.rules, |rule, at| {
            success_rule(rule, completions, at)
        });
    }
    if let Some(policy) = &it.pod_failure_policy {
        at_restart.conflict_if(
            restart == RestartPolicy::ON_FAILURE,
            r#"a podFailurePolicy needs "Never""#,
        );
        let is_early = it.pod_replacement_policy.as_deref()
            == Some(PodReplacementPolicy::TERMINATING_OR_FAILED);
        at.field("podReplacementPolicy")
            .conflict_if(is_early, r#"a podFailurePolicy needs "Failed""#);
        at.each("podFailurePolicy.rules", &policy.rules, |rule, at| failure_rule(rule, it, at));
    }
}

fn success_rule(it: &SuccessPolicyRule, completions: i32, at: At<'_>) {
    let is_empty = it.succeeded_indexes.is_none() && it.succeeded_count.is_none();
    at.refuse_if(is_empty, Required, "succeededIndexes or succeededCount is required");
    at.field("succeededCount")
        .conflict_if(it.succeeded_count > Some(completions), "it cannot be more than completions");
    if let Some(indexes) = it.succeeded_indexes.as_deref().filter(|it| !it.is_empty()) {
        let numbers = indexes.split([',', '-']).map(str::parse::<i32>);
        let rise =
            numbers.into_iter().try_fold(-1, |last, next| next.ok().filter(|&next| next >= last));
        if rise.is_none_or(|last| last >= completions) {
            at.field("succeededIndexes")
                .malformed(indexes, "a rising list of indexes below completions, such as 0,2-4");
        }
    }
}

fn failure_rule(it: &PodFailurePolicyRule, job: &JobSpec, at: At<'_>) {
    let is_per_index = it.action == PodFailurePolicyAction::FAIL_INDEX;
    at.field("action").conflict_if(
        is_per_index && job.backoff_limit_per_index.is_none(),
        "it needs backoffLimitPerIndex",
    );
    let has_conditions = !it.on_pod_conditions.is_empty();
    let Some(codes) = &it.on_exit_codes else {
        return at.refuse_if(
            !has_conditions,
            Required,
            "onExitCodes or onPodConditions is required",
        );
    };
    at.field("onPodConditions").conflict_if(has_conditions, "it cannot be set beside onExitCodes");
    let (at, pod) = (at.field("onExitCodes"), &job.template.spec);
    if let Some(name) = &codes.container_name
        && !pod.containers.iter().chain(&pod.init_containers).any(|it| it.name == *name)
    {
        at.field("containerName").not_found(name, "container");
    }
    at.field("values").refuse_if(
        !codes.values.is_sorted_by(|a, b| a < b),
        Malformed,
        "they must rise, without repeats",
    );
    at.field("values")
        .conflict_if(codes.operator == "In" && codes.values.contains(&0), "0 is no failure");
}

fn cron_job(it: &CronJob, at: At<'_>) {
    // A Job's name adds 11 characters to it.
    at.field("metadata.name").no_longer(it.metadata.name.len(), 52, "characters");
    let (spec, at) = (&it.spec, at.field("spec"));
    let is_older = at.is_from_server() && spec.schedule.contains("TZ=");
    if !spec.schedule.is_empty()
        && !is_older
        && let Err(cause) = cron::check(&spec.schedule)
    {
        at.field("schedule").malformed(&spec.schedule, &format!("a schedule: {cause}"));
    }
    if let Some(zone) = spec.time_zone.as_deref()
        && (zone.eq_ignore_ascii_case("Local")
            || zone.contains(' ')
            || !zone.starts_with(|it: char| it.is_ascii_alphabetic()))
    {
        at.field("timeZone").malformed(zone, "a time zone, such as Europe/Paris");
    }
    let (job, at) = (&spec.job_template.spec, at.field("jobTemplate.spec"));
    at.field("selector").conflict_if(job.selector.is_some(), "each Job gets its own");
    at.field("manualSelector")
        .conflict_if(job.manual_selector == Some(true), "each Job gets its own selector");
}
