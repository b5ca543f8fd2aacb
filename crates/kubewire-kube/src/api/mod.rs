//! The typed API.

pub(crate) mod endpoint;
mod expected;
mod objects;
pub(crate) mod page;
mod patches;
mod subresources;
pub(crate) mod tokens;

use std::any::Any;
use std::fmt;
use std::marker::PhantomData;

use endpoint::{Endpoint, Request, Verb, Wanted};
use expected::Expected;
use kube::Client;
use kube::core::PartialObjectMeta;
use kubewire::{Decoder, Format, HasMetadata, Scope};

use crate::family::sealed;
use crate::reply::unreadable;
use crate::{Native, Reads, Shared, ViaSerde, Watches};

/// The objects of one kind on a server, over protobuf. The methods have the names, the parameters
/// and the errors of `kube::Api`'s.
///
/// ```no_run
/// use kube::api::PostParams;
/// use kubewire::api::core::v1::ConfigMap;
/// use kubewire_kube::Api;
///
/// # async fn example(client: kube::Client) -> kube::Result<()> {
/// let maps: Api<ConfigMap> = Api::namespaced(client, "shop");
/// let mut settings = maps.get("settings").await?;
/// settings.data.insert("theme", "dark");
/// maps.replace("settings", &PostParams::default(), &settings).await?;
/// # Ok(()) }
/// ```
///
/// Leave out the parameter `F`, which only tells an `Api<K>` from a [`SerdeApi<K>`]. In generic code,
/// the bound `K: HasMetadata` meets what the methods ask of it.
///
/// # Errors
///
/// Any request can fail in these ways, whatever the format of the reply. On any client, it is sent
/// again only [when the server asks for that](crate::client()).
///
/// | `kube::Error` | When |
/// |---|---|
/// | `BuildRequest` | A name or a namespace is no segment of a path, or the body cannot be written. Nothing is sent |
/// | `Api` | The server refuses. It holds the Status, whose `code` is such as 404 or 409 |
/// | `SerdeError` | The reply is no object of the kind, does not decode, or is past the decoder's limits |
/// | The others | kube's client could not reach the server, or the connection broke |
pub struct Api<K, F = Native> {
    pub(crate) endpoint: Endpoint,
    types: PhantomData<fn(K, F)>,
}

/// An [`Api`] for the types that `kube::Api` takes, made from one.
///
/// ```no_run
/// use k8s_openapi::api::core::v1::Pod;
/// use kubewire_kube::SerdeApi;
///
/// # async fn example(client: kube::Client) -> kube::Result<()> {
/// let pods = SerdeApi::from(kube::Api::<Pod>::namespaced(client, "shop"));
/// let pod: Pod = pods.get("web").await?;
/// # Ok(()) }
/// ```
///
/// Requests are JSON. Replies are protobuf if the kind's group is enabled in kubewire, and JSON
/// otherwise, as for a custom resource. A `DynamicObject` always comes as JSON, since it is to hold
/// every field, and protobuf does not name those that are newer than kubewire's schema.
pub type SerdeApi<K> = Api<K, ViaSerde>;

impl<K: HasMetadata> Api<K> {
    /// The objects of the whole cluster, in whatever namespace.
    ///
    /// It does not compile for a kind that has no URL of its own.
    pub fn all(client: Client) -> Api<K> {
        const { assert!(K::PLURAL.is_some(), "this kind is not served as a resource") };
        Api::native(client, None)
    }

    /// The objects in one namespace.
    ///
    /// It does not compile for a kind that is not namespaced.
    pub fn namespaced(client: Client, namespace: &str) -> Api<K> {
        const { assert!(matches!(K::SCOPE, Some(Scope::Namespaced)), "not a namespaced kind") };
        Api::native(client, Some(namespace))
    }

    /// The objects in the client's default namespace.
    pub fn default_namespaced(client: Client) -> Api<K> {
        let namespace = client.default_namespace().to_owned();
        Api::namespaced(client, &namespace)
    }

    fn native(client: Client, namespace: Option<&str>) -> Api<K> {
        Api::at(Endpoint {
            client,
            path: <Shared<K> as kube::Resource>::url_path(&(), namespace),
            namespace: namespace.map(str::to_owned),
            decoder: Decoder::new(),
            wanted: Wanted::Protobuf,
            is_json: false,
            expected: Expected { api_version: K::API_VERSION.into(), kind: K::KIND.into() },
        })
    }
}

impl<K, F> Api<K, F> {
    pub(crate) fn at(endpoint: Endpoint) -> Api<K, F> {
        Api { endpoint, types: PhantomData }
    }

