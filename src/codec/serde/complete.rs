//! All that our structs hold, wherever they stand in somebody else's serde value.
//!
//! `#[serde(flatten)]` and tagged enums put a `Serializer` of their own between ours and the struct,
//! so no call could carry this request. The type of each such wrapper still names the one within.

use std::any::type_name;
use std::io;

use serde::{Serialize, Serializer};

use crate::{Error, Result};

/// The member that stands for a struct's unknown protobuf fields. It holds the first one's number.
pub(super) const UNKNOWN_PROTOBUF: &str = "$kubewire::unknown_protobuf";

/// The JSON of `value`, in which each of our structs has every field, and [`UNKNOWN_PROTOBUF`].
pub(crate) fn json_of<T: Serialize + ?Sized>(value: &T) -> Result<Vec<u8>> {
    let mut out = CompleteJson(Vec::new());
    serde_json::to_writer(&mut out, value).map_err(Error::invalid_value)?;
    Ok(out.0)
}

pub(super) fn is_asked_of<S: Serializer>() -> bool {
    type_name::<S>().contains(type_name::<CompleteJson>())
}

struct CompleteJson(Vec<u8>);

impl io::Write for CompleteJson {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
