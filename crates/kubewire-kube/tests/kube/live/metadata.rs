//! The metadata that kube's traits see, written back.

use k8s_openapi::api::core::v1 as openapi;
use kube::Resource;
use kube::api::{Patch, PatchParams, PostParams};
use kubewire::api::core::v1::ConfigMap;
use kubewire_kube::{Shared, packed};
use serde_json::json;

use super::Live;
use crate::object;

#[tokio::test]
#[ignore = "needs scripts/live"]
async fn live_metadata_that_is_written_back_keeps_the_owners() {
    let live = Live::shared().await;
    let (ours, theirs) = (live.api::<ConfigMap>(), live.kube_api::<openapi::ConfigMap>());
    let map: ConfigMap = object!("metadata": {"name": "a"}, "data": {"theme": "dark"});
    let owners = ours.apply(&PatchParams::apply("owner"), &map).await.unwrap().metadata;
    assert!(owners.managed_fields[0].fields_v1.is_some());

    let shared = Shared::new(ours.get("a").await.unwrap());
    let packed = packed(ours.clone()).get("a").await.unwrap();
    for metadata in [shared.meta(), packed.meta(), shared.clone().meta_mut()] {
        let merge = Patch::Merge(json!({"metadata": metadata}));
        theirs.patch("a", &PatchParams::default(), &merge).await.unwrap();
        assert_eq!(ours.get("a").await.unwrap().metadata, owners);

        let whole = object!("metadata": metadata, "data": {"theme": "dark"});
        theirs.replace("a", &PostParams::default(), &whole).await.unwrap();
        assert_eq!(ours.get("a").await.unwrap().metadata, owners);
    }
}
