//! A controller whose objects are kept packed.

use std::hash::Hash;
use std::sync::Arc;
use std::time::Duration;

use futures_util::{Stream, StreamExt, stream};
use kube::runtime::Controller as Inner;
use kube::runtime::reflector::Store;

use super::cache::{Cache, Caches, Events};
use crate::packed::store::DynamicType;
use crate::{Controller, Native, PackedResource, PackedStore, Watches};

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
