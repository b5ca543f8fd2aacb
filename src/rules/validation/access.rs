//! Roles, their bindings, and reviews of access.

use std::any::Any;

use super::place::At;
#[cfg(feature = "authorization")]
use crate::api::authorization::v1::*;
#[cfg(feature = "rbac")]
use crate::api::rbac::v1::*;
use crate::rules::by_type;

pub(super) fn check(message: &dyn Any, at: At<'_>) {
    #[cfg(feature = "authorization")]
    by_type!(message.downcast_ref():
        SubjectAccessReview => |it| {
            let is_named = !it.metadata.name.is_empty() || !it.metadata.generate_name.is_empty();
            let is_tagged = !it.metadata.labels.is_empty() || !it.metadata.annotations.is_empty();
            let is_held = !it.metadata.finalizers.is_empty() || !it.metadata.owner_references.is_empty();
            at.field("metadata").conflict_if(is_named || is_tagged || is_held, "a review has none");
            let has_neither = it.spec.resource_attributes.is_none() && it.spec.non_resource_attributes.is_none();
            at.field("spec.resourceAttributes").require_for(has_neither, "unless there are nonResourceAttributes");
            at.field("spec.user").require_for(it.spec.user.is_empty() && it.spec.groups.is_empty(), "unless there are groups");
        },
        FieldSelectorAttributes => |it| {
            selector(&it.raw_selector, it.requirements.len(), at);
            at.each("requirements", &it.requirements, |it, at| super::metadata::operands(&it.operator, it.values.len(), at));
        },
        LabelSelectorAttributes => |it| {
            selector(&it.raw_selector, it.requirements.len(), at);
            at.each("requirements", &it.requirements, |it, at| super::metadata::operands(&it.operator, it.values.len(), at));
        },
    );
    #[cfg(feature = "rbac")]
    by_type!(message.downcast_ref():
        Role => |it| at.each("rules", &it.rules, |rule, at| {
            at.field("nonResourceURLs").conflict_if(!rule.non_resource_urls.is_empty(), "they are only for a ClusterRole");
        }),
        PolicyRule => |it| if it.non_resource_urls.is_empty() {
            at.field("apiGroups").require_for(it.api_groups.is_empty(), r#"for resources: the core group is """#);
            at.field("resources").require(!it.resources.is_empty());
        } else {
            let has_resources = !(it.api_groups.is_empty() && it.resources.is_empty() && it.resource_names.is_empty());
            at.field("nonResourceURLs").conflict_if(has_resources, "they cannot be in a rule for resources");
        },
        ClusterRoleBinding => |it| {
            at.field("roleRef.kind").conflict_if(it.role_ref.kind == "Role", "a ClusterRoleBinding takes only a ClusterRole");
            at.each("subjects", &it.subjects, |it, at| {
                at.field("namespace").require_for(it.kind == "ServiceAccount" && it.namespace.is_empty(), "for a ServiceAccount");
            });
        },
        Subject => |it| if it.kind == "ServiceAccount" {
            at.field("name").format(&it.name, crate::schema::rules::TextFormat::DnsSubdomain);
            at.field("apiGroup").conflict_if(!it.api_group.is_empty(), "a ServiceAccount has none");
        },
    );
}

#[cfg(feature = "authorization")]
fn selector(text: &str, requirements: usize, at: At<'_>) {
    at.field("requirements")
        .require_for(text.is_empty() && requirements == 0, "unless there is a rawSelector");
    at.field("requirements")
        .conflict_if(!text.is_empty() && requirements > 0, "it cannot be set beside rawSelector");
}
