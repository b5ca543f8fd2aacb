use futures_util::TryStreamExt;
use k8s_openapi::api as openapi;
use kube::api::{DeleteParams, ListParams, Patch, PatchParams, PostParams};
use kube::runtime::controller::Action;
use kube::runtime::finalizer;
use kubewire::api::apps::v1::Deployment;
use kubewire::api::authentication::v1::{SelfSubjectReview, TokenReview};
use kubewire::api::authorization::v1::SubjectAccessReview;
use kubewire::api::core::v1::{ConfigMap, Pod, ServiceAccount};
use kubewire_kube::{Api, ObjectExt, SerdeApi, Shared};
use serde_json::json;

use super::{Live, code, create, deployment, pod};
use crate::object;

#[tokio::test]
#[ignore = "needs scripts/live"]
async fn live_an_object_from_creation_to_deletion() {
    let live = Live::shared().await;
    let (pods, post) = (live.api::<Pod>(), PostParams::default());
    assert_eq!(pods.get_opt("web").await.unwrap(), None);

    let created = create(&pods, &pod("web")).await;
    assert_eq!(pods.get("web").await.unwrap(), created);
    let by_json = kube::Api::<Shared<Pod>>::from(pods.clone()).get("web").await.unwrap();
    assert_eq!(kubewire::json::to_vec::<Pod>(&by_json), kubewire::json::to_vec(&created));
    assert_eq!(code(pods.create(&post, &pod("web")).await), 409);

    let mut edited = created.clone();
    edited.metadata.labels.insert("tier", "front");
    let mut replaced = pods.replace("web", &post, &edited).await.unwrap();
    assert_eq!(replaced.metadata.labels, edited.metadata.labels);
    assert_eq!(code(pods.replace("web", &post, &created).await), 409);

    replaced.status.message = "replaced".into();
    pods.replace_status("web", &post, &replaced).await.unwrap();
    let patch = Patch::Merge(json!({"status": {"reason": "Patched"}}));
    pods.patch_status("web", &PatchParams::default(), &patch).await.unwrap();
    let status = pods.get_status("web").await.unwrap().status;
    assert_eq!((&*status.message, &*status.reason), ("replaced", "Patched"));

    let deleted = pods.delete("web", &DeleteParams::default()).await.unwrap().unwrap_left();
    assert_eq!(deleted.metadata.uid, created.metadata.uid);
    assert_eq!(code(pods.get("web").await), 404);
}

#[tokio::test]
#[ignore = "needs scripts/live"]
async fn live_k8s_openapi_objects_and_errors_equal_kubes() {
    let live = Live::shared().await;
    let kube = live.kube_api::<openapi::core::v1::Pod>();
    let (ours, post) = (SerdeApi::from(kube.clone()), PostParams::default());
    let mut web = serde_json::from_value(serde_json::to_value(pod("web")).unwrap()).unwrap();

    assert_eq!(ours.create(&post, &web).await.unwrap(), kube.get("web").await.unwrap());
    let all = ListParams::default();
    let (by_protobuf, by_json) = (ours.list(&all).await.unwrap(), kube.list(&all).await.unwrap());
    assert_eq!((by_protobuf.types, by_protobuf.items), (by_json.types, by_json.items));
    let metadata = ours.metadata_only().get("web").await.unwrap().metadata;
    assert_eq!(metadata, kube.get_metadata("web").await.unwrap().metadata);

    web.metadata.name = Some("Not Valid".into());
    match (ours.create(&post, &web).await, kube.create(&post, &web).await) {
        (Err(kube::Error::Api(ours)), Err(kube::Error::Api(kubes))) => assert_eq!(ours, kubes),
        other => panic!("{other:?}"),
    }
}

