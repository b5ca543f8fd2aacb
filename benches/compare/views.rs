//! Protobuf read in place.

use std::hint::black_box;

use kubewire::api::core::v1::PodList;
use kubewire::{Format, protobuf};

use crate::Run;
use crate::input::Pods;
use crate::timing::time;

/// Checks the whole list, and reads each pod's name, node and phase as text.
fn three_fields(body: &[u8]) {
    let list = protobuf::view::<PodList>(body).unwrap();
    for pod in list.items() {
        let fields = [pod.metadata().name(), pod.spec().node_name(), pod.status().phase()];
        black_box(fields.map(|field| field.to_str()));
    }
}

pub fn rows(run: &mut Run, pods: &Pods) {
    let Pods { name, body, .. } = pods;
    run.row(format!("{name}: a checked view and three fields"), pods.time(), |go| {
        (time(|| three_fields(body)), [Some(go.time("decode", Format::Protobuf, body)), None, None])
    });
    let work = "a checked view and three fields, against our decode";
    run.row(format!("{name}: {work}"), ("%", 1), |_| {
        (100.0 * time(|| three_fields(body)) / time(|| pods.decode()), [None; 3])
    });
}
