use std::fmt;

use super::protobuf::envelope::MAGIC;
use crate::error::{Error, ErrorKind, Result, quote};

/// CBOR's "self-described" tag, which starts everything that Kubernetes writes in it.
pub(crate) const CBOR_PREFIX: &[u8] = b"\xd9\xd9\xf7";

/// A format that an apiserver speaks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// Protobuf in the `k8s\0` envelope.
    Protobuf,
    /// JSON.
    Json,
    /// YAML. Reading and writing it needs the feature `yaml`.
    Yaml,
    /// CBOR. Reading and writing it needs the feature `cbor`.
    Cbor,
}

impl Format {
    /// The format of an object, from its first bytes. What looks like nothing else is taken for
    /// YAML.
    ///
    /// ```
    /// use kubewire::Format;
    ///
    /// assert_eq!(Format::detect(b"k8s\0\n\x09")?, Format::Protobuf);
    /// assert_eq!(Format::detect(b" {\"kind\":")?, Format::Json);
    /// assert_eq!(Format::detect(b"kind: Pod")?, Format::Yaml);
    /// # Ok::<(), kubewire::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// It is an error if the input is blank, or is an encrypted value from etcd.
    #[inline]
    pub fn detect(input: &[u8]) -> Result<Format> {
        if let Some(header) = input.strip_prefix(b"k8s:enc:") {
            return Err(encrypted(header));
        }
        Ok(match input.trim_ascii_start() {
            [] => return Err(Error::new(ErrorKind::Truncated, "the input is empty")),
            [b'{', ..] => Format::Json,
            _ if input.starts_with(MAGIC) || MAGIC.starts_with(input) => Format::Protobuf,
            _ if input.starts_with(CBOR_PREFIX) => Format::Cbor,
            _ => Format::Yaml,
        })
    }

    #[cold]
    #[cfg_attr(all(feature = "yaml", feature = "cbor"), allow(dead_code))]
    pub(crate) fn not_enabled(self) -> Error {
        let feature = self.to_string().to_lowercase();
        let message =
            format_args!("not protobuf or JSON, and {self} needs the feature `{feature}`");
        Error::new(ErrorKind::Unsupported, message)
    }
}

/// `header` is `provider:version:key name:`, and then the ciphertext.
#[inline]
fn encrypted(header: &[u8]) -> Error {
    let mut parts = header.split(|&byte| byte == b':').map(quote);
    let message = match (parts.next(), parts.next(), parts.next(), parts.next()) {
        (Some(provider), Some(version), Some(name), Some(_)) => {
            format!("the value is encrypted by the provider {provider} {version}, named {name}")
        }
        _ => "the value is encrypted".to_owned(),
    };
    Error::new(ErrorKind::Unsupported, message + ": read it through the apiserver")
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Format::Protobuf => "protobuf",
            Format::Json => "JSON",
            Format::Yaml => "YAML",
            Format::Cbor => "CBOR",
        })
    }
}
