//! Brings one App's children and status up to date.

use std::sync::Arc;

use kube::api::{PatchParams, PostParams};
use kube::runtime::controller::Action;
use kube::runtime::events::{Event, EventType, Recorder};
use kube::runtime::finalizer::{self, finalizer};
use kube::{Client, Resource, ResourceExt};
use kubewire::api::apps::v1::Deployment;
use kubewire::api::batch::v1::Job;
use kubewire::api::core::v1::{ConfigMap, Service};
use kubewire::api::meta::v1::{Condition, ConditionStatus};
use kubewire::{Conditions, HasMetadata};
use kubewire_kube::{Api, SerdeApi};

use super::app::App;
use super::children;

/// The operator's name as a field manager, a finalizer and a source of events.
pub const NAME: &str = "example.com/app-operator";

pub struct Context {
    pub client: Client,
    pub events: Recorder,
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
    /// The objects of one kind in the App's namespace.
    fn api<K: HasMetadata>(&self, app: &App) -> Api<K> {
        Api::namespaced(self.client.clone(), &app.namespace().unwrap_or_default())
    }

    async fn update(&self, app: &App) -> Result<Action, Error> {
        let params = PatchParams::apply(NAME).force();
        let config = self.api::<ConfigMap>(app).get_opt(&app.spec.config).await?;
        let wanted = children::deployment(app, &config.unwrap_or_default())?;
        let deployment = self.api::<Deployment>(app).apply(&params, &wanted).await?;
        self.api::<Service>(app).apply(&params, &children::service(app)?).await?;

        // A Job's template cannot change, so it is made once.
        let jobs = self.api::<Job>(app);
        let job = match jobs.get_opt(&app.name_any()).await? {
            Some(job) => job,
            None => jobs.create(&PostParams::default(), &children::job(app)?).await?,
        };

        let ready = readiness(app, &deployment, &job);
        let mut updated = app.clone();
        if updated.status.get_or_insert_default().conditions.set(ready.clone()) {
            let apps = SerdeApi::from(kube::Api::all(self.client.clone()));
            apps.apply_status(&params, &updated).await?;
            self.announce(app, &ready.reason, &ready.message).await;
        }
        Ok(Action::await_change())
    }

    /// The pods stop even if the App's children are orphaned, and not deleted with it.
    async fn stop(&self, app: &App) -> Result<Action, Error> {
        let deployments = self.api::<Deployment>(app);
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
