//! kube's controller on this crate's watcher.

use std::error::Error;
use std::fmt::Debug;
use std::hash::Hash;
use std::sync::Arc;
use std::time::Duration;

use futures_util::{Stream, TryFuture, TryStreamExt};
use kube::Resource;
use kube::runtime::controller::{self, Action};
use kube::runtime::reflector::{ObjectRef, Store, store::Writer};
use kube::runtime::utils::Backoff;
use kube::runtime::watcher::{self, Config, Event};
use kube::runtime::{Controller as Inner, WatchStreamExt};
use serde::de::DeserializeOwned;

use crate::watcher::backoff::with_backoff;
use crate::{IntoApi, Watches, watcher as watch};

/// kube's `Controller`, over protobuf. The methods have the names and the parameters of kube's, and
/// take a `kube::Api` or an [`Api`](crate::Api), so moving to it is a change of one `use`.
///
/// ```no_run
/// use std::sync::Arc;
///
/// use futures_util::StreamExt;
/// use kube::runtime::{controller::Action, watcher::Config};
/// use kubewire::api::core::v1::{Pod, Service};
/// use kubewire_kube::{Api, Controller, Shared};
///
/// async fn reconcile(service: Arc<Shared<Service>>, _: Arc<()>) -> kube::Result<Action> {
///     println!("{} or one of its pods has changed", service.metadata.name);
///     Ok(Action::await_change())
/// }
///
/// # async fn example(client: kube::Client) {
/// Controller::new(Api::<Service>::all(client.clone()), Config::default())
///     .owns(Api::<Pod>::all(client), Config::default())
///     .run(reconcile, |_, _, _| Action::await_change(), Arc::new(()))
///     .for_each(async |result| drop(result.inspect_err(|error| eprintln!("{error}"))))
///     .await;
/// # }
/// ```
///
/// It differs from kube's in two ways:
///
/// - Each watch backs off on its own, so there is no `trigger_backoff`. The pause doubles from half
///   a second up to 30, or up to 4 while the server cannot be reached, and is up to half as long
///   again at random.
/// - When a watch of `owns` or `watches` has had to list again, every object is reconciled, since a
///   list does not tell what was deleted in the meantime.
#[must_use]
pub struct Controller<K>(Inner<K>)
where
    K: Resource<DynamicType: Eq + Hash> + Clone + Debug + 'static;

