//! What a scalar means: YAML 1.1, as Go's library resolves it.

use std::sync::Arc;

use super::number;
use super::number::Number;
use super::timestamp::is_timestamp;
use crate::syntax::json::base64;

const STANDARD_TAG: &str = "tag:yaml.org,2002:";

#[derive(Clone)]
pub(super) enum Scalar {
    Null,
    Bool(bool),
    Number(Number),
    /// Not UTF-8 if it came from `!!binary`. Shared, since merging repeats keys.
    Text(Arc<[u8]>),
}

impl Scalar {
    /// What `text` means without quotes or a tag, unless that is the text itself.
    pub(super) fn from_plain(text: &str) -> Option<Self> {
        match text {
            "" | "~" | "null" | "Null" | "NULL" => Some(Self::Null),
            "y" | "Y" | "yes" | "Yes" | "YES" | "on" | "On" | "ON" | "true" | "True" | "TRUE" => {
                Some(Self::Bool(true))
            }
            "n" | "N" | "no" | "No" | "NO" | "off" | "Off" | "OFF" | "false" | "False"
            | "FALSE" => Some(Self::Bool(false)),
            _ => number::parse(text).map(Self::Number),
        }
    }

    pub(super) fn resolve(
        text: &str,
        tag: Option<&str>,
        is_plain: bool,
    ) -> Result<Self, &'static str> {
        let as_text = || Self::Text(text.as_bytes().into());
        if tag.is_none() && is_plain {
            return Ok(Self::from_plain(text).unwrap_or_else(as_text));
        }
        let Some(name) = tag.and_then(|tag| tag.strip_prefix(STANDARD_TAG)) else {
            return Ok(as_text());
        };
        match (name, Self::from_plain(text)) {
            ("float", Some(Self::Number(Number::Signed(value)))) => {
                Ok(Self::Number(Number::Float(value as f64)))
            }
            ("null", Some(scalar @ Self::Null))
            | ("bool", Some(scalar @ Self::Bool(_)))
            | ("int", Some(scalar @ Self::Number(Number::Signed(_) | Number::Unsigned(_))))
            | ("float", Some(scalar @ Self::Number(Number::Float(_)))) => Ok(scalar),
            ("timestamp", _) if is_timestamp(text) => Ok(as_text()),
            ("null" | "bool" | "int" | "float" | "timestamp", _) => {
                Err("the value is not of the type that its tag names")
            }
            ("binary", _) => match base64::decode(text.as_bytes()) {
                Ok(bytes) => Ok(Self::Text(bytes.into())),
                Err(_) => Err("a `!!binary` value is not valid base64"),
            },
            _ => Ok(as_text()),
        }
    }

    /// The JSON key that this becomes. Go has none for null or for an integer above `i64::MAX`.
    pub(super) fn to_key(&self) -> Option<Arc<[u8]>> {
        let spelled = match self {
            Self::Text(text) => return Some(Arc::clone(text)),
            Self::Null | Self::Number(Number::Unsigned(_)) => return None,
            Self::Bool(value) => value.to_string(),
            Self::Number(Number::Signed(value)) => value.to_string(),
            Self::Number(Number::Float(value)) => number::spell_float(*value as f32),
        };
        Some(spelled.as_bytes().into())
    }
}

/// Whether this scalar, as a key, asks for its value to be merged into the mapping.
pub(super) fn is_merge_key(text: &str, tag: Option<&str>, is_plain: bool) -> bool {
    text == "<<"
        && tag.map_or(is_plain, |tag| tag == "!" || tag.strip_prefix(STANDARD_TAG) == Some("merge"))
}
