use kubewire::api::core::v1::{Container, PodSpec, Taint, Toleration};
use kubewire::{Map, Quantity};
use serde_json::{Value, json};

use crate::run::{compare, gos_json, read};
use crate::shapes::{KEEP, any, sample};

#[test]
#[ignore = "needs Go"]
fn oracle_tolerations() {
    let values = [
        "a",
        "0",
        "5",
        "-5",
        "12",
        "05",
        "+5",
        "-0",
        " 5",
        "5.0",
        "-9223372036854775808",
        "9223372036854775808",
    ];
    let taint = json!({
        KEEP: ["value"],
        "key": any(&["gpu", "gpu", "gpu", "spot"]),
        "effect": any(&["NoSchedule", "NoSchedule", "NoSchedule", "NoExecute"]),
        "value": any(&[&values[..], &["", "0", "5", "12"]].concat()),
    });
    let mut toleration = taint.clone();
    toleration["operator"] = any(&["Equal", "Exists", "Lt", "Lt", "Gt", "Gt", "exists"]);
    compare(&[": true", "Equal: true", "Exists: false", "Lt: true", "Gt: true"], |run| {
        let [toleration, taint] = [&toleration, &taint].map(|shape| sample(&mut run.rng, shape));
        let go = run.ask(json!({"op": "tolerates", "toleration": toleration, "taint": taint}));
        let toleration: Toleration = read(&toleration);
        let tolerates = toleration.tolerates(&read::<Taint>(&taint));
        run.agree_on("tolerates", tolerates, &go.unwrap());
        run.count(format_args!("{}: {tolerates}", toleration.operator));
    });
}

fn pod_spec() -> Value {
    let amount = any(&[
        "0", "1", "100m", "1500m", "3", "1Ki", "1024", "1.5Gi", "1G", "2e3", "1n", "-1", "5Ei",
    ]);
    let rare = |name: &str| json!({KEEP: ["cpu", "memory"], "cpu": amount, "memory": amount, name: amount});
    let amounts = any(&[
        json!({"cpu": amount, "memory": amount}),
        rare("hugepages-2Mi"),
        rare("example.com/gpu"),
        rare("ephemeral-storage"),
        rare("swap"),
        rare("pids"),
    ]);
    let resources = json!({KEEP: ["limits"], "requests": amounts, "limits": amounts});
    let policy = any(&["Always", "Always", "Always", "Never"]);
    let container = json!({"resources": resources, "restartPolicy": policy});
    json!({
        "containers": [container],
        "initContainers": [container],
        "ephemeralContainers": [{"resources": {"requests": {"cpu": "1"}}}],
        "overhead": amounts,
        "resources": any(&[json!(null), resources]),
    })
}

#[test]
#[ignore = "needs Go"]
fn oracle_pod_resources() {
    type Edit = fn(&mut PodSpec);
    let parts: [(&str, Edit); 4] = [
        ("init containers matter", |spec| {
            spec.init_containers.retain(|it| it.restart_policy.is_some())
        }),
        ("sidecars matter", |spec| {
            spec.init_containers.iter_mut().for_each(|it| it.restart_policy = None)
        }),
        ("overhead matters", |spec| spec.overhead.clear()),
        ("pod-level resources matter", |spec| spec.resources = None),
    ];
    let totals = |spec: &PodSpec| {
        let (requests, limits) = (spec.total_requests().unwrap(), spec.total_limits().unwrap());
        let both = gos_json(&kubewire::api::core::v1::ResourceRequirements {
            requests,
            limits,
            ..Default::default()
        });
        let or_empty = |name| both.get(name).cloned().unwrap_or(json!({}));
        json!({"requests": or_empty("requests"), "limits": or_empty("limits")})
    };
    let shape = pod_spec();
    compare(&[&parts.map(|(name, _)| name)[..], &["CPU is limited: true"]].concat(), |run| {
        let spec: PodSpec = read(&sample(&mut run.rng, &shape));
        let go = run.ask(json!({"op": "pod_resources", "spec": as_in_a_pod(&spec)})).unwrap();
        let ours = totals(&spec);
        run.agree(ours.to_string(), go.to_string());
        run.count(format_args!("CPU is limited: {}", ours["limits"]["cpu"].is_string()));
        for (name, take_away) in parts {
            let mut without = spec.clone();
            take_away(&mut without);
            if totals(&without) != ours {
                run.count(name);
            }
        }
    });
}

#[test]
fn a_container_without_a_limit_leaves_the_pod_without_one() {
    let limits = |limits| json!({"resources": {"limits": limits}});
    let spec: PodSpec = read(&json!({
        "containers": [limits(json!({"cpu": "1", "memory": "1Gi"})), limits(json!({"memory": "1Gi"}))],
        "overhead": {"cpu": "100m", "memory": "1Gi"},
    }));
    assert_eq!(json!(spec.total_limits().unwrap()), json!({"memory": "3Gi"}));
}

/// Go sums what a server has stored, where each limit has a request.
fn as_in_a_pod(spec: &PodSpec) -> PodSpec {
    let (mut spec, mut requested) = (spec.clone(), Vec::new());
    for it in spec.containers.iter_mut().chain(&mut spec.init_containers) {
        for (name, limit) in &it.resources.limits {
            it.resources.requests.entry(name).or_insert(limit.clone());
        }
        requested.extend(it.resources.requests.keys().cloned());
    }
    if let Some(own) = &mut spec.resources {
        for (name, limit) in own.limits.iter().filter(|(name, _)| !requested.contains(name)) {
            own.requests.entry(name).or_insert(limit.clone());
        }
    }
    spec
}

#[test]
fn a_template_with_only_limits_requests_them() {
    let resources = json!({"limits": {"cpu": "2", "memory": "1Gi"}, "requests": {"cpu": "1"}});
    let spec: PodSpec = read(&json!({"containers": [{"resources": resources}]}));
    assert_eq!(json!(spec.total_requests().unwrap()), json!({"cpu": "1", "memory": "1Gi"}));
}

#[test]
fn a_quantity_that_would_make_sums_endless_is_refused() {
    for huge in ["1e2000000000", &"7".repeat(101)] {
        let spec: PodSpec =
            read(&json!({"initContainers": [{}, {"resources": {"requests": {"cpu": huge}}}]}));
        let error = spec.total_requests().unwrap_err();
        assert_eq!(error.path().unwrap(), r#"initContainers[1].resources.requests["cpu"]"#);
        assert!(error.to_string().ends_with("has over 100 digits"), "{error}");
    }
}

/// Going through every resource for each init container would take billions of steps.
#[test]
fn many_sidecars_with_resources_of_their_own_are_summed() {
    let sidecar = |index: usize| {
        let mut container =
            Container { restart_policy: Some("Always".into()), ..Default::default() };
        container.resources.requests.insert(format!("example.com/{index}"), Quantity::from(1));
        container
    };
    let spec =
        PodSpec { init_containers: (0..50_000).map(sidecar).collect(), ..Default::default() };
    let total: Map<Quantity> = spec.total_requests().unwrap();
    assert_eq!(total.values().sum::<Quantity>(), Quantity::from(50_000));
}
