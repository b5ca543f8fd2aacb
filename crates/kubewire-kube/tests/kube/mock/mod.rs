//! Tests against a scripted service, which need no server.

mod api;
mod cached;
mod changing;
mod controller;
mod misbehaving;
mod older_server;
mod packed;
mod patches;
mod relist;
mod retries;
mod secrets;
mod watcher;

use std::collections::VecDeque;
use std::io;
use std::sync::{Arc, Mutex};

use bytes::Bytes;
use futures_util::{StreamExt, stream};
use http::{Request, Response};
use http_body_util::StreamBody;
use hyper::body::Frame;
use kube::client::Body;
use serde_json::{Value, json};

const JSON: &str = "application/json";
const PROTOBUF: &str = "application/vnd.kubernetes.protobuf";

struct Reply {
    code: u16,
    content_type: &'static str,
    body: Vec<u8>,
    end: End,
}

/// What follows a reply's body.
#[derive(Clone, Copy)]
enum End {
    Close,
    Cut,
    Silence,
    /// Not even the head is sent.
    NoAnswer,
}

impl Reply {
    fn new(code: u16, content_type: &'static str, body: impl Into<Vec<u8>>) -> Reply {
        Reply { code, content_type, body: body.into(), end: End::Close }
    }

    fn json(body: Value) -> Reply {
        Reply::new(200, JSON, body.to_string())
    }

    fn failure(code: u16) -> Reply {
        Reply::new(code, JSON, status(code).to_string())
    }

    fn then(self, end: End) -> Reply {
        Reply { end, ..self }
    }
}

fn status(code: u16) -> Value {
    json!({"apiVersion": "v1", "kind": "Status", "status": "Failure", "code": code})
}

fn capture(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/../../testdata/captures/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

struct Mock {
    client: kube::Client,
    requests: Arc<Mutex<Vec<Request<Bytes>>>>,
}

impl Mock {
    /// Gives these replies in order, whatever is asked.
    fn new(replies: impl IntoIterator<Item = Reply>) -> Mock {
        let mut replies = VecDeque::from_iter(replies);
        let requests = Arc::new(Mutex::new(Vec::new()));
        let log = requests.clone();
        let service = tower::service_fn(move |request: Request<Body>| {
            let (reply, log) = (replies.pop_front(), log.clone());
            async move {
                let (head, body) = request.into_parts();
                let body = body.collect_bytes().await.unwrap();
                log.lock().unwrap().push(Request::from_parts(head, body));
                let reply = reply.ok_or_else(|| io::Error::other("no more replies"))?;
                let end = match reply.end {
                    End::Close => stream::empty().boxed(),
                    End::Cut => stream::iter([Err(io::Error::other("cut"))]).boxed(),
                    End::Silence => stream::pending().boxed(),
                    End::NoAnswer => std::future::pending().await,
                };
                let frame = |chunk| Ok(Frame::data(Bytes::copy_from_slice(chunk)));
                let frames: Vec<_> = reply.body.chunks(7).map(frame).collect();
                Response::builder()
                    .status(reply.code)
                    .header("content-type", reply.content_type)
                    .body(StreamBody::new(stream::iter(frames).chain(end)))
                    .map_err(io::Error::other)
            }
        });
        Mock { client: kube::Client::new(service, "default"), requests }
    }

    fn uris(&self) -> Vec<String> {
        self.requests.lock().unwrap().iter().map(|request| request.uri().to_string()).collect()
    }

    /// A header of each request, or "" where there is none.
    fn headers(&self, name: &str) -> Vec<String> {
        let requests = self.requests.lock().unwrap();
        let values = requests.iter().map(|request| request.headers().get(name));
        values.map(|value| value.map_or("", |value| value.to_str().unwrap()).to_owned()).collect()
    }
}
