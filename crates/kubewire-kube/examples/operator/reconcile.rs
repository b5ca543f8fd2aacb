//! Brings one App's children and status up to date.

use std::sync::Arc;

use kube::api::PatchParams;
use kube::runtime::controller::Action;
use kube::runtime::events::{Event, EventType, Recorder};
use kube::runtime::finalizer::{self, finalizer};
use kube::{Client, Resource, ResourceExt};
use kubewire::api::apps::v1::Deployment;
use kubewire::api::batch::v1::Job;
use kubewire::api::core::v1::{ConfigMap, Service};
use kubewire::api::meta::v1::{Condition, ConditionStatus};
use kubewire::{Conditions, Rollout};
use kubewire_kube::{Api, CachedApi, SerdeApi};

use super::app::{App, AppStatus};
use super::children;

/// The operator's name as a field manager, a finalizer and a source of events.
pub const NAME: &str = "example.com/app-operator";

pub struct Context {
    pub client: Client,
    pub events: Recorder,
    pub deployments: CachedApi<Deployment>,
    pub services: CachedApi<Service>,
    pub jobs: CachedApi<Job>,
    pub maps: CachedApi<ConfigMap>,
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Request(#[from] kube::Error),
    #[error(transparent)]
    Object(#[from] kubewire::Error),
}

pub async fn reconcile(app: Arc<App>, cx: Arc<Context>) -> Result<Action, finalizer::Error<Error>> {
    let apps = kube::Api::namespaced(cx.client.clone(), &app.namespace().unwrap_or_default());
    finalizer(&apps, NAME, app, async |event| match event {
        finalizer::Event::Apply(app) => cx.update(&app).await,
        finalizer::Event::Cleanup(app) => cx.stop(&app).await,
    })
    .await
}

impl Context {
    async fn update(&self, app: &App) -> Result<Action, Error> {
        let (params, namespace) =
            (PatchParams::apply(NAME).force(), app.namespace().unwrap_or_default());
        let config = self.maps.get_opt(&namespace, &app.spec.config).await?;
        let wanted = children::deployment(app, &config.unwrap_or_default())?;
        let deployment = self.deployments.apply(&params, &wanted).await?;
        self.services.apply(&params, &children::service(app)?).await?;

        // A Job's template cannot change, so it is made once.
        let job = match self.jobs.get_opt(&namespace, &app.name_any()).await? {
            Some(job) => job,
            None => self.jobs.apply(&params, &children::job(app)?).await?,
        };

        // The status has only this operator's condition, so those of other controllers stay theirs.
        let mut conditions = app.status.clone().unwrap_or_default().conditions;
        conditions.retain(|condition| condition.type_ == "Ready");
        let ready = readiness(app, &deployment, &job);
        let is_news = conditions.set(ready.clone());
        let wanted = App { status: Some(AppStatus { conditions }), ..app.clone() };
        let apps = SerdeApi::from(kube::Api::all(self.client.clone()));
        apps.apply_status_if_changed(&params, &wanted, app).await?;
        if is_news {
            self.announce(app, &ready.reason, &ready.message).await;
        }
        Ok(Action::await_change())
    }

    /// The pods stop even if the App's children are orphaned, and not deleted with it.
    async fn stop(&self, app: &App) -> Result<Action, Error> {
        let deployments = Api::<Deployment>::namespaced(
            self.client.clone(),
            &app.namespace().unwrap_or_default(),
        );
        if deployments.get_opt(&app.name_any()).await?.is_some() {
            deployments.scale(&app.name_any(), &PatchParams::default(), 0).await?;
        }
        self.announce(app, "Stopped", "The App is being deleted.").await;
        Ok(Action::await_change())
    }

    /// A namespace that is being deleted refuses events, and that must not hold up the finalizer.
    async fn announce(&self, app: &App, reason: &str, note: &str) {
        let event = Event {
            type_: EventType::Normal,
            reason: reason.into(),
            note: Some(note.into()),
            action: "Reconcile".into(),
            secondary: None,
        };
        if let Err(error) = self.events.publish(&event, &app.object_ref(&())).await {
            eprintln!("{error}");
        }
    }
}

fn readiness(app: &App, deployment: &Deployment, job: &Job) -> Condition {
    let (available, wanted) = (deployment.status.available_replicas, app.spec.replicas);
    let (status, reason) = if job.is_failed() {
        (ConditionStatus::FALSE, "SetupFailed")
    } else if !job.is_complete() {
        (ConditionStatus::FALSE, "SettingUp")
    } else if let Rollout::Failed(_) = deployment.rollout() {
        (ConditionStatus::FALSE, "RolloutFailed")
    } else if available < wanted {
        (ConditionStatus::FALSE, "Starting")
    } else {
        (ConditionStatus::TRUE, "Available")
    };
    Condition::default()
        .with_type("Ready")
        .with_status(status)
        .with_reason(reason)
        .with_message(format!("{available} of {wanted} pods are available."))
        .with_observed_generation(app.metadata.generation.unwrap_or_default())
}
