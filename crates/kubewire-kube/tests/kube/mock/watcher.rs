//! Time is paused, so a wait for silence takes none.

use std::pin::pin;
use std::time::Duration;

use futures_util::{Stream, StreamExt, TryStreamExt};
use kube::ResourceExt;
use kube::runtime::WatchStreamExt;
use kube::runtime::watcher::{self, Config, Error};
use kubewire::Decoder;
use kubewire::api::core::v1::{ConfigMap, Pod};
use kubewire_kube::Api;
use serde_json::{Value, json};
use tokio::time::Instant;

use super::{End, JSON, Mock, PROTOBUF, Reply, capture, status};

pub(super) fn pod(name: &str, version: &str) -> Value {
    let metadata = json!({"name": name, "resourceVersion": version});
    json!({"apiVersion": "v1", "kind": "Pod", "metadata": metadata})
}

pub(super) fn bad_pod(name: &str, version: &str) -> Value {
    let mut pod = pod(name, version);
    pod["spec"] = json!({"nodeName": 7});
    pod
}

pub(super) fn end_of_list(version: &str) -> (&'static str, Value) {
    let mut mark = pod("", version);
    mark["metadata"]["annotations"] = json!({"k8s.io/initial-events-end": "true"});
    ("BOOKMARK", mark)
}

pub(super) fn page(version: &str, next: &str, items: &[Value]) -> Reply {
    let metadata = json!({"resourceVersion": version, "continue": next});
    Reply::json(
        json!({"apiVersion": "v1", "kind": "PodList", "metadata": metadata, "items": items}),
    )
}

fn list(version: &str) -> Reply {
    page(version, "", &[])
}

pub(super) fn events(events: &[(&str, Value)]) -> Reply {
    let line = |(kind, object): &(_, _)| format!("{}\n", json!({"type": kind, "object": object}));
    Reply::new(200, JSON, events.iter().map(line).collect::<String>())
}

/// What the watcher yields until the replies run out.
async fn transcript<K: ResourceExt>(
    events: impl Stream<Item = watcher::Result<watcher::Event<K>>>,
) -> String {
    let code = |error: &kube::Error| match error {
        kube::Error::Api(status) => format!("({})", status.code),
        _ => String::new(),
    };
    let (mut events, mut words) = (pin!(events), Vec::new());
    loop {
        words.push(match events.next().await.expect("a watcher never ends") {
            Ok(event) => event.to_string(),
            Err(error) if error.to_string().contains("no more replies") => return words.join(" "),
            Err(Error::InitialListFailed(error)) => format!("ListFailed{}", code(&error)),
            Err(Error::WatchStartFailed(error)) => format!("StartFailed{}", code(&error)),
            Err(Error::WatchFailed(error)) => format!("WatchFailed{}", code(&error)),
            Err(Error::WatchError(status)) => format!("WatchError({})", status.code),
            Err(Error::NoResourceVersion) => "NoVersion".to_owned(),
        });
    }
}

/// A request by its verb, and `@` the version or `>` the continue token that it names.
fn summary(uri: &str) -> String {
    let value = |name| uri.split('&').find_map(|pair| pair.strip_prefix(name));
    let verb = match (value("sendInitialEvents="), value("watch=")) {
        (Some(_), _) => "stream",
        (None, Some(_)) => "watch",
        (None, None) => "list",
    };
    match (value("resourceVersion="), value("continue=")) {
        (None | Some(""), None) => verb.to_owned(),
        (Some(version), None) => format!("{verb}@{version}"),
        (version, Some(token)) => format!("{verb}{}>{token}", version.unwrap_or_default()),
    }
}

/// Runs a script with kubewire's Pod and with k8s-openapi's.
async fn check<const N: usize>(
    config: Config,
    replies: impl Fn() -> [Reply; N],
    expected_events: &str,
    expected_requests: &str,
) {
    let (ours, theirs) = (Mock::new(replies()), Mock::new(replies()));
    let api = Api::<Pod>::all(ours.client.clone());
    assert_eq!(transcript(kubewire_kube::watcher(api, config.clone())).await, expected_events);
    let api = kube::Api::<k8s_openapi::api::core::v1::Pod>::all(theirs.client.clone());
    assert_eq!(transcript(kubewire_kube::watcher(api, config)).await, expected_events);
    assert_eq!(ours.uris(), theirs.uris());
    let requests: Vec<_> = ours.uris().iter().map(|uri| summary(uri)).collect();
    assert_eq!(requests.join(" "), expected_requests);
}

