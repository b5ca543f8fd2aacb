//! What is wrong with an input that can still be read.

mod json;

use std::collections::HashSet;
use std::fmt::Display;

use kubewire::{Format, Kind};

use crate::failure::{Failure, Report, Result};
use crate::split::Value;

/// The most fields and kinds that are named for one file.
pub const MOST_NAMED: usize = 20;

/// What has been said of one file.
#[derive(Default)]
pub struct Flaws {
    pub is_strict: bool,
    /// The warnings so far, without their indexes.
    named: HashSet<String>,
    /// The last kind outside the schema, since a file tends to have many of one.
    last_unknown_kind: (String, String),
}

impl Flaws {
    pub fn new(is_strict: bool) -> Flaws {
        Flaws { is_strict, ..Flaws::default() }
    }

    /// Refuses a loss, or warns of it once.
    pub fn lose(&mut self, loss: String, report: &Report) -> Result {
        if self.is_strict {
            return Err(Failure::input(format_args!("{loss}; --lossy allows that")));
        }
        self.warn_once(loss, report);
        Ok(())
    }

    /// Keys whose values no format gets.
    pub fn check_keys(&mut self, problems: Vec<impl Display>, report: &Report) -> Result {
        problems
            .iter()
            .try_for_each(|problem| self.lose(format!("{problem}: a value is lost"), report))
    }

    /// What reading a value loses, if that is sound JSON with no item over `item_size`.
    pub fn check_json(&mut self, value: &Value, item_size: usize, report: &Report) -> Result {
        if value.format != Format::Json {
            return Ok(());
        }
        json::find_losses(value.bytes.reader(), value.start.offset, item_size, &mut |loss| {
            self.lose(loss, report)
        })
    }

    fn warn_once(&mut self, message: String, report: &Report) {
        if self.named.len() <= MOST_NAMED && self.named.insert(without_indexes(&message)) {
            match self.named.len() {
                ..=MOST_NAMED => report.warn(message),
                _ => report.warn("further warnings are left out"),
            }
        }
    }

    /// Warns of a kind that would pass for a custom resource, though its group is built in.
    pub fn check_kind(&mut self, api_version: &str, name: &str, report: &Report) {
        let (last_version, last_name) = &self.last_unknown_kind;
        if (api_version, name) == (last_version, last_name)
            || self.named.len() > MOST_NAMED
            || Kind::find(api_version, name).is_some()
        {
            return;
        }
        self.last_unknown_kind = (api_version.to_owned(), name.to_owned());
        if let Some(nearest) = nearest_kind(api_version, name) {
            let nearest = format!("{} of {}", nearest.kind(), nearest.api_version());
            let message = format!("{api_version:?} has no kind {name:?}: the nearest is {nearest}");
            self.warn_once(message, report);
        }
    }
}

/// Whether [`Flaws::check_json`] would find anything in this JSON.
pub fn has_losses(value: &Value, item_size: usize) -> bool {
    json::find_losses(value.bytes.reader(), 0, item_size, &mut |_| Err(Failure::Reported)).is_err()
}

/// The same name in any built-in group, or else the most similar one in its own.
fn nearest_kind(api_version: &str, name: &str) -> Option<&'static Kind> {
    const LONGEST: usize = 64;
    let group = api_version.split_once('/').map_or("", |(group, _)| group);
    // A Table has no protobuf form, and so is no `Kind`.
    if (group, name) == ("meta.k8s.io", "Table") {
        return None;
    }
    Kind::all().iter().find(|kind| kind.group() == group)?;
    let name: String = name.to_lowercase().chars().take(LONGEST).collect();
    Kind::all().iter().min_by_key(|kind| {
        let distance = strsim::osa_distance(&name, &kind.kind().to_lowercase());
        let is_elsewhere = kind.group() != group;
        let version = (kind.api_version() != api_version, kind.version().len());
        (is_elsewhere && distance > 0, distance, is_elsewhere, version)
    })
}

fn without_indexes(path: &str) -> String {
    let parts = path.split('[').flat_map(|part| part.split("(byte "));
    parts.map(|part| part.trim_start_matches(char::is_numeric)).collect()
}
