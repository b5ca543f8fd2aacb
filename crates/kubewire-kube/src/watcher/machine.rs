//! Lists a collection, watches it, and recovers.
//!
//! One rule keeps a server from making it spin: a request that makes no progress ends in an error
//! item, on which the caller's backoff sleeps. Progress is a new page with a new token, a whole
//! list, or a watch that reaches a later version or lasts a second.

use std::io;
use std::marker::PhantomData;
use std::time::Duration;

use futures_util::{Stream, stream};
use kube::core::Status;
use kube::runtime::watcher::{Config, Error, Event, InitialListStrategy, ListSemantic, Result};
use kubewire::api::meta::v1::CauseType;
use kubewire::stream::Event as Wire;

use super::connection::{Freshness, Next, Server, Watch};
use super::output::Output;
use crate::Watches;
use crate::api::endpoint::Endpoint;
use crate::api::page::Page;
use crate::api::tokens::Tokens;
use crate::pacer::Pacer;
use crate::reply::{to_kube, unreadable};

/// The events of a [`watcher`](super::watcher), with each object as a `T`.
pub(super) fn events<K, F: Watches<K>, T: From<K> + Send>(
    endpoint: Endpoint,
    config: Config,
) -> impl Stream<Item = Result<Event<T>>> + Send {
    let watcher = Watcher::<K, F, T> {
        has_turned_to_paging: false,
        freshness: match config.list_semantic {
            ListSemantic::MostRecent => Freshness::Latest,
            ListSemantic::Any => Freshness::Any,
        },
        server: Server::new(endpoint, config),
        version: String::new(),
        was_refused: false,
        relists: Pacer::new(1, Duration::from_secs(2), Duration::from_secs(32)),
        output: Output::new(),
        types: PhantomData,
    };
    stream::unfold((watcher, State::Unsynced), |(mut watcher, mut state)| async {
        loop {
            match watcher.output.pop() {
                Some(item) => return Some((item, (watcher, state))),
                None => state = watcher.step(state).await,
            }
        }
    })
}

struct Watcher<K, F, T> {
    server: Server,
    has_turned_to_paging: bool,
    freshness: Freshness,
    /// The resource version after which the next watch starts.
    version: String,
    /// Whether a watch has ended in an error Status since the last progress.
    was_refused: bool,
    /// Slows the lists while no watch works. The caller's backoff cannot, since each list resets it.
    relists: Pacer,
    output: Output<T>,
    types: PhantomData<fn(K, F)>,
}

enum State<T> {
    /// A list is needed: at the start, and whenever the cache may have missed a change.
    Unsynced,
    /// A page has come, and is being read.
    Paging(Box<(Page<T>, Tokens)>),
    /// A watch is giving the objects that there are, up to a bookmark.
    Streaming(Box<Watch<T>>),
    /// The cache is right as of `version`, and a watch is needed.
    Synced,
    /// A watch, which was opened at the version `from`, is giving changes.
    Watching { watch: Box<Watch<T>>, from: String },
}

impl<K, F: Watches<K>, T: From<K>> Watcher<K, F, T> {
    async fn step(&mut self, state: State<F::Decoded>) -> State<F::Decoded> {
        match state {
            State::Unsynced => self.list().await,
            State::Paging(mut paging) => match self.read_item(&mut paging.0, &mut paging.1) {
                Ok(true) => State::Paging(paging),
                Ok(false) => {
                    let next = self.end_page(paging.0, paging.1).await;
                    next.unwrap_or_else(|error| self.paging_failed(error))
                }
                Err(error) => self.paging_failed(Error::InitialListFailed(error)),
            },
            State::Streaming(mut watch) => {
                let next = watch.next().await;
                self.read_streaming_list(next, watch)
            }
            State::Synced => match self.server.watch(&self.version).await {
                Ok(watch) => State::Watching { watch: Box::new(watch), from: self.version.clone() },
                Err(kube::Error::Api(status)) => {
                    let state = self.after_refusal(&status);
                    self.report(Error::WatchStartFailed(kube::Error::Api(status)), state)
                }
                Err(error) => self.report(Error::WatchStartFailed(error), State::Synced),
            },
            State::Watching { mut watch, from } => {
                let next = watch.next().await;
                let end = self.read_change(next);
                self.output.report_skipped_events();
                match end {
                    None => State::Watching { watch, from },
                    Some(end) => self.end_watch(end, *watch, &from),
                }
            }
        }
    }

