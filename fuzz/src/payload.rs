//! Whole objects.

use kubewire::api::apiextensions::v1::JSONSchemaProps;
use kubewire::api::core::v1::Pod;
use kubewire::api::meta::v1::Table;
use kubewire::arbitrary::{Unstructured, assert_round_trip};
use kubewire::{Decoder, Encoder, Error, ErrorKind, Format, Message, Object};
use serde::de::IgnoredAny;
use serde_json::Value;

pub const FORMATS: &[Format] = &[Format::Protobuf, Format::Json, Format::Yaml, Format::Cbor];

pub fn protobuf(input: &[u8]) {
    object(Format::Protobuf, input);
    if let Ok(pod) = <Pod as prost::Message>::decode(input) {
        assert_eq!(prost::Message::encoded_len(&pod), prost::Message::encode_to_vec(&pod).len());
    }
}

pub fn json(input: &[u8]) {
    object(Format::Json, input);
    through_serde::<Pod>(input);
    through_serde::<JSONSchemaProps>(input);
}

/// Only for its panics, since serde leaves the corners to the format.
fn through_serde<M: Message>(input: &[u8]) {
    if let Ok(message) = serde_json::from_slice::<M>(input) {
        drop(serde_json::to_vec(&message));
    }
}

pub fn yaml(input: &[u8]) {
    object(Format::Yaml, input);
    // Each document takes at least a byte, so the iterator must have ended by then.
    assert!(kubewire::yaml::Documents::<Object>::new(input).nth(input.len()).is_none());
}

pub fn cbor(input: &[u8]) {
    object(Format::Cbor, input);
}

/// A Table, in whichever format it appears to have, reads back from its JSON.
pub fn table(input: &[u8]) {
    let table: Table = match kubewire::from_slice(input) {
        Ok(table) => table,
        Err(error) => return assert_is_sound(&error, input),
    };
    match Decoder::new().strict(true).decode::<Table>(input) {
        Ok(strict) => assert_eq!(strict, table),
        Err(error) => assert_eq!(error.kind(), ErrorKind::Strict, "{error}"),
    }
    drop(format!("{table:?}"));
    let write = |format, table: &Table| Encoder::new(format).to_vec(table);
    assert_eq!(write(Format::Protobuf, &table).unwrap_err().kind(), ErrorKind::Unsupported);
    for format in [Format::Yaml, Format::Cbor] {
        // Raw JSON can hold numbers that these cannot.
        if let Ok(bytes) = write(format, &table) {
            let read: Table = Decoder::new().decode_as(format, &bytes).unwrap();
            assert_eq!(read.rows.len(), table.rows.len());
        }
    }
    let json = write(Format::Json, &table).unwrap();
    assert!(write(Format::Json, &kubewire::from_slice(&json).unwrap()).unwrap() == json);
}

/// Entries lie within the input, and are safe to print.
pub fn inspect(input: &[u8]) {
    for entry in kubewire::protobuf::inspect(input) {
        let text = match entry {
            Ok(entry) => {
                assert!(entry.offset() + entry.size() <= input.len(), "{entry:?}");
                entry.value().map(|value| value.to_string()).unwrap_or_default()
            }
            Err(error) => error.to_string(),
        };
        assert!(!text.contains(char::is_control), "{text:?}");
    }
}

/// A generated object survives every format.
pub fn roundtrip(input: &[u8]) {
    let object: Object = Unstructured::new(input).arbitrary().unwrap();
    assert_round_trip(&object);
    if object.kind() == "WatchEvent" {
        return;
    }
    for format in [Format::Yaml, Format::Cbor] {
        let bytes = Encoder::new(format).to_vec(&object).unwrap();
        let read: Object = Decoder::new().decode_as(format, &bytes).unwrap();
        assert_eq!(json_value(&read), json_value(&object), "{format}");
    }
}

/// YAML and CBOR may spell raw JSON in another way, and YAML has no negative zero.
fn json_value(object: &Object) -> Value {
    let json = String::from_utf8(Encoder::new(Format::Json).to_vec(object).unwrap()).unwrap();
    serde_json::from_str(&json.replace(":-0,", ":0,").replace(":-0}", ":0}")).unwrap()
}

/// Protobuf read into a serde type is what its JSON reads as.
pub fn serde(input: &[u8]) {
    let direct = kubewire::protobuf::deserialize::<Value>(input);
    let Ok(mut object) = kubewire::protobuf::from_slice::<Object>(input) else { return };
    object.discard_unknown_fields();
    let Ok(json) = Encoder::new(Format::Json).to_vec(&object) else { return };
    // serde_json refuses some raw JSON that Go passes on, such as half a surrogate pair.
    let Ok(expected) = serde_json::from_slice::<Value>(&json) else { return };
    match direct {
        Ok(direct) => assert_eq!(direct, expected),
        Err(error) if error.to_string().contains("a packed number runs past") => {}
        Err(error) => {
            assert!(matches!(error.kind(), ErrorKind::Status | ErrorKind::Limit), "{error}")
        }
    }
}

/// The decoder's options agree, an error has its place in the input, and what was read can be
/// written.
fn object(format: Format, input: &[u8]) {
    let read = |mut decoder: Decoder| decoder.decode_as::<Object>(format, input);
    drop(read(Decoder::for_cache()));
    drop(Decoder::new().decode_as::<Pod>(format, input));
    let object = match read(Decoder::new()) {
        Ok(object) => object,
        Err(error) => return assert_is_sound(&error, input),
    };
    match read(Decoder::new().strict(true).share_values(true)) {
        Ok(strict) => assert_eq!(strict, object),
        Err(error) => assert_eq!(error.kind(), ErrorKind::Strict, "{error}"),
    }
    drop((format!("{object:?}"), object.unknown_field_paths()));
    settles(&object, format);
    // One other format for each input keeps the target fast.
    settles(&object, FORMATS[input.len() % FORMATS.len()]);
}

/// It points into the input, and is safe to print.
pub fn assert_is_sound(error: &Error, input: &[u8]) {
    assert!(error.offset().is_none_or(|offset| offset <= input.len()), "{error}");
    assert!(!error.to_string().contains(char::is_control), "{error:?}");
}

/// What we write, we read. The first pass may respell a Quantity, but the second changes nothing.
fn settles(object: &Object, format: Format) {
    // Protobuf can hold what the others cannot, and an unknown kind cannot cross.
    let Ok(first) = Encoder::new(format).lossy(true).to_vec(object) else { return };
    let loses_fields = !object.fields_lost_in(format).is_empty();
    assert_eq!(Encoder::new(format).to_vec(object).is_err(), loses_fields, "{format}");
    if format == Format::Json {
        serde_json::from_slice::<IgnoredAny>(&first).unwrap();
    }
    let pass = |bytes: &[u8]| {
        Encoder::new(format).to_vec(&Decoder::new().decode_as::<Object>(format, bytes)?)
    };
    match pass(&first) {
        Ok(second) => assert!(pass(&second).unwrap() == second, "the {format} keeps changing"),
        Err(error) => assert!(is_unreadable_in_go_too(object, &error), "{format}: {error}"),
    }
}

/// JSON nests deeper than protobuf, and writes years past 9999. No format names a WatchEvent.
fn is_unreadable_in_go_too(object: &Object, error: &Error) -> bool {
    match error.kind() {
        ErrorKind::Limit => true,
        ErrorKind::InvalidValue => error.to_string().contains("time"),
        ErrorKind::WrongKind => object.kind() == "WatchEvent",
        _ => false,
    }
}
