//! A pod's spec: its containers, and what they name.

use std::any::Any;

use super::{distinct, operands};
use crate::api::core::v1::*;
use crate::arbitrary::valid::dice::Dice;
use crate::rules::by_type;
use crate::{IntOrString, Str};

pub fn fields(message: &mut dyn Any, dice: Dice<'_>) {
    by_type!(message.downcast_mut():
        PodSpec => |it| spec(it, dice),
        Container => |it| container(it, dice),
        ResourceRequirements => |it| resources(it),
        EnvVar => |it| if it.value_from.is_some() { it.value = Str::new() },
        HTTPGetAction => |it| if it.scheme == URIScheme::HTTPS { it.protocol = None },
        SeccompProfile => |it| profile(&it.type_, &mut it.localhost_profile),
        AppArmorProfile => |it| profile(&it.type_, &mut it.localhost_profile),
        NodeSelectorRequirement => |it| operands(&it.operator, &mut it.values),
        NodeSelectorTerm => |it| for field in &mut it.match_fields {
            (field.key, field.operator, field.values) = ("metadata.name".into(), "In".into(), vec!["node-1".into()]);
        },
        Toleration => |it| if it.key.is_empty() || it.operator == TolerationOperator::EXISTS {
            (it.operator, it.value) = (TolerationOperator::EXISTS.into(), Str::new());
        },
        DownwardAPIVolumeFile => |it| {
            it.resource_field_ref.iter_mut().for_each(|it| it.container_name = "app".into());
            it.field_ref.iter_mut().filter(|it| !it.field_path.starts_with("metadata")).for_each(|it| it.field_path = "metadata.labels".into());
        },
        PersistentVolumeClaimSpec => |it| if it.data_source_ref.is_some() { it.data_source = None },
    );
}

fn profile(type_: &str, name: &mut Option<Str>) {
    *name = (type_ == "Localhost").then(|| name.take().unwrap_or("audit".into()));
}

fn resources(it: &mut ResourceRequirements) {
    for (name, request) in &mut it.requests {
        let is_exact = name.contains('/') || name.starts_with(ResourceName::HUGEPAGES_PREFIX);
        match it.limits.get_mut(name.as_str()) {
            _ if is_exact => drop(it.limits.insert(name.clone(), request.clone())),
            Some(limit) if *limit < *request => std::mem::swap(limit, request),
            _ => {}
        }
    }
    let has = |name: &str| it.limits.contains_key(name) || it.requests.contains_key(name);
    if !has(ResourceName::CPU) && !has(ResourceName::MEMORY) {
        it.limits.remove("hugepages-2Mi");
        it.requests.remove("hugepages-2Mi");
    }
}

fn container(it: &mut Container, mut dice: Dice<'_>) {
    distinct(&mut it.ports, |port| port.container_port);
    distinct(&mut it.ports, |port| port.name.clone());
    distinct(&mut it.volume_mounts, |mount| mount.mount_path.clone());
    // A server takes a variable twice, and a port's name that matches no port.
    if !dice.chance(20) {
        distinct(&mut it.env, |variable| variable.name.clone());
    }
    let is_dangling = dice.chance(15);
    let names = it.ports.iter().map(|port| &port.name).filter(|name| !name.is_empty());
    let mut resolve = |get: &mut Option<Box<HTTPGetAction>>,
                       tcp: &mut Option<Box<TCPSocketAction>>| {
        let port = get.as_mut().map(|it| &mut it.port).or(tcp.as_mut().map(|it| &mut it.port));
        if let Some(port) = port.filter(|port| port.as_str().is_some() && !is_dangling) {
            *port = dice
                .choose(names.clone())
                .cloned()
                .map_or(IntOrString::Int(8080), IntOrString::String);
        }
    };
    for probe in [&mut it.liveness_probe, &mut it.readiness_probe, &mut it.startup_probe]
        .into_iter()
        .flatten()
    {
        resolve(&mut probe.handler.http_get, &mut probe.handler.tcp_socket);
    }
    for hook in hooks(&mut it.lifecycle) {
        resolve(&mut hook.http_get, &mut hook.tcp_socket);
    }
    for probe in [&mut it.liveness_probe, &mut it.startup_probe].into_iter().flatten() {
        probe.success_threshold = probe.success_threshold.min(1);
    }
    it.readiness_probe.iter_mut().for_each(|it| it.termination_grace_period_seconds = None);
    for mount in &mut it.volume_mounts {
        mount.read_only |= mount.recursive_read_only.is_some();
    }
    for selector in it
        .env
        .iter_mut()
        .flat_map(|it| &mut it.value_from)
        .flat_map(|it| &mut it.resource_field_ref)
    {
        if !selector.container_name.is_empty() {
            selector.container_name = it.name.clone();
        }
    }
}

fn hooks(it: &mut Option<Box<Lifecycle>>) -> impl Iterator<Item = &mut Box<LifecycleHandler>> {
    it.iter_mut().flat_map(|it| [&mut it.post_start, &mut it.pre_stop]).flatten()
}

