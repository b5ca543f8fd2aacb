//! The other groups' defaults that depend on other fields.
#![allow(unused_imports, unused_variables, reason = "what is used depends on the enabled groups")]

use std::any::Any;

use super::or;
use crate::api;
use crate::rules::by_type;

pub(super) fn fill(message: &mut dyn Any) {
    #[cfg(feature = "apiextensions")]
    by_type!(message.downcast_mut():
        api::apiextensions::v1::CustomResourceDefinition => |it| {
            let names = &mut it.spec.names;
            or(&mut names.singular, &names.kind.to_lowercase());
            if !names.kind.is_empty() {
                or(&mut names.list_kind, &format!("{}List", names.kind));
            }
            if it.spec.conversion.is_none() {
                it.spec.conversion.get_or_insert_default().strategy = "None".into();
            }
            if it.status.stored_versions.is_empty() {
                let stored = it.spec.versions.iter().find(|version| version.storage);
                it.status.stored_versions.extend(stored.map(|version| version.name.clone()));
            }
        },
    );
    #[cfg(feature = "autoscaling")]
    by_type!(message.downcast_mut(): api::autoscaling::v2::HorizontalPodAutoscalerSpec => |it| autoscaler(it),);
    #[cfg(feature = "networking")]
    by_type!(message.downcast_mut():
        api::networking::v1::NetworkPolicySpec => |it| if it.policy_types.is_empty() {
            it.policy_types.push("Ingress".into());
            it.policy_types.extend((!it.egress.is_empty()).then(|| "Egress".into()));
        },
    );
    #[cfg(feature = "rbac")]
    by_type!(message.downcast_mut():
        api::rbac::v1::Subject => |it| if it.kind == "User" || it.kind == "Group" {
            or(&mut it.api_group, "rbac.authorization.k8s.io");
        },
    );
    #[cfg(feature = "resource")]
    by_type!(message.downcast_mut():
        api::resource::v1::DeviceTaint => |it| it.time_added.get_or_insert_with(crate::Time::now),
        api::resource::v1::ExactDeviceRequest => |it| device_count(&it.allocation_mode, &mut it.count),
        api::resource::v1::DeviceSubRequest => |it| device_count(&it.allocation_mode, &mut it.count),
    );
}

#[cfg(feature = "resource")]
fn device_count(mode: &str, count: &mut i64) {
    if mode == api::resource::v1::DeviceAllocationMode::EXACT_COUNT && *count == 0 {
        *count = 1;
    }
}

#[cfg(feature = "autoscaling")]
fn autoscaler(spec: &mut api::autoscaling::v2::HorizontalPodAutoscalerSpec) {
    use api::autoscaling::v2::{HPAScalingPolicy, HPAScalingRules};

    let Some(behavior) = &mut spec.behavior else { return };
    let complete = |rules: &mut HPAScalingRules, policies: &[(&str, i32)]| {
        if rules.policies.is_empty() {
            rules.policies.extend(policies.iter().map(|&(type_, value)| HPAScalingPolicy {
                type_: type_.into(),
                value,
                period_seconds: 15,
                ..Default::default()
            }));
        }
    };
    let up = behavior.scale_up.get_or_insert_default();
    up.stabilization_window_seconds.get_or_insert(0);
    complete(up, &[("Pods", 4), ("Percent", 100)]);
    complete(behavior.scale_down.get_or_insert_default(), &[("Percent", 100)]);
}
