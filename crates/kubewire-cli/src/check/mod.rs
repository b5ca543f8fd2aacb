//! `kubewire check`.

mod findings;

use std::path::PathBuf;

use kubewire::api::runtime::RawExtension;
use kubewire::stream::{Event, ListEncoder, ListHead};
use kubewire::yaml::Documents;
use kubewire::{Decoder, Format, Kind, Object, Release, Str};
use walkdir::WalkDir;

use self::findings::{Finding, Layout, Totals};
use crate::failure::{Failure, Result};
use crate::output::Output;
use crate::read::{Consumer, Inputs, Reader};
use crate::split::Value;
use crate::spool::Spool;

/// List what a server would refuse, and the kinds and fields that its release does not have
///
/// It reads whatever `convert` reads, and the .yaml, .yml and .json files below a directory. It
/// exits with 1 if it lists anything.
#[derive(clap::Args)]
pub struct Options {
    #[arg(long, value_name = "RELEASE", default_value_t = Release::NEWEST)]
    #[arg(help = format!("The release, from {} to {}", Release::OLDEST, Release::NEWEST))]
    kubernetes: Release,

    /// How to write the problems
    #[arg(long, value_name = "FORMAT", default_value = "text")]
    format: Layout,

    #[command(flatten)]
    inputs: Inputs,
}

type Checker = Reader<Check>;

struct Check {
    release: Release,
    layout: Layout,
    /// What is yet to be written.
    found: Vec<Finding>,
    totals: Totals,
}

pub fn run(mut options: Options) -> Result {
    options.inputs.files = files_of(&options.inputs.files)?;
    let (release, layout) = (options.kubernetes, options.format);
    let task = Check { release, layout, found: Vec::new(), totals: Totals::default() };
    let mut checker = Checker::new(task, Output::stdout(), false);
    let read = checker.files(&options.inputs, false).and_then(|()| {
        checker.task.totals.unreadable = checker.report.errors;
        // With nothing to count, the errors have said it all.
        let Totals { objects, unreadable, .. } = checker.task.totals;
        if objects > 0 || unreadable == 0 || layout == Layout::Json {
            checker.output.buffer.extend(checker.task.totals.to_line(layout).bytes());
        }
        checker.output.flush()
    });
    // `| head` must not turn findings into success.
    let is_quiet = read.as_ref().err().is_none_or(Failure::is_closed_pipe);
    if is_quiet && checker.task.totals.problems > 0 {
        Err(Failure::Reported)
    } else {
        checker.report.outcome(read)
    }
}

/// Puts the manifests below each directory in its place, but for hidden ones such as `.github/`.
fn files_of(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for path in paths {
        if !path.is_dir() {
            files.push(path.clone());
            continue;
        }
        let (before, walk) =
            (files.len(), WalkDir::new(path).follow_links(true).sort_by_file_name());
        for entry in walk.into_iter().filter_entry(|it| {
            it.depth() == 0 || !it.file_name().as_encoded_bytes().starts_with(b".")
        }) {
            let entry = entry.map_err(|error| Failure::input(error.to_string().escape_debug()))?;
            let ending = entry.path().extension().unwrap_or_default();
            if entry.file_type().is_file()
                && ["json", "yaml", "yml"].iter().any(|it| ending.eq_ignore_ascii_case(it))
            {
                files.push(entry.into_path());
            }
        }
        if files.len() == before {
            return Err(Failure::input(format_args!("{path:?} has no .yaml, .yml or .json file")));
        }
    }
    Ok(files)
}

impl Checker {
    fn check(&mut self, object: &Object, is_stored: bool) -> Result {
        let found = Finding::all(object, None, self.task.release, is_stored);
        self.note(object.api_version(), object.kind(), found)
    }

    fn note(&mut self, api_version: &str, kind: &str, found: Result<Vec<Finding>>) -> Result {
        let has_rules = Kind::find(api_version, kind).is_some_and(|it| it.has_rules());
        self.task.totals.objects += 1;
        self.task.totals.without_rules += usize::from(!has_rules);
        self.task.found.extend(found?);
        Ok(())
    }

