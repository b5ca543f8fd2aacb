//! The texts, from the table that kubewire's `codegen/emit/explanations.rs` writes.

use std::collections::BTreeMap;

type Text = &'static str;

#[derive(Default)]
pub struct Table {
    pub kinds: Vec<Kind>,
    messages: BTreeMap<Text, Message>,
}

pub struct Message {
    pub full_name: Text,
    pub rust_path: Text,
    pub description: Text,
    fields: Vec<Field>,
}

pub struct Kind {
    pub name: Text,
    pub api_version: Text,
    /// Empty unless it is a resource.
    pub plural: Text,
    pub releases: Text,
    /// A bit for each release that serves it, the oldest lowest.
    pub release_mask: u64,
    pub facts: Text,
    pub message: Text,
}

/// A text that does not apply is empty.
#[derive(Clone, Copy, Default)]
pub struct Field {
    /// Its key in JSON, which an inline field lacks.
    pub name: Text,
    pub number: Text,
    pub type_name: Text,
    pub message: Text,
    pub rust: Text,
    pub releases: Text,
    pub description: Text,
    pub facts: Text,
    /// The message that declares it.
    pub owner: Text,
}

impl Kind {
    pub fn group_and_version(&self) -> (Text, Text) {
        self.api_version.split_once('/').unwrap_or(("", self.api_version))
    }
}

impl Table {
    pub fn load() -> Table {
        let (mut table, mut owner) = (Table::default(), "");
        for line in include_str!(env!("KUBEWIRE_EXPLANATIONS")).lines() {
            let mut cells = line.split('\t');
            let mut cell = || cells.next().unwrap_or_default();
            match cell() {
                "message" => {
                    let [full_name, rust_path, description] = [cell(), cell(), cell()];
                    let message = Message { full_name, rust_path, description, fields: Vec::new() };
                    table.messages.insert(full_name, message);
                    owner = full_name;
                }
                "kind" => table.kinds.push(Kind {
                    name: owner.rsplit('.').next().unwrap_or(owner),
                    api_version: cell(),
                    plural: cell(),
                    releases: cell(),
                    release_mask: cell().parse().unwrap_or_default(),
                    facts: cell(),
                    message: owner,
                }),
                "field" if let Some(message) = table.messages.get_mut(owner) => {
                    message.fields.push(Field {
                        name: cell(),
                        number: cell(),
                        type_name: cell(),
                        message: cell(),
                        rust: cell(),
                        releases: cell(),
                        description: cell(),
                        facts: cell(),
                        owner,
                    });
                }
                _ => {}
            }
        }
        table
    }

    pub fn message(&self, full_name: &str) -> Option<&Message> {
        self.messages.get(full_name)
    }

    /// The members of a message's JSON object. A scalar has none.
    pub fn fields(&self, message: &str) -> Vec<Field> {
        let mut fields = Vec::new();
        for field in self.message(message).into_iter().flat_map(|message| &message.fields) {
            match field.name {
                "" => fields.extend(self.fields(field.message)),
                _ => fields.push(*field),
            }
        }
        fields
    }

    /// The same for a whole object, which also says what it is.
    pub fn fields_of_kind(&self, kind: &Kind) -> Vec<Field> {
        let stated = [
            ("apiVersion", "The group and version whose schema the object follows."),
            ("kind", "The name of the object's type within its `apiVersion`."),
        ];
        let stated = stated.map(|(name, description)| Field {
            name,
            type_name: "string",
            description,
            facts: "Protobuf has it in the envelope, and Rust as a constant of `Resource`.",
            ..Field::default()
        });
        [&stated[..], &self.fields(kind.message)].concat()
    }
}
