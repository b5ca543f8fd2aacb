//! The kinds that the schema keeps for old programs, and that Go no longer has.

#[path = "../../codegen/model.rs"]
#[allow(dead_code, reason = "only the options are read")]
mod model;
#[path = "../../codegen/parse.rs"]
mod parse;

use std::sync::LazyLock;

use kubewire::Kind;
use model::Package;

use crate::support::{root, schema_files};

static SCHEMA: LazyLock<Vec<Package>> = LazyLock::new(|| {
    let read = |file| std::fs::read_to_string(root().join("proto").join(file)).unwrap();
    schema_files().into_iter().map(|file| parse::parse(&read(file)).unwrap()).collect()
});

pub fn is_removed(kind: &Kind) -> bool {
    let is_its_package = |package: &&Package| {
        package.options.get("group").unwrap_or("") == kind.group()
            && package.options.get("version") == Some(kind.version())
    };
    let mut messages = SCHEMA.iter().filter(is_its_package).flat_map(|package| &package.messages);
    messages.any(|message| message.name == kind.kind() && message.options.is("removed_message"))
}
