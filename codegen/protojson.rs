//! Makes a twin of each message with prost-build, and its ProtoJSON with pbjson-build.

use std::collections::BTreeMap;
use std::error::Error;
use std::fmt::Write;

use heck::ToUpperCamelCase;
use prost_build::Module;
use prost_types::field_descriptor_proto::{Label, Type};
use prost_types::{DescriptorProto, FieldDescriptorProto, FileDescriptorProto, MessageOptions};

use crate::codegen::model::{Cardinality, Field, Message, Package};
use crate::codegen::schema::{full_name, split_name};
use crate::codegen::{names, resolve};

/// For the full name of each message, that of the message whose twin it uses.
type Owners = BTreeMap<String, String>;

/// The content of the private module `protojson::twins`.
pub fn generate(packages: &[Package]) -> Result<String, Box<dyn Error>> {
    let packages = Vec::from_iter(packages.iter().filter(|package| resolve::has_module(package)));
    let owners = owners(&packages);
    let mut files: Vec<_> = packages.iter().map(|package| file(package, &owners)).collect();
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
    for package in packages {
        for message in &package.messages {
            let name = match message.options.get("split_from") {
                Some(_) => names::view(&message.name),
                // These are second names of a type.
                _ if message.shares_struct_of().is_some() || message.name == "QuantityValue" => {
                    continue;
                }
                _ => message.name.clone(),
            };
            let ours = resolve::rust_path(&package.name, &name);
            let home = twin(split_name(&owners[&full_name(package, message)]).0);
            writeln!(out, "twin!(crate::{ours}, {home}::{});", message.name.to_upper_camel_case())?;
        }
    }
    Ok(out)
}

/// The versions of a message share a twin if they are alike, which saves a third of the code.
fn owners(packages: &[&Package]) -> Owners {
    let messages = packages.iter().flat_map(|package| {
        package.messages.iter().map(|message| (full_name(package, message), message))
    });
    let messages: Vec<(String, &Message)> = messages.collect();
    let mut owners: Owners =
        messages.iter().map(|(name, _)| (name.clone(), name.clone())).collect();
    // Each round finds the messages that differed only in what the last round found to be alike.
    loop {
        let mut first_of_shape = BTreeMap::new();
        let next = messages.iter().map(|(name, message)| {
            let fields = message.fields.iter().map(|field| {
                (
                    &field.name,
                    field.number,
                    field.cardinality as u8,
                    owner(&owners, &field.type_name),
                )
            });
            let first = first_of_shape.entry((&message.name, Vec::from_iter(fields)));
            (name.clone(), String::clone(first.or_insert(name)))
        });
        let next: Owners = next.collect();
        if next == owners {
            return owners;
        }
        owners = next;
    }
}

fn owner<'a>(owners: &'a Owners, type_name: &'a str) -> &'a str {
    owners.get(type_name).map_or(type_name, String::as_str)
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

fn file(package: &Package, owners: &Owners) -> FileDescriptorProto {
    let owned = package.messages.iter().filter(|message| {
        split_name(owner(owners, &full_name(package, message))).0 == package.name
    });
    let name = twin(&package.name);
    FileDescriptorProto {
        name: Some(format!("{name}.proto")),
        message_type: owned.map(|item| message(&name, item, owners)).collect(),
        package: Some(name),
        ..Default::default()
    }
}

fn message(package: &str, message: &Message, owners: &Owners) -> DescriptorProto {
    let mut descriptor = DescriptorProto { name: Some(message.name.clone()), ..Default::default() };
    for Field { name, number, cardinality, type_name, .. } in &message.fields {
        let type_name = owner(owners, type_name);
        let mut described = field(name, *number, type_name);
        if *cardinality != Cardinality::Single {
            described.set_label(Label::Repeated);
        }
        if *cardinality == Cardinality::Map {
            let entry = format!("Entry{number}");
            described.set_type(Type::Message);
            described.type_name = Some(format!(".{package}.{}.{entry}", message.name));
            descriptor.nested_type.push(DescriptorProto {
                name: Some(entry),
                field: vec![field("key", 1, "string"), field("value", 2, type_name)],
                options: Some(MessageOptions { map_entry: Some(true), ..Default::default() }),
                ..Default::default()
            });
        }
        descriptor.field.push(described);
    }
    descriptor
}

fn field(name: &str, number: u32, type_name: &str) -> FieldDescriptorProto {
    let scalar = Type::from_str_name(&format!("TYPE_{}", type_name.to_uppercase()));
    let (package, message) = split_name(type_name);
    FieldDescriptorProto {
        name: Some(name.to_owned()),
        json_name: Some(json_name(name)),
        number: Some(number as i32),
        label: Some(Label::Optional.into()),
        r#type: Some(scalar.unwrap_or(Type::Message).into()),
        type_name: scalar.is_none().then(|| format!(".{}.{message}", twin(package))),
        ..Default::default()
    }
}

/// Protobuf's rule: an underscore goes, and makes the next letter a capital.
fn json_name(name: &str) -> String {
    let mut words = name.split('_');
    let mut json_name = words.next().unwrap_or_default().to_owned();
    for word in words {
        let (initial, rest) = word.split_at(word.len().min(1));
        json_name += &(initial.to_uppercase() + rest);
    }
    json_name
}
