use std::fmt;

use crate::error::{Error, ErrorKind, Result};
use crate::syntax::json::boundary::ValueEnd;
use crate::{Format, Place, syntax};

/// Finds where one payload ends, in chunks that are cut anywhere, without decoding or keeping it.
/// It is for input that no one decoder reads, such as the values of a dump of etcd.
///
/// ```
/// use kubewire::{Format, api::meta::v1::Status, stream::Boundary};
///
/// let status = kubewire::protobuf::to_vec(&Status::default());
/// let dump = [&status[..], b"\n/registry/next"].concat();
/// let mut boundary = Boundary::new(Format::Protobuf);
/// assert_eq!(boundary.find(&dump[..10])?, None);
/// assert_eq!(boundary.find(&dump[10..])?, Some(status.len() - 10));
/// # Ok::<(), kubewire::Error>(())
/// ```
///
/// | Format | The payload | It ends |
/// |---|---|---|
/// | Protobuf | An envelope | After the last field that Go writes. Without that, before a line end or the next payload, or with the input |
/// | Protobuf | A watch event | Where its length says |
/// | JSON | An object, from its `{` on | With the brace that closes it. Nothing else is checked |
/// | CBOR | Any item | With that item |
///
/// YAML has no end of its own, and is refused.
pub struct Boundary(Format, Search, Place);

enum Search {
    NotBegun,
    Protobuf(syntax::protobuf::boundary::Boundary),
    Json(ValueEnd),
    #[cfg(feature = "cbor")]
    Cbor(syntax::cbor::Boundary),
}

impl Boundary {
    /// A search for the end of a payload in `format`.
    pub fn new(format: Format) -> Boundary {
        Boundary(format, Search::NotBegun, Place::default())
    }

    /// Says where in a file the payload starts, so that an error counts from the start of that file.
    #[must_use]
    pub fn starting_at(self, start: Place) -> Boundary {
        Boundary(self.0, self.1, start)
    }

    /// How much of `chunk` belongs to the payload, if it ends there. If not, call it with the next.
    ///
    /// An error's offset counts from the start of the payload. After an end or an error, the search
    /// starts afresh.
    ///
    /// # Errors
    ///
    /// Fails if the payload is malformed in a way that hides its end, or is of a format that has
    /// none.
    #[inline]
    pub fn find(&mut self, chunk: &[u8]) -> Result<Option<usize>> {
        let found = match &mut self.1 {
            Search::NotBegun => {
                let Some(&first) = chunk.first() else { return Ok(None) };
                self.1 =
                    Search::begin(self.0, first).map_err(|error| error.counted_from(self.2))?;
                return self.find(chunk);
            }
            Search::Protobuf(search) => search.find(chunk),
            Search::Json(search) => Ok(search.find(chunk)),
            #[cfg(feature = "cbor")]
            Search::Cbor(search) => search.find(chunk),
        };
        if !matches!(found, Ok(None)) {
            self.1 = Search::NotBegun;
        }
        found.map_err(|error| error.counted_from(self.2))
    }
}

impl Search {
    fn begin(format: Format, first: u8) -> Result<Search> {
        match format {
            Format::Protobuf => Ok(Search::Protobuf(Default::default())),
            Format::Json if first == b'{' => Ok(Search::Json(ValueEnd::new(first))),
            Format::Json => Err(super::input::not_an_object().at(0)),
            #[cfg(feature = "cbor")]
            Format::Cbor => Ok(Search::Cbor(Default::default())),
            #[cfg(not(feature = "cbor"))]
            Format::Cbor => Err(format.not_enabled()),
            Format::Yaml => Err(Error::new(ErrorKind::Unsupported, "YAML has no end of its own")),
        }
    }
}

impl fmt::Debug for Boundary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Boundary").field("format", &self.0).finish_non_exhaustive()
    }
}
