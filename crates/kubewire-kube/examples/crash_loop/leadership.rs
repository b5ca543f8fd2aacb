//! Leader election by a Lease. Every write names the resource version that it read, so of two
//! rivals only one succeeds.

use std::time::Duration;

use kube::api::PostParams;
use kubewire::api::coordination::v1::{Lease, LeaseSpec};
use kubewire::{MicroTime, Str};
use kubewire_kube::Api;
use tokio::time::{Instant, sleep, timeout, timeout_at};

const LEASE_SECONDS: i32 = 15;
/// Shorter than the lease, so that a leader stops before a rival starts.
const RENEW_DEADLINE: Duration = Duration::from_secs(10);
const RETRY_PERIOD: Duration = Duration::from_secs(2);

pub struct Leadership {
    leases: Api<Lease>,
    name: Str,
    identity: Str,
    /// The lease as last seen, and since when. Other machines' clocks are not to be trusted.
    seen: (LeaseSpec, Instant),
    renewed_at: Instant,
}

impl Leadership {
    pub async fn acquire(leases: Api<Lease>, name: &str, identity: &str) -> Leadership {
        let (name, identity, now) = (name.into(), identity.into(), Instant::now());
        let seen = (LeaseSpec::default(), now);
        let mut leadership = Leadership { leases, name, identity, seen, renewed_at: now };
        while timeout(RENEW_DEADLINE, leadership.claim()).await != Ok(true) {
            sleep(RETRY_PERIOD).await;
        }
        leadership
    }

    /// Returns when the lease could not be renewed in time.
    pub async fn hold(mut self) {
        loop {
            let deadline = self.renewed_at + RENEW_DEADLINE;
            let renewal = async {
                sleep(RETRY_PERIOD).await;
                self.claim().await
            };
            if timeout_at(deadline, renewal).await.is_err() {
                return;
            }
        }
    }

    async fn claim(&mut self) -> bool {
        self.try_claim().await.inspect_err(|error| eprintln!("lease: {error}")).unwrap_or(false)
    }

    async fn try_claim(&mut self) -> kube::Result<bool> {
        let started = Instant::now();
        let mut lease = self.leases.get_opt(&self.name).await?.unwrap_or_default();
        if lease.spec != self.seen.0 {
            self.seen = (lease.spec.clone(), Instant::now());
        }
        let spec = &mut lease.spec;
        let holder = spec.holder_identity.clone().unwrap_or_default();
        if holder != self.identity {
            let seconds = spec.lease_duration_seconds.unwrap_or(LEASE_SECONDS).unsigned_abs();
            if !holder.is_empty() && self.seen.1.elapsed() < Duration::from_secs(seconds.into()) {
                return Ok(false);
            }
            spec.holder_identity = Some(self.identity.clone());
            spec.acquire_time = Some(MicroTime::now());
            spec.lease_transitions = Some(spec.lease_transitions.map_or(0, |count| count + 1));
        }
        spec.lease_duration_seconds = Some(LEASE_SECONDS);
        spec.renew_time = Some(MicroTime::now());

        if lease.metadata.name.is_empty() {
            lease.metadata.name = self.name.clone();
            self.leases.create(&PostParams::default(), &lease).await?;
        } else {
            self.leases.replace(&self.name, &PostParams::default(), &lease).await?;
        }
        self.renewed_at = started;
        Ok(true)
    }
}
