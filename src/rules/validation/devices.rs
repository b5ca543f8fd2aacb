//! ResourceClaims and their templates.

use std::any::Any;
use std::collections::HashSet;

use super::metadata::labels_and_annotations;
use super::place::At;
use crate::Str;
use crate::api::resource::v1::*;
use crate::rules::ProblemKind::*;
use crate::rules::by_type;
use crate::schema::rules::TextFormat::DnsSubdomain;

pub(super) fn check(message: &dyn Any, at: At<'_>) {
    by_type!(message.downcast_ref():
        ResourceClaimTemplateSpec => |it| {
            let (it, at) = (&it.metadata, at.field("metadata"));
            labels_and_annotations(it, at);
            for (name, text) in [("name", &it.name), ("generateName", &it.generate_name), ("namespace", &it.namespace)] {
                at.field(name).conflict_if(!text.is_empty(), "a template has only labels and annotations");
            }
        },
        DeviceClaim => |it| claim(it, at),
        DeviceRequest => |it| {
            let (is_exact, has_choice) = (it.exactly.is_some(), !it.first_available.is_empty());
            at.refuse_if(!is_exact && !has_choice, Required, "exactly or firstAvailable is required");
            at.field("firstAvailable").conflict_if(is_exact && has_choice, "it cannot be set beside exactly");
        },
        ExactDeviceRequest => |it| count(&it.allocation_mode, it.count, at),
        DeviceSubRequest => |it| count(&it.allocation_mode, it.count, at),
        OpaqueDeviceConfiguration => |it| {
            at.field("driver").format(&it.driver.to_lowercase(), DnsSubdomain);
            let is_object = it.parameters.raw.as_bytes().trim_ascii_start().starts_with(b"{");
            at.field("parameters").refuse_if(!is_object, Required, "an object is required");
        },
    );
}

fn count(mode: &str, count: i64, at: At<'_>) {
    at.field("count").conflict_if(
        mode == DeviceAllocationMode::ALL && count != 0,
        "it is not for the allocationMode All",
    );
}

fn claim(it: &DeviceClaim, at: At<'_>) {
    let mut names = HashSet::new();
    at.each("requests", &it.requests, |request, at| {
        at.field("name").unique(&mut names, (request.name.as_str(), None), "name");
        at.each("firstAvailable", &request.first_available, |it, at| {
            at.field("name").unique(
                &mut names,
                (request.name.as_str(), Some(it.name.as_str())),
                "name",
            );
        });
    });
    let find = |requests: &[Str], at: At<'_>| {
        at.each("requests", requests, |name, at| {
            if !names.contains(
                &name.split_once('/').map_or((name.as_str(), None), |(a, b)| (a, Some(b))),
            ) {
                at.not_found(name, "request");
            }
        });
    };
    at.each("config", &it.config, |config, at| find(&config.requests, at));
    at.each("constraints", &it.constraints, |constraint, at| {
        find(&constraint.requests, at);
        let is_empty =
            constraint.match_attribute.is_none() && constraint.distinct_attribute.is_none();
        at.field("matchAttribute").require(!is_empty || !constraint.unknown_fields.is_empty());
        if let Some(name) = constraint.match_attribute.as_deref().filter(|name| !name.contains('/'))
        {
            at.field("matchAttribute")
                .malformed(name, "a domain and a name, such as example.com/numa");
        }
    });
}
