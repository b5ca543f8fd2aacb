//! Reads a CBOR payload as the JSON that it stands for.

use crate::syntax::cbor::to_json;
use crate::{Decode, Decoder, Result};

pub(crate) fn decode<T: Decode>(decoder: &mut Decoder, input: &[u8]) -> Result<T> {
    let json = to_json(input, &decoder.cx.limits)?;
    reading_converted(decoder, |decoder| decoder.decode_converted(&json, input))
}

/// Runs `read` on JSON that came from [`to_json`].
pub(crate) fn reading_converted<T>(
    decoder: &mut Decoder,
    read: impl FnOnce(&mut Decoder) -> T,
) -> T {
    decoder.cx.strings_are_bytes = true;
    let result = read(decoder);
    decoder.cx.strings_are_bytes = false;
    result
}
