//! YAML and CBOR, which of the peers only Go has.

use std::cell::LazyCell;

use kubewire::api::core::v1::PodList;
use kubewire::{Decoder, Encoder, Format};

use crate::Run;
use crate::input::Pods;
use crate::timing::time;

/// Go takes milliseconds for a pod in YAML.
const SAMPLE: usize = 50;

pub fn yaml_and_cbor(run: &mut Run, pods: &Pods) {
    let (name, unit) = (&pods.name, ("µs a pod", pods.count.min(SAMPLE)));
    let list = LazyCell::new(|| pods.sample(SAMPLE));
    for format in [Format::Yaml, Format::Cbor] {
        let encode = || Encoder::new(format).to_vec(&*list).unwrap();
        let body = LazyCell::new(encode);
        run.row(format!("{name}: {format} decode"), unit, |go| {
            let go = go.time("decode", format, &body);
            let ours = time(|| Decoder::new().decode_as::<PodList>(format, &body).unwrap());
            (ours, [Some(go), None, None])
        });
        run.row(format!("{name}: {format} encode"), unit, |go| {
            let go = go.time("encode", format, &body);
            (time(encode), [Some(go), None, None])
        });
    }
}
