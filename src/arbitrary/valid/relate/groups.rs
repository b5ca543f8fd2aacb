//! The kinds that have no pod.

use std::any::Any;

use super::distinct;
use crate::Str;
use crate::arbitrary::valid::dice::Dice;
use crate::rules::by_type;

pub fn fields(message: &mut dyn Any, mut dice: Dice<'_>) {
    #[cfg(feature = "core")]
    {
        use crate::api::core::v1::*;
        by_type!(message.downcast_mut():
            Secret => |it| secret(it),
            ServiceSpec => |it| {
                distinct(&mut it.ports, |port| port.port);
                if it.type_ != ServiceType::EXTERNAL_NAME {
                    it.external_name = Str::new();
                } else {
                    it.internal_traffic_policy = None;
                }
                it.session_affinity_config.take_if(|_| it.session_affinity != ServiceAffinity::CLIENT_IP);
                if it.ports.is_empty() && it.type_ != ServiceType::EXTERNAL_NAME {
                    it.ports.push(ServicePort { port: 80, ..Default::default() });
                }
            },
        );
    }
    #[cfg(feature = "autoscaling")]
    {
        use crate::api::autoscaling::{v1, v2};
        by_type!(message.downcast_mut():
            v1::HorizontalPodAutoscalerSpec => |it| it.max_replicas = it.max_replicas.max(it.min_replicas.unwrap_or(1)),
            v2::HorizontalPodAutoscalerSpec => |it| it.max_replicas = it.max_replicas.max(it.min_replicas.unwrap_or(1)),
            v2::MetricSpec => |it| metric(it, dice),
        );
    }
    #[cfg(feature = "networking")]
    {
        use crate::api::networking::v1::*;
        by_type!(message.downcast_mut():
            ServiceBackendPort => |it| if it.number != 0 { it.name = Str::new() },
            IngressSpec => |it| if !it.rules.is_empty() && !dice.chance(25) { it.default_backend = None },
            NetworkPolicyPeer => |it| if it.ip_block.is_some() { it.pod_selector = None },
        );
    }
    #[cfg(feature = "rbac")]
    {
        use crate::api::rbac::v1::*;
        by_type!(message.downcast_mut():
            PolicyRule => |it| if !it.non_resource_urls.is_empty() {
                (it.api_groups, it.resources, it.resource_names) = Default::default();
            },
            Subject => |it| if it.kind != "ServiceAccount" { it.namespace = Str::new() },
            ClusterRoleBinding => |it| it.role_ref.kind = "ClusterRole".into(),
        );
    }
    #[cfg(feature = "resource")]
    by_type!(message.downcast_mut(): crate::api::resource::v1::DeviceClaim => |it| {
        distinct(&mut it.requests, |request| request.name.clone());
        for request in it.requests.iter_mut().filter(|it| it.exactly.is_some()) {
            request.first_available.clear();
        }
        let lists = it.constraints.iter_mut().map(|it| &mut it.requests);
        for names in lists.chain(it.config.iter_mut().map(|it| &mut it.requests)) {
            names.retain_mut(|name| dice.choose(it.requests.iter()).map(|it| *name = it.name.clone()).is_some());
            distinct(names, Str::clone);
        }
    },);
}

#[cfg(feature = "core")]
fn secret(it: &mut crate::api::core::v1::Secret) {
    use crate::api::core::v1::SecretType;
    let keys: &[&str] = match it.type_.as_str() {
        SecretType::TLS => &["tls.crt", "tls.key"],
        SecretType::DOCKERCFG => &[".dockercfg"],
        SecretType::DOCKERCONFIGJSON => &[".dockerconfigjson"],
        SecretType::SSH_AUTH => &["ssh-privatekey"],
        SecretType::BASIC_AUTH => &["username", "password"],
        SecretType::SERVICE_ACCOUNT_TOKEN => {
            it.metadata.annotations.insert("kubernetes.io/service-account.name", "default");
            &[]
        }
        _ => &[],
    };
    for &key in keys {
        it.data.insert(key, &b"{}"[..]);
    }
}

/// Keeps the source that the type names, and the amount that its target's type names.
#[cfg(feature = "autoscaling")]
fn metric(it: &mut crate::api::autoscaling::v2::MetricSpec, mut dice: Dice<'_>) {
    let type_ = it.type_.as_str();
    it.container_resource.take_if(|_| type_ != "ContainerResource");
    it.external.take_if(|_| type_ != "External");
    it.object.take_if(|_| type_ != "Object");
    it.pods.take_if(|_| type_ != "Pods");
    it.resource.take_if(|_| type_ != "Resource");
    for (target, other) in [
        (it.container_resource.as_mut().map(|it| &mut it.target), "Utilization"),
        (it.external.as_mut().map(|it| &mut it.target), "Value"),
        (it.object.as_mut().map(|it| &mut it.target), "Value"),
        (it.pods.as_mut().map(|it| &mut it.target), "AverageValue"),
        (it.resource.as_mut().map(|it| &mut it.target), "Utilization"),
    ] {
        let Some(target) = target else { continue };
        let type_ = *dice.pick(&[other, "AverageValue"]);
        target.type_ = type_.into();
        target.average_utilization.take_if(|_| type_ != "Utilization");
        target.average_value.take_if(|_| type_ != "AverageValue");
        target.value.take_if(|_| type_ != "Value");
    }
}
