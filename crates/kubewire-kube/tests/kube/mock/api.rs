use futures_util::StreamExt;
use k8s_openapi::api::core::v1 as openapi;
use kube::CustomResource;
use kube::api::{ApiResource, DynamicObject, GroupVersionKind, ListParams, PostParams};
use kube::core::Status;
use kubewire::api::core::v1::{ConfigMap, Pod, Secret};
use kubewire::{Decoder, Limits};
use kubewire_kube::{Api, SerdeApi};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{End, JSON, Mock, PROTOBUF, Reply, capture};
use crate::object;

async fn get(reply: Reply) -> kube::Result<Pod> {
    Api::namespaced(Mock::new([reply]).client, "shop").get("web").await
}

async fn status_of(reply: Reply) -> Status {
    match get(reply).await {
        Err(kube::Error::Api(status)) => *status,
        other => panic!("{other:?}"),
    }
}

#[tokio::test]
async fn a_status_is_the_one_that_kube_reads_from_json() {
    let json = capture("status-not-found.json");
    let expected: Status = serde_json::from_slice(&json).unwrap();
    let protobuf = capture("status-not-found.pb");
    assert_eq!(status_of(Reply::new(404, PROTOBUF, protobuf.clone())).await, expected);
    assert_eq!(status_of(Reply::new(200, PROTOBUF, protobuf)).await, expected);
    assert_eq!(status_of(Reply::new(404, JSON, json)).await, expected);
}

#[tokio::test]
async fn a_failure_without_a_status_keeps_its_code_and_text() {
    for (reply, message) in [
        (Reply::new(502, "text/html", b"\x1b[2Jbad\xff gateway\n"), " [2Jbad\u{fffd} gateway"),
        (Reply::new(502, JSON, r#"{"error":"down"}"#), r#"{"error":"down"}"#),
        (Reply::new(502, JSON, "{").then(End::Cut), "502 Bad Gateway"),
    ] {
        let status = status_of(reply).await;
        assert_eq!((status.code, status.message.as_str()), (502, message));
    }
}

#[tokio::test]
async fn an_unreadable_reply_says_why() {
    for (reply, cause) in [
        (Reply::new(200, "text/html", "<html>"), "text/html"),
        (Reply::new(200, PROTOBUF, capture("job.pb")), r#""Job""#),
        (Reply::json(json!({"spec": {"nodeName": 7}})), "spec.nodeName"),
    ] {
        let error = get(reply).await.unwrap_err();
        assert!(matches!(error, kube::Error::SerdeError(_)), "{error:?}");
        assert!(error.to_string().contains(cause), "{error}");
    }
}

#[tokio::test]
async fn text_in_a_url_is_escaped() {
    let mock = Mock::new([]);
    let pods: Api<Pod> = Api::namespaced(mock.client.clone(), "a?b#c");
    pods.get("x y?watch=1#é").await.unwrap_err();
    let params = ListParams::default().labels("a in (b,c)&limit=1").fields("f=#");
    pods.list(&params.continue_token("t+/=&")).await.unwrap_err();
    assert_eq!(
        mock.uris(),
        [
            "/api/v1/namespaces/a%3Fb%23c/pods/x%20y%3Fwatch=1%23%C3%A9",
            "/api/v1/namespaces/a%3Fb%23c/pods?&fieldSelector=f%3D%23\
             &labelSelector=a+in+%28b%2Cc%29%26limit%3D1&continue=t%2B%2F%3D%26",
        ]
    );
}

#[tokio::test]
async fn what_would_change_the_path_is_refused() {
    let mock = Mock::new([]);
    let pods = |namespace| Api::<Pod>::namespaced(mock.client.clone(), namespace);
    for bad in ["", ".", "..", "a/secrets", "a%2Fb"] {
        let theirs = kube::Api::<openapi::Pod>::namespaced(mock.client.clone(), bad);
        for error in [
            pods(bad).get("web").await.unwrap_err(),
            pods(bad).list(&ListParams::default()).await.unwrap_err(),
            SerdeApi::from(theirs).get("web").await.unwrap_err(),
            pods("shop").get(bad).await.unwrap_err(),
            pods("shop").get_status(bad).await.unwrap_err(),
            pods("shop").evict(bad, &Default::default()).await.unwrap_err(),
            pods("shop").get_subresource::<Pod>(bad, "web").await.unwrap_err(),
        ] {
            assert!(matches!(error, kube::Error::BuildRequest(_)), "{bad:?}: {error:?}");
        }
    }
    assert!(mock.uris().is_empty());
}

#[tokio::test]
async fn protobuf_is_asked_for_only_where_all_of_it_can_be_read() {
    #[derive(CustomResource, Clone, Debug, Deserialize, Serialize)]
    #[kube(
        group = "example.com",
        version = "v1",
        kind = "Pod",
        root = "CustomPod",
        schema = "disabled"
    )]
    struct CustomSpec {}

    #[derive(CustomResource, Clone, Debug, Deserialize, Serialize)]
    #[kube(
        group = "apps",
        version = "v9",
        kind = "Deployment",
        root = "Newer",
        schema = "disabled"
    )]
    struct NewerSpec {}

    async fn get<K: kube::Resource + DeserializeOwned + Send + 'static>(api: kube::Api<K>) {
        assert!(SerdeApi::from(api).get("b").await.is_err());
    }

    let mock = Mock::new([]);
    let client = || mock.client.clone();
    get(kube::Api::<k8s_openapi::api::core::v1::Pod>::namespaced(client(), "a")).await;
    get(kube::Api::<k8s_openapi::api::apps::v1::Deployment>::namespaced(client(), "a")).await;
    get(kube::Api::<Newer>::all(client())).await;
    get(kube::Api::<CustomPod>::all(client())).await;
    let pods = ApiResource::from_gvk(&GroupVersionKind::gvk("", "v1", "Pod"));
    get(kube::Api::<DynamicObject>::namespaced_with(client(), "a", &pods)).await;
    let both = format!("{PROTOBUF},{JSON}");
    assert_eq!(mock.headers("accept"), [&both, &both, JSON, JSON, JSON]);
}

