//! Payloads of any kind and format: Object, YAML, CBOR, media types and inspection.

#[path = "../support/mod.rs"]
mod support;

mod cbor;
mod inspect;
mod loss;
mod media_type;
mod object;
mod table;
mod yaml;

use kubewire::{Encode, Encoder, Format};

fn encode(format: Format, object: &impl Encode) -> Vec<u8> {
    Encoder::new(format).to_vec(object).unwrap()
}

fn json_text(object: &impl Encode) -> String {
    String::from_utf8(encode(Format::Json, object)).unwrap().trim_end().to_owned()
}
