//! An API whose reads come from a cache, and whose applies are sent only if they change something.

mod shared_watch;

use std::fmt;
use std::future::poll_fn;
use std::hash::Hash;
use std::sync::{Arc, Mutex, PoisonError};
use std::task::Poll;

use futures_util::{Stream, StreamExt};
use kube::Result;
use kube::api::{ListParams, PatchParams};
use kube::runtime::reflector::ObjectRef;
use kube::runtime::watcher::{self, Config, Event};
use kubewire::patch;
use serde::Serialize;

use self::shared_watch::SharedWatch;
use crate::packed::store::DynamicType;
use crate::watcher::backoff::with_backoff;
use crate::{Api, IntoApi, Native, PackedResource, PackedStore, Watches, Writes, packed};

/// The children of a [`Controller`](crate::Controller), or other objects that its reconciler reads,
/// from the controller's own watch of them. Clones share the cache.
///
/// ```no_run
/// use kube::{api::PatchParams, runtime::watcher::Config};
/// use kubewire::api::{apps::v1::Deployment, core::v1::Service};
/// use kubewire_kube::{Api, CachedApi, Controller};
///
/// # async fn example(client: kube::Client, wanted: Deployment) -> kube::Result<()> {
/// let deployments = CachedApi::new(Api::<Deployment>::all(client.clone()), Config::default());
/// let controller = Controller::new(Api::<Service>::all(client), Config::default()).owns_cached(&deployments);
///
/// // In the reconciler:
/// let live = deployments.apply(&PatchParams::apply("me").force(), &wanted).await?;
/// # Ok(()) }
/// ```
///
/// Each read and apply waits until the cache has its first list, and asks the server if that list has failed.
/// So does a cache that no controller holds, as in a unit test. Several controllers may share one.
///
/// Leave out the parameter `F`: for the types that `kube::Api` takes, write [`SerdeCachedApi<K>`].
pub struct CachedApi<K: 'static, F: Watches<K> = Native>
where
    DynamicType<K, F>: Eq + Hash,
{
    api: Api<K, F>,
    config: Config,
    store: PackedStore<K, F>,
    watch: Arc<SharedWatch<PackedResource<K, F>>>,
    state: Arc<Mutex<State>>,
}

/// How the first list has gone so far.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum State {
    Waiting,
    Failed,
    Listed,
}

/// The [`CachedApi`] of a `kube::Api<K>` or a [`SerdeApi<K>`](crate::SerdeApi).
pub type SerdeCachedApi<K> = CachedApi<K, crate::ViaSerde>;

