//! Objects and watch events, which are read whole.

use kubewire::api::meta::v1::WatchEvent;
use kubewire::api::runtime::RawExtension;
use kubewire::stream::{DocumentDecoder, Event, WatchDecoder};
use kubewire::yaml::Documents;
use kubewire::{Decode, Decoder, Error, ErrorKind, FieldProblem, Format, Limits, Object, Place};

use super::hints::explain;
use super::{Consumer, Reader};
use crate::failure::{Failure, Result};
use crate::split::{ENCRYPTED, Value};

enum Content {
    Object(Object),
    Event(Event<Object>),
}

/// A value, with the keys whose values are lost from it, and its line. YAML may have only comments.
type Read<T> = kubewire::Result<Option<(T, Vec<FieldProblem>, usize)>>;

impl<T> Reader<T>
where
    Self: Consumer,
{
    pub(super) fn read_whole(&mut self, value: &Value) -> Result {
        let (format, start, bytes) = (value.format, value.start, value.bytes.whole()?);
        let read =
            object_or_event(format, &bytes, start, self.is_in_watch).map_err(
                |error| match format {
                    Format::Yaml => explain(error, &bytes, start),
                    // A damaged count can end a map before its kind.
                    Format::Cbor if error.kind() == ErrorKind::WrongKind => {
                        Failure::Malformed(error.to_string())
                    }
                    _ => error.into(),
                },
            );
        let Some((content, lost_keys, line)) = read? else { return Ok(()) };
        self.is_in_watch = matches!(content, Content::Event(_));
        self.part = match format {
            _ if self.is_in_watch => Some(format!("event {}", start.index)),
            _ if value.key.is_some() || start.index == 0 && format != Format::Yaml => None,
            Format::Json | Format::Yaml => Some(format!("line {line}")),
            _ => Some(format!("byte {}", start.offset)),
        };
        let consumed = self.consume(content, lost_keys, value);
        // What was read is sound, whatever has failed since.
        consumed.map_err(|failure| match (failure, self.part.take()) {
            (Failure::Input(cause) | Failure::Malformed(cause), part) => {
                Failure::Input(part.map_or(String::new(), |part| part + ": ") + &cause)
            }
            (other, _) => other,
        })
    }

    fn consume(&mut self, content: Content, lost_keys: Vec<FieldProblem>, value: &Value) -> Result {
        self.flaws.check_json(value, usize::MAX, &self.report)?;
        self.flaws.check_keys(lost_keys, &self.report)?;
        let object = match &content {
            Content::Object(object) => Some(object),
            Content::Event(event) => event.object(),
        };
        if let Some(object) = object.filter(|object| !object.is_known()) {
            self.flaws.check_kind(object.api_version(), object.kind(), &self.report);
        }
        match content {
            Content::Object(object) => self.object(object, value),
            Content::Event(event) => self.event(&event, value),
        }
    }
}

/// What has no kind of its own may be an event.
fn object_or_event(format: Format, bytes: &[u8], start: Place, is_in_watch: bool) -> Read<Content> {
    let object = || {
        Ok(decode(format, bytes, start)?.map(|(it, keys, line)| (Content::Object(it), keys, line)))
    };
    match format {
        _ if bytes.starts_with(ENCRYPTED) => return Format::detect(bytes).map(|_| None),
        Format::Protobuf if matches!(bytes, [0 | 1, ..]) => return event(format, bytes, start),
        Format::Protobuf => return object(),
        _ => {}
    }
    let as_event = match is_in_watch.then(|| event(format, bytes, start)) {
        Some(Ok(event)) => return Ok(event),
        as_event => as_event,
    };
    object().or_else(|error| match (error.kind(), as_event) {
        (ErrorKind::WrongKind | ErrorKind::Truncated, Some(as_event)) => as_event,
        (ErrorKind::WrongKind, None) => event(format, bytes, start)
            .map_err(|as_event| if has_event_type(&as_event) { as_event } else { error }),
        _ => Err(error),
    })
}

/// A Secret has a `type` too.
fn has_event_type(error: &Error) -> bool {
    let event_type = error.item().and_then(|item| item.event_type.as_deref());
    event_type.is_some_and(|it| !it.is_empty() && it.bytes().all(|byte| byte.is_ascii_uppercase()))
}

fn event(format: Format, bytes: &[u8], start: Place) -> Read<Content> {
    if format == Format::Yaml {
        let Some((json, twice, line)) = decode::<RawExtension>(format, bytes, start)? else {
            return Ok(None);
        };
        let event = event(Format::Json, json.raw.as_bytes(), Place { line, ..start })?;
        return Ok(event.map(|(event, lost_keys, _)| (event, [twice, lost_keys].concat(), line)));
    }
    let decoder = Decoder::new().starting_at(start);
    let mut events = WatchDecoder::new(format).with_decoder(decoder.clone());
    let Some(event) = events.decode(&mut { bytes }).transpose()? else {
        return events.finish().map(|()| None);
    };
    // An event keeps nothing but its type and its object, so its unknown members are lost too.
    let strict = (format != Format::Protobuf)
        .then(|| decoder.strict(true).decode_as::<WatchEvent>(format, bytes));
    let lost_keys = match strict {
        Some(Err(error)) if error.kind() == ErrorKind::Syntax => return Err(error),
        Some(Err(error)) => {
            error.field_problems().iter().filter(|it| it.is_unknown()).cloned().collect()
        }
        _ => Vec::new(),
    };
    Ok(Some((Content::Event(event), lost_keys, start.line)))
}

fn decode<T: Decode>(format: Format, bytes: &[u8], start: Place) -> Read<T> {
    let mut decoder = Decoder::new().starting_at(start);
    if format != Format::Yaml {
        let object = decoder.decode_as(format, bytes);
        let object =
            object.map_err(|error| named_error::<T>(format, bytes, decoder).unwrap_or(error))?;
        return Ok(Some((object, Vec::new(), start.line)));
    }
    // Only a strict reading shows the keys that YAML has twice.
    let mut documents = Documents::new(bytes).with_decoder(decoder.clone().strict(true));
    let (first, line) = (documents.next(), documents.line());
    match first {
        Some(Err(error)) if error.kind() == ErrorKind::Strict => {
            Ok(Some((decoder.decode_as(format, bytes)?, duplicates(&error).collect(), line)))
        }
        // This refuses a value of etcd that has a second document.
        Some(Ok(_)) if documents.next().is_some() => {
            decoder.decode_as::<T>(format, bytes).map(|_| None)
        }
        first => Ok(first.transpose()?.map(|object| (object, Vec::new(), line))),
    }
}

/// The error as a stream gives it, with the name of the object.
fn named_error<T: Decode>(format: Format, mut bytes: &[u8], decoder: Decoder) -> Option<Error> {
    let decoder = decoder.with_limits(Limits::new().with_frame_size(bytes.len()));
    let error = DocumentDecoder::<T>::new(format).with_decoder(decoder).decode(&mut bytes)?.err();
    error.filter(|error| error.item().is_some() && bytes.trim_ascii().is_empty())
}

/// The keys that were given twice. Unknown fields are kept, and so no loss.
pub(super) fn duplicates(error: &Error) -> impl Iterator<Item = FieldProblem> {
    error.field_problems().iter().filter(|problem| problem.is_duplicate()).cloned()
}
