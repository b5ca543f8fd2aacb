//! The values of `Content-Type` and `Accept`.

mod accept;

use std::fmt;
use std::str::FromStr;

use crate::error::{Error, ErrorKind, Result, quote};
use crate::{Decode, Decoder, Encoder, Format};

const CBOR_SEQUENCE: &str = "application/cbor-seq";

/// What a body holds: a format, whether it is a watch, and in what [`Representation`].
///
/// It parses from a `Content-Type` and displays as one. A client says what it wants:
///
/// ```
/// use kubewire::{Format, MediaType};
///
/// let accept = MediaType::accept([Format::Protobuf, Format::Json]);
/// assert_eq!(accept, "application/vnd.kubernetes.protobuf,application/json");
///
/// let reply: MediaType = "application/vnd.kubernetes.protobuf;stream=watch".parse()?;
/// assert_eq!((reply.format(), reply.is_watch()), (Format::Protobuf, true));
/// # Ok::<(), kubewire::Error>(())
/// ```
///
/// A server chooses among what it has:
///
/// ```
/// use kubewire::{Format, MediaType};
///
/// let offers = [Format::Json, Format::Protobuf];
/// let chosen = MediaType::negotiate("text/html, application/*;q=0.5", offers).unwrap();
/// assert_eq!(chosen.to_string(), "application/json");
/// assert_eq!(MediaType::negotiate("application/yaml", offers), None);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MediaType {
    format: Format,
    representation: Representation,
    watch: bool,
    pretty: bool,
}

/// What stands for the object in a reply. It is the parameters `as`, `g` and `v` of a media type.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Representation {
    /// The object or the list itself.
    #[default]
    Full,
    /// A PartialObjectMetadata: for one object, and for the events of a watch.
    Metadata,
    /// A PartialObjectMetadataList: for a list.
    MetadataList,
    /// A Table, which an apiserver serves only as JSON or YAML.
    Table,
    /// An APIGroupDiscoveryList: for `/api` and `/apis`.
    Discovery,
}

impl Representation {
    /// The values of `as`, `g` and `v`.
    #[inline]
    fn parameters(self) -> [Option<&'static str>; 3] {
        let meta = |kind| [kind, "meta.k8s.io", "v1"].map(Some);
        match self {
            Self::Full => [None; 3],
            Self::Metadata => meta("PartialObjectMetadata"),
            Self::MetadataList => meta("PartialObjectMetadataList"),
            Self::Table => meta("Table"),
            Self::Discovery => ["APIGroupDiscoveryList", "apidiscovery.k8s.io", "v2"].map(Some),
        }
    }

    #[inline]
    fn with_parameters(values: [Option<&str>; 3]) -> Option<Representation> {
        [Self::Full, Self::Metadata, Self::MetadataList, Self::Table, Self::Discovery]
            .into_iter()
            .find(|candidate| candidate.parameters() == values)
    }
}

impl Format {
    /// The media type, without parameters: the `Content-Type` of a request.
    pub const fn media_type(self) -> &'static str {
        match self {
            Format::Protobuf => "application/vnd.kubernetes.protobuf",
            Format::Json => "application/json",
            Format::Yaml => "application/yaml",
            Format::Cbor => "application/cbor",
        }
    }
}

impl MediaType {
    /// A whole object or list in `format`.
    pub const fn new(format: Format) -> MediaType {
        MediaType { format, representation: Representation::Full, watch: false, pretty: false }
    }

    /// Sets what stands for the object.
    #[must_use]
    pub const fn with_representation(self, representation: Representation) -> MediaType {
        MediaType { representation, ..self }
    }

    /// Sets whether the body is a stream of watch events.
    #[must_use]
    pub const fn watch(self, watch: bool) -> MediaType {
        MediaType { watch, ..self }
    }

    /// Sets whether JSON is to be indented, as `pretty=1` in an `Accept` header does. A
    /// `Content-Type` does not show it.
    #[must_use]
    pub const fn pretty(self, pretty: bool) -> MediaType {
        MediaType { pretty, ..self }
    }

    /// The format.
    pub const fn format(&self) -> Format {
        self.format
    }

    /// What stands for the object.
    pub const fn representation(&self) -> Representation {
        self.representation
    }

    /// Whether the body is a stream of watch events. An apiserver does not say so of JSON.
    pub const fn is_watch(&self) -> bool {
        self.watch
    }

