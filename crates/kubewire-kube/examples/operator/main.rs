//! An operator: each App owns a Deployment, a Service and a Job, and follows a ConfigMap. It has a
//! finalizer, a `Ready` condition and events. While nothing changes, it only watches.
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
use kubewire::api::apiextensions::v1::{
    CustomResourceDefinition as Crd, CustomResourceDefinitionConditionType as CrdCondition,
};
use kubewire::{Conditions, patch};
use kubewire_kube::{Api, CachedApi, Controller};
use reconcile::{Context, NAME, reconcile};

/// Defines the App kind, and returns when the server serves it.
pub async fn install(client: Client) -> anyhow::Result<()> {
    let definitions: Api<Crd> = Api::all(client);
    let wanted: Crd = kubewire::convert(&App::crd())?;
    let live = definitions.await_condition(App::crd_name(), |_: Option<&Crd>| true).await?;
    if !live.is_some_and(|live| patch::is_applied(&wanted, &live, NAME)) {
        definitions.apply(&PatchParams::apply(NAME).force(), &wanted).await?;
    }
    let is_served = |crd: Option<&Crd>| {
        crd.is_some_and(|crd| crd.status.conditions.is_true(CrdCondition::ESTABLISHED))
    };
    definitions.await_condition(App::crd_name(), is_served).await?;
    Ok(())
}

/// Reconciles the Apps of every namespace, until the process is told to stop.
pub async fn run(client: Client) {
    let context = Context {
        deployments: CachedApi::new(Api::all(client.clone()), Config::default()),
        services: CachedApi::new(Api::all(client.clone()), Config::default()),
        jobs: CachedApi::new(Api::all(client.clone()), Config::default()),
        maps: CachedApi::new(Api::all(client.clone()), Config::default()),
        events: Recorder::new(client.clone(), NAME.into()),
        client: client.clone(),
    };

    let controller = Controller::new(kube::Api::<App>::all(client), Config::default());
    let apps = controller.store();
    controller
        .owns_cached(&context.deployments)
        .owns_cached(&context.services)
        .owns_cached(&context.jobs)
        .watches_cached(&context.maps, move |map| {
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
