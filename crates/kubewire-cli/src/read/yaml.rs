//! YAML, which is read whole.

use std::io::Cursor;

use kubewire::api::runtime::RawExtension;
use kubewire::yaml::Documents;
use kubewire::{Error, ErrorKind, Format, Object};

use super::{Consumer, Reader, strict};
use crate::failure::{Failure, Result};
use crate::source::Source;

impl<T> Reader<T>
where
    Self: Consumer,
{
    pub(super) fn yaml(&mut self, source: &mut Source) -> Result {
        let mut text = source.peek(usize::MAX)?.to_vec();
        source.consume(text.len());
        // YAML ends a line at a lone CR too, but `---` is looked for only after an LF.
        for at in 0..text.len() {
            if text[at] == b'\r' && text.get(at + 1) != Some(&b'\n') {
                text[at] = b'\n';
            }
        }
        let mut documents = Documents::<Object>::new(&text);
        let mut again = Documents::<RawExtension>::new(&text).with_decoder(strict::decoder());
        let mut is_first = true;
        while let Some(document) = documents.next() {
            let duplicates = strict::duplicates(again.next());
            let consumed = match document {
                Ok(object) => self.within(format!("line {}", documents.line()), |reader| {
                    reader.flaws.check_keys(duplicates, &reader.report)?;
                    reader.object(object, Format::Yaml)
                }),
                Err(error) => {
                    if is_first
                        && error.kind() == ErrorKind::WrongKind
                        && let Some(events) = events_as_json(&text)?
                    {
                        let duplicates = [duplicates, strict::duplicates(again)].concat();
                        self.flaws.check_keys(duplicates, &self.report)?;
                        return self.watch(&mut Source::new(Cursor::new(events)), Format::Json);
                    }
                    Err(explain(&error, &text))
                }
            };
            self.report.survive(consumed)?;
            is_first = false;
        }
        if is_first { Err(Failure::input("the YAML has no document")) } else { Ok(()) }
    }
}

/// Adds the likely cause to an error, for mistakes that a parser notices only by their effects.
fn explain(error: &Error, text: &[u8]) -> Failure {
    let line = error.line_and_column().map_or(0, |(line, _)| line);
    let is_unparsed = error.kind() == ErrorKind::Syntax || error.path().is_none();
    let nearby =
        (1..).zip(text.split(|&byte| byte == b'\n')).take(line).skip(line.saturating_sub(3));
    let cause = nearby.filter(|_| is_unparsed).find_map(|(number, line)| {
        let line = String::from_utf8_lossy(line);
        let cause = match line.trim_start_matches(' ') {
            rest if rest.starts_with("```") => "is a Markdown fence",
            rest if rest.starts_with("//") || rest.starts_with("/*") => {
                "is a comment of a kind that neither JSON nor YAML has"
            }
            rest if rest.starts_with('\t') => "is indented with a tab",
            rest if rest.starts_with('\u{a0}') || rest.contains(":\u{a0}") => {
                "has a no-break space"
            }
            _ => return None,
        };
        Some(format!("; line {number} {cause}"))
    });
    Failure::Input(format!("{error}{}", cause.unwrap_or_default()))
}

/// The JSON of YAML whose documents are watch events. Each stays on its line, for errors to name.
fn events_as_json(yaml: &[u8]) -> Result<Option<Vec<u8>>> {
    let (mut json, mut line) = (Vec::new(), 1);
    let mut documents = Documents::<RawExtension>::new(yaml);
    while let Some(document) = documents.next().transpose()? {
        if json.is_empty() && !document.raw.as_bytes().starts_with(br#"{"object":"#) {
            return Ok(None);
        }
        json.resize(json.len() + documents.line().saturating_sub(line), b'\n');
        json.extend_from_slice(document.raw.as_bytes());
        line = documents.line();
    }
    Ok(Some(json))
}
