//! The features' names, and what each one adds.

#[test]
fn names() {
    let manifest = include_str!("../../Cargo.toml");
    let (_, features) = manifest.split_once("\n[features]").unwrap();
    let (features, _) = features.split_once("\n[").unwrap();
    let names = "default full alpha beta arbitrary cbor json-patch protojson schemars tokio yaml \
        admission admissionregistration apidiscovery apiextensions apiregistration \
        apiserverinternal apps authentication authorization autoscaling batch certificates \
        coordination core custom_metrics discovery events extensions external_metrics flowcontrol \
        imagepolicy lifecycle metrics networking node policy rbac resource scheduling storage \
        storagemigration";
    for name in names.split(' ') {
        assert!(features.contains(&format!("\n{name} = [")), "{name}");
    }
}

#[test]
#[cfg(feature = "arbitrary")]
fn arbitrary() {
    use kubewire::api::core::v1::Pod;
    use kubewire::arbitrary::{Arbitrary, Unstructured, assert_round_trip};

    let mut noise: Unstructured<'_> = Unstructured::new(&[7; 500]);
    assert_round_trip(&Pod::arbitrary(&mut noise).unwrap());

    #[expect(dead_code, reason = "uncalled, it is checked without compiling every kind")]
    fn of_any_kind(noise: &mut Unstructured<'_>) -> Option<[kubewire::Object; 2]> {
        let kind: kubewire::Kind = noise.arbitrary().ok()?;
        Some([kind.arbitrary_object(noise).ok()?, noise.arbitrary().ok()?])
    }
}

#[test]
#[cfg(feature = "protojson")]
fn protojson() -> kubewire::Result<()> {
    use kubewire::api::meta::v1::LabelSelector;
    use kubewire::protojson::{self, ProtoJson};

    fn copy<T: ProtoJson>(message: &T) -> kubewire::Result<T> {
        let mut text: Vec<u8> = Vec::new();
        protojson::to_writer(&mut text, message)?;
        protojson::from_slice(&text)
    }
    let selector = LabelSelector { match_labels: [("app", "web")].into(), ..Default::default() };
    assert_eq!(copy(&selector)?, selector);
    Ok(())
}

#[test]
#[cfg(feature = "schemars")]
fn schemars() {
    let schema: schemars::Schema = schemars::schema_for!(kubewire::api::meta::v1::Condition);
    assert_eq!(schema.get("type").unwrap(), "object");
}

#[test]
#[cfg(feature = "tokio")]
fn tokio() -> kubewire::Result<()> {
    use kubewire::api::core::v1::Pod;
    use kubewire::bytes::BytesMut;
    use kubewire::stream::{DocumentDecoder, Event, ListDecoder, WatchDecoder, WatchEncoder};
    use kubewire::{Error, Format, Result};
    use tokio_util::codec::{Decoder, Encoder};

    fn next<T>(mut codec: impl Decoder<Item = Result<T>, Error = Error>, body: &[u8]) -> Result<T> {
        codec.decode(&mut body.into())?.unwrap()
    }
    let (mut body, event) = (BytesMut::new(), Event::Added(crate::pod("web")));
    WatchEncoder::new(Format::Json).encode(event.clone(), &mut body)?;
    assert_eq!(next(WatchDecoder::new(Format::Json), &body)?, event);
    assert_eq!(next::<Pod>(ListDecoder::new(Format::Json), br#"{"items":[{}]}"#)?, Pod::default());
    assert_eq!(next::<Pod>(DocumentDecoder::new(Format::Json), b"{}")?, Pod::default());
    Ok(())
}
