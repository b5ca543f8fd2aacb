//! Finds the lists of a merge patch that would make a server drop fields.

use super::tree::members;
use crate::Format;
use crate::error::{Error, ErrorKind, Result, Segment, within};
use crate::reflect::json_form::{Shown, for_each_member, shown};
use crate::reflect::{AnyList, Ref, unknown};
use crate::schema::FieldInfo;

/// Fails if `patch`, which leads to `value`, sends a list that holds unknown protobuf fields.
pub(super) fn check(value: Ref<'_>, patch: &[u8]) -> Result<()> {
    let sent = || members(patch).map(Option::unwrap_or_default);
    match value {
        Ref::List(list) => check_list(list),
        Ref::Map(map) => {
            let sent = sent()?;
            map.try_for_each(&mut |key, value| {
                let Some(patch) = sent.get(key.as_str()) else { return Ok(()) };
                check(value, patch).map_err(|error| error.within(Segment::Key(key.clone())))
            })
        }
        Ref::Message(message) => match shown(message) {
            Shown::Text(_) => Ok(()),
            Shown::Field(_, value) => check(value, patch),
            Shown::Object => {
                let sent = sent()?;
                let check_member = |name, value| {
                    let Some(patch) = sent.get(name) else { return Ok(()) };
                    check(value, patch).map_err(within(name))
                };
                let mut known = |field: &FieldInfo, value| check_member(field.json_name, value);
                for_each_member(message, &mut known, &mut |_| {})
            }
        },
        _ => Ok(()),
    }
}

fn check_list(list: &dyn AnyList) -> Result<()> {
    let loses_fields = |item| match item {
        Ref::Message(item) => !unknown::lost_in(item, Format::Json).is_empty(),
        _ => false,
    };
    let Some(index) = list.items().position(loses_fields) else { return Ok(()) };
    let message = "the patch replaces this list, and JSON cannot carry the item's unknown protobuf \
                   fields; call `discard_unknown_fields` to let the server drop them";
    Err(Error::new(ErrorKind::Unsupported, message).within(Segment::Index(index)))
}
