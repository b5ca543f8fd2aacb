//! Packed objects.

#[path = "../../tests/packed/agreement.rs"]
mod agreement;

use kubewire::api::core::v1::Pod;
use kubewire::{Decoder, Object};

/// A packed object has the verdict and the value of a plain decode, in any format.
pub fn packed(input: &[u8]) {
    for mut decoder in [Decoder::new(), Decoder::for_cache()] {
        // The first two are kept, to be the dictionaries of the next.
        let _kept = [(); 2].map(|()| agreement::pod(&mut decoder, input));
        agreement::whole::<Object>(&mut decoder, input);
        agreement::items::<Pod>(&decoder, input);
        agreement::items::<Object>(&decoder, input);
    }
}
