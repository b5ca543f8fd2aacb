use kubewire::api::core::v1::{
    Container, EnvVar, EnvVarSource, HTTPGetAction, Pod, PodSpec, Probe, SecretKeySelector,
};
use serde_json::json;

#[test]
fn a_setter_gives_a_zero() {
    let spec = PodSpec::default().with_host_network(false).with_tolerations([]).with_node_name("");
    assert_eq!(json!(spec), json!({"hostNetwork": false, "tolerations": [], "nodeName": ""}));
    assert_eq!(spec, PodSpec::default());
    assert_eq!(json!(Pod::default().with_spec(PodSpec::default()))["spec"], json!({}));
}

#[test]
fn setters_convert_and_box_and_reach_embedded_structs() {
    let secret = SecretKeySelector::default().with_name("db").with_key("password");
    let source = EnvVarSource::default().with_secret_key_ref(secret);
    let container = Container::default()
        .with_args(["-v"])
        .with_env([EnvVar::default().with_name("P").with_value_from(source)])
        .with_liveness_probe(
            Probe::default().with_http_get(HTTPGetAction::default().with_port(80)),
        );
    let spec = PodSpec::default().with_priority(0).with_containers([container]);
    let pod = Pod::default().with_name("web").with_labels([("app", "shop")]).with_spec(spec);
    let expected = json!({
        "apiVersion": "v1", "kind": "Pod", "metadata": {"name": "web", "labels": {"app": "shop"}},
        "spec": {"priority": 0, "containers": [{
            "args": ["-v"],
            "env": [{"name": "P", "valueFrom": {"secretKeyRef": {"name": "db", "key": "password"}}}],
            "livenessProbe": {"httpGet": {"port": 80}},
        }]},
    });
    assert_eq!(json!(pod), expected);
}