fn spec(it: &mut PodSpec, dice: Dice<'_>) {
    distinct(&mut it.containers, |container| container.name.clone());
    distinct(&mut it.volumes, |volume| volume.name.clone());
    distinct(&mut it.resource_claims, |claim| claim.name.clone());
    distinct(&mut it.scheduling_gates, |gate| gate.name.clone());
    distinct(&mut it.init_containers, |container| container.name.clone());
    it.init_containers.retain(|init| it.containers.iter().all(|it| it.name != init.name));
    for container in &mut it.containers {
        container.restart_policy = None;
    }
    for container in it.init_containers.iter_mut().filter(|it| it.restart_policy.is_none()) {
        (container.liveness_probe, container.readiness_probe, container.startup_probe) =
            (None, None, None);
        (container.lifecycle, container.resize_policy) = (None, Vec::new());
    }
    if it.dns_config.as_ref().is_none_or(|it| it.nameservers.is_empty())
        && it.dns_policy == DNSPolicy::NONE
    {
        it.dns_policy = DNSPolicy::DEFAULT.into();
    }
    host(it);
    volumes(it, dice.named("volumes"));
    claims(it, dice.named("claims"));
    restarts(it);
}

fn containers(it: &mut PodSpec) -> impl Iterator<Item = &mut Container> {
    it.containers.iter_mut().chain(&mut it.init_containers)
}

/// A Job calls this again, once it has chosen the policy.
pub fn restarts(it: &mut PodSpec) {
    let (is_final, grace) =
        (it.restart_policy == RestartPolicy::NEVER, it.termination_grace_period_seconds);
    for container in containers(it) {
        container.resize_policy.retain(|it| !is_final || it.restart_policy == "NotRequired");
        if container.restart_policy.is_none() {
            container.restart_policy_rules.clear();
        }
        for sleep in hooks(&mut container.lifecycle).flat_map(|it| &mut it.sleep) {
            sleep.seconds = sleep.seconds.min(grace.unwrap_or(30));
        }
    }
}

/// The node's system, and what the pod shares with the node.
fn host(it: &mut PodSpec) {
    let system = it.os.as_ref().map(|it| it.name.clone()).unwrap_or_default();
    if system == "windows" {
        (it.host_users, it.resources) = (None, None);
        it.security_context.iter_mut().for_each(|it| it.se_linux_change_policy = None);
    }
    let is_isolated = it.host_users == Some(false);
    if is_isolated {
        (it.host_network, it.host_pid, it.host_ipc) = (false, false, false);
    }
    if it.host_network || it.set_hostname_as_fqdn == Some(true) {
        it.hostname_override = None;
    }
    if let Some(context) = &mut it.security_context {
        context.sysctls.retain(|_| !it.host_network && !it.host_ipc);
    }
    let (mut taken, has_host_network) = (Vec::new(), it.host_network);
    for container in containers(it) {
        container.host_cgroup_namespace.take_if(|_| system == "windows");
        if let Some(context) = &mut container.security_context {
            if system == "windows" {
                (context.proc_mount, context.cgroup_options) = (None, None);
            }
            context.proc_mount.take_if(|mount| mount == "Unmasked" && !is_isolated);
        }
        container
            .lifecycle
            .iter_mut()
            .for_each(|it| drop(it.stop_signal.take_if(|_| system.is_empty())));
        container.volume_devices.retain(|_| !is_isolated);
        container.host_cgroup_namespace.take_if(|_| is_isolated);
        for port in &mut container.ports {
            if has_host_network {
                // Each is then a host port, so it must differ from all the others.
                while taken.contains(&port.container_port) {
                    port.container_port = port.container_port % 65_535 + 1;
                }
                port.host_port = if port.host_port == 0 { 0 } else { port.container_port };
                taken.push(port.container_port);
            }
        }
    }
}

fn volumes(it: &mut PodSpec, mut dice: Dice<'_>) {
    let PodSpec { volumes, containers, init_containers, .. } = it;
    for source in volumes.iter_mut().map(|it| &mut it.volume_source) {
        let mut files = Vec::from_iter(source.downward_api.iter_mut().flat_map(|it| &mut it.items));
        for projection in source.projected.iter_mut().flat_map(|it| &mut it.sources) {
            if projection.service_account_token.is_some() || projection.pod_certificate.is_some() {
                it.service_account_name = "default".into();
            }
            files.extend(projection.downward_api.iter_mut().flat_map(|it| &mut it.items));
        }
        for selector in files.into_iter().flat_map(|it| &mut it.resource_field_ref) {
            selector.container_name = dice.pick(containers).name.clone();
        }
    }
    // A server may drop an image's volume, and then would miss it.
    let named = |keeps: fn(&VolumeSource) -> bool| {
        volumes.iter().filter(move |it| keeps(&it.volume_source)).map(|it| &it.name)
    };
    for (index, container) in containers.iter_mut().chain(init_containers).enumerate() {
        let mut dice = dice.at(index);
        let mut assign = |name: &mut Str, keeps: fn(&VolumeSource) -> bool| {
            dice.choose(named(keeps)).map(|chosen| *name = chosen.clone()).is_some()
        };
        container
            .volume_mounts
            .retain_mut(|mount| assign(&mut mount.name, |it| it.image.is_none()));
        container.volume_devices.retain_mut(|device| {
            assign(&mut device.name, |it| it.persistent_volume_claim.is_some())
        });
    }
}

fn claims(it: &mut PodSpec, mut dice: Dice<'_>) {
    if let Some(total) = &mut it.resources {
        total.claims.clear();
        for amounts in [&mut total.limits, &mut total.requests] {
            amounts.retain(|name, _| name == ResourceName::CPU || name == ResourceName::MEMORY);
        }
    }
    for container in it.containers.iter_mut().chain(&mut it.init_containers) {
        // The pod's own resources would have to cover those of its containers.
        if it.resources.is_some() {
            container.resources = ResourceRequirements::default();
        }
        container.resources.claims.retain_mut(|claim| {
            dice.choose(it.resource_claims.iter())
                .map(|chosen| claim.name = chosen.name.clone())
                .is_some()
        });
    }
}
