//! A controller whose objects, or whose children, are kept packed.

use std::hash::Hash;
use std::sync::Arc;
use std::time::Duration;

use futures_util::{Stream, StreamExt, stream};
use kube::Resource;
use kube::runtime::Controller as Inner;
use kube::runtime::reflector::{ObjectRef, Store};

use super::cache::{Cache, Caches, Events};
use super::retype;
use crate::packed::store::DynamicType;
use crate::{CachedApi, Controller, Native, PackedResource, PackedStore, Watches};

impl<K, S> Controller<K, S>
where
    K: Resource<DynamicType: Clone + Eq + Hash> + 'static,
    S: Cache<K>,
{
    /// Like [`owns`](Controller::owns), and it fills the cache of `children`. That has each change
    /// before the owner is reconciled for it.
    pub fn owns_cached<O, F>(self, children: &CachedApi<O, F>) -> Self
    where
        F: Watches<O, Watched: Resource<DynamicType = ()>>,
    {
        let (this, touched) = self.related(children.events());
        this.map(|inner| inner.owns_stream(touched))
    }

    /// Like [`watches`](Controller::watches), and it fills the cache of `others`.
    pub fn watches_cached<O, F, I>(
        self,
        others: &CachedApi<O, F>,
        mapper: impl Fn(F::Watched) -> I + Send + Sync + 'static,
    ) -> Self
    where
        F: Watches<O, Watched: Resource<DynamicType = ()>>,
        I: IntoIterator<Item = ObjectRef<K>, IntoIter: Send> + 'static,
    {
        let (this, touched) = self.related(others.events());
        let mapper = move |other: PackedResource<O, F>| {
            mapper(other.unpack().into()).into_iter().map(retype::<K, S::Kept>)
        };
        this.map(|inner| inner.watches_stream(touched, mapper))
    }
}

// There is no `with_config`. kube's `Config` cannot be read, so one that set only the debouncing
// would lift the limit unnoticed.
impl<O, F: Watches<O>> Controller<F::Watched, PackedStore<O, F>>
where
    DynamicType<O, F>: Clone + Eq + Hash,
{
    /// Sets how many objects are unpacked and reconciled at once. The default is 64, and 0 is no limit.
    pub fn concurrency(self, limit: u16) -> Self {
        self.configure(|config| config.concurrency(limit))
    }

    /// Sets the debouncing, as kube's `Config::debounce` does.
    pub fn debounce(self, period: Duration) -> Self {
        self.configure(|config| config.debounce(period))
    }
}

impl<O, F: Watches<O>> Cache<F::Watched> for PackedStore<O, F>
where
    DynamicType<O, F>: Clone + Eq + Hash,
{
    type Kept = PackedResource<O, F>;

    /// Each reconciliation holds an unpacked object, and the first list makes all of them due at once.
    const CONCURRENCY: u16 = 64;

    fn fill(
        events: Events<Self::Kept>,
        dynamic_type: DynamicType<O, F>,
    ) -> (Self, Events<Self::Kept>) {
        let (store, events) = PackedStore::reflect_with(events, dynamic_type);
        (store, events.boxed())
    }

    fn version(kept: &Self::Kept) -> String {
        kept.version()
    }

    fn kept(&self) -> Store<Self::Kept> {
        self.objects.clone()
    }

    fn to_reconcile(kept: Arc<Self::Kept>) -> Arc<F::Watched> {
        Arc::new(kept.unpack().into())
    }

    /// kube's own would leave a copy of the metadata in every object.
    fn reconcile_all_on(
        &self,
        controller: Inner<Self::Kept>,
        trigger: impl Stream<Item = ()> + Send + 'static,
    ) -> Inner<Self::Kept> {
        let store = self.clone();
        controller.reconcile_on(trigger.flat_map(move |()| {
            let dynamic_type = store.dynamic_type.clone();
            stream::iter(store.objects.state()).map(move |it| it.key_with(dynamic_type.clone()))
        }))
    }
}

impl<O: 'static, F: Watches<O>> Caches<PackedResource<O, F>> for Native
where
    DynamicType<O, F>: Eq + Hash,
{
    type Store = PackedStore<O, F>;
}
