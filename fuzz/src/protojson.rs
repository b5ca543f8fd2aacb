//! Protobuf's own JSON mapping.

use kubewire::api::core::v1::Pod;
use kubewire::arbitrary::Unstructured;

use crate::payload::assert_is_sound;

/// The input as text, and as the noise of a generated pod.
pub fn protojson(input: &[u8]) {
    survives_protojson(&Unstructured::new(input).arbitrary().unwrap());
    match kubewire::protojson::from_slice(input) {
        // A Quantity's text may take another step to settle.
        Ok(pod) => survives_protojson(&through_protojson(&pod)),
        Err(error) => assert_is_sound(&error, input),
    }
}

fn through_protojson(pod: &Pod) -> Pod {
    kubewire::protojson::from_slice(&kubewire::protojson::to_vec(pod).unwrap()).unwrap()
}

fn survives_protojson(pod: &Pod) {
    assert_eq!(through_protojson(pod), *pod);
}
