//! The two families of types that an [`Api`](crate::Api) can carry.
//!
//! One trait cannot be implemented both for all of kubewire's kinds and for all serde types, so
//! these are implemented on a marker, with the object's type as their parameter.

use std::borrow::Cow;

use kube::core::request::Error::SerializeBody;
#[cfg(feature = "packed")]
use kubewire::api::meta::v1::ObjectMeta;
use kubewire::api::{authentication, autoscaling};
use kubewire::{Encoder, Format, HasMetadata, Resource, Scope, Serde};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde::ser::Error as _;

use crate::Shared;

/// The family of kubewire's own types.
#[derive(Debug)]
pub enum Native {}

/// The family of kube's types: k8s-openapi's, custom resources and `DynamicObject`.
#[derive(Debug)]
pub enum ViaSerde {}

/// What the public traits stand on. Other crates cannot name it, so cannot implement them.
pub(crate) mod sealed {
    use std::borrow::Cow;

    #[cfg(feature = "packed")]
    use kubewire::api::meta::v1::ObjectMeta;
    use kubewire::{Decode, Format, Scope};

    pub trait Family: 'static {}

    pub trait Reads<K> {
        type Decoded: Decode + Send + 'static;
        fn object(decoded: Self::Decoded) -> K;
    }

    pub trait Writes<K> {
        fn encode(object: &K, is_json: bool) -> kube::Result<(Format, Vec<u8>)>;
        fn as_serde(object: &K) -> &impl serde::Serialize;
    }

    pub trait Watches<K> {
        /// `None` where the type does not say.
        const SCOPE: Option<Scope>;

        fn name(object: &K) -> &str;
        fn namespace(object: &K) -> &str;
        fn resource_version(object: &K) -> Cow<'_, str>;
        #[cfg(feature = "packed")]
        fn set_metadata(object: &mut K, metadata: ObjectMeta);
    }

    pub trait IntoApi {}
}

impl sealed::Family for Native {}
impl sealed::Family for ViaSerde {}

/// [`Native`] or [`ViaSerde`]. It cannot be implemented outside this crate.
pub trait Family: sealed::Family {
    /// The family's `autoscaling/v1` Scale.
    type Scale;
    /// The family's `authentication.k8s.io/v1` TokenRequest.
    type TokenRequest;
}

/// The family can read a `K` from a reply.
pub trait Reads<K>: Family + sealed::Reads<K> {}

/// The family can write a `K` into a request.
pub trait Writes<K>: Family + sealed::Writes<K> {}

/// The family knows where a `K` has its metadata, and so can [watch](crate::watcher()) it.
pub trait Watches<K>: Reads<K> + sealed::Watches<K> {
    /// What kube's runtime gets: [`Shared<K>`] for kubewire's types, or else `K`.
    type Watched: kube::Resource + From<K> + Send + 'static;
}

impl Family for Native {
    type Scale = autoscaling::v1::Scale;
    type TokenRequest = authentication::v1::TokenRequest;
}

impl<K: Resource> Reads<K> for Native {}

impl<K: Resource> sealed::Reads<K> for Native {
    type Decoded = K;

    fn object(decoded: K) -> K {
        decoded
    }
}

impl<K: Resource> Writes<K> for Native {}

impl<K: Resource> sealed::Writes<K> for Native {
    fn encode(object: &K, is_json: bool) -> kube::Result<(Format, Vec<u8>)> {
        // Unknown fields go back only in the format that they came in.
        let fits = !is_json && object.fields_lost_in(Format::Protobuf).is_empty();
        let format = if fits { Format::Protobuf } else { Format::Json };
        Ok((format, Encoder::new(format).to_vec(object).map_err(unwritable)?))
    }

    fn as_serde(object: &K) -> &impl Serialize {
        object
    }
}

impl<K: HasMetadata> Watches<K> for Native {
    type Watched = Shared<K>;
}

impl<K: HasMetadata> sealed::Watches<K> for Native {
    const SCOPE: Option<Scope> = Some(match K::SCOPE {
        Some(scope) => scope,
        None => Scope::Cluster,
    });

    fn name(object: &K) -> &str {
        &object.metadata().name
    }

    fn namespace(object: &K) -> &str {
        &object.metadata().namespace
    }

    fn resource_version(object: &K) -> Cow<'_, str> {
        object.metadata().resource_version.as_str().into()
    }

    #[cfg(feature = "packed")]
    fn set_metadata(object: &mut K, metadata: ObjectMeta) {
        *object.metadata_mut() = metadata;
    }
}

impl Family for ViaSerde {
    type Scale = k8s_openapi::api::autoscaling::v1::Scale;
    type TokenRequest = k8s_openapi::api::authentication::v1::TokenRequest;
}

impl<K: DeserializeOwned + Send + 'static> Reads<K> for ViaSerde {}

impl<K: DeserializeOwned + Send + 'static> sealed::Reads<K> for ViaSerde {
    type Decoded = Serde<K>;

    fn object(decoded: Serde<K>) -> K {
        decoded.0
    }
}

impl<K: Serialize> Writes<K> for ViaSerde {}

impl<K: Serialize> sealed::Writes<K> for ViaSerde {
    fn encode(object: &K, _: bool) -> kube::Result<(Format, Vec<u8>)> {
        Ok((Format::Json, Encoder::new(Format::Json).to_vec(&Serde(object)).map_err(unwritable)?))
    }

    fn as_serde(object: &K) -> &impl Serialize {
        object
    }
}

impl<K: kube::Resource + DeserializeOwned + Send + 'static> Watches<K> for ViaSerde {
    type Watched = K;
}

impl<K: kube::Resource + DeserializeOwned + Send + 'static> sealed::Watches<K> for ViaSerde {
    const SCOPE: Option<Scope> = None;

    fn name(object: &K) -> &str {
        object.meta().name.as_deref().unwrap_or_default()
    }

    fn namespace(object: &K) -> &str {
        object.meta().namespace.as_deref().unwrap_or_default()
    }

    fn resource_version(object: &K) -> Cow<'_, str> {
        object.meta().resource_version.as_deref().unwrap_or_default().into()
    }

    #[cfg(feature = "packed")]
    fn set_metadata(object: &mut K, metadata: ObjectMeta) {
        *object.meta_mut() = metadata.into();
    }
}

pub(crate) fn unwritable(cause: impl std::fmt::Display) -> kube::Error {
    kube::Error::BuildRequest(SerializeBody(serde_json::Error::custom(cause)))
}
