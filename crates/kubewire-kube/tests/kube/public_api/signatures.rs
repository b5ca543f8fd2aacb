//! The type annotations are what pins the signatures.

use futures_util::Stream;
use k8s_openapi::api::core::v1::Pod as OpenApiPod;
use kube::api::{
    DeleteParams, EvictParams, GetParams, ListParams, ObjectList, Patch, PatchParams, PostParams,
};
use kube::core::{PartialObjectMeta, Status};
use kube::runtime::watcher::{self, Config, Event};
use kube::{Client, Result};
use kubewire::api::authentication::v1::TokenRequest;
use kubewire::api::autoscaling::v1::Scale;
use kubewire::api::core::v1::Pod;
use kubewire::{Decoder, RawJson};
use kubewire_kube::{
    Api, Either, IntoApi, Native, Reads, SerdeApi, Shared, ViaSerde, Watches, Writes, watcher,
};

fn gives<T>(_: impl Future<Output = Result<T>> + Send) {}

fn yields<T>(_: impl Stream<Item = T> + Send + 'static) {}

fn making(client: Client) {
    let _: Api<Pod, Native> = Api::namespaced(client.clone(), "shop");
    let _: Api<Pod> = Api::default_namespaced(client.clone());
    let api: Api<Pod> = Api::all(client.clone()).with_decoder(Decoder::new());
    let _: Option<&str> = api.namespace();
    let _: SerdeApi<PartialObjectMeta<Shared<Pod>>> = api.metadata_only();
    let _: kube::Api<Shared<Pod>> = api.clone().into();
    let _: Client = api.into_client();
    let _: Api<OpenApiPod, ViaSerde> = kube::Api::all(client).into_api();
}

fn objects(api: Api<Pod>, pod: &Pod, patch: &Patch<RawJson>) {
    let (post, patching) = (&PostParams::default(), &PatchParams::default());
    let (listing, deleting) = (&ListParams::default(), &DeleteParams::default());
    gives::<Pod>(api.get("web"));
    gives::<Pod>(api.get_with("web", &GetParams::any()));
    gives::<Option<Pod>>(api.get_opt("web"));
    gives::<ObjectList<Pod>>(api.list(listing));
    yields::<Result<Pod>>(api.list_paged(listing));
    gives::<Pod>(api.create(post, pod));
    gives::<Pod>(api.replace("web", post, pod));
    gives::<Pod>(api.patch("web", patching, patch));
    gives::<Pod>(api.apply(patching, pod));
    gives::<Pod>(api.patch_changes(patching, pod, pod));
    gives::<Either<Pod, Status>>(api.delete("web", deleting));
    gives::<Either<ObjectList<Pod>, Status>>(api.delete_collection(deleting, listing));
}

fn subresources(api: Api<Pod>, pod: &Pod, patch: &Patch<RawJson>) {
    let (post, patching) = (&PostParams::default(), &PatchParams::default());
    gives::<Pod>(api.get_status("web"));
    gives::<Pod>(api.replace_status("web", post, pod));
    gives::<Pod>(api.patch_status("web", patching, patch));
    gives::<Scale>(api.get_scale("web"));
    gives::<Scale>(api.replace_scale("web", post, &Scale::default()));
    gives::<Scale>(api.patch_scale("web", patching, patch));
    gives::<Status>(api.evict("web", &EvictParams::default()));
    gives::<TokenRequest>(api.create_token_request("web", post, &TokenRequest::default()));
    gives::<Scale>(api.get_subresource("scale", "web"));
    gives::<Scale>(api.create_subresource("scale", "web", post, pod));
    gives::<Pod>(api.replace_subresource("resize", "web", post, pod));
    gives::<Pod>(api.patch_subresource("resize", "web", patching, patch));
}

fn watching(ours: Api<Pod>, theirs: kube::Api<OpenApiPod>) {
    yields::<watcher::Result<Event<Shared<Pod>>>>(watcher(ours, Config::default()));
    yields::<watcher::Result<Event<OpenApiPod>>>(watcher(theirs, Config::default()));
}

async fn of_either_family<K, F: Reads<K> + Writes<K> + Watches<K>>(api: Api<K, F>) -> Result<K> {
    api.replace("web", &PostParams::default(), &api.get("web").await?).await
}

fn sharing(pod: Pod) {
    fn is_a_resource(_: impl kube::Resource<DynamicType = ()> + Clone + Eq + Send + Sync) {}
    let mut shared: Shared<Pod> = Shared::new(pod);
    let _: &mut Pod = shared.make_mut();
    let _: &Pod = &shared;
    is_a_resource(shared.clone());
    let _: Shared<Pod> = shared.into_inner().into();
}

fn operating(api: Api<Pod>, theirs: SerdeApi<OpenApiPod>, pod: &Pod, their_pod: &OpenApiPod) {
    let (patching, logging) = (&PatchParams::default(), &kube::api::LogParams::default());
    gives::<Pod>(api.apply_with(patching, pod, &["/spec/hostPID"]));
    gives::<Pod>(api.apply_status(patching, pod));
    gives::<OpenApiPod>(theirs.apply(patching, their_pod));
    gives::<OpenApiPod>(theirs.apply_status(patching, their_pod));
    gives::<Scale>(api.scale("web", patching, 0));
    gives::<Pod>(api.restart("web"));
    gives::<String>(api.logs("web", logging));
    gives::<Option<Pod>>(api.await_condition("web", |pod: Option<&Pod>| pod.is_none()));
}
