//! The sets of constants: their Rust, and what the documentation of a field says of them.

use std::fmt::Write;

use crate::codegen::model::{Constant, Package};
use crate::codegen::names;
use crate::codegen::resolve::{Module, Schema, Shape};
use crate::codegen::select::REMOVED;

/// Rustdoc links to a longer set only as a whole.
const MOST_LISTED: usize = 12;

/// Where a text is read.
#[derive(Clone, Copy)]
pub enum Medium<'a> {
    /// In the module of this package.
    Rustdoc(&'a Package),
    #[cfg_attr(not(feature = "explanations"), allow(dead_code))]
    Terminal,
}

pub fn emit(out: &mut String, module: &Module<'_>, schema: &Schema<'_>) {
    let package = module.package;
    for (full_name, set) in &schema.sets {
        let (home, name) = names::split(full_name);
        if home != package.name {
            continue;
        }
        // If Go makes a struct of a string, the constants keep their paths.
        if !package.messages.iter().any(|message| message.name == name) {
            let feature = format!(" Feature: `{REMOVED}`.");
            let feature = if set[0].0.is_opt_in { &feature } else { "" };
            let purpose = purpose(full_name, module);
            line!(out, "\n/// [Constants](crate::api#constants) for {purpose}.{feature}");
            line!(out, "#[non_exhaustive]\npub struct {name} {{}}");
        }
        line!(out, "impl {name} {{");
        for (constant, releases) in set {
            let named = releases.as_ref().map(|set| format!(", which Go names in {}", set.text()));
            line!(out, "    /// {}{}.", code(constant), named.unwrap_or_default());
            line!(out, "    pub const {}: &str = {:?};", constant.name, constant.value);
        }
        line!(out, "}}");
    }
}

/// The field of its module that holds the set, if there is just one.
fn purpose(set: &str, module: &Module<'_>) -> String {
    let mut holders = Vec::new();
    for item in module.structs() {
        for field in &item.fields {
            if field.field.options.get("values") == Some(set)
                && !field.is_hidden
                && item.shape == Shape::Object
                && !item.is_hidden
            {
                holders.push(format!("the values of [`{}::{}`]", item.name, field.name));
            }
        }
    }
    match holders.len() {
        1 => holders.remove(0),
        _ => format!("each known {}", names::snake_case(names::split(set).1).replace('_', " ")),
    }
}

fn code(constant: &Constant) -> String {
    format!("`{:?}`", constant.value)
}

/// A sentence, after a space, on the known "keys" or "values" of a field.
pub fn known(what: &str, set: &str, schema: &Schema<'_>, medium: Medium<'_>) -> String {
    let (package, name) = names::split(set);
    let path = names::path(package, name);
    let Some(constants) = schema.sets.get(set) else {
        return format!(" The known {what} are in `{path}`, which these features leave out.");
    };
    let target = match medium {
        Medium::Rustdoc(here) if here.name == package => Some(name.to_owned()),
        Medium::Rustdoc(_) => Some(format!("crate::{path}")),
        Medium::Terminal => None,
    };
    let title = match &target {
        Some(target) if target == name => format!("[`{name}`]"),
        Some(target) => format!("[`{name}`]({target})"),
        None => format!("`{path}`"),
    };
    // A map may take just a few keys of its set, as a container's limits do.
    if what == "keys" {
        return format!(" {title} has constants for well-known keys.");
    }
    if target.is_some() && constants.len() > MOST_LISTED {
        return format!(" The known {what} are in {title}.");
    }
    let items = constants.iter().map(|(constant, releases)| {
        let item = match &target {
            Some(target) => format!("[{}]({target}::{})", code(constant), constant.name),
            None => format!("{:?}", constant.value),
        };
        let is_gone = releases.as_ref().is_some_and(|releases| !releases.has_newest());
        if is_gone { item + " (no longer)" } else { item }
    });
    format!(" The known {what} are in {title}: {}.", Vec::from_iter(items).join(", "))
}
