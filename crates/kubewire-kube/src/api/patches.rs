//! The calls that change a part of an object.

use kube::Result;
use kube::api::{GetParams, Patch, PatchParams};
use kube::core::request::Error::Validation;
use kubewire::{HasMetadata, MicroTime, Scope, patch};
use serde::Serialize;
use serde_json::{Value, json};

use super::Api;
use super::endpoint::{Endpoint, Verb, Wanted};
use crate::family::unwritable;
use crate::{Reads, ViaSerde, Watches, Writes};

impl<K, F: Reads<K>> Api<K, F> {
    /// Patches an object. Wherever kubewire's structs stand in the patch, they have the fields
    /// that hold something or were [given](kubewire::api#given-fields).
    ///
    /// ```no_run
    /// use kube::api::{Patch, PatchParams};
    /// use kubewire::api::core::v1::Pod;
    ///
    /// # async fn example(pods: kubewire_kube::Api<Pod>) -> kube::Result<()> {
    /// let mut labelled = Pod::default();
    /// labelled.metadata.labels.insert("tier", "web");
    /// pods.patch("web", &PatchParams::default(), &Patch::Merge(&labelled)).await?;
    /// # Ok(()) }
    /// ```
    ///
    /// # Errors
    ///
    /// Fails, and sends nothing, if the server would [drop](kubewire::patch::from_value) fields that
    /// are newer than this crate. It can also fail as [any request](crate::Api#errors) can.
    pub async fn patch<P: Serialize>(
        &self,
        name: &str,
        params: &PatchParams,
        patch: &Patch<P>,
    ) -> Result<K> {
        self.call(Verb::Patch, self.endpoint.patch_request(None, name, params, patch)?).await
    }

    /// Starts a rollout of a Deployment, a StatefulSet or a DaemonSet, by the annotation that
    /// `kubectl rollout restart` sets. The server refuses it for a kind without a `spec.template`.
    ///
    /// # Errors
    ///
    /// Fails for a paused Deployment, which would start nothing, or as [any
    /// request](crate::Api#errors) can.
    pub async fn restart(&self, name: &str) -> Result<K> {
        if self.endpoint.path.ends_with("/deployments") && is_paused(&self.endpoint, name).await? {
            let problem = format!("the Deployment {name:?} is paused: resume it to restart it");
            return Err(kube::Error::BuildRequest(Validation(problem)));
        }
        // With whole seconds, a second restart within one would change nothing.
        let annotations = json!({"kubectl.kubernetes.io/restartedAt": MicroTime::now()});
        let patch = json!({"spec": {"template": {"metadata": {"annotations": annotations}}}});
        self.patch(name, &PatchParams::default().validation_strict(), &Patch::Merge(patch)).await
    }
}

/// Server-side apply. `params` must name a field manager.
///
/// These go to the object of that name and namespace. It is an error if the object and the API name
/// different namespaces, or if a namespaced kind has one from neither. A [`SerdeApi`](crate::SerdeApi)
/// does not know its kind's scope, and leaves that last check to the server.
impl<K, F: Watches<K> + Writes<K>> Api<K, F> {
    /// Applies the fields that hold something or were [given](kubewire::api#given-fields).
    ///
    /// ```no_run
    /// use kube::api::PatchParams;
    /// use kubewire::api::core::v1::ConfigMap;
    ///
    /// # async fn example(maps: kubewire_kube::Api<ConfigMap>) -> kube::Result<()> {
    /// let mut settings = ConfigMap::default();
    /// settings.metadata.name = "settings".into();
    /// settings.data.insert("theme", "dark");
    /// maps.apply(&PatchParams::apply("themer"), &settings).await?;
    /// # Ok(()) }
    /// ```
    ///
    /// # Errors
    ///
    /// Fails if the object and the API name different namespaces, as
    /// [`patch::apply`](kubewire::patch::apply) does, or as [any request](crate::Api#errors) can.
    pub async fn apply(&self, params: &PatchParams, object: &K) -> Result<K> {
        self.apply_with(params, object, &[]).await
    }

    /// Also applies the fields at [these JSON Pointers](kubewire::patch::apply_with) when they are
    /// `false`, `0` or empty.
    ///
    /// ```no_run
    /// # use {kube::api::PatchParams, kubewire::api::core::v1::Node};
    /// # async fn example(nodes: kubewire_kube::Api<Node>, node: Node) -> kube::Result<()> {
    /// nodes.apply_with(&PatchParams::apply("drainer"), &node, &["/spec/unschedulable"]).await?;
    /// # Ok(()) }
    /// ```
    ///
    /// # Errors
    ///
    /// Fails if a pointer does not lead to a value, or as [`apply`](Api::apply) does.
    pub async fn apply_with(
        &self,
        params: &PatchParams,
        object: &K,
        explicit: &[&str],
    ) -> Result<K> {
        let body = patch::apply_with(F::as_serde(object), explicit).map_err(unwritable)?;
        self.home_of(object)?.patch(F::name(object), params, &Patch::Apply(body)).await
    }

