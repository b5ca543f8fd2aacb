//! The crate's one error type.

mod failed_item;
mod field_problem;
pub(crate) mod limits;
mod path;
mod place;

use std::any::Any;
use std::{fmt, io};

pub use failed_item::FailedItem;
pub use field_problem::FieldProblem;
pub(crate) use path::{Path, Segment};
pub use place::Place;

/// A result whose error is [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a payload could not be read or written, and where.
///
/// Messages are safe to log. Of the values in an object they quote, escaped, only:
///
/// - map keys, the apiVersion and kind, and a failed item's name, namespace and resourceVersion;
/// - a number, Quantity, time, Duration or part of a label selector that is not valid;
/// - the namespaces, or the controller's kind and name, for which an owner is refused;
/// - the first 320 bytes of the reason and of the message of a Status that came in place of an
///   object, where a server may repeat a value that it refused.
///
/// ```
/// use kubewire::{ErrorKind, api::meta::v1::Status};
///
/// let body = br#"{"details": {"causes": [{"field": 7}]}}"#;
/// let error = kubewire::json::from_slice::<Status>(body).unwrap_err();
/// assert_eq!(error.kind(), ErrorKind::WrongType);
/// assert_eq!(error.path().unwrap(), "details.causes[0].field");
/// assert_eq!(
///     error.to_string(),
///     "details.causes[0].field: expected a string, found a number (line 1, column 35)",
/// );
/// ```
pub struct Error(Box<Inner>);

struct Inner {
    kind: ErrorKind,
    message: String,
    path: Path,
    offset: Option<usize>,
    line_and_column: Option<(usize, usize)>,
    item: Option<FailedItem>,
    detail: Detail,
}

enum Detail {
    None,
    /// A `meta::v1::Status`, which this layer cannot name.
    Status(Box<dyn Any + Send + Sync>),
    Io(io::Error),
    Fields(Vec<FieldProblem>),
}

/// The general cause of an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The input is not well formed in its format.
    Syntax,
    /// The input ends too early.
    Truncated,
    /// A field has the wrong JSON type or protobuf wire type.
    WrongType,
    /// A value has the right type but is not valid, such as the Quantity `"2e2Mi"`.
    InvalidValue,
    /// The payload's `apiVersion` or `kind` is not the expected one.
    WrongKind,
    /// The payload is a Status in place of the expected object. See [`Error::status`].
    Status,
    /// The input is past one of the [`Limits`](crate::Limits).
    Limit,
    /// Strict decoding met unknown or duplicate fields. See [`Error::field_problems`].
    Strict,
    /// The format is not enabled, or cannot carry this object.
    Unsupported,
    /// A reader or a writer failed. Its error is the [source](std::error::Error::source).
    Io,
}

impl Error {
    /// The general cause.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The field at fault, by JSON names: `spec.containers[2].resources.limits["cpu"]`.
    pub fn path(&self) -> Option<String> {
        (!self.0.path.is_empty()).then(|| self.0.path.to_string())
    }

    /// The place of the fault, in bytes from the start of the input.
    pub fn offset(&self) -> Option<usize> {
        self.0.offset
    }

    /// The line and column of the fault in a text format, counted from 1.
    pub fn line_and_column(&self) -> Option<(usize, usize)> {
        self.0.line_and_column
    }

    pub(crate) fn untyped_status(&self) -> Option<&dyn Any> {
        match &self.0.detail {
            Detail::Status(status) => Some(&**status),
            _ => None,
        }
    }

    /// What [strict decoding](crate::Decoder::strict) found, up to 100 fields.
    pub fn field_problems(&self) -> &[FieldProblem] {
        match &self.0.detail {
            Detail::Fields(problems) => problems,
            _ => &[],
        }
    }

    /// The one event or list item that a [stream](crate::stream) could not read. The stream goes on
    /// after an error that has one, and ends after any other.
    pub fn item(&self) -> Option<&FailedItem> {
        self.0.item.as_ref()
    }

    #[cold]
    pub(crate) fn of_item(mut self, item: FailedItem) -> Error {
        self.0.item = Some(item);
        self
    }

    #[cold]
    pub(crate) fn new(kind: ErrorKind, message: impl fmt::Display) -> Error {
        Error::with_detail(kind, message.to_string(), Detail::None)
    }

    #[cold]
    fn with_detail(kind: ErrorKind, message: String, detail: Detail) -> Error {
        let (path, offset, line_and_column, item) = (Path::default(), None, None, None);
        Error(Box::new(Inner { kind, message, path, offset, line_and_column, item, detail }))
    }

