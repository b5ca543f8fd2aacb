//! Turns rustdoc's JSON into a program that compiles only while the API that it describes holds.

mod items;
mod paths;
mod program;
mod syntax;

use std::fs;

use anyhow::{Context, Result, ensure};
use rustdoc_types::{Crate, FORMAT_VERSION};
use serde::Deserialize;

use self::paths::Paths;
use self::program::Program;
use crate::RECORD;
use crate::cargo::{Workspace, cargo, output};

/// Writes a file for no features, then one for each feature of `tests/released`.
pub fn write(workspace: &Workspace) -> Result<()> {
    let table = workspace.features("kubewire-released")?;
    let mut programs = vec![("none", document(workspace, &[])?)];
    // Those that include others come last, so that each file holds only what is new in it.
    let mut features: Vec<_> = table.iter().collect();
    features.sort_by_key(|(_, entries)| entries.iter().any(|entry| table.contains_key(entry)));
    for (name, entries) in features {
        let included: Vec<_> = entries.iter().filter_map(|entry| table.get(entry)).collect();
        let all_entries: Vec<_> = included.into_iter().chain([entries]).flatten().collect();
        let mut program = document(workspace, &all_entries)?;
        for (other_name, other) in &programs {
            if *other_name == "none" || entries.iter().any(|entry| entry == other_name) {
                program.remove_all(other);
            }
        }
        programs.push((name, program));
    }
    for (name, program) in programs {
        fs::write(format!("{RECORD}/{name}.rs"), program.to_string())?;
    }
    Ok(())
}

/// The API that these entries of a feature give: kubewire-kube's if they name it, else kubewire's.
fn document(workspace: &Workspace, entries: &[&String]) -> Result<Program> {
    let mut packages = vec!["kubewire"];
    packages.extend(
        entries.iter().any(|entry| *entry == "dep:kubewire-kube").then_some("kubewire-kube"),
    );
    let features = entries.iter().filter(|entry| entry.starts_with("kubewire/"));
    let target = workspace.target_directory.join("api-guard");
    output(
        cargo("doc --no-deps --no-default-features")
            .args(packages.iter().map(|package| format!("--package={package}")))
            .args(features.map(|feature| format!("--features={feature}")))
            .env("CARGO_TARGET_DIR", &target)
            .env("RUSTC_BOOTSTRAP", "1")
            .env("RUSTDOCFLAGS", "-Z unstable-options --output-format json"),
    )?;

    let (mut paths, mut program) = (Paths::default(), Program::default());
    for package in packages {
        let file = target.join(format!("doc/{}.json", package.replace('-', "_")));
        let krate = parse(&fs::read(&file).with_context(|| file.display().to_string())?)?;
        let exports = paths.add(&krate)?;
        program = items::uses(&krate, &paths, &exports)?;
    }
    Ok(program)
}

fn parse(json: &[u8]) -> Result<Crate> {
    #[derive(Deserialize)]
    struct Header {
        format_version: u32,
    }
    let Header { format_version } = serde_json::from_slice(json)?;
    ensure!(
        format_version == FORMAT_VERSION,
        "this toolchain writes rustdoc's JSON in format {format_version}, not {FORMAT_VERSION}: \
         give api-guard rustdoc-types 0.{format_version}"
    );
    Ok(serde_json::from_slice(json)?)
}
