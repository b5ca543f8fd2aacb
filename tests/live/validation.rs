//! Objects near to valid ones, each created as a dry run.

use kubewire::api::meta::v1::Status;
use kubewire::{Format, Kind, Object, Scope, json};
use serde_json::Value;

use crate::cases::{Tally, count, for_each_line};
use crate::client::{new_namespace, request};

#[test]
#[ignore = "needs scripts/live"]
fn live_no_valid_object_is_refused_and_most_others_are() {
    let (namespace, count, mut tally) = (new_namespace("rules"), count(1500), Tally::default());
    for_each_line("creates", count, |line| {
        let case: Value = serde_json::from_str(&line).unwrap();
        // Kubernetes' own code panics on it, and so a server would hang up.
        if case["causes"].to_string().contains("runtime error") {
            return;
        }
        let mut object: Object = json::from_slice(case["object"].to_string().as_bytes()).unwrap();
        object.metadata_mut().unwrap().namespace = "".into();
        let kind = Kind::find(object.api_version(), object.kind()).unwrap();
        // A token needs an account.
        let Some(plural) = kind.plural() else { return };
        let root = if kind.group().is_empty() { "api" } else { "apis" };
        let within =
            (kind.scope() == Some(Scope::Namespaced)).then(|| format!("namespaces/{namespace}/"));
        let path = format!(
            "/{root}/{}/{}{plural}?dryRun=All",
            kind.api_version(),
            within.unwrap_or_default()
        );
        let reply = request("POST", &path).accept(Format::Json).body(Format::Json, &object).send();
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
