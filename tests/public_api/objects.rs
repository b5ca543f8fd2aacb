use kubewire::api::core::v1::Pod;
use kubewire::api::meta::v1::ObjectMeta;
use kubewire::api::runtime::RawExtension;
use kubewire::{Encoder, Format, Kind, Object, Result};

use crate::pod;

#[test]
fn an_object_of_any_kind() -> Result<()> {
    let mut object: Object = pod("old").into();
    let metadata: Option<&mut ObjectMeta> = object.metadata_mut();
    metadata.unwrap().name = "web".into();
    assert_eq!((object.api_version(), object.kind(), object.is_known()), ("v1", "Pod", true));
    assert_eq!(Encoder::new(Format::Json).to_vec(&object)?, kubewire::json::to_vec(&pod("web")));
    assert_eq!(RawExtension::from_object(&object)?.to_object::<Pod>()?, object.to_value::<Pod>()?);

    let borrowed: Option<&Pod> = object.downcast_ref();
    assert_eq!(borrowed, Some(&pod("web")));
    let owned: Result<Pod, Object> = object.downcast();
    assert_eq!(owned, Ok(pod("web")));
    Ok(())
}

#[expect(dead_code, reason = "generic and uncalled, it is checked without compiling every kind")]
fn reading_any_kind(body: impl AsRef<[u8]>) -> Result<()> {
    let object: Object = kubewire::from_slice(body.as_ref())?;
    let _: serde_json::Result<Object> = serde_json::from_slice(body.as_ref());
    let _: Option<Kind> = Kind::find(object.api_version(), object.kind());
    let _: &'static [Kind] = Kind::all();
    let _: Result<Vec<Object>> = kubewire::api::core::v1::List::default().objects().collect();
    Ok(())
}

#[expect(dead_code, reason = "uncalled, it is checked without compiling every kind")]
fn describing_a_kind(kind: Kind) {
    let _: [&'static str; 4] = [kind.group(), kind.version(), kind.api_version(), kind.kind()];
    let _: (Option<&'static str>, Option<kubewire::Scope>) = (kind.plural(), kind.scope());
    let _: Object = kind.default_object();
}

#[test]
fn an_object_in_a_list() -> Result<()> {
    let mut object: Object = pod("old").into();
    let typed: Option<&mut Pod> = object.downcast_mut();
    typed.unwrap().metadata.name = "web".into();
    let metadata: Option<&ObjectMeta> = object.metadata();
    assert_eq!(metadata.unwrap().name, "web");

    object.discard_unknown_fields();
    let paths: [Vec<String>; 2] =
        [object.unknown_field_paths(), object.fields_lost_in(Format::Json)];
    assert!(paths.iter().all(Vec::is_empty));

    let mut list = kubewire::api::core::v1::List::default();
    list.push(&object)?;
    assert_eq!(list.items[0].to_object::<Pod>()?, pod("web"));
    Ok(())
}
