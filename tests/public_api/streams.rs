use std::io::BufReader;

use kubewire::api::core::v1::Pod;
use kubewire::stream::{
    Bookmark, DocumentDecoder, Event, FailedItem, ListDecoder, ListEncoder, ListHead, Reader,
    WatchDecoder, WatchEncoder,
};
use kubewire::{Decoder, Encoder, Format, Result};

use crate::pod;

#[test]
fn a_watch() -> Result<()> {
    let encoder: WatchEncoder = WatchEncoder::new(Format::Protobuf);
    let mut body: Vec<u8> = encoder.to_vec(&Event::Added(pod("web")))?;
    encoder.append(&mut body, &Event::Bookmark(Bookmark::new(pod(""))?))?;

    let mut seen: Vec<String> = Vec::new();
    for event in WatchDecoder::<Pod>::new(Format::Protobuf).read(&body[..]) {
        seen.push(match event? {
            Event::Added(pod) | Event::Modified(pod) | Event::Deleted(pod) => {
                pod.metadata.name.into()
            }
            Event::Bookmark(bookmark) => bookmark.resource_version().to_string(),
            Event::Error(status) => status.reason.to_string(),
        });
    }
    assert_eq!(seen, ["web", ""]);

    let mut watch = WatchDecoder::new(Format::Protobuf).with_decoder(Decoder::for_cache());
    let event: Option<Result<Event<Pod>>> = watch.decode(&mut &body[..]);
    let object: Option<Pod> = event.unwrap()?.into_object();
    assert_eq!(object, Some(pod("web")));
    let _: Decoder = watch.into_decoder();
    Ok(())
}

#[test]
fn a_list() -> Result<()> {
    let mut list = ListEncoder::new(Encoder::new(Format::Json), ListHead::of::<Pod>());
    let mut body = Vec::new();
    list.append_start(&mut body)?;
    list.append_item(&mut body, &pod("web"))?;
    list.append_end(&mut body)?;

    let mut pods: Reader<ListDecoder<Pod>, &[u8]> = ListDecoder::new(Format::Json).read(&body[..]);
    assert_eq!(pods.by_ref().collect::<Result<Vec<Pod>>>()?, [pod("web")]);
    let head: ListHead = pods.decoder().finish()?;
    assert_eq!(head.kind, "PodList");
    let _: (ListDecoder<Pod>, BufReader<&[u8]>) = pods.into_parts();
    Ok(())
}

#[test]
fn a_failed_item() {
    let body = br#"{"metadata":{"name":"web"},"spec":7}"#;
    let mut documents = DocumentDecoder::<Pod>::new(Format::Json).read(&body[..]);
    let error = documents.next().unwrap().unwrap_err();
    let item: &FailedItem = error.item().unwrap();
    assert_eq!((item.index, item.name.as_deref()), (0, Some("web")));
}

#[test]
fn a_list_whose_head_comes_late() -> Result<()> {
    let head: ListHead = ListHead::new("v1", "PodList");
    assert_eq!(head.fields_lost_in(Format::Protobuf), [] as [String; 0]);
    let mut list: ListEncoder =
        ListEncoder::new(Format::Protobuf, head.clone()).keep_spelling(true);
    assert!(list.start_needs_items());
    list.set_head(head)?;

    let mut pods: ListDecoder<Pod> = ListDecoder::new(Format::Json).assume("v1", "PodList");
    let item: Option<Result<Pod>> = pods.decode(&mut &br#"{"items":[]}"#[..]);
    assert!(item.is_none() && pods.has_ended());
    let head: &ListHead = pods.head();
    assert!(head.metadata.continue_.is_empty());
    let _: Decoder = pods.with_decoder(Decoder::new()).into_decoder();
    Ok(())
}

#[test]
fn events() -> Result<()> {
    let bookmark: Bookmark<Pod> = Bookmark::new(pod(""))?;
    assert!(bookmark.annotations().is_empty() && !bookmark.ends_initial_events());
    assert_eq!(bookmark.object(), Some(&pod("")));

    let event: Event<Pod> = Event::Deleted(pod("web"));
    assert_eq!((event.event_type(), event.object()), ("DELETED", Some(&pod("web"))));
    let mut body: Vec<u8> = Vec::new();
    WatchEncoder::new(Format::Json).to_writer(&mut body, &event)?;
    let mut watch: WatchDecoder<Pod> = WatchDecoder::new(Format::Json);
    assert!(watch.decode(&mut &body[..9]).is_none() && watch.finish().is_err());
    Ok(())
}
