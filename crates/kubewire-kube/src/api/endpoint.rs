//! A collection's URL, and how to ask it. Nothing here depends on the type of its objects.

use bytes::Bytes;
use http::HeaderValue;
use http::header::{ACCEPT, CONTENT_TYPE};
use kube::Client;
use kube::api::{Patch, PatchParams};
use kube::core::Request as Urls;
use kube::core::request::Error as RequestError;
use kubewire::{Decoder, Format, MediaType, Representation};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Serialize;

use super::expected::{Expected, check_is_api_object};
use crate::family::unwritable;
use crate::reply::Reply;

pub(crate) type Request = http::Request<Vec<u8>>;

#[derive(Clone)]
pub(crate) struct Endpoint {
    pub(crate) client: Client,
    pub(crate) path: String,
    pub(crate) namespace: Option<String>,
    pub(crate) decoder: Decoder,
    pub(crate) wanted: Wanted,
    /// Whether requests and replies are JSON even where they could be protobuf.
    pub(crate) is_json: bool,
    pub(crate) expected: Expected,
}

/// What the server is asked to send.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Wanted {
    /// Whole objects, in protobuf where the server has it.
    Protobuf,
    /// Whole objects of a kind that has no schema here.
    Json,
    /// Only metadata, which has protobuf for custom resources too.
    Metadata,
}

/// What a request does. kube's traces name their spans after it.
#[derive(Clone, Copy)]
pub(crate) enum Verb {
    Get,
    List,
    Watch,
    Create,
    Replace,
    Patch,
    Delete,
    DeleteCollection,
}

impl Verb {
    fn name(self) -> &'static str {
        match self {
            Verb::Get => "get",
            Verb::List => "list",
            Verb::Watch => "watch",
            Verb::Create => "create",
            Verb::Replace => "replace",
            Verb::Patch => "patch",
            Verb::Delete => "delete",
            Verb::DeleteCollection => "delete_collection",
        }
    }
}

impl Endpoint {
    /// kube's builders escape names, selectors and tokens, and refuse names that are no segment.
    pub(crate) fn request(
        &self,
        build: impl FnOnce(&Urls) -> Result<Request, RequestError>,
    ) -> kube::Result<Request> {
        let namespace = self.namespace.as_deref().map_or(Ok(()), check_namespace);
        namespace.and_then(|()| build(&Urls::new(&self.path))).map_err(kube::Error::BuildRequest)
    }

    /// kube's builders would drop unknown fields, and write characters that an apply's YAML parser
    /// changes.
    pub(crate) fn patch_request<P: Serialize>(
        &self,
        subresource: Option<&str>,
        name: &str,
        params: &PatchParams,
        patch: &Patch<P>,
    ) -> kube::Result<Request> {
        let (kind, body) = match patch {
            Patch::Apply(body) => (Patch::Apply(()), kubewire::patch::apply(body)),
            Patch::Merge(body) => (Patch::Merge(()), kubewire::patch::from_value(body)),
            Patch::Strategic(body) => (Patch::Strategic(()), kubewire::patch::from_value(body)),
            _ => return self.request(|urls| kubes_patch(urls, subresource, name, params, patch)),
        };
        let request = self.request(|urls| kubes_patch(urls, subresource, name, params, &kind))?;
        let body = body.map_err(unwritable)?;
        Ok(request.map(|_| body.as_bytes().to_vec()))
    }

    /// The same collection in one namespace. This one must be of the whole cluster.
    pub(crate) fn in_namespace(&self, namespace: &str) -> Endpoint {
        const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-');
        let (version, plural) = self.path.rsplit_once('/').unwrap_or_default();
        let escaped = utf8_percent_encode(namespace, ESCAPED);
        let path = format!("{version}/namespaces/{escaped}/{plural}");
        Endpoint { path, namespace: Some(namespace.to_owned()), ..self.clone() }
    }

    pub(crate) async fn send(&self, verb: Verb, mut request: Request) -> kube::Result<Reply> {
        let accept = HeaderValue::try_from(self.accept(verb)).expect("media types are ASCII");
        request.headers_mut().insert(ACCEPT, accept);
        request.extensions_mut().insert(verb.name());
        let response = crate::client::send(&self.client, request.map(Into::into)).await?;
        Reply::check(response, self.decoder.limits().input_size()).await
    }

    /// The format and the bytes of a reply that is to be one of the API's objects.
    pub(crate) async fn fetch(
        &self,
        verb: Verb,
        request: Request,
    ) -> kube::Result<(Format, Bytes)> {
        let reply = self.send(verb, request).await?;
        let (format, body) = (reply.format, reply.bytes().await?);
        check_is_api_object(format, &body).map(|()| (format, body))
    }

    fn accept(&self, verb: Verb) -> String {
        let representation = match (self.wanted, verb) {
            (Wanted::Json, _) => return MediaType::accept([Format::Json]),
            (Wanted::Protobuf, _) => Representation::Full,
            (Wanted::Metadata, Verb::List | Verb::DeleteCollection) => Representation::MetadataList,
            (Wanted::Metadata, _) => Representation::Metadata,
        };
        let formats = [Format::Protobuf, Format::Json];
        let formats = formats.into_iter().skip(self.is_json.into());
        let wanted = formats.map(|it| MediaType::new(it).with_representation(representation));
        // An aggregated server may have only whole objects.
        let whole = (self.wanted == Wanted::Metadata).then(|| MediaType::new(Format::Json));
        MediaType::accept(wanted.chain(whole))
    }
}

fn kubes_patch(
    urls: &Urls,
    subresource: Option<&str>,
    name: &str,
    params: &PatchParams,
    patch: &Patch<impl Serialize>,
) -> Result<Request, RequestError> {
    match subresource {
        Some(it) => urls.patch_subresource(check_subresource(it)?, name, params, patch),
        None => urls.patch(name, params, patch),
    }
}

/// kube's builders call every body JSON.
pub(crate) fn in_format(mut request: Request, format: Format) -> Request {
    request.headers_mut().insert(CONTENT_TYPE, HeaderValue::from_static(format.media_type()));
    request
}

/// Escaping is not enough, since the server unescapes a path before it splits it.
fn check_namespace(namespace: &str) -> Result<(), RequestError> {
    if matches!(namespace, "" | "." | "..") || namespace.contains(['/', '%']) {
        return Err(RequestError::Validation(format!("{namespace:?} is not a namespace")));
    }
    Ok(())
}

/// kube's builders put it into the URL as it is.
pub(crate) fn check_subresource(name: &str) -> Result<&str, RequestError> {
    if name.is_empty() || !name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-') {
        return Err(RequestError::Validation(format!("{name:?} is not a subresource")));
    }
    Ok(name)
}
