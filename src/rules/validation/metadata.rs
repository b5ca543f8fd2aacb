//! The metadata of every kind, and label selectors.

use std::any::Any;

use super::formats;
use super::place::At;
use crate::Scope;
use crate::api::meta::v1::{LabelSelector, ObjectMeta};
use crate::rules::ProblemKind::*;
use crate::rules::by_type;
use crate::schema::KindInfo;
use crate::schema::rules::TextFormat::{self, *};

const MOST_ANNOTATION_BYTES: usize = 256 << 10;
/// A server cuts a `generateName` to this, and adds five letters.
const LONGEST_PREFIX: usize = 58;

pub(super) fn check(it: &ObjectMeta, kind: &KindInfo, is_covered: bool, at: At<'_>) {
    let Some(format) = name_format(kind) else { return };
    if it.generate_name.is_empty() {
        at.field("name").require(!it.name.is_empty());
    } else {
        let prefix = &it.generate_name[..it.generate_name.floor_char_boundary(LONGEST_PREFIX)];
        // Beside a name, a server does not look at the letter before a final `-`.
        let mut start = prefix.chars();
        if !it.name.is_empty() && prefix.ends_with('-') {
            start.nth_back(1);
        }
        if !formats::holds(format, &format!("{}x", start.as_str())) {
            let wanted = format!("the start of {}", formats::description(format));
            at.field("generateName").malformed(prefix, &wanted);
        }
    }
    at.field("name").format(&it.name, format);
    if kind.scope == Some(Scope::Namespaced) {
        at.field("namespace").format(&it.namespace, DnsLabel);
    }
    labels_and_annotations(it, at);
    at.each("finalizers", &it.finalizers, |name, at| {
        at.required_format(name, LabelKey);
        if is_covered
            && kind.kind != "PodDisruptionBudget"
            && !name.contains('/')
            && !["kubernetes", "orphan", "foregroundDeletion"].contains(&name.as_str())
        {
            at.malformed(name, "a finalizer with a domain, such as example.com/cleanup");
        }
    });
    let has = |name: &str| it.finalizers.iter().any(|it| it == name);
    let is_torn = has("orphan") && has("foregroundDeletion");
    at.field("finalizers").conflict_if(is_torn, "orphan cannot stand beside foregroundDeletion");
    let mut controller = None;
    at.each("ownerReferences", &it.owner_references, |owner, at| {
        at.field("apiVersion")
            .require(!owner.api_version.is_empty() && !owner.api_version.ends_with('/'));
        for (name, text) in [("kind", &owner.kind), ("name", &owner.name), ("uid", &owner.uid)] {
            at.field(name).require(!text.is_empty());
        }
        // A server drops an owner that is there twice.
        let is_second = owner.controller == Some(true) && *controller.get_or_insert(owner) != owner;
        at.field("controller").conflict_if(is_second, "only one owner can be the controller");
    });
}

/// `None` for a kind that a server does not store. One with a rule of its own has the loosest here.
fn name_format(kind: &KindInfo) -> Option<TextFormat> {
    kind.plural?;
    Some(match (kind.group, kind.kind) {
        ("authentication.k8s.io" | "authorization.k8s.io" | "metrics.k8s.io", _) => return None,
        ("", "Binding" | "ComponentStatus") => return None,
        ("", "Namespace" | "Service") | ("apps", "StatefulSet") => DnsLabel,
        (_, "CSIDriver" | "Event" | "IPAddress" | "LeaseCandidate") => PathSegment,
        (
            "" | "admissionregistration.k8s.io" | "apiextensions.k8s.io" | "apps" | "autoscaling",
            _,
        )
        | ("batch" | "coordination.k8s.io" | "discovery.k8s.io" | "networking.k8s.io", _)
        | ("node.k8s.io" | "resource.k8s.io" | "scheduling.k8s.io" | "storage.k8s.io", _) => {
            DnsSubdomain
        }
        _ => PathSegment,
    })
}

pub(super) fn labels_and_annotations(it: &ObjectMeta, at: At<'_>) {
    let (labels, annotations) = (at.field("labels"), at.field("annotations"));
    for (key, value) in &it.labels {
        labels.key(key).required_format(key, LabelKey);
        labels.key(key).format(value, LabelValue);
    }
    let mut size = 0;
    for (key, value) in &it.annotations {
        size += key.wire_bytes().len() + value.wire_bytes().len();
        // Capitals do not count here.
        if !formats::holds(LabelKey, key) && !formats::holds(LabelKey, &key.to_lowercase()) {
            annotations.key(key).malformed(key, formats::description(LabelKey));
        }
    }
    annotations.no_longer(size, MOST_ANNOTATION_BYTES, "bytes");
}

pub(super) fn check_selector(message: &dyn Any, at: At<'_>) {
    by_type!(message.downcast_ref():
        LabelSelector => |it| at.each("matchExpressions", &it.match_expressions, |it, at| {
            at.field("operator").require(!it.operator.is_empty());
            at.field("operator").allow(&it.operator, &["DoesNotExist", "Exists", "In", "NotIn"]);
            operands(&it.operator, it.values.len(), at);
        }),
    );
}

/// Holds the number of a requirement's values to its operator.
pub(super) fn operands(operator: &str, count: usize, at: At<'_>) {
    let values = at.field("values");
    match operator {
        "In" | "NotIn" => values.require_for(count == 0, "for this operator"),
        "Exists" | "DoesNotExist" => {
            values.refuse_if(count > 0, Conflict, "this operator takes no values")
        }
        _ => {}
    }
}
