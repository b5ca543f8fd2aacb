//! Services.

use std::any::Any;
use std::collections::HashSet;

use super::place::At;
use crate::api::core::v1::*;
use crate::rules::by_type;
use crate::schema::rules::TextFormat::{DnsSubdomain, Ip};

pub(super) fn check(message: &dyn Any, at: At<'_>) {
    by_type!(message.downcast_ref(): ServiceSpec => |it| spec(it, at),);
}

fn spec(it: &ServiceSpec, at: At<'_>) {
    let is_headless =
        it.cluster_ip == "None" || it.cluster_ips.first().is_some_and(|it| it == "None");
    let is_balanced = it.type_ == ServiceType::LOAD_BALANCER;
    let is_name = it.type_ == ServiceType::EXTERNAL_NAME;
    at.field("ports").require_for(
        it.ports.is_empty() && !is_headless && !is_name,
        "unless the Service is headless",
    );
    ports(it, at);
    // A server drops the timeout of any other affinity.
    let timeout =
        it.session_affinity_config.as_ref().and_then(|it| it.client_ip.as_ref()?.timeout_seconds);
    if let Some(seconds) = timeout.filter(|_| it.session_affinity == ServiceAffinity::CLIENT_IP) {
        let at = at.field("sessionAffinityConfig.clientIP.timeoutSeconds");
        at.at_least(seconds.into(), 1);
        at.at_most(seconds.into(), 86_400);
    }

    if is_name {
        at.field("externalName").required_format(
            it.external_name.strip_suffix('.').unwrap_or(&it.external_name),
            DnsSubdomain,
        );
        for (name, is_set) in [
            ("clusterIP", !it.cluster_ip.is_empty()),
            ("clusterIPs", !it.cluster_ips.is_empty()),
            ("ipFamilies", !it.ip_families.is_empty()),
            ("ipFamilyPolicy", it.ip_family_policy.is_some()),
        ] {
            at.field(name).conflict_if(is_set, "it is not for the type ExternalName");
        }
    } else if is_headless {
        at.field("clusterIP").conflict_if(
            is_balanced || it.type_ == ServiceType::NODE_PORT,
            "this type of Service cannot be headless",
        );
    } else {
        at.field("clusterIP").format(&it.cluster_ip, Ip);
        at.each("clusterIPs", &it.cluster_ips, |address, at| at.format(address, Ip));
    }
    if let Some(first) = it.cluster_ips.first() {
        at.field("clusterIPs")
            .conflict_if(*first != it.cluster_ip, "the first must equal clusterIP");
    }

    for (name, is_set) in [
        ("allocateLoadBalancerNodePorts", it.allocate_load_balancer_node_ports.is_some()),
        ("loadBalancerClass", it.load_balancer_class.is_some()),
        ("loadBalancerSourceRanges", !it.load_balancer_source_ranges.is_empty()),
    ] {
        at.field(name).conflict_if(is_set && !is_balanced, "it is only for the type LoadBalancer");
    }
    let is_inside = !it.external_traffic_policy.is_empty() && !it.is_reached_from_outside();
    at.field("externalTrafficPolicy")
        .conflict_if(is_inside, "it is only for a Service that is reached from outside");
    let is_checked =
        is_balanced && it.external_traffic_policy == ServiceExternalTrafficPolicy::LOCAL;
    at.field("healthCheckNodePort").conflict_if(
        it.health_check_node_port != 0 && !is_checked,
        "it is only for a LoadBalancer whose externalTrafficPolicy is Local",
    );
}

fn ports(it: &ServiceSpec, at: At<'_>) {
    let (mut numbers, mut node_ports) = (HashSet::new(), HashSet::new());
    at.each("ports", &it.ports, |port, at| {
        at.field("name")
            .require_for(port.name.is_empty() && it.ports.len() > 1, "if there are several ports");
        let protocol = if port.protocol.is_empty() { Protocol::TCP } else { &port.protocol };
        at.unique(&mut numbers, (port.port, protocol), "port and protocol");
        if port.node_port != 0 {
            at.field("nodePort").unique(
                &mut node_ports,
                (port.node_port, protocol),
                "nodePort and protocol",
            );
            let is_inside = it.type_.is_empty() || it.type_ == ServiceType::CLUSTER_IP;
            at.field("nodePort").conflict_if(is_inside, "it is not for the type ClusterIP");
        }
    });
}
