//! The calls on an object's subresources.

use futures_util::AsyncBufRead;
use kube::Result;
use kube::api::{EvictParams, LogParams, Patch, PatchParams, PostParams};
use kube::core::Status;
use kubewire::Decoder;
use serde::Serialize;
use serde_json::json;

use super::Api;
use super::endpoint::{Request, Verb, Wanted, check_subresource, in_format};
use crate::client::with_retry_rule;
use crate::reply::{malformed, to_kube, unreadable};
use crate::{Family, Reads, Writes};

/// Any subresource, such as `resize`, `ephemeralcontainers` or `binding`.
///
/// Many answer with another kind than the API's, so unlike kube's, these take the reply's type as
/// their last type parameter.
impl<K, F: Family> Api<K, F> {
    /// Gets a subresource.
    ///
    /// # Errors
    ///
    /// Fails as [any request](crate::Api#errors) can.
    pub async fn get_subresource<T>(&self, subresource: &str, name: &str) -> Result<T>
    where
        F: Reads<T>,
    {
        let request = self
            .endpoint
            .request(|urls| urls.get_subresource(check_subresource(subresource)?, name))?;
        self.call_subresource(subresource, Verb::Get, request).await
    }

    /// Posts to a subresource.
    ///
    /// # Errors
    ///
    /// Fails as [any request](crate::Api#errors) can.
    pub async fn create_subresource<I, T>(
        &self,
        subresource: &str,
        name: &str,
        params: &PostParams,
        body: &I,
    ) -> Result<T>
    where
        F: Writes<I> + Reads<T>,
    {
        let (format, body) = F::encode(body, self.endpoint.is_json)?;
        let request = self.endpoint.request(|urls| {
            urls.create_subresource(check_subresource(subresource)?, name, params, body)
        })?;
        self.call_subresource(subresource, Verb::Create, in_format(request, format)).await
    }

    /// Replaces a subresource.
    ///
    /// # Errors
    ///
    /// Fails as [any request](crate::Api#errors) can.
    pub async fn replace_subresource<T>(
        &self,
        subresource: &str,
        name: &str,
        params: &PostParams,
        body: &T,
    ) -> Result<T>
    where
        F: Writes<T> + Reads<T>,
    {
        let (format, body) = F::encode(body, self.endpoint.is_json)?;
        let request = self.endpoint.request(|urls| {
            urls.replace_subresource(check_subresource(subresource)?, name, params, body)
        })?;
        self.call_subresource(subresource, Verb::Replace, in_format(request, format)).await
    }

    /// Patches a subresource. The body is written as for [`patch`](Api::patch).
    ///
    /// # Errors
    ///
    /// Fails as [any request](crate::Api#errors) can.
    pub async fn patch_subresource<P: Serialize, T>(
        &self,
        subresource: &str,
        name: &str,
        params: &PatchParams,
        patch: &Patch<P>,
    ) -> Result<T>
    where
        F: Reads<T>,
    {
        let request = self.endpoint.patch_request(Some(subresource), name, params, patch)?;
        self.call_subresource(subresource, Verb::Patch, request).await
    }

    async fn call_subresource<T>(&self, name: &str, verb: Verb, request: Request) -> Result<T>
    where
        F: Reads<T>,
    {
        let api = self.for_subresource(name);
        if matches!(
            name,
            "status" | "scale" | "token" | "resize" | "ephemeralcontainers" | "binding"
        ) {
            return api.call(verb, request).await;
        }
        // Others, such as `proxy`, may answer with any JSON.
        let reply = api.endpoint.send(verb, request).await?;
        api.decode(reply.format, &reply.bytes().await?)
    }

    /// Only `status` is sure to answer with the API's own kind. Of a Scale or a TokenRequest, the
    /// metadata alone would be of no use.
    fn for_subresource(&self, subresource: &str) -> Api<K, F> {
        let mut api = self.clone();
        if api.endpoint.wanted == Wanted::Metadata && subresource != "status" {
            api.endpoint.wanted = Wanted::Json;
        }
        api
    }
}

/// The `status` subresource.
impl<K, F: Reads<K>> Api<K, F> {
    /// Gets an object, with the right to read only its status.
    ///
    /// # Errors
    ///
    /// Fails as [any request](crate::Api#errors) can.
    pub async fn get_status(&self, name: &str) -> Result<K> {
        self.get_subresource("status", name).await
    }

