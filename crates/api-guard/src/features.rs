//! A released feature still exists, and enables the features and the messages that it did.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::RECORD;
use crate::cargo::{FeatureTable, Workspace, cargo, output};

const PACKAGES: [&str; 2] = ["kubewire", "kubewire-kube"];
/// The features that add messages only together with a group's.
const STAGES: [&str; 4] = ["", "alpha", "beta", "alpha beta"];

type Names = BTreeSet<String>;

/// A set of features is written as its names with spaces between them.
#[derive(Default, Deserialize, Serialize)]
struct Features {
    /// By package and feature: the set that it turns on.
    implied: BTreeMap<String, BTreeMap<String, String>>,
    /// By each smallest set of kubewire's features that has them: protobuf's names of messages.
    messages: BTreeMap<String, Names>,
}

pub fn record(workspace: &Workspace) -> Result<()> {
    let mut features = Features::default();
    for package in PACKAGES {
        let table = workspace.features(package)?;
        let implied = table.keys().map(|name| (name.clone(), spaced(&closure(table, name))));
        features.implied.insert(package.to_owned(), implied.collect());
    }

    let (table, script) = (workspace.features("kubewire")?, BuildScript::compile(workspace)?);
    let mut builds = BTreeMap::new();
    for name in table.keys().map(String::as_str).chain([""]) {
        for stages in STAGES {
            let enabled = closure(table, &format!("{name} {stages}"));
            let messages = script.messages(&enabled)?;
            builds.insert(enabled, messages);
        }
    }
    for (enabled, messages) in &builds {
        let smaller = builds.iter().filter(|(other, _)| *other != enabled);
        let smaller = smaller.filter(|(other, _)| other.is_subset(enabled));
        let added = smaller.fold(messages.clone(), |added, (_, messages)| &added - messages);
        if !added.is_empty() {
            features.messages.insert(spaced(enabled), added);
        }
    }
    let json = serde_json::to_string_pretty(&features)? + "\n";
    Ok(fs::write(format!("{RECORD}/features.json"), json)?)
}

pub fn check(workspace: &Workspace) -> Result<()> {
    let path = format!("{RECORD}/features.json");
    let released: Features = serde_json::from_slice(&fs::read(&path).context(path)?)?;
    let mut breaks = Vec::new();
    for (package, implied) in &released.implied {
        let table = workspace.features(package)?;
        for (name, implied) in implied {
            if !table.contains_key(name) {
                breaks.push(format!("{package} no longer has the feature `{name}`"));
                continue;
            }
            let enabled = closure(table, name);
            for lost in implied.split(' ').filter(|&other| !enabled.contains(other)) {
                breaks.push(format!("{package}'s feature `{name}` no longer enables `{lost}`"));
            }
        }
    }

    let (table, script) = (workspace.features("kubewire")?, BuildScript::compile(workspace)?);
    for (names, messages) in &released.messages {
        for lost in messages.difference(&script.messages(&closure(table, names))?) {
            breaks.push(format!("the features [{names}] no longer enable {lost}"));
        }
    }
    ensure!(breaks.is_empty(), "the features differ from the release's:\n{}", breaks.join("\n"));
    Ok(())
}

/// The features that `names` turn on, themselves included. Third parties' are not our API.
fn closure(table: &FeatureTable, names: &str) -> Names {
    let mut pending: Vec<&str> = names.split_whitespace().collect();
    let mut enabled = Names::new();
    while let Some(name) = pending.pop() {
        let is_ours = table.contains_key(name) || name.starts_with("kubewire/");
        if is_ours && enabled.insert(name.to_owned()) {
            pending.extend(table.get(name).into_iter().flatten().map(String::as_str));
        }
    }
    enabled
}

fn spaced(names: &Names) -> String {
    names.iter().map(String::as_str).collect::<Vec<_>>().join(" ")
}

/// kubewire's build script. Running it tells what a set of features has, without compiling that.
struct BuildScript<'a> {
    program: PathBuf,
    workspace: &'a Workspace,
}

impl BuildScript<'_> {
    fn compile(workspace: &Workspace) -> Result<BuildScript<'_>> {
        let check =
            "check -p kubewire --no-default-features --message-format json-render-diagnostics";
        let log = output(&mut cargo(check))?;
        let manifest = workspace.workspace_root.join("Cargo.toml");
        let program = log.lines().find_map(|line| {
            let message: Value = serde_json::from_str(line).ok()?;
            let is_script = message["target"]["kind"][0] == "custom-build"
                && message["manifest_path"].as_str() == manifest.to_str();
            message["filenames"][0].as_str().filter(|_| is_script).map(PathBuf::from)
        });
        Ok(BuildScript { program: program.context("cargo built no build script")?, workspace })
    }

    /// From the table that dependents' build scripts are given.
    fn messages(&self, features: &Names) -> Result<Names> {
        let out = self.workspace.target_directory.join("api-guard/out");
        fs::create_dir_all(&out)?;
        let variable = |name: &String| name.to_uppercase().replace('-', "_");
        let directives = output(
            Command::new(&self.program)
                .env("CARGO_MANIFEST_DIR", &self.workspace.workspace_root)
                .env("OUT_DIR", out)
                .env("CARGO_CFG_FEATURE", spaced(features).replace(' ', ","))
                .envs(
                    features.iter().map(|name| (format!("CARGO_FEATURE_{}", variable(name)), "1")),
                ),
        )?;
        let path =
            directives.lines().find_map(|line| line.strip_prefix("cargo::metadata=extern_paths="));
        let table = fs::read_to_string(path.context("the build script gave no `extern_paths`")?)?;
        Ok(table.lines().filter_map(|line| line.split(' ').next()).map(str::to_owned).collect())
    }
}
