//! Objects that a server accepts. One is made in four steps:
//!
//! 1. `fields` fills each field within its rules.
//! 2. `relate` makes the references hold, as each message is completed.
//! 3. `prune` takes out what validation still objects to, such as two fields that exclude each other.
//! 4. `status` gives it a status that suits what is left.
#![allow(
    dead_code,
    unused_imports,
    unused_mut,
    unused_variables,
    reason = "what is used depends on the enabled groups"
)]

pub(super) mod dice;
mod fields;
mod prune;
mod relate;
mod status;

use std::any::Any;

use self::dice::Dice;
use self::fields::Filler;
use crate::api::meta::v1::{ListMeta, ObjectMeta, OwnerReference};
use crate::codec::arbitrary::fill::{is_in, unlimited};
use crate::reflect::walk::for_each_message_mut;
use crate::reflect::{AnyMessage, Mut, indexes};
use crate::rules::validation::item_table;
use crate::{Release, Str};

/// `it` is empty, and of a type that [has rules](crate::api::kind::HasRules).
pub(super) fn fill(it: &mut dyn AnyMessage, mut dice: Dice<'_>, release: Release) {
    if let Some(metadata) = (it as &mut dyn Any).downcast_mut() {
        return list_meta(metadata, dice);
    }
    #[cfg(feature = "batch")]
    if let Some(status) = (it as &mut dyn Any).downcast_mut::<crate::api::batch::v1::JobStatus>() {
        let mut job = crate::api::batch::v1::Job::default();
        fill(&mut job, dice, release);
        return *status = job.status;
    }
    if item_table(it.info()).is_none() {
        return object(it, dice, release);
    }
    for index in 0..it.info().fields.len() {
        match it.field_mut(index) {
            Mut::List(items) => (0..dice.below(4)).for_each(|index| {
                if let Ok(Mut::Message(item)) = items.item_mut(index, &mut unlimited()) {
                    object(item, dice.at(index), release);
                }
            }),
            Mut::Message(metadata) => fill(metadata, dice.named("list"), release),
            _ => {}
        }
    }
}

fn object(it: &mut dyn AnyMessage, dice: Dice<'_>, release: Release) {
    // Pruning seldom takes something that the object needs. No bytes make the plainest one.
    let mut attempts = (0..8).map(|attempt| dice.at(attempt)).chain([Dice::new(&[])]);
    let is_valid = attempts.any(|dice| {
        it.reset();
        Filler::new(release).message(it, dice);
        // A server stores neither of these.
        if !matches!(it.info().name, "SubjectAccessReview" | "TokenRequest") {
            let kind = it.info().name;
            identity(
                it.metadata_mut().expect("each such kind has metadata"),
                kind,
                dice.named("identity"),
            );
        }
        prune::until_valid(it)
    });
    assert!(is_valid, "the plainest {} is not valid", it.info().name);
    // What a server has seen has a name.
    if it.metadata().is_none_or(|it| it.generate_name.is_empty()) {
        status::fill(it, dice.named("status"));
    }
    if release < Release::NEWEST {
        // The code that is written by hand knows nothing of releases.
        for_each_message_mut(Mut::Message(it), &mut |it| {
            for index in indexes(it.set_fields()) {
                if !is_in(release.bit(), &it.info().fields[index]) {
                    prune::clear(it.field_mut(index));
                }
            }
        });
    }
}

/// Letters such as a server adds to a `generateName`.
fn suffix(dice: &mut Dice<'_>, len: usize) -> String {
    String::from_iter((0..len).map(|_| char::from(*dice.pick(b"bcdfghjklmnpqrstvwxz2456789"))))
}

fn uid(dice: &mut Dice<'_>) -> Str {
    format!("{:04x}{:04x}-0000-4000-8000-000000000000", dice.below(1 << 16), dice.below(1 << 16))
        .into()
}

/// It has no namespace, so that it can be created in any.
fn identity(it: &mut ObjectMeta, kind: &str, mut dice: Dice<'_>) {
    let longest = match kind {
        "CronJob" => 52,
        // An Indexed Job adds a number for each pod's hostname.
        "Job" => 56,
        "Service" | "StatefulSet" => 63,
        _ => 253,
    };
    let start = dice.pick(&["web", "api", "db", "worker", "a"]);
    match dice.named("generated").chance(10) {
        true => it.generate_name = format!("{start}-").into(),
        false if dice.named("long").chance(5) => {
            it.name = format!("{start:x<1$}{}", suffix(&mut dice, 5), longest - 5).into()
        }
        false => it.name = format!("{start}-{}", suffix(&mut dice, 5)).into(),
    }
    if dice.named("finalizers").chance(10) {
        it.finalizers.push("example.com/cleanup".into());
    }
    if dice.named("owner").chance(25) {
        let (api_version, kind) = *dice.pick(&[
            ("apps/v1", "ReplicaSet"),
            ("batch/v1", "Job"),
            ("example.com/v1", "App"),
        ]);
        it.owner_references.push(OwnerReference {
            api_version: api_version.into(),
            kind: kind.into(),
            name: (*start).into(),
            uid: uid(&mut dice),
            controller: dice.chance(75).then_some(true),
            ..Default::default()
        });
    }
}

fn list_meta(it: &mut ListMeta, mut dice: Dice<'_>) {
    let version = dice.pick(&[1, 1_000, 4_000_000_000, i64::MAX - 1000]) + dice.below(1000) as i64;
    it.resource_version = version.to_string().into();
    if dice.chance(40) {
        let token = format!(
            r#"{{"v":"meta.k8s.io/v1","rv":{version},"start":"{}\u0000"}}"#,
            suffix(&mut dice, 5)
        );
        it.continue_ =
            base64::Engine::encode(&base64::engine::general_purpose::URL_SAFE_NO_PAD, token).into();
        it.remaining_item_count = dice.chance(75).then(|| *dice.pick(&[1, 499, 150_000]));
    }
}
