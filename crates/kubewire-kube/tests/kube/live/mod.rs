//! Tests against a real apiserver. Run them with `scripts/live`.

mod api;
mod applied;
mod beside_k8s_openapi;
mod examples;
mod metadata;
mod operator;
mod proxy;
mod retries;
mod schemas;
mod watcher;
mod writes;

use std::any::Any;
use std::fmt::Debug;
use std::time::Duration;

use kube::api::PostParams;
use kube::{Client, Config};
use kubewire::api::apps::v1::Deployment;
use kubewire::api::core::v1::{Namespace, Pod};
use kubewire::{HasMetadata, Str};
use kubewire_kube::Api;
use tokio::sync::RwLock;
use tokio_rustls::rustls::pki_types::CertificateDer;
use tokio_rustls::rustls::pki_types::pem::PemObject;

use crate::object;

static SERVER: RwLock<()> = RwLock::const_new(());

/// A test's turn on the server, and a namespace of its own.
struct Live {
    client: Client,
    namespace: Str,
    _turn: Box<dyn Any>,
}

impl Live {
    async fn shared() -> Live {
        Live::new(Box::new(SERVER.read().await)).await
    }

    /// For a test that restarts the server.
    async fn alone() -> Live {
        Live::new(Box::new(SERVER.write().await)).await
    }

    async fn new(turn: Box<dyn Any>) -> Live {
        let client = client(&variable("URL"), "TOKEN");
        let namespace: Namespace = object!("metadata": {"generateName": "test-"});
        let namespace = create(&Api::all(client.clone()), &namespace).await.metadata.name;
        Live { client, namespace, _turn: turn }
    }

    fn api<K: HasMetadata>(&self) -> Api<K> {
        Api::namespaced(self.client.clone(), &self.namespace)
    }

    fn kube_api<K>(&self) -> kube::Api<K>
    where
        K: kube::Resource<DynamicType = (), Scope = kube::core::NamespaceResourceScope>,
    {
        kube::Api::namespaced(self.client.clone(), &self.namespace)
    }

    /// Kills the apiserver, and returns when a new one with these extra flags is ready.
    async fn restart(&mut self, flags: &[&str]) {
        let status = tokio::process::Command::new(variable("RESTART")).args(flags).status();
        assert!(status.await.unwrap().success());
        self.client = client(&variable("URL"), "TOKEN");
    }
}

fn variable(name: &str) -> String {
    let name = format!("KUBEWIRE_LIVE_{name}");
    std::env::var(&name).unwrap_or_else(|_| panic!("{name} is not set: use scripts/live"))
}

fn client(url: &str, token: &str) -> Client {
    kubewire_kube::client(config(url, token)).unwrap()
}

/// `token` names a variable. No kubeconfig is read.
fn config(url: &str, token: &str) -> Config {
    let mut config = Config::new(url.parse().unwrap());
    let certificates = CertificateDer::pem_file_iter(variable("CA")).unwrap();
    config.root_cert = Some(certificates.map(|der| der.unwrap().to_vec()).collect());
    config.auth_info.token = Some(variable(token).into());
    config
}

async fn create<K: HasMetadata>(api: &Api<K>, object: &K) -> K {
    api.create(&PostParams::default(), object).await.unwrap()
}

fn pod(name: &str) -> Pod {
    object!(
        "metadata": {"name": name, "labels": {"app": "shop"}},
        "spec": {
            "initContainers": [{"name": "setup", "image": "setup"}],
            "containers": [{"name": "app", "image": "app", "resources": {"limits": {"cpu": "1"}}}],
        },
    )
}

fn deployment() -> Deployment {
    object!(
        "metadata": {"name": "web"},
        "spec": {"selector": {"matchLabels": {"app": "shop"}}, "template": {
            "metadata": {"labels": {"app": "shop"}},
            "spec": {"containers": [{"name": "app", "image": "app"}]},
        }},
    )
}

/// Waits until `observe` gives `expected`. The deadline only turns a hang into a failure.
async fn eventually<T: PartialEq + Debug>(expected: T, mut observe: impl AsyncFnMut() -> T) {
    let deadline = tokio::time::Instant::now() + Duration::from_secs(180);
    loop {
        let observed = observe().await;
        if observed == expected || tokio::time::Instant::now() > deadline {
            return assert_eq!(observed, expected);
        }
        tokio::time::sleep(Duration::from_millis(100)).await;
    }
}

fn code<T: Debug>(result: kube::Result<T>) -> u16 {
    match result {
        Err(kube::Error::Api(status)) => status.code,
        other => panic!("expected a Status, got {other:?}"),
    }
}
