//! What cargo says about the workspace.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

/// Each feature of a package, and the entries that its manifest lists for it.
pub type FeatureTable = BTreeMap<String, Vec<String>>;

#[derive(Deserialize)]
pub struct Workspace {
    packages: Vec<Package>,
    pub workspace_root: PathBuf,
    pub target_directory: PathBuf,
}

#[derive(Deserialize)]
struct Package {
    name: String,
    features: FeatureTable,
}

impl Workspace {
    pub fn load() -> Result<Workspace> {
        let json = output(&mut cargo("metadata --no-deps --format-version 1"))?;
        Ok(serde_json::from_str(&json)?)
    }

    pub fn features(&self, name: &str) -> Result<&FeatureTable> {
        let package = self.packages.iter().find(|package| package.name == name);
        Ok(&package.with_context(|| format!("the workspace has no package {name}"))?.features)
    }
}

pub fn cargo(arguments: &str) -> Command {
    let mut command = Command::new("cargo");
    command.args(arguments.split(' ')).arg("--quiet");
    command
}

pub fn output(command: &mut Command) -> Result<String> {
    let output = command.stderr(Stdio::inherit()).output();
    let output = output.with_context(|| format!("cannot run {command:?}"))?;
    ensure!(output.status.success(), "{command:?} failed");
    Ok(String::from_utf8(output.stdout)?)
}
