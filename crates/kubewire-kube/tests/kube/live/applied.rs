//! `is_applied` beside a server's dry run, over generated objects, changes and drift.

use std::collections::BTreeMap;

use fastrand::Rng;
use k8s_openapi::api as theirs;
use kube::api::{ApiResource, DynamicObject, GroupVersionKind, Patch, PatchParams, PostParams};
use kube::{CustomResource, CustomResourceExt};
use kubewire::api::apiextensions::v1::CustomResourceDefinition;
use kubewire::api::{apps, autoscaling, batch, core, networking, policy, rbac, resource};
use kubewire::arbitrary::{HasRules, diff, valid};
use kubewire::{Decoder, HasMetadata, patch};
use kubewire_kube::{Api, SerdeApi};
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Live, deployment, eventually};

const STEPS: usize = 10;

#[derive(Clone, CustomResource, Debug, Deserialize, JsonSchema, Serialize)]
#[kube(group = "example.com", version = "v1", kind = "Fleet", namespaced)]
struct FleetSpec {
    #[serde(flatten)]
    workload: apps::v1::ReplicaSetSpec,
}

#[derive(Default)]
struct Tally {
    /// For each kind: the cases, those that change nothing, and those of these that got a yes.
    kinds: BTreeMap<String, [usize; 3]>,
    wrong: Vec<String>,
    missed: Vec<String>,
}

fn pointers(value: &Value, at: String, all: &mut Vec<String>) {
    let children: Vec<_> = match value {
        Value::Object(members) => {
            members.iter().map(|(key, it)| (key.replace('/', "~1"), it)).collect()
        }
        Value::Array(items) => {
            items.iter().enumerate().map(|(index, it)| (index.to_string(), it)).collect()
        }
        _ => Vec::new(),
    };
    for (step, child) in children {
        pointers(child, format!("{at}/{step}"), all);
    }
    if !["", "/apiVersion", "/kind", "/metadata", "/metadata/name"].contains(&&*at) {
        all.push(at);
    }
}

/// Drops, reorders, empties or replaces one value, or takes one from `other`.
fn change(object: &mut Value, other: &Value, rng: &mut Rng) {
    let (mut all, is_taken) = (Vec::new(), rng.u8(..3) == 0);
    pointers(if is_taken { other } else { object }, String::new(), &mut all);
    let Some(pointer) = rng.choice(all) else { return };
    let (parent, last) = pointer.rsplit_once('/').unwrap();
    let (key, taken) =
        (last.replace("~1", "/"), other.pointer(&pointer).filter(|_| is_taken).cloned());
    match (object.pointer_mut(parent), taken, rng.bool()) {
        (Some(Value::Object(members)), Some(taken), _) => drop(members.insert(key, taken)),
        (Some(Value::Array(items)), Some(taken), _) => items.push(taken),
        (Some(Value::Array(items)), None, true) => items.reverse(),
        (Some(Value::Array(items)), None, false) => drop(items.remove(key.parse().unwrap())),
        (Some(Value::Object(members)), None, true) => drop(members.remove(&key)),
        (Some(Value::Object(members)), None, false) => match &mut members[&key] {
            Value::Bool(it) => *it = !*it,
            Value::String(it) => it.push('0'),
            Value::Array(it) => it.clear(),
            Value::Object(it) => it.clear(),
            number => *number = json!(number.as_i64().unwrap_or(0) / 2),
        },
        _ => {}
    }
}

/// Without the times of its entries, and without the generation, which only follows the rest.
fn content(object: &DynamicObject) -> Value {
    let mut object = object.clone();
    object.metadata.generation = None;
    let entries = object.metadata.managed_fields.get_or_insert_default();
    entries.iter_mut().for_each(|it| it.time = None);
    entries.sort_by_key(|it| (it.manager.clone(), it.operation.clone()));
    json!(object)
}

