//! A cache of packed objects.
//!
//! It stands on kube's `Store`, which kube's controller needs. What that holds is never lent to
//! kube's traits or to a caller, since a copy of the metadata would stay behind in it.

use std::fmt;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

use futures_util::{Stream, StreamExt, stream};
use kube::Resource;
use kube::core::ObjectMeta;
use kube::runtime::reflector::store::{Writer, WriterDropped};
use kube::runtime::reflector::{ObjectRef, Store};
use kube::runtime::watcher::{Event, Result};
use kubewire::Selector;

use super::PackedResource;
use crate::watcher::skipped::earlier_versions;
use crate::{Native, ViaSerde, Watches};

pub(crate) type DynamicType<K, F> = <<F as Watches<K>>::Watched as Resource>::DynamicType;

/// A cache of [`packed`](crate::packed()) objects, which it finds without unpacking them. Clones
/// share it. Leave out the parameter `F`: for the types that `kube::Api` takes, write
/// [`SerdePackedStore<K>`].
///
/// A [`Controller`](crate::Controller::store) has one. Or fill one from a watcher:
///
/// ```no_run
/// use futures_util::StreamExt;
/// use kube::runtime::{WatchStreamExt, watcher::Config};
/// use kubewire::api::core::v1::Pod;
/// use kubewire_kube::{Api, PackedStore, packed, watcher};
///
/// # async fn example(pods: Api<Pod>) -> anyhow::Result<()> {
/// let (store, events) = PackedStore::reflect(watcher(packed(pods), Config::default()));
/// tokio::spawn(events.default_backoff().for_each(async |_| ()));
/// store.wait_until_ready().await?;
/// for pod in store.select(Some("shop"), &"app=web".parse()?) {
///     println!("{}", pod.unpack().status.phase);
/// }
/// # Ok(()) }
/// ```
pub struct PackedStore<K: 'static, F: Watches<K> = Native>
where
    DynamicType<K, F>: Eq + Hash,
{
    pub(crate) objects: Store<PackedResource<K, F>>,
    pub(crate) dynamic_type: DynamicType<K, F>,
}

/// The [`PackedStore`] of a `kube::Api<K>` or a [`SerdeApi<K>`](crate::SerdeApi).
pub type SerdePackedStore<K> = PackedStore<K, ViaSerde>;

