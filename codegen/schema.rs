//! The enabled packages as a whole: which struct and which table stand for each message.

use std::collections::{BTreeMap, BTreeSet};

use super::constants::{self, Set};
use super::model::{Field, Message, Package};
use super::names;
use super::releases::History;

pub struct Schema<'a> {
    pub history: History,
    /// The sets of constants, by the full name after a dot.
    pub sets: BTreeMap<String, Set<'a>>,
    /// By the full name after a dot, as a field's type has it.
    messages: BTreeMap<String, &'a Message>,
    /// For each struct, the fields that only the messages which split from it have.
    gained: BTreeMap<&'a str, Vec<(&'a Message, &'a Field)>>,
    /// The types of the fields that structs show.
    shown: BTreeSet<&'a str>,
}

/// The package and the name of a type. A scalar has no package.
pub fn split_name(type_name: &str) -> (&str, &str) {
    type_name.trim_start_matches('.').rsplit_once('.').unwrap_or(("", type_name))
}

pub fn full_name(package: &Package, message: &Message) -> String {
    format!(".{}.{}", package.name, message.name)
}

impl Message {
    /// The message whose struct this one shares, if it has none of its own.
    pub fn shares_struct_of(&self) -> Option<&str> {
        self.options.get("same_as").or(self.options.get("split_from"))
    }
}

impl Field {
    pub fn rust_name(&self) -> String {
        names::field(self.options.get("rust_name").unwrap_or(self.json_name()))
    }

    pub fn is_in_struct(&self) -> bool {
        !self.options.is("historical")
    }
}

impl<'a> Schema<'a> {
    pub fn new(packages: &'a [Package]) -> Result<Schema<'a>, String> {
        let named = |package: &'a Package| {
            package.messages.iter().map(|message| (full_name(package, message), message))
        };
        let messages: BTreeMap<_, _> = packages.iter().flat_map(named).collect();
        let mut gained = BTreeMap::<_, Vec<(&Message, &Field)>>::new();
        for (name, &split) in &messages {
            let Some(home) = split.shares_struct_of() else { continue };
            let own = messages.get(home).ok_or_else(|| format!("{name}: no message {home}"))?;
            let is_split = split.options.get("split_from").is_some();
            for field in split.fields.iter().filter(|field| is_split && field.is_in_struct()) {
                let so_far = gained.get(home).into_iter().flatten().map(|&(_, field)| field);
                if own.fields.iter().chain(so_far).all(|has| has.rust_name() != field.rust_name()) {
                    gained.entry(home).or_default().push((split, field));
                }
            }
        }
        let history = History::of(packages)?;
        let sets = constants::sets(packages, history)?;
        let mut schema = Schema { history, sets, messages, gained, shown: BTreeSet::new() };
        for message in packages.iter().flat_map(|package| &package.messages) {
            if !message.options.is("historical_message") {
                schema.show_fields(message);
            }
        }
        Ok(schema)
    }

    fn show_fields(&mut self, message: &'a Message) {
        for field in message.fields.iter().filter(|field| field.is_in_struct()) {
            if let Some(&inner) = self.messages.get(&field.type_name)
                && inner.options.is("historical_message")
                && self.shown.insert(&field.type_name)
            {
                self.show_fields(inner);
            }
        }
    }

    /// Whether only fields that are no struct's need the message, so that no user can.
    pub fn is_hidden(&self, package: &Package, message: &Message) -> bool {
        message.options.is("historical_message")
            && !self.shown.contains(&*full_name(package, message))
    }

    /// Whether a server-side apply replaces a value of this type whole.
    pub fn is_atomic(&self, type_name: &str) -> bool {
        self.messages.get(type_name).is_some_and(|message| message.options.is("atomic"))
    }

    /// The fields of a struct that its own message lacks, each with the message that has it.
    pub fn gained_by(&self, type_name: &str) -> &[(&'a Message, &'a Field)] {
        self.gained.get(type_name).map_or(&[], Vec::as_slice)
    }

    /// The message whose struct holds a value of this type.
    pub fn struct_of<'n>(&'n self, type_name: &'n str) -> &'n str {
        let message = self.messages.get(type_name);
        message.and_then(|message| message.shares_struct_of()).unwrap_or(type_name)
    }

    /// The message whose [facet](names::facet) shows a value of this type, if its struct has other
    /// fields or numbers than the type has.
    pub fn facet_of<'n>(&'n self, type_name: &'n str) -> Option<&'n str> {
        if self.messages.get(type_name)?.options.get("split_from").is_some() {
            return Some(type_name);
        }
        Some(self.struct_of(type_name)).filter(|home| !self.gained_by(home).is_empty())
    }
}