fn paging() -> Config {
    Config::default()
}

fn streaming() -> Config {
    Config::default().streaming_lists()
}

#[tokio::test(start_paused = true)]
async fn it_pages_then_resumes_from_events_and_bookmarks() {
    let replies = || {
        [
            page("5", "t", &[pod("a", "1")]),
            page("5", "", &[pod("b", "2")]),
            events(&[("MODIFIED", pod("a", "6")), ("DELETED", pod("b", "7"))]),
            events(&[("ADDED", pod("c", "8")), ("BOOKMARK", pod("", "9"))]),
        ]
    };
    let expected = "Init InitApply(a) InitApply(b) InitDone Apply(a) Delete(b) Apply(c)";
    check(paging(), replies, expected, "list list>t watch@5 watch@7 watch@9").await;
}

#[tokio::test(start_paused = true)]
async fn the_config_reaches_the_server() {
    let mock = Mock::new([list("5")]);
    let config = paging().labels("a=b").fields("c=d").page_size(3).timeout(9).disable_bookmarks();
    transcript(kubewire_kube::watcher(Api::<Pod>::namespaced(mock.client.clone(), "n"), config))
        .await;
    let (path, selectors) =
        ("/api/v1/namespaces/n/pods?", "fieldSelector=c%3Dd&labelSelector=a%3Db");
    assert_eq!(
        mock.uris(),
        [
            format!("{path}&{selectors}&limit=3"),
            format!("{path}&watch=true&timeoutSeconds=9&{selectors}&resourceVersion=5"),
        ]
    );
    assert_eq!(mock.headers("accept-encoding"), ["", "identity"]);
}

#[tokio::test(start_paused = true)]
async fn only_the_first_list_may_be_stale() {
    let replies = || [page("5", "t", &[]), list("5"), Reply::failure(410)];
    let expected = "Init InitDone StartFailed(410)";
    check(paging().any_semantic(), replies, expected, "list@0 list>t watch@5 list").await;
}

#[tokio::test(start_paused = true)]
async fn a_failing_list_yields_no_event_that_would_reset_a_backoff() {
    let replies = || {
        [Reply::failure(403), list("5").then(End::Cut), list("5").then(End::Silence), {
            list("5").then(End::NoAnswer)
        }]
    };
    let expected = "ListFailed(403) ListFailed ListFailed ListFailed";
    check(paging(), replies, expected, "list list list list list").await;
}

