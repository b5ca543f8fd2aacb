//! Pauses one watch after its errors, and no other.

use std::time::Duration;

use futures_util::{Stream, StreamExt, stream};
use kube::runtime::watcher::{Error, Result};

use crate::pacer::Pacer;

const FIRST_PAUSE: Duration = Duration::from_millis(500);
/// For a server that answers with errors, and may be overloaded.
const LONGEST_PAUSE: Duration = Duration::from_secs(30);
/// For one that cannot be reached. Trying costs it nothing, and its return should be noticed soon.
const LONGEST_PAUSE_UNANSWERED: Duration = Duration::from_secs(4);

/// Passes every item on at once, and after an error waits before it polls for the next.
pub(crate) fn with_backoff<T>(
    items: impl Stream<Item = Result<T>> + Send,
) -> impl Stream<Item = Result<T>> + Send {
    let pacer = Pacer::new(0, FIRST_PAUSE, LONGEST_PAUSE);
    let backoff = Backoff { pacer, was_answered: true, has_expired: false };
    stream::unfold((Box::pin(items), backoff), async |(mut items, mut backoff)| {
        backoff.pacer.wait().await;
        let item = items.next().await?;
        if let Err(error) = &item {
            backoff.after(error);
        }
        Some((item, (items, backoff)))
    })
}

struct Backoff {
    pacer: Pacer,
    was_answered: bool,
    /// Whether a version has expired since the watch was last calm.
    has_expired: bool,
}

impl Backoff {
    fn after(&mut self, error: &Error) {
        let (is_answered, is_expired) = (!is_unanswered(error), is_expired(error));
        // Events do not show a recovery, since a server can give a list and then fail every watch.
        self.has_expired &= !self.pacer.reset_if_calm();
        // The server is back, or is well and only asks for a new list.
        if is_answered && !self.was_answered || is_expired && !self.has_expired {
            self.pacer.reset();
        }
        self.was_answered = is_answered;
        self.has_expired |= is_expired;
        self.pacer.step_at_most(if is_answered { LONGEST_PAUSE } else { LONGEST_PAUSE_UNANSWERED });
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
