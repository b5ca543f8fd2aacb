//! kubewire's types as kube resources.

pub(crate) mod metadata;

use std::borrow::Cow;
use std::fmt;
use std::ops::Deref;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use kube::core::{DynamicResourceScope, ObjectMeta};
use kubewire::HasMetadata;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// One of kubewire's objects, as kube's `Store`, `Controller` and `finalizer` need it: a
/// `kube::Resource` that is cheap to clone. It dereferences to the object.
///
/// ```
/// use kube::ResourceExt;
/// use kubewire::api::core::v1::Pod;
/// use kubewire_kube::Shared;
///
/// let mut pod = Shared::new(Pod::default());
/// pod.make_mut().metadata.name = "web".into();
/// assert_eq!(pod.name_any(), "web");
///
/// pod.labels_mut().insert("app".into(), "shop".into());
/// assert_eq!(pod.metadata.labels["app"], "shop");
/// ```
///
/// kube's traits want k8s-openapi's `ObjectMeta`, so they get a copy that is made on first use.
/// Changes to it reach the object, as above. To save memory it has no managedFields until it is
/// borrowed for a change, so read those from the object's own `metadata`.
///
/// To kube its scope is dynamic, so there is no `kube::Api::namespaced` for it. Convert an
/// [`Api`](crate::Api) with `into()`.
pub struct Shared<K>(Arc<Inner<K>>);

struct Inner<K> {
    /// Empty from `meta_mut` until the next read, which applies the edits.
    object: OnceLock<K>,
    /// Where the object waits in that time.
    awaiting_edits: Mutex<Option<Box<K>>>,
    meta: OnceLock<ObjectMeta>,
}

impl<K> Inner<K> {
    fn new(object: K) -> Inner<K> {
        Inner { object: object.into(), awaiting_edits: Mutex::new(None), meta: OnceLock::new() }
    }
}

impl<K: HasMetadata> Inner<K> {
    fn object(&self) -> &K {
        self.object.get_or_init(|| {
            let mut slot = self.awaiting_edits.lock().unwrap_or_else(PoisonError::into_inner);
            let (mut object, edited) =
                slot.take().zip(self.meta.get()).expect("`meta_mut` fills both");
            let before = object.metadata().into();
            metadata::write_back(object.metadata_mut(), &before, edited);
            *object
        })
    }

    fn meta(&self) -> &ObjectMeta {
        self.meta.get_or_init(|| metadata::copy(self.object().metadata()))
    }
}

impl<K: HasMetadata> Clone for Inner<K> {
    fn clone(&self) -> Inner<K> {
        Inner::new(self.object().clone())
    }
}

impl<K: HasMetadata> Shared<K> {
    /// Wraps an object.
    pub fn new(object: K) -> Shared<K> {
        Shared(Arc::new(Inner::new(object)))
    }

    /// The object, to change. It is cloned first if others hold it.
    pub fn make_mut(&mut self) -> &mut K {
        let inner = Arc::make_mut(&mut self.0);
        inner.object();
        inner.meta.take();
        inner.object.get_mut().expect("it has just been read")
    }

    /// The object. It is cloned if others hold it.
    pub fn into_inner(mut self) -> K {
        std::mem::take(self.make_mut())
    }
}

impl<K: HasMetadata> kube::Resource for Shared<K> {
    type DynamicType = ();
    type Scope = DynamicResourceScope;

    fn kind(_: &()) -> Cow<'_, str> {
        K::KIND.into()
    }

    fn group(_: &()) -> Cow<'_, str> {
        K::GROUP.into()
    }

    fn version(_: &()) -> Cow<'_, str> {
        K::VERSION.into()
    }

    fn api_version(_: &()) -> Cow<'_, str> {
        K::API_VERSION.into()
    }

    fn plural(_: &()) -> Cow<'_, str> {
        K::PLURAL.unwrap_or_default().into()
    }

    fn meta(&self) -> &ObjectMeta {
        self.0.meta()
    }

    fn meta_mut(&mut self) -> &mut ObjectMeta {
        let inner = Arc::make_mut(&mut self.0);
        if let Some(object) = inner.object.take() {
            // With managedFields, so that they can be edited or removed.
            inner.meta = ObjectMeta::from(object.metadata()).into();
            inner.awaiting_edits = Mutex::new(Some(Box::new(object)));
        }
        inner.meta.get_mut().expect("an object awaits edits only beside its copy")
    }
}

impl<K: HasMetadata> Deref for Shared<K> {
    type Target = K;

    fn deref(&self) -> &K {
        self.0.object()
    }
}

impl<K: HasMetadata> From<K> for Shared<K> {
    fn from(object: K) -> Shared<K> {
        Shared::new(object)
    }
}

impl<K> Clone for Shared<K> {
    fn clone(&self) -> Shared<K> {
        Shared(Arc::clone(&self.0))
    }
}

impl<K: HasMetadata> PartialEq for Shared<K> {
    fn eq(&self, other: &Shared<K>) -> bool {
        **self == **other
    }
}

impl<K: HasMetadata> Eq for Shared<K> {}

impl<K: HasMetadata> fmt::Debug for Shared<K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        K::fmt(self, f)
    }
}

impl<K: HasMetadata> Serialize for Shared<K> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        K::serialize(self, serializer)
    }
}

impl<'de, K: HasMetadata> Deserialize<'de> for Shared<K> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Shared<K>, D::Error> {
        K::deserialize(deserializer).map(Shared::new)
    }
}
