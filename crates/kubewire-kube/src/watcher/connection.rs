//! The watcher's requests, each with a limit on silence.

use std::collections::VecDeque;
use std::io;
use std::time::Duration;

use bytes::Bytes;
use http::HeaderValue;
use http::header::ACCEPT_ENCODING;
use kube::api::{ListParams, WatchParams};
use kube::core::request::Error::BuildRequest;
use kube::runtime::watcher::Config;
use kubewire::stream::{Event, WatchDecoder};
use kubewire::{Decode, Decoder};
use tokio::time::Instant;

use crate::api::endpoint::{Endpoint, Verb};
use crate::api::page::Page;
use crate::pacer::Pacer;
use crate::reply::Reply;

/// What kube asks for when `Config::timeout` is not set.
const DEFAULT_TIMEOUT_SECONDS: u32 = 290;
/// What the server allows itself for a list, whatever the timeout of watches.
const LIST_TIMEOUT_SECONDS: u32 = 60;
const TIMEOUT_MARGIN: Duration = Duration::from_secs(5);
/// A watch that ends sooner, at no later version, has failed. client-go has the same bound.
const SHORTEST_WATCH: Duration = Duration::from_secs(1);

/// How old the server's answer may be.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Freshness {
    Latest,
    Any,
}

pub(super) struct Server {
    endpoint: Endpoint,
    pub(super) config: Config,
    /// That of the last page or watch, so that the next shares values with it.
    pub(super) decoder: Option<Decoder>,
    /// For a server that ends every watch at once, each at a later version.
    watches: Pacer,
}

impl Server {
    pub(super) fn new(endpoint: Endpoint, config: Config) -> Server {
        let watches = Pacer::new(9, SHORTEST_WATCH, SHORTEST_WATCH);
        Server { endpoint, config, decoder: None, watches }
    }

    fn take_decoder(&mut self) -> Decoder {
        self.decoder.take().unwrap_or_else(|| self.endpoint.decoder.clone())
    }

    pub(super) async fn page<T: Decode>(
        &mut self,
        freshness: Freshness,
        continue_token: Option<String>,
    ) -> kube::Result<Page<T>> {
        let params = ListParams {
            label_selector: self.config.label_selector.clone(),
            field_selector: self.config.field_selector.clone(),
            limit: self.config.page_size,
            continue_token,
            ..ListParams::default()
        };
        let request = self.endpoint.request(|urls| {
            let mut request = urls.list(&params)?;
            // kube's builder would leave this out beside a limit.
            if freshness == Freshness::Any {
                let uri = format!("{}&resourceVersion=0", request.uri());
                *request.uri_mut() =
                    uri.try_into().map_err(|e| BuildRequest(http::Error::from(e)))?;
            }
            Ok(request)
        })?;
        let idle_timeout = self.idle_timeout(LIST_TIMEOUT_SECONDS);
        let mut reply = idle_timeout.around(self.endpoint.send(Verb::List, request)).await?;
        let mut chunks = VecDeque::new();
        while let Some(chunk) = idle_timeout.around(reply.chunk_to_keep()).await? {
            chunks.push_back(chunk);
        }
        Ok(Page::new(reply.format, chunks, self.take_decoder(), self.endpoint.expected.clone()))
    }

    /// A watch that starts with the objects that there are.
    pub(super) async fn stream_list<T: Decode>(
        &mut self,
        freshness: Freshness,
    ) -> kube::Result<Watch<T>> {
        let params = WatchParams { bookmarks: true, ..self.watch_params() }.initial_events();
        self.open(&params, if freshness == Freshness::Any { "0" } else { "" }).await
    }

    pub(super) async fn watch<T: Decode>(&mut self, after_version: &str) -> kube::Result<Watch<T>> {
        self.open(&self.watch_params(), after_version).await
    }

    fn watch_params(&self) -> WatchParams {
        WatchParams {
            label_selector: self.config.label_selector.clone(),
            field_selector: self.config.field_selector.clone(),
            timeout: Some(self.timeout_seconds()),
            bookmarks: self.config.bookmarks,
            send_initial_events: false,
        }
    }

    async fn open<T: Decode>(
        &mut self,
        params: &WatchParams,
        version: &str,
    ) -> kube::Result<Watch<T>> {
        self.watches.turn().await;
        let mut request = self.endpoint.request(|urls| urls.watch(params, version))?;
        // A compressed watch is a series of gzip members, of which kube unpacks only the first.
        request.headers_mut().insert(ACCEPT_ENCODING, HeaderValue::from_static("identity"));
        let (idle_timeout, asked_at) = (self.idle_timeout(0), Instant::now());
        let reply = idle_timeout.around(self.endpoint.send(Verb::Watch, request)).await?;
        let decoder = WatchDecoder::new(reply.format).with_decoder(self.take_decoder());
        Ok(Watch { reply, chunk: Bytes::new(), decoder, idle_timeout, asked_at })
    }

    fn timeout_seconds(&self) -> u32 {
        self.config.timeout.unwrap_or(DEFAULT_TIMEOUT_SECONDS)
    }

    fn idle_timeout(&self, least_seconds: u32) -> IdleTimeout {
        let seconds = self.timeout_seconds();
        let limit = Duration::from_secs(seconds.max(least_seconds).into()) + TIMEOUT_MARGIN;
        IdleTimeout((seconds > 0).then_some(limit))
    }
}

/// How long the server may be silent before the connection counts as lost.
#[derive(Clone, Copy)]
struct IdleTimeout(Option<Duration>);

impl IdleTimeout {
    async fn around<T>(self, step: impl Future<Output = kube::Result<T>>) -> kube::Result<T> {
        let Some(limit) = self.0 else { return step.await };
        tokio::time::timeout(limit, step).await.unwrap_or_else(|_| {
            let message = format!("the server sent nothing for {} s", limit.as_secs());
            Err(kube::Error::ReadEvents(io::Error::new(io::ErrorKind::TimedOut, message)))
        })
    }
}

/// An open watch.
pub(super) struct Watch<T> {
    reply: Reply,
    chunk: Bytes,
    decoder: WatchDecoder<T>,
    idle_timeout: IdleTimeout,
    asked_at: Instant,
}

/// What comes next on a watch.
pub(super) enum Next<T> {
    Event(Event<T>),
    Unreadable(kubewire::Error),
    /// The server has ended the watch.
    Closed,
    /// The connection was cut or fell silent.
    Lost(kube::Error),
}

impl<T: Decode> Watch<T> {
    pub(super) async fn next(&mut self) -> Next<T> {
        loop {
            if let Some(result) = self.decoder.decode(&mut self.chunk) {
                return result.map_or_else(Next::Unreadable, Next::Event);
            }
            match self.idle_timeout.around(self.reply.chunk()).await {
                Ok(Some(chunk)) => self.chunk = chunk,
                Ok(None) => return Next::Closed,
                Err(error) => return Next::Lost(error),
            }
        }
    }

    pub(super) fn has_lasted(&self) -> bool {
        self.asked_at.elapsed() >= SHORTEST_WATCH
    }

    pub(super) fn into_decoder(self) -> Decoder {
        self.decoder.into_decoder()
    }
}
