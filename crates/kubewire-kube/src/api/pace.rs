//! Bounds the rate of requests that a server could otherwise keep going for ever.

use std::collections::HashSet;
use std::time::Duration;

use tokio::time::{Instant, sleep};

use crate::reply::malformed;

/// Lets ten requests through at once, and then one for each interval.
pub(crate) struct RateLimit {
    interval: Duration,
    /// When the requests so far would be done at the steady rate.
    due: Instant,
}

impl RateLimit {
    pub(crate) fn new(interval: Duration) -> RateLimit {
        RateLimit { interval, due: Instant::now() }
    }

    pub(crate) async fn wait(&mut self) {
        let now = Instant::now();
        self.due = self.due.max(now) + self.interval;
        let pause = (self.due - now).saturating_sub(10 * self.interval);
        if !pause.is_zero() {
            sleep(pause).await;
        }
    }
}

/// The continue tokens of one list, and the first object of each page.
pub(crate) struct Tokens {
    seen: HashSet<String>,
    first_objects: HashSet<String>,
    empty_pages: RateLimit,
}

impl Tokens {
    pub(crate) fn new() -> Tokens {
        Tokens {
            seen: HashSet::new(),
            first_objects: HashSet::new(),
            empty_pages: RateLimit::new(Duration::from_millis(250)),
        }
    }

    /// Returns when the page of `token` may be asked for. `first` names the first object of the page
    /// that gave the token. It is an error if either has come before.
    pub(crate) async fn follow(&mut self, token: &str, first: Option<String>) -> kube::Result<()> {
        if !self.seen.insert(token.to_owned()) {
            return Err(malformed("the server repeats a continue token, so the list has no end"));
        }
        match first.map(|first| self.first_objects.insert(first)) {
            Some(false) => {
                return Err(malformed("the server repeats a page, so the list has no end"));
            }
            Some(true) => {}
            None => self.empty_pages.wait().await,
        }
        Ok(())
    }
}
