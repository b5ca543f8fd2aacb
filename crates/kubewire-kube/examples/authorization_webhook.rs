//! An authorization webhook: everyone may read in the namespace `sandbox-USER` that is named after
//! them, but never its secrets.
//!
//!     cargo run -p kubewire-kube --example authorization_webhook -- 127.0.0.1:8443 tls.crt tls.key
//!
//! The apiserver needs `--authorization-mode Webhook`, `--authorization-webhook-version v1` and an
//! `--authorization-webhook-config-file` that names this server.

#[path = "https/mod.rs"]
pub mod https;

use kubewire::api::authorization::v1::{
    SubjectAccessReview, SubjectAccessReviewSpec, SubjectAccessReviewStatus,
};

/// Answers the body of a request.
pub fn review(body: &[u8]) -> anyhow::Result<Vec<u8>> {
    let mut review: SubjectAccessReview = kubewire::from_slice(body)?;
    review.status = decide(&review.spec);
    Ok(kubewire::json::to_vec(&review))
}

/// Neither `allowed` nor `denied` leaves the decision to the next authorizer.
fn decide(question: &SubjectAccessReviewSpec) -> SubjectAccessReviewStatus {
    let mut status = SubjectAccessReviewStatus::default();
    if let Some(access) = &question.resource_attributes
        && access.namespace.strip_prefix("sandbox-") == Some(&question.user)
    {
        if access.resource == "secrets" {
            status.denied = true;
            status.reason = "the secrets of a sandbox are closed".into();
        } else {
            // A `get` on a subresource such as `exec` or `proxy` does more than read.
            let reads = matches!(access.verb.as_str(), "get" | "list" | "watch");
            status.allowed = reads && access.subresource.is_empty();
        }
    }
    status
}

#[tokio::main]
async fn main() -> anyhow::Result<()> {
    https::serve_from_arguments(review).await
}
