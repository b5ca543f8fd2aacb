//! A pod's spec, in a Pod or in a template.

mod container;
mod resources;
mod scheduling;
mod system;
mod volumes;

use std::any::Any;
use std::collections::HashSet;

use super::metadata::labels_and_annotations;
use super::place::At;
use crate::api::core::v1::*;
use crate::rules::by_type;
use crate::schema::rules::TextFormat::{DnsLabel, LabelKey};

pub(super) fn check(message: &dyn Any, at: At<'_>) {
    by_type!(message.downcast_ref():
        Pod => |it| pod(&it.spec, at.field("spec")),
        PodTemplateSpec => |it| {
            labels_and_annotations(&it.metadata, at.field("metadata"));
            let has_any = !it.spec.ephemeral_containers.is_empty();
            at.field("spec.ephemeralContainers").conflict_if(has_any, "a template cannot have these");
        },
        PodSpec => |it| spec(it, at),
        PodOS => |it| at.field("name").allow(&it.name, &["linux", "windows"]),
        PodSchedulingGate => |it| at.field("name").required_format(&it.name, LabelKey),
        PodDNSConfigOption => |it| at.field("name").require(!it.name.is_empty()),
    );
    container::check(message, at);
    scheduling::check(message, at);
    volumes::check(message, at);
}

fn pod(it: &PodSpec, at: At<'_>) {
    if !at.is_from_server() {
        let has_any = !it.ephemeral_containers.is_empty();
        at.field("ephemeralContainers")
            .conflict_if(has_any, "they can only be added to a pod that exists");
    }
    let is_gated = !it.node_name.is_empty() && !it.scheduling_gates.is_empty();
    at.field("nodeName").conflict_if(is_gated, "it cannot be set beside schedulingGates");
    each_container(it, at, |container, _, at| {
        if container.image.trim() != &*container.image {
            at.field("image").malformed(&container.image, "an image: it has white space around it");
        }
    });
}

/// `check` also hears whether it is an init container.
fn each_container<'a>(
    it: &'a PodSpec,
    at: At<'_>,
    mut check: impl FnMut(&'a Container, bool, At<'_>),
) {
    at.each("containers", &it.containers, |container, at| check(container, false, at));
    at.each("initContainers", &it.init_containers, |container, at| check(container, true, at));
}

fn spec(it: &PodSpec, at: At<'_>) {
    if !it.init_containers.is_empty() {
        let names: HashSet<_> = it.containers.iter().map(|container| &container.name).collect();
        at.each("initContainers", &it.init_containers, |container, at| {
            if names.contains(&container.name) && !container.name.is_empty() {
                at.field("name").repeated(&container.name);
            }
            container::init(container, at);
        });
    }
    // A StatefulSet gives its pods their own.
    #[cfg(feature = "apps")]
    let keeps_names = at.object::<crate::api::apps::v1::StatefulSet>().is_none();
    #[cfg(not(feature = "apps"))]
    let keeps_names = true;
    if keeps_names {
        at.field("hostname").format(&it.hostname, DnsLabel);
        at.field("subdomain").format(&it.subdomain, DnsLabel);
    }
    host_ports(it, at);
    volumes::mounts(it, at);
    resources::check(it, at);
    scheduling::spread(it, at);
    system::check(it, at);

    let servers = it.dns_config.as_ref().map_or(0, |config| config.nameservers.len());
    let at_servers = at.field("dnsConfig.nameservers");
    at_servers
        .require_for(it.dns_policy == DNSPolicy::NONE && servers == 0, "if dnsPolicy is None");
    at_servers.no_longer(servers, 3, "items");
    let shares_twice = it.host_pid && it.share_process_namespace == Some(true);
    at.field("shareProcessNamespace").conflict_if(shares_twice, "it cannot be set beside hostPID");
}

fn host_ports(it: &PodSpec, at: At<'_>) {
    let mut taken = HashSet::new();
    at.each("containers", &it.containers, |container, at| {
        at.each("ports", &container.ports, |port, at| {
            if port.host_port != 0 {
                let protocol =
                    if port.protocol.is_empty() { Protocol::TCP } else { &port.protocol };
                at.field("hostPort").unique(
                    &mut taken,
                    (port.host_port, protocol, &port.host_ip),
                    "host port",
                );
                let differs = it.host_network && port.host_port != port.container_port;
                at.field("hostPort")
                    .conflict_if(differs, "with hostNetwork, it must equal containerPort");
            }
        });
    });
}
