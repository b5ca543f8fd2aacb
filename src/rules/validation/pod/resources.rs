//! A container's requests, limits and claims.

use std::collections::HashSet;

use super::each_container;
use crate::api::core::v1::{PodSpec, ResourceName, ResourceRequirements};
use crate::rules::ProblemKind::*;
use crate::rules::validation::place::At;
use crate::schema::rules::TextFormat::LabelKey;
use crate::{Map, Quantity};

pub(super) fn check(spec: &PodSpec, at: At<'_>) {
    let claims: HashSet<_> = spec.resource_claims.iter().map(|claim| &claim.name).collect();
    each_container(spec, at, |container, _, at| {
        let (it, at) = (&container.resources, at.field("resources"));
        names(&it.limits, at.field("limits"));
        names(&it.requests, at.field("requests"));
        requests(it, at);
        let mut seen = HashSet::new();
        at.each("claims", &it.claims, |claim, at| {
            at.unique(&mut seen, (&claim.name, &claim.request), "name");
            if !claims.contains(&claim.name) {
                at.field("name").not_found(&claim.name, "claim in the pod's resourceClaims");
            }
        });
    });
}

fn is_huge_pages(name: &str) -> bool {
    name.starts_with(ResourceName::HUGEPAGES_PREFIX)
}

fn is_extended(name: &str) -> bool {
    name.contains('/') && !name.contains("kubernetes.io/")
}

fn names(amounts: &Map<Quantity>, at: At<'_>) {
    for (name, amount) in amounts {
        let at = at.key(name);
        if name.contains('/') {
            at.format(name, LabelKey);
            let is_fraction = amount.to_milli().is_some_and(|milli| milli % 1000 != 0);
            at.refuse_if(is_extended(name) && is_fraction, OutOfRange, "it must be a whole number");
        } else if !is_huge_pages(name) && name != "swap" && name != "pids" {
            at.allow(
                name,
                &[ResourceName::CPU, ResourceName::EPHEMERAL_STORAGE, ResourceName::MEMORY],
            );
        }
    }
}

fn requests(it: &ResourceRequirements, at: At<'_>) {
    for (name, request) in &it.requests {
        let is_exact = is_extended(name) || is_huge_pages(name);
        let Some(limit) = it.limits.get(name) else {
            at.field("limits").key(name).require_for(is_exact, "since this resource has a request");
            continue;
        };
        // A server rounds both to thousandths first.
        let is_alike =
            request == limit || request.to_milli().is_some_and(|it| Some(it) == limit.to_milli());
        if !is_alike && (is_exact || request > limit) {
            let relation = if is_exact { "differs from" } else { "is more than" };
            at.field("requests")
                .key(name)
                .report(Conflict, &format_args!("{request} {relation} the limit, {limit}"));
        }
    }
    let names = || it.limits.keys().chain(it.requests.keys());
    let is_alone = names().any(|name| is_huge_pages(name))
        && !names().any(|name| name == ResourceName::CPU || name == ResourceName::MEMORY);
    at.refuse_if(is_alone, Required, "huge pages need cpu or memory beside them");
}
