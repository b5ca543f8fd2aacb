//! Patches that are made and applied here and by Go.

use std::collections::BTreeSet;

use kubewire::api::apps::v1::{ControllerRevision, Deployment, StatefulSet};
use kubewire::api::batch::v1::CronJob;
use kubewire::api::core::v1::{Node, Pod, Secret, Service};
use kubewire::api::policy::v1::PodDisruptionBudget;
use kubewire::arbitrary::{Arbitrary, Unstructured};
use kubewire::patch::{apply_strategic_merge, strategic_merge};
use kubewire::{Error, Resource};
use serde_json::{Value, json};

use super::differences::{
    RAW_ARRAY, explain, for_each_value, is_about_a_raw_array, is_about_a_set_with_repeats,
    is_about_idle_deletions,
};
use super::objects::{add_directives, usual_shape};
use crate::run::{Run, compare, gos_json, read};
use crate::shapes::{pick, sample, vary};
use crate::support::noise;

const NOT_AFTER: &str = "differs: refused, and Go's patch does not give `after`";

trait Kind: Resource + for<'a> Arbitrary<'a> {}
impl<T: Resource + for<'a> Arbitrary<'a>> Kind for T {}

macro_rules! for_any_kind {
    ($case:ident) => {
        |run| {
            let cases = [
                $case::<Pod>,
                $case::<Pod>,
                $case::<Pod>,
                $case::<Deployment>,
                $case::<Deployment>,
                $case::<Service>,
                $case::<Node>,
                $case::<PodDisruptionBudget>,
                $case::<ControllerRevision>,
                $case::<StatefulSet>,
                $case::<CronJob>,
                $case::<Secret>,
            ];
            pick(&mut run.rng, &cases)(run)
        }
    };
}

#[test]
#[ignore = "needs Go"]
fn oracle_making_strategic_patches() {
    let outcomes = [
        "the same patch",
        "with $patch",
        "with $retainKeys",
        "with $setElementOrder",
        "with $deleteFromPrimitiveList",
        "refused",
        NOT_AFTER,
    ];
    compare(&outcomes, for_any_kind!(make));
}

#[test]
#[ignore = "needs Go"]
fn oracle_applying_strategic_patches() {
    let outcomes = [
        "changed: true",
        "with $patch",
        "with $retainKeys",
        "with $setElementOrder",
        "with $deleteFromPrimitiveList",
        "refused",
    ];
    compare(&outcomes, for_any_kind!(apply));
}

/// A shape, and three variations of one value of it.
fn relatives<T: Kind>(run: &mut Run) -> (Value, [T; 3]) {
    let is_usual = run.rng.u8(..8) > 0 && !["StatefulSet", "CronJob", "Secret"].contains(&T::KIND);
    let shape = if is_usual { usual_shape(T::KIND) } else { unusual_shape::<T>(run) };
    let rng = &mut run.rng;
    let ancestor = sample(rng, &shape);
    let objects = [false, true, true].map(|is_varied| {
        let mut value = ancestor.clone();
        if is_varied {
            vary(rng, &mut value, &shape);
        }
        read(&value)
    });
    (shape, objects)
}

/// A shape with any of the fields of `T` that Kubernetes still has.
fn unusual_shape<T: Kind>(run: &mut Run) -> Value {
    let object: T = Unstructured::new(&noise(run.rng.u64(..))[..1024]).arbitrary().unwrap();
    let mut shape = go_applies(run, &object, &json!({})).unwrap();
    shape.as_object_mut().unwrap().retain(|name, _| name != "kind" && name != "apiVersion");
    shape
}

fn go_makes<T: Kind>(run: &mut Run, before: &T, after: &T) -> Result<Value, String> {
    let (api_version, kind) = (T::API_VERSION, T::KIND);
    let request = json!({"op": "strategic_make", "apiVersion": api_version, "kind": kind, "before": gos_json(before), "after": gos_json(after)});
    run.ask(request).map(|mut reply| reply["patch"].take())
}

fn go_applies<T: Kind>(run: &mut Run, object: &T, patch: &Value) -> Result<Value, String> {
    let (api_version, kind) = (T::API_VERSION, T::KIND);
    let request = json!({"op": "strategic_apply", "apiVersion": api_version, "kind": kind, "object": gos_json(object), "patch": patch});
    run.ask(request).map(|reply| comparable(&read::<T>(&reply["object"])))
}