impl<K, F: Watches<K>> CachedApi<K, F>
where
    DynamicType<K, F>: Clone + Default + Eq + Hash + Send + Sync,
{
    /// A cache of the objects that `config` selects. It is [packed](crate::packed()), and has their
    /// managedFields: all of them, or those that the API's decoder
    /// [keeps of one manager](kubewire::Decoder::keep_managed_fields_of).
    pub fn new(api: impl IntoApi<Object = K, Family = F>, config: Config) -> CachedApi<K, F> {
        let api = api.into_api();
        let decoder = api.endpoint.decoder.clone().skip_managed_fields(false);
        let (api, state) = (api.with_decoder(decoder), Arc::new(Mutex::new(State::Waiting)));
        let noted = state.clone();
        let note = move |item: &watcher::Result<Event<PackedResource<K, F>>>| {
            let mut state = noted.lock().unwrap_or_else(PoisonError::into_inner);
            match (item, *state) {
                (Ok(Event::InitDone), _) => *state = State::Listed,
                (Err(_), State::Waiting) => *state = State::Failed,
                _ => {}
            }
        };
        let (store, events) =
            PackedStore::reflect(crate::watcher(packed(api.clone()), config.clone()));
        let watch = SharedWatch::new(with_backoff(events).inspect(note).boxed());
        CachedApi { api, config, store, watch, state }
    }

    /// The events, each once the cache has it. They pause after an error.
    pub(crate) fn events(
        &self,
    ) -> impl Stream<Item = watcher::Result<Event<PackedResource<K, F>>>> + Send + use<K, F> {
        self.watch.read()
    }

    /// The cache, for its [indexes](PackedStore::index), once it has its first list. It may be asked
    /// for before the controller runs. `None` if no controller holds it.
    pub async fn store(&self) -> Option<&PackedStore<K, F>> {
        self.store_by(State::Listed).await
    }

    /// The cache, unless the server must be asked.
    async fn cache(&self) -> Option<&PackedStore<K, F>> {
        self.store_by(State::Failed).await
    }

    /// Waits until the state is at least `enough`. It drives the watch itself, since a controller
    /// does not before it runs, or while it shuts down.
    async fn store_by(&self, enough: State) -> Option<&PackedStore<K, F>> {
        let state = || *self.state.lock().unwrap_or_else(PoisonError::into_inner);
        if !self.watch.has_readers() {
            return None;
        } else if state() < enough {
            let mut events = self.watch.read();
            poll_fn(|cx| {
                while state() < enough && matches!(events.poll_next_unpin(cx), Poll::Ready(Some(_)))
                {
                }
                if state() < enough { Poll::Pending } else { Poll::Ready(()) }
            })
            .await;
        }
        (state() == State::Listed).then_some(&self.store)
    }

    /// The object of this namespace and name, or `None` if the cache has none. The namespace is empty
    /// for a kind that has none, and may be for an API of one namespace.
    ///
    /// # Errors
    ///
    /// Fails if the API is of another namespace. Without a cache, it fails as a request can.
    pub async fn get_opt(&self, namespace: &str, name: &str) -> Result<Option<K>> {
        let api = self.api.within(namespace)?;
        let Some(store) = self.cache().await else { return api.get_opt(name).await };
        let mut key = ObjectRef::new(name);
        key.namespace = api.namespace().map(str::to_owned);
        Ok(store.get(&key).map(|object| object.unpack()))
    }

    /// The objects that have `owner` among their owners, in no order.
    ///
    /// # Errors
    ///
    /// Without a cache, it fails as a request can.
    pub async fn owned_by(&self, owner: &impl kube::Resource) -> Result<Vec<K>> {
        let uid = owner.meta().uid.as_deref().unwrap_or_default();
        let owned = match self.cache().await {
            Some(store) => store.owned_by(uid),
            None => {
                let (label_selector, field_selector) =
                    (self.config.label_selector.clone(), self.config.field_selector.clone());
                let params = ListParams { label_selector, field_selector, ..ListParams::default() };
                let mut all = packed(self.api.clone()).list(&params).await?.items;
                all.retain(|it| {
                    kube::ResourceExt::owner_references(it).iter().any(|it| it.uid == uid)
                });
                all
            }
        };
        Ok(owned.iter().map(PackedResource::unpack).collect())
    }

    /// [Applies](Api::apply) `wanted` unless the cache says that this would
    /// [change nothing](patch::is_applied), and gives the live object either way.
    ///
    /// If the cache is behind, the event that brings it up to date reconciles the owner again.
    ///
    /// # Errors
    ///
    /// Fails as [`Api::apply`] does.
    pub async fn apply(&self, params: &PatchParams, wanted: &K) -> Result<K>
    where
        K: Serialize,
        F: Writes<K>,
    {
        match self.live(params, wanted, patch::is_applied).await? {
            Some(live) => Ok(live),
            None => self.api.apply(params, wanted).await,
        }
    }

    /// Like [`apply`](Self::apply), for the [status](Api::apply_status).
    ///
    /// # Errors
    ///
    /// Fails as [`Api::apply`] does.
    pub async fn apply_status(&self, params: &PatchParams, wanted: &K) -> Result<K>
    where
        K: Serialize,
        F: Writes<K>,
    {
        match self.live(params, wanted, patch::is_status_applied).await? {
            Some(live) => Ok(live),
            None => self.api.apply_status(params, wanted).await,
        }
    }

    /// The cached object, if `wanted` is applied to it.
    async fn live(
        &self,
        params: &PatchParams,
        wanted: &K,
        is_applied: fn(&K, &K, &str) -> bool,
    ) -> Result<Option<K>> {
        let (Some(manager), Some(_)) = (&params.field_manager, self.cache().await) else {
            return Ok(None);
        };
        let live = self.get_opt(F::namespace(wanted), F::name(wanted)).await?;
        Ok(live.filter(|live| is_applied(wanted, live, manager)))
    }
}

impl<K, F: Watches<K>> Clone for CachedApi<K, F>
where
    DynamicType<K, F>: Clone + Eq + Hash,
{
    fn clone(&self) -> Self {
        let CachedApi { api, config, store, watch, state } = self;
        CachedApi {
            api: api.clone(),
            config: config.clone(),
            store: store.clone(),
            watch: watch.clone(),
            state: state.clone(),
        }
    }
}

impl<K, F: Watches<K>> fmt::Debug for CachedApi<K, F>
where
    DynamicType<K, F>: Eq + Hash,
{
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("CachedApi").field(&self.api).finish()
    }
}
