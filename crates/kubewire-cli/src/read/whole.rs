//! Objects and watch events, which are read whole.

use kubewire::api::meta::v1::WatchEvent;
use kubewire::api::runtime::RawExtension;
use kubewire::stream::{DocumentDecoder, Event, WatchDecoder};
use kubewire::yaml::Documents;
use kubewire::{Decode, Decoder, Error, ErrorKind, FieldProblem, Format, Limits, Object};

use super::hints::hint;
use super::{Consumer, Reader};
use crate::failure::{Failure, Result};
use crate::split::Piece;

enum Value {
    Object(Object),
    Event(Event<Object>),
    /// YAML that has only comments.
    Nothing,
}

/// A value, with the keys whose values are lost from it, and its first line in the piece.
type Read<T> = kubewire::Result<(T, Vec<FieldProblem>, usize)>;

impl<T> Reader<T>
where
    Self: Consumer,
{
    pub(super) fn read_whole(&mut self, piece: Piece<'_>) -> Result {
        let (value, lost_keys, line) =
            object_or_event(piece, self.is_in_watch).map_err(|error| {
                let hint = (piece.format == Format::Yaml).then(|| hint(&error, piece)).flatten();
                Failure::Input(
                    piece.start.explain(&error, piece.index).to_string()
                        + &hint.unwrap_or_default(),
                )
            })?;
        self.is_in_watch = matches!(value, Value::Event(_));
        self.part = match piece.format {
            _ if self.is_in_watch => Some(format!("event {}", piece.index)),
            Format::Yaml => Some(format!("line {}", piece.start.line + line - 1)),
            _ if piece.index == 0 || piece.has_key => None,
            Format::Json => Some(format!("line {}", piece.start.line)),
            _ => Some(format!("byte {}", piece.start.offset)),
        };
        let consumed = self.consume(value, lost_keys, piece);
        match self.part.take() {
            Some(part) => consumed.map_err(|failure| failure.within(part)),
            None => consumed,
        }
    }

    fn consume(&mut self, value: Value, lost_keys: Vec<FieldProblem>, piece: Piece<'_>) -> Result {
        if piece.format == Format::Json {
            let bad_byte = str::from_utf8(piece.bytes).err().map(|error| error.valid_up_to());
            self.flaws.check_text(bad_byte.map(|at| piece.start.offset + at), &self.report)?;
        }
        self.flaws.check_keys(lost_keys, &self.report)?;
        let object = match &value {
            Value::Object(object) => Some(object),
            Value::Event(event) => event.object(),
            Value::Nothing => None,
        };
        if let Some(object) = object.filter(|object| !object.is_known()) {
            self.flaws.check_kind(object.api_version(), object.kind(), &self.report);
        }
        match value {
            Value::Object(object) => self.object(object, piece.format),
            Value::Event(event) => self.event(&event, piece.format),
            Value::Nothing => Ok(()),
        }
    }
}

/// What has no kind of its own may be an event.
fn object_or_event(piece: Piece<'_>, is_in_watch: bool) -> Read<Value> {
    if piece.format == Format::Protobuf {
        return if matches!(piece.bytes, [0 | 1, ..]) { event(piece) } else { object(piece) };
    }
    let as_event = match is_in_watch.then(|| event(piece)) {
        Some(Ok(event)) => return Ok(event),
        as_event => as_event,
    };
    object(piece).or_else(|error| match (error.kind(), as_event) {
        (ErrorKind::WrongKind | ErrorKind::Truncated, Some(as_event)) => as_event,
        (ErrorKind::WrongKind, None) => event(piece)
            .map_err(|as_event| if has_event_type(&as_event) { as_event } else { error }),
        _ => Err(error),
    })
}

/// A Secret has a `type` too.
fn has_event_type(error: &Error) -> bool {
    let event_type = error.item().and_then(|item| item.event_type.as_deref());
    event_type.is_some_and(|it| !it.is_empty() && it.bytes().all(|byte| byte.is_ascii_uppercase()))
}

fn object(piece: Piece<'_>) -> Read<Value> {
    let (object, duplicates, line) = decode(piece.format, piece.bytes)?;
    Ok((object.map_or(Value::Nothing, Value::Object), duplicates, line))
}

fn event(piece: Piece<'_>) -> Read<Value> {
    if piece.format == Format::Yaml {
        let (json, duplicates, line) = decode::<RawExtension>(Format::Yaml, piece.bytes)?;
        let Some(json) = json else { return Ok((Value::Nothing, duplicates, line)) };
        // Errors then name the line on which the event starts.
        let json = [&vec![b'\n'; line - 1], json.raw.as_bytes()].concat();
        let (event, lost_keys, _) = event(Piece { format: Format::Json, bytes: &json, ..piece })?;
        return Ok((event, [duplicates, lost_keys].concat(), line));
    }
    let mut events = WatchDecoder::new(piece.format);
    let Some(event) = events.decode(&mut { piece.bytes }).transpose()? else {
        return events.finish().map(|()| (Value::Nothing, Vec::new(), 1));
    };
    // An event keeps nothing but its type and its object, so its unknown members are lost too.
    let mut strict = Decoder::new().strict(true);
    let lost_keys = match piece.format {
        Format::Protobuf => Vec::new(),
        format => match strict.decode_as::<WatchEvent>(format, piece.bytes) {
            Ok(event) => strict
                .decode::<Object>(event.object.raw.as_bytes())
                .err()
                .map_or_else(Vec::new, |error| duplicates(&error)),
            Err(error) => error.field_problems().to_vec(),
        },
    };
    Ok((Value::Event(event), lost_keys, 1))
}

/// Reads strictly, to learn of keys that are given twice, and again only if that finds fault.
fn decode<T: Decode>(format: Format, bytes: &[u8]) -> Read<Option<T>> {
    let read = |decoder: Decoder| match format {
        Format::Yaml => {
            let mut documents = Documents::new(bytes).with_decoder(decoder);
            documents.next().transpose().map(|object| (object, documents.line().max(1)))
        }
        _ => { decoder }.decode_as(format, bytes).map(|object| (Some(object), 1)),
    };
    match read(Decoder::new().strict(format != Format::Cbor)) {
        Ok((object, line)) => Ok((object, Vec::new(), line)),
        Err(error) if error.kind() == ErrorKind::Strict => {
            read(Decoder::new()).map(|(object, line)| (object, duplicates(&error), line))
        }
        Err(error) if format == Format::Yaml => Err(error),
        Err(error) => Err(named_error::<T>(format, bytes).unwrap_or(error)),
    }
}

/// The error as a stream gives it, with the name of the object.
fn named_error<T: Decode>(format: Format, mut bytes: &[u8]) -> Option<Error> {
    let decoder = Decoder::new().with_limits(Limits::new().with_frame_size(bytes.len()));
    let mut objects = DocumentDecoder::<T>::new(format).with_decoder(decoder);
    let error =
        objects.decode(&mut bytes).map_or_else(|| objects.finish().err(), |read| read.err());
    error.filter(|error| error.kind() != ErrorKind::Unsupported)
}

/// The keys that were given twice. Unknown fields are kept, and so no loss.
pub(super) fn duplicates(error: &Error) -> Vec<FieldProblem> {
    error.field_problems().iter().filter(|problem| problem.is_duplicate()).cloned().collect()
}
