//! Keeps up with a collection: lists it, watches it, and recovers.

pub(crate) mod backoff;
mod connection;
mod wait;

use std::collections::VecDeque;
use std::io;
use std::marker::PhantomData;
use std::time::Duration;

use connection::{Freshness, Next, Server, Watch};
use futures_util::{Stream, stream};
use kube::core::Status;
use kube::runtime::watcher::{Config, Error, Event, InitialListStrategy, ListSemantic, Result};
use kubewire::stream::Event as Wire;
use tokio::time::Instant;

use crate::api::endpoint::Endpoint;
use crate::api::page::Page;
use crate::reply::{malformed, to_kube, unreadable};
use crate::{IntoApi, Watches};

/// The least time between reports of unreadable events, since a backoff sleeps for each.
const REPORT_INTERVAL: Duration = Duration::from_secs(60);

/// Watches a collection over protobuf, in place of `kube::runtime::watcher`.
///
/// Given a `kube::Api<K>` or a [`SerdeApi<K>`](crate::SerdeApi) it yields `K`, and given an
/// [`Api<K>`](crate::Api) it yields [`Shared<K>`](crate::Shared). Like kube's, it never ends and
/// never sleeps: an error is an item, and the next poll tries again. Add a backoff, unless it is
/// for a [`Controller`](crate::Controller).
///
/// ```no_run
/// use futures_util::StreamExt;
/// use kube::runtime::{WatchStreamExt, watcher::Config};
/// use kubewire::api::core::v1::Pod;
///
/// # async fn example(pods: kubewire_kube::Api<Pod>) {
/// let events = kubewire_kube::watcher(pods, Config::default().labels("app=shop"));
/// let mut changed = events.default_backoff().applied_objects().boxed();
/// while let Some(pod) = changed.next().await {
///     match pod {
///         Ok(pod) => println!("{} is {}", pod.metadata.name, pod.status.phase),
///         Err(error) => eprintln!("{error}"),
///     }
/// }
/// # }
/// ```
///
/// An object that does not decode is passed over and reported as `Error::WatchFailed`: once for a
/// whole list, and at most once a minute for later events, with their count. A cache keeps the last
/// version that did decode, until the object is deleted or listed again.
pub fn watcher<K, F>(
    api: impl IntoApi<Object = K, Family = F>,
    config: Config,
) -> impl Stream<Item = Result<Event<F::Watched>>> + Send
where
    F: Watches<K>,
{
    events::<K, F, _>(api.into_api().endpoint, config)
}

