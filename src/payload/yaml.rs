//! Decodes the documents of a file, and places their errors in the YAML.

use std::fmt;
use std::iter::FusedIterator;
use std::marker::PhantomData;

use crate::codec::json::strict::note;
use crate::error::{Error, ErrorKind, FailedItem, FieldProblem, Result, Segment};
use crate::syntax::yaml;
use crate::syntax::yaml::Document;
use crate::{Decode, Decoder, Format};

/// The objects of a file with several documents. Blank and null documents are passed over.
///
/// As in a [stream](crate::stream), an error in one document has an [`item`](Error::item), and the
/// iteration goes on. It ends after any other, such as a bad `---` line.
///
/// A document that seems to be several objects without a `---` between them is an error, where
/// kubectl keeps one and says nothing. The signs are a second `kind`, and text after its end.
///
/// ```
/// use kubewire::{Object, yaml::Documents};
///
/// let file = b"{apiVersion: example.com/v1, kind: Cat}\n---\n{apiVersion: v1, kind: Status}\n";
/// let objects: Vec<Object> = Documents::new(file).collect::<Result<_, _>>()?;
/// assert_eq!([objects[0].kind(), objects[1].kind()], ["Cat", "Status"]);
/// # Ok::<(), kubewire::Error>(())
/// ```
pub struct Documents<'a, T> {
    input: &'a [u8],
    /// Made by the first read, when the limits are known.
    source: Option<Source<'a>>,
    decoder: Decoder,
    line: usize,
    count: usize,
    item: PhantomData<fn() -> T>,
}

impl<'a, T: Decode> Documents<'a, T> {
    /// An iterator over the objects of `input`.
    pub fn new(input: &'a [u8]) -> Self {
        let decoder = Decoder::new();
        Documents { input, source: None, decoder, line: 0, count: 0, item: PhantomData }
    }

    /// Reads each object with the options and limits of `decoder`. The limits on the YAML text are
    /// those that hold at the first read.
    #[must_use]
    pub fn with_decoder(self, decoder: Decoder) -> Self {
        Documents { decoder, ..self }
    }

    /// The line on which the object that was last returned starts, counted from 1.
    pub fn line(&self) -> usize {
        self.line
    }

    /// The line of each of these fields in the object that was last returned. The paths are those
    /// of errors and problems. A field that is not there has the line of its nearest parent.
    pub fn lines_of<'p>(&self, paths: impl IntoIterator<Item = &'p str>) -> Vec<usize> {
        let paths = Vec::from_iter(paths.into_iter().map(Segment::all_of));
        let places = self.source.as_ref().and_then(|source| source.documents.locate(&paths));
        match places {
            Some(places) => {
                places.iter().map(|(line, _)| self.decoder.start.line + line - 1).collect()
            }
            None => vec![self.line; paths.len()],
        }
    }

    /// Gives the [`Decoder`] back.
    pub fn into_decoder(self) -> Decoder {
        self.decoder
    }
}

impl<T: Decode> Iterator for Documents<'_, T> {
    type Item = Result<T>;

    fn next(&mut self) -> Option<Result<T>> {
        let source = self.source.get_or_insert_with(|| Source::new(self.input, &self.decoder));
        let document = source.documents.next()?;
        self.count += 1;
        let start = self.decoder.start;
        let failed =
            |json: &[u8]| FailedItem::read(start.index + self.count - 1, Format::Json, json);
        let object = match document {
            Ok(document) => {
                self.line = start.line + document.line - 1;
                check_is_one_object(&document)
                    .and_then(|()| source.decode(&document, &mut self.decoder))
                    .map_err(|error| error.of_item(failed(&document.json)))
            }
            Err(error) if source.documents.has_given_up() => Err(error),
            Err(error) => Err(error.of_item(failed(b""))),
        };
        Some(object.map_err(|error| error.counted_from(start)))
    }
}

pub(crate) fn check_is_one_object(document: &Document) -> Result<()> {
    let (sign, line) = match document.ignored_line {
        Some(line) => ("text after the end of the document is ignored", line),
        None if document.duplicate_keys.iter().any(|key| key == "kind") => {
            ("the document has `kind` twice", document.line)
        }
        None => return Ok(()),
    };
    let message = format_args!("{sign}: put a line `---` between objects");
    Err(Error::new(ErrorKind::Syntax, message).at_line(line, 1))
}

impl<T: Decode> FusedIterator for Documents<'_, T> {}

impl<T> fmt::Debug for Documents<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Documents").field("line", &self.line).finish_non_exhaustive()
    }
}

/// Reads the only document of `input`.
pub(crate) fn decode<T: Decode>(decoder: &mut Decoder, input: &[u8]) -> Result<T> {
    let mut source = Source::new(input, decoder);
    let no_document = || Err(Error::new(ErrorKind::Truncated, "the input holds no document"));
    let first = source.documents.next().unwrap_or_else(no_document)?;
    check_is_one_object(&first)?;
    let object = source.decode(&first, decoder)?;
    match source.documents.next().transpose()? {
        Some(second) => {
            let message = "expected one document, found another: `yaml::Documents` reads several";
            Err(Error::new(ErrorKind::Syntax, message).at_line(second.line, 1))
        }
        None => Ok(object),
    }
}

struct Source<'a> {
    input: &'a [u8],
    documents: yaml::Documents<'a>,
}

impl<'a> Source<'a> {
    fn new(input: &'a [u8], decoder: &Decoder) -> Source<'a> {
        Source { input, documents: yaml::documents(input, &decoder.cx.limits) }
    }

    /// `document` is the one that was last read.
    fn decode<T: Decode>(&self, document: &Document, decoder: &mut Decoder) -> Result<T> {
        let decoded = decoder.decode_converted(&document.json, self.input);
        with_duplicates(decoded, &document.duplicate_keys, decoder)
            .map_err(|error| self.place(error))
    }

    #[cold]
    fn place(&self, error: Error) -> Error {
        match self.documents.locate(&[error.segments().cloned().collect()]).as_deref() {
            Some(&[(line, column)]) => error.at_line(line, column),
            _ => error,
        }
    }
}

/// Duplicates are gone from the JSON, so they are added to what a strict reader of that found.
pub(crate) fn with_duplicates<T>(
    decoded: Result<T>,
    keys: &[String],
    decoder: &Decoder,
) -> Result<T> {
    match decoded {
        Ok(_) if decoder.cx.strict && !keys.is_empty() => Err(problems(keys, &[])),
        Err(error) if error.kind() == ErrorKind::Strict => {
            Err(problems(keys, error.field_problems()))
        }
        decoded => decoded,
    }
}

#[cold]
fn problems(duplicates: &[String], others: &[FieldProblem]) -> Error {
    let mut all = Vec::new();
    let duplicates = duplicates.iter().cloned().map(FieldProblem::duplicate);
    duplicates.chain(others.iter().cloned()).for_each(|problem| note(&mut all, problem));
    Error::from_field_problems(all)
}

pub(crate) fn write(out: &mut Vec<u8>, object: &dyn super::encoder::Encodable) -> Result<()> {
    let mut json = Vec::new();
    object.write_json_to_indent(&mut json)?;
    yaml::from_json(&json, out).map_err(crate::Error::without_place)
}
