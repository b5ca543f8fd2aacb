use kubewire::api::authentication::v1::{TokenRequest, TokenReview};
use kubewire::api::authorization::v1::SubjectAccessReview;
use kubewire::api::core::v1::{SecretList, ServiceAccount};
use kubewire::api::rbac::v1::{Role, RoleBinding};
use kubewire::{Format, Resource};

use crate::client::{eventually, get, manifest, new_namespace, request, send, variable};

/// Posts protobuf twice, to read the answer in each format.
fn ask<R: Resource>(path: &str, question: &R) -> [R; 2] {
    [Format::Protobuf, Format::Json].map(|format| {
        request("POST", path).body(Format::Protobuf, question).accept(format).send().read()
    })
}

#[test]
#[ignore = "needs scripts/live"]
fn live_rbac_allows_one_review_and_denies_another() {
    let namespace = new_namespace("rbac");
    let rbac = format!("/apis/rbac.authorization.k8s.io/v1/namespaces/{namespace}");
    let role =
        "{metadata: {name: reader}, rules: [{apiGroups: [''], resources: [pods], verbs: [get]}]}";
    send::<Role>("POST", &format!("{rbac}/roles"), &manifest(role));
    let binding = "
        metadata: {name: reader}
        roleRef: {kind: Role, name: reader}
        subjects: [{kind: Group, name: readers}]";
    send::<RoleBinding>("POST", &format!("{rbac}/rolebindings"), &manifest(binding));

    let review = |verb: &str| {
        let question: SubjectAccessReview = manifest(&format!(
            "spec:
               user: ada
               groups: [readers]
               extra: {{scopes: [a, b], none: []}}
               resourceAttributes: {{namespace: {namespace}, resource: pods, verb: {verb}}}"
        ));
        let answers = ask("/apis/authorization.k8s.io/v1/subjectaccessreviews", &question);
        assert!(answers.iter().all(|answer| answer.spec == question.spec), "{answers:?}");
        answers.map(|answer| answer.status)
    };
    let [protobuf, json] = eventually("the role", || Some(review("get")).filter(|s| s[0].allowed));
    assert_eq!(protobuf, json);
    assert!(protobuf.reason.contains("RoleBinding"), "{protobuf:?}");
    assert!(review("delete").iter().all(|status| !status.allowed));
}

#[test]
#[ignore = "needs scripts/live"]
fn live_a_requested_token_passes_review() {
    let namespace = new_namespace("token");
    let accounts = format!("/api/v1/namespaces/{namespace}/serviceaccounts");
    let account: ServiceAccount = send("POST", &accounts, &manifest("metadata: {name: robot}"));
    let question: TokenRequest = manifest("spec: {audiences: [vault], expirationSeconds: 3600}");

    for answer in ask(&format!("{accounts}/robot/token"), &question) {
        assert!(answer.status.expiration_timestamp > account.metadata.creation_timestamp);
        assert!(!format!("{answer:?}").contains(answer.status.token.as_str()));
        let mut review: TokenReview = manifest("spec: {audiences: [vault]}");
        review.spec.token = answer.status.token;
        let [protobuf, json] = ask("/apis/authentication.k8s.io/v1/tokenreviews", &review);
        assert_eq!(protobuf.status, json.status);
        assert!(protobuf.status.authenticated, "{protobuf:?}");
        let user = protobuf.status.user;
        assert_eq!(user.username, format!("system:serviceaccount:{namespace}:robot").as_str());
        assert_eq!(user.uid, account.metadata.uid);
        assert_eq!(user.extra.get("authentication.kubernetes.io/credential-id").unwrap().len(), 1);
    }
}

#[test]
#[ignore = "needs scripts/live"]
fn live_a_refusal_is_a_status() {
    let token = variable("KUBEWIRE_LIVE_USER_TOKEN");
    // The server's authorizer does not answer in CBOR.
    for format in [Format::Protobuf, Format::Json, Format::Yaml] {
        let reply = get("/api/v1/secrets").token(&token).accept(format).send();
        assert_eq!(reply.content_type, format.media_type());
        let error = reply.try_read::<SecretList>().unwrap_err();
        assert_eq!(error.status().map(|status| status.code), Some(403), "{format}: {error}");
    }
}
