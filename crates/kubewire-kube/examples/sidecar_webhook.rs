//! A mutating admission webhook that adds a sidecar to new pods.
//!
//!     cargo run -p kubewire-kube --example sidecar_webhook -- 127.0.0.1:8443 tls.crt tls.key
//!
//! A MutatingWebhookConfiguration must send it the CREATE of `pods`.

#[path = "https/mod.rs"]
pub mod https;

use anyhow::Context;
use kubewire::api::admission::v1::{AdmissionResponse, AdmissionReview, PatchType};
use kubewire::api::core::v1::{Container, Pod};

/// The name of the added container.
pub const SIDECAR: &str = "log-shipper";

/// Answers the body of a request.
pub fn review(body: &[u8]) -> anyhow::Result<Vec<u8>> {
    let review: AdmissionReview = kubewire::from_slice(body)?;
    let request = review.request.context("the review has no request")?;
    let original = request.object.as_bytes();

    let mut pod: Pod = kubewire::from_slice(original)?;
    add_sidecar(&mut pod);
    let patch = kubewire::patch::json_patch(original, &pod)?;

    let response = AdmissionResponse {
        uid: request.uid.clone(),
        allowed: true,
        patch: serde_json::to_vec(&patch)?.into(),
        patch_type: Some(PatchType::JSON_PATCH.into()),
        ..Default::default()
    };
    let answer = AdmissionReview { response: Some(Box::new(response)), ..Default::default() };
    Ok(kubewire::json::to_vec(&answer))
}

/// The apiserver may ask again about the same pod.
fn add_sidecar(pod: &mut Pod) {
    if pod.spec.containers.iter().all(|container| container.name != SIDECAR) {
        pod.spec.containers.push(Container {
            name: SIDECAR.into(),
            image: "registry.example.com/log-shipper:1".into(),
            ..Default::default()
        });
    }
}

#[tokio::main]
async fn main() -> anyhow::Result<()> {
    https::serve_from_arguments(review).await
}
