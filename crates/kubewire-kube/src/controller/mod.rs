//! kube's controller on this crate's watcher.

mod cache;
mod catch_up;
#[cfg(feature = "packed")]
mod packed;

use std::error::Error;
use std::fmt::Debug;
use std::hash::Hash;
use std::sync::Arc;
use std::time::Duration;

use futures_util::{Stream, StreamExt, TryFuture, TryStreamExt, future};
use kube::Resource;
use kube::runtime::controller::{self, Action};
use kube::runtime::reflector::{ObjectRef, Store};
use kube::runtime::utils::Backoff;
use kube::runtime::watcher::{self, Config, Event};
use kube::runtime::{Controller as Inner, WatchStreamExt};
use serde::de::DeserializeOwned;

use self::cache::{Cache, Caches};
use self::catch_up::catch_up;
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
/// It has no methods for kube's shared streams, and no `_with` forms of those for streams. Otherwise
/// it differs from kube's in these ways:
///
/// - Each watch backs off on its own, so there is no `trigger_backoff`. The pause doubles from half
///   a second up to 30, or up to 4 while the server cannot be reached, plus up to 50% of
///   jitter.
/// - When its own watch has had to list again, every object is reconciled once the store has the new
///   list. An object that no longer decodes keeps its earlier version there.
/// - When a watch of `owns` or `watches` lists again, or gets its first list after reconciliations
///   have begun, every object is reconciled, since a list does not tell what was deleted before it.
///
/// `S` is its store: kube's, or a `PackedStore` if the API is `packed`. Then it reconciles at most 64
/// objects at once by default, and has `concurrency` and `debounce` in place of `with_config`.
#[must_use]
pub struct Controller<K, S = Store<K>>
where
    K: Resource<DynamicType: Eq + Hash> + 'static,
    S: Cache<K>,
{
    inner: Inner<S::Kept>,
    store: S,
    config: controller::Config,
}

