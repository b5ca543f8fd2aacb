//! What Go writes is checked without the heap, and no payload's accessors use it.

use kubewire::api::apiextensions::v1::CustomResourceDefinition;
use kubewire::api::core::v1::{Pod, PodList};
use kubewire::{Resource, Selector, View, protobuf};

use crate::counting::measure;
use crate::same::{Compare, Same};
use crate::support::{capture, envelope, field};

/// The peak of the heap during the check.
fn assert_accessors_allocate_nothing<R: Resource>(body: &[u8]) -> isize
where
    for<'a> &'a View<R>: Same<R>,
{
    let owned: R = protobuf::from_slice(body).unwrap();
    let (view, checking) = measure(|| protobuf::view::<R>(body).unwrap());
    let ((), reading) = measure(|| (*view).assert_same(&owned, Compare::Accessors));
    assert_eq!(reading.peak, 0);
    assert!(view.to_owned() == owned);
    checking.peak
}

#[test]
fn a_servers_payload_is_checked_and_read_in_place() {
    assert_eq!(assert_accessors_allocate_nothing::<PodList>(&capture("pods-500.pb")), 0);
    // Its apiVersion and kind are too long to be held inline.
    assert!(
        assert_accessors_allocate_nothing::<CustomResourceDefinition>(&capture("crd.pb")) < 128
    );
}

#[test]
fn split_fields_bad_text_and_long_quantities_allocate_nothing_once_checked() {
    let amount = [field(1, b"pids"), field(2, &field(1, b"9223372036854775807.0"))].concat();
    let name = field(1, &field(1, b"a name that is long and \xff\xfe"));
    let body = envelope::<Pod>(&[field(2, &field(32, &amount)), name, field(2, b"")].concat());
    assert!(assert_accessors_allocate_nothing::<Pod>(&body) > 0);
}

#[test]
fn a_selector_matches_the_labels_of_a_view_as_it_does_the_owned_ones() {
    let body = capture("pods-500.pb");
    let owned: PodList = protobuf::from_slice(&body).unwrap();
    let view = protobuf::view::<PodList>(&body).unwrap();
    let mut matched = [0, 0];
    for (key, value) in owned.iter().step_by(100).flat_map(|pod| &pod.metadata.labels) {
        for text in
            [format!("{key}={value}"), format!("{key} notin ({value}),!a"), format!("{key}>1")]
        {
            let selector: Selector = text.parse().unwrap();
            for (view, owned) in view.items().iter().zip(&owned) {
                let (matches, heap) = measure(|| selector.matches(view.metadata().labels()));
                assert_eq!((matches, heap.peak), (selector.matches(&owned.metadata.labels), 0));
                matched[usize::from(matches)] += 1;
            }
        }
    }
    assert!(matched[0] > 0 && matched[1] > 0);
}
