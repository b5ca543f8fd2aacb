//! The formats, as `--to` and `--from` spell them.

use kubewire::Format;

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum FormatName {
    Json,
    #[value(alias = "yml")]
    Yaml,
    #[value(alias = "pb", alias = "proto")]
    Protobuf,
    Cbor,
}

impl From<FormatName> for Format {
    fn from(name: FormatName) -> Format {
        match name {
            FormatName::Json => Format::Json,
            FormatName::Yaml => Format::Yaml,
            FormatName::Protobuf => Format::Protobuf,
            FormatName::Cbor => Format::Cbor,
        }
    }
}
