//! Holds a JSON payload to the expected kind.

use memchr::memmem;

use crate::api::meta::v1::Status;
use crate::codec::json::read::read;
use crate::codec::json::type_meta::probe;
use crate::context::Context;
use crate::reflect::AnyMessage;
use crate::schema::KindInfo;
use crate::schema::type_meta::TypeMeta;
use crate::{Error, Format, Result};

/// The Status that `input` is, if it is one.
pub(crate) fn status(input: &[u8], cx: &mut Context) -> Result<Option<Status>> {
    let may_be = memmem::find(input, br#""Status""#).is_some();
    if !may_be || !probe(input, cx).is_ok_and(|found| found.is_status()) {
        return Ok(None);
    }
    let mut status = Status::default();
    decode(input, &mut status, cx)?;
    Ok(Some(status))
}

/// Reads a whole payload into `message`, and gives the apiVersion and kind that it named.
pub(crate) fn decode(
    input: &[u8],
    message: &mut dyn AnyMessage,
    cx: &mut Context,
) -> Result<TypeMeta> {
    let expected = message.info().kind.as_ref();
    // The kind is nearly always right, so it is checked on the way in place of in a pass before.
    match (read(input, message, cx), expected) {
        (Ok((found, _)), Some(expected)) if !found.names(expected, Format::Json) => {
            Err(wrong_kind(&found, expected, input, cx))
        }
        (Ok((found, findings)), _) => findings.into_result().map(|()| found),
        (Err(error), Some(expected)) => match probe(input, cx) {
            Ok(found) if !found.names(expected, Format::Json) => {
                Err(wrong_kind(&found, expected, input, cx))
            }
            _ => Err(error),
        },
        (Err(error), None) => Err(error),
    }
}

/// Reads an item of a list that has named its kind. As in Go, the list decides, whatever the item
/// says that it is.
pub(crate) fn decode_item(
    input: &[u8],
    message: &mut dyn AnyMessage,
    cx: &mut Context,
) -> Result<()> {
    read(input, message, cx)?.1.into_result()
}

#[cold]
fn wrong_kind(found: &TypeMeta, expected: &KindInfo, input: &[u8], cx: &mut Context) -> Error {
    if !found.is_status() {
        return found.mismatch(expected);
    }
    let mut status = Status::default();
    match cx.begin(input).and_then(|()| read(input, &mut status, cx)) {
        Ok(_) => Error::from_status(status, expected.kind),
        Err(error) => error,
    }
}
