//! A Table as a payload. It has no protobuf.

use super::decoder::Decodable;
use super::encoder::Encodable;
use super::envelope::Envelope;
use crate::api::table::{TABLE_KIND, Table};
use crate::codec::json::write::{Unwritable, Writer};
use crate::context::Context;
use crate::reflect::unknown;
use crate::schema::type_meta::TypeMeta;
use crate::{Decode, Encode, Error, ErrorKind, Format, Result};

#[cold]
fn no_protobuf() -> Error {
    Error::new(ErrorKind::Unsupported, "a Table has no protobuf form: use JSON or YAML")
}

impl Decode for Table {}

impl Decodable for Table {
    #[inline]
    fn read_protobuf(input: &[u8], cx: &mut Context) -> Result<Table> {
        // A Status, or another kind, says more than that there is no protobuf.
        Envelope::open(input, &|_| None, cx)?.check(&TABLE_KIND, cx)?;
        Err(no_protobuf())
    }

    #[inline]
    fn read_json(input: &[u8], cx: &mut Context) -> Result<Table> {
        let mut table = Table::default();
        crate::payload::json::decode(input, &mut table, cx).map(|_| table)
    }

    fn read_protobuf_item(_: &[u8], _: &TypeMeta, _: &mut Context) -> Result<Table> {
        Err(no_protobuf())
    }
}

impl Encode for Table {}

impl Encodable for Table {
    fn write_protobuf(&self, _: &mut Vec<u8>) -> Result<()> {
        Err(no_protobuf())
    }

    #[inline]
    fn write_json(&self, out: &mut Vec<u8>) -> Result<()> {
        Writer { out, unwritable: Unwritable::Refuse }.message(self, Some(TABLE_KIND.name()))
    }

    /// Its metadata may be that of a list which came as protobuf.
    #[inline]
    fn left_out_of(&self, format: Format) -> Vec<String> {
        if format == Format::Protobuf { Vec::new() } else { unknown::lost_in(self, format) }
    }
}
