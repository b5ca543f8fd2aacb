//! Runs prost-build, as it comes, over all of `proto/`, and lists the kinds.

use std::error::Error;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

use protox::prost_reflect::{DescriptorPool, DynamicMessage, Value};

const ROOT: &str = "../../proto";

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed={ROOT}");
    let mut compiler = protox::Compiler::new([ROOT])?;
    compiler.open_files(files(&Path::new(ROOT).join("k8s.io"))?)?;
    prost_build::Config::new()
        .skip_debug(["."])
        .include_file("packages.rs")
        .compile_fds(compiler.file_descriptor_set())?;
    let out = PathBuf::from(env::var("OUT_DIR")?);
    Ok(fs::write(out.join("kinds.rs"), kinds(&compiler.descriptor_pool())?)?)
}

fn files(path: &Path) -> io::Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let below = fs::read_dir(path)?.map(|entry| files(&entry?.path()));
    Ok(below.collect::<io::Result<Vec<_>>>()?.concat())
}

/// An array of `(group, version, kind, rewrite::<the struct>)`.
fn kinds(pool: &DescriptorPool) -> Result<String, std::fmt::Error> {
    let option = |options: DynamicMessage, name: &str| -> Option<Value> {
        Some(options.get_extension(&pool.get_extension_by_name(name)?).into_owned())
    };
    let mut out = String::new();
    for message in pool.all_messages() {
        let is_copy =
            option(message.options(), "kubewire.same_as") != Some(Value::String(String::new()));
        if !is_copy && option(message.options(), "kubewire.kind") == Some(Value::Bool(true)) {
            let text = |name| match option(message.parent_file().options(), name) {
                Some(Value::String(text)) => text,
                _ => String::new(),
            };
            let (group, version) = (text("kubewire.group"), text("kubewire.version"));
            let (module, kind) = (message.package_name().replace('.', "::"), message.name());
            let name = heck::AsUpperCamelCase(kind);
            writeln!(out, "({group:?}, {version:?}, {kind:?}, rewrite::<{module}::{name}>),")?;
        }
    }
    Ok(format!("&[{out}]"))
}