    /// Applies an object's status, and nothing else of it.
    ///
    /// It is a conflict if the object has a resource version or a UID that is no longer the
    /// server's.
    ///
    /// # Errors
    ///
    /// Fails as [`apply`](Api::apply) does.
    pub async fn apply_status(&self, params: &PatchParams, object: &K) -> Result<K> {
        self.apply_status_with(params, object, &[]).await
    }

    /// Also applies the fields at these JSON Pointers, such as `/status/readyReplicas`, when
    /// they are `false`, `0` or empty.
    ///
    /// # Errors
    ///
    /// Fails as [`apply_with`](Api::apply_with) does.
    pub async fn apply_status_with(
        &self,
        params: &PatchParams,
        object: &K,
        explicit: &[&str],
    ) -> Result<K> {
        let body = patch::apply_status(F::as_serde(object), explicit).map_err(unwritable)?;
        self.home_of(object)?.patch_status(F::name(object), params, &Patch::Apply(body)).await
    }

    /// Applies the status of `wanted` unless `live` [already has it](patch::is_status_applied), and
    /// gives the live object either way. `live` is the object that a reconciler was given.
    ///
    /// # Errors
    ///
    /// Fails as [`apply`](Api::apply) does.
    pub async fn apply_status_if_changed(
        &self,
        params: &PatchParams,
        wanted: &K,
        live: &K,
    ) -> Result<K>
    where
        K: Clone + Serialize + 'static,
    {
        match &params.field_manager {
            Some(manager) if patch::is_status_applied(wanted, live, manager) => Ok(live.clone()),
            _ => self.apply_status(params, wanted).await,
        }
    }
}

impl<K, F: Watches<K>> Api<K, F> {
    /// The API of the namespace that `object` is in.
    fn home_of(&self, object: &K) -> Result<Api<K, F>> {
        self.within(F::namespace(object))
    }

    /// The API of an object with this namespace, which may be empty.
    pub(crate) fn within(&self, namespace: &str) -> Result<Api<K, F>> {
        let problem = match (F::SCOPE, self.namespace(), namespace) {
            (Some(Scope::Cluster), ..) | (None, None, "") => return Ok(self.clone()),
            (_, None, "") => "neither the object nor the API has a namespace".to_owned(),
            (_, None, own) => return Ok(Api::at(self.endpoint.in_namespace(own))),
            (_, Some(ours), own) if own.is_empty() || own == ours => return Ok(self.clone()),
            (_, Some(ours), own) => {
                format!("the object is in namespace {own:?}, the API in {ours:?}")
            }
        };
        Err(kube::Error::BuildRequest(Validation(problem)))
    }
}

impl<K: HasMetadata> Api<K> {
    /// Sends the [merge patch](kubewire::patch::merge) that turns `before` into `after`. It finds
    /// the object as [`apply`](Api::apply) does.
    ///
    /// If a list has changed, it is a conflict unless the server's object is still `before`.
    ///
    /// # Errors
    ///
    /// It is an error, and nothing is sent, if their statuses differ: the server would ignore that.
    /// It can also fail as [any request](crate::Api#errors) can.
    pub async fn patch_changes(&self, params: &PatchParams, before: &K, after: &K) -> Result<K> {
        let patch = patch::merge(before, after).map_err(unwritable)?;
        if patch.to_value::<Value>().map_err(unwritable)?.get("status").is_some() {
            return Err(kube::Error::BuildRequest(Validation(format!(
                "the status of this {} has changed, which the server would ignore here: \
                 write it with `apply_status` or `patch_status`",
                K::KIND
            ))));
        }
        self.home_of(before)?.patch(&before.metadata().name, params, &Patch::Merge(patch)).await
    }
}

/// It asks for JSON, since the API's own type need not have a `spec`.
async fn is_paused(endpoint: &Endpoint, name: &str) -> Result<bool> {
    let endpoint = Endpoint { wanted: Wanted::Json, ..endpoint.clone() };
    let request = endpoint.request(|urls| urls.get(name, &GetParams::default()))?;
    let deployment: Value = Api::<Value, ViaSerde>::at(endpoint).call(Verb::Get, request).await?;
    Ok(deployment["spec"]["paused"] == true)
}