    #[cold]
    pub(crate) fn invalid_value(message: impl fmt::Display) -> Error {
        Error::new(ErrorKind::InvalidValue, message)
    }

    #[cold]
    pub(crate) fn with_status(message: String, status: Box<dyn Any + Send + Sync>) -> Error {
        Error::with_detail(ErrorKind::Status, message, Detail::Status(status))
    }

    #[cold]
    pub(crate) fn from_field_problems(problems: Vec<FieldProblem>) -> Error {
        let messages: Vec<String> = problems.iter().map(FieldProblem::to_string).collect();
        Error::with_detail(ErrorKind::Strict, messages.join(", "), Detail::Fields(problems))
    }

    #[cfg(feature = "yaml")]
    pub(crate) fn segments(&self) -> impl Iterator<Item = &Segment> {
        self.0.path.segments()
    }

    /// Sets the offset, unless a more exact one is known.
    #[cold]
    pub(crate) fn at(mut self, offset: usize) -> Error {
        self.0.offset.get_or_insert(offset);
        self
    }

    #[cold]
    pub(crate) fn at_line(mut self, line: usize, column: usize) -> Error {
        self.0.line_and_column = Some((line, column));
        self
    }

    /// The same error without its offset, line and column, for input that was made from another.
    #[must_use]
    pub fn without_place(mut self) -> Error {
        (self.0.offset, self.0.line_and_column) = (None, None);
        self
    }

    /// Counts its place from the start of a file, in which the input starts at `start`.
    #[cold]
    pub(crate) fn counted_from(mut self, start: Place) -> Error {
        self.0.offset = self.0.offset.map(|offset| offset.saturating_add(start.offset));
        self.0.line_and_column = self.0.line_and_column.map(|(line, column)| match line {
            1 => (start.line, start.column.saturating_add(column - 1)),
            _ => (start.line.saturating_add(line - 1), column),
        });
        self
    }

    /// Finds the line and column of the offset.
    #[cold]
    pub(crate) fn in_text(self, text: &[u8]) -> Error {
        let Some(before) = self.0.offset.and_then(|offset| text.get(..offset)) else {
            return self;
        };
        let Place { line, column, .. } = Place::default().after(before);
        self.at_line(line, column)
    }

    /// Adds a step to the front of the path, on the way out of a value.
    #[cold]
    pub(crate) fn within(mut self, segment: Segment) -> Error {
        self.0.path.prepend(segment);
        self
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(item) = &self.0.item {
            write!(f, "{item}: ")?;
        }
        if !self.0.path.is_empty() {
            write!(f, "{}: ", self.0.path.abridged())?;
        }
        f.write_str(&self.0.message)?;
        match (self.0.line_and_column, self.0.offset) {
            (Some((line, column)), _) => write!(f, " (line {line}, column {column})"),
            (None, Some(offset)) => write!(f, " (byte {offset})"),
            (None, None) => Ok(()),
        }
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}: {self}", self.0.kind)
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        match &self.0.detail {
            Detail::Io(error) => Some(error),
            _ => None,
        }
    }
}

impl From<io::Error> for Error {
    #[cold]
    fn from(error: io::Error) -> Error {
        Error::with_detail(ErrorKind::Io, error.to_string(), Detail::Io(error))
    }
}

impl From<Error> for io::Error {
    fn from(error: Error) -> io::Error {
        let kind = match error.0.detail {
            Detail::Io(error) => return error,
            _ if error.kind() == ErrorKind::Truncated => io::ErrorKind::UnexpectedEof,
            _ => io::ErrorKind::InvalidData,
        };
        io::Error::new(kind, error)
    }
}

/// Input as a message may show it: quoted, escaped for a terminal, and short.
pub(crate) fn quote(input: &[u8]) -> impl fmt::Display {
    const LONGEST: usize = 320;
    // A name with a damaged length runs into the fields after it, whose keys are control characters.
    let is_field_key = |byte: &u8| matches!(byte, b'\n' | 0x10 | 0x12 | 0x18 | 0x1a);
    let len = input.iter().take(LONGEST).position(is_field_key).map_or(LONGEST, |at| at + 1);
    let shown = String::from_utf8_lossy(&input[..input.len().min(len)]);
    let cut = if input.len() > len { "..." } else { "" };
    format!("{shown:?}{cut}")
}

/// For `map_err`, on the way out of a field.
#[inline]
pub(crate) fn within(field: &str) -> impl Fn(Error) -> Error {
    move |error| error.within(Segment::field(field))
}

/// For `map_err`, on the way out of an item.
#[inline]
pub(crate) fn at_index(index: usize) -> impl Fn(Error) -> Error {
    move |error| error.within(Segment::Index(index))
}
