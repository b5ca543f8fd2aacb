//! The calls on whole objects.

use std::collections::VecDeque;

use either::Either;
use futures_util::{Stream, TryStreamExt, stream};
use kube::Result;
use kube::api::{DeleteParams, GetParams, ListParams, PostParams};
use kube::core::{ObjectList, Status, TypeMeta};
use kubewire::api::meta::v1 as meta;
use kubewire::{Decoder, Format};

use super::Api;
use super::endpoint::{Verb, in_format};
use super::page::Page;
use super::tokens::Tokens;
use crate::reply::{to_kube, unreadable};
use crate::{Reads, Watches, Writes};

impl<K, F: Reads<K>> Api<K, F> {
    /// Gets an object.
    ///
    /// # Errors
    ///
    /// Fails as [any request](crate::Api#errors) can.
    pub async fn get(&self, name: &str) -> Result<K> {
        self.get_with(name, &GetParams::default()).await
    }

    /// Gets an object, at a resource version or later.
    ///
    /// # Errors
    ///
    /// Fails as [any request](crate::Api#errors) can.
    pub async fn get_with(&self, name: &str, params: &GetParams) -> Result<K> {
        self.call(Verb::Get, self.endpoint.request(|urls| urls.get(name, params))?).await
    }

    /// Gets an object, or `None` if there is none.
    ///
    /// # Errors
    ///
    /// Fails as [any request](crate::Api#errors) can, but for a 404.
    pub async fn get_opt(&self, name: &str) -> Result<Option<K>> {
        match self.get(name).await {
            Err(kube::Error::Api(status)) if status.is_not_found() => Ok(None),
            result => result.map(Some),
        }
    }

    /// Creates an object. For a review, such as SubjectAccessReview, the result holds the answer.
    ///
    /// # Errors
    ///
    /// Fails as [any request](crate::Api#errors) can.
    pub async fn create(&self, params: &PostParams, object: &K) -> Result<K>
    where
        F: Writes<K>,
    {
        let (format, body) = F::encode(object, self.endpoint.is_json)?;
        let request = self.endpoint.request(|urls| urls.create(params, body))?;
        self.call(Verb::Create, in_format(request, format)).await
    }

    /// Replaces an object. It is a conflict if its resource version is no longer the latest.
    ///
    /// # Errors
    ///
    /// Fails as [any request](crate::Api#errors) can.
    pub async fn replace(&self, name: &str, params: &PostParams, object: &K) -> Result<K>
    where
        F: Writes<K>,
    {
        let (format, body) = F::encode(object, self.endpoint.is_json)?;
        let request = self.endpoint.request(|urls| urls.replace(name, params, body))?;
        self.call(Verb::Replace, in_format(request, format)).await
    }

    /// Deletes an object. The server answers with the object or with a Status, by its kind and by
    /// whether it is gone yet.
    ///
    /// # Errors
    ///
    /// Fails as [any request](crate::Api#errors) can.
    pub async fn delete(&self, name: &str, params: &DeleteParams) -> Result<Either<K, Status>> {
        let request = self.endpoint.request(|urls| urls.delete(name, params))?;
        let (format, body) = self.endpoint.fetch(Verb::Delete, request).await?;
        match as_status(format, &body) {
            Some(status) => Ok(Either::Right(status)),
            None => self.decode(format, &body).map(Either::Left),
        }
    }
}

impl<K: Clone, F: Reads<K>> Api<K, F> {
    /// Lists objects: all of them, or one page if `params` has a limit.
    ///
    /// # Errors
    ///
    /// Fails as [any request](crate::Api#errors) can.
    pub async fn list(&self, params: &ListParams) -> Result<ObjectList<K>> {
        let request = self.endpoint.request(|urls| urls.list(params))?;
        let reply = self.endpoint.send(Verb::List, request).await?;
        self.read_list(reply.format, reply.chunks().await?.into())
    }

    /// Lists all objects, fetching a page when the one before is used up. A page has the limit of
    /// `params`, or 500 objects. The stream ends after an error, such as a continue token that
    /// the server has given before.
    ///
    /// ```no_run
    /// use futures_util::TryStreamExt;
    /// use kubewire::api::core::v1::Pod;
    ///
    /// # async fn example(pods: kubewire_kube::Api<Pod>) -> kube::Result<()> {
    /// let mut all = std::pin::pin!(pods.list_paged(&Default::default()));
    /// while let Some(pod) = all.try_next().await? {
    ///     println!("{}", pod.metadata.name);
    /// }
    /// # Ok(()) }
    /// ```
    pub fn list_paged(&self, params: &ListParams) -> impl Stream<Item = Result<K>> + use<K, F>
    where
        F: Watches<K>,
    {
        let first = params.clone().limit(params.limit.unwrap_or(500));
        let start = (self.clone(), first, Tokens::new());
        let pages = stream::try_unfold(Some(start), |next| async {
            let Some((api, params, mut tokens)) = next else {
                return Ok::<_, kube::Error>(None);
            };
            if let Some(token) = &params.continue_token {
                tokens.follow(token).await?;
            }
            let ObjectList { metadata, items, .. } = api.list(&params).await?;
            if let Some(first) = items.first() {
                tokens.note(|| (F::namespace(first), F::name(first)));
            }
            let next = metadata.continue_.map(|token| params.continue_token(&token));
            let next = next.map(|params| (api, params, tokens));
            Ok(Some((stream::iter(items.into_iter().map(Result::<K>::Ok)), next)))
        });
        pages.try_flatten()
    }

    /// Deletes the objects that `selection` lists.
    ///
    /// # Errors
    ///
    /// Fails as [any request](crate::Api#errors) can.
    pub async fn delete_collection(
        &self,
        params: &DeleteParams,
        selection: &ListParams,
    ) -> Result<Either<ObjectList<K>, Status>> {
        let request = self.endpoint.request(|urls| urls.delete_collection(params, selection))?;
        let (format, body) = self.endpoint.fetch(Verb::DeleteCollection, request).await?;
        match as_status(format, &body) {
            Some(status) => Ok(Either::Right(status)),
            None => self.read_list(format, [body].into()).map(Either::Left),
        }
    }

    fn read_list(&self, format: Format, chunks: VecDeque<bytes::Bytes>) -> Result<ObjectList<K>> {
        let (decoder, expected) = (self.endpoint.decoder.clone(), self.endpoint.expected.clone());
        let mut page = Page::<F::Decoded>::new(format, chunks, decoder, expected);
        let mut items = Vec::new();
        while let Some(item) = page.next()? {
            items.push(F::object(item.map_err(unreadable)?));
        }
        let head = page.finish()?;
        let types = TypeMeta { api_version: head.api_version.into(), kind: head.kind.into() };
        let metadata = serde_json::to_value(head.metadata).and_then(serde_json::from_value);
        Ok(ObjectList { types, metadata: metadata.map_err(kube::Error::SerdeError)?, items })
    }
}

fn as_status(format: Format, body: &[u8]) -> Option<Status> {
    let status: meta::Status = Decoder::new().decode_as(format, body).ok()?;
    Some(*to_kube(&status))
}