    /// Whether JSON is to be indented.
    pub const fn is_pretty(&self) -> bool {
        self.pretty
    }

    /// An encoder of the format, which indents if that was asked for.
    pub const fn encoder(&self) -> Encoder {
        Encoder::new(self.format).pretty(self.pretty)
    }

    /// The `Accept` header that asks for `wanted`, the best first.
    ///
    /// Custom resources have no protobuf, so put JSON after it.
    pub fn accept(wanted: impl IntoIterator<Item = impl Into<MediaType>>) -> String {
        // The URL asks for a watch, and an apiserver does not know `cbor-seq` in this header.
        let clause = |wanted: MediaType| {
            format!("{}{}", wanted.watch(false), if wanted.pretty { ";pretty=1" } else { "" })
        };
        wanted.into_iter().map(|wanted| clause(wanted.into())).collect::<Vec<_>>().join(",")
    }

    /// The one of `offers` that an apiserver would choose for an `Accept` header. `None` calls
    /// for the status 406. An empty header, or a wildcard, takes the first offer that fits.
    pub fn negotiate(
        accept: &str,
        offers: impl IntoIterator<Item = impl Into<MediaType>>,
    ) -> Option<MediaType> {
        accept::choose(accept, &offers.into_iter().map(Into::into).collect::<Vec<_>>())
    }
}

impl From<Format> for MediaType {
    fn from(format: Format) -> MediaType {
        MediaType::new(format)
    }
}

/// Reads a `Content-Type`. As for an apiserver, an empty one is JSON, and parameters that are not
/// known are passed over. The error for any other type calls for the status 415.
impl FromStr for MediaType {
    type Err = Error;

    #[inline]
    fn from_str(content_type: &str) -> Result<MediaType> {
        let (name, parameters) = content_type.split_once(';').unwrap_or((content_type, ""));
        let is = |candidate: &str| name.trim().eq_ignore_ascii_case(candidate);
        let known = [Format::Protobuf, Format::Json, Format::Yaml, Format::Cbor];
        let format = match known.into_iter().find(|format| is(format.media_type())) {
            Some(format) => format,
            None if is(CBOR_SEQUENCE) => Format::Cbor,
            None if content_type.is_empty() => Format::Json,
            None => {
                let name = quote(name.as_bytes());
                let message = format_args!("{name} is not the media type of a Kubernetes format");
                return Err(Error::new(ErrorKind::Unsupported, message));
            }
        };
        let parameter = |wanted: &str| {
            let mut pairs = parameters.split(';').filter_map(|pair| pair.split_once('='));
            let (_, value) = pairs.find(|(name, _)| name.trim().eq_ignore_ascii_case(wanted))?;
            Some(value.trim().trim_matches('"'))
        };
        let representation = Representation::with_parameters(["as", "g", "v"].map(parameter));
        Ok(MediaType::new(format)
            .with_representation(representation.unwrap_or_default())
            .watch(is(CBOR_SEQUENCE) || parameter("stream") == Some("watch")))
    }
}

impl fmt::Display for MediaType {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.format, self.watch) {
            (Format::Cbor, true) => f.write_str(CBOR_SEQUENCE)?,
            (Format::Protobuf, true) => write!(f, "{};stream=watch", self.format.media_type())?,
            (format, _) => f.write_str(format.media_type())?,
        }
        match self.representation.parameters() {
            [Some(kind), Some(group), Some(version)] => {
                write!(f, ";as={kind};g={group};v={version}")
            }
            _ => Ok(()),
        }
    }
}

impl Decoder {
    /// Reads a body in the format that its `Content-Type` names.
    ///
    /// ```
    /// use kubewire::{Decoder, api::meta::v1::Status};
    ///
    /// let content_type = "application/json; charset=utf-8";
    /// let status: Status = Decoder::new().decode_body(content_type, br#"{"code":410}"#)?;
    /// assert_eq!(status.code, 410);
    /// # Ok::<(), kubewire::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// Fails if the content type is not one of the four formats, or as
    /// [`decode_as`](Decoder::decode_as) does.
    pub fn decode_body<T: Decode>(&mut self, content_type: &str, body: &[u8]) -> Result<T> {
        let media_type: MediaType = content_type.parse()?;
        if media_type.watch {
            let message = "expected one object, found the media type of a watch";
            return Err(Error::new(ErrorKind::Unsupported, message));
        }
        self.decode_as(media_type.format, body)
    }
}
