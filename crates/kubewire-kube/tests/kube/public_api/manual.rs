//! The snippets of `docs/`, each with what it takes for granted.

use std::sync::Arc;

use kube::api::DeleteParams;
use kube::runtime::controller::{Action, Controller};
use kube::runtime::{WatchStreamExt, reflector, watcher};
use kube::{Client, CustomResource, Error};
use kubewire::api::core::v1::{Pod, PodTemplateSpec};
use kubewire::api::meta::v1::Condition;
use kubewire::{Decoder, Quantity, Serde};
use kubewire_kube::SerdeApi;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

async fn keeping_k8s_openapis_types(client: Client) -> kube::Result<()> {
    use k8s_openapi::api::core::v1::Pod;
    let pods: kube::Api<Pod> = kube::Api::all(client);
    let pods = SerdeApi::from(pods).with_decoder(Decoder::for_cache());
    let pod: Pod = pods.get("web").await?;
    Ok(())
}

struct Context {
    pods: kubewire_kube::Api<Pod>,
}

fn using_kubewires_types(client: Client, context: Arc<Context>) {
    let on_error = |_: Arc<_>, _: &Error, _: Arc<Context>| Action::await_change();
    use kubewire::{Decoder, api::core::v1::Pod};
    use kubewire_kube::{Api, Shared};

    let pods: Api<Pod> = Api::all(client).with_decoder(Decoder::for_cache());
    let (store, writer) = reflector::store();
    let changed =
        kubewire_kube::watcher(pods, watcher::Config::default()).reflect(writer).applied_objects();
    let controller = Controller::for_stream(changed, store).run(reconcile, on_error, context);

    async fn reconcile(pod: Arc<Shared<Pod>>, context: Arc<Context>) -> Result<Action, Error> {
        if pod.status.phase == "Failed" {
            context.pods.delete(&pod.metadata.name, &DeleteParams::default()).await?;
        }
        Ok(Action::await_change())
    }
}

fn from_any_format(body: Vec<u8>) -> kubewire::Result<()> {
    let Serde(pod): Serde<k8s_openapi::api::core::v1::Pod> = Decoder::for_cache().decode(&body)?;
    Ok(())
}

#[derive(CustomResource, Clone, Debug, Deserialize, JsonSchema, Serialize)]
#[kube(group = "example.com", version = "v1", kind = "Runner")]
struct RunnerSpec {
    template: PodTemplateSpec,
    memory: Quantity,
    conditions: Vec<Condition>,
}

fn a_controller(client: Client, context: Arc<Context>) {
    let on_error = |_: Arc<_>, _: &Error, _: Arc<Context>| Action::await_change();
    use kubewire::Decoder;
    use kubewire::api::core::v1::{Pod, PodPhase};
    use kubewire_kube::{Api, Controller, Shared};

    let pods: Api<Pod> = Api::all(client).with_decoder(Decoder::for_cache());
    let controller =
        Controller::new(pods, watcher::Config::default()).run(reconcile, on_error, context);

    async fn reconcile(pod: Arc<Shared<Pod>>, context: Arc<Context>) -> Result<Action, Error> {
        if pod.status.phase == PodPhase::FAILED {
            context.pods.delete(&pod.metadata.name, &DeleteParams::default()).await?;
        }
        Ok(Action::await_change())
    }
}

fn converting(pod: Pod) -> kubewire::Result<()> {
    let theirs: k8s_openapi::api::core::v1::Pod = kubewire::convert(&pod)?;
    let ours: Pod = kubewire::convert(&theirs)?;
    let metadata: kube::api::ObjectMeta = ours.metadata.into();
    Ok(())
}

async fn caches(client: Client, context: Arc<Context>) -> anyhow::Result<()> {
    use kube::runtime::{reflector::ObjectRef, watcher::Config};
    use kubewire_kube::{Api, Controller, PackedStore, Shared, packed, watcher};
    let reconcile = async |_: Arc<Shared<Pod>>, _| Ok::<_, Error>(Action::await_change());
    let on_error = |_: Arc<_>, _: &Error, _: Arc<Context>| Action::await_change();
    let other_pods = context.pods.clone();

    let pods: Api<Pod> = Api::all(client).with_decoder(Decoder::for_cache());
    let controller = Controller::new(packed(pods), Config::default());
    let store = controller.store();
    let results = controller.run(reconcile, on_error, context);

    let web = store.get(&ObjectRef::new("web").within("shop"));
    for pod in store.select(Some("shop"), &"tier in (db, cache)".parse()?) {
        pod.view(|pod| println!("{} is {}", pod.metadata().name(), pod.status().phase()));
    }

    let pods = other_pods;
    let (store, events) = PackedStore::reflect(watcher(packed(pods), Config::default()));
    tokio::spawn(futures_util::StreamExt::count(results));
    tokio::spawn(futures_util::StreamExt::count(events));
    Ok(())
}

fn packing(body: Vec<u8>) -> kubewire::Result<()> {
    use kubewire::Packed;
    let mut decoder = Decoder::for_cache();
    let pod: Packed<Pod> = decoder.decode(&body)?;

    let on_node = pod.view(|pod| pod.spec().node_name() == "a");
    let labels = pod.metadata().labels;
    let whole: Pod = pod.unpack();
    Ok(())
}

async fn a_client() -> anyhow::Result<Client> {
    let client = kubewire_kube::client(kube::Config::infer().await?)?;
    Ok(client)
}
