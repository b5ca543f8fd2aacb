//! The paths by which a dependent names items. rustdoc gives only where each is defined.

use std::collections::{HashMap, VecDeque};
use std::fmt;

use anyhow::{Context, Result, bail};
use rustdoc_types::{Crate, Id, ItemEnum, Module};

/// Where other crates export what they define under a prefix. The rest is at the crate's root.
const FOREIGN_MODULES: [(&str, &str); 9] = [
    ("futures_core", "futures_util"),
    ("kube_client", "kube"),
    ("kube_core::params", "kube::api"),
    ("kube_core::subresource", "kube::api"),
    ("kube_core", "kube::core"),
    ("kube_runtime::watcher", "kube::runtime::watcher"),
    ("serde_core::de", "serde::de"),
    ("serde_core", "serde"),
    ("tokio_util::codec", "tokio_util::codec"),
];

/// The error for an item of ours that no dependent can name.
#[derive(Debug)]
pub struct Hidden(String);

impl fmt::Display for Hidden {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} is private or hidden", self.0)
    }
}

impl std::error::Error for Hidden {}

/// A public path, and the item that it leads to.
pub struct Export {
    pub path: String,
    pub id: Id,
}

/// The shortest public path of each of our items, by the path of its definition.
#[derive(Default)]
pub struct Paths(HashMap<Vec<String>, String>);

impl Paths {
    /// Learns a crate's paths, and gives them all.
    pub fn add(&mut self, krate: &Crate) -> Result<Vec<Export>> {
        let name = krate.index[&krate.root].name.clone().context("the crate has no name")?;
        let mut pending = VecDeque::from([Export { path: name, id: krate.root }]);
        let mut exports = Vec::new();
        while let Some(export) = pending.pop_front() {
            if let Some(item) = krate.index.get(&export.id).filter(|item| item.crate_id == 0) {
                let definition =
                    krate.paths.get(&export.id).with_context(|| export.path.clone())?;
                self.0.entry(definition.path.clone()).or_insert_with(|| export.path.clone());
                if let ItemEnum::Module(module) = &item.inner {
                    for (name, id) in members(krate, module)? {
                        // The program imports `kubewire::api`, which most of its lines name.
                        let path = format!("{}::{name}", export.path);
                        pending.push_back(Export {
                            path: path.replace("kubewire::api::", "api::"),
                            id,
                        });
                    }
                }
            }
            exports.push(export);
        }
        Ok(exports)
    }

    pub fn of(&self, krate: &Crate, id: Id) -> Result<String> {
        let Some(definition) = krate.paths.get(&id) else { bail!(Hidden(format!("{id:?}"))) };
        let joined = definition.path.join("::");
        if let Some(path) = self.0.get(&definition.path) {
            return Ok(path.clone());
        }
        Ok(match definition.path.iter().map(String::as_str).collect::<Vec<_>>()[..] {
            ["kubewire" | "kubewire_kube", ..] => bail!(Hidden(joined)),
            ["core" | "alloc", .., name @ ("Box" | "Option" | "String" | "Vec")] => name.to_owned(),
            ["core" | "alloc" | "std", module, .., name] => format!("std::{module}::{name}"),
            ["k8s_openapi", _, ref modules @ .., _, name] => {
                format!("k8s_openapi::{}::{name}", modules.join("::"))
            }
            [root, .., name] => {
                let listed = FOREIGN_MODULES.iter().find(|(prefix, _)| joined.starts_with(prefix));
                format!("{}::{name}", listed.map_or(root, |(_, module)| module))
            }
            _ => joined,
        })
    }
}

/// The names in a module, and what each leads to.
fn members<'a>(krate: &'a Crate, module: &Module) -> Result<Vec<(&'a str, Id)>> {
    let mut found = Vec::new();
    for item in module.items.iter().map(|id| &krate.index[id]) {
        let ItemEnum::Use(import) = &item.inner else {
            found.push((item.name.as_deref().context("a module's item has no name")?, item.id));
            continue;
        };
        match (import.id, import.id.and_then(|id| krate.index.get(&id)).map(|item| &item.inner)) {
            (Some(id), _) if !import.is_glob => found.push((&import.name, id)),
            (_, Some(ItemEnum::Module(source))) => found.extend(members(krate, source)?),
            _ => bail!("cannot record the import of {}", import.source),
        }
    }
    Ok(found)
}