#[tokio::test]
#[ignore = "needs scripts/live"]
async fn live_pages_selectors_and_collections() {
    let live = Live::shared().await;
    let maps = live.api::<ConfigMap>();
    for (name, group) in [("a", "x"), ("b", "y"), ("c", "x"), ("d", "z"), ("e", "x")] {
        create(&maps, &object!("metadata": {"name": name, "labels": {"group": group}})).await;
    }
    let names = async |params: ListParams| -> String {
        let names = maps.list_paged(&params).map_ok(|map| map.metadata.name.to_string());
        names.try_collect().await.unwrap()
    };
    let by_two = || ListParams::default().limit(2);
    let page = maps.list(&by_two()).await.unwrap();
    assert_eq!((page.items.len(), page.metadata.remaining_item_count), (2, Some(3)));
    assert_eq!(names(by_two()).await, "abcde");
    assert_eq!(names(by_two().labels("group in (x, z)").fields("metadata.name!=c")).await, "ade");

    let metadata = maps.metadata_only();
    assert_eq!(metadata.list_paged(&by_two()).try_collect::<Vec<_>>().await.unwrap().len(), 5);
    let patch = Patch::Merge(json!({"metadata": {"labels": {"group": "y"}}}));
    let patched = metadata.patch("a", &PatchParams::default(), &patch).await.unwrap();
    assert_eq!(patched.metadata.labels.unwrap()["group"], "y");

    let (delete, group) = (DeleteParams::default(), ListParams::default().labels("group=y"));
    assert_eq!(maps.delete_collection(&delete, &group).await.unwrap().unwrap_left().items.len(), 2);
    assert!(maps.delete("c", &delete).await.unwrap().unwrap_right().is_success());
    assert!(metadata.delete("d", &delete).await.unwrap().unwrap_right().is_success());
    assert_eq!(names(ListParams::default()).await, "e");
}

#[tokio::test]
#[ignore = "needs scripts/live"]
async fn live_scale_and_eviction() {
    let live = Live::shared().await;
    let (deployments, post) = (live.api::<Deployment>(), PostParams::default());
    create(&deployments, &deployment()).await;
    let mut scale = deployments.get_scale("web").await.unwrap();
    scale.spec.replicas += 2;
    assert_eq!(deployments.replace_scale("web", &post, &scale).await.unwrap().spec.replicas, 3);

    let theirs = SerdeApi::from(live.kube_api::<openapi::apps::v1::Deployment>());
    let patch = Patch::Merge(json!({"spec": {"replicas": 5}}));
    let scale = theirs.patch_scale("web", &PatchParams::default(), &patch).await.unwrap();
    assert_eq!(scale.spec.unwrap().replicas, Some(5));
    assert_eq!(deployments.get("web").await.unwrap().spec.replicas, Some(5));

    let pods = live.api::<Pod>();
    create(&pods, &pod("web")).await;
    assert!(pods.evict("web", &Default::default()).await.unwrap().is_success());
    assert_eq!(pods.get_opt("web").await.unwrap(), None);
}

#[tokio::test]
#[ignore = "needs scripts/live"]
async fn live_tokens_and_reviews() {
    let live = Live::shared().await;
    let (accounts, post) = (live.api::<ServiceAccount>(), PostParams::default());
    create(&accounts, &object!("metadata": {"name": "robot"})).await;
    let ours = accounts.create_token_request("robot", &post, &Default::default()).await.unwrap();
    let theirs = SerdeApi::from(live.kube_api::<openapi::core::v1::ServiceAccount>());
    let theirs = theirs.create_token_request("robot", &post, &object!("spec": {})).await.unwrap();

    let robot = format!("system:serviceaccount:{}:robot", live.namespace);
    let theirs = serde_json::to_value(theirs).unwrap();
    for token in [&ours.status.token, theirs["status"]["token"].as_str().unwrap()] {
        let review: TokenReview = object!("spec": {"token": token});
        let review = create(&Api::all(live.client.clone()), &review).await;
        assert_eq!(review.status.user.username, robot);
    }
    for (group, allowed) in [("system:masters", true), ("guests", false)] {
        let access = json!({"verb": "delete", "resource": "nodes"});
        let review: SubjectAccessReview =
            object!("spec": {"groups": [group], "resourceAttributes": access});
        assert_eq!(create(&Api::all(live.client.clone()), &review).await.status.allowed, allowed);
    }
    let me = create(&Api::all(live.client.clone()), &SelfSubjectReview::default()).await;
    assert_eq!(me.status.user_info.username, "admin");
}

