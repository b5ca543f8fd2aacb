//! Packed objects as kube resources.

mod indexes;
pub(crate) mod store;

use std::borrow::Cow;
use std::fmt;
use std::sync::OnceLock;

use kube::core::ObjectMeta;
use kube::runtime::reflector::ObjectRef;
use kubewire::api::meta::v1 as meta;
use kubewire::{HasMetadata, Packed, Scope, View};
use serde::de::Error as _;
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

use crate::family::sealed;
use crate::shared::metadata;
use crate::{Api, IntoApi, Native, Reads, ViaSerde, Watches};

/// The same collection, whose objects come [packed](kubewire::Packed): a pod takes about a kilobyte.
///
/// A [`watcher`](crate::watcher()) of it yields [`PackedResource`]s. A
/// [`Controller`](crate::Controller) keeps them in a [`PackedStore`](crate::PackedStore), and
/// unpacks one for each reconciliation, so the reconciler needs no change.
///
/// ```no_run
/// use std::sync::Arc;
///
/// use k8s_openapi::api::core::v1::Pod;
/// use kube::runtime::{controller::Action, watcher::Config};
/// use kubewire_kube::{Controller, packed};
///
/// async fn reconcile(pod: Arc<Pod>, _: Arc<()>) -> kube::Result<Action> {
///     Ok(Action::await_change())
/// }
///
/// # fn example(client: kube::Client) {
/// let pods: kube::Api<Pod> = kube::Api::all(client);
/// let results = Controller::new(packed(pods), Config::default())
///     .run(reconcile, |_, _, _| Action::await_change(), Arc::new(()));
/// # }
/// ```
///
/// It takes an [`Api`] or a `kube::Api`, and keeps its decoder. With `Decoder::for_cache()`, which
/// leaves out managedFields, the objects are smaller still.
pub fn packed<K, F: Watches<K>>(
    api: impl IntoApi<Object = K, Family = F>,
) -> Api<PackedResource<K, F>> {
    Api::at(api.into_api().endpoint)
}

/// An object of a [`packed`] API, as a `kube::Resource` that is cheap to clone. Leave out the
/// parameter `F`: for the types that `kube::Api` takes, write [`SerdePackedResource<K>`].
///
/// kube's traits want an `ObjectMeta` to borrow, so they get a copy that is made on first use. It
/// has no managedFields until it is borrowed for a change. The copy goes with this value and is no
/// part of a clone, unless you have changed it: such changes reach [`unpack`](PackedResource::unpack).
pub struct PackedResource<K, F: Watches<K> = Native> {
    object: Packed<F::Decoded>,
    meta: OnceLock<Box<ObjectMeta>>,
    edits: Edits,
}

/// The [`PackedResource`] of a `kube::Api<K>` or a [`SerdeApi<K>`](crate::SerdeApi).
pub type SerdePackedResource<K> = PackedResource<K, ViaSerde>;

/// Where the copy of the metadata may differ from the object.
#[derive(Clone, Copy, PartialEq)]
enum Edits {
    Nowhere,
    /// The copy has no managedFields, and the object's stand.
    BesideManagedFields,
    Anywhere,
}

impl<K, F: Watches<K>> PackedResource<K, F> {
    /// The object.
    pub fn unpack(&self) -> K {
        let mut object = F::object(self.object.unpack());
        if self.edits != Edits::Nowhere {
            F::set_metadata(&mut object, self.metadata());
        }
        object
    }

    /// Its key in a [`PackedStore`](crate::PackedStore), and what a
    /// [mapper](crate::Controller::watches) gives to reconcile it.
    pub fn key(&self) -> ObjectRef<F::Watched>
    where
        <F::Watched as kube::Resource>::DynamicType: Default,
    {
        self.key_with(Default::default())
    }

    pub(crate) fn key_with<T: kube::Resource>(&self, dynamic_type: T::DynamicType) -> ObjectRef<T> {
        let meta::ObjectMeta { name, namespace, .. } = self.metadata();
        let mut key = ObjectRef::new_with(&name, dynamic_type);
        key.namespace = (!namespace.is_empty()).then(|| namespace.into());
        key
    }

    /// Unlike kube's `meta`, it leaves no copy behind.
    fn metadata(&self) -> meta::ObjectMeta {
        let mut metadata = self.object.metadata();
        let before = match self.edits {
            Edits::Nowhere => return metadata,
            Edits::BesideManagedFields => metadata::copy(&metadata),
            Edits::Anywhere => (&metadata).into(),
        };
        metadata::write_back(&mut metadata, &before, kube::Resource::meta(self));
        metadata
    }

