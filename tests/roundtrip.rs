//! The five headline types, as typed values and through both formats.

#[path = "support/mod.rs"]
mod support;

use kubewire::api::authentication::v1::TokenRequest;
use kubewire::api::authorization::v1::SubjectAccessReview;
use kubewire::api::batch::v1::{Job, JobStatus};
use kubewire::api::meta::v1::ListMeta;
use kubewire::api::rbac::v1::ClusterRoleList;
use kubewire::api::resource::v1::{ResourceClaim, ResourceClaimList};
use kubewire::{Message, Resource, json, protobuf};

use crate::support::{assert_same_bytes, capture};

fn read<R: Resource>(name: &str) -> R {
    let (server_protobuf, server_json) =
        (capture(&format!("{name}.pb")), capture(&format!("{name}.json")));
    let object: R = protobuf::from_slice(&server_protobuf).unwrap();
    assert_same_bytes(&protobuf::to_vec(&object), &server_protobuf, name);
    assert_same_bytes(&json::to_vec(&object), &server_json, name);
    assert_same_bytes(
        &json::to_vec(&json::from_slice::<R>(&server_json).unwrap()),
        &server_json,
        name,
    );
    object
}

fn assert_round_trips<M: Message>(message: &M) {
    assert_eq!(&M::decode(&message.encode_to_vec()[..]).unwrap(), message);
    assert_eq!(&json::from_slice::<M>(&json::to_vec(message)).unwrap(), message);
}

#[test]
fn subject_access_review() {
    let review: SubjectAccessReview = read("subjectaccessreview");
    assert_eq!(review.spec.non_resource_attributes.as_ref().unwrap().path, "/healthz");
    assert_eq!(review.spec.extra["scopes"][..], ["read", "write"]);
    assert!(review.status.allowed);
    assert_round_trips(&review);
}

#[test]
fn resource_claim() {
    read::<ResourceClaimList>("resourceclaims");
    let claims: ResourceClaimList = json::from_slice(&capture("resourceclaims.json")).unwrap();
    let claim: &ResourceClaim = &claims.items[0];
    assert_eq!(claim.status.reserved_for[0].uid, "5b0c7e1a-9f43-4c1d-8e27-3d2a6b9f0c03");
    let opaque = claim.spec.devices.config[0].device_configuration.opaque.as_ref().unwrap();
    assert_eq!(opaque.parameters.to_value::<serde_json::Value>().unwrap()["sharing"]["slices"], 4);
    assert_eq!(&protobuf::from_slice::<ResourceClaim>(&protobuf::to_vec(claim)).unwrap(), claim);
    assert_round_trips(claim);
}

#[test]
fn token_request() {
    let request: TokenRequest = read("tokenrequest");
    assert_eq!(request.spec.expiration_seconds, Some(3600));
    assert_eq!(request.spec.bound_object_ref.as_ref().unwrap().name, "build-7");
    assert_eq!(request.status.expiration_timestamp.to_string(), "2026-12-25T04:15:34Z");
    assert_round_trips(&request);
}

#[test]
fn job_status() {
    let status: JobStatus = read::<Job>("job").status;
    assert!(status.start_time.is_some() && status.active > 0);
    assert!(status.uncounted_terminated_pods.is_some());
    assert_round_trips(&status);
}

#[test]
fn list_meta() {
    let meta: ListMeta = read::<ClusterRoleList>("clusterroles-page").metadata;
    assert_eq!((meta.resource_version.as_str(), meta.remaining_item_count), ("1292", Some(58)));
    assert!(meta.continue_.starts_with("eyJ2Ijoi"));
    assert_round_trips(&meta);
}

#[test]
fn the_format_is_found_out() {
    let job: Job = kubewire::from_slice(&capture("job.pb")).unwrap();
    assert_eq!(kubewire::from_slice::<Job>(&capture("job.json")).unwrap(), job);
}

#[test]
fn a_writer_gets_the_same_bytes() {
    let job: Job = read("job");
    let mut written = Vec::new();
    protobuf::to_writer(&mut written, &job).unwrap();
    json::to_writer(&mut written, &job).unwrap();
    assert_eq!(written, [capture("job.pb"), capture("job.json")].concat());

    let error = json::to_writer(&mut [0; 8][..], &job).unwrap_err();
    assert_eq!(error.kind(), kubewire::ErrorKind::Io);
}
