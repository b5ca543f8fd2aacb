use bytes::BytesMut;
use kubewire::api::core::v1::ConfigMap;
use kubewire::stream::{DocumentDecoder, ListDecoder, WatchDecoder, WatchEncoder};
use kubewire::{ErrorKind, Format};
use tokio_util::codec::{Decoder, Encoder};

use crate::support::capture;

#[test]
fn the_codec_survives_a_bad_event_and_fails_at_a_cut() {
    let json = capture("watch-changes.json");
    let mut input =
        BytesMut::from(&[br#"{"type":"ADDED","object":7}"#, &json[..], b"{"].concat()[..]);
    let mut codec = WatchDecoder::<ConfigMap>::new(Format::Json);
    assert!(Decoder::decode(&mut codec, &mut input).unwrap().unwrap().is_err());

    let mut output = BytesMut::new();
    while let Some(event) = Decoder::decode(&mut codec, &mut input).unwrap() {
        WatchEncoder::new(Format::Protobuf).encode(event.unwrap(), &mut output).unwrap();
    }
    assert_eq!(output, capture("watch-changes.pb"));
    assert_eq!(codec.decode_eof(&mut input).unwrap_err().kind(), ErrorKind::Truncated);
}

#[test]
fn lists_and_documents_have_codecs_too() {
    let mut list = ListDecoder::<ConfigMap>::new(Format::Json);
    let item = Decoder::decode(&mut list, &mut r#"{"items":[{"immutable":true}]}"#.into());
    assert_eq!(item.unwrap().unwrap().unwrap().immutable, Some(true));

    let mut documents = DocumentDecoder::<ConfigMap>::new(Format::Json);
    let document = Decoder::decode(&mut documents, &mut r#"{"immutable":true}"#.into());
    assert_eq!(document.unwrap().unwrap().unwrap().immutable, Some(true));
}
