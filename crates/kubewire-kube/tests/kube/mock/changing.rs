//! A collection that changes, with slow lists that may fail and watches that can be expired.

use std::collections::{BTreeMap, VecDeque};
use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use futures_util::StreamExt;
use futures_util::stream::{self, BoxStream};
use http::{Request, Response};
use http_body_util::StreamBody;
use hyper::body::Frame;
use kube::client::Body;
use serde_json::{Value, json};
use tokio::sync::watch;

use super::status;

const PAGE: usize = 5;

/// Each object is owned by the pod of its own name.
#[derive(Clone, Default)]
pub(super) struct Collection(Arc<watch::Sender<History>>);

#[derive(Default)]
struct History {
    /// The type and the name of each event. Its version is its place, counted from 1.
    events: Vec<(&'static str, String)>,
    /// A watch from an earlier version has expired.
    oldest: usize,
}

impl History {
    fn at(&self, version: usize) -> BTreeMap<String, usize> {
        let mut objects = BTreeMap::new();
        for (index, (kind, name)) in self.events[..version].iter().enumerate() {
            match *kind {
                "DELETED" => objects.remove(name),
                _ => objects.insert(name.clone(), index + 1),
            };
        }
        objects
    }
}

fn object(name: &str, version: usize) -> Value {
    let owner = json!({"apiVersion": "v1", "kind": "Pod", "name": name, "uid": "1"});
    let version = version.to_string();
    json!({"metadata": {"name": name, "resourceVersion": version, "ownerReferences": [owner]}})
}

fn event(kind: &str, object: Value) -> Value {
    json!({"type": kind, "object": object})
}

impl Collection {
    /// The version of each object.
    pub(super) fn versions(&self) -> BTreeMap<String, usize> {
        let history = self.0.borrow();
        history.at(history.events.len())
    }

    /// Adds, modifies or deletes an object. If `expires`, no watch will tell of that.
    pub(super) fn change(&self, name: String, deletes: bool, expires: bool) {
        let kind = match (self.versions().contains_key(&name), deletes) {
            (false, _) => "ADDED",
            (true, false) => "MODIFIED",
            (true, true) => "DELETED",
        };
        self.0.send_modify(|history| {
            history.events.push((kind, name));
            if expires {
                history.oldest = history.events.len();
            }
        });
    }

    pub(super) fn client(&self, mut random: fastrand::Rng) -> kube::Client {
        let this = self.clone();
        let service = tower::service_fn(move |request: Request<Body>| {
            let mut random = random.fork();
            let fails = random.u8(..12) == 0;
            let pieces = this.answer(request.uri().query().unwrap(), fails).then(move |piece| {
                let delay = tokio::time::sleep(Duration::from_millis(random.u64(..40)));
                async move {
                    delay.await;
                    Ok::<_, Infallible>(Frame::data(Bytes::from(format!("{piece}\n"))))
                }
            });
            std::future::ready(Ok::<_, Infallible>(Response::new(StreamBody::new(pieces))))
        });
        kube::Client::new(service, "default")
    }

    fn answer(&self, query: &str, fails: bool) -> BoxStream<'static, Value> {
        let value = |name| query.split('&').find_map(|pair| pair.strip_prefix(name));
        let history = self.0.borrow();
        let now = history.events.len();
        if value("sendInitialEvents=").is_some() {
            let added = |(name, version): (String, _)| event("ADDED", object(&name, version));
            let listed = stream::iter(history.at(now)).map(added);
            if fails {
                return listed
                    .take(PAGE)
                    .chain(stream::iter([event("ERROR", status(504))]))
                    .boxed();
            }
            let annotations = json!({"k8s.io/initial-events-end": "true"});
            let metadata = json!({"resourceVersion": now.to_string(), "annotations": annotations});
            let end = event("BOOKMARK", json!({"metadata": metadata}));
            return listed.chain(stream::iter([end])).chain(self.events_after(now)).boxed();
        }
        if value("watch=").is_some() {
            return self.events_after(value("resourceVersion=").unwrap().parse().unwrap());
        }
        let token = value("continue=").and_then(|token| token.split_once('-'));
        let (version, start) =
            token.map_or((now, 0), |(at, start)| (at.parse().unwrap(), start.parse().unwrap()));
        let mut rest: VecDeque<_> = history.at(version).into_iter().skip(start).collect();
        let items = rest.drain(..PAGE.min(rest.len()));
        let items: Vec<_> = items.map(|(name, version)| object(&name, version)).collect();
        let next =
            if rest.is_empty() { String::new() } else { format!("{version}-{}", start + PAGE) };
        let metadata = json!({"resourceVersion": version.to_string(), "continue": next});
        let page = json!({"metadata": metadata, "items": items});
        stream::iter([if fails { status(500) } else { page }]).boxed()
    }

    fn events_after(&self, version: usize) -> BoxStream<'static, Value> {
        let next = async |(mut history, version): (watch::Receiver<History>, usize)| {
            let seen = history.wait_for(|it| it.events.len() > version).await.ok()?;
            let (kind, name) = &seen.events[version];
            let next = match version < seen.oldest {
                true => event("ERROR", status(410)),
                false => event(kind, object(name, version + 1)),
            };
            drop(seen);
            Some((next, (history, version + 1)))
        };
        stream::unfold((self.0.subscribe(), version), next).boxed()
    }
}
