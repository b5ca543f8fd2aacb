use kubewire::api::core::v1::{ConfigMap, ConfigMapList};
use kubewire::api::meta::v1::PartialObjectMetadata;
use kubewire::stream::{Event, ListDecoder, WatchDecoder};
use kubewire::{Decode, Format, MediaType, Representation};

use crate::client::{get, manifest, request, send};
use crate::workloads::new_config_maps;

const FORMATS: [Format; 3] = [Format::Protobuf, Format::Json, Format::Cbor];

const STREAMING_LIST: &str =
    "sendInitialEvents=true&resourceVersionMatch=NotOlderThan&allowWatchBookmarks=true";

fn watch<T: Decode>(url: String, wanted: MediaType) -> impl Iterator<Item = Event<T>> {
    let stream = get(&format!("{url}&watch=true")).accept(wanted).open();
    let content_type = MediaType::new(wanted.format()).watch(true).to_string();
    assert_eq!((stream.code, &stream.content_type), (200, &content_type));
    let format = stream.content_type.parse::<MediaType>().unwrap().format();
    WatchDecoder::new(format).read(stream).map(Result::unwrap)
}

#[test]
#[ignore = "needs scripts/live"]
fn live_a_watch_gives_changes_and_bookmarks() {
    let path = new_config_maps("watch", 0);
    let start = get(&path).send().read::<ConfigMapList>().metadata.resource_version;
    let added: ConfigMap = send("POST", &path, &manifest("{metadata: {name: a}, data: {k: v}}"));
    let changed = ConfigMap { immutable: Some(true), ..added.clone() };
    let modified = send("PUT", &format!("{path}/a"), &changed);
    assert_eq!(request("DELETE", &format!("{path}/a")).send().code, 200);

    let url = format!("{path}?resourceVersion={start}&allowWatchBookmarks=true");
    for format in FORMATS {
        let events = events_up_to_a_bookmark(&url, format).into_iter();
        let (bookmarks, changes): (Vec<_>, Vec<_>) =
            events.partition(|event| matches!(event, Event::Bookmark(_)));
        let [Event::Added(first), Event::Modified(second), Event::Deleted(last)] = &changes[..]
        else {
            panic!("{changes:#?}");
        };
        assert_eq!((first, second, &last.data), (&added, &modified, &modified.data));
        let Some(Event::Bookmark(bookmark)) = bookmarks.last() else { panic!("no bookmark") };
        let number = |version: &str| version.parse::<u64>().unwrap();
        assert!(number(bookmark.resource_version()) >= number(&last.metadata.resource_version));
        assert!(!bookmark.ends_initial_events());
    }
}

/// The server sends a bookmark shortly before a watch times out, if something that the watch does
/// not show has changed by then. A slow server gets more time.
fn events_up_to_a_bookmark(url: &str, format: Format) -> Vec<Event<ConfigMap>> {
    let attempt = |seconds| {
        let events = watch(format!("{url}&timeoutSeconds={seconds}"), format.into());
        new_config_maps("watch-elsewhere", 1);
        events.collect::<Vec<_>>()
    };
    let mut attempts = [5, 10, 20, 80].into_iter().map(attempt);
    attempts.find(|events| matches!(events.last(), Some(Event::Bookmark(_)))).expect("a bookmark")
}

/// The objects up to the bookmark that ends the initial events.
fn initial_objects<T: Decode + std::fmt::Debug>(path: &str, wanted: MediaType) -> Vec<T> {
    let mut objects = Vec::new();
    for event in watch(format!("{path}?{STREAMING_LIST}"), wanted) {
        match event {
            Event::Added(object) => objects.push(object),
            Event::Bookmark(bookmark) if bookmark.ends_initial_events() => return objects,
            Event::Bookmark(_) => {}
            other => panic!("{other:?}"),
        }
    }
    panic!("the initial events did not end");
}

#[test]
#[ignore = "needs scripts/live"]
fn live_a_streaming_list_gives_what_a_list_gives() {
    let path = new_config_maps("streaming", 5);
    let list: ConfigMapList = get(&path).send().read();
    assert_eq!(list.items.len(), 5);
    for format in FORMATS {
        let mut objects: Vec<ConfigMap> = initial_objects(&path, format.into());
        objects.sort_by_key(|object| object.metadata.name.clone());
        assert_eq!(objects, list.items, "{format}");

        let wanted = MediaType::new(format).with_representation(Representation::Metadata);
        let partial: Vec<PartialObjectMetadata> = initial_objects(&path, wanted);
        let is_there = |map: &ConfigMap| partial.iter().any(|it| it.metadata == map.metadata);
        assert!(list.items.iter().all(is_there), "{format}");
    }
}

#[test]
#[ignore = "needs scripts/live"]
fn live_a_list_is_read_item_by_item() {
    let path = new_config_maps("items", 5);
    let list: ConfigMapList = get(&path).send().read();
    for format in [Format::Protobuf, Format::Json] {
        let items = ListDecoder::<ConfigMap>::new(format).read(get(&path).accept(format).open());
        assert_eq!(items.collect::<Result<Vec<_>, _>>().unwrap(), list.items, "{format}");
    }
}

#[test]
#[ignore = "needs scripts/live"]
fn live_a_watch_that_fails_gives_a_status() {
    let url = format!("/api/v1/configmaps?resourceVersion={}&{STREAMING_LIST}", 1_u64 << 50);
    for format in FORMATS {
        match watch::<ConfigMap>(url.clone(), format.into()).next() {
            Some(Event::Error(status)) => {
                assert_eq!((status.code, &*status.reason), (504, "Timeout"))
            }
            other => panic!("{format}: {other:?}"),
        }
    }
}
