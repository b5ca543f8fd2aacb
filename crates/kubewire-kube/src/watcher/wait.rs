//! Waits until an object is in some state.

use std::pin::pin;

use futures_util::StreamExt;
use kube::runtime::wait::Condition;
use kube::runtime::watcher::{Config, Error, Event};

use super::backoff::{is_expired, with_backoff};
use crate::reply::malformed;
use crate::{Api, Watches};

impl<K: Send, F: Watches<K>> Api<K, F> {
    /// Watches an object until `condition` holds, and gives it as it then is. That is `None`, for
    /// the condition too, while there is no such object.
    ///
    /// ```no_run
    /// use kubewire::api::core::v1::Pod;
    ///
    /// # async fn example(pods: kubewire_kube::Api<Pod>) -> kube::Result<()> {
    /// pods.await_condition("web", |pod: Option<&Pod>| pod.is_some_and(Pod::is_ready)).await?;
    /// pods.await_condition("old", |pod: Option<&Pod>| pod.is_none()).await?;
    /// # Ok(()) }
    /// ```
    ///
    /// kube's ready-made conditions are for k8s-openapi's types, so they compile only with a
    /// [`SerdeApi`](crate::SerdeApi).
    ///
    /// Like kube's `await_condition`, it ends at the first failed request, and has no deadline: put
    /// it in a `tokio::time::timeout`.
    ///
    /// # Errors
    ///
    /// Fails as [any request](crate::Api#errors) can.
    pub async fn await_condition(
        &self,
        name: &str,
        condition: impl Condition<K>,
    ) -> kube::Result<Option<K>> {
        // A name that is no path segment would otherwise be waited for in vain.
        self.endpoint.request(|urls| urls.get(name, &Default::default()))?;
        let escaped = name.replace('\\', r"\\").replace(',', r"\,").replace('=', r"\=");
        let config = Config::default().fields(&format!("metadata.name={escaped}"));
        let mut events =
            pin!(with_backoff(super::machine::events::<K, F, K>(self.endpoint.clone(), config)));
        let mut is_listed = false;
        loop {
            let object = match events.next().await.expect("a watcher never ends") {
                Ok(Event::Init) => {
                    is_listed = false;
                    continue;
                }
                Ok(Event::InitApply(object) | Event::Apply(object)) => Some(object),
                Ok(Event::InitDone) if is_listed => continue,
                Ok(Event::InitDone | Event::Delete(_)) => None,
                Err(error) if is_expired(&error) => continue,
                Err(error) => return Err(to_request_error(error)),
            };
            is_listed = true;
            if condition.matches_object(object.as_ref()) {
                return Ok(object);
            }
        }
    }
}

fn to_request_error(error: Error) -> kube::Error {
    match error {
        Error::InitialListFailed(cause)
        | Error::WatchStartFailed(cause)
        | Error::WatchFailed(cause) => cause,
        Error::WatchError(status) => kube::Error::Api(status),
        other => malformed(other),
    }
}