/// Go spells the numbers of raw JSON anew.
fn comparable<T: Kind>(object: &T) -> Value {
    let mut json = gos_json(object);
    for_each_value(&mut json, &|value| {
        if value.is_f64() || value.as_f64().is_some_and(|number| number.abs() > 9.3e18) {
            let number = value.as_f64().unwrap();
            *value = if number.fract() == 0.0 && number.abs() < 9e18 {
                json!(number as i64)
            } else {
                json!(number)
            };
        }
    });
    json
}

fn count_directives(run: &mut Run, patch: &Value) {
    let text = patch.to_string();
    for directive in ["$patch", "$retainKeys", "$setElementOrder", "$deleteFromPrimitiveList"] {
        if text.contains(directive) {
            run.count(format_args!("with {directive}"));
        }
    }
}

fn make<T: Kind>(run: &mut Run) {
    let (_, [before, after, _]) = relatives::<T>(run);
    let gos = go_makes(run, &before, &after);
    let ours: Value = match strategic_merge(&before, &after) {
        Ok(patch) => serde_json::from_slice(patch.as_bytes()).unwrap(),
        Err(_) if gos.is_err() => return run.count("refused"),
        Err(error) => {
            let result = gos.clone().and_then(|patch| go_applies(run, &before, &patch));
            if error.to_string().contains("a server would") && result != Ok(comparable(&after)) {
                return run.count(NOT_AFTER);
            }
            return run.differ(error, gos.map(|patch| patch.to_string()));
        }
    };
    count_directives(run, &ours);

    let mut reasons = BTreeSet::new();
    match &gos {
        Ok(gos) if ours == *gos => run.count("the same patch"),
        Ok(gos) => explain(&ours, gos, &mut reasons),
        Err(why) => {
            let known = [
                "does not contain declared merge key",
                "unable to find api field in struct",
                "expected slice or array",
            ];
            let is_known = known.iter().any(|cause| why.contains(cause));
            reasons.insert(is_known.then_some("Go stops at an item without a key, or at raw JSON"));
        }
    }
    for reason in reasons {
        match reason {
            Some(reason) => run.count(format_args!("differs: {reason}")),
            None => run.differ(ours.to_string(), gos.as_ref().map(Value::to_string)),
        }
    }

    // Whether or not it is Go's patch, a server must make `after` of it.
    let (result, wanted) = (go_applies(run, &before, &ours), comparable(&after));
    if result.as_ref() == Ok(&wanted) {
        run.count("gives `after`");
    } else {
        run.differ(wanted.to_string(), result.map(|it| it.to_string()));
    }
}

/// The patch is one of Go's, for an object that has changed since, or a part of any object.
fn apply<T: Kind>(run: &mut Run) {
    let (shape, [before, after, live]) = relatives::<T>(run);
    let made = if run.rng.u8(..3) > 0 { go_makes(run, &before, &after).ok() } else { None };
    let is_edited = made.is_none() || run.rng.bool();
    let mut patch = made.unwrap_or_else(|| sample(&mut run.rng, &shape));
    if is_edited {
        add_directives(&mut run.rng, &mut patch);
    }

    let ours = apply_strategic_merge(&live, patch.to_string().as_bytes());
    let gos = go_applies(run, &live, &patch);
    if ours.is_ok() && is_about_a_raw_array(&gos) {
        return run.count(RAW_ARRAY);
    }
    let is_about_a_key = |error: &Error| error.to_string().contains("a number or a boolean, found");
    if is_edited && gos.is_ok() && ours.as_ref().is_err_and(is_about_a_key) {
        return run.count("differs: Go takes an object or a list for a key");
    }
    let ours = ours.map(|object| comparable(&object));
    let Some((ours, gos)) = run.both(ours, gos) else { return };
    run.count(format_args!("changed: {}", gos != comparable(&live)));
    count_directives(run, &patch);
    if ours != gos && is_about_a_set_with_repeats(&json!(live), &ours, &gos) {
        return run.count("differs: the order of a set that had repeats");
    }
    if ours != gos && is_about_idle_deletions(&patch, &ours, &gos) {
        return run.count("differs: the order within an item that is added, then patched");
    }
    run.agree(ours.to_string(), gos.to_string());
}
