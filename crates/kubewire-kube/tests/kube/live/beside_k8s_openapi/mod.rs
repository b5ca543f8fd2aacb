//! The same line has the same effect on the server as with k8s-openapi, through any client.

mod habits;
mod rounds;

use std::fmt::Debug;

use kube::api::{Patch, PatchParams, PostParams};
use kube::core::NamespaceResourceScope;
use kubewire::HasMetadata;
use kubewire_kube::{Api, Shared};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::Live;

/// One of k8s-openapi's kinds, or a custom resource.
trait Theirs: kube::Resource<DynamicType = ()> + Clone + Debug + DeserializeOwned + Serialize {}
impl<T: kube::Resource<DynamicType = ()> + Clone + Debug + DeserializeOwned + Serialize> Theirs
    for T
{
}

/// An object for each way to write it: k8s-openapi's type, ours by our API, and ours by kube's.
struct Triplets<O: HasMetadata, T> {
    theirs: kube::Api<T>,
    ours: Api<O>,
    kubes: kube::Api<Shared<O>>,
    names: [String; 3],
}

impl<O: HasMetadata, T: Theirs<Scope = NamespaceResourceScope>> Triplets<O, T> {
    async fn namespaced(live: &Live, object: Value) -> Self {
        let kubes = kube::Api::namespaced_with(live.client.clone(), &live.namespace, &());
        Triplets::new(live, (live.kube_api(), live.api(), kubes), object).await
    }
}

impl<O: HasMetadata, T: Theirs> Triplets<O, T> {
    async fn new(
        live: &Live,
        (theirs, ours, kubes): (kube::Api<T>, Api<O>, kube::Api<Shared<O>>),
        object: Value,
    ) -> Self {
        let names = ["theirs", "ours", "kubes"].map(|way| format!("{}-{way}", live.namespace));
        for name in &names {
            let mut object = object.clone();
            object["metadata"]["name"] = name.as_str().into();
            let object = serde_json::from_value(object).unwrap();
            theirs.create(&PostParams::default(), &object).await.unwrap();
        }
        Triplets { theirs, ours, kubes, names }
    }

    /// Gets each object, edits it and merges it back. Says whether the server took that.
    async fn merge(&self, ours: impl Fn(&mut O), theirs: impl Fn(&mut T)) -> bool {
        let (params, [first, second, third]) = (PatchParams::default(), &self.names);
        let mut by_theirs = self.theirs.get(first).await.unwrap();
        theirs(&mut by_theirs);
        let mut by_ours = self.ours.get(second).await.unwrap();
        ours(&mut by_ours);
        let mut by_kubes = O::clone(&self.kubes.get(third).await.unwrap());
        ours(&mut by_kubes);
        let verdicts = [
            verdict(self.theirs.patch(first, &params, &Patch::Merge(&by_theirs)).await),
            verdict(self.ours.patch(second, &params, &Patch::Merge(&by_ours)).await),
            verdict(self.kubes.patch(third, &params, &Patch::Merge(&by_kubes)).await),
        ];
        assert_eq!(verdicts, [verdicts[0]; 3]);
        verdicts[0] == 200
    }

    /// Sends k8s-openapi's patch to its object, and ours to the two others.
    async fn patch(
        &self,
        part: &str,
        ours: Patch<impl Serialize + Debug>,
        theirs: Patch<impl Serialize + Debug>,
    ) {
        let params =
            PatchParams { force: matches!(ours, Patch::Apply(_)), ..PatchParams::apply("me") };
        let [first, second, third] = &self.names;
        if part == "status" {
            self.theirs.patch_status(first, &params, &theirs).await.unwrap();
            self.ours.patch_status(second, &params, &ours).await.unwrap();
            self.kubes.patch_status(third, &params, &ours).await.unwrap();
        } else {
            self.theirs.patch(first, &params, &theirs).await.unwrap();
            self.ours.patch(second, &params, &ours).await.unwrap();
            self.kubes.patch(third, &params, &ours).await.unwrap();
        }
    }

    /// What the server has, which must be the same for all three.
    async fn stored(&self) -> Value {
        let mut stored = Vec::new();
        for name in &self.names {
            let mut object = json!(self.theirs.get(name).await.unwrap());
            // A server counts an empty list in place of none as a generation, and stores the same.
            let own = [
                "name",
                "uid",
                "resourceVersion",
                "creationTimestamp",
                "managedFields",
                "generation",
            ];
            object["metadata"].as_object_mut().unwrap().retain(|key, _| !own.contains(&&**key));
            stored.push(object);
        }
        assert_eq!(stored[1], stored[0], "by our API");
        assert_eq!(stored[2], stored[0], "by kube's API");
        stored.remove(0)
    }
}

fn verdict<T: Debug>(result: kube::Result<T>) -> u16 {
    if result.is_ok() { 200 } else { super::code(result) }
}

fn subject(name: &str) -> Value {
    json!({"kind": "User", "apiGroup": "rbac.authorization.k8s.io", "name": name})
}

fn binding() -> Value {
    let role = json!({"kind": "Role", "apiGroup": "rbac.authorization.k8s.io", "name": "admin"});
    json!({"metadata": {"finalizers": ["a.b/c"]}, "roleRef": role, "subjects": [subject("ann")]})
}

fn service() -> Value {
    json!({"spec": {"clusterIP": "None", "ports": [{"name": "a", "port": 80, "targetPort": 8080}]}})
}

async fn nodes(
    live: &Live,
) -> Triplets<kubewire::api::core::v1::Node, k8s_openapi::api::core::v1::Node> {
    let client = || live.client.clone();
    let apis = (kube::Api::all(client()), Api::all(client()), kube::Api::all(client()));
    let status = json!({"nodeInfo": {"kubeletVersion": "v1.34.3"}});
    Triplets::new(live, apis, json!({"spec": {"unschedulable": true}, "status": status})).await
}

impl<O: HasMetadata, T: Theirs> Triplets<O, T> {
    /// For objects that would outlive the test's namespace.
    async fn delete(self) {
        for name in &self.names {
            self.theirs.delete(name, &Default::default()).await.unwrap();
        }
    }
}