/// `K` is the type that is applied, and `T` the same kind in another crate.
async fn cases<K, T>(
    live: &Live,
    plural: &str,
    make: impl Fn(u64) -> K,
    count: u64,
    tally: &mut Tally,
) where
    K: Serialize + DeserializeOwned + 'static,
    T: Serialize + DeserializeOwned + 'static,
{
    let sample = json!(make(0));
    let (kind, version) =
        (sample["kind"].as_str().unwrap(), sample["apiVersion"].as_str().unwrap());
    let (group, version) = version.split_once('/').unwrap_or(("", version));
    let resource =
        ApiResource::from_gvk_with_plural(&GroupVersionKind::gvk(group, version, kind), plural);
    let api = SerdeApi::from(kube::Api::<DynamicObject>::namespaced_with(
        live.client.clone(),
        &live.namespace,
        &resource,
    ));
    let [mine, others] = ["me", "other"].map(|it| PatchParams::apply(it).force());
    let dry = mine.clone().dry_run();
    for seed in 0..count {
        let (rng, name) = (&mut Rng::with_seed(seed), format!("{}{seed}", kind.to_lowercase()));
        let [mut wanted, other] = [seed, seed + 1_000_000].map(|seed| {
            let mut object = json!(make(seed));
            object["metadata"]["name"] = name.clone().into();
            object["metadata"].as_object_mut().unwrap().remove("generateName");
            object["metadata"]["labels"]["managed-by"] = "me".into();
            object
        });
        let Ok(mut current) = api.patch(&name, &mine, &Patch::Apply(&wanted)).await else {
            continue;
        };
        for step in 0..STEPS {
            let mut next = wanted.clone();
            match rng.u8(..5).min(step as u8) {
                0 => {}
                1 | 2 => change(&mut next, &other, rng),
                action => {
                    let mut drift = wanted.clone();
                    change(&mut drift, &other, rng);
                    let (params, patch) = match action {
                        3 => (&others, Patch::Apply(drift)),
                        _ => (&PatchParams::default(), Patch::Merge(drift)),
                    };
                    current = api.patch(&name, params, &patch).await.unwrap_or(current);
                }
            }
            next["metadata"]["labels"]["managed-by"] = "me".into();
            let Ok(typed) = serde_json::from_value::<K>(next) else { continue };
            let (next, stored) = (json!(typed), json!(current));
            let after = api.patch(&name, &dry, &Patch::Apply(&next)).await;
            let is_same = after.as_ref().is_ok_and(|it| content(it) == content(&current));

            let verdict =
                patch::is_applied(&typed, &serde_json::from_value(stored.clone()).unwrap(), "me");
            let mut verdicts = vec![verdict, patch::is_applied(&next, &stored, "me")];
            if let Some(foreign) =
                serde_json::from_value::<T>(next.clone()).ok().filter(|it| json!(it) == next)
            {
                verdicts.push(patch::is_applied(
                    &foreign,
                    &serde_json::from_value(stored.clone()).unwrap(),
                    "me",
                ));
            }
            let counts = tally.kinds.entry(kind.to_owned()).or_default();
            let is_found = is_same && !verdicts.contains(&false);
            *counts = [
                counts[0] + 1,
                counts[1] + usize::from(is_same),
                counts[2] + usize::from(is_found),
            ];
            let story = |after: &dyn std::fmt::Display| {
                format!("{name} {step} {verdicts:?}\n{next}\n{stored}\n{after}")
            };
            match &after {
                Ok(after) if !is_same && verdicts.contains(&true) => {
                    tally.wrong.push(story(&json!(after)))
                }
                // The status is no part of this apply, but a server still parses it.
                Err(error) if error.to_string().contains("): .status.") => {}
                Err(error) if verdicts.contains(&true) => tally.wrong.push(story(error)),
                _ if is_same && !is_found => tally.missed.push(story(&"")),
                _ => {}
            }
            if !is_same && after.is_ok() {
                (current, wanted) =
                    (api.patch(&name, &mine, &Patch::Apply(&next)).await.unwrap(), next);
            }
        }
    }
}

