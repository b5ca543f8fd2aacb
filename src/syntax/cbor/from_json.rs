//! Writes JSON that has no schema as CBOR, the way Go writes it once it is an `any`.

use super::head::Out;
use super::members::Members;
use crate::Str;
use crate::error::{Result, Segment, at_index, limits};
use crate::syntax::json::Entries;
use crate::syntax::json::number::double;
use crate::syntax::json::scan::{Scanner, Token};

/// Raw JSON comes through protobuf unchecked, so it can nest deeper than any decoder allows.
pub(crate) const DEPTH_LIMIT: usize = 1000;

/// Appends the value that is all of `json`, without the self-described tag.
pub(crate) fn from_json(out: &mut Vec<u8>, json: &[u8]) -> Result<()> {
    let mut scanner = Scanner::new(json);
    let written = value(out, &mut scanner, DEPTH_LIMIT).and_then(|()| scanner.end());
    written.map_err(crate::Error::without_place)
}

fn value(out: &mut Vec<u8>, scanner: &mut Scanner<'_>, depth_left: usize) -> Result<()> {
    match (scanner.peek()?, depth_left.checked_sub(1)) {
        (Token::Array, Some(depth_left)) => array(out, scanner, depth_left),
        (Token::Object, Some(depth_left)) => object(out, scanner, depth_left),
        (token, _) => scalar(Out(out), scanner, token),
    }
}

fn scalar(mut out: Out<'_>, scanner: &mut Scanner<'_>, token: Token) -> Result<()> {
    match token {
        Token::Null => scanner.null().map(|()| out.null()),
        Token::Bool => scanner.bool().map(|value| out.bool(value)),
        Token::String => scanner.string().map(|text| out.string(&text)),
        Token::Number => {
            let number = scanner.number()?;
            match String::from_utf8_lossy(number).parse() {
                Ok(int) => out.int(int),
                Err(_) => out.float(double(number)?),
            }
            Ok(())
        }
        Token::Array | Token::Object => Err(limits::too_deep(DEPTH_LIMIT)),
    }
}

fn array(out: &mut Vec<u8>, scanner: &mut Scanner<'_>, depth_left: usize) -> Result<()> {
    let start = out.len();
    let mut entries = Entries::default();
    while let Some(index) = entries.next_index(scanner)? {
        value(out, scanner, depth_left).map_err(at_index(index))?;
    }
    let end = out.len();
    Out(out).array(entries.count);
    let head_len = out.len() - end;
    out[start..].rotate_right(head_len);
    Ok(())
}

fn object(out: &mut Vec<u8>, scanner: &mut Scanner<'_>, depth_left: usize) -> Result<()> {
    let mut members = Members::begin(out);
    let mut entries = Entries::default();
    while let Some(key) = entries.next_key(scanner)? {
        members.key(out, &key);
        let written = value(out, scanner, depth_left);
        written.map_err(|error| error.within(Segment::Field(Str::from_wire(&key))))?;
    }
    members.finish(out);
    Ok(())
}
