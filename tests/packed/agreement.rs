//! Holds a packed object to the plain decode. The fuzz target `packed` uses this too.

use std::fmt::Debug;

use kubewire::api::core::v1::Pod;
use kubewire::stream::ListDecoder;
use kubewire::{Decode, Decoder, Format, Packed, Result, Serde};
use serde_json::Value;

/// The two are equal, or fail with the same message. Gives both if they are objects.
#[track_caller]
fn same<K: Decode + Debug + PartialEq>(
    packed: Result<Packed<K>>,
    plain: Result<K>,
) -> Option<(Packed<K>, K)> {
    let unpacked = packed.as_ref().map(Packed::unpack);
    let unpacked = unpacked.as_ref().map_err(ToString::to_string);
    assert_eq!(unpacked, plain.as_ref().map_err(ToString::to_string));
    packed.ok().zip(plain.ok())
}

#[track_caller]
pub fn whole<K: Decode + Debug + PartialEq>(
    decoder: &mut Decoder,
    input: &[u8],
) -> Option<(Packed<K>, K)> {
    let plain = decoder.clone().decode(input);
    same(decoder.decode(input), plain)
}

/// Gives the number of items that were read.
#[track_caller]
pub fn items<K: Decode + Debug + PartialEq>(decoder: &Decoder, input: &[u8]) -> usize {
    let Ok(format) = Format::detect(input) else { return 0 };
    let packed = ListDecoder::<Packed<K>>::new(format).with_decoder(decoder.clone()).read(input);
    let plain = ListDecoder::<K>::new(format).with_decoder(decoder.clone()).read(input);
    let (packed, plain): (Vec<_>, Vec<_>) = (packed.collect(), plain.collect());
    assert_eq!(packed.len(), plain.len());
    let kept: Vec<_> = packed.into_iter().zip(plain).filter_map(|(a, b)| same(a, b)).collect();
    kept.len()
}

/// As a `Pod` and as a serde type. Gives it if it is a pod.
#[track_caller]
pub fn pod(decoder: &mut Decoder, input: &[u8]) -> Option<Packed<Pod>> {
    whole::<Serde<Value>>(decoder, input);
    let (packed, pod) = whole::<Pod>(decoder, input)?;
    // A patch also shows which fields were given, and their spelling, which `==` does not see.
    let patch = |pod: &Pod| serde_json::to_string(pod).ok();
    assert_eq!(patch(&packed.unpack()), patch(&pod));
    assert_eq!(packed.metadata(), pod.metadata);
    let viewed = packed.view(|view| view.to_owned());
    assert_eq!(kubewire::protobuf::to_vec(&viewed), kubewire::protobuf::to_vec(&pod));
    assert!(
        packed.view(|view| view.spec().node_name().wire_bytes() == pod.spec.node_name.wire_bytes())
    );
    Some(packed)
}