impl<K, F: Watches<K>> PackedStore<K, F>
where
    DynamicType<K, F>: Clone + Eq + Hash,
{
    /// A store, and the same events, which fill it as they are polled.
    ///
    /// No event comes before the store has its object, so those of a list wait until it is whole. An
    /// object that does not decode keeps its earlier version. The store learns of it from the
    /// watcher's error, so take errors out of the stream after this call, and not before.
    pub fn reflect<S: Stream<Item = Result<Event<PackedResource<K, F>>>>>(
        events: S,
    ) -> (Self, impl Stream<Item = S::Item>)
    where
        DynamicType<K, F>: Default,
    {
        PackedStore::reflect_with(events, Default::default())
    }

    /// Like [`reflect`](PackedStore::reflect), for a `DynamicObject`.
    pub fn reflect_with<S: Stream<Item = Result<Event<PackedResource<K, F>>>>>(
        events: S,
        dynamic_type: DynamicType<K, F>,
    ) -> (Self, impl Stream<Item = S::Item>) {
        let mut writer = Writer::<PackedResource<K, F>>::new(dynamic_type.clone());
        let (objects, mut listed) = (writer.as_reader(), Vec::new());
        let store = PackedStore { objects: objects.clone(), dynamic_type: dynamic_type.clone() };
        let events = events.flat_map(move |item| {
            match &item {
                Ok(event) => writer.apply_watcher_event(&match event {
                    Event::Apply(object) => Event::Apply(to_keep(object)),
                    Event::Delete(object) => Event::Delete(to_keep(object)),
                    Event::InitApply(object) => Event::InitApply(to_keep(object)),
                    Event::Init => Event::Init,
                    Event::InitDone => Event::InitDone,
                }),
                Err(error) => {
                    for object in earlier_versions(error, &objects, &dynamic_type) {
                        writer.apply_watcher_event(&Event::InitApply(to_keep(&object)));
                    }
                }
            }
            let (stored, item) = match item {
                Ok(Event::InitApply(object)) => {
                    // A clone holds no copy of the metadata that it can do without.
                    listed.push(object.clone());
                    (Vec::new(), None)
                }
                Ok(Event::Init) => {
                    listed.clear();
                    (Vec::new(), Some(item))
                }
                Ok(Event::InitDone) => (std::mem::take(&mut listed), Some(item)),
                _ => (Vec::new(), Some(item)),
            };
            stream::iter(stored.into_iter().map(|object| Ok(Event::InitApply(object))).chain(item))
        });
        (store, events)
    }

    /// Waits until the store holds the first complete list.
    ///
    /// # Errors
    ///
    /// Fails if the stream that fills the store is dropped first. A failed request does not end the wait.
    pub async fn wait_until_ready(&self) -> Result<(), WriterDropped> {
        self.objects.wait_until_ready().await
    }

    /// The object of this name and namespace.
    pub fn get(&self, key: &ObjectRef<F::Watched>) -> Option<PackedResource<K, F>> {
        let key = key.clone().into_kind_unchecked(self.dynamic_type.clone());
        self.objects.get(&key).as_deref().cloned()
    }

    /// All of the objects, in no order.
    pub fn state(&self) -> Vec<PackedResource<K, F>> {
        self.objects.state().iter().map(|object| PackedResource::clone(object)).collect()
    }

    /// The objects that match `labels`, in one namespace or in any. The default selector matches all.
    ///
    /// It reads the metadata of each object of that namespace.
    pub fn select(&self, namespace: Option<&str>, labels: &Selector) -> Vec<PackedResource<K, F>> {
        let hash = namespace.map(hash_of);
        let near =
            self.objects.state_filter(|it| hash.is_none_or(|hash| it.namespace_hash == hash));
        let is_selected = |object: &&PackedResource<K, F>| {
            let metadata = object.metadata();
            namespace.is_none_or(|it| metadata.namespace == it) && labels.matches(&metadata.labels)
        };
        near.iter().map(|object| &**object).filter(is_selected).cloned().collect()
    }

    /// The number of objects.
    pub fn len(&self) -> usize {
        self.objects.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.objects.is_empty()
    }
}

/// kube's writer makes a key from an object's metadata, and keeps a clone. This one shows it only the
/// name and the namespace, which a clone forgets.
fn to_keep<K, F: Watches<K>>(object: &PackedResource<K, F>) -> PackedResource<K, F> {
    let (mut kept, metadata) = (object.clone(), object.metadata());
    kept.namespace_hash = hash_of(&metadata.namespace);
    let namespace = (!metadata.namespace.is_empty()).then(|| metadata.namespace.into());
    let key = ObjectMeta { name: Some(metadata.name.into()), namespace, ..ObjectMeta::default() };
    let _edits_stay = kept.meta.set(Box::new(key));
    kept
}

fn hash_of(namespace: &str) -> u32 {
    BuildHasherDefault::<DefaultHasher>::new().hash_one(namespace) as u32
}

impl<K, F: Watches<K>> Clone for PackedStore<K, F>
where
    DynamicType<K, F>: Clone + Eq + Hash,
{
    fn clone(&self) -> Self {
        PackedStore { objects: self.objects.clone(), dynamic_type: self.dynamic_type.clone() }
    }
}

impl<K, F: Watches<K>> fmt::Debug for PackedStore<K, F>
where
    DynamicType<K, F>: Clone + Eq + Hash,
{
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PackedStore").field("len", &self.len()).finish_non_exhaustive()
    }
}
