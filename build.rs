//! Compiles the enabled packages of `proto/` into `$OUT_DIR`, and tells dependents where they are.

#[path = "codegen/mod.rs"]
mod codegen;
#[cfg(feature = "protojson")]
#[path = "codegen/emit/protojson.rs"]
mod protojson;

use std::collections::BTreeMap;
use std::error::Error;
use std::path::{Path, PathBuf};
use std::{env, fs};

use codegen::model::Package;
use codegen::{emit, select};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=proto");
    let root = Path::new(&env::var("CARGO_MANIFEST_DIR")?).join("proto");
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let features = env::var("CARGO_CFG_FEATURE").unwrap_or_default();
    let features: Vec<&str> = features.split(',').collect();

    let mut wanted = schema_files(&root, "k8s.io")?;
    wanted.retain(|path| select::is_enabled(path, &features));
    let mut packages = BTreeMap::new();
    while let Some(path) = wanted.pop() {
        if packages.contains_key(&path) {
            continue;
        }
        let text = fs::read_to_string(root.join(&path))?;
        let mut package =
            codegen::parse::parse(&text).map_err(|error| format!("{path}: {error}"))?;
        if !features.contains(&select::REMOVED) {
            select::drop_opt_in(&mut package);
        }
        wanted.extend(select::needs(&package).map(String::from));
        packages.insert(path, package);
    }

    #[cfg_attr(not(feature = "protojson"), allow(unused_variables))]
    let (files, packages): (Vec<String>, Vec<Package>) = packages.into_iter().unzip();
    let api = codegen::resolve::resolve(&packages)?;
    fs::write(out.join("api.rs"), emit::api::generate(&api))?;
    #[cfg(feature = "view")]
    fs::write(out.join("views.rs"), emit::views::generate(&api))?;
    #[cfg(feature = "setters")]
    fs::write(out.join("setters.rs"), emit::setters::generate(&api))?;
    #[cfg(feature = "protojson")]
    fs::write(out.join("protojson.rs"), protojson::generate(&root, &files, &api)?)?;
    #[cfg(feature = "explanations")]
    {
        let explanations = out.join("explanations.tsv");
        fs::write(&explanations, emit::explanations::generate(&api))?;
        println!("cargo::metadata=explanations={}", explanations.display());
    }

    let extern_paths = out.join("extern_paths.txt");
    fs::write(&extern_paths, emit::extern_paths::generate(&packages))?;
    println!("cargo::metadata=proto_dir={}", root.display());
    println!("cargo::metadata=extern_paths={}", extern_paths.display());
    Ok(())
}

/// The files under `folder`, as an `import` would name them.
fn schema_files(root: &Path, folder: &str) -> Result<Vec<String>, Box<dyn Error>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(root.join(folder))? {
        let entry = entry?;
        let path = format!("{folder}/{}", entry.file_name().to_string_lossy());
        if entry.file_type()?.is_dir() {
            files.extend(schema_files(root, &path)?);
        } else if path.ends_with(".proto") {
            files.push(path);
        }
    }
    Ok(files)
}
