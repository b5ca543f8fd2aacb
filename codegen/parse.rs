//! Reads the part of proto2 that the extractor writes: one declaration a line.
//!
//! protox reads all of protobuf, but would about double the build time of one group. A test holds
//! the two to the same result on every file of `proto/`.

use super::model::{Cardinality, Constant, Field, Message, Options, Package};

/// Starts a comment of the extractor's, which is no description.
pub const NOTE: &str = "Conflict: ";

pub fn parse(text: &str) -> Result<Package, String> {
    let mut package = Package::default();
    let mut open = None;
    let mut comments = Vec::new();
    for (index, line) in text.lines().map(str::trim).enumerate() {
        match line.strip_prefix("//").map(str::trim_start) {
            Some(comment) if comment.starts_with(NOTE) => {}
            Some(comment) => comments.push(comment),
            None if line.is_empty() => comments.clear(),
            None => {
                declaration(line, comments.join(" ").replace('\t', " "), &mut package, &mut open)
                    .ok_or_else(|| format!("line {}: cannot read `{line}`", index + 1))?;
                comments.clear();
            }
        }
    }
    match open {
        Some(message) => Err(format!("message {} does not end", message.name)),
        None => Ok(package),
    }
}

fn declaration(
    line: &str,
    description: String,
    package: &mut Package,
    open: &mut Option<Message>,
) -> Option<()> {
    if line == "}" {
        package.messages.push(open.take()?);
        return Some(());
    }
    let (keyword, rest) = line.split_once(' ')?;
    match (keyword, open) {
        ("message", open @ None) => {
            let (name, body) = rest.split_once(" {")?;
            let message = Message { name: name.to_owned(), description, ..Message::default() };
            match body {
                "" => *open = Some(message),
                "}" => package.messages.push(message),
                _ => return None,
            }
        }
        ("syntax", None) if rest == r#"= "proto2";"# => {}
        ("package", None) => package.name = rest.strip_suffix(';')?.to_owned(),
        ("import", None) => package.imports.push(value(rest)?.0),
        ("option", None) if rest.starts_with("go_package") => {}
        ("option", None) if let Some(body) = rest.strip_prefix("(kubewire.constant) = {") => {
            package.constants.push(constant(body.strip_suffix("};")?)?);
        }
        ("option", None) => options(rest.strip_suffix(';')?, &mut package.options)?,
        ("option", Some(message)) => options(rest.strip_suffix(';')?, &mut message.options)?,
        (_, Some(message)) => {
            message.fields.push(field(keyword, rest.strip_suffix(';')?, description)?)
        }
        _ => return None,
    }
    Some(())
}

/// `body` is `name: "SET.NAME", value: "VALUE"`, and then perhaps `releases` and `opt_in`.
fn constant(body: &str) -> Option<Constant> {
    let (full_name, rest) = value(body.strip_prefix("name: ")?)?;
    let (set, name) = full_name.split_once('.')?;
    let (text, rest) = value(rest.strip_prefix(", value: ")?)?;
    let (releases, rest) = match rest.strip_prefix(", releases: ") {
        Some(rest) => value(rest).map(|(releases, rest)| (Some(releases), rest))?,
        None => (None, rest),
    };
    let (set, name, is_opt_in) = (set.to_owned(), name.to_owned(), rest == ", opt_in: true");
    (is_opt_in || rest.is_empty()).then_some(Constant {
        set,
        name,
        value: text,
        releases,
        is_opt_in,
    })
}

/// `rest` is `TYPE NAME = NUMBER [OPTIONS]`.
fn field(keyword: &str, rest: &str, description: String) -> Option<Field> {
    let (cardinality, after_type) = match keyword {
        "optional" => (Cardinality::Single, " "),
        "repeated" => (Cardinality::Repeated, " "),
        "map<string," => (Cardinality::Map, "> "),
        _ => return None,
    };
    let (type_name, rest) = rest.split_once(after_type)?;
    let (name, rest) = rest.split_once(" = ")?;
    let (number, list) = rest.split_once(" [").unwrap_or((rest, "]"));
    let mut field = Field {
        name: name.to_owned(),
        description,
        number: number.parse().ok()?,
        cardinality,
        type_name: type_name.to_owned(),
        options: Options::default(),
    };
    options(list.strip_suffix(']')?, &mut field.options)?;
    Some(field)
}

/// `list` is `(kubewire.NAME) = VALUE, ...`.
fn options(mut list: &str, options: &mut Options) -> Option<()> {
    while !list.is_empty() {
        let (name, rest) = list.strip_prefix("(kubewire.")?.split_once(") = ")?;
        let (value, rest) = value(rest)?;
        options.0.push((name.to_owned(), value));
        list = if rest.is_empty() { rest } else { rest.strip_prefix(", ")? };
    }
    Some(())
}

/// A word or a string, and what follows it.
fn value(text: &str) -> Option<(String, &str)> {
    let Some(quoted) = text.strip_prefix('"') else {
        let (word, rest) = text.split_at(text.find(',').unwrap_or(text.len()));
        return Some((word.to_owned(), rest));
    };
    let mut value = String::new();
    let mut characters = quoted.chars();
    loop {
        match characters.next()? {
            '"' => return Some((value, characters.as_str())),
            '\\' => value.push(characters.next().filter(|next| matches!(next, '"' | '\\'))?),
            character => value.push(character),
        }
    }
}
