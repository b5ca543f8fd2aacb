//! Ingresses and NetworkPolicies.

use std::any::Any;
use std::net::IpAddr;

use super::formats::{cidr, ip};
use super::place::At;
use crate::api::networking::v1::*;
use crate::rules::ProblemKind::*;
use crate::rules::by_type;
use crate::schema::rules::TextFormat::{Cidr, DnsSubdomain, PathSegment, PortName};

pub(super) fn check(message: &dyn Any, at: At<'_>) {
    by_type!(message.downcast_ref():
        Ingress => |it| {
            let class = it.metadata.annotations.get("kubernetes.io/ingress.class");
            let differs = class.zip(it.spec.ingress_class_name.as_ref()).is_some_and(|(old, new)| old != new);
            at.field("spec.ingressClassName").conflict_if(differs && !at.is_from_server(), "the annotation kubernetes.io/ingress.class names another");
        },
        IngressSpec => |it| {
            at.refuse_if(it.rules.is_empty() && it.default_backend.is_none(), Required, "rules or defaultBackend is required");
            at.each("rules", &it.rules, |rule, at| {
                host(&rule.host, at.field("host"));
                at.field("host").refuse_if(ip(&rule.host).is_some(), Malformed, "it must be a name, and no IP address");
            });
            at.each("tls", &it.tls, |tls, at| at.each("hosts", &tls.hosts, |name, at| host(name, at)));
        },
        HTTPIngressPath => |it| path(it, at.field("path")),
        IngressBackend => |it| if let Some(it) = &it.resource {
            at.field("resource.kind").required_format(&it.kind, PathSegment);
            at.field("resource.name").required_format(&it.name, PathSegment);
            at.field("resource.apiGroup").format(it.api_group.as_deref().unwrap_or_default(), DnsSubdomain);
        },
        IngressServiceBackend => |it| {
            at.field("port.name").format(&it.port.name, PortName);
            at.field("port.number").at_least(it.port.number.into(), 0);
            at.field("port.number").at_most(it.port.number.into(), u16::MAX.into());
            let (is_named, is_numbered) = (!it.port.name.is_empty(), it.port.number != 0);
            at.field("port").refuse_if(!is_named && !is_numbered, Required, "name or number is required");
            at.field("port.number").conflict_if(is_named && is_numbered, "it cannot be set beside name");
        },
        NetworkPolicySpec => |it| at.field("policyTypes").no_longer(it.policy_types.len(), 2, "items"),
        NetworkPolicyPeer => |it| {
            let selects = it.pod_selector.is_some() || it.namespace_selector.is_some();
            at.refuse_if(!selects && it.ip_block.is_none(), Required, "a selector or an ipBlock is required");
            at.field("podSelector").conflict_if(it.pod_selector.is_some() && it.ip_block.is_some(), "it cannot be set beside ipBlock");
        },
        NetworkPolicyPort => |it| if let Some(end) = it.end_port {
            let start = it.port.as_ref().and_then(|port| port.as_int());
            at.field("endPort").conflict_if(start.is_none_or(|start| start > end), "it needs a port whose number is no higher");
        },
        IPBlock => |it| at.each("except", &it.except, |part, at| {
            at.format(part, Cidr);
            let is_outside = cidr(&it.cidr).zip(cidr(part)).is_some_and(|(all, part)| !is_within(part, all));
            at.conflict_if(is_outside, "it must be a part of cidr");
        }),
    );
}

fn host(name: &str, at: At<'_>) {
    at.format(name.strip_prefix("*.").unwrap_or(name), DnsSubdomain);
}

fn path(it: &HTTPIngressPath, at: At<'_>) {
    let is_literal = matches!(it.path_type.as_deref(), Some(PathType::EXACT | PathType::PREFIX));
    if !it.path.starts_with('/') && (is_literal || !it.path.is_empty()) {
        at.malformed(&it.path, "a path that starts with `/`");
    } else if is_literal
        && (it.path.contains("//") || it.path.split('/').any(|part| part == "." || part == ".."))
    {
        at.malformed(&it.path, "a path without `//`, `.` or `..`");
    }
}

fn is_within((part, part_bits): (IpAddr, u32), (all, bits): (IpAddr, u32)) -> bool {
    let alike = match (part, all) {
        (IpAddr::V4(a), IpAddr::V4(b)) => (a.to_bits() ^ b.to_bits()).leading_zeros(),
        (IpAddr::V6(a), IpAddr::V6(b)) => (a.to_bits() ^ b.to_bits()).leading_zeros(),
        _ => return part.to_canonical() != part || all.to_canonical() != all,
    };
    alike >= bits && part_bits > bits
}
