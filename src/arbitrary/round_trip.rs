use std::any::Any;
use std::fmt::Debug;

use super::diff;
use crate::api::meta::v1::WatchEvent;
use crate::{Decode, Decoder, Encode, Encoder, ErrorKind, Format, Object};

/// Checks that `value`, written as protobuf and as JSON, reads back equal and is then written with
/// the same bytes. Every [generated](crate::arbitrary) value passes.
///
/// A format that has no way to name the value is left out: protobuf for a struct that is not a
/// kind, and the other format for an [`Object`] of an unknown kind.
///
/// # Panics
///
/// If the value does not survive. That is so by design for a few values that code can make: unknown
/// fields, `Some` of a zero time, raw JSON with spaces, and text that is not UTF-8.
#[track_caller]
pub fn assert_round_trip<T: Decode + Encode + PartialEq + Debug + 'static>(value: &T) {
    // Its payloads do not say what it is, so it cannot be read back as an `Object`.
    let event = (value as &dyn Any).downcast_ref().and_then(Object::downcast_ref::<WatchEvent>);
    for format in [Format::Protobuf, Format::Json] {
        match event {
            Some(event) => assert_survives(event, format),
            None => assert_survives(value, format),
        }
    }
}

#[track_caller]
fn assert_survives<T: Decode + Encode + PartialEq + Debug>(value: &T, format: Format) {
    // A lost field is to show as a changed value, and not as a format that is left out.
    let encoder = Encoder::new(format).lossy(true);
    let bytes = match encoder.to_vec(value) {
        Ok(bytes) => bytes,
        Err(error) if error.kind() == ErrorKind::Unsupported => return,
        Err(error) => panic!("cannot write {format}: {error}\n{value:?}"),
    };
    let read: T = match Decoder::new().decode_as(format, &bytes) {
        Ok(read) => read,
        Err(error) => panic!("cannot read its own {format}: {error}\n{value:?}"),
    };
    let differences = diff(value, &read);
    let lines = String::from_iter(differences.iter().map(|it| format!("\n{it}")));
    assert!(lines.is_empty(), "{format} changed the value, from the left to the right:{lines}");
    let is_stable = encoder.to_vec(&read).is_ok_and(|again| again == bytes);
    assert!(is_stable, "the {format} is not the same when written again\n{value:?}");
}
