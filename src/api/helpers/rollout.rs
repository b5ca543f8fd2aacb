//! How far a workload has rolled out.

use std::fmt;

use super::Conditions;
use crate::api::apps::v1::{DaemonSet, Deployment, DeploymentConditionType, StatefulSet};

/// How far a Deployment, a StatefulSet or a DaemonSet has rolled out, as `kubectl rollout status`
/// decides it. `Display` gives the reason, whose wording may change.
///
/// ```
/// use kubewire::{Rollout, api::apps::v1::Deployment};
///
/// let body = br#"{"spec": {"replicas": 3}, "status": {"replicas": 3, "updatedReplicas": 1}}"#;
/// let rollout = kubewire::from_slice::<Deployment>(body)?.rollout();
/// assert!(matches!(rollout, Rollout::InProgress(_)) && !rollout.is_over());
/// assert_eq!(rollout.to_string(), "1 of 3 pods are up to date");
/// # Ok::<(), kubewire::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Rollout {
    /// The pods that are to be replaced have been, and are available.
    Complete,
    /// It waits for this.
    InProgress(String),
    /// A Deployment has made no progress within its deadline.
    Failed(String),
    /// Its strategy replaces no pod by itself, as with `OnDelete`, so there is nothing to wait for.
    Manual,
}

impl Rollout {
    /// Whether there is nothing more to wait for, for better or worse.
    #[inline]
    pub fn is_over(&self) -> bool {
        !matches!(self, Rollout::InProgress(_))
    }

    /// Each step is a count, what it must reach, and what it counts.
    #[inline]
    fn of(is_observed: bool, steps: &[(i32, i32, &str)]) -> Rollout {
        match steps.iter().find(|(count, wanted, _)| count < wanted) {
            _ if !is_observed => {
                Rollout::InProgress("its controller has not yet seen the latest spec".into())
            }
            Some((count, wanted, what)) => {
                Rollout::InProgress(format!("{count} of {wanted} {what}"))
            }
            None => Rollout::Complete,
        }
    }
}

impl fmt::Display for Rollout {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Rollout::Complete => "it has rolled out",
            Rollout::InProgress(reason) | Rollout::Failed(reason) => reason,
            Rollout::Manual => "its strategy is no rolling update",
        })
    }
}

const UPDATED: &str = "pods are up to date";
const AVAILABLE: &str = "pods are available";

#[inline]
fn rolls(strategy: &str) -> bool {
    matches!(strategy, "" | "RollingUpdate")
}

impl Deployment {
    /// How far it has [rolled out](Rollout).
    #[inline]
    pub fn rollout(&self) -> Rollout {
        let (status, progress) =
            (&self.status, self.status.conditions.find(DeploymentConditionType::PROGRESSING));
        let is_observed = status.observed_generation >= self.metadata.generation;
        if is_observed && progress.is_some_and(|it| it.reason == "ProgressDeadlineExceeded") {
            return Rollout::Failed("it has made no progress within its deadline".into());
        }
        Rollout::of(
            is_observed,
            &[
                (status.updated_replicas, self.spec.replicas.unwrap_or(i32::MIN), UPDATED),
                (
                    status.updated_replicas,
                    status.replicas,
                    "pods are up to date, and the others have yet to end",
                ),
                (status.available_replicas, status.updated_replicas, AVAILABLE),
            ],
        )
    }
}

impl DaemonSet {
    /// How far it has [rolled out](Rollout).
    #[inline]
    pub fn rollout(&self) -> Rollout {
        let (status, wanted) = (&self.status, self.status.desired_number_scheduled);
        if !rolls(&self.spec.update_strategy.type_) {
            return Rollout::Manual;
        }
        let steps = [
            (status.updated_number_scheduled, wanted, UPDATED),
            (status.number_available, wanted, AVAILABLE),
        ];
        Rollout::of(status.observed_generation >= self.metadata.generation, &steps)
    }
}

impl StatefulSet {
    /// How far it has [rolled out](Rollout). The pods below a partition do not count.
    #[inline]
    pub fn rollout(&self) -> Rollout {
        let (status, strategy, wanted) =
            (&self.status, &self.spec.update_strategy, self.spec.replicas);
        if !rolls(&strategy.type_) {
            return Rollout::Manual;
        }
        let partition = strategy.rolling_update.as_ref().and_then(|it| it.partition);
        let to_update = wanted.zip(partition).map(|(all, spared)| all.wrapping_sub(spared));
        let is_observed = status.observed_generation != 0
            && status.observed_generation >= self.metadata.generation;
        let steps = [
            (status.ready_replicas, wanted.unwrap_or(i32::MIN), "pods are ready"),
            (status.updated_replicas, to_update.unwrap_or(i32::MIN), UPDATED),
        ];
        match Rollout::of(is_observed, &steps) {
            Rollout::Complete
                if strategy.rolling_update.is_none()
                    && status.current_revision != status.update_revision =>
            {
                Rollout::InProgress(format!(
                    "{} pods are at the latest revision",
                    status.updated_replicas
                ))
            }
            rollout => rollout,
        }
    }
}
