//! Generated objects, and objects near to valid ones, each created as a dry run.

use kubewire::api::core::v1::ServiceAccount;
use kubewire::api::meta::v1::Status;
use kubewire::{Format, Kind, Object, Scope, json};
use serde_json::Value;

use crate::acceptance::{Acceptance, generators};
use crate::cases::{Tally, count, for_each_line};
use crate::client::{Reply, manifest, new_namespace, request, send};

/// It has an account, which a token needs.
fn namespace(purpose: &str) -> String {
    let (namespace, account) = (new_namespace(purpose), manifest("metadata: {name: default}"));
    send::<ServiceAccount>(
        "POST",
        &format!("/api/v1/namespaces/{namespace}/serviceaccounts"),
        &account,
    );
    namespace
}

fn dry_run(namespace: &str, object: &Object) -> Reply {
    let kind = Kind::find(object.api_version(), object.kind()).unwrap();
    let root = if kind.group().is_empty() { "api" } else { "apis" };
    let path = match (kind.plural(), kind.scope()) {
        (None, _) => format!("/api/v1/namespaces/{namespace}/serviceaccounts/default/token"),
        (Some(plural), Some(Scope::Cluster)) => format!("/{root}/{}/{plural}", kind.api_version()),
        (Some(plural), _) => {
            format!("/{root}/{}/namespaces/{namespace}/{plural}", kind.api_version())
        }
    };
    request("POST", &format!("{path}?dryRun=All"))
        .accept(Format::Json)
        .body(Format::Json, object)
        .send()
}

#[test]
#[ignore = "needs scripts/live"]
fn live_valid_objects_are_accepted() {
    let (namespace, mut acceptance) = (namespace("valid"), Acceptance::default());
    for generator in generators() {
        for seed in 0..count(40) {
            let object = generator.seeded(seed as u64);
            let reply = dry_run(&namespace, &object);
            let cause = (reply.code != 201).then(|| reply.try_read::<Status>().unwrap().message);
            acceptance.add(
                &object,
                cause.as_deref().map(|it| it.split_once("invalid: ").map_or(it, |it| it.1)),
            );
        }
    }
    acceptance.assert_good();
}

#[test]
#[ignore = "needs scripts/live"]
fn live_no_valid_object_is_refused_and_most_others_are() {
    let (namespace, count, mut tally) = (namespace("rules"), count(1000), Tally::default());
    for_each_line("creates", count, |line| {
        let case: Value = serde_json::from_str(&line).unwrap();
        // Kubernetes' own code panics on it, and so a server would hang up.
        if case["causes"].to_string().contains("runtime error") {
            return;
        }
        let mut object: Object = json::from_slice(case["object"].to_string().as_bytes()).unwrap();
        object.metadata_mut().unwrap().namespace = "".into();
        // A server holds a token's name to that of its account.
        if object.kind() == "TokenRequest" {
            return;
        }
        let reply = dry_run(&namespace, &object);
        // Any other refusal is that of admission, and so depends on the cluster.
        match reply.code {
            201 => tally.add(&object, None),
            422 => {
                let cause =
                    &json::from_slice::<Status>(&reply.body).unwrap().details.unwrap().causes[0];
                tally.add(&object, Some(&format!("{} {}", cause.field, cause.message)));
            }
            _ => {}
        }
    });
    tally.assert_good(count);
}
