//! Cargo.toml's features are written by hand, and must follow `proto/`.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use crate::codegen::model::Package;
use crate::codegen::parse::parse;
use crate::codegen::select::{drop_opt_in, is_enabled, needs};
use crate::support::{root, schema_files};

type Graph = BTreeMap<String, BTreeSet<String>>;

fn manifest() -> String {
    fs::read_to_string(root().join("Cargo.toml")).unwrap()
}

/// Each feature, and what it turns on.
fn features() -> Graph {
    let manifest = manifest();
    let section = manifest.split_once("\n[features]\n").unwrap().1.lines();
    let lines = section.take_while(|line| !line.starts_with('[')).filter(|l| !l.starts_with('#'));
    let text: String = lines.collect();
    let entries = text.split(']').filter_map(|entry| entry.split_once(" = ["));
    let quoted = |list: &str| list.split('"').skip(1).step_by(2).map(String::from).collect();
    entries.map(|(name, list)| (name.to_owned(), quoted(list))).collect()
}

/// The group of a file. Those of apimachinery are always on, and have none.
fn group(path: &str) -> Option<String> {
    let group = path.rsplit('/').nth(2)?;
    (path.starts_with("k8s.io/") && !path.starts_with("k8s.io/apimachinery/")).then(|| group.into())
}

/// A file as a build without the feature `removed` sees it.
fn current(path: &str) -> Package {
    let mut package = parse(&fs::read_to_string(root().join("proto").join(path)).unwrap()).unwrap();
    drop_opt_in(&mut package);
    package
}

/// Each group, and the others that any of its versions needs.
fn imports() -> Graph {
    let mut groups = Graph::new();
    for path in schema_files() {
        let (Some(own), package) = (group(&path), current(&path)) else { continue };
        let needed = needs(&package).filter_map(group);
        groups.entry(own.clone()).or_default().extend(needed.filter(|other| *other != own));
    }
    groups
}

fn closure(graph: &Graph, start: &str) -> BTreeSet<String> {
    let next = graph.get(start).into_iter().flatten();
    next.flat_map(|name| closure(graph, name)).chain([start.to_owned()]).collect()
}

#[test]
fn each_group_is_a_feature_that_turns_on_what_it_imports() {
    let (features, imports) = (features(), imports());
    for group in imports.keys() {
        assert!(features.contains_key(group), "no feature for {group}");
        assert_eq!(closure(&features, group), closure(&imports, group), "{group}");
    }
}

#[test]
fn full_is_every_group_and_default_is_those_with_a_stable_version() {
    let named = |feature| {
        let mut names = closure(&features(), feature);
        names.retain(|name| !["full", "default", "alpha", "beta"].contains(&name.as_str()));
        names
    };
    let groups: BTreeSet<String> = imports().into_keys().collect();
    assert_eq!(named("full"), groups);

    let all: Vec<&str> = groups.iter().map(String::as_str).collect();
    let stable = schema_files().into_iter().filter(|path| is_enabled(path, &all));
    assert_eq!(named("default"), stable.filter_map(|path| group(&path)).collect());

    let full = closure(&features(), "full");
    let full: Vec<&str> = full.iter().map(String::as_str).collect();
    assert!(schema_files().iter().all(|path| is_enabled(path, &full)));
}

#[test]
fn a_version_needs_its_group_and_its_stage() {
    let beta = "k8s.io/api/batch/v1beta1/generated.proto";
    assert!(is_enabled(beta, &["batch", "beta"]));
    assert!(!is_enabled(beta, &["batch", "alpha"]) && !is_enabled(beta, &["core", "beta"]));
    assert!(is_enabled("k8s.io/apimachinery/pkg/apis/meta/v1/generated.proto", &[]));
}

#[test]
fn a_stable_version_needs_no_alpha_one() {
    for path in schema_files().iter().filter(|path| path.contains("/v1/")) {
        assert_eq!(needs(&current(path)).find(|needed| needed.contains("alpha")), None, "{path}");
    }
}

#[test]
fn without_their_feature_removed_kinds_bring_nothing() {
    let policy = current("k8s.io/api/policy/v1beta1/generated.proto");
    let has = |name: &str| policy.messages.iter().any(|message| message.name == name);
    assert!(has("PodDisruptionBudget") && !has("PodSecurityPolicy"));
    assert!(needs(&policy).all(|path| group(path).is_none()));
    assert_eq!(needs(&current("k8s.io/api/autoscaling/v2beta1/generated.proto")).count(), 0);
}

#[test]
fn the_links_name_changes_with_each_incompatible_version() {
    let series = match env!("CARGO_PKG_VERSION_MAJOR") {
        "0" => concat!("0_", env!("CARGO_PKG_VERSION_MINOR")),
        major => major,
    };
    assert!(manifest().contains(&format!("\nlinks = \"kubewire_{series}\"\n")));
}
