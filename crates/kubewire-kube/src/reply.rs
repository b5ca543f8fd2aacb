//! Reads the server's replies, and turns failures into kube's errors.

use bytes::Bytes;
use http::Response;
use http::header::CONTENT_TYPE;
use http_body_util::{BodyExt, Limited};
use kube::client::Body;
use kube::core::Status;
use kubewire::api::meta::v1 as meta;
use kubewire::{Format, MediaType};
use serde::de::Error as _;

/// More than any Status needs.
const LONGEST_FAILURE: usize = 4 << 20;
const LONGEST_QUOTE: usize = 1024;

/// A reply that reports success, with its body still to come.
pub(crate) struct Reply {
    pub(crate) format: Format,
    body: Body,
    /// The most bytes of the body that may be held at once.
    limit: usize,
    kept: usize,
}

impl Reply {
    pub(crate) async fn check(response: Response<Body>, limit: usize) -> kube::Result<Reply> {
        let (head, body) = response.into_parts();
        if !head.status.is_success() {
            // The code is worth reporting even if the body does not arrive.
            let body = Limited::new(body, LONGEST_FAILURE).collect().await;
            let body = body.map(|body| body.to_bytes()).unwrap_or_default();
            return Err(kube::Error::Api(failure(head.status, &body)));
        }
        let format = match head.headers.get(CONTENT_TYPE) {
            Some(value) => {
                let media_type = String::from_utf8_lossy(value.as_bytes()).parse::<MediaType>();
                media_type.map_err(malformed)?.format()
            }
            // kube takes it for JSON, and the mocks in users' tests rely on that.
            None => Format::Json,
        };
        Ok(Reply { format, body, limit, kept: 0 })
    }

    /// The next piece of the body, or `None` at its end.
    pub(crate) async fn chunk(&mut self) -> kube::Result<Option<Bytes>> {
        while let Some(frame) = self.body.frame().await {
            if let Ok(data) = frame?.into_data() {
                return Ok(Some(data));
            }
        }
        Ok(None)
    }

    /// The next piece of a body that is held whole, and so must stay within the limit.
    pub(crate) async fn chunk_to_keep(&mut self) -> kube::Result<Option<Bytes>> {
        let chunk = self.chunk().await?;
        self.kept = self.kept.saturating_add(chunk.as_ref().map_or(0, Bytes::len));
        if self.kept > self.limit {
            let limit = self.limit;
            return Err(malformed(format!(
                "the reply is over the input size limit of {limit} bytes"
            )));
        }
        Ok(chunk)
    }

    pub(crate) async fn chunks(mut self) -> kube::Result<Vec<Bytes>> {
        let mut chunks = Vec::new();
        while let Some(chunk) = self.chunk_to_keep().await? {
            chunks.push(chunk);
        }
        Ok(chunks)
    }

    pub(crate) async fn bytes(self) -> kube::Result<Bytes> {
        Ok(match &self.chunks().await?[..] {
            [whole] => whole.clone(),
            chunks => chunks.concat().into(),
        })
    }
}

/// A proxy, or a path that the apiserver does not serve, answers in plain text. That is quoted only if
/// it explains an error: the text of a redirect is a URL, which may hold a token.
fn failure(code: http::StatusCode, body: &[u8]) -> Box<Status> {
    let is_explained = code.as_u16() >= 400 && !body.trim_ascii().is_empty();
    let mut status = match kubewire::from_slice::<meta::Status>(body) {
        Ok(status) if status.status == meta::StatusOutcome::FAILURE || status.code != 0 => {
            to_kube(&status)
        }
        _ if is_explained => Status::failure(&printable(body), "").boxed(),
        _ => Status::failure(&code.to_string(), "").boxed(),
    };
    if status.code == 0 {
        status.code = code.as_u16();
    }
    status
}

fn printable(body: &[u8]) -> String {
    let text = String::from_utf8_lossy(body.trim_ascii());
    text.chars().take(LONGEST_QUOTE).map(|c| if c.is_control() { ' ' } else { c }).collect()
}

pub(crate) fn to_kube(status: &meta::Status) -> Box<Status> {
    // kube's numbers are narrower, and its `status` is an enum.
    serde_json::from_slice(&kubewire::json::to_vec(status)).unwrap_or_else(|_| {
        let code = status.code.try_into().unwrap_or_default();
        Status::failure(&status.message, &status.reason).with_code(code).boxed()
    })
}

pub(crate) fn unreadable(error: kubewire::Error) -> kube::Error {
    match error.status() {
        Some(status) => kube::Error::Api(to_kube(status)),
        None => malformed(error),
    }
}

pub(crate) fn malformed(cause: impl std::fmt::Display) -> kube::Error {
    kube::Error::SerdeError(serde_json::Error::custom(cause))
}