    async fn list(&mut self) -> State<F::Decoded> {
        self.relists.wait().await;
        self.output.restart_list();
        let streams =
            self.server.config.initial_list_strategy == InitialListStrategy::StreamingList;
        if streams && !self.has_turned_to_paging {
            return match self.server.stream_list(self.freshness).await {
                Ok(watch) => State::Streaming(Box::new(watch)),
                Err(kube::Error::Api(status)) if !is_transient(&status) => self.turn_to_paging(),
                Err(error) => self.report(Error::WatchStartFailed(error), State::Unsynced),
            };
        }
        match self.server.page(self.freshness, None).await {
            Ok(page) => State::Paging(Box::new((page, Tokens::new()))),
            Err(error) => self.paging_failed(Error::InitialListFailed(error)),
        }
    }

    /// Whether the page had another item.
    fn read_item(
        &mut self,
        page: &mut Page<F::Decoded>,
        tokens: &mut Tokens,
    ) -> kube::Result<bool> {
        match page.next()? {
            Some(Ok(object)) => {
                let object = F::object(object);
                tokens.note(|| (F::namespace(&object), F::name(&object)));
                self.output.listed(object.into());
            }
            Some(Err(error)) => {
                if let Some(item) = error.item() {
                    let key = [&item.namespace, &item.name].map(|it| it.as_deref().unwrap_or(""));
                    tokens.note(|| key.into());
                }
                self.output.skip_listed(error);
            }
            None => return Ok(false),
        }
        Ok(true)
    }

    async fn end_page(
        &mut self,
        page: Page<F::Decoded>,
        mut tokens: Tokens,
    ) -> Result<State<F::Decoded>> {
        let head = page.finish();
        self.server.decoder = Some(page.into_decoder());
        let meta = head.map_err(Error::InitialListFailed)?.metadata;
        if !meta.continue_.is_empty() {
            self.output.list_progressed();
            tokens.follow(&meta.continue_).await.map_err(Error::InitialListFailed)?;
            let page = self.server.page(Freshness::Latest, Some(meta.continue_.into())).await;
            Ok(State::Paging(Box::new((page.map_err(Error::InitialListFailed)?, tokens))))
        } else if meta.resource_version.is_empty() {
            Err(Error::NoResourceVersion)
        } else {
            self.end_list(&meta.resource_version);
            Ok(State::Synced)
        }
    }

    fn read_streaming_list(
        &mut self,
        next: Next<F::Decoded>,
        watch: Box<Watch<F::Decoded>>,
    ) -> State<F::Decoded> {
        match next {
            Next::Event(Wire::Added(object) | Wire::Modified(object)) => {
                self.output.listed(F::object(object).into());
            }
            Next::Event(Wire::Bookmark(mark))
                if mark.ends_initial_events() && !mark.resource_version().is_empty() =>
            {
                self.end_list(mark.resource_version());
                // The list was progress, so the server may end this watch at once.
                return State::Watching { watch, from: String::new() };
            }
            Next::Unreadable(error) if is_skippable(&error) => self.output.skip_listed(error),
            Next::Lost(error) => return self.report(Error::WatchFailed(error), State::Unsynced),
            Next::Event(Wire::Error(status)) if is_transient(&to_kube(&status)) => {
                return self.report(Error::WatchError(to_kube(&status)), State::Unsynced);
            }
            // The server refuses the request for initial events, or has ignored it.
            Next::Event(_) | Next::Unreadable(_) | Next::Closed => return self.turn_to_paging(),
        }
        State::Streaming(watch)
    }

