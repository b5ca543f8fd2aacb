//! What a schema accepts we can read, and what we write it accepts.

use fastrand::Rng;
use k8s_openapi::apiextensions_apiserver::pkg::apis::apiextensions::v1::CustomResourceDefinition;
use kube::api::{ApiResource, DynamicObject, PostParams};
use kube::{CustomResource, CustomResourceExt};
use kubewire::api::{apiextensions, apps, authorization, batch, coordination, core, meta, runtime};
use kubewire::arbitrary::{Arbitrary, Unstructured};
use kubewire::{Duration, IntOrString, Map, MicroTime, Quantity, RawJson, Str, Time};
use kubewire_kube::SerdeApi;
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::damage::{corners, damage};
use crate::live::{Live, eventually};

/// Each type stands in an unbounded list, where an apiserver allows the least validation.
macro_rules! samples {
    (values { $($value:ident: $value_type:ty,)* } messages { $($name:ident: $type:ty,)* }) => {
        #[derive(Clone, CustomResource, Debug, Deserialize, JsonSchema, Serialize)]
        #[kube(group = "example.com", version = "v1", kind = "Sample", namespaced)]
        struct SampleSpec {
            $(#[serde(default)] $value: Vec<$value_type>,)*
            $(#[serde(default)] $name: Vec<$type>,)*
            #[serde(default)]
            recursive: Vec<apiextensions::v1::JSONSchemaProps>,
            #[serde(default)]
            decided: Vec<authorization::v1::SubjectAccessReview>,
        }

        impl Trial {
            async fn every_type(&mut self, rounds: usize) {
                $(self.corners::<$value_type>(stringify!($value)).await;)*
                $(self.both_ways::<$value_type>(stringify!($value), 4 * rounds).await;)*
                $(self.both_ways::<$type>(stringify!($name), rounds).await;)*
                // Below where a type recurs, a structural schema can say nothing.
                for _ in 0..rounds {
                    self.write::<apiextensions::v1::JSONSchemaProps>("recursive").await;
                    self.write::<authorization::v1::SubjectAccessReview>("decided").await;
                }
            }
        }
    };
}

samples! {
    values {
        duration: Duration,
        group_version: meta::v1::GroupVersion,
        int_or_string: IntOrString,
        micro_time: MicroTime,
        quantity: Quantity,
        raw: RawJson,
        text: Str,
        time: Time,
    }
    messages {
        condition: meta::v1::Condition,
        extension: runtime::RawExtension,
        job: batch::v1::Job,
        lease: coordination::v1::Lease,
        metadata: meta::v1::PartialObjectMetadata,
        metadata_list: meta::v1::PartialObjectMetadataList,
        node: core::v1::Node,
        port: core::v1::ServicePort,
        probe: core::v1::Probe,
        resources: meta::v1::APIResourceList,
        review: authorization::v1::SubjectAccessReviewSpec,
        secret: core::v1::Secret,
        secret_list: core::v1::SecretList,
        stateful_set: apps::v1::StatefulSet,
        status: meta::v1::Status,
        timeouts: Map<Duration>,
    }
}

/// An apiserver's reasons for a refusal, such as `FieldValueInvalid`, and its message.
struct Refusal {
    reasons: Vec<String>,
    message: String,
}

struct Trial {
    api: kube::Api<DynamicObject>,
    rng: Rng,
    stored: usize,
    refused: usize,
    faults: Vec<String>,
}

impl Trial {
    /// Creates an object with `value` in the list `field`, and gives the value as it is stored.
    async fn send(&mut self, field: &str, value: &Value) -> Result<Value, Refusal> {
        let name = format!("sample-{}", self.stored);
        let object = DynamicObject::new(&name, &ApiResource::erase::<Sample>(&()));
        let object = object.data(json!({"spec": {field: [value]}}));
        match self.api.create(&PostParams::default(), &object).await {
            Ok(mut stored) => {
                self.stored += 1;
                Ok(stored.data["spec"][field][0].take())
            }
            Err(kube::Error::Api(status)) if status.code == 422 => {
                self.refused += 1;
                let causes = status.details.into_iter().flat_map(|details| details.causes);
                let reasons = causes.map(|cause| cause.reason).collect();
                Err(Refusal { reasons, message: status.message })
            }
            Err(other) => panic!("{field}: {value}: {other}"),
        }
    }

    /// Sends what one of our types wrote. Only a list's keys are a reason to refuse it.
    async fn expect_accepted(&mut self, field: &str, value: &Value, allowed: &[&str]) -> bool {
        let Err(Refusal { reasons, message }) = self.send(field, value).await else { return true };
        if reasons.is_empty() || !reasons.iter().all(|reason| allowed.contains(&reason.as_str())) {
            self.faults.push(format!("{field}: we wrote {value}, but: {message}"));
        }
        false
    }

    /// Sends a generated value, and gives it if it was accepted.
    async fn write<T>(&mut self, field: &str) -> Option<Value>
    where
        T: JsonSchema + Serialize + for<'a> Arbitrary<'a>,
    {
        let mut noise = vec![0; 1 << self.rng.usize(4..11)];
        self.rng.fill(&mut noise);
        let value: T = Unstructured::new(&noise).arbitrary().unwrap();
        let mut json = json!(value);
        add_required(&mut json, schemars::schema_for!(T).as_value());
        self.expect_accepted(field, &json, &[DUPLICATE_KEY]).await.then_some(json)
    }

    /// Sends anything. If it is accepted, it must be read, and then be accepted again.
    async fn offer<T: DeserializeOwned + Serialize>(&mut self, field: &str, value: &Value) {
        let Ok(stored) = self.send(field, value).await else { return };
        match T::deserialize(&stored).map(|read| json!(read)) {
            Err(error) => self.faults.push(format!("{field}: {value} was accepted, but: {error}")),
            Ok(again) if again == stored || has_year_beyond_rfc_3339(&again.to_string()) => {}
            Ok(again) => drop(self.expect_accepted(field, &again, &[DUPLICATE_KEY]).await),
        }
    }

    async fn corners<T: DeserializeOwned + Serialize>(&mut self, field: &str) {
        for corner in corners() {
            self.offer::<T>(field, &corner).await;
        }
    }

    /// What the manual says that a schema cannot keep out. If one closes, the manual changes too.
    async fn known_gaps(&mut self) {
        for (field, value) in [
            ("int_or_string", json!(80.000_000_001)),
            ("port", json!({"port": 1_000_000_000.5})),
            ("recursive", json!({"not": {"type": 1}})),
        ] {
            assert!(SampleSpec::deserialize(json!({field: [value]})).is_err(), "{value}");
            assert!(self.send(field, &value).await.is_ok(), "{value}");
        }
    }

    async fn both_ways<T>(&mut self, field: &str, rounds: usize)
    where
        T: DeserializeOwned + JsonSchema + Serialize + for<'a> Arbitrary<'a>,
    {
        let mut accepted = 0;
        for _ in 0..rounds {
            let Some(written) = self.write::<T>(field).await else { continue };
            accepted += 1;
            for _ in 0..3 {
                let damaged = damage(&written, &mut self.rng);
                self.offer::<T>(field, &damaged).await;
            }
        }
        assert!(accepted > rounds / 4, "{field}: {accepted} of {rounds}: {:#?}", self.faults);
    }
}

const DUPLICATE_KEY: &str = "FieldValueDuplicate";

/// A generated value leaves out its zeros, of which a schema requires some.
fn add_required(value: &mut Value, schema: &Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(|it| add_required(it, &schema["items"])),
        Value::Object(members) => {
            let required = schema.get("required").unwrap_or(&schema["anyOf"][0]["required"]);
            for name in required.as_array().into_iter().flatten().flat_map(Value::as_str) {
                let zero = match &schema["properties"][name]["type"] {
                    type_ if type_ == "string" => json!(""),
                    type_ if type_ == "array" || type_[0] == "array" => json!([]),
                    _ => json!(0),
                };
                members.entry(name).or_insert(zero);
            }
            members.iter_mut().for_each(|(name, it)| add_required(it, &schema["properties"][name]));
        }
        _ => {}
    }
}

/// An offset can carry a time out of the years 0 to 9999. Neither we nor Go read that back.
fn has_year_beyond_rfc_3339(json: &str) -> bool {
    json.contains("\"-0001-12-31T") || json.contains("\"10000-01-01T")
}

fn number_from(variable: &str, default: usize) -> usize {
    std::env::var(variable).map_or(default, |text| text.parse().expect(variable))
}

#[tokio::test]
#[ignore = "needs scripts/live"]
async fn live_a_schema_accepts_what_we_write_and_only_what_we_read() {
    let live = Live::shared().await;
    let definitions = kube::Api::<CustomResourceDefinition>::all(live.client.clone());
    definitions.create(&PostParams::default(), &Sample::crd()).await.unwrap();
    let samples = live.kube_api::<Sample>();
    eventually(true, async || samples.list(&Default::default()).await.is_ok()).await;

    let resource = ApiResource::erase::<Sample>(&());
    let mut trial = Trial {
        api: kube::Api::namespaced_with(live.client.clone(), &live.namespace, &resource),
        rng: Rng::with_seed(number_from("KUBEWIRE_SEED", 0) as u64),
        stored: 0,
        refused: 0,
        faults: Vec::new(),
    };
    trial.every_type(number_from("KUBEWIRE_VALUES", 15)).await;
    println!("{} objects stored, {} refused", trial.stored, trial.refused);
    assert!(trial.faults.is_empty(), "{} faults:\n{}", trial.faults.len(), trial.faults.join("\n"));
    assert!(trial.refused > trial.stored / 10);

    let everything = Default::default();
    assert_eq!(samples.list(&everything).await.unwrap().items.len(), trial.stored);
    assert_eq!(SerdeApi::from(samples).list(&everything).await.unwrap().items.len(), trial.stored);

    trial.known_gaps().await;
}
