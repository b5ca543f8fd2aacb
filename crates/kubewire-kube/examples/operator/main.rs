//! An operator: each App owns a Deployment, a Service and a Job, and follows a ConfigMap. It has a
//! finalizer, a `Ready` condition and events.
//!
//!     cargo run -p kubewire-kube --example operator

pub mod app;
mod children;
mod reconcile;

use std::sync::Arc;
use std::time::Duration;

use app::App;
use futures_util::StreamExt;
use kube::api::PatchParams;
use kube::runtime::controller::Action;
use kube::runtime::events::Recorder;
use kube::runtime::reflector::ObjectRef;
use kube::runtime::watcher::Config;
use kube::{Client, CustomResourceExt, ResourceExt};
use kubewire::Conditions;
use kubewire::api::apiextensions::v1::{
    CustomResourceDefinition as Crd, CustomResourceDefinitionConditionType as CrdCondition,
};
use kubewire::api::apps::v1::Deployment;
use kubewire::api::batch::v1::Job;
use kubewire::api::core::v1::{ConfigMap, Service};
use kubewire_kube::{Api, Controller};
use reconcile::{Context, NAME, reconcile};

/// Defines the App kind, and returns when the server serves it.
pub async fn install(client: Client) -> anyhow::Result<()> {
    let definitions: Api<Crd> = Api::all(client);
    definitions.apply(&PatchParams::apply(NAME).force(), &kubewire::convert(&App::crd())?).await?;
    let is_served = |crd: Option<&Crd>| {
        crd.is_some_and(|crd| crd.status.conditions.is_true(CrdCondition::ESTABLISHED))
    };
    definitions.await_condition(App::crd_name(), is_served).await?;
    Ok(())
}

/// Reconciles the Apps of every namespace, until the process is told to stop.
pub async fn run(client: Client) {
    let context =
        Context { client: client.clone(), events: Recorder::new(client.clone(), NAME.into()) };

    let controller = Controller::new(kube::Api::<App>::all(client.clone()), Config::default());
    let apps = controller.store();
    controller
        .owns(Api::<Deployment>::all(client.clone()), Config::default())
        .owns(Api::<Service>::all(client.clone()), Config::default())
        .owns(Api::<Job>::all(client.clone()), Config::default())
        .watches(Api::<ConfigMap>::all(client), Config::default(), move |map| {
            let users = apps.state_filter(|app| {
                app.namespace() == map.namespace() && app.spec.config == map.metadata.name
            });
            users.into_iter().map(|app| ObjectRef::from_obj(&*app))
        })
        .shutdown_on_signal()
        .run(reconcile, |_, _, _| Action::requeue(Duration::from_secs(5)), Arc::new(context))
        .for_each(async |result| {
            if let Err(error) = result {
                eprintln!("{error}");
            }
        })
        .await;
}

#[tokio::main]
async fn main() -> anyhow::Result<()> {
    let client = kubewire_kube::client(kube::Config::infer().await?)?;
    install(client.clone()).await?;
    run(client).await;
    Ok(())
}
