//! Tolerations, affinity and spread.

use std::any::Any;
use std::collections::HashSet;

use crate::api::core::v1::*;
use crate::rules::by_type;
use crate::rules::validation::metadata::operands;
use crate::rules::validation::place::At;
use crate::schema::rules::TextFormat;

pub(super) fn check(message: &dyn Any, at: At<'_>) {
    by_type!(message.downcast_ref():
        Toleration => |it| toleration(it, at),
        NodeSelectorTerm => |it| {
            at.each("matchExpressions", &it.match_expressions, |it, at| {
                operands(&it.operator, it.values.len(), at);
                let compares = it.operator == "Gt" || it.operator == "Lt";
                at.field("values").conflict_if(compares && it.values.len() != 1, "this operator takes one value");
            });
            at.each("matchFields", &it.match_fields, |it, at| {
                at.field("key").allow(&it.key, &["metadata.name"]);
                at.field("operator").allow(&it.operator, &["In", "NotIn"]);
                at.field("values").conflict_if(it.values.len() != 1, "a field is matched with one value");
            });
        },
        PodAffinityTerm => |it| {
            let has_keys = !it.match_label_keys.is_empty() || !it.mismatch_label_keys.is_empty();
            at.field("labelSelector").require_for(has_keys && it.label_selector.is_none(), "beside keys of labels");
        },
    );
}

fn toleration(it: &Toleration, at: At<'_>) {
    let exists = it.operator == TolerationOperator::EXISTS;
    at.field("key").require_for(it.key.is_empty() && !exists, "unless the operator is Exists");
    at.field("value")
        .conflict_if(exists && !it.value.is_empty(), "the operator Exists takes no value");
    if it.operator.is_empty() || it.operator == TolerationOperator::EQUAL {
        at.field("value").format(&it.value, TextFormat::LabelValue);
    }
    let is_timed = it.toleration_seconds.is_some() && it.effect != TaintEffect::NO_EXECUTE;
    at.field("tolerationSeconds").conflict_if(is_timed, "it is only for the effect NoExecute");
}

pub(super) fn spread(spec: &PodSpec, at: At<'_>) {
    let mut seen = HashSet::new();
    at.each("topologySpreadConstraints", &spec.topology_spread_constraints, |it, at| {
        at.unique(
            &mut seen,
            (&it.topology_key, &it.when_unsatisfiable),
            "topologyKey and whenUnsatisfiable",
        );
        let is_soft = it.min_domains.is_some() && it.when_unsatisfiable == "ScheduleAnyway";
        at.field("minDomains").conflict_if(is_soft, "it is only for DoNotSchedule");
        let is_missing = !it.match_label_keys.is_empty() && it.label_selector.is_none();
        at.field("labelSelector").require_for(is_missing, "beside matchLabelKeys");
    });
}