/// The events of a [`watcher`], with each object as a `T`.
fn events<K, F: Watches<K>, T: From<K> + Send>(
    endpoint: Endpoint,
    config: Config,
) -> impl Stream<Item = Result<Event<T>>> + Send {
    let watcher = Watcher::<K, F, T> {
        has_turned_to_paging: false,
        freshness: match config.list_semantic {
            ListSemantic::MostRecent => Freshness::Latest,
            ListSemantic::Any => Freshness::Any,
        },
        server: Server { endpoint, config },
        skipped: None,
        reported_at: None,
        output: VecDeque::new(),
        types: PhantomData,
    };
    stream::unfold((watcher, State::Unsynced), |(mut watcher, mut state)| async {
        loop {
            match watcher.output.pop_front() {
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
    /// The first unreadable object that is yet to be reported, and how many there are.
    skipped: Option<(kubewire::Error, usize)>,
    /// When unreadable events were last reported.
    reported_at: Option<Instant>,
    output: VecDeque<Result<Event<T>>>,
    types: PhantomData<fn(K, F)>,
}

enum State<T> {
    Unsynced,
    Paging(Box<Page<T>>),
    BetweenPages { continue_token: String },
    Streaming { watch: Box<Watch<T>>, has_begun: bool },
    Synced { version: String },
    Watching { watch: Box<Watch<T>>, version: String },
}

impl<K, F: Watches<K>, T: From<K>> Watcher<K, F, T> {
    async fn step(&mut self, state: State<F::Decoded>) -> State<F::Decoded> {
        match state {
            State::Unsynced if self.streams_lists() => {
                match self.server.stream_list(self.freshness).await {
                    Ok(watch) => State::Streaming { watch: Box::new(watch), has_begun: false },
                    Err(kube::Error::Api(status)) if !is_passing(&status) => self.turn_to_paging(),
                    Err(error) => self.start_over(Error::WatchStartFailed(error)),
                }
            }
            State::Unsynced => match self.server.page(self.freshness, None).await {
                Ok(page) => {
                    self.begin_list();
                    State::Paging(Box::new(page))
                }
                Err(error) => self.paging_failed(Error::InitialListFailed(error)),
            },
            State::BetweenPages { continue_token } => {
                match self.server.page(Freshness::Latest, Some(continue_token)).await {
                    Ok(page) => State::Paging(Box::new(page)),
                    Err(error) => self.paging_failed(Error::InitialListFailed(error)),
                }
            }
            State::Paging(page) => self.read_page(page),
            State::Streaming { mut watch, has_begun } => {
                let next = watch.next().await;
                self.read_streaming_list(next, watch, has_begun)
            }
            State::Synced { version } => match self.server.watch(&version).await {
                Ok(watch) => State::Watching { watch: Box::new(watch), version },
                Err(kube::Error::Api(status)) if rejects_version(&status) => {
                    self.start_over(Error::WatchStartFailed(kube::Error::Api(status)))
                }
                Err(error) => {
                    self.report(Error::WatchStartFailed(error), State::Synced { version })
                }
            },
            State::Watching { mut watch, version } => {
                let next = watch.next().await;
                let state = self.read_change(next, watch, version);
                self.report_skipped_events();
                state
            }
        }
    }

    fn read_page(&mut self, mut page: Box<Page<F::Decoded>>) -> State<F::Decoded> {
        match page.next() {
            Some(Ok(object)) => self.emit(Event::InitApply(F::object(object).into())),
            Some(Err(error)) if error.item().is_some() => self.skip(error),
            Some(Err(error)) => {
                return self.paging_failed(Error::InitialListFailed(unreadable(error)));
            }
            None => {
                return match page.finish().map(|head| head.metadata) {
                    Err(error) => self.paging_failed(Error::InitialListFailed(unreadable(error))),
                    Ok(meta) if !meta.continue_.is_empty() => {
                        State::BetweenPages { continue_token: meta.continue_.into() }
                    }
                    Ok(meta) if meta.resource_version.is_empty() => {
                        self.paging_failed(Error::NoResourceVersion)
                    }
                    Ok(meta) => {
                        self.end_list();
                        State::Synced { version: meta.resource_version.into() }
                    }
                };
            }
        }
        State::Paging(page)
    }

    fn read_streaming_list(
        &mut self,
        next: Next<F::Decoded>,
        watch: Box<Watch<F::Decoded>>,
        has_begun: bool,
    ) -> State<F::Decoded> {
        let event = match next {
            Next::Lost(error) => return self.start_over(Error::WatchFailed(error)),
            Next::Event(Wire::Error(status)) => {
                return match to_kube(&status) {
                    status if is_passing(&status) => self.start_over(Error::WatchError(status)),
                    _ => self.turn_to_paging(),
                };
            }
            Next::Event(event) => Ok(event),
            Next::Unreadable(error) if error.item().is_some() && !hides_deletion(&error) => {
                Err(error)
            }
            Next::Unreadable(_) | Next::Closed => return self.turn_to_paging(),
        };
        if !has_begun {
            self.begin_list();
        }
        match event {
            Ok(Wire::Added(object) | Wire::Modified(object)) => {
                self.emit(Event::InitApply(F::object(object).into()));
            }
            Ok(Wire::Bookmark(mark))
                if mark.ends_initial_events() && !mark.resource_version().is_empty() =>
            {
                self.end_list();
                return State::Watching { watch, version: mark.resource_version().into() };
            }
            // An ordinary watch: the server has ignored the request for initial events.
            Ok(_) => return self.turn_to_paging(),
            Err(error) => self.skip(error),
        }
        State::Streaming { watch, has_begun: true }
    }

    fn read_change(
        &mut self,
        next: Next<F::Decoded>,
        watch: Box<Watch<F::Decoded>>,
        mut version: String,
    ) -> State<F::Decoded> {
        let (object, event): (_, fn(_) -> _) = match next {
            Next::Event(Wire::Added(object) | Wire::Modified(object)) => (object, Event::Apply),
            Next::Event(Wire::Deleted(object)) => (object, Event::Delete),
            Next::Event(Wire::Bookmark(mark)) => {
                if !mark.resource_version().is_empty() {
                    version = mark.resource_version().into();
                }
                return State::Watching { watch, version };
            }
            Next::Event(Wire::Error(status)) => {
                let status = to_kube(&status);
                let state = if rejects_version(&status) {
                    State::Unsynced
                } else {
                    State::Synced { version }
                };
                return self.report(Error::WatchError(status), state);
            }
            Next::Unreadable(error) => {
                // Resuming would meet broken framing again, and only a list can undo a deletion.
                let Some(item) = error.item().filter(|_| !hides_deletion(&error)) else {
                    return self.start_over(Error::WatchFailed(unreadable(error)));
                };
                let version = item.resource_version.as_ref().map_or(version, String::from);
                self.skip(error);
                return State::Watching { watch, version };
            }
            Next::Closed | Next::Lost(_) if !watch.was_futile() => {
                return State::Synced { version };
            }
            Next::Closed => {
                let error = io::Error::new(io::ErrorKind::UnexpectedEof, "the watch ended at once");
                let error = Error::WatchFailed(kube::Error::ReadEvents(error));
                return self.report(error, State::Synced { version });
            }
            Next::Lost(error) => {
                return self.report(Error::WatchFailed(error), State::Synced { version });
            }
        };
        let object = F::object(object);
        F::resource_version(&object).clone_into(&mut version);
        if version.is_empty() {
            return self.start_over(Error::NoResourceVersion);
        }
        self.emit(event(object.into()));
        State::Watching { watch, version }
    }

    /// Called only once the server has answered, since any event resets the caller's backoff.
    fn begin_list(&mut self) {
        self.skipped = None;
        self.emit(Event::Init);
    }

    fn skip(&mut self, error: kubewire::Error) {
        self.skipped.get_or_insert((error, 0)).1 += 1;
    }

    /// One error for all, or a backoff would sleep for each.
    fn report_skipped(&mut self, what: &str) {
        if let Some((first, count)) = self.skipped.take() {
            let cause = format_args!("skipped {count} of the {what}, first {first}");
            self.output.push_back(Err(Error::WatchFailed(malformed(cause))));
        }
    }

    fn report_skipped_events(&mut self) {
        let is_long_ago = |then: Instant| then.elapsed() >= REPORT_INTERVAL;
        if self.skipped.is_some() && self.reported_at.is_none_or(is_long_ago) {
            self.reported_at = Some(Instant::now());
            self.report_skipped("events");
        }
    }

    fn end_list(&mut self) {
        self.report_skipped("listed objects");
        self.emit(Event::InitDone);
        // A later list must not take the cache back in time.
        self.freshness = Freshness::Latest;
    }

    fn streams_lists(&self) -> bool {
        self.server.config.initial_list_strategy == InitialListStrategy::StreamingList
            && !self.has_turned_to_paging
    }

    fn turn_to_paging(&mut self) -> State<F::Decoded> {
        self.has_turned_to_paging = true;
        State::Unsynced
    }

    /// If pages fail too, what stopped a streaming list need not have been a lack of support.
    fn paging_failed(&mut self, error: Error) -> State<F::Decoded> {
        self.has_turned_to_paging = false;
        self.start_over(error)
    }

    fn emit(&mut self, event: Event<T>) {
        self.output.push_back(Ok(event));
    }

    fn report(&mut self, error: Error, then: State<F::Decoded>) -> State<F::Decoded> {
        self.output.push_back(Err(error));
        then
    }

    fn start_over(&mut self, error: Error) -> State<F::Decoded> {
        self.report(error, State::Unsynced)
    }
}

/// Whether a streaming list failed for a reason that says nothing of the server's support for it.
fn is_passing(status: &Status) -> bool {
    matches!(status.code, 401 | 410 | 429 | 502..=504)
}

/// Whether the version is too old for the server, or too new, as after a restore from a backup.
fn rejects_version(status: &Status) -> bool {
    let mut causes = status.details.iter().flat_map(|details| &details.causes);
    status.code == 410 || causes.any(|cause| cause.reason == "ResourceVersionTooLarge")
}

/// Whether the unreadable event may have been a deletion.
fn hides_deletion(error: &kubewire::Error) -> bool {
    let event_type = error.item().and_then(|item| item.event_type.as_deref());
    !matches!(event_type, Some("ADDED" | "MODIFIED" | "BOOKMARK"))
}