    /// Like kube's `resource_version`, but it leaves no copy behind.
    pub(crate) fn version(&self) -> String {
        self.metadata().resource_version.into()
    }
}

impl<K: HasMetadata> PackedResource<K> {
    /// Reads some fields of the object as it came, as [`Packed::view`] does.
    pub fn view<R>(&self, read: impl FnOnce(&View<K>) -> R) -> R {
        self.object.view(read)
    }
}

impl<K, F: Watches<K>> kube::Resource for PackedResource<K, F> {
    type DynamicType = <F::Watched as kube::Resource>::DynamicType;
    type Scope = <F::Watched as kube::Resource>::Scope;

    fn kind(dynamic_type: &Self::DynamicType) -> Cow<'_, str> {
        F::Watched::kind(dynamic_type)
    }

    fn group(dynamic_type: &Self::DynamicType) -> Cow<'_, str> {
        F::Watched::group(dynamic_type)
    }

    fn version(dynamic_type: &Self::DynamicType) -> Cow<'_, str> {
        F::Watched::version(dynamic_type)
    }

    fn plural(dynamic_type: &Self::DynamicType) -> Cow<'_, str> {
        F::Watched::plural(dynamic_type)
    }

    fn meta(&self) -> &ObjectMeta {
        self.meta.get_or_init(|| Box::new(metadata::copy(&self.object.metadata())))
    }

    fn meta_mut(&mut self) -> &mut ObjectMeta {
        if self.edits != Edits::Anywhere {
            self.meta = Box::new(ObjectMeta::from(self.metadata())).into();
            self.edits = Edits::Anywhere;
        }
        self.meta.get_mut().expect("edits are made in the copy")
    }
}

impl<K, F: Watches<K>> Clone for PackedResource<K, F> {
    fn clone(&self) -> PackedResource<K, F> {
        let mut edits = self.edits;
        let mut meta = if edits == Edits::Nowhere { OnceLock::new() } else { self.meta.clone() };
        // A store keeps a clone, which a copy of managedFields would make many times larger.
        if let Some(meta) = meta.get_mut().filter(|_| edits == Edits::Anywhere)
            && meta.managed_fields == ObjectMeta::from(self.object.metadata()).managed_fields
        {
            (meta.managed_fields, edits) = (None, Edits::BesideManagedFields);
        }
        PackedResource { object: self.object.clone(), meta, edits }
    }
}

impl<K, F: Watches<K>> fmt::Debug for PackedResource<K, F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.object.fmt(f)
    }
}

/// From JSON alone. kube's controller asks for this.
impl<'de, K: 'static, F: Watches<K>> Deserialize<'de> for PackedResource<K, F> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let json = Box::<RawValue>::deserialize(deserializer)?;
        let object = kubewire::json::from_slice(json.get().as_bytes()).map_err(D::Error::custom)?;
        Ok(<Native as sealed::Reads<Self>>::object(object))
    }
}

impl<K: 'static, F: Watches<K>> Reads<PackedResource<K, F>> for Native {}

impl<K: 'static, F: Watches<K>> sealed::Reads<PackedResource<K, F>> for Native {
    type Decoded = Packed<F::Decoded>;

    fn object(object: Packed<F::Decoded>) -> PackedResource<K, F> {
        PackedResource { object, meta: OnceLock::new(), edits: Edits::Nowhere }
    }
}

impl<K: 'static, F: Watches<K>> Watches<PackedResource<K, F>> for Native {
    type Watched = PackedResource<K, F>;
}

impl<K: 'static, F: Watches<K>> sealed::Watches<PackedResource<K, F>> for Native {
    const SCOPE: Option<Scope> = F::SCOPE;

    fn name(object: &PackedResource<K, F>) -> &str {
        kube::Resource::meta(object).name.as_deref().unwrap_or_default()
    }

    fn namespace(object: &PackedResource<K, F>) -> &str {
        kube::Resource::meta(object).namespace.as_deref().unwrap_or_default()
    }

    fn resource_version(object: &PackedResource<K, F>) -> Cow<'_, str> {
        object.version().into()
    }

    fn set_metadata(object: &mut PackedResource<K, F>, metadata: meta::ObjectMeta) {
        *kube::Resource::meta_mut(object) = metadata.into();
    }
}
