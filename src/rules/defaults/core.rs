//! The core group's defaults that depend on other fields.

use std::any::Any;

use super::or;
use crate::api::core::v1::*;
use crate::api::helpers::pod_resources::summable;
use crate::reflect::Mut;
use crate::reflect::walk::for_each_message_mut;
use crate::rules::by_type;
use crate::{IntOrString, Map, Quantity, reflect::Reflect};

pub(super) fn fill(message: &mut dyn Any) {
    by_type!(message.downcast_mut():
        Container => |it| or(&mut it.image_pull_policy, pull_policy(&it.image)),
        EphemeralContainerCommon => |it| or(&mut it.image_pull_policy, pull_policy(&it.image)),
        ImageVolumeSource => |it| or(&mut it.pull_policy, pull_policy(&it.reference)),
        Volume => |it| if it.volume_source.set_fields() == 0 && it.volume_source.unknown_fields.is_empty() {
            it.volume_source.empty_dir = Some(Box::default());
        },
        PodSpec => |it| {
            or(&mut it.service_account_name, &it.service_account);
            it.service_account = it.service_account_name.clone();
        },
        Pod => |it| {
            pod(&mut it.spec);
            pod_ips(&mut it.status);
        },
        PersistentVolume => |it| {
            or(&mut it.spec.persistent_volume_reclaim_policy, PersistentVolumeReclaimPolicy::RETAIN);
            it.spec.volume_mode.get_or_insert(PersistentVolumeMode::FILESYSTEM.into());
        },
        Service => |it| service(it),
        ReplicationController => |it| if let Some(template) = &it.spec.template {
            for labels in [&mut it.spec.selector, &mut it.metadata.labels] {
                if labels.is_empty() {
                    labels.clone_from(&template.metadata.labels);
                }
            }
        },
        Namespace => |it| if !it.metadata.name.is_empty() {
            it.metadata.labels.insert("kubernetes.io/metadata.name", it.metadata.name.clone());
        },
        NodeStatus => |it| if it.allocatable.is_empty() {
            it.allocatable = it.capacity.clone();
        },
        LimitRangeItem => |it| if it.type_ == LimitType::CONTAINER {
            add_missing(&mut it.default, &it.max);
            add_missing(&mut it.default_request, &it.default);
            add_missing(&mut it.default_request, &it.min);
        },
    );
}

fn add_missing(amounts: &mut Map<Quantity>, defaults: &Map<Quantity>) {
    for (name, amount) in defaults {
        amounts.entry(name).or_insert_with(|| amount.clone());
    }
}

/// A template does not get these, though its pods will.
fn pod(spec: &mut PodSpec) {
    spec.enable_service_links.get_or_insert(true);
    if spec.termination_grace_period_seconds.is_some_and(|seconds| seconds < 0) {
        spec.termination_grace_period_seconds = Some(1);
    }
    for_each_message_mut(Mut::Message(spec), &mut |message| {
        if let Some(get) = (message as &mut dyn Any).downcast_mut::<HTTPGetAction>() {
            get.protocol.get_or_insert("HTTP1".into());
        }
    });
    for container in spec.containers.iter_mut().chain(&mut spec.init_containers) {
        let ResourceRequirements { limits, requests, .. } = &mut container.resources;
        for (name, limit) in summable(limits) {
            requests.entry(name).or_insert_with(|| limit.clone());
        }
        for port in
            container.ports.iter_mut().filter(|port| spec.host_network && port.host_port == 0)
        {
            port.host_port = port.container_port;
        }
    }
}

/// Where the two differ, the older field holds.
fn pod_ips(status: &mut PodStatus) {
    match status.pod_ips.first() {
        Some(first) if status.pod_ip.is_empty() || status.pod_ip == first.ip => {
            status.pod_ip = first.ip.clone()
        }
        _ if status.pod_ip.is_empty() => {}
        _ => status.pod_ips = vec![PodIP { ip: status.pod_ip.clone(), ..Default::default() }],
    }
}

/// An image without a tag or a digest means `latest`. One that is no reference has no tag.
fn pull_policy(image: &str) -> &'static str {
    let (named, digest) = image.split_once('@').map_or((image, None), |(a, b)| (a, Some(b)));
    let (name, tag) = match named.rsplit_once(':') {
        Some((name, tag)) if !tag.contains('/') => (name, Some(tag)),
        _ => (named, None),
    };
    let is_latest = tag.map_or(digest.is_none(), |tag| tag == "latest");
    if is_latest && is_image_name(name) { PullPolicy::ALWAYS } else { PullPolicy::IF_NOT_PRESENT }
}

fn is_image_name(name: &str) -> bool {
    let is_host = |host: &str| {
        let is_plain = host.bytes().all(|it| it.is_ascii_alphanumeric() || b".-:[]".contains(&it));
        is_plain && !host.is_empty() && !host.starts_with(['.', '-']) && !host.ends_with(['.', '-'])
    };
    let path = name.split_once('/').filter(|(host, _)| is_host(host)).map_or(name, |(_, it)| it);
    let is_letter = |it: char| it.is_ascii_lowercase() || it.is_ascii_digit();
    let is_joiner = |it: &str| matches!(it, "." | "_" | "__") || it.bytes().all(|it| it == b'-');
    let is_part = |part: &str| {
        part.starts_with(is_letter)
            && part.ends_with(is_letter)
            && part.split(is_letter).all(is_joiner)
    };
    let is_id = name.len() == 64 && name.bytes().all(|it| it.is_ascii_hexdigit());
    // A name without a `/` counts as one below `library/`.
    path.split('/').all(is_part)
        && !is_id
        && path.len() <= if name.contains('/') { 255 } else { 247 }
}

fn service(Service { spec, status, .. }: &mut Service) {
    or(&mut spec.type_, ServiceType::CLUSTER_IP);
    match spec.session_affinity.as_str() {
        "" | ServiceAffinity::NONE => spec.session_affinity_config = None,
        ServiceAffinity::CLIENT_IP => {
            let config = spec.session_affinity_config.get_or_insert_default();
            config.client_ip.get_or_insert_default().timeout_seconds.get_or_insert(10_800);
        }
        _ => {}
    }
    for port in &mut spec.ports {
        if port.target_port.as_int() == Some(0) || port.target_port.as_str() == Some("") {
            port.target_port = IntOrString::from(port.port);
        }
    }
    if spec.is_reached_from_outside() {
        or(&mut spec.external_traffic_policy, ServiceExternalTrafficPolicy::CLUSTER);
    }
    if [ServiceType::CLUSTER_IP, ServiceType::NODE_PORT, ServiceType::LOAD_BALANCER]
        .contains(&&*spec.type_)
    {
        spec.internal_traffic_policy.get_or_insert(ServiceInternalTrafficPolicy::CLUSTER.into());
    }
    if spec.type_ == ServiceType::LOAD_BALANCER {
        spec.allocate_load_balancer_node_ports.get_or_insert(true);
        for ingress in status.load_balancer.ingress.iter_mut().filter(|it| !it.ip.is_empty()) {
            ingress.ip_mode.get_or_insert(LoadBalancerIPMode::VIP.into());
        }
    }
}

impl ServiceSpec {
    pub(in crate::rules) fn is_reached_from_outside(&self) -> bool {
        match self.type_.as_str() {
            ServiceType::LOAD_BALANCER | ServiceType::NODE_PORT => true,
            "" | ServiceType::CLUSTER_IP => !self.external_ips.is_empty(),
            _ => false,
        }
    }
}
