//! `kubewire explain`.

mod find;
mod table;

use find::Found;
use table::{Field, Table};

use crate::failure::Result;
use crate::output::Output;

const WIDTH: usize = 100;

/// Describe a kind or one of its fields, without a cluster
#[derive(clap::Args)]
pub struct Options {
    /// A kind and any fields, such as job.status.succeeded or deployments.v1.apps.spec
    #[arg(value_name = "KIND[.FIELD]...")]
    path: String,

    /// The group and version of the kind [default: the most stable, then the newest]
    #[arg(long, value_name = "GROUP/VERSION")]
    api_version: Option<String>,
}

pub fn run(options: &Options) -> Result {
    let table = Table::load();
    let found = find::find(&table, &options.path, options.api_version.as_deref())?;
    let mut page = Page::default();
    match found.path.last() {
        Some(field) => page.field(&table, &found, field),
        None => page.kind(&table, &found),
    }
    let mut output = Output::stdout();
    output.buffer.extend(page.text.bytes());
    output.commit()
}

/// The kinds that `name` can mean, the preferred one first. It is read as `explain` reads it.
pub fn kinds_named(name: &str, api_version: Option<&str>) -> Result<Vec<kubewire::Kind>> {
    let table = Table::load();
    let found = find::find(&table, name, api_version)?;
    if !found.path.is_empty() {
        return Err(crate::failure::Failure::input(format!("{name:?} is a field, and no kind")));
    }
    let is_open = api_version.is_none() && !name.contains(['.', '/']);
    let others = found.elsewhere.into_iter().filter(|_| is_open);
    let versions = [found.kind.api_version].into_iter().chain(others);
    Ok(Vec::from_iter(versions.filter_map(|it| kubewire::Kind::find(it, found.kind.name))))
}

#[derive(Default)]
struct Page {
    text: String,
}

impl Page {
    fn kind(&mut self, table: &Table, found: &Found<'_>) {
        let Found { kind, elsewhere, .. } = found;
        self.heading(found);
        self.row("PLURAL", kind.plural);
        self.row("ALSO IN", &elsewhere.join(", "));
        if let Some(message) = table.message(kind.message) {
            self.row("RUST", message.rust_path);
            self.row("PROTOBUF", message.full_name);
            self.paragraph(message.description);
        }
        self.paragraph(kind.facts);
        self.fields(&table.fields_of_kind(kind));
    }

    fn field(&mut self, table: &Table, found: &Found<'_>, field: &Field) {
        self.heading(found);
        let names = Vec::from_iter(found.path.iter().map(|field| field.name));
        for (depth, outer) in found.path[..names.len() - 1].iter().enumerate() {
            if !outer.releases.is_empty() {
                self.row(
                    "WITHIN",
                    &format!("{}, in {}", names[..=depth].join("."), outer.releases),
                );
            }
        }
        self.row("FIELD", &names.join("."));
        self.row("TYPE", field.type_name);
        self.row("RUST", field.rust);
        if !field.number.is_empty() {
            self.row("PROTOBUF", &format!("field {} of {}", field.number, field.owner));
        }
        self.paragraph(field.description);
        self.paragraph(field.facts);
        if let Some(message) = table.message(field.message) {
            let name = message.full_name.rsplit('.').next().unwrap_or_default();
            self.paragraph(&format!("{name}: {}", message.description));
        }
        self.fields(&table.fields(field.message));
    }

    fn heading(&mut self, Found { kind, .. }: &Found<'_>) {
        self.row("KIND", &format!("{} of {}, in {}", kind.name, kind.api_version, kind.releases));
    }

    fn fields(&mut self, fields: &[Field]) {
        if !fields.is_empty() {
            self.text += "\nFIELDS:";
        }
        for Field { name, type_name, number, releases, description, .. } in fields {
            let equals = if number.is_empty() { "" } else { " = " };
            let since = if releases.is_empty() { "" } else { ", in " };
            self.text += &format!("\n  {name} <{type_name}>{equals}{number}{since}{releases}\n");
            self.wrap("    ", description);
        }
    }

    fn row(&mut self, label: &str, value: &str) {
        if !value.is_empty() {
            self.text += &format!("{:10}{value}\n", format!("{label}:"));
        }
    }

    fn paragraph(&mut self, text: &str) {
        if !text.is_empty() {
            self.text += "\n";
            self.wrap("", text);
        }
    }

    fn wrap(&mut self, indent: &str, text: &str) {
        let options =
            textwrap::Options::new(WIDTH).initial_indent(indent).subsequent_indent(indent);
        let options =
            options.break_words(false).word_splitter(textwrap::WordSplitter::NoHyphenation);
        self.text += &(textwrap::fill(text, options) + "\n");
    }
}