#[tokio::test(start_paused = true)]
async fn an_unfinished_list_starts_again() {
    let short = || Reply::new(200, JSON, r#"{"metadata":{"resourceVersion":"5"},"items":["#);
    let replies = || [page("5", "t", &[]), Reply::failure(410), short(), list("")];
    let expected = "Init ListFailed(410) ListFailed NoVersion";
    check(paging(), replies, expected, "list list>t list list list").await;
}

#[tokio::test(start_paused = true)]
async fn a_rejected_version_makes_it_list_again() {
    let mut too_new = status(504);
    too_new["details"] = json!({"causes": [{"reason": "ResourceVersionTooLarge"}]});
    let replies = || {
        let refusal = |status| events(&[("ERROR", status)]);
        [list("5"), refusal(status(410)), list("6"), refusal(too_new.clone())]
    };
    let expected = "Init InitDone WatchError(410) Init InitDone WatchError(504)";
    check(paging(), replies, expected, "list watch@5 list watch@6 list").await;
}

#[tokio::test(start_paused = true)]
async fn another_status_makes_it_list_again_when_it_recurs() {
    let replies = || {
        [
            list("5"),
            Reply::failure(429),
            Reply::failure(429),
            Reply::failure(500),
            events(&[("ADDED", pod("a", "6")), ("ERROR", status(500))]),
            events(&[("ERROR", status(500))]),
        ]
    };
    let expected = "Init InitDone StartFailed(429) StartFailed(429) StartFailed(500) \
                    Apply(a) WatchError(500) WatchError(500)";
    check(paging(), replies, expected, "list watch@5 watch@5 watch@5 watch@5 watch@6 list").await;
}

#[tokio::test(start_paused = true)]
async fn a_short_watch_that_reaches_no_later_version_is_an_error() {
    let replies = || {
        let bad = || events(&[("ADDED", bad_pod("x", "6"))]);
        let mark = |version| events(&[("BOOKMARK", pod("", version))]);
        [list("5"), bad(), bad(), mark("6"), mark("4")]
    };
    let expected = "Init InitDone WatchFailed WatchFailed WatchFailed WatchFailed";
    check(paging(), replies, expected, "list watch@5 watch@6 watch@6 watch@6 watch@4").await;
}

#[tokio::test(start_paused = true)]
async fn a_repeated_token_or_page_fails_the_list_and_a_retry_is_silent_until_it_is_whole() {
    let replies = || {
        let to = |name, next| page("5", next, &[pod(name, "1")]);
        [to("a", "t"), to("b", "u"), to("c", "t"), to("a", "t"), to("a", "v"), to("a", "")]
    };
    let expected = "Init InitApply(a) InitApply(b) InitApply(c) ListFailed ListFailed \
                    Init InitApply(a) InitDone";
    check(paging(), replies, expected, "list list>t list>u list list>t list watch@5").await;
}

#[tokio::test(start_paused = true)]
async fn what_is_no_list_of_the_kind_yields_no_event() {
    let replies = || {
        let item = json!({"metadata": {"name": "a"}});
        let metadata = json!({"resourceVersion": "5"});
        [
            Reply::new(200, JSON, "garbage"),
            Reply::new(200, PROTOBUF, "garbage"),
            Reply::json(json!({"error": "login required"})),
            Reply::json(json!({})),
            Reply::new(200, PROTOBUF, capture("configmaps.pb")),
            Reply::new(
                200,
                JSON,
                format!(
                    r#"{{"kind":"SecretList","apiVersion":"v1","metadata":{metadata},"items":[{item}]}}"#
                ),
            ),
        ]
    };
    check(paging(), replies, &["ListFailed"; 6].join(" "), &["list"; 7].join(" ")).await;
}

#[tokio::test(start_paused = true)]
async fn a_lost_connection_resumes_after_the_last_whole_event() {
    let replies = || {
        let mut cut = events(&[("ADDED", pod("a", "6")), ("ADDED", pod("b", "7"))]).then(End::Cut);
        cut.body.truncate(cut.body.len() - 9);
        [list("5"), cut, events(&[]).then(End::Silence), events(&[]).then(End::NoAnswer)]
    };
    let expected = "Init InitDone Apply(a) StartFailed";
    check(paging(), replies, expected, "list watch@5 watch@6 watch@6 watch@6").await;
}

#[tokio::test(start_paused = true)]
async fn a_watch_that_ends_at_once_is_an_error() {
    let replies = || [list("5"), events(&[]), events(&[]).then(End::Cut)];
    let expected = "Init InitDone WatchFailed WatchFailed";
    check(paging(), replies, expected, "list watch@5 watch@5 watch@5").await;
}

#[tokio::test(start_paused = true)]
async fn a_timeout_of_zero_waits_for_ever() {
    let mock = Mock::new([list("5"), events(&[]).then(End::Silence)]);
    let watch =
        transcript(kubewire_kube::watcher(Api::<Pod>::all(mock.client), paging().timeout(0)));
    assert!(tokio::time::timeout(Duration::from_secs(86_400), watch).await.is_err());
}

#[tokio::test(start_paused = true)]
async fn bad_objects_are_reported_and_passed() {
    let replies = || {
        [
            page("5", "", &[bad_pod("x", "1"), pod("a", "2"), bad_pod("y", "3")]),
            events(&[("ADDED", bad_pod("z", "6")), ("ADDED", pod("b", "7"))]),
            events(&[("MODIFIED", bad_pod("a", "8"))]),
        ]
    };
    let expected = "Init InitApply(a) WatchFailed InitDone WatchFailed Apply(b)";
    check(paging(), replies, expected, "list watch@5 watch@7 watch@8").await;

    let events = kubewire_kube::watcher(Api::<Pod>::all(Mock::new(replies()).client), paging());
    let error = events.try_collect::<Vec<_>>().await.unwrap_err().to_string();
    assert!(
        ["skipped 2", "\"x\"", "spec.nodeName"].iter().all(|part| error.contains(part)),
        "{error}"
    );
}

#[tokio::test(start_paused = true)]
async fn what_could_leave_the_cache_wrong_makes_it_list_again() {
    let replies = || {
        [
            list("5"),
            events(&[("DELETED", bad_pod("a", "6"))]),
            list("6"),
            Reply::new(200, JSON, "garbage"),
            list("7"),
            events(&[("ADDED", pod("a", ""))]),
        ]
    };
    let expected = "Init InitDone WatchFailed Init InitDone WatchFailed Init InitDone NoVersion";
    check(paging(), replies, expected, "list watch@5 list watch@6 list watch@7 list").await;
}

#[tokio::test(start_paused = true)]
async fn a_streaming_list_goes_on_as_a_watch() {
    let replies = || {
        let (a, x) = (("ADDED", pod("a", "1")), ("ADDED", bad_pod("x", "2")));
        [events(&[a, x, end_of_list("5"), ("DELETED", pod("a", "6"))])]
    };
    let expected = "Init InitApply(a) WatchFailed InitDone Delete(a)";
    check(streaming().disable_bookmarks(), replies, expected, "stream watch@6").await;
}

#[tokio::test(start_paused = true)]
async fn an_interrupted_streaming_list_streams_again() {
    let replies = || [Reply::failure(429), events(&[("ADDED", pod("a", "1"))]).then(End::Cut)];
    let expected = "StartFailed(429) Init InitApply(a) WatchFailed";
    check(streaming(), replies, expected, "stream stream stream").await;
}

#[tokio::test(start_paused = true)]
async fn a_server_that_cannot_stream_is_paged() {
    let refusals: [(fn() -> Reply, _); 4] = [
        (|| Reply::failure(422), ""),
        (|| Reply::new(200, PROTOBUF, capture("watch-error.pb")), ""),
        (|| events(&[("ADDED", pod("a", "1"))]), "Init InitApply(a) "),
        (|| events(&[("BOOKMARK", pod("", "1"))]).then(End::Silence), ""),
    ];
    for (refusal, before) in refusals {
        let replies = || [refusal(), list("5"), Reply::failure(410)];
        let expected = format!("{before}Init InitDone StartFailed(410)");
        check(streaming(), replies, &expected, "stream list watch@5 list").await;
    }
}

#[tokio::test(start_paused = true)]
async fn a_captured_protobuf_watch_gives_what_kube_reads_from_json() {
    use k8s_openapi::api::core::v1::ConfigMap as Theirs;
    let server = |content_type, extension| {
        let reply = |name| Reply::new(200, content_type, capture(&format!("{name}.{extension}")));
        Mock::new([
            Reply::json(json!({"metadata": {"resourceVersion": "1"}, "items": [],
            "apiVersion": "v1", "kind": "ConfigMapList"})),
            reply("watch-changes"),
        ])
        .client
    };
    let text = |event: watcher::Result<watcher::Event<Theirs>>| format!("{:?}", event.unwrap());
    let kube = watcher::watcher(kube::Api::all(server(JSON, "json")), paging()).map(text);
    let ours = kubewire_kube::watcher(kube::Api::all(server(PROTOBUF, "pb")), paging()).map(text);
    assert_eq!(ours.take(5).collect::<Vec<_>>().await, kube.take(5).collect::<Vec<_>>().await);

    let native = kubewire_kube::watcher(Api::<ConfigMap>::all(server(PROTOBUF, "pb")), paging());
    let theirs = kubewire_kube::watcher(kube::Api::<Theirs>::all(server(JSON, "json")), paging());
    assert_eq!(transcript(native).await, transcript(theirs).await);
}

#[tokio::test(start_paused = true)]
async fn the_decoder_applies_to_lists_and_events() {
    let mut managed = pod("a", "6");
    managed["metadata"]["managedFields"] = json!([{"manager": "me"}]);
    for (decoder, entries) in [(Decoder::new(), 1), (Decoder::for_cache(), 0)] {
        let mock =
            Mock::new([page("5", "", &[managed.clone()]), events(&[("ADDED", managed.clone())])]);
        let api = Api::<Pod>::all(mock.client).with_decoder(decoder);
        let pods = kubewire_kube::watcher(api, paging()).applied_objects();
        let counts = pods.take(2).map(|pod| pod.unwrap().metadata.managed_fields.len());
        assert_eq!(counts.collect::<Vec<_>>().await, [entries; 2]);
    }
}

#[tokio::test(start_paused = true)]
async fn bad_events_do_not_stall_a_backoff() {
    let mut changes = vec![("MODIFIED", bad_pod("x", "6")); 50];
    changes.push(("ADDED", pod("a", "7")));
    let mock = Mock::new([list("5"), events(&changes).then(End::Silence)]);
    let events = kubewire_kube::watcher(Api::<Pod>::all(mock.client), paging());
    let (mut pods, start) = (pin!(events.default_backoff().applied_objects()), Instant::now());
    assert!(pods.next().await.unwrap().unwrap_err().to_string().contains("skipped 1 of"));
    assert_eq!(pods.next().await.unwrap().unwrap().metadata.name, "a");
    assert!(start.elapsed() < Duration::from_secs(5));
    assert!(pods.next().await.unwrap().unwrap_err().to_string().contains("skipped 49 of"));
    assert!(start.elapsed() >= Duration::from_secs(60));
}

#[tokio::test(start_paused = true)]
async fn it_streams_again_when_pages_fail_too() {
    let replies = || {
        let (refused, failed) = (|| Reply::failure(403), || Reply::failure(500));
        [
            refused(),
            refused(),
            events(&[]),
            page("5", "t", &[]),
            failed(),
            events(&[end_of_list("5")]),
        ]
    };
    let expected = "ListFailed(403) Init ListFailed(500) Init InitDone";
    check(streaming(), replies, expected, "stream list stream list list>t stream watch@5").await;
}

#[tokio::test(start_paused = true)]
async fn a_page_has_at_least_a_minute() {
    for (timeout, expected) in [(1, Some(65)), (100, Some(105)), (0, None)] {
        let mock = Mock::new([list("5").then(End::NoAnswer)]);
        let events =
            kubewire_kube::watcher(Api::<Pod>::all(mock.client), paging().timeout(timeout));
        let (mut events, start) = (pin!(events), Instant::now());
        let first = tokio::time::timeout(Duration::from_secs(86_400), events.next()).await;
        assert_eq!(first.ok().map(|_| start.elapsed().as_secs()), expected);
    }
}

#[tokio::test(start_paused = true)]
async fn a_listed_object_over_the_frame_size_is_named_and_passed() {
    let mut huge = pod("huge", "2");
    huge["spec"] = json!({"nodeName": "n".repeat(2000)});
    let mock = || Mock::new([page("5", "", &[pod("a", "1"), huge.clone(), pod("b", "3")])]);
    let decoder = Decoder::new().with_limits(kubewire::Limits::new().with_frame_size(1000));
    let events = || {
        kubewire_kube::watcher(
            Api::<Pod>::all(mock().client).with_decoder(decoder.clone()),
            paging(),
        )
    };
    assert_eq!(transcript(events()).await, "Init InitApply(a) InitApply(b) WatchFailed InitDone");
    let error = events().try_collect::<Vec<_>>().await.unwrap_err().to_string();
    assert!(error.contains("\"huge\"") && error.contains("frame size"), "{error}");
}