    /// Takes one event of a watch, and says so if that was its end.
    fn read_change(&mut self, next: Next<F::Decoded>) -> Option<End> {
        let (object, event): (_, fn(_) -> _) = match next {
            Next::Event(Wire::Added(object) | Wire::Modified(object)) => (object, Event::Apply),
            Next::Event(Wire::Deleted(object)) => (object, Event::Delete),
            Next::Event(Wire::Bookmark(mark)) => {
                self.resume_after(mark.resource_version());
                return None;
            }
            Next::Event(Wire::Error(status)) => return Some(End::Refused(to_kube(&status))),
            Next::Unreadable(error) if is_skippable(&error) => {
                let version = error.item().and_then(|item| item.resource_version.as_deref());
                self.resume_after(version.unwrap_or_default());
                self.output.skip_event(error);
                return None;
            }
            Next::Unreadable(error) => {
                return Some(End::Broken(Error::WatchFailed(unreadable(error))));
            }
            Next::Closed => {
                let error = io::Error::new(io::ErrorKind::UnexpectedEof, "the watch ended at once");
                return Some(End::Closed(kube::Error::ReadEvents(error)));
            }
            Next::Lost(error) => return Some(End::Closed(error)),
        };
        let object = F::object(object);
        let version = F::resource_version(&object);
        if version.is_empty() {
            return Some(End::Broken(Error::NoResourceVersion));
        }
        self.resume_after(&version);
        self.output.event(event(object.into()));
        None
    }

    fn end_watch(&mut self, end: End, watch: Watch<F::Decoded>, from: &str) -> State<F::Decoded> {
        let (has_advanced, has_lasted) = (is_later(&self.version, from), watch.has_lasted());
        self.server.decoder = Some(watch.into_decoder());
        self.was_refused &= !has_advanced;
        if has_lasted || has_advanced && !from.is_empty() {
            self.relists.reset();
        }
        match end {
            End::Closed(_) if has_advanced || has_lasted => {
                self.was_refused = false;
                State::Synced
            }
            End::Closed(error) => self.report(Error::WatchFailed(error), State::Synced),
            End::Refused(status) => {
                let state = self.after_refusal(&status);
                self.report(Error::WatchError(status), state)
            }
            End::Broken(error) => self.report(error, State::Unsynced),
        }
    }

    /// client-go lists again after any Status but a 429. A list is dear, so this tries once more.
    fn after_refusal(&mut self, status: &Status) -> State<F::Decoded> {
        let recurs = status.code != 429 && std::mem::replace(&mut self.was_refused, true);
        if recurs || rejects_version(status) { State::Unsynced } else { State::Synced }
    }

    fn resume_after(&mut self, version: &str) {
        if !version.is_empty() {
            version.clone_into(&mut self.version);
        }
    }

    fn end_list(&mut self, version: &str) {
        self.output.end_list();
        self.resume_after(version);
        self.was_refused = false;
        self.relists.step();
        // A later list must not take the cache back in time.
        self.freshness = Freshness::Latest;
    }

    fn turn_to_paging(&mut self) -> State<F::Decoded> {
        self.has_turned_to_paging = true;
        State::Unsynced
    }

    /// If pages fail too, what stopped a streaming list need not have been a lack of support.
    fn paging_failed(&mut self, error: Error) -> State<F::Decoded> {
        self.has_turned_to_paging = false;
        self.report(error, State::Unsynced)
    }

    fn report(&mut self, error: Error, then: State<F::Decoded>) -> State<F::Decoded> {
        self.output.error(error);
        then
    }
}

/// How a watch has ended.
enum End {
    /// By the server or the network. The error is for a watch that made no progress.
    Closed(kube::Error),
    /// With an error Status.
    Refused(Box<Status>),
    /// Resuming would meet the same fault again, or a deletion may have been missed.
    Broken(Error),
}

/// An apiserver's versions are increasing numbers. Of another server's, any new one counts.
pub(crate) fn is_later(version: &str, than: &str) -> bool {
    match (version.parse::<u128>(), than.parse::<u128>()) {
        (Ok(version), Ok(than)) => version > than,
        _ => version != than,
    }
}

/// Whether a streaming list failed for a reason that says nothing of the server's support for it.
fn is_transient(status: &Status) -> bool {
    matches!(status.code, 401 | 410 | 429 | 502..=504)
}

fn rejects_version(status: &Status) -> bool {
    let mut causes = status.details.iter().flat_map(|details| &details.causes);
    status.code == 410 || causes.any(|cause| cause.reason == CauseType::RESOURCE_VERSION_TOO_LARGE)
}

/// Whether the watch can go on after an unreadable event: only a list can undo a missed deletion.
fn is_skippable(error: &kubewire::Error) -> bool {
    let event_type = error.item().and_then(|item| item.event_type.as_deref());
    matches!(event_type, Some("ADDED" | "MODIFIED" | "BOOKMARK"))
}
