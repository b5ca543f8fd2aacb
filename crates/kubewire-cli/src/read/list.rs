//! A big list, item by item.

use std::thread;

use kubewire::api::runtime::RawExtension;
use kubewire::stream::{ListDecoder, ListHead};
use kubewire::{Decode, Decoder, ErrorKind, Format, Kind, Limits, Object};

use super::whole::duplicates;
use super::{Consumer, Reader};
use crate::failure::{Failure, Result};
use crate::flaws;
use crate::split::Value;

/// YAML up to this size that cannot be cut into items is read whole, as a small list is.
const MOST_YAML_READ_WHOLE: usize = 64 << 20;

pub fn is_custom(head: &ListHead) -> bool {
    Kind::find(&head.api_version, &head.kind).is_none()
}

impl<T> Reader<T>
where
    Self: Consumer,
{
    /// The head of a list whose items can be converted one by one, with the same result as all at
    /// once. Anything else must be read whole.
    pub(super) fn find_list(&mut self, value: &Value) -> Result<Option<ListHead>> {
        let found = match value.format {
            Format::Protobuf => survey::<Object>(value)?,
            _ => survey::<RawExtension>(value)?,
        };
        // The metadata of a v1beta1 list comes last in protobuf, and its items are of another version.
        let is_list = |head: &ListHead| match is_custom(head) {
            true => value.format != Format::Protobuf,
            false => head.api_version != "meta.k8s.io/v1beta1",
        };
        let Some((head, duplicates)) =
            found.filter(|(head, _)| head.kind.ends_with("List") && is_list(head))
        else {
            return Ok(None);
        };
        self.flaws.check_keys(duplicates, &self.report)?;
        self.flaws.check_kind(&head.api_version, &head.kind, &self.report);
        Ok(Some(head))
    }

    /// Runs `work` on each good item, on every core, gives the results to `take` in order, and returns
    /// the whole head. A bad item is reported, and fails the list once that has been read to its end.
    pub fn items<I: Decode, Done: Send>(
        &mut self,
        list: &Value,
        head: &ListHead,
        work: impl Fn(usize, I) -> Done + Sync,
        mut take: impl FnMut(&mut Self, usize, Done) -> Result,
    ) -> Result<ListHead> {
        let threads = if list.bytes.is_big() { 0 } else { 1 };
        let decoder = Decoder::new().starting_at(list.start).threads(threads);
        let decoder = ListDecoder::<I>::new(list.format).with_decoder(decoder);
        let mut items = decoder.assume(&*head.api_version, &*head.kind).read(list.bytes.reader());
        let (mut is_sound, frame_size) = (true, Limits::new().frame_size());
        let may_lose = thread::scope(|scope| {
            let losses = || flaws::has_losses(list, frame_size);
            let search = (list.format == Format::Json && threads == 0).then(|| {
                thread::Builder::new().stack_size(128 << 10).spawn_scoped(scope, losses).ok()
            });
            items.for_each_in_order(
                |index, item| (index, work(index, item)),
                |done| {
                    let taken = match done {
                        Err(error) if error.item().is_none() => return Err(error.into()),
                        Err(error) => Err(error.into()),
                        Ok((index, done)) => take(self, index, done),
                    };
                    is_sound &= taken.is_ok();
                    self.report.survive(taken)
                },
            )?;
            Result::Ok(search.flatten().is_none_or(|it| it.join().unwrap_or(true)))
        })?;
        if may_lose {
            self.flaws.check_json(list, frame_size, &self.report)?;
        }
        if is_sound { Ok(items.decoder().finish()?) } else { Err(Failure::Reported) }
    }
}

/// Reads as far as the list's kind, which may follow its items, and YAML to its end for the keys
/// that it has twice.
fn survey<I: Decode>(value: &Value) -> Result<Option<(ListHead, Vec<String>)>> {
    let is_yaml = value.format == Format::Yaml;
    let decoder = Decoder::new().strict(is_yaml).starting_at(value.start);
    let open = || {
        ListDecoder::<I>::new(value.format).with_decoder(decoder.clone()).read(value.bytes.reader())
    };
    let mut items = open();
    let is_named = |head: &ListHead| !head.kind.is_empty() && !head.api_version.is_empty();
    let (mut has_items, mut found) = (false, Vec::new());
    while (is_yaml || !has_items || !is_named(items.decoder().head()))
        && let Some(item) = items.next()
    {
        // Only a damaged list needs its items read here, to say where the damage is.
        if !is_yaml
            && !has_items
            && item.is_ok()
            && !is_named(items.decoder().head())
            && let Some(head) = open().skip_items().ok().filter(is_named)
        {
            return Ok(Some((head, found)));
        }
        has_items |= item.as_ref().err().is_none_or(|error| error.item().is_some());
        match item {
            Err(error) if error.kind() == ErrorKind::Strict => {
                let item =
                    error.item().map(|it| format!("items[{}].", it.index)).unwrap_or_default();
                let named =
                    duplicates(&error).map(|it| format!("duplicate field {item}{}", it.path()));
                found.extend(named.take(1000 - found.len()))
            }
            Err(_) if !has_items || is_yaml && value.bytes.len() <= MOST_YAML_READ_WHOLE => {
                return Ok(None);
            }
            Err(error) if error.item().is_none() => return Err(error.into()),
            _ => {}
        }
    }
    let head = items.decoder().head();
    if has_items && !is_named(head) {
        return Err(Failure::input(format_args!(
            "the list at line {} has no kind or no apiVersion",
            value.start.line
        )));
    }
    Ok(has_items.then(|| (head.clone(), found)))
}
