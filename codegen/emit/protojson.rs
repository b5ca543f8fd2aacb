//! Makes a twin of each message with protox and prost-build, and its ProtoJSON with pbjson-build.

use std::collections::BTreeMap;
use std::error::Error;
use std::fmt::Write;
use std::path::Path;

use heck::ToUpperCamelCase;
use prost_build::Module;
use prost_types::{DescriptorProto, FileDescriptorProto};

use crate::codegen::names;
use crate::codegen::resolve::{Api, Item};

/// For the full name of each message, that of the message whose twin it uses.
type Owners = BTreeMap<String, String>;

/// The content of the private module `protojson::twins`. `paths` are the files of its packages.
pub fn generate(root: &Path, paths: &[String], api: &Api<'_>) -> Result<String, Box<dyn Error>> {
    let packages = Vec::from_iter(api.modules.iter().map(|module| module.package));
    let mut files = protox::Compiler::new([root])?.open_files(paths)?.file_descriptor_set().file;
    for file in &mut files {
        let package = packages.iter().find(|package| package.name == file.package());
        let enabled = || package.iter().flat_map(|package| &package.messages);
        file.message_type.retain(|message| enabled().any(|it| it.name == message.name()));
    }
    let owners = owners(&files);
    for file in &mut files {
        let package = file.package.replace(twin(file.package())).unwrap_or_default();
        file.message_type.retain(|it| names::split(&owners[&name_in(&package, it)]).0 == package);
        file.message_type.iter_mut().for_each(|message| use_twins(message, &owners));
    }
    files.retain(|file| !file.message_type.is_empty());
    let module = |file: &FileDescriptorProto| Module::from_parts([file.package()]);
    let requests = files.iter().map(|file| (module(file), file.clone())).collect();
    let structs = prost_build::Config::new().btree_map(["."]).generate(requests)?;

    let mut builder = pbjson_build::Builder::new();
    for file in &files {
        builder.btree_map(["."]).register_file_descriptor(file.clone());
    }
    let mut out = String::new();
    for file in &files {
        writeln!(out, "pub mod {} {{", file.package())?;
        out += &with_fewest_derives(&structs[&module(file)]);
        for (_, impls) in builder.generate(&[format!(".{}", file.package())], |_| Ok(Vec::new()))? {
            out += str::from_utf8(&impls)?;
        }
        writeln!(out, "}}")?;
    }
    for module in &api.modules {
        for item in &module.items {
            let message = match item {
                Item::Struct(item) => item.message,
                Item::Value(message, type_name) if message.name == *type_name => message,
                // These are second names of a type.
                Item::Value(..) | Item::Alias(..) => continue,
            };
            let ours = names::path(&module.package.name, &message.name);
            let home = twin(names::split(&owners[&module.package.full_name(message)]).0);
            writeln!(out, "twin!(crate::{ours}, {home}::{});", message.name.to_upper_camel_case())?;
        }
    }
    Ok(out)
}

fn name_in(package: &str, message: &DescriptorProto) -> String {
    format!(".{package}.{}", message.name())
}

/// The versions of a message share a twin if they are alike, which saves a third of the code.
fn owners(files: &[FileDescriptorProto]) -> Owners {
    let messages = files.iter().flat_map(|file| {
        file.message_type.iter().map(|message| (name_in(file.package(), message), message))
    });
    let messages = Vec::from_iter(messages);
    let mut owners = Owners::from_iter(messages.iter().map(|it| (it.0.clone(), it.0.clone())));
    // Each round finds the messages that differed only in what the last round found to be alike.
    loop {
        let mut first_of_shape = BTreeMap::new();
        let next = Owners::from_iter(messages.iter().map(|(name, message)| {
            let mut shape = DescriptorProto::clone(message);
            use_twins(&mut shape, &owners);
            let own = format!(".{}.{}.", twin(names::split(&owners[name]).0), message.name());
            let first = first_of_shape.entry(format!("{shape:?}").replace(&own, ""));
            (name.clone(), String::clone(first.or_insert(name)))
        }));
        if next == owners {
            return owners;
        }
        owners = next;
    }
}

/// Has the fields of a message, and of the entries of its maps, name twins.
fn use_twins(message: &mut DescriptorProto, owners: &Owners) {
    let entries = message.nested_type.iter_mut().flat_map(|entry| &mut entry.field);
    for name in message.field.iter_mut().chain(entries).flat_map(|field| &mut field.type_name) {
        let end = if owners.contains_key(name) { name.len() } else { name.rfind('.').unwrap_or(0) };
        let (package, message) = names::split(&owners[&name[..end]]);
        *name = format!(".{}.{message}{}", twin(package), &name[end..]);
    }
}

/// A twin is only ever decoded and encoded, and each derive costs compile time. Maps need the one
/// that is kept.
fn with_fewest_derives(code: &str) -> String {
    let derive = "#[derive(PartialEq, ::prost::Message)] #[prost(skip_debug)]";
    let lines = code.lines().map(|line| if line.starts_with("#[derive(") { derive } else { line });
    lines.flat_map(|line| [line, "\n"]).collect()
}

/// ProtoJSON does not show packages, so the twins have short ones: `batch_v1`.
fn twin(package: &str) -> String {
    names::module(package).join("_")
}
