//! A cache of packed objects.
//!
//! It stands on kube's `Store`, which kube's controller needs. What that holds is never lent to
//! kube's traits or to a caller, since a copy of the metadata would stay behind in it.

use std::fmt;
use std::hash::Hash;
use std::sync::{Arc, PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard};

use futures_util::{Stream, StreamExt, stream};
use kube::Resource;
use kube::core::ObjectMeta;
use kube::runtime::reflector::store::{Writer, WriterDropped};
use kube::runtime::reflector::{ObjectRef, Store};
use kube::runtime::watcher::{Event, Result};
use kubewire::{HasMetadata, Selector, View};

use super::PackedResource;
use super::indexes::{By, Function, Indexes};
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
    /// Its lock is held while `objects` changes, so that the two agree.
    indexes: Arc<RwLock<Indexes<PackedResource<K, F>>>>,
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
        let indexes = Arc::new(RwLock::new(Indexes::new(PackedResource::metadata)));
        let store =
            PackedStore { objects: objects.clone(), dynamic_type: dynamic_type.clone(), indexes };
        let filled = store.clone();
        let events = events.flat_map(move |item| {
            match &item {
                Ok(event) => filled.take(event, &mut writer),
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

    fn take(&self, event: &Event<PackedResource<K, F>>, writer: &mut Writer<PackedResource<K, F>>) {
        let event = match event {
            Event::Apply(object) => Event::Apply(to_keep(object)),
            Event::Delete(object) => Event::Delete(to_keep(object)),
            Event::InitApply(object) => Event::InitApply(to_keep(object)),
            Event::Init => Event::Init,
            Event::InitDone => Event::InitDone,
        };
        let mut indexes = self.write();
        match &event {
            Event::Apply(object) | Event::Delete(object) if !indexes.is_empty() => {
                let key = ObjectRef::from_obj_with(object, self.dynamic_type.clone());
                let old = self.objects.get(&key);
                writer.apply_watcher_event(&event);
                indexes.replace(old, self.objects.get(&key));
            }
            Event::InitDone if !indexes.is_empty() => {
                writer.apply_watcher_event(&event);
                indexes.rebuild(&self.objects.state());
            }
            _ => writer.apply_watcher_event(&event),
        }
    }

    fn read(&self) -> RwLockReadGuard<'_, Indexes<PackedResource<K, F>>> {
        self.indexes.read().unwrap_or_else(PoisonError::into_inner)
    }

    fn write(&self) -> RwLockWriteGuard<'_, Indexes<PackedResource<K, F>>> {
        self.indexes.write().unwrap_or_else(PoisonError::into_inner)
    }

    /// The indexes, with each of these among them.
    fn indexed<'b>(
        &self,
        wanted: impl Iterator<Item = &'b By> + Clone,
    ) -> RwLockReadGuard<'_, Indexes<PackedResource<K, F>>> {
        let indexes = self.read();
        if wanted.clone().all(|by| indexes.has(by)) {
            return indexes;
        }
        drop(indexes);
        let mut indexes = self.write();
        let missing = wanted.filter(|by| !indexes.has(by)).cloned().collect();
        indexes.build(missing, &self.objects.state());
        RwLockWriteGuard::downgrade(indexes)
    }

    fn find(&self, by: &By, key: &str) -> Vec<PackedResource<K, F>> {
        self.indexed([by].into_iter())
            .find(by, &[key])
            .map(|it| PackedResource::clone(it))
            .collect()
    }

    fn index_with(&self, keys: Arc<Function<PackedResource<K, F>>>) -> Index<K, F> {
        let by = self.write().register(&keys);
        drop(self.indexed([&by].into_iter()));
        Index { store: self.clone(), by, _keys: keys }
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
    /// It looks up the namespace or a label that must have some value, whichever gives fewer objects.
    /// The first call that names one makes its index, for up to 16 labels. With neither, it reads every
    /// object's metadata.
    pub fn select(&self, namespace: Option<&str>, labels: &Selector) -> Vec<PackedResource<K, F>> {
        let by_label = labels
            .required_values()
            .map(|(key, values)| (By::Label(key.clone()), values.iter().map(|it| &**it).collect()));
        let mut ways: Vec<(By, Vec<&str>)> = by_label.collect();
        let indexes = self.read();
        let mut room = 0..indexes.room_for_labels();
        ways.retain(|(by, _)| indexes.has(by) || room.next().is_some());
        drop(indexes);
        ways.extend(namespace.map(|it| (By::Namespace, vec![it])));
        let indexes = self.indexed(ways.iter().map(|(by, _)| by));
        let found = Vec::from_iter(ways.iter().map(|(by, keys)| indexes.find(by, keys)));
        // In step, so that the longer ones are not counted to their ends.
        let mut rests = found.clone();
        let shortest = (0..found.len()).cycle().find(|&way| rests[way].next().is_none());
        let near: Vec<_> = shortest
            .map_or_else(|| self.objects.state(), |way| found[way].clone().cloned().collect());
        drop((rests, found));
        drop(indexes);
        let is_selected = |object: &&PackedResource<K, F>| {
            let metadata = object.metadata();
            namespace.is_none_or(|it| metadata.namespace == it) && labels.matches(&metadata.labels)
        };
        near.iter().map(|object| &**object).filter(is_selected).cloned().collect()
    }

    /// The objects that have an owner with this UID, in no order. The first call makes the index.
    pub fn owned_by(&self, uid: &str) -> Vec<PackedResource<K, F>> {
        self.find(&By::Owner, uid)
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

impl<K: HasMetadata> PackedStore<K> {
    /// An index by keys of your own, which are read from a view. `keys` must give the same ones each
    /// time that it sees an object, and must not use the store.
    ///
    /// ```
    /// # fn example(store: kubewire_kube::PackedStore<kubewire::api::core::v1::Pod>) {
    /// let by_node = store.index(|pod| [pod.spec().node_name().to_string()]);
    /// let pods = by_node.get("node-1");
    /// # }
    /// ```
    pub fn index<I: IntoIterator<Item: AsRef<str>>>(
        &self,
        keys: impl Fn(&View<K>) -> I + Send + Sync + 'static,
    ) -> Index<K> {
        self.index_with(Arc::new(move |object, add| {
            object.view(&keys).into_iter().for_each(|it| add(it.as_ref()))
        }))
    }
}

impl<K> SerdePackedStore<K>
where
    ViaSerde: Watches<K>,
    DynamicType<K, ViaSerde>: Clone + Eq + Hash,
{
    /// An index by keys of your own. Each object is unpacked for `keys`, which must give the same
    /// ones each time, and must not use the store.
    pub fn index<I: IntoIterator<Item: AsRef<str>>>(
        &self,
        keys: impl Fn(K) -> I + Send + Sync + 'static,
    ) -> Index<K, ViaSerde> {
        self.index_with(Arc::new(move |object, add| {
            keys(object.unpack()).into_iter().for_each(|it| add(it.as_ref()))
        }))
    }
}

/// An [index](PackedStore::index) of a store, which is kept up to date for as long as a clone of this
/// is there.
pub struct Index<K: 'static, F: Watches<K> = Native>
where
    DynamicType<K, F>: Eq + Hash,
{
    store: PackedStore<K, F>,
    by: By,
    _keys: Arc<Function<PackedResource<K, F>>>,
}

impl<K, F: Watches<K>> Index<K, F>
where
    DynamicType<K, F>: Clone + Eq + Hash,
{
    /// The objects that have this key, in no order.
    pub fn get(&self, key: &str) -> Vec<PackedResource<K, F>> {
        self.store.find(&self.by, key)
    }
}

impl<K, F: Watches<K>> Clone for Index<K, F>
where
    DynamicType<K, F>: Clone + Eq + Hash,
{
    fn clone(&self) -> Self {
        Index { store: self.store.clone(), by: self.by.clone(), _keys: self._keys.clone() }
    }
}

impl<K, F: Watches<K>> fmt::Debug for Index<K, F>
where
    DynamicType<K, F>: Clone + Eq + Hash,
{
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Index").field(&self.store).finish()
    }
}

/// kube's writer makes a key from an object's metadata, and keeps a clone. This one shows it only the
/// name and the namespace, which a clone forgets.
fn to_keep<K, F: Watches<K>>(object: &PackedResource<K, F>) -> PackedResource<K, F> {
    let (kept, metadata) = (object.clone(), object.metadata());
    let namespace = (!metadata.namespace.is_empty()).then(|| metadata.namespace.into());
    let key = ObjectMeta { name: Some(metadata.name.into()), namespace, ..ObjectMeta::default() };
    let _edits_stay = kept.meta.set(Box::new(key));
    kept
}

impl<K, F: Watches<K>> Clone for PackedStore<K, F>
where
    DynamicType<K, F>: Clone + Eq + Hash,
{
    fn clone(&self) -> Self {
        PackedStore {
            objects: self.objects.clone(),
            dynamic_type: self.dynamic_type.clone(),
            indexes: self.indexes.clone(),
        }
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
