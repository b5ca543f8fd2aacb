//! The kinds and fields that the schema has from older releases, and that Go no longer has.
//! `fuzz/` shares this file.

#[path = "../../codegen/model.rs"]
#[allow(dead_code, reason = "only the options are read")]
mod model;
#[path = "../../codegen/parse.rs"]
mod parse;

use std::collections::HashSet;
use std::ops::Range;
use std::sync::LazyLock;

use kubewire::Kind;
use model::Package;

use crate::support::{root, schema_files};

static SCHEMA: LazyLock<Vec<Package>> = LazyLock::new(|| {
    let read = |file| std::fs::read_to_string(root().join("proto").join(file)).unwrap();
    schema_files().into_iter().map(|file| parse::parse(&read(file)).unwrap()).collect()
});

/// The names of the message and the field, as in JSON.
static FIELDS: LazyLock<Vec<(&str, &str)>> = LazyLock::new(|| {
    let messages = SCHEMA.iter().flat_map(|package| &package.messages);
    let fields = messages.flat_map(|of| of.fields.iter().map(move |field| (of, field)));
    fields
        .filter(|(_, field)| field.options.is("removed"))
        .map(|(message, field)| (&*message.name, field.json_name()))
        .collect()
});

pub fn is_removed(kind: &Kind) -> bool {
    static KINDS: LazyLock<HashSet<Kind>> =
        LazyLock::new(|| Kind::all().iter().copied().filter(is_marked_as_gone).collect());
    KINDS.contains(kind)
}

fn is_marked_as_gone(kind: &Kind) -> bool {
    let is_its_package = |package: &&Package| {
        package.options.get("group").unwrap_or("") == kind.group()
            && package.options.get("version") == Some(kind.version())
    };
    let mut messages = SCHEMA.iter().filter(is_its_package).flat_map(|package| &package.messages);
    messages.any(|message| message.name == kind.kind() && message.options.is("removed_message"))
}

pub fn is_field_name(name: &str) -> bool {
    FIELDS.iter().any(|&(_, field)| field == name)
}

/// Where a protobuf payload has such fields, as far as it can be read.
pub fn fields_in(payload: &[u8]) -> impl Iterator<Item = Range<usize>> {
    let mut holders = Vec::new();
    kubewire::protobuf::inspect(payload).flatten().filter_map(move |entry| {
        holders.resize(entry.depth(), None);
        let place = holders.last().copied().flatten().zip(entry.name());
        holders.push(entry.message_type());
        FIELDS.contains(&place?).then(|| entry.offset()..entry.offset() + entry.size())
    })
}