#[tokio::test]
async fn an_object_is_sent_in_the_format_that_holds_all_of_it() {
    let mock = Mock::new([]);
    let maps: Api<ConfigMap> = Api::default_namespaced(mock.client.clone());
    let (known, newer) = (object!("data": {"a": "b"}), object!("shiny": true));
    maps.create(&PostParams::default(), &known).await.unwrap_err();
    maps.create(&PostParams::default(), &newer).await.unwrap_err();
    assert_eq!(mock.headers("content-type"), [PROTOBUF, JSON]);
    let requests = mock.requests.lock().unwrap();
    let sent = requests.iter().map(|request| kubewire::from_slice(request.body()).unwrap());
    assert_eq!(sent.collect::<Vec<ConfigMap>>(), [known, newer]);
}

#[tokio::test]
async fn a_secret_stays_out_of_errors() {
    let secret = json!({"apiVersion": "v1", "kind": "Secret", "data": "hunter2"});
    let mock = Mock::new([Reply::json(secret.clone()), Reply::json(secret)]);
    let theirs = kube::Api::<openapi::Secret>::default_namespaced(mock.client.clone());
    for error in [
        Api::<Secret>::default_namespaced(mock.client.clone()).get("a").await.unwrap_err(),
        SerdeApi::from(theirs).get("a").await.unwrap_err(),
    ] {
        assert!(matches!(error, kube::Error::SerdeError(_)));
        assert!(!format!("{error} {error:?}").contains("hunter2"), "{error}");
    }
}

#[tokio::test]
async fn a_metadata_api_asks_for_a_whole_scale_and_token() {
    let scale = json!({"apiVersion": "autoscaling/v1", "kind": "Scale", "spec": {"replicas": 3}});
    let mock = Mock::new([Reply::json(scale)]);
    let api = Api::<Pod>::default_namespaced(mock.client.clone()).metadata_only();
    let (scale, post) = (api.get_scale("a").await.unwrap(), PostParams::default());
    assert_eq!(scale.spec.as_ref().unwrap().replicas, Some(3));
    api.replace_scale("a", &post, &scale).await.unwrap_err();
    api.patch_scale("a", &Default::default(), &kube::api::Patch::Merge(())).await.unwrap_err();
    api.create_token_request("a", &post, &Default::default()).await.unwrap_err();
    api.get_status("a").await.unwrap_err();
    let accepted = mock.headers("accept");
    assert_eq!(accepted[..4], [JSON; 4]);
    assert!(accepted[4].contains("as=PartialObjectMetadata"));
}

#[tokio::test(start_paused = true)]
async fn a_reply_is_given_up_once_it_is_too_large() {
    let endless = || Reply::new(200, JSON, " ".repeat(101)).then(End::Silence);
    let fitting = Reply::new(200, JSON, format!("{:100}", "{}"));
    let mock = Mock::new([fitting, endless(), endless(), endless(), endless()]);
    let decoder = Decoder::new().with_limits(Limits::new().with_input_size(100));
    let pods = Api::<Pod>::default_namespaced(mock.client).with_decoder(decoder);
    pods.get("a").await.unwrap();
    let mut events = kubewire_kube::watcher(pods.clone(), Default::default()).boxed();
    for error in [
        pods.get("a").await.unwrap_err().to_string(),
        pods.list(&ListParams::default()).await.unwrap_err().to_string(),
        pods.delete("a", &Default::default()).await.unwrap_err().to_string(),
        events.next().await.unwrap().unwrap_err().to_string(),
    ] {
        assert!(error.contains("input size limit of 100 bytes"), "{error}");
    }
}

