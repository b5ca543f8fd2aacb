//! The least HTTPS server that a webhook needs.

use std::sync::Arc;

use anyhow::{Context, anyhow};
use bytes::Bytes;
use http::header::CONTENT_TYPE;
use http::{Request, Response, StatusCode};
use http_body_util::{BodyExt, Full, Limited};
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::TokioIo;
use tokio::net::TcpListener;
use tokio_rustls::TlsAcceptor;
use tokio_rustls::rustls::ServerConfig;
use tokio_rustls::rustls::crypto::ring;
use tokio_rustls::rustls::pki_types::pem::PemObject;
use tokio_rustls::rustls::pki_types::{CertificateDer, PrivateKeyDer};

/// A review holds the old and the new object, of up to 3 MiB each.
const LARGEST_BODY: usize = 7 << 20;

/// Turns the body of a request into the JSON of its answer.
pub type Handler = fn(&[u8]) -> anyhow::Result<Vec<u8>>;

/// Serves with the arguments `ADDRESS CERTIFICATE KEY`, the last two being PEM files.
pub async fn serve_from_arguments(handler: Handler) -> anyhow::Result<()> {
    let [_, address, certificate, key] = &std::env::args().collect::<Vec<_>>()[..] else {
        anyhow::bail!("expected the arguments ADDRESS CERTIFICATE KEY");
    };
    let read = |path| std::fs::read(path).with_context(|| format!("reading {path}"));
    let tls = tls(&read(certificate)?, &read(key)?)?;
    serve(TcpListener::bind(address).await?, tls, handler).await
}

/// Reads a certificate chain and its key from PEM.
#[allow(deprecated, reason = "ring has no post-quantum key exchange, but builds quickly")]
pub fn tls(certificate: &[u8], key: &[u8]) -> anyhow::Result<TlsAcceptor> {
    let chain = CertificateDer::pem_slice_iter(certificate).collect::<Result<_, _>>()?;
    let key = PrivateKeyDer::from_pem_slice(key)?;
    let config = ServerConfig::builder_with_provider(ring::default_provider().into())
        .with_safe_default_protocol_versions()?
        .with_no_client_auth()
        .with_single_cert(chain, key)?;
    Ok(Arc::new(config).into())
}

/// Answers every request with `handler`.
pub async fn serve(
    listener: TcpListener,
    tls: TlsAcceptor,
    handler: Handler,
) -> anyhow::Result<()> {
    loop {
        let handshake = tls.accept(listener.accept().await?.0);
        tokio::spawn(async move {
            let connection = async {
                let io = TokioIo::new(handshake.await?);
                let service = service_fn(|request| respond(request, handler));
                anyhow::Ok(http1::Builder::new().serve_connection(io, service).await?)
            };
            if let Err(error) = connection.await {
                eprintln!("{error}");
            }
        });
    }
}

async fn respond(
    request: Request<Incoming>,
    handler: Handler,
) -> http::Result<Response<Full<Bytes>>> {
    let body = Limited::new(request.into_body(), LARGEST_BODY).collect().await;
    match body.map_err(|error| anyhow!(error)).and_then(|body| handler(&body.to_bytes())) {
        Ok(json) => Response::builder().header(CONTENT_TYPE, "application/json").body(json.into()),
        Err(error) => {
            Response::builder().status(StatusCode::BAD_REQUEST).body(format!("{error:#}").into())
        }
    }
}
