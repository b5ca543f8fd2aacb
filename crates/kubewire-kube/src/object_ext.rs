//! kube's accessors and references for kubewire's own structs.

use k8s_openapi::api::core::v1::ObjectReference;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::OwnerReference;
use kube::runtime::reflector::ObjectRef;
use kubewire::{HasMetadata, Map, Str};

use crate::Shared;

/// The methods of kube's `Resource`, `ResourceExt` and `Lookup`, for what an [`Api`](crate::Api)
/// returns. Code that calls them works alike on a `Pod` and on a [`Shared<Pod>`].
///
/// ```no_run
/// use kube::runtime::{events::{Event, Recorder}, reflector::Store};
/// use kubewire::api::core::v1::Pod;
/// use kubewire_kube::{Api, ObjectExt, Shared};
///
/// # async fn example(pods: Api<Pod>, store: Store<Shared<Pod>>, recorder: Recorder, event: Event)
/// # -> kube::Result<()> {
/// let pod = pods.get("web").await?;
/// let cached = store.get(&pod.to_object_ref(()));
/// recorder.publish(&event, &pod.object_ref(&())).await?;
/// println!("{} is in {:?}", pod.name_any(), pod.namespace());
/// # Ok(()) }
/// ```
pub trait ObjectExt: HasMetadata {
    /// The name, or else the `generateName`.
    fn name_any(&self) -> String {
        let meta = self.metadata();
        if meta.name.is_empty() { &meta.generate_name } else { &meta.name }.into()
    }

    /// The namespace, if it has one.
    fn namespace(&self) -> Option<String> {
        if_set(&self.metadata().namespace)
    }

    /// The resource version, if it has one.
    fn resource_version(&self) -> Option<String> {
        if_set(&self.metadata().resource_version)
    }

    /// The UID, if it has one.
    fn uid(&self) -> Option<String> {
        if_set(&self.metadata().uid)
    }

    /// The labels.
    fn labels(&self) -> &Map<Str> {
        &self.metadata().labels
    }

    /// The annotations.
    fn annotations(&self) -> &Map<Str> {
        &self.metadata().annotations
    }

    /// The reference that kube's `Recorder` takes.
    fn object_ref(&self, _: &()) -> ObjectReference {
        kube::Resource::object_ref(&identity(self), &())
    }

    /// The reference that makes this the owner of one of kube's types. `None` if it lacks a name or
    /// a UID.
    fn owner_ref(&self, _: &()) -> Option<OwnerReference> {
        kube::Resource::owner_ref(&identity(self), &())
    }

    /// Like [`owner_ref`](ObjectExt::owner_ref), as the controller.
    fn controller_owner_ref(&self, _: &()) -> Option<OwnerReference> {
        kube::Resource::controller_owner_ref(&identity(self), &())
    }

    /// Its key in a `Store`, and what a [mapper](crate::Controller::watches) gives to reconcile it.
    fn to_object_ref(&self, (): ()) -> ObjectRef<Shared<Self>> {
        let mut key = ObjectRef::new(&self.metadata().name);
        key.namespace = self.namespace();
        key
    }
}

impl<K: HasMetadata> ObjectExt for K {}

fn if_set(text: &Str) -> Option<String> {
    (!text.is_empty()).then(|| text.into())
}

/// An object with only what a reference is made from.
fn identity<K: HasMetadata>(object: &K) -> Shared<K> {
    let mut identity = K::default();
    let (to, from) = (identity.metadata_mut(), object.metadata());
    to.name = from.name.clone();
    to.namespace = from.namespace.clone();
    to.resource_version = from.resource_version.clone();
    to.uid = from.uid.clone();
    Shared::new(identity)
}
