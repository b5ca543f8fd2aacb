//! What a `.proto` file says.

/// One file, which is one package.
#[derive(Debug, Default, PartialEq)]
pub struct Package {
    pub name: String,
    pub imports: Vec<String>,
    pub options: Options,
    pub messages: Vec<Message>,
    /// Those of one set stand together.
    pub constants: Vec<Constant>,
}

/// A string that Go has a name for.
#[derive(Debug, PartialEq)]
pub struct Constant {
    pub set: String,
    pub name: String,
    pub value: String,
    pub releases: Option<String>,
    pub is_opt_in: bool,
}

#[derive(Debug, Default, PartialEq)]
pub struct Message {
    pub name: String,
    /// The comment above it, on one line. It is Markdown, and may be empty.
    pub description: String,
    pub options: Options,
    /// In Go's order, which is JSON's.
    pub fields: Vec<Field>,
}

#[derive(Debug, PartialEq)]
pub struct Field {
    pub name: String,
    pub description: String,
    pub number: u32,
    pub cardinality: Cardinality,
    /// A scalar's keyword, or a message's full name after a dot. For a map, that of its values.
    pub type_name: String,
    pub options: Options,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cardinality {
    Single,
    Repeated,
    Map,
}

/// The options of `kubewire/options.proto`, by their names without the package.
#[derive(Debug, Default, PartialEq)]
pub struct Options(pub Vec<(String, String)>);

impl Options {
    pub fn get(&self, name: &str) -> Option<&str> {
        self.0.iter().find(|(key, _)| key == name).map(|(_, value)| value.as_str())
    }

    pub fn is(&self, name: &str) -> bool {
        self.get(name) == Some("true")
    }

    /// The parts of a comma-separated option.
    pub fn list(&self, name: &str) -> impl Iterator<Item = &str> {
        self.get(name).into_iter().flat_map(|list| list.split(','))
    }
}

impl Package {
    /// The name of one of its messages, as a field's type has it.
    pub fn full_name(&self, message: &Message) -> String {
        format!(".{}.{}", self.name, message.name)
    }
}

impl Field {
    pub fn json_name(&self) -> &str {
        self.options.get("json").unwrap_or(&self.name)
    }
}