#[tokio::test]
async fn logs_come_whole_or_as_a_stream() {
    use futures_util::AsyncReadExt;

    let log = || Reply::new(200, "text/plain", "one\ntwo\n");
    let mock = Mock::new([log(), log(), Reply::failure(400)]);
    let pods = Api::<Pod>::default_namespaced(mock.client.clone());
    let params = kube::api::LogParams { container: Some("a&b".into()), ..Default::default() };
    assert_eq!(pods.logs("web", &params).await.unwrap(), "one\ntwo\n");
    let mut streamed = String::new();
    pods.log_stream("web", &params).await.unwrap().read_to_string(&mut streamed).await.unwrap();
    assert_eq!(streamed, "one\ntwo\n");
    let refused = pods.logs("web", &params).await;
    assert!(matches!(refused, Err(kube::Error::Api(status)) if status.code == 400));
    assert_eq!(mock.uris(), ["/api/v1/namespaces/default/pods/web/log?&container=a%26b"; 3]);
}

#[tokio::test]
async fn a_success_that_is_no_object_is_an_error() {
    for body in [json!({"error": "login required"}), json!({"status": "login required"})] {
        let client = Mock::new((0..9).map(|_| Reply::json(body.clone()))).client;
        let ours = Api::<ConfigMap>::default_namespaced(client.clone());
        let theirs = SerdeApi::from(kube::Api::<openapi::Pod>::default_namespaced(client));
        let (all, delete) = (ListParams::default(), Default::default());
        for error in [
            ours.get("a").await.unwrap_err(),
            ours.get_status("a").await.unwrap_err(),
            ours.create(&PostParams::default(), &ConfigMap::default()).await.unwrap_err(),
            ours.list(&all).await.unwrap_err(),
            ours.delete("a", &delete).await.unwrap_err(),
            ours.delete_collection(&delete, &all).await.unwrap_err(),
            theirs.list(&all).await.unwrap_err(),
            theirs.evict("a", &Default::default()).await.unwrap_err(),
        ] {
            assert!(matches!(error, kube::Error::SerdeError(_)), "{error:?}");
            assert!(error.to_string().contains("not a Kubernetes object"), "{error}");
            assert!(!format!("{error:?}").contains("login required"), "{error}");
        }
        assert_eq!(theirs.get_subresource::<serde_json::Value>("proxy", "a").await.unwrap(), body);
    }
}

#[tokio::test]
async fn a_list_of_another_kind_is_an_error() {
    let empty = json!({"kind": "ConfigMapList", "apiVersion": "v1", "metadata": {}, "items": []});
    for reply in [
        Reply::new(200, PROTOBUF, capture("configmaps.pb")),
        Reply::new(200, JSON, capture("configmaps.json")),
        Reply::json(empty),
    ] {
        let pods = SerdeApi::from(kube::Api::<openapi::Pod>::all(Mock::new([reply]).client));
        let error = pods.list(&ListParams::default()).await.unwrap_err().to_string();
        assert!(error.contains(r#"list of "Pod" of "v1", found "ConfigMapList""#), "{error}");
    }
}

#[tokio::test]
async fn a_server_without_metadata_lists_may_send_whole_objects() {
    let mock = Mock::new([Reply::new(200, JSON, capture("configmaps.json"))]);
    let maps = Api::<ConfigMap>::all(mock.client.clone()).metadata_only();
    assert!(maps.list(&ListParams::default()).await.unwrap().items[0].metadata.name.is_some());
    assert!(
        mock.headers("accept")[0].ends_with(",application/json"),
        "{:?}",
        mock.headers("accept")
    );
}

#[tokio::test]
async fn paging_ends_at_a_repeated_continue_token() {
    let page = |next| Reply::json(json!({"metadata": {"continue": next}, "items": [{}]}));
    let pods = Api::<Pod>::all(Mock::new(["t", "u", "t", "u"].map(page)).client);
    let items: Vec<_> = pods.list_paged(&ListParams::default()).collect().await;
    assert!(matches!(items[..], [Ok(_), Ok(_), Ok(_), Err(_)]), "{items:?}");
    assert!(items[3].as_ref().unwrap_err().to_string().contains("repeats a continue token"));
}

#[tokio::test]
async fn paging_ends_at_a_repeated_page() {
    let item = json!({"metadata": {"name": "a"}});
    let page = |next| Reply::json(json!({"metadata": {"continue": next}, "items": [item]}));
    let pods = Api::<Pod>::all(Mock::new(["t", "u", "v"].map(page)).client);
    let items: Vec<_> = pods.list_paged(&ListParams::default()).collect().await;
    assert!(items[2].as_ref().unwrap_err().to_string().contains("repeats a page"), "{items:?}");
}