impl<K> Controller<K>
where
    K: Resource + Clone + Debug + DeserializeOwned + Send + Sync + 'static,
    K::DynamicType: Clone + Eq + Hash,
{
    /// Reconciles the objects of `api` when they change.
    pub fn new<O, F>(api: impl IntoApi<Object = O, Family = F>, config: Config) -> Controller<K>
    where
        O: 'static,
        F: Watches<O, Watched = K>,
        K::DynamicType: Default,
    {
        Controller::new_with(api, config, Default::default())
    }

    /// Like [`new`](Controller::new), for a `DynamicObject`.
    pub fn new_with<O, F>(
        api: impl IntoApi<Object = O, Family = F>,
        config: Config,
        dynamic_type: K::DynamicType,
    ) -> Controller<K>
    where
        O: 'static,
        F: Watches<O, Watched = K>,
    {
        let writer = Writer::new(dynamic_type.clone());
        let store = writer.as_reader();
        let changed = with_backoff(watch(api.into_api(), config)).reflect(writer).applied_objects();
        Controller(Inner::for_stream_with(changed, store, dynamic_type).trigger_backoff(NoPause))
    }

    /// Reconciles the objects that a stream of your own yields, as they are in `store`.
    pub fn for_stream(
        changed: impl Stream<Item = watcher::Result<K>> + Send + 'static,
        store: Store<K>,
    ) -> Controller<K>
    where
        K::DynamicType: Default,
    {
        Controller(Inner::for_stream(with_backoff(changed), store).trigger_backoff(NoPause))
    }

    /// Also reconciles an object when one that it owns changes. Only their metadata is fetched.
    pub fn owns<O, F>(self, api: impl IntoApi<Object = O, Family = F>, config: Config) -> Self
    where
        F: Watches<O, Watched: Resource<DynamicType = ()>>,
    {
        self.owns_with(api, (), config)
    }

    /// Like [`owns`](Controller::owns), for a `DynamicObject`.
    pub fn owns_with<O, F>(
        self,
        api: impl IntoApi<Object = O, Family = F>,
        dynamic_type: <F::Watched as Resource>::DynamicType,
        config: Config,
    ) -> Self
    where
        F: Watches<O, Watched: Resource<DynamicType: Clone + Debug + Eq + Hash>>,
    {
        let (inner, touched) = self.related(watch(api.into_api().metadata_only(), config));
        Controller(inner.owns_stream_with(touched, dynamic_type))
    }

    /// Like [`owns`](Controller::owns), for a stream of your own.
    pub fn owns_stream<Child: Resource<DynamicType = ()> + Send + 'static>(
        self,
        touched: impl Stream<Item = watcher::Result<Child>> + Send + 'static,
    ) -> Self {
        Controller(self.0.owns_stream(with_backoff(touched)))
    }

    /// Also reconciles the objects that `mapper` names when an object of `api` changes.
    pub fn watches<O, F, I>(
        self,
        api: impl IntoApi<Object = O, Family = F>,
        config: Config,
        mapper: impl Fn(F::Watched) -> I + Send + Sync + 'static,
    ) -> Self
    where
        O: 'static,
        F: Watches<O, Watched: Clone + Debug + DeserializeOwned>,
        <F::Watched as Resource>::DynamicType: Clone + Debug + Default,
        I: IntoIterator<Item = ObjectRef<K>, IntoIter: Send> + 'static,
    {
        self.watches_with(api, Default::default(), config, mapper)
    }

    /// Like [`watches`](Controller::watches), for a `DynamicObject`.
    pub fn watches_with<O, F, I>(
        self,
        api: impl IntoApi<Object = O, Family = F>,
        dynamic_type: <F::Watched as Resource>::DynamicType,
        config: Config,
        mapper: impl Fn(F::Watched) -> I + Send + Sync + 'static,
    ) -> Self
    where
        O: 'static,
        F: Watches<O, Watched: Clone + Debug + DeserializeOwned>,
        <F::Watched as Resource>::DynamicType: Clone + Debug,
        I: IntoIterator<Item = ObjectRef<K>, IntoIter: Send> + 'static,
    {
        let (inner, touched) = self.related(watch(api.into_api(), config));
        Controller(inner.watches_stream_with(touched, mapper, dynamic_type))
    }

    /// Like [`watches`](Controller::watches), for a stream of your own.
    pub fn watches_stream<Other, I>(
        self,
        touched: impl Stream<Item = watcher::Result<Other>> + Send + 'static,
        mapper: impl Fn(Other) -> I + Send + Sync + 'static,
    ) -> Self
    where
        Other: Resource + Clone + Debug + DeserializeOwned + Send + 'static,
        Other::DynamicType: Clone + Debug + Default,
        I: IntoIterator<Item = ObjectRef<K>, IntoIter: Send> + 'static,
    {
        Controller(self.0.watches_stream(with_backoff(touched), mapper))
    }

    /// Also reconciles each object that `trigger` names.
    pub fn reconcile_on(self, trigger: impl Stream<Item = ObjectRef<K>> + Send + 'static) -> Self {
        Controller(self.0.reconcile_on(trigger))
    }

    /// Also reconciles every object whenever `trigger` yields.
    pub fn reconcile_all_on(self, trigger: impl Stream<Item = ()> + Send + 'static) -> Self {
        Controller(self.0.reconcile_all_on(trigger))
    }

    /// Sets the concurrency and the debouncing.
    pub fn with_config(self, config: controller::Config) -> Self {
        Controller(self.0.with_config(config))
    }

    /// When `trigger` is ready, finishes the reconciliations that are due, and ends.
    pub fn graceful_shutdown_on(
        self,
        trigger: impl Future<Output = ()> + Send + Sync + 'static,
    ) -> Self {
        Controller(self.0.graceful_shutdown_on(trigger))
    }

    /// Ends gracefully on Ctrl-C or SIGTERM, and at once on a second one.
    #[cfg(all(any(unix, windows), not(target_os = "emscripten")))]
    pub fn shutdown_on_signal(self) -> Self {
        Controller(self.0.shutdown_on_signal())
    }

    /// The cache of the objects that are reconciled.
    pub fn store(&self) -> Store<K> {
        self.0.store()
    }

    /// The results of the reconciliations, and the errors of the watches. Nothing happens unless
    /// this stream is polled.
    #[allow(clippy::type_complexity, reason = "it is the type of kube's")]
    pub fn run<R, Context>(
        self,
        reconcile: impl FnMut(Arc<K>, Arc<Context>) -> R,
        on_error: impl Fn(Arc<K>, &R::Error, Arc<Context>) -> Action,
        context: Arc<Context>,
    ) -> impl Stream<Item = Result<(ObjectRef<K>, Action), controller::Error<R::Error, watcher::Error>>>
    where
        K::DynamicType: Debug + Unpin,
        R: TryFuture<Ok = Action, Error: Error + Send + 'static> + Send + 'static,
    {
        self.0.run(reconcile, on_error, context)
    }

    /// The objects that `events` touch, and a controller that reconciles all after a repeated list.
    fn related<T: Send>(
        self,
        events: impl Stream<Item = watcher::Result<Event<T>>> + Send,
    ) -> (Inner<K>, impl Stream<Item = watcher::Result<T>> + Send) {
        let (sender, relisted) = futures_channel::mpsc::unbounded();
        let mut has_listed = false;
        let events = with_backoff(events).inspect_ok(move |event| {
            if matches!(event, Event::InitDone) && std::mem::replace(&mut has_listed, true) {
                let _controller_has_ended = sender.unbounded_send(());
            }
        });
        (self.0.reconcile_all_on(relisted), events.touched_objects())
    }
}

/// Stands in for the one backoff with which kube would stop every watch for the error of any.
struct NoPause;

impl Iterator for NoPause {
    type Item = Duration;

    fn next(&mut self) -> Option<Duration> {
        Some(Duration::ZERO)
    }
}

impl Backoff for NoPause {
    fn reset(&mut self) {}
}