#[tokio::test]
#[ignore = "needs scripts/live"]
async fn live_apply_owns_just_the_fields_that_were_set() {
    let live = Live::shared().await;
    let deployments = live.api::<Deployment>();
    create(&deployments, &deployment()).await;

    let mut intent = Deployment::default();
    intent.metadata.name = "web".into();
    intent.spec.replicas = Some(0);
    intent.spec.template.spec.containers.push(object!("name": "app", "image": "app:2"));
    let params = PatchParams::apply("me").force();
    let owned = |applied: Deployment| -> serde_json::Value {
        assert_eq!(applied.spec.replicas, Some(0));
        let mut entries = applied.metadata.managed_fields.into_iter();
        entries.find(|entry| entry.manager == "me").unwrap().fields_v1.unwrap().to_value().unwrap()
    };
    let container = json!({r#"k:{"name":"app"}"#: {".": {}, "f:image": {}, "f:name": {}}});
    let template = json!({"f:spec": {"f:containers": container}});
    let mut expected = json!({"f:spec": {"f:replicas": {}, "f:template": template}});
    assert_eq!(owned(deployments.apply(&params, &intent).await.unwrap()), expected);

    let explicit = Patch::Apply(kubewire::patch::apply_with(&intent, ["/spec/paused"]).unwrap());
    expected["f:spec"]["f:paused"] = json!({});
    assert_eq!(owned(deployments.patch("web", &params, &explicit).await.unwrap()), expected);
}

#[tokio::test]
#[ignore = "needs scripts/live"]
async fn live_kubes_finalizer_takes_our_types() {
    let live = Live::shared().await;
    let maps = live.api::<ConfigMap>();
    let reconcile = async || {
        let map = Shared::new(maps.get("a").await.unwrap()).into();
        let done = async |_| Ok::<_, kube::Error>(Action::await_change());
        finalizer(&maps.clone().into(), "example.com/tidy", map, done).await.unwrap();
    };
    create(&maps, &object!("metadata": {"name": "a"})).await;
    reconcile().await;
    let deleting = maps.delete("a", &DeleteParams::default()).await.unwrap().unwrap_left();
    assert_eq!(deleting.metadata.finalizers, ["example.com/tidy"]);
    reconcile().await;
    assert_eq!(maps.get_opt("a").await.unwrap(), None);
}

#[tokio::test]
#[ignore = "needs scripts/live"]
async fn live_waiting_follows_an_object_from_absence_to_deletion() {
    let live = Live::shared().await;
    let pods = live.api::<Pod>();
    create(&pods, &pod("other")).await;
    let is_gone = |pod: Option<&Pod>| pod.is_none();
    assert_eq!(pods.await_condition("web", is_gone).await.unwrap(), None);

    let become_ready = async {
        create(&pods, &pod("web")).await;
        let status = json!({"status": {"conditions": [{"type": "Ready", "status": "True"}]}});
        pods.patch_status("web", &PatchParams::default(), &Patch::Merge(status)).await.unwrap()
    };
    let is_ready = |pod: Option<&Pod>| pod.is_some_and(Pod::is_ready);
    let (seen, ready) = tokio::join!(pods.await_condition("web", is_ready), become_ready);
    assert_eq!(seen.unwrap(), Some(ready.clone()));

    // kube's own conditions, for its own types.
    let (theirs, uid) = (SerdeApi::from(live.kube_api::<openapi::core::v1::Pod>()), ready.uid());
    let is_deleted = kube::runtime::conditions::is_deleted(uid.as_deref().unwrap());
    let params = DeleteParams::default();
    let (seen, deleted) =
        tokio::join!(theirs.await_condition("web", is_deleted), pods.delete("web", &params));
    assert_eq!((seen.unwrap(), deleted.is_ok()), (None, true));

    // The name is no selector.
    let name = r"a,metadata.name=other\";
    assert_eq!(pods.await_condition(name, |_: Option<&Pod>| true).await.unwrap(), None);
    let user = super::client(&super::variable("URL"), "USER_TOKEN");
    assert_eq!(code(Api::<Pod>::all(user).await_condition("web", is_gone).await), 403);
}

#[tokio::test]
#[ignore = "needs scripts/live"]
async fn live_each_restart_starts_a_rollout() {
    let live = Live::shared().await;
    let deployments = live.api::<Deployment>();
    let created = create(&deployments, &deployment()).await;
    deployments.restart("web").await.unwrap();
    let mut restarted = deployments.restart("web").await.unwrap();
    assert_eq!(restarted.metadata.generation, 3);
    let annotations = &mut restarted.spec.template.metadata.annotations;
    assert!(annotations.remove("kubectl.kubernetes.io/restartedAt").is_some());
    assert_eq!(restarted.spec, created.spec);

    let maps = live.api::<ConfigMap>();
    create(&maps, &object!("metadata": {"name": "web"})).await;
    assert_eq!(code(maps.restart("web").await), 422);
}
