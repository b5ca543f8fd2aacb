//! Each top-level module of `src/` uses only those of the layers below it in docs/design.md.

mod support;

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use support::root;

/// The layer of each module, from the rows of the table whose first cell is a number.
fn layers() -> BTreeMap<String, u32> {
    let design = fs::read_to_string(root().join("docs/design.md")).unwrap();
    let row = |line: &str| {
        let mut cells = line.split('|').skip(1);
        let layer = cells.next()?.trim().parse::<u32>().ok()?;
        let modules = cells.next()?.split('`').skip(1).step_by(2);
        Some(modules.map(|module| (module.to_owned(), layer)).collect::<Vec<_>>())
    };
    design.lines().filter_map(row).flatten().collect()
}

fn without_comments(source: &str) -> String {
    source.lines().filter(|line| !line.trim_start().starts_with("//")).collect()
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

/// The module behind each name that `lib.rs` exports.
fn exports() -> BTreeMap<String, String> {
    let source = without_comments(&fs::read_to_string(root().join("src/lib.rs")).unwrap());
    let paths = source.split("pub use ").skip(1).map(|rest| rest.split(';').next().unwrap());
    let names = |path: &str| {
        let (module, last) = (words(path).next().unwrap(), path.rsplit("::").next().unwrap());
        words(last).map(|name| (name.to_owned(), module.to_owned())).collect::<Vec<_>>()
    };
    paths.flat_map(names).collect()
}

/// What a file that lies `depth` modules deep names at the crate's root.
fn roots_named(source: &str, depth: usize) -> Vec<String> {
    let source = without_comments(source).replace(&"super::".repeat(depth), "crate::");
    let mut names = Vec::new();
    for path in source.split("crate::").skip(1) {
        let Some(group) = path.strip_prefix('{') else {
            names.extend(words(path).next().map(String::from));
            continue;
        };
        let mut open = 1;
        let ends_item = |c| {
            open += i32::from(c == '{') - i32::from(c == '}');
            open == 1 && c == ','
        };
        let items = group.split(';').next().unwrap().split(ends_item);
        names.extend(items.filter_map(|item| words(item).next().map(String::from)));
    }
    names
}

/// Each Rust file's path from `src/`, without `.rs`, and its text.
fn sources(directory: &Path, found: &mut Vec<(String, String)>) {
    for path in fs::read_dir(directory).unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            sources(&path, found);
        } else {
            let name = path.strip_prefix(root().join("src")).unwrap().with_extension("");
            let name = name.to_str().unwrap().replace('\\', "/");
            found.push((name, fs::read_to_string(&path).unwrap()));
        }
    }
}

/// The names in a file that belong to its own layer or a higher one.
fn offences(file: &str, source: &str) -> Vec<String> {
    let (layers, exports) = (layers(), exports());
    let own = file.split('/').next().unwrap();
    let layer = layers.get(own).unwrap_or_else(|| panic!("docs/design.md has no layer for {own}"));
    // Below this line `super` is the file itself.
    let source = source.split("mod tests {").next().unwrap();
    let mut names = roots_named(source, file.trim_end_matches("/mod").split('/').count());
    names.retain(|name| {
        let module =
            if layers.contains_key(name) { name } else { exports.get(name).unwrap_or(name) };
        module != own && layers.get(module).is_some_and(|other| other >= layer)
    });
    names
}

#[test]
fn each_module_uses_only_lower_layers() {
    let mut files = Vec::new();
    sources(&root().join("src"), &mut files);
    // These two belong to no layer: one lists the modules, and the other the guides.
    files.retain(|(file, _)| file != "lib" && file != "manual");
    assert!(files.len() > 100);
    let found = files.iter().map(|(file, source)| (file, offences(file, source)));
    assert_eq!(found.filter(|(_, names)| !names.is_empty()).collect::<Vec<_>>(), []);
}

#[test]
fn each_unit_test_is_in_a_module_that_is_compiled_for_them() {
    let units = fs::read_to_string(root().join("tests/units.rs")).unwrap();
    let mut files = Vec::new();
    sources(&root().join("src"), &mut files);
    files.retain(|(_, source)| source.contains("#[test]"));
    assert!(!files.is_empty());
    for (file, _) in files {
        let module = file.split('/').next().unwrap();
        assert!(units.contains(&format!("mod {module};")), "tests/units.rs would not run {file}");
    }
}

#[test]
fn every_way_to_name_a_higher_layer_is_seen() {
    for (source, name) in [
        ("use crate::payload::decoder::Decodable;", "payload"),
        ("use crate::{Error, error::{Path, api}, Decoder};", "Decoder"),
        ("fn f() { $crate::api::meta::v1::Status::default() }", "api"),
        ("use super::super::stream::Event;", "stream"),
    ] {
        assert_eq!(offences("value/map", source), [name]);
    }
    assert_eq!(offences("json", "use crate::yaml;"), ["yaml"]);
}