fn generated<K: HasMetadata + HasRules>(seed: u64) -> K {
    valid().release("1.34".parse().unwrap()).seeded(seed)
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs scripts/live"]
async fn live_is_applied_agrees_with_a_dry_run() {
    let (live, mut tally) = (Live::shared().await, Tally::default());
    let definitions = Api::<CustomResourceDefinition>::all(live.client.clone());
    let definition = kubewire::convert(&Fleet::crd()).unwrap();
    let stored = definitions.apply(&PatchParams::apply("test"), &definition).await.unwrap();
    assert!(patch::is_applied(&definition, &stored, "test"));
    eventually(true, async || live.kube_api::<Fleet>().list(&Default::default()).await.is_ok())
        .await;

    let total: u64 = std::env::var("KUBEWIRE_CASES").map_or(900, |it| it.parse().unwrap());
    let count = total.div_ceil(15 * STEPS as u64);
    macro_rules! kinds {
        ($($group:ident $version:ident $kind:ident,)*) => {$(
            let plural = <$group::$version::$kind as kubewire::Resource>::PLURAL.unwrap();
            cases::<$group::$version::$kind, theirs::$group::$version::$kind>(&live, plural, generated, count, &mut tally).await;
        )*};
    }
    kinds!(
        apps v1 Deployment, apps v1 StatefulSet, autoscaling v2 HorizontalPodAutoscaler, batch v1 CronJob,
        core v1 ConfigMap, core v1 PersistentVolumeClaim, core v1 Secret, core v1 Service, networking v1 Ingress,
        networking v1 NetworkPolicy, policy v1 PodDisruptionBudget, rbac v1 Role, rbac v1 RoleBinding,
        resource v1 ResourceClaimTemplate,
    );
    let fleet =
        |seed| Fleet::new("", FleetSpec { workload: generated::<apps::v1::ReplicaSet>(seed).spec });
    cases::<Fleet, Value>(&live, "fleets", fleet, count, &mut tally).await;

    let [all, same, found] =
        [0, 1, 2].map(|at| tally.kinds.values().map(|it| it[at]).sum::<usize>());
    tally.missed.iter().for_each(|it| println!("missed: {it}"));
    tally.wrong.iter().for_each(|it| println!("wrong: {it}"));
    println!("{all} cases; yes in {found} of the {same} that change nothing: {:?}", tally.kinds);
    assert_eq!(tally.wrong.len(), 0);
    assert!(tally.kinds.len() == 15 && same > all / 4 && same < all * 3 / 4);
    assert!(found * 100 >= same * 99);
}

#[tokio::test]
#[ignore = "needs scripts/live"]
async fn live_an_object_with_one_managers_entry_is_written_back_without_loss() {
    let live = Live::shared().await;
    let (whole, wanted) = (live.api::<apps::v1::Deployment>(), deployment());
    whole.apply(&PatchParams::apply("me"), &wanted).await.unwrap();
    let scaled = Patch::Merge(json!({"spec": {"replicas": 5}}));
    whole.patch("web", &PatchParams::apply("scaler"), &scaled).await.unwrap();
    let before = whole.get("web").await.unwrap();
    assert_eq!(patch::owners(&before, "spec.replicas").unwrap(), ["scaler"]);

    let decoder = Decoder::for_cache().keep_managed_fields_of("me");
    let ours = whole.clone().with_decoder(decoder.clone()).get("web").await.unwrap();
    assert!(ours.metadata.managed_fields.len() == 1 && patch::is_applied(&wanted, &ours, "me"));
    let after = whole.replace("web", &PostParams::default(), &ours).await.unwrap();
    assert_eq!(diff(&before, &after), []);

    let kubes = live.kube_api::<theirs::apps::v1::Deployment>();
    let foreign = SerdeApi::from(kubes.clone()).with_decoder(decoder).get("web").await.unwrap();
    assert!(patch::is_applied(&kubewire::convert(&wanted).unwrap(), &foreign, "me"));
    kubes.replace("web", &PostParams::default(), &foreign).await.unwrap();
    kubes.patch("web", &PatchParams::default(), &Patch::Merge(&foreign)).await.unwrap();
    assert_eq!(diff(&before, &whole.get("web").await.unwrap()), []);
}
