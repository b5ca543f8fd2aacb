//! Finds where a protobuf object ends, which its bytes do not say.

use kubewire::Format;

use crate::failure::Result;
use crate::source::Source;

pub const MAGIC: &[u8] = b"k8s\0";

/// The key that `etcdctl get` prints on a line in front of each value.
const ETCD_KEY: &[u8] = b"/registry/";

/// What can start after an object: another value of etcd, or its key.
const FOLLOWERS: [&[u8]; 5] = [MAGIC, b"k8s:enc:", b"{\"", b"\xd9\xd9\xf7", ETCD_KEY];

/// Room for a field's key and length, or for a line end and any of the followers.
const LOOKAHEAD: usize = 16;

/// The length of the envelope's field that starts `input`, unless that is not one.
fn field_len(input: &[u8]) -> Option<usize> {
    let (key, mut rest) = input.split_first()?;
    let len = prost::decode_length_delimiter(&mut rest).ok()?;
    matches!(key, 0x0a | 0x12 | 0x1a | 0x22).then(|| len.saturating_add(input.len() - rest.len()))
}

/// Where the message ends in the envelope that starts `input`, if it is laid out as Go's are.
pub fn message_end(input: &[u8]) -> Option<usize> {
    let type_end = MAGIC.len().saturating_add(field_len(input.get(MAGIC.len()..)?)?);
    Some(type_end.saturating_add(field_len(input.get(type_end..)?)?))
}

/// How much of `source` is the object at hand, given that one of its fields starts at `end`. A
/// damaged object is all that is left.
pub fn object_len(source: &mut Source, mut end: usize) -> Result<usize> {
    while let Some(rest) = source.peek(end.saturating_add(LOOKAHEAD))?.get(end..) {
        let next = &rest[line_end_len(rest)..];
        if next.trim_ascii().is_empty() && rest.len() < LOOKAHEAD || starts_value(next) {
            return Ok(end);
        }
        end = field_len(rest).map_or(usize::MAX, |len| end.saturating_add(len));
    }
    Ok(source.at_hand().len())
}

/// Whether `input` starts with a value of etcd, or with its key.
pub fn starts_value(input: &[u8]) -> bool {
    FOLLOWERS.iter().any(|follower| input.starts_with(follower))
}

/// Whether an etcd key, or a value that is not in `format`, follows the blanks at hand. It does not
/// wait for input if they are all there is.
pub fn other_value_follows(source: &mut Source, format: Format) -> Result<bool> {
    let next = source.at_hand().trim_ascii_start();
    let blank = source.at_hand().len() - next.len();
    Ok(match (format, next) {
        (_, []) | (Format::Json, [b'{', ..]) | (Format::Cbor, [0xd9, ..]) => false,
        _ => starts_value(&source.peek(blank + LOOKAHEAD)?[blank..]),
    })
}

pub fn line_end_len(input: &[u8]) -> usize {
    match input {
        [b'\n', ..] => 1,
        [b'\r', b'\n', ..] => 2,
        _ => 0,
    }
}

/// Passes over what `etcdctl get` prints around values, and says whether anything is left.
pub fn skip_to_value(source: &mut Source) -> Result<bool> {
    while source.offset() > 0 && source.peek(1)?.first().is_some_and(u8::is_ascii_whitespace) {
        source.consume(1);
    }
    if source.peek(1)?.starts_with(b"/") && source.peek(ETCD_KEY.len())?.starts_with(ETCD_KEY) {
        const LONGEST_KEY: usize = 1024;
        let line_end = source.peek(LONGEST_KEY)?.iter().position(|&byte| byte == b'\n');
        source.consume(line_end.map_or(0, |end| end + 1));
    }
    Ok(!source.peek(1)?.is_empty())
}
