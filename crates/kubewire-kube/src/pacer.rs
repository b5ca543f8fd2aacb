//! Spaces out requests that a server could otherwise keep going for ever.

use std::time::Duration;

use backon::{BackoffBuilder, ExponentialBackoff, ExponentialBuilder};
use tokio::time::{Instant, sleep_until};

/// How long a pacer must go unused before the trouble counts as over.
const CALM: Duration = Duration::from_secs(60);

/// An exponential backoff with jitter, which is a rate limit if its two bounds are equal.
pub(crate) struct Pacer {
    /// How many steps after a reset have no pause.
    burst: usize,
    steps: usize,
    builder: ExponentialBuilder,
    pauses: ExponentialBackoff,
    until: Instant,
}

impl Pacer {
    pub(crate) fn new(burst: usize, first: Duration, longest: Duration) -> Pacer {
        let builder = ExponentialBuilder::new().with_min_delay(first).with_max_delay(longest);
        let builder = builder.without_max_times();
        Pacer { burst, steps: 0, builder, pauses: builder.build(), until: Instant::now() }
    }

    /// Starts the next pause.
    pub(crate) fn step(&mut self) {
        self.step_at_most(Duration::MAX);
    }

    pub(crate) fn step_at_most(&mut self, longest: Duration) {
        self.steps = self.steps.saturating_add(1);
        let pause = if self.steps > self.burst { self.pauses.next() } else { None };
        // The jitter keeps a cluster's controllers from all returning at once. backon's own could
        // double the pause.
        let jitter = 1.0 + fastrand::f64() / 2.0;
        self.until = Instant::now() + pause.unwrap_or_default().min(longest).mul_f64(jitter);
    }

    /// Waits for what is left of the pause.
    pub(crate) async fn wait(&self) {
        if self.until > Instant::now() {
            sleep_until(self.until).await;
        }
    }

    /// Waits for a request's turn under a rate limit.
    pub(crate) async fn turn(&mut self) {
        self.reset_if_calm();
        self.wait().await;
        self.step();
    }

    pub(crate) fn reset(&mut self) {
        (self.steps, self.pauses, self.until) = (0, self.builder.build(), Instant::now());
    }

    pub(crate) fn reset_if_calm(&mut self) -> bool {
        let is_calm = self.until.elapsed() >= CALM;
        if is_calm {
            self.reset();
        }
        is_calm
    }
}
