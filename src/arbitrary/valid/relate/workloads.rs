//! What runs pods from a template.

use std::any::Any;

#[cfg(feature = "apps")]
use crate::api::apps::v1::*;
#[cfg(feature = "batch")]
use crate::api::batch::v1::*;
use crate::api::core::v1::{PodTemplateSpec, RestartPolicy, VolumeMount};
use crate::api::meta::v1::{LabelSelector, LabelSelectorRequirement};
use crate::arbitrary::valid::dice::Dice;
use crate::rules::by_type;

pub fn fields(message: &mut dyn Any, mut dice: Dice<'_>) {
    #[cfg(feature = "apps")]
    by_type!(message.downcast_mut():
        ReplicaSetSpec => |it| it.selector = lasting(&mut it.template, dice),
        DaemonSetSpec => |it| it.selector = lasting(&mut it.template, dice),
        DeploymentSpec => |it| {
            it.selector = lasting(&mut it.template, dice);
            it.min_ready_seconds = it.min_ready_seconds.min(it.progress_deadline_seconds.unwrap_or(600) - 1).max(0);
        },
        StatefulSetSpec => |it| {
            it.selector = lasting(&mut it.template, dice);
            for (claim, name) in it.volume_claim_templates.iter_mut().zip(["state", "journal"]) {
                claim.metadata.name = name.into();
                let mount = VolumeMount { name: name.into(), mount_path: format!("/{name}").into(), ..Default::default() };
                it.template.spec.containers[0].volume_mounts.push(mount);
            }
        },
    );
    #[cfg(feature = "batch")]
    by_type!(message.downcast_mut():
        JobSpec => |it| job(it, dice),
        JobTemplateSpec => |it| (it.spec.manual_selector, it.spec.selector) = (None, None),
        PodFailurePolicyRule => |it| if let Some(codes) = &mut it.on_exit_codes {
            it.on_pod_conditions.clear();
            codes.values.sort_unstable();
            codes.values.dedup();
        },
    );
}

/// Selects some of the template's labels, in either of the two ways.
fn selector(template: &mut PodTemplateSpec, mut dice: Dice<'_>) -> Option<Box<LabelSelector>> {
    let (labels, mut selector) = (&mut template.metadata.labels, LabelSelector::default());
    if labels.is_empty() {
        labels.insert("app", "web");
    }
    for (index, (key, value)) in labels.iter().enumerate() {
        let (operator, values) = match dice.below(if index == 0 { 6 } else { 9 }) {
            0..=3 => {
                selector.match_labels.insert(key.clone(), value.clone());
                continue;
            }
            4 => ("In", vec![value.clone(), "other".into()]),
            5 => ("Exists", Vec::new()),
            _ => continue,
        };
        let (key, operator) = (key.clone(), operator.into());
        selector.match_expressions.push(LabelSelectorRequirement {
            key,
            operator,
            values,
            ..Default::default()
        });
    }
    Some(selector.into())
}

/// For pods that run until they are replaced.
fn lasting(template: &mut PodTemplateSpec, dice: Dice<'_>) -> Option<Box<LabelSelector>> {
    template.spec.active_deadline_seconds = None;
    if !template.spec.restart_policy.is_empty() {
        template.spec.restart_policy = RestartPolicy::ALWAYS.into();
    }
    selector(template, dice)
}

#[cfg(feature = "batch")]
fn job(it: &mut JobSpec, mut dice: Dice<'_>) {
    let restarts = dice.chance(40) && it.pod_failure_policy.is_none();
    it.template.spec.restart_policy =
        if restarts { RestartPolicy::ON_FAILURE } else { RestartPolicy::NEVER }.into();
    super::pod::restarts(&mut it.template.spec);
    if it.manual_selector == Some(true) {
        it.selector = selector(&mut it.template, dice.named("selector"));
    }
    if it.completion_mode.as_deref() == Some(CompletionMode::INDEXED) {
        it.completions.get_or_insert(5);
    }
    let rules = it.pod_failure_policy.iter_mut().flat_map(|it| &mut it.rules);
    for name in rules.flat_map(|it| &mut it.on_exit_codes).flat_map(|it| &mut it.container_name) {
        *name = dice.pick(&it.template.spec.containers).name.clone();
    }
}