    /// Replaces an object's status.
    ///
    /// # Errors
    ///
    /// Fails as [any request](crate::Api#errors) can.
    pub async fn replace_status(&self, name: &str, params: &PostParams, object: &K) -> Result<K>
    where
        F: Writes<K>,
    {
        self.replace_subresource("status", name, params, object).await
    }

    /// Patches an object's status.
    ///
    /// # Errors
    ///
    /// Fails as [any request](crate::Api#errors) can.
    pub async fn patch_status<P: Serialize>(
        &self,
        name: &str,
        params: &PatchParams,
        patch: &Patch<P>,
    ) -> Result<K> {
        self.patch_subresource("status", name, params, patch).await
    }
}

/// The `scale` subresource.
impl<K, F> Api<K, F>
where
    F: Family + Reads<<F as Family>::Scale> + Writes<<F as Family>::Scale>,
{
    /// Gets an object's scale.
    ///
    /// # Errors
    ///
    /// Fails as [any request](crate::Api#errors) can.
    pub async fn get_scale(&self, name: &str) -> Result<F::Scale> {
        self.get_subresource("scale", name).await
    }

    /// Replaces an object's scale.
    ///
    /// # Errors
    ///
    /// Fails as [any request](crate::Api#errors) can.
    pub async fn replace_scale(
        &self,
        name: &str,
        params: &PostParams,
        scale: &F::Scale,
    ) -> Result<F::Scale> {
        self.replace_subresource("scale", name, params, scale).await
    }

    /// Sets the number of an object's replicas.
    ///
    /// # Errors
    ///
    /// Fails as [any request](crate::Api#errors) can.
    pub async fn scale(&self, name: &str, params: &PatchParams, replicas: i32) -> Result<F::Scale> {
        self.patch_scale(name, params, &Patch::Merge(json!({"spec": {"replicas": replicas}}))).await
    }

    /// Patches an object's scale.
    ///
    /// # Errors
    ///
    /// Fails as [any request](crate::Api#errors) can.
    pub async fn patch_scale<P: Serialize>(
        &self,
        name: &str,
        params: &PatchParams,
        patch: &Patch<P>,
    ) -> Result<F::Scale> {
        self.patch_subresource("scale", name, params, patch).await
    }
}

/// The subresources of pods and service accounts.
impl<K, F: Family> Api<K, F> {
    /// Evicts a pod, if its disruption budget allows.
    ///
    /// # Errors
    ///
    /// A budget that does not allow it is a Status with the code 429. It can also fail as
    /// [any request](crate::Api#errors) can.
    pub async fn evict(&self, name: &str, params: &EvictParams) -> Result<Status> {
        let request = self.endpoint.request(|urls| urls.evict(name, params))?;
        let endpoint = self.for_subresource("eviction").endpoint;
        let (format, body) = endpoint.fetch(Verb::Create, request).await?;
        Ok(*to_kube(&Decoder::new().decode_as(format, &body).map_err(unreadable)?))
    }

    /// Gets the log of a pod's container.
    ///
    /// # Errors
    ///
    /// It is an error if that is not UTF-8. It can also fail as [any request](crate::Api#errors)
    /// can.
    pub async fn logs(&self, name: &str, params: &LogParams) -> Result<String> {
        let client = with_retry_rule(self.endpoint.client.clone());
        client.request_text(self.log_request(name, params)?).await.map_err(|error| match error {
            // It holds the whole log.
            kube::Error::FromUtf8(error) => malformed(error.utf8_error()),
            other => other,
        })
    }

    /// Reads the log of a pod's container as it comes, which `params` can ask to follow.
    ///
    /// # Errors
    ///
    /// Fails as [any request](crate::Api#errors) can.
    pub async fn log_stream(
        &self,
        name: &str,
        params: &LogParams,
    ) -> Result<impl AsyncBufRead + use<K, F>> {
        let client = with_retry_rule(self.endpoint.client.clone());
        client.request_stream(self.log_request(name, params)?).await
    }

    fn log_request(&self, name: &str, params: &LogParams) -> Result<Request> {
        let mut request = self.endpoint.request(|urls| urls.logs(name, params))?;
        request.extensions_mut().insert("logs");
        Ok(request)
    }

    /// Asks for a token of a service account.
    ///
    /// # Errors
    ///
    /// Fails as [any request](crate::Api#errors) can.
    pub async fn create_token_request(
        &self,
        name: &str,
        params: &PostParams,
        request: &F::TokenRequest,
    ) -> Result<F::TokenRequest>
    where
        F: Reads<<F as Family>::TokenRequest> + Writes<<F as Family>::TokenRequest>,
    {
        self.create_subresource("token", name, params, request).await
    }
}
