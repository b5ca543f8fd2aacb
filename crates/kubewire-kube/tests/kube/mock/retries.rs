//! Real HTTP on loopback, since a mock service would stand in for the client's retry layer too.

use std::collections::VecDeque;
use std::fmt::Debug;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use bytes::Bytes;
use futures_util::StreamExt;
use http::{Request, Response};
use http_body_util::{BodyExt, Full};
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper_util::rt::TokioIo;
use k8s_openapi::api::core::v1 as openapi;
use kube::runtime::watcher::{Error, Event};
use kube::{Client, Config};
use kubewire::api::core::v1::Pod;
use kubewire_kube::Api;
use serde_json::json;
use tokio::net::TcpListener;
use tokio::time::Instant;

use super::{JSON, status};
use crate::object;

type MakeClient = fn(Config) -> kube::Result<Client>;

const BOTH: [MakeClient; 2] = [kubewire_kube::client, Client::try_from];

struct Server {
    client: Client,
    requests: Arc<Mutex<Vec<Request<Bytes>>>>,
}

impl Server {
    /// Answers with these codes, each with any `Retry-After`, and then with 200.
    async fn new(client: MakeClient, replies: &[(u16, Option<&'static str>)]) -> Server {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let replies = Arc::new(Mutex::new(VecDeque::from(replies.to_vec())));
        let requests = Arc::new(Mutex::new(Vec::new()));
        let log = requests.clone();
        let service = hyper::service::service_fn(move |request: Request<Incoming>| {
            let (code, wait) = replies.lock().unwrap().pop_front().unwrap_or((200, None));
            let log = log.clone();
            async move {
                let (head, body) = request.into_parts();
                let body = body.collect().await.unwrap().to_bytes();
                log.lock().unwrap().push(Request::from_parts(head, body));
                let success = json!({"metadata": {"resourceVersion": "1"}});
                let body = if code == 200 { success } else { status(code) };
                let head = Response::builder().status(code).header("content-type", JSON);
                let head = wait.into_iter().fold(head, |head, it| head.header("retry-after", it));
                head.body(Full::new(Bytes::from(body.to_string())))
            }
        });
        tokio::spawn(async move {
            while let Ok((socket, _)) = listener.accept().await {
                let socket = TokioIo::new(socket);
                tokio::spawn(http1::Builder::new().serve_connection(socket, service.clone()));
            }
        });
        let mut config = Config::new(url.parse().unwrap());
        (config.default_namespace, config.root_cert) = ("shop".into(), Some(Vec::new()));
        Server { client: client(config).unwrap(), requests }
    }

    fn pods(&self) -> Api<Pod> {
        Api::default_namespaced(self.client.clone())
    }

    fn count(&self) -> usize {
        self.requests.lock().unwrap().len()
    }

    async fn create(&self) -> kube::Result<Pod> {
        self.pods().create(&Default::default(), &object!("metadata": {"generateName": "a"})).await
    }

    async fn create_by_kube(&self) -> kube::Result<openapi::Pod> {
        let pods = kube::Api::default_namespaced(self.client.clone());
        pods.create(&Default::default(), &openapi::Pod::default()).await
    }
}

fn code<T: Debug>(result: kube::Result<T>) -> u16 {
    match result {
        Ok(_) => 200,
        Err(kube::Error::Api(status)) => status.code,
        other => panic!("{other:?}"),
    }
}

#[tokio::test]
async fn a_create_is_not_sent_twice() {
    for client in BOTH {
        for refusal in [429, 503, 504] {
            let server = Server::new(client, &[(refusal, None)]).await;
            assert_eq!((code(server.create().await), server.count()), (refusal, 1));
        }
    }
}

#[tokio::test]
async fn an_eviction_or_a_log_that_is_refused_fails_at_once() {
    for client in BOTH {
        let server = Server::new(client, &[(429, None), (503, None), (504, None)]).await;
        let (pods, params) = (server.pods(), Default::default());
        assert_eq!(code(pods.evict("web", &Default::default()).await), 429);
        assert_eq!(code(pods.logs("web", &params).await), 503);
        assert_eq!(code(pods.log_stream("web", &params).await.map(drop)), 504);
        assert_eq!(server.count(), 3);
    }
}

#[tokio::test]
async fn the_watcher_reports_each_refusal() {
    for client in BOTH {
        let server = Server::new(client, &[(503, None), (200, None), (429, None)]).await;
        let events = kubewire_kube::watcher(server.pods(), Default::default());
        let events: Vec<_> = events.take(4).collect().await;
        assert!(
            matches!(&events[..], [
                Err(Error::InitialListFailed(kube::Error::Api(list))),
                Ok(Event::Init),
                Ok(Event::InitDone),
                Err(Error::WatchStartFailed(kube::Error::Api(watch))),
            ] if (list.code, watch.code) == (503, 429)),
            "{events:?}"
        );
        assert_eq!(server.count(), 3);
    }
}

#[tokio::test]
async fn the_same_request_is_sent_again_when_the_server_has_asked_for_it() {
    for client in BOTH {
        let server = Server::new(client, &[(429, Some("0")), (500, Some("0"))]).await;
        assert_eq!((code(server.create().await), server.count()), (200, 3));
        let requests = server.requests.lock().unwrap();
        let (first, last) = (&requests[0], &requests[2]);
        assert_eq!(format!("{first:?}"), format!("{last:?}"));
        assert_eq!(last.uri().path(), "/api/v1/namespaces/shop/pods");
        assert_eq!(last.headers()["content-length"], last.body().len().to_string());
        assert_eq!(kubewire::from_slice::<Pod>(last.body()).unwrap().metadata.generate_name, "a");
    }
}

#[tokio::test(start_paused = true)]
async fn each_retry_waits_as_long_as_the_server_asks() {
    let refuse = async |_: Request<kube::client::Body>| {
        Response::builder().status(429).header("retry-after", "7").body(Full::<Bytes>::default())
    };
    let pods = Api::<Pod>::default_namespaced(Client::new(tower::service_fn(refuse), "shop"));
    let start = Instant::now();
    assert_eq!((code(pods.get("web").await), start.elapsed().as_secs()), (429, 70));
}

#[tokio::test]
async fn retries_are_few_and_waits_are_short() {
    for client in BOTH {
        let server = Server::new(client, &[(429, Some("0")); 12]).await;
        assert_eq!((code(server.create().await), server.count()), (429, 11));
        for reply in [(409, "0"), (429, "61"), (503, "18446744073709551615"), (504, "soon")] {
            let server = Server::new(client, &[(reply.0, Some(reply.1))]).await;
            let result = tokio::time::timeout(Duration::from_secs(30), server.create()).await;
            assert_eq!((code(result.unwrap()), server.count()), (reply.0, 1));
        }
    }
}

#[tokio::test]
async fn kubes_own_calls_follow_the_rule_on_our_client_alone() {
    for (client, expected) in BOTH.into_iter().zip([(504, 2), (200, 3)]) {
        let server = Server::new(client, &[(429, Some("0")), (504, None)]).await;
        assert_eq!((code(server.create_by_kube().await), server.count()), expected);
    }
}
