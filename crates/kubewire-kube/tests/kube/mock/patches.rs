use kube::api::{Patch, PatchParams};
use kubewire::Message;
use kubewire::api::core::v1::{Node, Pod};
use kubewire_kube::{Api, SerdeApi, Shared};

use super::Mock;
use crate::object;

#[tokio::test]
async fn a_patch_goes_to_the_namespace_of_its_object() {
    let params = PatchParams::apply("me");
    for (of_api, of_object, expected) in [
        (None, "a", Some("a")),
        (Some("a"), "a", Some("a")),
        (Some("a"), "", Some("a")),
        (Some("b"), "a", None),
        (None, "", None),
        (None, "a/secrets", None),
    ] {
        let mock = Mock::new([]);
        let pods: Api<Pod> = match of_api {
            Some(namespace) => Api::namespaced(mock.client.clone(), namespace),
            None => Api::all(mock.client.clone()),
        };
        let pod: Pod = object!("metadata": {"name": "web", "namespace": of_object});
        for result in
            [pods.apply(&params, &pod).await, pods.patch_changes(&params, &pod, &pod).await]
        {
            assert_eq!(matches!(result, Err(kube::Error::BuildRequest(_))), expected.is_none());
        }
        let uri = expected.map(|it| format!("/api/v1/namespaces/{it}/pods/web?&fieldManager=me"));
        assert_eq!(mock.uris(), uri.map_or_else(Vec::new, |uri| vec![uri; 2]));
    }

    let mock = Mock::new([]);
    let node: Node = object!("metadata": {"name": "n", "namespace": "stray"});
    Api::all(mock.client.clone()).apply(&params, &node).await.unwrap_err();
    assert_eq!(mock.uris(), ["/api/v1/nodes/n?&fieldManager=me"]);
}

/// A pod with an unknown field 99 in its spec, and another deep in its second container.
fn newer_pod() -> Pod {
    let field = |number: u8, body: &[u8]| [&[number << 3 | 2, body.len() as u8], body].concat();
    let unknown = vec![0x98, 0x06, 1];
    let containers = [field(2, &field(1, b"first")), field(2, &field(7, &unknown))];
    let pod = [field(1, &field(1, b"web")), field(2, &[containers.concat(), unknown].concat())];
    let type_meta = field(1, &[field(1, b"v1"), field(2, b"Pod")].concat());
    kubewire::from_slice(&[b"k8s\0".to_vec(), type_meta, field(2, &pod.concat())].concat()).unwrap()
}

#[tokio::test]
async fn a_list_is_not_sent_without_its_unknown_fields() {
    let mock = Mock::new([]);
    let (pods, params) = (Api::default_namespaced(mock.client.clone()), PatchParams::default());
    let (before, mut after) = (newer_pod(), newer_pod());
    after.spec.node_name = "n".into();
    after.spec.tolerations.push(Default::default());
    let elsewhere = kubewire::patch::merge(&before, &after).unwrap();
    assert_eq!(elsewhere.as_bytes(), br#"{"spec":{"nodeName":"n","tolerations":[{}]}}"#);

    after.spec.containers[0].image = "new".into();
    let error = pods.patch_changes(&params, &before, &after).await.unwrap_err().to_string();
    assert!(
        error.contains("spec.containers[1].env[0].99") && error.contains("discard_unknown"),
        "{error}"
    );
    assert!(mock.uris().is_empty());

    after.discard_unknown_fields();
    pods.patch_changes(&params, &before, &after).await.unwrap_err();
    assert_eq!(mock.uris().len(), 1);
}

#[tokio::test]
async fn no_write_drops_a_newer_servers_fields() {
    let mock = Mock::new([]);
    let (pods, params) = (Api::default_namespaced(mock.client.clone()), PatchParams::apply("me"));
    let by_serde = SerdeApi::from(kube::Api::default_namespaced_with(mock.client.clone(), &()));
    let (pod, shared) = (newer_pod(), Shared::new(newer_pod()));
    let mut of_two_formats = newer_pod();
    of_two_formats.status = object!("shiny": true);
    let mut in_status = Pod::default().with_name("web");
    in_status.status.unknown_fields = newer_pod().spec.unknown_fields;
    for result in [
        pods.patch("web", &params, &Patch::Merge(&pod)).await.map(drop),
        pods.patch("web", &params, &Patch::Strategic(&pod)).await.map(drop),
        pods.patch("web", &params, &Patch::Apply(&pod)).await.map(drop),
        pods.apply(&params, &pod).await.map(drop),
        pods.apply_status(&params, &in_status).await.map(drop),
        pods.replace("web", &Default::default(), &of_two_formats).await.map(drop),
        by_serde.apply(&params, &shared).await.map(drop),
        by_serde.replace("web", &Default::default(), &shared).await.map(drop),
    ] {
        let error = result.unwrap_err().to_string();
        assert!(error.contains("99") && error.contains("discard_unknown_fields"), "{error}");
    }
    assert!(mock.uris().is_empty());

    pods.apply_status(&params, &pod).await.unwrap_err();
    assert_eq!(mock.uris().len(), 1);
}
