//! A pod's status.

use super::{after, condition};
use crate::api::core::v1::*;
use crate::arbitrary::valid::dice::Dice;

pub fn fill(Pod { spec, status, .. }: &mut Pod, mut dice: Dice<'_>) {
    status.qos_class = quality(spec).into();
    if !spec.scheduling_gates.is_empty() || spec.node_name.is_empty() && dice.chance(25) {
        let reason =
            if spec.scheduling_gates.is_empty() { "Unschedulable" } else { "SchedulingGated" };
        status.phase = PodPhase::PENDING.into();
        return status.conditions.push(condition!(PodCondition, "PodScheduled", false, reason));
    }
    if spec.node_name.is_empty() {
        spec.node_name = "node-1".into();
    }
    let can_end =
        matches!(spec.restart_policy.as_str(), RestartPolicy::NEVER | RestartPolicy::ON_FAILURE);
    let phase = match dice.below(6) {
        3 => PodPhase::PENDING,
        4 if can_end => PodPhase::SUCCEEDED,
        5 if spec.restart_policy == RestartPolicy::NEVER => PodPhase::FAILED,
        _ => PodPhase::RUNNING,
    };
    status.phase = phase.into();
    status.start_time = Some(after(0));
    status.host_ip = "192.0.2.10".into();
    status.pod_ip = if spec.host_network { "192.0.2.10" } else { "10.244.0.7" }.into();
    status.pod_ips.push(PodIP { ip: status.pod_ip.clone(), ..Default::default() });

    let delay = if spec.init_containers.is_empty() {
        *dice.pick(&["ContainerCreating", "ImagePullBackOff"])
    } else {
        "PodInitializing"
    };
    let may_restart = spec.restart_policy != RestartPolicy::NEVER;
    for it in &spec.init_containers {
        let is_done = phase != PodPhase::PENDING
            && (it.restart_policy.is_none() || phase != PodPhase::RUNNING);
        status.init_container_statuses.push(container(
            it,
            if is_done { PodPhase::SUCCEEDED } else { phase },
            delay,
            false,
        ));
    }
    for it in &spec.containers {
        status.container_statuses.push(container(it, phase, delay, may_restart && dice.chance(15)));
    }
    let is_ready = status.container_statuses.iter().all(|it| it.ready);
    let is_initialized = phase != PodPhase::PENDING || spec.init_containers.is_empty();
    status.conditions = vec![
        condition!(PodCondition, "Initialized", is_initialized, ""),
        condition!(PodCondition, "Ready", is_ready && spec.readiness_gates.is_empty(), ""),
        condition!(PodCondition, "ContainersReady", is_ready, ""),
        condition!(PodCondition, "PodScheduled", true, ""),
    ];
}

fn container(it: &Container, phase: &str, delay: &str, is_crashing: bool) -> ContainerStatus {
    let waiting = |reason: &str| ContainerState {
        waiting: Some(ContainerStateWaiting { reason: reason.into(), ..Default::default() }.into()),
        ..Default::default()
    };
    let ended = |exit_code: i32, reason: &str| {
        let (reason, started_at, finished_at) = (reason.into(), after(5), after(50));
        let end = ContainerStateTerminated {
            exit_code,
            reason,
            started_at,
            finished_at,
            ..Default::default()
        };
        ContainerState { terminated: Some(end.into()), ..Default::default() }
    };
    let mut status =
        ContainerStatus { name: it.name.clone(), image: it.image.clone(), ..Default::default() };
    match phase {
        PodPhase::PENDING => status.state = waiting(delay),
        PodPhase::SUCCEEDED => status.state = ended(0, "Completed"),
        PodPhase::FAILED => status.state = ended(1, "Error"),
        _ if is_crashing => {
            (status.state, status.last_state) =
                (waiting("CrashLoopBackOff"), ended(137, "OOMKilled"));
            status.restart_count = 7;
        }
        _ => {
            status.state.running =
                Some(ContainerStateRunning { started_at: after(5), ..Default::default() }.into());
            status.ready = true;
        }
    }
    if phase != PodPhase::PENDING {
        status.image_id = format!("example.com/app@sha256:{:064x}", it.image.len()).into();
        status.container_id = format!(
            "containerd://{:0<64}",
            String::from_iter(it.name.bytes().take(32).map(|it| format!("{it:02x}")))
        )
        .into();
    }
    status.started = Some(status.ready);
    status
}

fn quality(spec: &PodSpec) -> &'static str {
    let containers = spec.containers.iter().chain(&spec.init_containers).map(|it| &it.resources);
    let all = spec.resources.as_deref().map_or_else(|| Vec::from_iter(containers), |it| vec![it]);
    let pairs = all.iter().flat_map(|it| {
        [ResourceName::CPU, ResourceName::MEMORY].map(|name| {
            let limit = it.limits.get(name);
            [it.requests.get(name).or(limit), limit].map(|it| it.filter(|it| !it.is_zero()))
        })
    });
    if pairs.clone().all(|pair| pair == [None, None]) {
        PodQOSClass::BEST_EFFORT
    } else if pairs.into_iter().all(|[request, limit]| limit.is_some() && request == limit) {
        PodQOSClass::GUARANTEED
    } else {
        PodQOSClass::BURSTABLE
    }
}
