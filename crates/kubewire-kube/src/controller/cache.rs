//! The store in which a controller keeps its objects. Other crates cannot name these traits.

use std::fmt::Debug;
use std::hash::Hash;
use std::sync::Arc;

use futures_util::stream::BoxStream;
use futures_util::{Stream, StreamExt};
use kube::Resource;
use kube::runtime::Controller as Inner;
use kube::runtime::reflector::{Store, store::Writer};
use kube::runtime::watcher::{Event, Result};
use kubewire::HasMetadata;
use serde::de::DeserializeOwned;

use crate::watcher::skipped::earlier_versions;
use crate::{Native, Shared, ViaSerde};

pub(super) type Events<T> = BoxStream<'static, Result<Event<T>>>;

/// A store of what the reconciler gets as a `K`.
pub trait Cache<K: Resource<DynamicType: Eq + Hash>>: Clone + 'static {
    type Kept: Resource<DynamicType = K::DynamicType>
        + Clone
        + Debug
        + DeserializeOwned
        + Send
        + Sync
        + 'static;

    /// The default limit on reconciliations at once, where 0 is none.
    const CONCURRENCY: u16 = 0;

    fn fill(events: Events<Self::Kept>, dynamic_type: K::DynamicType)
    -> (Self, Events<Self::Kept>);
    fn version(kept: &Self::Kept) -> String;
    fn kept(&self) -> Store<Self::Kept>;
    fn to_reconcile(kept: Arc<Self::Kept>) -> Arc<K>;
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

    fn reconcile_all_on(
        &self,
        controller: Inner<K>,
        trigger: impl Stream<Item = ()> + Send + 'static,
    ) -> Inner<K> {
        controller.reconcile_all_on(trigger)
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
