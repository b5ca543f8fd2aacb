//! Bytes in JSON: padded standard base64, read as leniently as Go reads it.

use std::sync::LazyLock;

use base64::Engine;
use base64::engine::{self, GeneralPurposeConfig};

use crate::error::{Error, Result};

const CONFIG: GeneralPurposeConfig =
    GeneralPurposeConfig::new().with_decode_allow_trailing_bits(true);

cfg_select! {
    any(target_arch = "x86_64", all(target_arch = "aarch64", target_feature = "neon")) => {
        static ENGINE: LazyLock<engine::Simd> = LazyLock::new(|| engine::Simd::standard(CONFIG));
    }
    _ => {
        static ENGINE: LazyLock<engine::GeneralPurpose> =
            LazyLock::new(|| engine::GeneralPurpose::new(&base64::alphabet::STANDARD, CONFIG));
    }
}

/// Writes the encoding without quotes.
pub(crate) fn write(out: &mut Vec<u8>, bytes: &[u8]) {
    let start = out.len();
    out.resize(start + bytes.len().div_ceil(3) * 4, 0);
    let _has_room = ENGINE.encode_slice(bytes, &mut out[start..]);
}

pub(crate) fn encode(bytes: &[u8]) -> String {
    ENGINE.encode(bytes)
}

/// Accepts nothing but the alphabet and its padding.
pub(crate) fn decode_line(text: &[u8]) -> Option<Vec<u8>> {
    ENGINE.decode(text).ok()
}

pub(crate) fn decode(text: &[u8]) -> Result<Vec<u8>> {
    let joined = || Vec::from_iter(text.iter().copied().filter(|byte| !b"\r\n".contains(byte)));
    let bytes = decode_line(text).or_else(|| decode_line(&joined()));
    // The library's message quotes the offending byte, which may be part of a secret.
    bytes.ok_or_else(|| Error::invalid_value("not padded standard base64"))
}
