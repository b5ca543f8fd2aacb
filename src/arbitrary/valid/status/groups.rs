//! The status of the kinds that have no pod.

use std::any::Any;

use super::{after, part_of};
use crate::arbitrary::valid::dice::Dice;
use crate::arbitrary::valid::{suffix, uid};
use crate::rules::by_type;

pub fn fill(object: &mut dyn Any, mut dice: Dice<'_>) {
    #[cfg(feature = "authentication")]
    by_type!(object.downcast_mut(): crate::api::authentication::v1::TokenRequest => |it| {
        it.status.token = format!("{}.{}.{}", suffix(&mut dice, 8), suffix(&mut dice, 24), suffix(&mut dice, 16)).into();
        it.status.expiration_timestamp = after(it.spec.expiration_seconds.unwrap_or(3600));
    },);
    #[cfg(feature = "authorization")]
    by_type!(object.downcast_mut(): crate::api::authorization::v1::SubjectAccessReview => |it| {
        let (allowed, denied, reason) = *dice.pick(&[(true, false, "a binding allows it"), (false, false, ""), (false, true, "a policy denies it")]);
        (it.status.allowed, it.status.denied, it.status.reason) = (allowed, denied, reason.into());
    },);
    #[cfg(feature = "autoscaling")]
    {
        use crate::api::autoscaling::{v1, v2};
        let mut replicas = |least: Option<i32>, most: i32| {
            [(); 2].map(|()| part_of(most, &mut dice).max(least.unwrap_or(1)))
        };
        by_type!(object.downcast_mut():
            v1::HorizontalPodAutoscaler => |it| [it.status.current_replicas, it.status.desired_replicas] = replicas(it.spec.min_replicas, it.spec.max_replicas),
            v2::HorizontalPodAutoscaler => |it| [it.status.current_replicas, it.status.desired_replicas] = replicas(it.spec.min_replicas, it.spec.max_replicas),
        );
    }
    #[cfg(feature = "core")]
    {
        use crate::api::core::v1::*;
        by_type!(object.downcast_mut():
            Service => |it| if it.spec.type_ == ServiceType::LOAD_BALANCER {
                it.status.load_balancer.ingress.push(LoadBalancerIngress { ip: "203.0.113.1".into(), ..Default::default() });
            },
            PersistentVolumeClaim => |it| if it.spec.volume_name.is_empty() {
                it.status.phase = PersistentVolumeClaimPhase::PENDING.into();
            } else {
                it.status.phase = PersistentVolumeClaimPhase::BOUND.into();
                (it.status.access_modes, it.status.capacity) = (it.spec.access_modes.clone(), it.spec.resources.requests.clone());
            },
        );
    }
    #[cfg(feature = "networking")]
    by_type!(object.downcast_mut(): crate::api::networking::v1::Ingress => |it| {
        let point = crate::api::networking::v1::IngressLoadBalancerIngress { hostname: "lb.example.com".into(), ..Default::default() };
        it.status.load_balancer.ingress.push(point);
    },);
    #[cfg(feature = "policy")]
    by_type!(object.downcast_mut(): crate::api::policy::v1::PodDisruptionBudget => |it| {
        const PODS: i32 = 100;
        // Of a hundred pods, a percentage is a count.
        let count = |it: &crate::IntOrString| it.as_int().or(it.as_str().and_then(|it| it.trim_end_matches('%').parse().ok()));
        let spared = it.spec.max_unavailable.as_ref().and_then(count).map(|most| (PODS - most).max(0));
        let (desired, healthy) = (it.spec.min_available.as_ref().and_then(count).or(spared).unwrap_or(0), part_of(PODS, &mut dice));
        (it.status.expected_pods, it.status.desired_healthy, it.status.current_healthy) = (PODS, desired, healthy);
        it.status.disruptions_allowed = (healthy - desired).max(0);
    },);
    #[cfg(feature = "resource")]
    object.downcast_mut().into_iter().for_each(|it| allocation(it, dice));
}

#[cfg(feature = "resource")]
fn allocation(it: &mut crate::api::resource::v1::ResourceClaim, mut dice: Dice<'_>) {
    use crate::api::resource::v1::*;
    let mut results = Vec::new();
    for request in &it.spec.devices.requests {
        let (name, count) = match (&request.exactly, dice.choose(request.first_available.iter())) {
            (_, Some(choice)) => (format!("{}/{}", request.name, choice.name).into(), choice.count),
            (exact, None) => (request.name.clone(), exact.as_ref().map_or(1, |it| it.count)),
        };
        // No claim gets more than 32 devices, so this one waits.
        if count > 32 - results.len() as i64 || results.len() == 32 {
            return;
        }
        for _ in 0..count.max(1) {
            let (request, device) = (name.clone(), format!("gpu-{}", results.len()).into());
            let (driver, pool) = ("gpu.example.com".into(), "node-1".into());
            results.push(DeviceRequestAllocationResult {
                request,
                driver,
                pool,
                device,
                ..Default::default()
            });
        }
    }
    it.status.allocation.get_or_insert_default().devices.results = results;
    if dice.chance(60) {
        let (resource, name, uid) = ("pods".into(), "web".into(), uid(&mut dice));
        it.status.reserved_for.push(ResourceClaimConsumerReference {
            resource,
            name,
            uid,
            ..Default::default()
        });
    }
}