impl<K, S> Controller<K, S>
where
    K: Resource + 'static,
    K::DynamicType: Clone + Eq + Hash,
    S: Cache<K>,
{
    /// Reconciles the objects of `api` when they change.
    pub fn new<O, F>(api: impl IntoApi<Object = O, Family = F>, config: Config) -> Self
    where
        O: 'static,
        F: Watches<O, Watched = S::Kept> + Caches<O, Store = S>,
        K::DynamicType: Default,
    {
        Self::new_with(api, config, Default::default())
    }

    /// Like [`new`](Controller::new), for a `DynamicObject`.
    pub fn new_with<O, F>(
        api: impl IntoApi<Object = O, Family = F>,
        config: Config,
        dynamic_type: K::DynamicType,
    ) -> Self
    where
        O: 'static,
        F: Watches<O, Watched = S::Kept> + Caches<O, Store = S>,
    {
        let events = with_backoff(watch(api.into_api(), config)).boxed();
        let (store, events) = S::fill(events, dynamic_type.clone());
        // The store takes a list only when it is whole. kube holds reconciliations back for the first
        // list, but those of a later one would see the old objects.
        let (sender, relisted) = futures_channel::mpsc::unbounded();
        let mut has_listed = false;
        let events = events.try_filter(move |event| {
            if matches!(event, Event::InitDone) && std::mem::replace(&mut has_listed, true) {
                let _controller_has_ended = sender.unbounded_send(());
            }
            future::ready(!(has_listed && matches!(event, Event::InitApply(_))))
        });
        let inner = Inner::for_stream_with(events.applied_objects(), store.kept(), dynamic_type);
        Self::on(inner, store).reconcile_all_on(relisted)
    }

    /// Reconciles the objects that a stream of your own yields, as they are in `store`. One that comes
    /// before the store has it, as during a list, is reconciled again when it is there.
    pub fn for_stream(
        changed: impl Stream<Item = watcher::Result<S::Kept>> + Send + 'static,
        store: S,
    ) -> Self
    where
        K::DynamicType: Default,
    {
        let (changed, arrived) = catch_up(with_backoff(changed), store.kept(), S::version);
        Self::on(Inner::for_stream(changed, store.kept()).reconcile_on(arrived), store)
    }

    fn on(inner: Inner<S::Kept>, store: S) -> Self {
        let config = controller::Config::default();
        Controller { inner: inner.trigger_backoff(NoPause), store, config }
            .configure(|config| config.concurrency(S::CONCURRENCY))
    }

    fn configure(self, change: impl FnOnce(controller::Config) -> controller::Config) -> Self {
        Controller { config: change(self.config), ..self }
    }

    fn map(self, change: impl FnOnce(Inner<S::Kept>) -> Inner<S::Kept>) -> Self {
        Controller { inner: change(self.inner), ..self }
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
        let (this, touched) =
            self.related(with_backoff(watch(api.into_api().metadata_only(), config)));
        this.map(|inner| inner.owns_stream_with(touched, dynamic_type))
    }

    /// Like [`owns`](Controller::owns), for a stream of your own.
    pub fn owns_stream<Child: Resource<DynamicType = ()> + Send + 'static>(
        self,
        touched: impl Stream<Item = watcher::Result<Child>> + Send + 'static,
    ) -> Self {
        self.map(|inner| inner.owns_stream(with_backoff(touched)))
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
        let (this, touched) = self.related(with_backoff(watch(api.into_api(), config)));
        let mapper = move |other| mapper(other).into_iter().map(retype::<K, S::Kept>);
        this.map(|inner| inner.watches_stream_with(touched, mapper, dynamic_type))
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
        let mapper = move |other| mapper(other).into_iter().map(retype::<K, S::Kept>);
        self.map(|inner| inner.watches_stream(with_backoff(touched), mapper))
    }

    /// Also reconciles each object that `trigger` names.
    pub fn reconcile_on(self, trigger: impl Stream<Item = ObjectRef<K>> + Send + 'static) -> Self {
        self.map(|inner| inner.reconcile_on(trigger.map(retype::<K, S::Kept>)))
    }

    /// Also reconciles every object whenever `trigger` yields.
    pub fn reconcile_all_on(self, trigger: impl Stream<Item = ()> + Send + 'static) -> Self {
        Controller { inner: self.store.reconcile_all_on(self.inner, trigger), ..self }
    }

    /// When `trigger` is ready, finishes the reconciliations that are due, and ends.
    pub fn graceful_shutdown_on(
        self,
        trigger: impl Future<Output = ()> + Send + Sync + 'static,
    ) -> Self {
        self.map(|inner| inner.graceful_shutdown_on(trigger))
    }

    /// Ends gracefully on Ctrl-C or SIGTERM, and at once on a second one.
    #[cfg(all(any(unix, windows), not(target_os = "emscripten")))]
    pub fn shutdown_on_signal(self) -> Self {
        self.map(|inner| inner.shutdown_on_signal())
    }

    /// The cache of the objects that are reconciled.
    pub fn store(&self) -> S {
        self.store.clone()
    }

    /// The results of the reconciliations, and the errors of the watches. Nothing happens unless
    /// this stream is polled.
    #[allow(clippy::type_complexity, reason = "it is the type of kube's")]
    pub fn run<R, Context>(
        self,
        mut reconcile: impl FnMut(Arc<K>, Arc<Context>) -> R,
        on_error: impl Fn(Arc<K>, &R::Error, Arc<Context>) -> Action,
        context: Arc<Context>,
    ) -> impl Stream<Item = Result<(ObjectRef<K>, Action), controller::Error<R::Error, watcher::Error>>>
    where
        K::DynamicType: Debug + Unpin,
        R: TryFuture<Ok = Action, Error: Error + Send + 'static> + Send + 'static,
    {
        let results = self.inner.with_config(self.config).run(
            move |kept, context| reconcile(S::to_reconcile(kept), context),
            move |kept, error, context| on_error(S::to_reconcile(kept), error, context),
            context,
        );
        results.map_ok(|(key, action)| (retype::<S::Kept, K>(key), action))
    }

    /// The objects that `events` touch, and a controller that reconciles all after a list that began
    /// when it had objects. Their reconciliations may have seen something that the list lacks.
    fn related<T: Send>(
        self,
        events: impl Stream<Item = watcher::Result<Event<T>>> + Send,
    ) -> (Self, impl Stream<Item = watcher::Result<T>> + Send) {
        let (sender, relisted) = futures_channel::mpsc::unbounded();
        let (store, mut is_late) = (self.store.kept(), false);
        let events = events.inspect_ok(move |event| match event {
            Event::Init => is_late = !store.is_empty(),
            Event::InitDone if is_late => drop(sender.unbounded_send(())),
            _ => {}
        });
        (self.reconcile_all_on(relisted), events.touched_objects())
    }
}

impl<K> Controller<K>
where
    K: Resource + Clone + Debug + DeserializeOwned + Send + Sync + 'static,
    K::DynamicType: Clone + Eq + Hash,
{
    /// Sets the concurrency and the debouncing.
    pub fn with_config(self, config: controller::Config) -> Self {
        self.configure(|_| config)
    }
}

/// The same key, between an object and its packed form.
fn retype<From, To>(key: ObjectRef<From>) -> ObjectRef<To>
where
    From: Resource<DynamicType: Clone>,
    To: Resource<DynamicType = From::DynamicType>,
{
    let dynamic_type = key.dyntype.clone();
    key.into_kind_unchecked(dynamic_type)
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
