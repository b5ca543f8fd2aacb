//! What `check` has found, and how it is written.

use kubewire::rules::ProblemKind;
use kubewire::{Kind, Object, Release};
use serde::Serialize;

use crate::failure::Result;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Layout {
    Text,
    /// One object a line
    Json,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Finding {
    pub line: Option<usize>,
    api_version: String,
    kind: String,
    namespace: String,
    name: String,
    /// From the top of the document, which may be a list.
    pub path: String,
    problem: &'static str,
    message: String,
}

impl Finding {
    /// Those of an object, which is the item with this index if it is in a list.
    pub fn all(
        object: &Object,
        item: Option<usize>,
        release: Release,
        is_stored: bool,
    ) -> Result<Vec<Finding>> {
        let (namespace, name) = object.metadata().map_or(("", ""), |it| (&it.namespace, &it.name));
        let finding = |path: &str, problem, message: String| Finding {
            line: None,
            api_version: object.api_version().to_owned(),
            kind: object.kind().to_owned(),
            namespace: namespace.to_owned(),
            name: name.to_owned(),
            path: match item {
                Some(index) if path.starts_with(char::is_alphabetic) => {
                    format!("items[{index}].{path}")
                }
                Some(index) => format!("items[{index}]{path}"),
                None => path.to_owned(),
            },
            problem,
            message: item.map_or(String::new(), |index| format!("items[{index}]: ")) + &message,
        };
        let mut missing = object.missing_in(release)?;
        // A server stores some kinds in a version that it no longer serves.
        let is_of_storage = is_stored && object.is_known();
        missing
            .retain(|it| !(is_of_storage && it.is_kind() && it.releases().all(|it| it < release)));
        let mut found = Vec::from_iter(
            missing.iter().map(|it| finding(&it.path(), "Unavailable", it.to_string())),
        );
        if !missing.iter().any(|it| it.is_kind()) {
            let label = label(object, namespace, name);
            if !is_stored && is_off_by_default(object)? {
                let message = format!("{label}: the kind is off unless the server enables it");
                found.push(finding("", "Unavailable", message));
            }
            let problems = object.validate().into_iter();
            found.extend(
                problems.map(|it| finding(it.path(), word(it.kind()), format!("{label}: {it}"))),
            );
        }
        Ok(found)
    }

    /// An item of a list that cannot be decoded.
    pub fn unreadable(index: usize, error: kubewire::Error) -> Finding {
        let field = error.path().map(|path| format!(".{path}")).unwrap_or_default();
        Finding {
            path: format!("items[{index}]{field}"),
            problem: "Unreadable",
            message: format!("items[{index}]: {}", error.without_place()),
            ..Finding::default()
        }
    }

    /// `part` says where the object is in the input, if the field's own line is not known.
    pub fn to_line(&self, input: &str, part: Option<&str>, layout: Layout) -> String {
        if layout == Layout::Json {
            let mut members = serde_json::json!(self);
            members["input"] = input.into();
            // Only ASCII is sure not to be a command to a terminal.
            let escaped =
                members.to_string().encode_utf16().fold(String::new(), |line, unit| match unit {
                    ..0x7f => line + char::from(unit as u8).encode_utf8(&mut [0]),
                    _ => line + &format!("\\u{unit:04x}"),
                });
            return escaped + "\n";
        }
        let place = self.line.map(|line| format!("line {line}")).or(part.map(String::from));
        format!("{input}: {}{}\n", place.map_or(String::new(), |it| it + ": "), self.message)
    }
}

/// Since 1.24 no new beta resource is on by default, but for those that a server itself needs.
fn is_off_by_default(object: &Object) -> Result<bool> {
    let kind = Kind::find(object.api_version(), object.kind());
    let Some(kind) =
        kind.filter(|it| it.plural().is_some() && !it.group().ends_with("metrics.k8s.io"))
    else {
        return Ok(false);
    };
    let is_new_beta = kind.version().contains("beta")
        && kind.group() != "flowcontrol.apiserver.k8s.io"
        && !kind.default_object().missing_in(Release::OLDEST)?.is_empty();
    Ok(is_new_beta || kind.version().contains("alpha"))
}

fn label(object: &Object, namespace: &str, name: &str) -> String {
    let kind = format!("{} {}", object.api_version(), object.kind()).escape_debug().to_string();
    let slash = if namespace.is_empty() { "" } else { "/" };
    if name.is_empty() {
        kind
    } else {
        format!("{kind} {:?}", format!("{namespace:.64}{slash}{name:.254}"))
    }
}

fn word(kind: ProblemKind) -> &'static str {
    match kind {
        ProblemKind::Required => "Required",
        ProblemKind::NotAllowed => "NotAllowed",
        ProblemKind::Malformed => "Malformed",
        ProblemKind::OutOfRange => "OutOfRange",
        ProblemKind::Duplicate => "Duplicate",
        ProblemKind::NotFound => "NotFound",
        _ => "Conflict",
    }
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Totals {
    pub objects: usize,
    pub without_rules: usize,
    pub problems: usize,
    /// The errors on standard error.
    pub unreadable: usize,
}

impl Totals {
    pub fn to_line(&self, layout: Layout) -> String {
        let counted = |count: usize, noun: &str| {
            format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
        };
        let unread = (self.unreadable > 0).then(|| format!(", and {} unreadable", self.unreadable));
        let unread = unread.unwrap_or_default();
        match layout {
            Layout::Json => format!("{}\n", serde_json::json!(self)),
            Layout::Text => format!(
                "checked {}, {} of kinds without rules: {}{unread}\n",
                counted(self.objects, "object"),
                self.without_rules,
                counted(self.problems, "problem"),
            ),
        }
    }
}
