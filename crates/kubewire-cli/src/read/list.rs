//! A big list, item by item.

use kubewire::api::runtime::RawExtension;
use kubewire::stream::{ListDecoder, ListHead};
use kubewire::{Decode, Decoder, ErrorKind, Format, Kind, Object};

use super::whole::duplicates;
use super::{Consumer, Reader};
use crate::failure::{Failure, Result};
use crate::source::Source;
use crate::split::{BIG, Items};

pub struct List {
    pub format: Format,
    /// With its apiVersion, kind and metadata at least.
    pub head: ListHead,
    may_be_yaml: bool,
}

impl List {
    pub fn is_custom(&self) -> bool {
        Kind::find(&self.head.api_version, &self.head.kind).is_none()
    }

    /// Whether the items can be converted one by one, with the same result as all at once.
    fn has_separate_items(&self) -> bool {
        // Its metadata comes last in protobuf, and its items are of another version.
        let is_odd = self.head.api_version == "meta.k8s.io/v1beta1";
        match self.is_custom() {
            true => self.format != Format::Protobuf,
            false => self.head.kind.ends_with("List") && !is_odd,
        }
    }
}

impl<T> Reader<T>
where
    Self: Consumer,
{
    /// The list that is at hand, unless it is something else, which must be read whole.
    pub(super) fn find_list(
        &mut self,
        source: &mut Source,
        format: Format,
        may_be_yaml: bool,
    ) -> Result<Option<List>> {
        let start = &source.at_hand()[..BIG];
        let head = match format {
            Format::Protobuf => head_in_front::<Object>(format, start),
            _ => match head_in_front::<RawExtension>(format, start) {
                Some(head) if is_whole(&head) && !self.needs_whole_head() => Some(head),
                _ => source.survey(|source| self.survey_head(source, format, may_be_yaml))??,
            },
        };
        Ok(head.map(|head| List { format, head, may_be_yaml }).filter(List::has_separate_items))
    }

    /// Reads a list once for its own fields, which may follow the items.
    fn survey_head(
        &mut self,
        source: &mut Source,
        format: Format,
        may_be_yaml: bool,
    ) -> Result<Option<ListHead>> {
        // YAML's duplicate keys show without a schema.
        let options = Decoder::new().strict(format == Format::Yaml);
        let mut items = Items::<RawExtension>::new(source, format, options, None, may_be_yaml);
        while let Some(item) = items.next(source) {
            let Err(error) = item else { continue };
            match error.kind() {
                ErrorKind::Strict if !self.flaws.is_strict => {
                    self.flaws.check_keys(duplicates(&error), &self.report)?;
                }
                ErrorKind::Strict => {}
                _ if error.item().is_some() => {}
                ErrorKind::Syntax | ErrorKind::Truncated => return Err(items.explain(&error)),
                _ if items.count > 0 => return Err(items.explain(&error)),
                _ => return Ok(None),
            }
        }
        let head = items.head();
        if items.count > 0 && (head.kind.is_empty() || head.api_version.is_empty()) {
            let line = source.place.line;
            let message = format!("the list has no kind or no apiVersion, and ends at line {line}");
            return Err(Failure::Input(message));
        }
        Ok((items.count > 0).then(|| head.clone()))
    }

    /// Gives each good item to `take`, with its index, and returns the whole head. A bad item is
    /// reported, and fails the list once that has been read to its end.
    pub fn items<I: Decode>(
        &mut self,
        source: &mut Source,
        list: &List,
        mut take: impl FnMut(&mut Self, usize, I) -> Result,
    ) -> Result<ListHead> {
        let open = |source: &Source, options| {
            Items::<I>::new(source, list.format, options, Some(&list.head), list.may_be_yaml)
        };
        // Reading a big list once more is too slow to do for a mere warning.
        if self.flaws.is_strict && matches!(list.format, Format::Json | Format::Yaml) {
            source.survey(|source| {
                let mut items = open(source, Decoder::new().strict(true));
                while let Some(item) = items.next(source) {
                    let Err(error) = item else { continue };
                    let checked = self.flaws.check_keys(duplicates(&error), &self.report);
                    let part = error.item().map_or("the list".to_owned(), ToString::to_string);
                    checked.map_err(|failure| failure.within(part))?;
                }
                self.flaws.check_text(items.bad_byte, &self.report)
            })??;
        }
        let (mut items, mut is_sound) = (open(source, Decoder::new()), true);
        while let Some(item) = items.next(source) {
            let taken = match item {
                Ok(item) => take(self, items.count - 1, item),
                Err(error) if error.item().is_some() => Err(items.explain(&error)),
                Err(error) => return Err(items.explain(&error)),
            };
            is_sound &= taken.is_ok();
            self.report.survive(taken)?;
        }
        self.has_list_ended = true;
        self.flaws.check_text(items.bad_byte, &self.report)?;
        if is_sound { Ok(items.head().clone()) } else { Err(Failure::Reported) }
    }
}

/// The fields in front of the first item, if `start` is that of a list.
fn head_in_front<I: Decode>(format: Format, mut start: &[u8]) -> Option<ListHead> {
    let mut decoder = ListDecoder::<I>::new(format);
    match decoder.decode(&mut start) {
        Some(Err(error)) if error.item().is_none() => None,
        None if format != Format::Protobuf => None,
        _ => Some(decoder.head().clone()),
    }
}

fn is_whole(head: &ListHead) -> bool {
    !head.kind.is_empty() && !head.api_version.is_empty() && head.metadata != Default::default()
}
