//! Finds out what an input is, without waiting for more of a live stream than it needs.

use kubewire::api::runtime::RawExtension;
use kubewire::stream::{ListDecoder, ListHead};
use kubewire::{Format, Kind};

use crate::envelope::{MAGIC, message_end, starts_value};
use crate::failure::{Failure, Result};
use crate::source::Source;

/// A smaller list is converted whole, so that it is written whole or not at all.
const BIG: usize = 1 << 20;

pub enum Shape {
    ProtobufObject,
    /// One object or several.
    Documents(Format),
    Watch(Format),
    /// With as much of its head as stands in front of the items.
    BigList(Format, Box<ListHead>),
}

impl Shape {
    pub fn of(source: &mut Source) -> Result<Shape> {
        match source.peek(1)? {
            // The length of an event, which is at most 16 MiB.
            [0 | 1, ..] => return Ok(Shape::Watch(Format::Protobuf)),
            // A map, with or without the self-described tag.
            [0xa0..=0xbf, ..] => return of_cbor(source, 0),
            _ => {}
        }
        let blank = skip_blanks(source, 0)?;
        // This is enough for the name of an encryption provider, too.
        let enough = if source.at_hand().starts_with(b"k") { 512 } else { blank + 3 };
        match Format::detect(source.peek(enough)?)? {
            Format::Protobuf => of_protobuf(source),
            Format::Cbor => of_cbor(source, 3),
            Format::Json => of_json(source, blank),
            _ => Ok(Shape::Documents(Format::Yaml)),
        }
    }
}

/// The place of the first byte from `at` on that is not whitespace.
fn skip_blanks(source: &mut Source, mut at: usize) -> Result<usize> {
    while source.peek(at + 1)?.get(at).is_some_and(u8::is_ascii_whitespace) {
        at += 1;
    }
    Ok(at)
}

/// Whether the list's items can be converted one by one, with the same result as all at once.
pub fn is_known_list(head: &ListHead) -> bool {
    // Its metadata comes last in protobuf, and its items are of another version.
    let is_odd = head.api_version == "meta.k8s.io/v1beta1";
    head.kind.ends_with("List") && !is_odd && Kind::find(&head.api_version, &head.kind).is_some()
}

fn of_protobuf(source: &mut Source) -> Result<Shape> {
    if !source.at_hand().starts_with(MAGIC) {
        return Err(Failure::input("truncated inside the prefix of protobuf"));
    }
    if message_end(source.at_hand()).is_none_or(|end| end < BIG) {
        return Ok(Shape::ProtobufObject);
    }
    let mut probe = ListDecoder::<kubewire::Object>::new(Format::Protobuf);
    let first = probe.decode(&mut &source.peek(BIG)?[..]);
    let has_failed = first.is_some_and(|first| first.is_err_and(|error| error.item().is_none()));
    Ok(match is_known_list(probe.head()) && !has_failed {
        true => Shape::BigList(Format::Protobuf, Box::new(probe.head().clone())),
        false => Shape::ProtobufObject,
    })
}

fn of_cbor(source: &mut Source, map_start: usize) -> Result<Shape> {
    let start = source.peek(map_start + 8)?.get(map_start..).unwrap_or_default();
    // A map of two, whose first key is in a byte string or a text string.
    Ok(match start {
        [0xa2, 0x44 | 0x64, key @ ..] if key.starts_with(b"type") => Shape::Watch(Format::Cbor),
        [0xa2, 0x46 | 0x66, key @ ..] if key.starts_with(b"object") => Shape::Watch(Format::Cbor),
        _ => Shape::Documents(Format::Cbor),
    })
}

fn of_json(source: &mut Source, brace: usize) -> Result<Shape> {
    let first_key = skip_blanks(source, brace + 1)?;
    let mut probe = ListDecoder::<RawExtension>::new(Format::Json);
    let (mut seen, mut has_items) = (0, false);
    'first_value: while !probe.has_ended() && source.peek(seen + 1)?.len() > seen {
        let mut chunk = &source.at_hand()[seen..];
        seen += chunk.len();
        while let Some(item) = probe.decode(&mut chunk) {
            has_items = true;
            if item.is_err_and(|error| error.item().is_none()) {
                break 'first_value;
            }
        }
        if has_items && seen >= BIG {
            return Ok(Shape::BigList(Format::Json, Box::new(probe.head().clone())));
        }
    }
    let text = &source.at_hand()[first_key..];
    let starts_as_event = text.starts_with(br#""type""#) || text.starts_with(br#""object""#);
    let has_bare_key = text.first().is_some_and(u8::is_ascii_alphabetic);
    // A later value of etcd may hold any bytes.
    let is_same_text = |line: &&[u8]| line.starts_with(b"{") || !starts_value(line);
    let mut lines = text.split(|&byte| byte == b'\n').skip(1).take_while(is_same_text);
    Ok(if has_bare_key || lines.any(|line| line.starts_with(b"---")) {
        Shape::Documents(Format::Yaml)
    } else if starts_as_event && probe.head().kind.is_empty() {
        Shape::Watch(Format::Json)
    } else {
        Shape::Documents(Format::Json)
    })
}
