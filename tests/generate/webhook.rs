//! A small webhook with ten planted bugs, each of which must be found and shrunk.

use kubewire::api::core::v1::{Container, Pod};
use kubewire::arbitrary::valid;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Bug {
    DanglingPortName,
    SidecarAsInit,
    MemoryOverflow,
    RegistryPortAsTag,
    DigestAsTag,
    NoGenerateName,
    SecondVariableMissed,
    InitContainersForgotten,
    ProxyNameTaken,
    PodUserIgnored,
}

/// What the webhook concludes about a pod.
#[derive(Debug, Default, PartialEq)]
struct Verdict {
    title: String,
    probed_ports: Vec<Option<i32>>,
    lasting: usize,
    memory: i64,
    tags: Vec<Option<String>>,
    log_levels: Vec<Option<String>>,
    is_privileged: bool,
    gets_proxy: bool,
    is_root: bool,
}

fn review(pod: &Pod, bug: Option<Bug>) -> Verdict {
    let (has, spec, mut verdict) = (|it| bug == Some(it), &pod.spec, Verdict::default());
    let is_named = !pod.metadata.name.is_empty() || has(Bug::NoGenerateName);
    verdict.title =
        if is_named { &pod.metadata.name } else { &pod.metadata.generate_name }.to_string();
    let is_sidecar = |it: &&Container| it.restart_policy.is_some() && !has(Bug::SidecarAsInit);
    verdict.lasting =
        spec.containers.len() + spec.init_containers.iter().filter(is_sidecar).count();
    verdict.gets_proxy =
        has(Bug::ProxyNameTaken) || spec.containers.iter().all(|it| it.name != "istio-proxy");
    let guarded = spec.init_containers.iter().filter(|_| !has(Bug::InitContainersForgotten));
    verdict.is_privileged = guarded
        .chain(&spec.containers)
        .any(|it| it.security_context.iter().any(|it| it.privileged == Some(true)));

    for container in &spec.containers {
        for get in container.readiness_probe.iter().flat_map(|it| &it.handler.http_get) {
            let named = container.ports.iter().find(|it| get.port.as_str() == Some(&it.name));
            let number = get.port.as_int().or(named.map(|it| it.container_port));
            verdict.probed_ports.push(number.or(has(Bug::DanglingPortName).then_some(0)));
        }
        let memory = container
            .resources
            .limits
            .get("memory")
            .map_or(0, |it| it.to_i64().unwrap_or(i64::MAX));
        verdict.memory = match has(Bug::MemoryOverflow) {
            true => verdict.memory.wrapping_add(memory),
            false => verdict.memory.saturating_add(memory),
        };
        let image = if has(Bug::DigestAsTag) {
            &container.image
        } else {
            container.image.split('@').next().unwrap()
        };
        let last =
            if has(Bug::RegistryPortAsTag) { image } else { image.rsplit('/').next().unwrap() };
        verdict.tags.push(last.rsplit_once(':').map(|it| it.1.to_owned()));
        let mut levels = container.env.iter().filter(|it| it.name == "LOG_LEVEL");
        let level = if has(Bug::SecondVariableMissed) { levels.next() } else { levels.next_back() };
        verdict.log_levels.push(level.map(|it| it.value.to_string()));
        let inherited = spec.security_context.as_ref().filter(|_| !has(Bug::PodUserIgnored));
        let user = container.security_context.as_ref().and_then(|it| it.run_as_user);
        verdict.is_root |= user.or(inherited.and_then(|it| it.run_as_user)) == Some(0);
    }
    verdict
}

#[test]
fn each_planted_bug_is_found_within_2000_pods_and_shrinks_to_15_lines() {
    use Bug::*;
    for bug in [
        DanglingPortName,
        SidecarAsInit,
        MemoryOverflow,
        RegistryPortAsTag,
        DigestAsTag,
        NoGenerateName,
        SecondVariableMissed,
        InitContainersForgotten,
        ProxyNameTaken,
        PodUserIgnored,
    ] {
        for start in [0, 1_000_000] {
            let fails = |pod: &Pod| review(pod, Some(bug)) != review(pod, None);
            let case = valid::<Pod>()
                .find(start..start + 2000, fails)
                .unwrap_or_else(|| panic!("{bug:?} is not found"));
            let manifest = case.to_string();
            println!("{bug:?}\n{manifest}");
            assert!(manifest.lines().count() <= 15, "{bug:?}\n{manifest}");
            let read: Pod = kubewire::yaml::from_slice(manifest.as_bytes()).unwrap();
            assert!(fails(&read) && read.validate().is_empty());
            assert!(fails(&valid().seeded(case.seed.unwrap())));
        }
    }
}
