//! A reply that is no failure may hold anything, such as the token of a login service.

use std::fmt::Debug;

use futures_util::StreamExt;
use k8s_openapi::api::core::v1 as openapi;
use kube::runtime::watcher::Config;
use kubewire::api::core::v1::Pod;
use kubewire_kube::{Api, SerdeApi, Watches, packed};

use super::{JSON, Mock, PROTOBUF, Reply};

const TOKEN: &str = "hunter2";

const BODIES: [&[u8]; 14] = [
    b"hunter2",
    b"\xffhunter2",
    b"k8s\0hunter2",
    b"token: hunter2",
    br#""hunter2""#,
    br#"["hunter2"]"#,
    br#"{"access_token": "hunter2"}"#,
    br#"{"access_token": hunter2}"#,
    br#"{"hunter2": true}"#,
    br#"{"status": "hunter2"}"#,
    br#"{"metadata": "hunter2"}"#,
    br#"{"items": ["hunter2"]}"#,
    br#"{"type": "bearer", "object": "hunter2"}"#,
    br#"{"type": "ERROR", "object": "hunter2"}"#,
];

fn error<T, E: Debug + ToString>(result: Result<T, E>) -> Option<String> {
    result.err().map(|error| format!("{} {error:?}", error.to_string()))
}

/// `api` answers with one list, and then always with the same reply.
async fn errors<K: Clone, F: Watches<K>>(api: Api<K, F>) -> Vec<String> {
    let (all, delete) = (Default::default(), Default::default());
    let mut errors = Vec::new();
    for config in [Config::default(), Config::default().streaming_lists()] {
        let events = kubewire_kube::watcher(api.clone(), config);
        errors.extend(events.take(4).map(error).collect::<Vec<_>>().await);
    }
    errors.extend([
        error(api.get("a").await),
        error(api.get_status("a").await),
        error(api.get_subresource::<K>("proxy", "a").await),
        error(api.list(&all).await),
        error(api.delete("a", &delete).await),
        error(api.delete_collection(&delete, &all).await),
        error(api.evict("a", &Default::default()).await),
        error(api.logs("a", &Default::default()).await),
    ]);
    errors.into_iter().flatten().collect()
}

#[tokio::test(start_paused = true)]
async fn no_error_quotes_the_body_of_an_unexpected_reply() {
    let as_numbers = format!("{:?}", TOKEN.as_bytes()).replace(['[', ']'], "");
    let mut leaks = Vec::new();
    for (code, content_type) in [(200, JSON), (200, PROTOBUF), (200, "text/html"), (302, JSON)] {
        for body in BODIES {
            let client = || {
                let replies = (0..40).map(|_| Reply::new(code, content_type, body));
                Mock::new([super::watcher::page("1", "", &[])].into_iter().chain(replies)).client
            };
            let ours = || Api::<Pod>::default_namespaced(client());
            let theirs = SerdeApi::from(kube::Api::<openapi::Pod>::default_namespaced(client()));
            for errors in [errors(ours()).await, errors(packed(ours())).await, errors(theirs).await]
            {
                assert!(errors.len() >= 6, "{errors:?}");
                let is_leak = |it: &String| it.contains(TOKEN) || it.contains(&as_numbers);
                leaks.extend(errors.into_iter().filter(is_leak));
            }
        }
    }
    leaks.sort();
    leaks.dedup();
    assert!(leaks.is_empty(), "{leaks:#?}");
}