    /// Writes what was found, with each field's own line if it was in this text.
    fn write(&mut self, text: Option<&Value>) -> Result {
        let mut found = std::mem::take(&mut self.task.found);
        let is_text =
            |it: &&Value| matches!(it.format, Format::Json | Format::Yaml) && it.key.is_none();
        if let Some(value) = text.filter(|it| is_text(it) && !found.is_empty()) {
            let bytes = value.bytes.whole()?;
            let mut documents = Documents::<RawExtension>::new(&bytes)
                .with_decoder(Decoder::new().starting_at(value.start));
            if let Some(Ok(_)) = documents.next() {
                let lines = documents.lines_of(found.iter().map(|it| it.path.as_str()));
                found.iter_mut().zip(lines).for_each(|(finding, line)| finding.line = Some(line));
                found.sort_by_key(|finding| finding.line);
            }
        }
        self.task.totals.problems += found.len();
        for finding in found {
            let line = finding.to_line(&self.report.place, self.part.as_deref(), self.task.layout);
            self.output.buffer.extend(line.bytes());
        }
        self.output.flush_if_full()
    }

    /// Each item is an object of its own. Those of a big list are written as they come.
    fn check_list(&mut self, list: &Value, head: &ListHead, is_big: bool) -> Result {
        let release = self.task.release;
        let check = |index: usize, item: Object| {
            let name = [item.api_version(), item.kind()].map(Str::from);
            (name, Finding::all(&item, Some(index), release, false))
        };
        let take = |checker: &mut Self, index, checked: kubewire::Result<([Str; 2], _)>| {
            match checked {
                Ok(([api_version, kind], found)) => {
                    checker.flaws.check_kind(&api_version, &kind, &checker.report);
                    let noted = checker.note(&api_version, &kind, found);
                    noted.map_err(|failure| failure.within(format_args!("items[{index}]")))?;
                }
                Err(error) => checker.task.found.push(Finding::unreadable(index, error)),
            }
            if is_big { checker.write(None) } else { Ok(()) }
        };
        let rest = if list.format == Format::Protobuf && head.kind != "List" {
            self.items(list, head, |index, item| Ok(check(index, item)), take)?
        } else {
            self.items(list, head, |index, item| Ok(check(index, open(&item, head)?)), take)?
        };
        // What is left is the list's own kind and fields. kubectl takes no notice of its metadata.
        let (mut encoder, mut empty) = (ListEncoder::new(list.format, rest), Vec::new());
        encoder.append_start(&mut empty)?;
        encoder.append_end(&mut empty)?;
        let own = Finding::all(&kubewire::from_slice(&empty)?, None, self.task.release, false)?;
        self.task.found.extend(own.into_iter().filter(|it| !it.path.starts_with("metadata")));
        Ok(())
    }
}

/// As in kubectl, an item's own apiVersion and kind count, and else those of its list.
fn open(item: &RawExtension, list: &ListHead) -> kubewire::Result<Object> {
    let json = item.raw.as_bytes();
    let (Some(members), Some(kind @ [_, ..])) =
        (json.trim_ascii().strip_prefix(b"{"), list.kind.as_bytes().strip_suffix(b"List"))
    else {
        return item.to_object();
    };
    // Of two members with one name, the later holds.
    let mut named =
        serde_json::json!({"apiVersion": list.api_version, "kind": String::from_utf8_lossy(kind)})
            .to_string()
            .into_bytes();
    named.pop();
    named.extend(if members.trim_ascii() == b"}" { None } else { Some(b',') });
    named.extend(members);
    kubewire::json::from_slice(&named)
}

impl Consumer for Checker {
    fn object(&mut self, object: Object, value: &Value) -> Result {
        let item_kind = object
            .kind()
            .strip_suffix("List")
            .filter(|it| !["APIGroup", "APIResource"].contains(it));
        let checked = if item_kind.is_some()
            && object.is_known()
            && !object.api_version().starts_with("meta.")
        {
            let (format, bytes) = match (value.format, value.bytes.whole()?) {
                (Format::Protobuf, bytes) => (Format::Protobuf, bytes.into_owned()),
                (format, bytes) => (
                    Format::Json,
                    Decoder::new()
                        .decode_as::<RawExtension>(format, &bytes)?
                        .raw
                        .as_bytes()
                        .to_vec(),
                ),
            };
            let list = Value { format, bytes: Spool::of(bytes), start: value.start, key: None };
            self.check_list(&list, &ListHead::new(object.api_version(), object.kind()), false)
        } else {
            self.check(&object, value.key.is_some())
        };
        self.write(Some(value)).and(checked)
    }

    fn event(&mut self, event: &Event<Object>, _: &Value) -> Result {
        if let Event::Added(object) | Event::Modified(object) | Event::Deleted(object) = event {
            self.check(object, false)?;
        }
        self.write(None)
    }

    fn list(&mut self, list: &Value, head: &ListHead) -> Result {
        self.check_list(list, head, true)?;
        self.write(None)
    }
}
