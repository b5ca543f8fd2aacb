//! When a request is sent again.

use std::convert::Infallible;
use std::future::ready;
use std::time::Duration;

use http::header::RETRY_AFTER;
use http::{Request, Response, StatusCode};
use kube::client::Body;
use kube::{Client, Config};
use tower::service_fn;

/// As many as client-go allows.
const MOST_RETRIES: usize = 10;
/// A caller is better served by the refusal than by a longer silence.
const LONGEST_WAIT: Duration = Duration::from_secs(60);

/// A `kube::Client` that sends a request again only when the server asks for that, as client-go does.
///
/// ```no_run
/// # async fn example() -> anyhow::Result<()> {
/// let client = kubewire_kube::client(kube::Config::infer().await?)?;
/// # Ok(()) }
/// ```
///
/// The server asks with a 429 or a 5xx that has a `Retry-After`. The client waits that long, up to ten
/// times, unless it is over a minute. kube's default client repeats any request after any 429, 503 or
/// 504, for minutes, and so can create an object twice.
///
/// The calls of an [`Api`](crate::Api) follow this rule on any client. This one extends it to
/// `kube::Api` and what is built on that, such as `finalizer` and `Recorder`.
///
/// # Errors
///
/// Fails if kube cannot make a client from `config`, as with a certificate that is not valid.
pub fn client(mut config: Config) -> kube::Result<Client> {
    config.default_retry = false;
    Client::try_from(config).map(with_retry_rule)
}

/// The same client, all of whose requests go through [`send`].
pub(crate) fn with_retry_rule(client: Client) -> Client {
    let (namespace, valid_until) = (client.default_namespace().to_owned(), *client.valid_until());
    let service = service_fn(move |request| {
        let client = client.clone();
        async move { send(&client, request).await }
    });
    Client::new(service, namespace).with_valid_until(valid_until)
}

/// Sends a request, and again as long as the server asks for that. No layer of `client` repeats it.
pub(crate) async fn send(client: &Client, request: Request<Body>) -> kube::Result<Response<Body>> {
    let (head, body) = request.into_parts();
    for _ in 0..MOST_RETRIES {
        let Some(copy) = body.try_clone() else { break };
        let request = Request::from_parts(head.clone(), unrepeatable(copy).await?);
        let response = client.send(request).await?;
        let Some(wait) = requested_wait(&response) else { return Ok(response) };
        drop(response);
        tokio::time::sleep(wait).await;
    }
    client.send(Request::from_parts(head, unrepeatable(body).await?)).await
}

fn requested_wait(response: &Response<Body>) -> Option<Duration> {
    let code = response.status();
    let seconds = response.headers().get(RETRY_AFTER)?.to_str().ok()?.parse().ok()?;
    let wait = Duration::from_secs(seconds);
    let is_passing = code == StatusCode::TOO_MANY_REQUESTS || code.is_server_error();
    (is_passing && wait <= LONGEST_WAIT).then_some(wait)
}

/// The same bytes as a streamed body, which a retry layer cannot copy and so sends once. kube makes
/// such a body only for a response, so this passes it through a client that echoes it in memory.
async fn unrepeatable(body: Body) -> kube::Result<Body> {
    let echo =
        |request: Request<Body>| ready(Ok::<_, Infallible>(Response::new(request.into_body())));
    Ok(Client::new(service_fn(echo), "").send(Request::new(body)).await?.into_body())
}
