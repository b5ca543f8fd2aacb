//! The fields that only one operating system has.

use super::each_container;
use crate::api::core::v1::PodSpec;
use crate::reflect::{AnyMessage, holds_anything};
use crate::rules::ProblemKind::Conflict;
use crate::rules::validation::place::At;

#[rustfmt::skip]
const LINUX_ONLY: &[&str] = &[
    "allowPrivilegeEscalation", "appArmorProfile", "capabilities", "fsGroup", "fsGroupChangePolicy", "hostIPC",
    "hostPID", "hostUsers", "privileged", "readOnlyRootFilesystem", "runAsGroup", "runAsUser", "seLinuxOptions",
    "seccompProfile", "shareProcessNamespace", "supplementalGroups", "supplementalGroupsPolicy", "sysctls",
];

pub(super) fn check(spec: &PodSpec, at: At<'_>) {
    let (system, foreign) = match spec.os.as_ref().map(|it| it.name.as_str()) {
        Some("windows") => ("windows", LINUX_ONLY),
        Some("linux") => ("linux", &["windowsOptions"][..]),
        _ => return,
    };
    let refuse = |message: &dyn AnyMessage, at: At<'_>| {
        for (index, field) in message.info().fields.iter().enumerate() {
            if foreign.contains(&field.json_name) && holds_anything(message, index) {
                at.field(field.json_name)
                    .report(Conflict, &format_args!("it is not for a pod whose os is {system}"));
            }
        }
    };
    refuse(spec, at);
    spec.security_context.iter().for_each(|it| refuse(&**it, at.field("securityContext")));
    each_container(spec, at, |container, _, at| {
        container.security_context.iter().for_each(|it| refuse(&**it, at.field("securityContext")));
    });
}
