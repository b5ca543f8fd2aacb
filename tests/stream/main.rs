//! Watches, and lists item by item.

#[path = "../support/mod.rs"]
mod support;

use kubewire::Format;
use kubewire::api::core::v1::{ConfigMap, ConfigMapList};
use kubewire::stream::{ListDecoder, WatchDecoder};

#[test]
fn captures_read_in_chunks() {
    for (format, extension) in [(Format::Json, "json"), (Format::Protobuf, "pb")] {
        let body = support::capture(&format!("configmaps.{extension}"));
        let whole: ConfigMapList = kubewire::from_slice(&body).unwrap();
        let watch_body = support::capture(&format!("watch-changes.{extension}"));
        for size in [1, 7, 100, 700, 1 << 20] {
            let (mut list, mut items) = (ListDecoder::<ConfigMap>::new(format), Vec::new());
            for mut chunk in body.chunks(size) {
                items.extend(std::iter::from_fn(|| list.decode(&mut chunk)).map(Result::unwrap));
            }
            assert_eq!((&items, &list.finish().unwrap().metadata), (&whole.items, &whole.metadata));
            let (mut watch, mut types) = (WatchDecoder::<ConfigMap>::new(format), Vec::new());
            for mut chunk in watch_body.chunks(size) {
                types.extend(
                    std::iter::from_fn(|| watch.decode(&mut chunk)).map(|e| e.unwrap().type_name()),
                );
            }
            watch.finish().unwrap();
            assert_eq!(types, ["ADDED", "MODIFIED", "DELETED"]);
        }
    }
}
