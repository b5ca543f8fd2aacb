//! Pauses one watch after its errors, and no other.

use std::time::Duration;

use futures_util::{Stream, StreamExt, stream};
use kube::runtime::watcher::{Error, Result};
use tokio::time::{Instant, sleep_until};

const FIRST_PAUSE: Duration = Duration::from_millis(500);
/// For a server that answers with errors, and may be overloaded.
const LONGEST_PAUSE: Duration = Duration::from_secs(30);
/// For one that cannot be reached. Trying costs it nothing, and its return should be noticed soon.
const LONGEST_PAUSE_UNANSWERED: Duration = Duration::from_secs(4);
/// How long a watch must be without errors to have recovered. Events do not show that, since a
/// server can give a list and then fail every watch.
const CALM: Duration = Duration::from_secs(60);

/// Passes every item on at once, and after an error waits before it polls for the next.
pub(crate) fn with_backoff<T>(
    items: impl Stream<Item = Result<T>> + Send,
) -> impl Stream<Item = Result<T>> + Send {
    stream::unfold((Box::pin(items), None), async |(mut items, pause): (_, Option<Pause>)| {
        if let Some(pause) = pause.as_ref().filter(|pause| pause.until > Instant::now()) {
            sleep_until(pause.until).await;
        }
        let item = items.next().await?;
        let pause = match &item {
            Ok(_) => pause,
            Err(error) => Some(Pause::after(error, pause)),
        };
        Some((item, (items, pause)))
    })
}

struct Pause {
    /// Before the jitter, which keeps a cluster's controllers from all returning at once.
    length: Duration,
    until: Instant,
    was_answered: bool,
    /// Whether a version has expired since the watch was last calm.
    has_expired: bool,
}

impl Pause {
    fn after(error: &Error, last: Option<Pause>) -> Pause {
        let (was_answered, was_expired) = (!is_unanswered(error), is_expired(error));
        let longest = if was_answered { LONGEST_PAUSE } else { LONGEST_PAUSE_UNANSWERED };
        let last = last.filter(|last| last.until.elapsed() < CALM);
        let has_expired = was_expired || last.as_ref().is_some_and(|last| last.has_expired);
        let length = match last {
            // The server is back, or is well and only asks for a new list.
            Some(last) if was_answered && !last.was_answered => FIRST_PAUSE,
            Some(last) if was_expired && !last.has_expired => FIRST_PAUSE,
            Some(last) => longest.min(last.length * 2),
            None => FIRST_PAUSE,
        };
        let until = Instant::now() + length.mul_f64(1.0 + fastrand::f64() / 2.0);
        Pause { length, until, was_answered, has_expired }
    }
}

fn is_unanswered(error: &Error) -> bool {
    let (Error::InitialListFailed(cause)
    | Error::WatchStartFailed(cause)
    | Error::WatchFailed(cause)) = error
    else {
        return false;
    };
    matches!(cause, kube::Error::Service(_) | kube::Error::HyperError(_))
}

/// Whether a watch was too far behind to resume.
pub(super) fn is_expired(error: &Error) -> bool {
    match error {
        Error::WatchError(status) | Error::WatchStartFailed(kube::Error::Api(status)) => {
            status.code == 410
        }
        _ => false,
    }
}