    /// Sets how replies are read. [`Decoder::for_cache`] suits a watcher whose objects are kept.
    #[must_use]
    pub fn with_decoder(mut self, decoder: Decoder) -> Api<K, F> {
        self.endpoint.decoder = decoder;
        self
    }

    /// Sends and asks for JSON alone, as a mock that was written for `kube::Api` expects.
    #[must_use]
    pub fn with_json(mut self) -> Api<K, F> {
        self.endpoint.is_json = true;
        self
    }

    /// The same objects, of which the server is to send only the metadata. That is protobuf for
    /// custom resources too.
    pub fn metadata_only(&self) -> SerdeApi<PartialObjectMeta<F::Watched>>
    where
        F: Watches<K>,
    {
        Api::at(Endpoint { wanted: Wanted::Metadata, ..self.endpoint.clone() })
    }

    /// The namespace, or `None` for the whole cluster.
    pub fn namespace(&self) -> Option<&str> {
        self.endpoint.namespace.as_deref()
    }

    /// The client.
    pub fn into_client(self) -> Client {
        self.endpoint.client
    }

    async fn call<T>(&self, verb: Verb, request: Request) -> kube::Result<T>
    where
        F: Reads<T>,
    {
        let (format, body) = self.endpoint.fetch(verb, request).await?;
        self.decode(format, &body)
    }

    fn decode<T>(&self, format: Format, body: &[u8]) -> kube::Result<T>
    where
        F: Reads<T>,
    {
        self.endpoint.decoder.clone().decode_as(format, body).map(F::object).map_err(unreadable)
    }
}

impl<K: kube::Resource> From<kube::Api<K>> for SerdeApi<K> {
    fn from(api: kube::Api<K>) -> SerdeApi<K> {
        let path = api.resource_url().to_owned();
        let (api_version, plural) = split_path(&path).unwrap_or_default();
        let is_dynamic = size_of::<K::DynamicType>() > 0;
        let kind = (&() as &dyn Any).downcast_ref().map(K::kind).unwrap_or_default().into_owned();
        let wanted = if K::metadata_api() {
            Wanted::Metadata
        } else if !is_dynamic && kubewire::protobuf::can_deserialize(&api_version, plural) {
            Wanted::Protobuf
        } else {
            Wanted::Json
        };
        let namespace = api.namespace().map(str::to_owned);
        let client = api.into_client();
        let expected = Expected { api_version, kind };
        Api::at(Endpoint {
            client,
            path,
            namespace,
            decoder: Decoder::new(),
            wanted,
            is_json: false,
            expected,
        })
    }
}

/// For what takes only kube's own API, such as `finalizer`. That speaks JSON.
impl<K: HasMetadata> From<Api<K>> for kube::Api<Shared<K>> {
    fn from(api: Api<K>) -> kube::Api<Shared<K>> {
        match api.endpoint.namespace {
            Some(namespace) => kube::Api::namespaced_with(api.endpoint.client, &namespace, &()),
            None => kube::Api::all(api.endpoint.client),
        }
    }
}

/// The apiVersion and the plural. `kube::Api` shows nothing of its kind but its URL.
fn split_path(path: &str) -> Option<(String, &str)> {
    match path.split('/').collect::<Vec<_>>()[..] {
        ["", "api", version, .., plural] => Some((version.to_owned(), plural)),
        ["", "apis", group, version, .., plural] => Some((format!("{group}/{version}"), plural)),
        _ => None,
    }
}

/// An [`Api`] or a `kube::Api`: what [`watcher`](crate::watcher()) takes. It cannot be implemented
/// outside this crate.
pub trait IntoApi: sealed::IntoApi {
    /// The type of the objects.
    type Object;
    #[doc(hidden)]
    type Family;

    /// Converts it.
    fn into_api(self) -> Api<Self::Object, Self::Family>;
}

impl<K, F> sealed::IntoApi for Api<K, F> {}
impl<K> sealed::IntoApi for kube::Api<K> {}

impl<K, F> IntoApi for Api<K, F> {
    type Object = K;
    type Family = F;

    fn into_api(self) -> Api<K, F> {
        self
    }
}

impl<K: kube::Resource> IntoApi for kube::Api<K> {
    type Object = K;
    type Family = ViaSerde;

    fn into_api(self) -> SerdeApi<K> {
        self.into()
    }
}

impl<K, F> Clone for Api<K, F> {
    fn clone(&self) -> Api<K, F> {
        Api::at(self.endpoint.clone())
    }
}

impl<K, F> fmt::Debug for Api<K, F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Api")
            .field("path", &self.endpoint.path)
            .field("wanted", &self.endpoint.wanted)
            .finish_non_exhaustive()
    }
}
