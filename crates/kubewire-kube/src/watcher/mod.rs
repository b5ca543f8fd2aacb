//! Keeps up with a collection.

pub(crate) mod backoff;
mod connection;
mod machine;
mod output;
pub(crate) mod skipped;
mod wait;

use futures_util::Stream;
use kube::runtime::watcher::{Config, Event, Result};

pub(crate) use self::machine::is_later;
use crate::{IntoApi, Watches};

/// Watches a collection over protobuf, in place of `kube::runtime::watcher`.
///
/// Given a `kube::Api<K>` or a [`SerdeApi<K>`](crate::SerdeApi) it yields `K`, and given an
/// [`Api<K>`](crate::Api) it yields [`Shared<K>`](crate::Shared). Given either `packed`, it yields a
/// `PackedResource`. Like kube's, it never ends: an error is an item, and the next poll tries again.
/// Add a backoff, unless it is for a [`Controller`](crate::Controller).
///
/// ```no_run
/// use futures_util::StreamExt;
/// use kube::runtime::{WatchStreamExt, watcher::Config};
/// use kubewire::api::core::v1::Pod;
///
/// # async fn example(pods: kubewire_kube::Api<Pod>) {
/// let events = kubewire_kube::watcher(pods, Config::default().labels("app=shop"));
/// let mut changed = events.default_backoff().applied_objects().boxed();
/// while let Some(pod) = changed.next().await {
///     match pod {
///         Ok(pod) => println!("{} is {}", pod.metadata.name, pod.status.phase),
///         Err(error) => eprintln!("{error}"),
///     }
/// }
/// # }
/// ```
///
/// An object that does not decode is passed over and reported as `Error::WatchFailed`: once for a
/// whole list, and at most once a minute for later events, with their count. The cache of a
/// [`Controller`](crate::Controller), and a `PackedStore`, keep the last version
/// that did decode until the object is deleted. kube's own reflector drops it at the next list.
pub fn watcher<K, F>(
    api: impl IntoApi<Object = K, Family = F>,
    config: Config,
) -> impl Stream<Item = Result<Event<F::Watched>>> + Send
where
    F: Watches<K>,
{
    machine::events::<K, F, _>(api.into_api().endpoint, config)
}
