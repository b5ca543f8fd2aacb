//! The generator's small parser and a full compiler must read `proto/` alike.

#[path = "../../../../codegen/model.rs"]
#[allow(dead_code, reason = "only the parser's part is used")]
mod model;
#[path = "../../../../codegen/parse.rs"]
mod parse;

use model::{Cardinality, Constant, Field, Message, Options, Package};
use prost_types::field_descriptor_proto::{Label, Type};
use protox::prost_reflect::{DynamicMessage, FieldDescriptor, FileDescriptor, Kind, Value};

use crate::support::{root, schema_files};

/// Options are compared in the order of their names.
fn sort(options: &mut Options) {
    options.0.sort();
}

fn options(set: &DynamicMessage) -> Options {
    let spell = |kind: Kind, value: &Value| match value {
        Value::String(text) => text.clone(),
        Value::Bool(flag) => flag.to_string(),
        Value::I64(number) => number.to_string(),
        Value::EnumNumber(number) => {
            kind.as_enum().unwrap().get_value(*number).unwrap().name().into()
        }
        other => panic!("an option of a new type: {other:?}"),
    };
    let single = set.extensions().filter(|(option, _)| !option.is_list());
    let all = single.map(|(option, value)| (option.name().into(), spell(option.kind(), value)));
    let mut options = Options(all.collect());
    sort(&mut options);
    options
}

fn constants(file: &FileDescriptor) -> Vec<Constant> {
    let constant = |value: &Value| {
        let member = |name: &str| value.as_message().unwrap().get_field_by_name(name).unwrap();
        let text = |name: &str| member(name).as_str().unwrap().to_owned();
        let (set, name) = text("name").split_once('.').map(|(a, b)| (a.into(), b.into())).unwrap();
        let releases = Some(text("releases")).filter(|releases| !releases.is_empty());
        let is_opt_in = member("opt_in").as_bool().unwrap();
        Constant { set, name, value: text("value"), releases, is_opt_in }
    };
    let options = file.options();
    let lists = options.extensions().filter_map(|(_, value)| value.as_list());
    lists.flatten().map(constant).collect()
}

fn description(file: &FileDescriptor, path: &[i32]) -> String {
    let locations = &file.file_descriptor_proto().source_code_info.as_ref().unwrap().location;
    let comment = locations.iter().find(|at| at.path == path).unwrap().leading_comments();
    let lines = comment.lines().map(str::trim).filter(|line| !line.starts_with(parse::NOTE));
    Vec::from_iter(lines).join(" ")
}

fn type_name(field: &FieldDescriptor) -> String {
    let proto = field.field_descriptor_proto();
    match proto.r#type() {
        Type::Message => proto.type_name().to_owned(),
        scalar => scalar.as_str_name().trim_start_matches("TYPE_").to_lowercase(),
    }
}

fn field(field: FieldDescriptor) -> Field {
    let (cardinality, type_name) = match (field.kind(), field.field_descriptor_proto().label()) {
        (Kind::Message(entry), _) if entry.is_map_entry() => {
            assert_eq!(entry.map_entry_key_field().kind(), Kind::String);
            (Cardinality::Map, type_name(&entry.map_entry_value_field()))
        }
        (_, Label::Repeated) => (Cardinality::Repeated, type_name(&field)),
        _ => (Cardinality::Single, type_name(&field)),
    };
    let (name, options) = (field.name().to_owned(), options(&field.options()));
    let description = description(&field.parent_file(), field.path());
    Field { name, description, number: field.number(), cardinality, type_name, options }
}

fn package(file: &FileDescriptor) -> Package {
    let messages = file.messages().map(|message| {
        let declared = message.descriptor_proto().field.iter();
        let fields = declared.map(|one| field(message.get_field(one.number() as u32).unwrap()));
        let (name, options) = (message.name().to_owned(), options(&message.options()));
        Message {
            name,
            description: description(file, message.path()),
            options,
            fields: fields.collect(),
        }
    });
    Package {
        name: file.package_name().to_owned(),
        imports: file.file_descriptor_proto().dependency.clone(),
        options: options(&file.options()),
        messages: messages.collect(),
        constants: constants(file),
    }
}

#[test]
fn on_every_file_with_its_options() {
    let (folder, files) = (root().join("proto"), schema_files());
    assert!(files.len() > 70);
    let mut compiler = protox::Compiler::new([&folder]).unwrap();
    let pool = compiler.include_source_info(true).open_files(&files).unwrap().descriptor_pool();

    for path in &files {
        let mut ours = parse::parse(&std::fs::read_to_string(folder.join(path)).unwrap()).unwrap();
        sort(&mut ours.options);
        for message in &mut ours.messages {
            sort(&mut message.options);
            message.fields.iter_mut().for_each(|field| sort(&mut field.options));
        }
        assert_eq!(ours, package(&pool.get_file_by_name(path).unwrap()), "{path}");
    }
}
