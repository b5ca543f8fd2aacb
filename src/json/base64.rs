//! Bytes in JSON: padded standard base64, read as leniently as Go reads it.

use base64::Engine;
use base64::engine::{GeneralPurpose, GeneralPurposeConfig};

use crate::error::{Error, Result};

static ENGINE: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    GeneralPurposeConfig::new().with_decode_allow_trailing_bits(true),
);

/// Writes the encoding without quotes.
pub(crate) fn write(out: &mut Vec<u8>, bytes: &[u8]) {
    let start = out.len();
    out.resize(start + bytes.len().div_ceil(3) * 4, 0);
    let _has_room = ENGINE.encode_slice(bytes, &mut out[start..]);
}

pub(crate) fn encode(bytes: &[u8]) -> String {
    ENGINE.encode(bytes)
}

pub(crate) fn decode(text: &[u8]) -> Result<Vec<u8>> {
    ENGINE.decode(text).or_else(|_| {
        let is_line_break = |byte: &u8| matches!(byte, b'\r' | b'\n');
        let joined: Vec<u8> = text.iter().copied().filter(|byte| !is_line_break(byte)).collect();
        // The library's message quotes the offending byte, which may be part of a secret.
        ENGINE.decode(joined).map_err(|_| Error::invalid_value("not padded standard base64"))
    })
}
