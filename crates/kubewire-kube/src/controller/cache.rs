//! The two stores in which a controller can keep its objects. Other crates cannot name these traits.

use std::fmt::Debug;
use std::hash::Hash;
use std::sync::Arc;

use futures_util::stream::{self, BoxStream};
use futures_util::{Stream, StreamExt};
use kube::Resource;
use kube::runtime::Controller as Inner;
use kube::runtime::controller::Config;
use kube::runtime::reflector::{Store, store::Writer};
use kube::runtime::watcher::{Event, Result};
use kubewire::HasMetadata;
use serde::de::DeserializeOwned;

use crate::packed::store::DynamicType;
use crate::watcher::skipped::earlier_versions;
use crate::{Native, PackedResource, PackedStore, Shared, ViaSerde, Watches};

/// Each reconciliation holds an unpacked object, and the first list makes all of them due at once.
const UNPACKED_AT_ONCE: u16 = 64;

type Events<T> = BoxStream<'static, Result<Event<T>>>;

/// A store of what the reconciler gets as a `K`.
pub trait Cache<K: Resource<DynamicType: Eq + Hash>>: Clone + 'static {
    type Kept: Resource<DynamicType = K::DynamicType>
        + Clone
        + Debug
        + DeserializeOwned
        + Send
        + Sync
        + 'static;

    fn fill(events: Events<Self::Kept>, dynamic_type: K::DynamicType)
    -> (Self, Events<Self::Kept>);
    fn version(kept: &Self::Kept) -> String;
    fn kept(&self) -> Store<Self::Kept>;
    fn to_reconcile(kept: Arc<Self::Kept>) -> Arc<K>;
    fn adjust(config: Config) -> Config;
    fn reconcile_all_on(
        &self,
        controller: Inner<Self::Kept>,
        trigger: impl Stream<Item = ()> + Send + 'static,
    ) -> Inner<Self::Kept>;
}

impl<K> Cache<K> for Store<K>
where
    K: Resource + Clone + Debug + DeserializeOwned + Send + Sync + 'static,
    K::DynamicType: Clone + Eq + Hash,
{
    type Kept = K;

    fn fill(events: Events<K>, dynamic_type: K::DynamicType) -> (Store<K>, Events<K>) {
        let mut writer = Writer::new(dynamic_type.clone());
        let store = writer.as_reader();
        let reader = store.clone();
        let events = events.inspect(move |item| match item {
            Ok(event) => writer.apply_watcher_event(event),
            Err(error) => {
                for object in earlier_versions(error, &reader, &dynamic_type) {
                    writer.apply_watcher_event(&Event::InitApply(K::clone(&object)));
                }
            }
        });
        (store, events.boxed())
    }

    fn version(kept: &K) -> String {
        kept.meta().resource_version.clone().unwrap_or_default()
    }

    fn kept(&self) -> Store<K> {
        self.clone()
    }

    fn to_reconcile(kept: Arc<K>) -> Arc<K> {
        kept
    }

    fn adjust(config: Config) -> Config {
        config
    }

    fn reconcile_all_on(
        &self,
        controller: Inner<K>,
        trigger: impl Stream<Item = ()> + Send + 'static,
    ) -> Inner<K> {
        controller.reconcile_all_on(trigger)
    }
}

impl<O, F: Watches<O>> Cache<F::Watched> for PackedStore<O, F>
where
    DynamicType<O, F>: Clone + Eq + Hash,
{
    type Kept = PackedResource<O, F>;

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

    fn adjust(config: Config) -> Config {
        // It has neither getters nor `==`.
        let is_unbounded = format!("{config:?}") == format!("{:?}", config.clone().concurrency(0));
        if is_unbounded { config.concurrency(UNPACKED_AT_ONCE) } else { config }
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

/// The store for an `Api<O, Self>`.
pub trait Caches<O> {
    type Store;
}

impl<O: HasMetadata> Caches<O> for Native {
    type Store = Store<Shared<O>>;
}

impl<O: Resource<DynamicType: Eq + Hash> + 'static> Caches<O> for ViaSerde {
    type Store = Store<O>;
}

impl<O: 'static, F: Watches<O>> Caches<PackedResource<O, F>> for Native
where
    DynamicType<O, F>: Eq + Hash,
{
    type Store = PackedStore<O, F>;
}
