//! The enabled packages as a whole, by name.

use std::collections::{BTreeMap, BTreeSet};

use super::releases::{History, Releases};
use crate::codegen::model::{Constant, Message, Package};

/// Each constant, with its releases unless those are all that have its set.
pub type Set<'a> = Vec<(&'a Constant, Option<Releases>)>;

pub struct Schema<'a> {
    pub history: History,
    /// The sets of constants, by the full name after a dot.
    pub sets: BTreeMap<String, Set<'a>>,
    /// By the full name after a dot, as a field's type has it.
    messages: BTreeMap<String, &'a Message>,
    /// The hidden messages that a struct has a field of after all, under the feature `removed`.
    shown: BTreeSet<&'a str>,
}

impl<'a> Schema<'a> {
    pub fn new(packages: &'a [Package]) -> Result<Schema<'a>, String> {
        let (history, sets, messages) = (History::of(packages)?, BTreeMap::new(), BTreeMap::new());
        let mut schema = Schema { history, sets, messages, shown: BTreeSet::new() };
        for package in packages.iter().filter(|package| !package.messages.is_empty()) {
            for message in &package.messages {
                schema.messages.insert(package.full_name(message), message);
            }
            for constant in &package.constants {
                let releases = constant.releases.as_ref().map(|set| history.releases(set));
                let set = schema.sets.entry(format!(".{}.{}", package.name, constant.set));
                set.or_default().push((constant, releases.transpose()?));
            }
        }
        for message in packages.iter().flat_map(|package| &package.messages) {
            if !message.options.is("hidden_message") {
                schema.show_fields(message);
            }
        }
        Ok(schema)
    }

    fn show_fields(&mut self, message: &'a Message) {
        for field in message.fields.iter().filter(|field| !field.options.is("hidden")) {
            if let Some(&inner) = self.messages.get(&field.type_name)
                && inner.options.is("hidden_message")
                && self.shown.insert(&field.type_name)
            {
                self.show_fields(inner);
            }
        }
    }

    /// Whether only hidden fields need the message, so that no user can.
    pub fn is_hidden(&self, package: &Package, message: &Message) -> bool {
        message.options.is("hidden_message") && !self.shown.contains(&*package.full_name(message))
    }

    /// An option of the message that a field's type names.
    pub fn option_of(&self, type_name: &str, option: &str) -> Option<&'a str> {
        self.messages.get(type_name)?.options.get(option)
    }

    /// The message of which this type is an alias, or else the type itself.
    pub fn struct_of<'n>(&'n self, type_name: &'n str) -> &'n str {
        self.option_of(type_name, "same_as").unwrap_or(type_name)
    }
}
